//! Reads boards from text that arrives in pieces, in constant memory.
//!
//! A board is the next 64 letters, whatever spaces and line ends lie between them. Alone, that rule
//! would fill a short board from the next one and give wrong tips from there on, so the layout is
//! used as a witness in two ways. In a board that is written in rows, no line may straddle two rows.
//! And a board is held back until its [`LineGaps`] bears it out or the letters come out even; if they
//! do not, the layout tells which board was wrong.

mod layout;

use std::str::FromStr;

use layout::{LINES_THAT_SHOW_ROWS, LineGaps};

use super::board::{CELLS, SIDE};
use super::error::{BoardFault, error_at};
use super::notation::COLOUR_OF_BYTE;
use super::{Board, Colour, InputError};

/// The most boards that wait for a later break.
const MOST_HELD: usize = 1024;

/// Letters that may become a board.
#[derive(Clone, Copy)]
struct UncheckedBoard {
    jewels: [Colour; CELLS],
    /// The line on which each row starts.
    lines: [u64; SIDE],
}

pub struct BoardReader {
    draft: UncheckedBoard,
    /// Full drafts, in order, that the layout has not yet borne out.
    held: Vec<UncheckedBoard>,
    layout: LineGaps,
    /// The letters so far, in all boards.
    letters: u64,
    letters_before_line: u64,
    line: u64,
    line_of_last_letter: u64,
    /// The line of the last letter before this line.
    previous_line: u64,
    after_return: bool,
    /// The draft's lines that are exactly one row long.
    row_lines: usize,
    /// The error for the draft's first line that straddles two rows.
    straddle: Option<InputError>,
    /// The first bytes of a character that is not yet whole.
    partial: Vec<u8>,
}

impl Default for BoardReader {
    fn default() -> Self {
        Self {
            draft: UncheckedBoard { jewels: [Colour::Red; CELLS], lines: [0; SIDE] },
            held: Vec::new(),
            layout: LineGaps::default(),
            letters: 0,
            letters_before_line: 0,
            line: 1,
            line_of_last_letter: 1,
            previous_line: 1,
            after_return: false,
            row_lines: 0,
            straddle: None,
            partial: Vec::new(),
        }
    }
}

impl BoardReader {
    /// Reads the next piece and adds its boards to `boards`, also those before an error.
    pub fn feed(&mut self, mut text: &[u8], boards: &mut Vec<Board>) -> Result<(), InputError> {
        while let Some((&byte, rest)) = text.split_first() {
            if self.is_between_boards()
                && let Some((board, rest)) = clean_board(text)
            {
                boards.push(board);
                text = rest;
                self.letters += CELLS as u64;
                self.letters_before_line = self.letters;
                self.line += SIDE as u64;
                self.line_of_last_letter = self.line - 1;
                self.previous_line = self.line - 1;
                self.after_return = false;
            } else {
                self.take_byte(byte, boards)?;
                text = rest;
            }
        }
        Ok(())
    }

    /// Ends the text, and adds the boards that were still held.
    pub fn finish(&mut self, boards: &mut Vec<Board>) -> Result<(), InputError> {
        if !self.partial.is_empty() {
            return self.refuse(BoardFault::NotText, boards);
        }
        self.end_line(boards)?;
        self.end_board(boards)
    }

    fn filled(&self) -> usize {
        (self.letters % CELLS as u64) as usize
    }

    /// The letters in the boards that have been given out.
    fn released(&self) -> u64 {
        self.letters - (self.held.len() * CELLS + self.filled()) as u64
    }

    fn is_between_boards(&self) -> bool {
        self.filled() == 0
            && self.letters == self.letters_before_line
            && self.held.is_empty()
            && self.partial.is_empty()
    }

