//! The reader gives the same boards and errors however its text is laid out or cut into pieces.

use fastrand::Rng;
use itertools::Itertools;

use super::*;

const BOARDS: &str = include_str!("../../../../tests/data/jewels/generated.in");

fn read(text: &[u8], piece: usize) -> (Vec<Board>, Result<(), InputError>) {
    let (mut reader, mut boards) = (BoardReader::default(), Vec::new());
    let fed = text.chunks(piece).try_for_each(|piece| reader.feed(piece, &mut boards));
    let result = fed.and_then(|()| reader.finish(&mut boards));
    (boards, result)
}

/// Byte by byte the fast path never applies, so this compares it with the general one.
#[test]
fn damaged_text_reads_the_same_in_any_pieces() {
    let random = &mut Rng::with_seed(1);
    for _ in 0..3000 {
        let line_end = random.choice(["\n", "\r\n", "\r", "\n\n"]).unwrap();
        let mut text = BOARDS.lines().take(32).join(line_end).into_bytes();
        for _ in 0..random.usize(0..4) {
            let place = random.usize(..text.len());
            match random.u8(0..4) {
                0 => drop(text.drain(place..text.len().min(place + random.usize(1..20)))),
                1 => text[place] = random.u8(..),
                _ => text.insert(place, random.choice(*b"\n\n\r -Rg\xc2\xa0").unwrap()),
            }
        }
        assert_eq!(read(&text, usize::MAX), read(&text, 1), "{}", text.escape_ascii());
    }
}

#[test]
fn arbitrary_bytes_are_refused() {
    let random = &mut Rng::with_seed(2);
    for _ in 0..3000 {
        let text: Vec<u8> = (0..random.usize(20..200)).map(|_| random.u8(..)).collect();
        assert!(read(&text, 7).1.unwrap_err().to_string().contains("board 1, row 0"));
    }
}

#[test]
fn white_space_short_of_an_empty_line_changes_nothing() {
    let random = &mut Rng::with_seed(3);
    let clean = read(BOARDS.as_bytes(), usize::MAX);
    assert_eq!((clean.0.len(), &clean.1), (60, &Ok(())));
    for round in 0..300 {
        let rarity = random.usize(1..200);
        let mut text = String::new();
        for character in BOARDS.chars().filter(|&character| round % 2 == 0 || character != '\n') {
            text.push(character);
            if random.usize(..rarity) == 0 {
                text += random.choice([" ", "\t", "\n", "\r\n", "\n\n", "\u{a0}"]).unwrap();
            }
        }
        let text = text.lines().filter(|line| !line.trim().is_empty()).join("\n");
        assert_eq!(read(text.as_bytes(), 100), clean, "{text}");
    }
}

#[test]
fn a_damaged_board_is_named_and_gives_no_tip() {
    let clean = read(BOARDS.as_bytes(), usize::MAX).0;
    for (separator, board, row) in itertools::iproduct!(["\n\n", "\n---\n"], 0..4, 0..SIDE) {
        let rows = BOARDS.lines().map(str::to_owned).collect_vec();
        let original = &rows[board * SIDE + row];
        for damaged in [None, Some(original[1..].to_owned()), Some(format!("{original}R"))] {
            let mut boards = rows.chunks(SIDE).take(4).map(<[_]>::to_vec).collect_vec();
            let blamed_row = if damaged.is_some() { row } else { SIDE - 1 };
            boards[board].splice(row..=row, damaged);
            let text = boards.iter().map(|rows| rows.join("\n")).join(separator);
            let (read, result) = read(text.as_bytes(), usize::MAX);
            let error = result.unwrap_err();
            assert_eq!((error.board, error.row), (board as u64 + 1, blamed_row), "{text}");
            assert_eq!(read, clean[..board], "{text}");
        }
    }
}

