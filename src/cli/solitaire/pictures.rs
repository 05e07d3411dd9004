//! Boards and positions from picture files.

use std::path::Path;

use crate::cli::files;
use crate::cli::session::remark;
use crate::solitaire::picture::{Legend, Purpose, Reader, Reading};
use crate::solitaire::{Board, InputError, Position};
use crate::text::counted;

const MAX_PICTURE_BYTES: u64 = 1 << 16;

/// Gives the text of a picture file to `read`, and puts the file's name before its complaints.
fn read_file(
    path: &Path,
    read: impl FnOnce(&str) -> Result<Reading, InputError>,
) -> Result<Reading, InputError> {
    let picture = files::read_text(path, MAX_PICTURE_BYTES)
        .map_err(|failure| InputError::new(failure.message.unwrap_or_default()))?;
    let name = files::source_name(path);
    let reading = read(&picture).map_err(|error| error.within(&name))?;
    reading.doubt.iter().for_each(|doubt| remark(format_args!("warning: {name}: {doubt}")));
    Ok(reading)
}

/// The built-in board of this name, or else the board in the file of this name.
pub(super) fn board(name: &str, reader: Reader) -> Result<Board, InputError> {
    let path = Path::new(name);
    let is_file =
        || path.is_file() || name.contains(['.', '/', '\\']) || files::is_standard_stream(path);
    match Board::built_in(name) {
        Some(board) => board,
        None if is_file() => Ok(read_file(path, |text| reader.read(text, Purpose::Board))?.board),
        None => Board::named(name)
            .map_err(|error| InputError::new(format!("{error}, or the name of a picture file"))),
    }
}

/// A board, and the flag that set it.
pub(super) struct Chosen {
    pub(super) board: Board,
    flag: &'static str,
    /// The glyphs that were guessed for the start.
    guess: Option<String>,
}

impl Chosen {
    pub(super) fn new(board: Board, flag: &'static str) -> Self {
        Self { board, flag, guess: None }
    }
}

/// The pegs in a picture, which must be of the `chosen` board, or which chooses it.
pub(super) fn position(
    path: &Path,
    flag: &'static str,
    purpose: Purpose,
    reader: Reader,
    chosen: &mut Option<Chosen>,
) -> Result<(Board, Position), InputError> {
    let reader = Reader { expected: chosen.as_ref().map(|chosen| &chosen.board), ..reader };
    let guess = chosen.as_ref().and_then(|chosen| Legend::parse(chosen.guess.as_ref()?).ok());
    let Reading { board, pegs, guess, .. } = read_file(path, |picture| {
        let alike =
            guess.and_then(|legend| Reader { legend, ..reader }.read(picture, purpose).ok());
        let reading = alike.map_or_else(|| reader.read(picture, purpose), Ok)?;
        match &chosen {
            Some(chosen) if chosen.board != reading.board => {
                Err(different_shapes(&reading.board, chosen))
            }
            _ => Ok(reading),
        }
    })
    .map_err(|error| error.within(flag))?;
    chosen.get_or_insert(Chosen::new(board.clone(), flag)).guess = guess;
    Ok((board, pegs))
}

fn different_shapes(board: &Board, chosen: &Chosen) -> InputError {
    let describe = |board: &Board| {
        format!("{} ({})", board.name(), counted(board.holes().len() as u64, "hole"))
    };
    let row_of = |board: &Board, row| -> Vec<usize> {
        board
            .holes()
            .iter()
            .filter(|hole| hole.row == row)
            .map(|&hole| board.half_columns(hole))
            .collect()
    };
    // One hole too many can shift every row, so a row of another length is the better lead.
    let row = (0..=u8::MAX)
        .find(|&row| row_of(board, row).len() != row_of(&chosen.board, row).len())
        .or_else(|| (0..=u8::MAX).find(|&row| row_of(board, row) != row_of(&chosen.board, row)));
    InputError::new(format!(
        "its board, {}, has a different shape from that of {}, {}; look at row {} from the top",
        describe(board),
        chosen.flag,
        describe(&chosen.board),
        usize::from(row.unwrap_or(0)) + 1
    ))
}