    #[inline]
    fn take_byte(&mut self, byte: u8, boards: &mut Vec<Board>) -> Result<(), InputError> {
        let after_return = std::mem::replace(&mut self.after_return, byte == b'\r');
        if !byte.is_ascii() || !self.partial.is_empty() {
            return self.take_part_of_character(byte, boards);
        }
        match (COLOUR_OF_BYTE[usize::from(byte)], byte) {
            (Some(colour), _) => self.take_jewel(colour, boards),
            (_, b' ') => Ok(()),
            (_, b'\n') if after_return => Ok(()),
            (_, b'\n' | b'\r') => self.end_line(boards),
            _ => self.take_other(byte.into(), boards),
        }
    }

    #[cold]
    fn take_part_of_character(
        &mut self,
        byte: u8,
        boards: &mut Vec<Board>,
    ) -> Result<(), InputError> {
        self.partial.push(byte);
        match str::from_utf8(&self.partial).map(|text| text.chars().next()) {
            Ok(Some(character)) => {
                self.partial.clear();
                self.take_other(character, boards)
            }
            Err(error) if error.error_len().is_none() => Ok(()),
            _ => self.refuse(BoardFault::NotText, boards),
        }
    }

    fn take_other(&mut self, character: char, boards: &mut Vec<Board>) -> Result<(), InputError> {
        // Files joined end to end have byte order marks in the middle.
        if character.is_whitespace() || character == '\u{feff}' {
            return Ok(());
        }
        let is_dash = matches!(character, '-' | '\u{2010}'..='\u{2015}');
        let column = self.filled() % SIDE;
        if is_dash && (self.filled() == 0 || self.letters == self.letters_before_line) {
            self.end_board(boards)
        } else {
            self.refuse(BoardFault::Foreign { character, column }, boards)
        }
    }

    #[inline]
    fn take_jewel(&mut self, colour: Colour, boards: &mut Vec<Board>) -> Result<(), InputError> {
        let cell = self.filled();
        self.draft.jewels[cell] = colour;
        if cell.is_multiple_of(SIDE) {
            self.draft.lines[cell / SIDE] = self.line;
        }
        self.line_of_last_letter = self.line;
        self.letters += 1;
        if cell + 1 == CELLS {
            self.held.push(self.draft);
            if self.held.len() == MOST_HELD {
                self.stop_waiting(boards)?;
            }
        }
        Ok(())
    }

    fn end_line(&mut self, boards: &mut Vec<Board>) -> Result<(), InputError> {
        let (start, end) = (self.letters_before_line, self.letters);
        if start != end {
            self.end_line_of_letters(start, end)?;
        }
        if end != self.released() && self.layout.end_line(end, self.line_of_last_letter) {
            self.release(boards)?;
        }
        self.letters_before_line = end;
        self.previous_line = self.line_of_last_letter;
        self.line += 1;
        Ok(())
    }

    fn end_line_of_letters(&mut self, start: u64, end: u64) -> Result<(), InputError> {
        let (side, cells) = (SIDE as u64, CELLS as u64);
        self.row_lines += usize::from(end - start == side);
        if self.straddle.is_none() && start / side != (end - 1) / side {
            if !start.is_multiple_of(side) {
                let fault = BoardFault::RowLength { jewels: start % side };
                self.straddle = Some(error_at(start, self.previous_line, fault));
            } else if !end.is_multiple_of(side) {
                let fault = BoardFault::RowLength { jewels: end - start };
                self.straddle = Some(error_at(start, self.line, fault));
            }
        }
        if start / cells != end / cells {
            self.check_rows()?;
        }
        Ok(())
    }

    /// Refuses a draft in rows that has a row of the wrong length, and starts counting afresh.
    fn check_rows(&mut self) -> Result<(), InputError> {
        let is_in_rows = std::mem::take(&mut self.row_lines) >= LINES_THAT_SHOW_ROWS;
        let Some(error) = self.straddle.take().filter(|_| is_in_rows) else { return Ok(()) };
        let earlier = self.layout.suspect_gap(self.released()).map(|gap| gap.error);
        Err(earlier.filter(|earlier| earlier.board < error.board).unwrap_or(error))
    }