#[test]
fn waiting_for_a_break_takes_bounded_memory() {
    let board = BOARDS.lines().take(SIDE).map(|row| format!("{row}\n")).join("");
    let top = &board[..27];
    let many = 3 * MOST_HELD;

    let stray =
        format!("{}\n{}{}", &board[..30], &board[30..], board.replace('\n', "").repeat(many));
    let (mut reader, mut boards) = (BoardReader::default(), Vec::new());
    assert_eq!((reader.feed(stray.as_bytes(), &mut boards), boards.len()), (Ok(()), many + 1));

    let short = format!("{top}\n{}", format!("{board}\n").repeat(many));
    let error = BoardReader::default().feed(short.as_bytes(), &mut boards).unwrap_err();
    assert_eq!((error.board, error.fault), (1, BoardFault::ShortBoard { jewels: 24 }));

    let one_line = board.replace('\n', "").repeat(many);
    assert_eq!(read(one_line.as_bytes(), 1000).0.len(), many);
}

/// What goes between rows, and between boards.
const LAYOUTS: [(&str, &str); 5] =
    [("", "\n"), (" ", "\r\n"), ("", "\n\n"), ("\n", "\n\n\n"), ("\n\n", "\n\n\n")];

fn rows_of_boards(count: usize) -> Vec<Vec<String>> {
    let rows = BOARDS.lines().map(str::to_owned).collect_vec();
    rows.chunks(SIDE).cycle().take(count).map(<[_]>::to_vec).collect()
}

#[test]
fn a_board_of_the_wrong_size_is_named_in_any_layout() {
    let clean = read(BOARDS.as_bytes(), usize::MAX).0;
    let counts = [4, 12, MOST_HELD + 9];
    for ((gap, border), count, board) in itertools::iproduct!(LAYOUTS, counts, 0..4) {
        for last_row in ["", "ROYGBPW", "ROYGBPWRO"] {
            let mut boards = rows_of_boards(count);
            boards[board][SIDE - 1] = last_row.into();
            boards[board].retain(|row| !row.is_empty());
            let text = boards.iter().map(|rows| rows.join(gap)).join(border);
            let (read, result) = read(text.as_bytes(), usize::MAX);
            let (error, case) = (result.unwrap_err(), (gap, border, count, last_row));
            assert_eq!((error.board, error.row), (board as u64 + 1, SIDE - 1), "{case:?}");
            assert_eq!(read, clean[..board], "{case:?}");
        }
    }
}

#[test]
fn rows_that_are_all_too_wide_or_narrow_give_no_tip() {
    for (width, count, border) in itertools::iproduct!([7, 9, 10], [1, 3, 10], ["\n", "\n\n"]) {
        let widen = |row: &String| row.repeat(2)[..width].to_owned();
        let boards = rows_of_boards(count);
        let text = boards.iter().map(|rows| rows.iter().map(widen).join("\n")).join(border);
        let error = error_at(0, 1, BoardFault::RowLength { jewels: width as u64 });
        assert_eq!(read(text.as_bytes(), usize::MAX), (vec![], Err(error)), "{text}");
    }
}

#[test]
fn lines_of_any_one_width_are_read() {
    let count = MOST_HELD + 9;
    let letters = rows_of_boards(count).concat().concat().into_bytes();
    let clean = read(&letters, usize::MAX);
    assert_eq!((clean.0.len(), &clean.1), (count, &Ok(())));
    for width in [1, 7, 9, 16, 60, 63, 64, 65, 80, 128, 1001] {
        let text = letters.chunks(width).collect_vec().join(&b'\n');
        assert_eq!(read(&text, 1000), clean, "{width}");
    }
    let cut = letters[..10 * CELLS - 1].chunks(80).collect_vec().join(&b'\n');
    let (boards, result) = read(&cut, 1000);
    assert_eq!((&boards[..], result.unwrap_err().board), (&clean.0[..9], 10));
}

#[test]
fn a_short_board_is_not_filled_from_a_long_one() {
    let rows = rows_of_boards(2).concat();
    let layouts = [("\n", "\n\n"), ("\r\n", "\r\n \t\r\n"), ("", "\n\n"), ("\n\n", "\n\n\n")];
    for ((gap, border), first) in itertools::iproduct!(layouts, 1..2 * SIDE) {
        let text = [&rows[..first], &rows[first..]].map(|rows| rows.join(gap)).join(border);
        let fault = read(text.as_bytes(), 50).1.err().map(|error| error.fault);
        let jewels = (first % SIDE * SIDE) as u64;
        assert_eq!(fault, (first != SIDE).then_some(BoardFault::EmptyLine { jewels }), "{text}");
    }
}
