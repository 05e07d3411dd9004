//! A setup whose board, start or goal may be in a picture file.

use std::path::Path;

use itertools::Itertools;
use pegplan_base::storage::is_standard_stream;
use pegplan_base::text::counted;
use pegplan_base::{Error, storage};

use super::notation::Notation;
use super::picture::{Legend, Purpose, Reader, Reading};
use super::setup::{Holes, Setup, Start};
use super::{Board, Lattice, Position, Problem};

const MAX_PICTURE_BYTES: u64 = 1 << 16;

/// Is told what was assumed in reading a picture.
type Warn<'a> = &'a dyn Fn(String);

/// The flags that state a problem, as they were typed.
pub struct SetupFlags<'a> {
    pub board: Option<&'a str>,
    pub lattice: Option<Lattice>,
    pub start: Option<String>,
    pub vacant: Option<String>,
    pub start_file: Option<&'a Path>,
    pub puzzle: Option<&'a str>,
    pub goal: Option<String>,
    pub goal_file: Option<&'a Path>,
    pub glyphs: Option<String>,
    pub notation: Option<Notation>,
}

impl SetupFlags<'_> {
    /// Reads the pictures. `holes` were typed elsewhere, and have a say in the notation.
    pub fn read(self, holes: &str, warn: Warn) -> Result<Setup, Error> {
        let legend = self.glyphs.as_deref().map(Legend::parse).transpose();
        let legend = legend.map_err(|error| error.within("--glyphs"))?;
        let lattice = self.lattice;
        let reader = Reader { legend, lattice, expected: None };
        let mut chosen = match (self.board, self.puzzle) {
            (Some(name), _) => {
                let board = board(name, reader, warn).map_err(|error| error.within("--board"))?;
                Some(Chosen::new(board, "--board"))
            }
            (None, Some(name)) => {
                Some(Chosen::new(on(lattice, Problem::named(name)?.board), "--puzzle"))
            }
            (None, None) => None,
        };
        let lists = [&self.start, &self.vacant, &self.goal].into_iter().flatten();
        let typed = lists.map(String::as_str).chain([holes]).join(" ");
        let notation = self.notation.unwrap_or_else(|| Notation::typed_in(&typed));
        let mut pictured = |place, purpose, path: Option<&Path>| {
            let Some(path) = path else { return Ok::<_, Error>(None) };
            let (board, pegs) = position(path, place, purpose, reader, &mut chosen, warn)?;
            Ok(Some(Holes { place, text: board.in_notation(notation).list(pegs) }))
        };
        let listed = |place, text: Option<String>| text.map(|text| Holes { place, text });
        let start = (pictured("--start-file", Purpose::Start, self.start_file)?.map(Start::Pegs))
            .or(listed("--start", self.start).map(Start::Pegs))
            .or(listed("--vacant", self.vacant).map(Start::Vacant))
            .or(self.puzzle.map(|name| Start::Puzzle(name.into())));
        let goal = pictured("--goal-file", Purpose::Position, self.goal_file)?
            .or(listed("--goal", self.goal));
        // The notation needs a board to carry it, even where none was named.
        let carrier = (notation != Notation::default()).then(Board::french);
        let board = chosen.map(|chosen| chosen.board).or(carrier);
        Ok(Setup { board: board.map(|board| board.in_notation(notation)), lattice, start, goal })
    }
}

/// The board that a request names: a built-in one or a picture file, but never standard input.
pub fn find_board(name: &str, lattice: Option<Lattice>, warn: Warn) -> Result<Board, Error> {
    if is_standard_stream(Path::new(name)) {
        Board::named(name)
    } else {
        board(name, Reader { lattice, ..Reader::default() }, warn)
    }
}

fn on(lattice: Option<Lattice>, board: Board) -> Board {
    board.with_lattice(lattice.unwrap_or(board.lattice()))
}

/// Gives the text of a picture file to `read`, and puts the file's name before its complaints.
fn read_file(
    path: &Path,
    warn: Warn,
    read: impl FnOnce(&str) -> Result<Reading, Error>,
) -> Result<Reading, Error> {
    let picture = storage::read_text(path, MAX_PICTURE_BYTES)?;
    let name = storage::source_name(path);
    let reading = read(&picture).map_err(|error| error.within(&name))?;
    reading.warning.iter().for_each(|warning| warn(format!("warning: {name}: {warning}")));
    Ok(reading)
}

/// The built-in board of this name, or else the board in the file of this name.
fn board(name: &str, reader: Reader, warn: Warn) -> Result<Board, Error> {
    let path = Path::new(name);
    let is_file = || path.is_file() || name.contains(['.', '/', '\\']) || is_standard_stream(path);
    match Board::built_in(name) {
        Some(board) => Ok(on(reader.lattice, board?)),
        None if is_file() => {
            Ok(read_file(path, warn, |text| reader.read(text, Purpose::Board))?.board)
        }
        None => Board::named(name)
            .map_err(|error| Error::input(format!("{error}, or the name of a picture file"))),
    }
}

/// A board, and the flag that set it.
struct Chosen {
    board: Board,
    flag: &'static str,
    /// The glyphs that were guessed for the start.
    guess: Option<String>,
}

impl Chosen {
    fn new(board: Board, flag: &'static str) -> Self {
        Self { board, flag, guess: None }
    }
}

/// The pegs in a picture, which must be of the `chosen` board, or which chooses it.
fn position(
    path: &Path,
    flag: &'static str,
    purpose: Purpose,
    reader: Reader,
    chosen: &mut Option<Chosen>,
    warn: Warn,
) -> Result<(Board, Position), Error> {
    let reader = Reader { expected: chosen.as_ref().map(|chosen| &chosen.board), ..reader };
    let guess = chosen.as_ref().and_then(|chosen| Legend::parse(chosen.guess.as_ref()?).ok());
    let Reading { board, pegs, glyphs, warning } = read_file(path, warn, |picture| {
        let alike =
            guess.and_then(|_| Reader { legend: guess, ..reader }.read(picture, purpose).ok());
        let reading = alike.map_or_else(|| reader.read(picture, purpose), Ok)?;
        match &chosen {
            Some(chosen) if chosen.board != reading.board => {
                Err(different_shapes(&reading.board, chosen))
            }
            _ => Ok(reading),
        }
    })
    .map_err(|error| error.within(flag))?;
    chosen.get_or_insert(Chosen::new(board.clone(), flag)).guess = warning.and(Some(glyphs));
    Ok((board, pegs))
}

fn different_shapes(board: &Board, chosen: &Chosen) -> Error {
    if board.lattice() != chosen.board.lattice() {
        return Error::input(format!(
            "its board is on the {} lattice, and that of {} on the {} one; give --lattice to say which is meant",
            board.lattice(),
            chosen.flag,
            chosen.board.lattice()
        ));
    }
    let describe = |board: &Board| {
        format!("{} ({})", board.name(), counted(board.holes().len() as u64, "hole"))
    };
    let rows = |board: &Board| {
        board
            .holes()
            .iter()
            .dedup_by_with_count(|a, b| a.row == b.row)
            .map(|row| row.0)
            .collect_vec()
    };
    let row =
        rows(board).into_iter().zip(rows(&chosen.board)).position(|(one, other)| one != other);
    Error::input(format!(
        "its board, {}, has a different shape from that of {}, {}{}",
        describe(board),
        chosen.flag,
        describe(&chosen.board),
        row.map_or_else(String::new, |row| format!("; look at row {} from the top", row + 1))
    ))
}