    /// At dashes or the end of the text, where no board may be under way.
    fn end_board(&mut self, boards: &mut Vec<Board>) -> Result<(), InputError> {
        if self.filled() == 0 {
            return self.release(boards);
        }
        self.check_rows()?;
        if let Some(error) = self.layout.wrong_row(self.released()) {
            return Err(error);
        }
        match self.layout.suspect_gap(self.released()) {
            Some(gap) if !self.held.is_empty() => Err(gap.error),
            _ => self.release(boards).and(Err(self.short_board())),
        }
    }

    /// Decides on the held boards before the letters have run out. Gaps that recur every 64 letters
    /// are separators that a wrong board put out of step; one that did not recur was a stray.
    fn stop_waiting(&mut self, boards: &mut Vec<Board>) -> Result<(), InputError> {
        match self.layout.suspect_gap(self.released()) {
            Some(gap) if gap.is_borne_out || self.held.len() == 1 => Err(gap.error),
            _ => self.release(boards),
        }
    }

    fn release(&mut self, boards: &mut Vec<Board>) -> Result<(), InputError> {
        let first = self.released() / CELLS as u64 + 1;
        for (board, draft) in (first..).zip(self.held.drain(..)) {
            if let Some(error) = self.layout.empty_line((board - 1) * CELLS as u64) {
                return Err(error);
            }
            boards.push(Board::new(&draft.jewels).map_err(|found| InputError {
                line: draft.lines[found.row],
                board,
                row: found.row,
                fault: BoardFault::Line(found),
            })?);
        }
        self.layout.clear();
        Ok(())
    }

    /// Fails at the next letter's place, unless something earlier is wrong.
    #[cold]
    fn refuse(&mut self, fault: BoardFault, boards: &mut Vec<Board>) -> Result<(), InputError> {
        self.check_rows()?;
        self.stop_waiting(boards)?;
        Err(error_at(self.letters, self.line, fault))
    }

    fn short_board(&self) -> InputError {
        error_at(
            self.letters,
            self.line_of_last_letter,
            BoardFault::ShortBoard { jewels: self.filled() },
        )
    }
}

/// The fast path: a sound board at the start of `text` as eight bare lines, and the text after it.
#[inline]
fn clean_board(mut text: &[u8]) -> Option<(Board, &[u8])> {
    let mut jewels = [Colour::Red; CELLS];
    for row in jewels.as_chunks_mut::<SIDE>().0 {
        let (letters, rest) = text.split_first_chunk::<SIDE>()?;
        for (jewel, &letter) in row.iter_mut().zip(letters) {
            *jewel = COLOUR_OF_BYTE[usize::from(letter)]?;
        }
        text = rest.strip_prefix(b"\n").or_else(|| rest.strip_prefix(b"\r\n"))?;
    }
    Some((Board::new(&jewels).ok()?, text))
}

impl FromStr for Board {
    type Err = InputError;

    /// Reads 64 of the letters `ROYGBPW`, in either case, top row first. White space is ignored,
    /// but an empty line is an error unless one follows every row.
    fn from_str(text: &str) -> Result<Self, InputError> {
        let (mut reader, mut boards) = (BoardReader::default(), Vec::new());
        reader.feed(text.as_bytes(), &mut boards)?;
        reader.finish(&mut boards)?;
        match boards[..] {
            [board] => Ok(board),
            [] => Err(reader.short_board()),
            _ => {
                let jewels = text.match_indices(|letter: char| letter.is_ascii_alphabetic());
                let second = jewels.map(|(place, _)| place).nth(CELLS).unwrap_or(0);
                let line = text[..second].matches('\n').count() as u64 + 1;
                Err(error_at(CELLS as u64, line, BoardFault::SecondBoard))
            }
        }
    }
}

#[cfg(test)]
mod tests;
