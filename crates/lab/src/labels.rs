//! The lines of a comparison, and labels for them that show only what differs.

use itertools::Itertools;
use pegplan_base::text::{printable, quoted};
use pegplan_planning::Recipe;
use rustc_hash::FxHashMap;

use crate::Row;
use crate::row::LineKey;

/// The lines that some rows belong to, in the order of their first rows.
pub struct Lines<'a> {
    /// The first row of each.
    pub(crate) samples: Vec<&'a Row>,
    /// They are printable, and all different.
    pub(crate) labels: Vec<String>,
    /// What the labels leave out because every SAT line has it.
    pub(crate) shared: String,
    places: FxHashMap<LineKey<'a>, usize>,
}

impl<'a> Lines<'a> {
    pub fn of(rows: &'a [Row]) -> Self {
        let samples = rows.iter().unique_by(|row| row.line()).collect_vec();
        let places = samples.iter().map(|row| row.line()).zip(0..).collect();
        let (labels, shared) = shortened(&samples);
        Self { samples, labels, shared, places }
    }

    pub(crate) fn place(&self, row: &Row) -> usize {
        self.places[&row.line()]
    }

    /// The two lines that `names` pick, or the first two.
    pub fn pair(&self, names: &[String]) -> Result<[usize; 2], String> {
        match names {
            [one, other] => Ok([self.named(one)?, self.named(other)?]),
            _ if self.samples.len() > 1 => Ok([0, 1]),
            _ => Err("--scatter needs two lines to compare, and there is one".into()),
        }
    }

    /// The line with this label or number, or the only one with this encoding or solver.
    fn named(&self, name: &str) -> Result<usize, String> {
        let (name, count) = (name.trim(), self.labels.len());
        let labelled = self.labels.iter().position(|label| label == name);
        let numbered = name.parse::<usize>().ok().filter(|number| (1..=count).contains(number));
        let described = self.samples.iter().positions(|row| row.line().contains(&name));
        let found = labelled.or(numbered.map(|number| number - 1)).or(described.exactly_one().ok());
        let listed = (1..).zip(&self.labels).map(|(number, label)| format!("{number} '{label}'"));
        let listed = listed.take(30).join(", ");
        found.ok_or(format!("--versus {} names no one line; they are {listed}", quoted(name)))
    }
}

/// A line's name in pieces: the recipe and each change, any encoder, then the solver's program and each option.
struct Pieces {
    encoding: Vec<String>,
    encoder: Option<String>,
    solver: Vec<String>,
}

impl Pieces {
    fn of(row: &Row) -> Self {
        let (base, changes) = Recipe::split(&row.encoding);
        let base = file_name(base).trim_end_matches(".toml").to_owned();
        let changes = changes.iter().map(|(key, value)| format!("{key}={value}"));
        let [encoder, solver] = [&row.encoder, &row.solver].map(|command| {
            let words = shlex::split(command).unwrap_or_else(|| vec![command.clone()]);
            words.iter().map(|word| file_name(word).to_owned()).collect_vec()
        });
        let encoder = (!encoder.is_empty()).then(|| encoder.join(" "));
        Self { encoding: std::iter::once(base).chain(changes).collect(), encoder, solver }
    }

    fn joined(&self, keep: impl Fn(&String) -> bool) -> String {
        let encoding = self.encoding.iter().filter(|piece| keep(piece)).join("+");
        let solver = self.solver.iter().filter(|piece| keep(piece)).join(" ");
        let encoder = self.encoder.clone().filter(keep).unwrap_or_default();
        [encoding, encoder, solver].iter().filter(|part| !part.is_empty()).join(", ")
    }

    fn all(&self) -> impl Iterator<Item = &String> {
        self.encoding.iter().chain(&self.encoder).chain(&self.solver)
    }
}

fn file_name(path: &str) -> &str {
    if path.starts_with('-') { path } else { path.rsplit('/').next().unwrap_or(path) }
}

/// The labels, and what they leave out.
fn shortened(lines: &[&Row]) -> (Vec<String>, String) {
    let by_sat = lines.iter().filter(|row| row.is_sat()).map(|row| Pieces::of(row)).collect_vec();
    let counts = by_sat.iter().flat_map(|pieces| pieces.all().unique()).counts();
    let is_shared = |piece: &String| lines.len() > 1 && counts[piece] == by_sat.len();
    let has_searches = by_sat.len() < lines.len();
    let one_encoding = by_sat.iter().map(|pieces| (&pieces.encoding, &pieces.encoder)).all_equal();
    let short = |row: &&Row| {
        if !row.is_sat() {
            return row.engine.clone();
        }
        let pieces = Pieces::of(row);
        // Beside a search engine, a recipe's changes alone would not say what they change.
        let differs =
            |piece: &String| !is_shared(piece) || has_searches && *piece == pieces.encoding[0];
        match (pieces.joined(differs), pieces.solver.first()) {
            (label, _) if !label.is_empty() => label,
            (_, Some(program)) if one_encoding => program.clone(),
            _ => pieces.encoding[0].clone(),
        }
    };
    let mut labels = lines.iter().map(short).map(|label| printable(&label)).collect_vec();
    // Files in different folders, or one file before and after an edit, need more of their names.
    let longer: [fn(&Row) -> String; 2] = [Row::method, |row| {
        format!("{} ({})", row.method(), format!("{} {}", row.recipe, row.encoder_version).trim())
    }];
    for name in longer {
        let uses = labels.iter().cloned().counts();
        for (label, row) in labels.iter_mut().zip(lines).filter(|(label, _)| uses[&**label] > 1) {
            *label = printable(&name(row));
        }
    }
    let shared = by_sat.first().map(|pieces| pieces.joined(is_shared)).unwrap_or_default();
    (labels, printable(&shared))
}

#[cfg(test)]
#[test]
fn labels_show_what_differs_and_stay_apart() {
    for (lines, labels, shared) in [
        ("p+a=1+b=1@v p+a=1+b=2@v", "b=1|b=2", "p+a=1, v"),
        ("p@v p+b=2@v", "p|b=2", "p, v"),
        ("p@v p@w q@v", "p, v|p, w|q, v", ""),
        ("p@/opt/s p@/opt/s_--sat", "s|--sat", "p, s"),
        ("p+b=1@v p+b=2@v greedy", "p+b=1|p+b=2|greedy", "p, v"),
        ("x/m.toml@v y/m.toml@v z/n.toml@v", "x/m.toml on v|y/m.toml on v|n", "v"),
        ("p+b=1@v", "p+b=1, v", ""),
    ] {
        let row = |line: &str| match line.split_once('@') {
            None => Row { engine: line.into(), ..Row::default() },
            Some((encoding, solver)) => {
                let (encoding, solver) = (encoding.into(), solver.replace('_', " "));
                Row { engine: "sat".into(), encoding, solver, ..Row::default() }
            }
        };
        let rows = lines.split(' ').map(row).collect_vec();
        let found = Lines::of(&rows);
        assert_eq!((&*found.labels.join("|"), &*found.shared), (labels, shared));
    }
}
