//! Reads the parameter files of CSPLib's problems 079 and 080.

use std::iter::Peekable;

use pegplan_base::Error;
use pegplan_base::text::quoted;

use super::Problem;
use super::notation::number;

/// A pair of numbers, and the line on which it begins.
type NumberPair = (usize, [u32; 2]);

#[derive(Default)]
struct Parameters {
    n: Option<u32>,
    numdiags: Option<u32>,
    init: Option<Vec<NumberPair>>,
    blocks: Option<Vec<NumberPair>>,
    diags: Option<Vec<NumberPair>>,
}

impl Problem {
    /// Reads a completion (`init`, squares from 0), blocked squares (`blocks`, from 1) or excluded
    /// diagonals (`diags`). Of the last, only the first `diagonals` apply; `None` is all of them.
    ///
    /// ```
    /// # mod pegplan { pub mod queens { pub use pegplan_queens::*; pub use pegplan_base::Error; } }
    /// use pegplan::queens::Problem;
    ///
    /// let nauck = Problem::from_csplib("letting n = 8\nletting init = [[3, 3], [4, 1]]", None)?;
    /// assert_eq!(nauck, Problem::new(8)?.place(4, 4)?.place(5, 2)?);
    /// # Ok::<(), pegplan::queens::Error>(())
    /// ```
    pub fn from_csplib(text: &str, diagonals: Option<usize>) -> Result<Self, Error> {
        let file = ParameterReader { words: words(text).peekable(), line: 1 }.parameters()?;
        let n = file
            .n
            .ok_or_else(|| Error::input("n is missing; begin with a line such as `n = 8`"))?;
        // A file cut off after its first line must not pass for an empty board.
        if file.init.is_none() && file.blocks.is_none() && file.diags.is_none() {
            return Err(Error::input("there is no list named init, blocks or diags"));
        }
        let listed = file.diags.as_ref().map_or(0, Vec::len);
        if let Some(stated) = file.numdiags.filter(|&stated| stated as usize != listed) {
            return Err(Error::input(format!("numdiags is {stated}, but diags lists {listed}")));
        }
        if let Some(asked) = diagonals.filter(|&asked| asked > listed) {
            return Err(Error::input(format!(
                "it lists {listed} diagonals, fewer than the {asked} asked for"
            )));
        }
        let at = |line| move |error: Error| error.within(format!("line {line}"));
        let mut problem = Self::new(n as usize)?;
        for (line, [row, column]) in file.init.unwrap_or_default() {
            if row.max(column) >= n {
                let fault = format!("is off the board: init counts from 0 to {}", n - 1);
                return Err(Error::input(format!("line {line}: [{row}, {column}] {fault}")));
            }
            problem = problem.place(row + 1, column + 1)?;
        }
        for (line, [row, column]) in file.blocks.unwrap_or_default() {
            problem = problem.block(row, column).map_err(at(line))?;
        }
        let applied = file.diags.into_iter().flatten().take(diagonals.unwrap_or(listed));
        for (line, [index, rising]) in applied {
            problem = problem.exclude(index, rising).map_err(at(line))?;
        }
        Ok(problem)
    }
}

/// The words and signs with their lines, without commas, comments and Essence's `language` line.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_sign = |character| matches!(character, '[' | ']' | '=');
    let is_space = |character: char| character.is_whitespace() || ",\u{feff}".contains(character);
    let is_header = move |line: &str| {
        let first = line.split(is_space).find(|word| !word.is_empty());
        first.is_some_and(|word| word.eq_ignore_ascii_case("language"))
    };
    let lines = (1..).zip(text.lines()).filter(move |(_, line)| !is_header(line));
    lines.flat_map(move |(number, line)| {
        let code = line.split(['$', '#']).next().unwrap_or_default();
        let pieces = code.split(is_space).flat_map(move |word| word.split_inclusive(is_sign));
        let words = pieces.flat_map(move |piece| {
            <[&str; 2]>::from(piece.split_at(piece.trim_end_matches(is_sign).len()))
        });
        words.filter(|word| !word.is_empty()).map(move |word| (number, word))
    })
}

struct ParameterReader<'a, W: Iterator<Item = (usize, &'a str)>> {
    words: Peekable<W>,
    /// The line of the last word taken.
    line: usize,
}

impl<'a, W: Iterator<Item = (usize, &'a str)>> ParameterReader<'a, W> {
    fn parameters(mut self) -> Result<Parameters, Error> {
        let mut file = Parameters::default();
        let mut is_recognised = false;
        while self.words.peek().is_some() {
            // A request may name any file, so none of it is quoted before one statement has been read.
            let foreign = "this is neither a picture of a board nor a statement such as `n = 8`";
            let read = self
                .statement(&mut file)
                .map_err(|error| if is_recognised { error } else { Error::input(foreign) });
            read.map_err(|error| error.within(format!("line {}", self.line)))?;
            is_recognised = true;
        }
        Ok(file)
    }

    fn statement(&mut self, file: &mut Parameters) -> Result<(), Error> {
        self.skip("letting");
        let name = self.take("a name")?;
        let repeated = match name.to_ascii_lowercase().as_str() {
            "n" => file.n.replace(self.assigned(Self::number)?).is_some(),
            "numdiags" => file.numdiags.replace(self.assigned(Self::number)?).is_some(),
            "init" => file.init.replace(self.assigned(Self::pairs)?).is_some(),
            "blocks" => file.blocks.replace(self.assigned(Self::pairs)?).is_some(),
            "diags" => file.diags.replace(self.assigned(Self::pairs)?).is_some(),
            _ => {
                let names = "n, init, blocks, numdiags or diags";
                return Err(Error::input(format!(
                    "found {} where {names} should be",
                    quoted(name)
                )));
            }
        };
        if repeated { Err(Error::input(format!("{name} is given twice"))) } else { Ok(()) }
    }

    fn assigned<T>(&mut self, value: fn(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        if !self.skip("be") {
            self.expect("=")?;
        }
        value(self)
    }

    fn number(&mut self) -> Result<u32, Error> {
        number(self.take("a number")?)
    }

    fn pairs(&mut self) -> Result<Vec<NumberPair>, Error> {
        self.expect("[")?;
        let mut pairs = Vec::new();
        while self.skip("[") {
            pairs.push((self.line, [self.number()?, self.number()?]));
            self.expect("]")?;
        }
        self.expect("]").map(|()| pairs)
    }

    fn take(&mut self, wanted: &str) -> Result<&'a str, Error> {
        let next = self.words.next();
        let (line, word) =
            next.ok_or_else(|| Error::input(format!("it ends where {wanted} should be")))?;
        self.line = line;
        Ok(word)
    }

    fn skip(&mut self, wanted: &str) -> bool {
        let next = self.words.next_if(|(_, word)| word.eq_ignore_ascii_case(wanted));
        next.inspect(|&(line, _)| self.line = line).is_some()
    }

    fn expect(&mut self, sign: &str) -> Result<(), Error> {
        if self.skip(sign) {
            return Ok(());
        }
        let found = self.take(&quoted(sign))?;
        Err(Error::input(format!("found {} where '{sign}' should be", quoted(found))))
    }
}
