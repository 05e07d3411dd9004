//! The DIMACS CNF format, and its relatives for incremental and for MaxSAT solvers.

use std::io::{self, Write};

use pegplan_base::limits::Budget;

use super::answer::{excerpt, tagged};
use super::{Formula, Lit};

/// So many variables are believed of a file however short it is, as a script may number sparsely.
const FEW_VARIABLES: usize = 1 << 22;

/// What a file asks about its clauses.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Demand {
    /// CNF: a model.
    #[default]
    Any,
    /// iCNF: a model under one of these assumptions, which are tried in turn.
    Assuming(Vec<Lit>),
    /// WCNF: the cheapest model, where each of these literals costs so much if it holds.
    Cheapest(Vec<(Lit, u64)>),
}

struct Header {
    most_variables: usize,
    /// An iCNF has no counts, nor has a WCNF in the form of 2022.
    clauses: Option<usize>,
    /// The weight from which a clause of a WCNF is hard.
    top: u128,
}

/// The state of reading the lines after the header.
struct Body {
    header: Header,
    formula: Formula,
    demand: Demand,
    clauses: usize,
    /// What began the line under way, and its literals so far.
    lead: Option<Lead>,
    clause: Vec<Lit>,
}

#[derive(Clone, Copy)]
enum Lead {
    Hard,
    Soft(u64),
    Assumption,
}

/// Reads a formula, and hands each comment, without its `c`, to `comment`.
pub fn read<'a>(
    text: &'a str,
    mut comment: impl FnMut(&'a str) -> Result<(), String>,
) -> Result<(Formula, Demand), String> {
    let mut body = None;
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        let here = |fault: String| format!("line {number}: {fault}");
        if let Some(text) = tagged(line, 'c') {
            comment(text).map_err(here)?;
        } else if let (Some(counts), None) = (tagged(line, 'p'), &body) {
            let fault = "the header is not `p cnf VARIABLES CLAUSES`, `p wcnf VARIABLES CLAUSES \
                         TOP` or `p inccnf`, with counts that fit the file";
            body = Some(Body::after(counts, text.len()).ok_or_else(|| here(fault.into()))?);
        } else if line == "%" {
            break;
        } else if !line.is_empty() {
            if body.is_none() && text.lines().any(|line| tagged(line.trim(), 'h').is_some()) {
                body = Some(Body::uncounted(Demand::Cheapest(Vec::new()), text.len()));
            }
            let body = body.as_mut().ok_or_else(|| {
                here(format!("{:?} stands where the header `p cnf` was expected", excerpt(line)))
            })?;
            line.split_whitespace().try_for_each(|word| body.take(word)).map_err(here)?;
        }
    }
    body.ok_or("it has no header `p cnf`")?.finish()
}

/// A count of variables far above the file's length is damage, and its model would fill memory.
pub fn most_variables(file_bytes: usize) -> usize {
    file_bytes.clamp(FEW_VARIABLES, Lit::MAX_VARIABLES)
}

impl Body {
    fn after(header: &str, file_bytes: usize) -> Option<Self> {
        let counted = |demand, variables: &str, clauses: &str, top| {
            let mut body = Self::uncounted(demand, file_bytes);
            let fits = |&count: &usize| count <= body.header.most_variables;
            let most_variables = variables.parse().ok().filter(fits)?;
            body.header = Header { most_variables, clauses: Some(clauses.parse().ok()?), top };
            body.formula.declare(most_variables);
            Some(body)
        };
        match header.to_ascii_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
            ["cnf", variables, clauses] => counted(Demand::Any, variables, clauses, 0),
            ["wcnf", variables, clauses, top] => {
                counted(Demand::Cheapest(Vec::new()), variables, clauses, top.parse().ok()?)
            }
            ["inccnf"] => Some(Self::uncounted(Demand::Assuming(Vec::new()), file_bytes)),
            _ => None,
        }
    }

    fn uncounted(demand: Demand, file_bytes: usize) -> Self {
        let header =
            Header { most_variables: most_variables(file_bytes), clauses: None, top: u128::MAX };
        let (formula, clause) = Default::default();
        Self { header, formula, demand, clauses: 0, lead: None, clause }
    }

    fn take(&mut self, word: &str) -> Result<(), String> {
        let lead = match (self.lead, &self.demand) {
            (Some(lead), _) => lead,
            (None, Demand::Cheapest(_)) => {
                self.lead = Some(self.weighted(word)?);
                return Ok(());
            }
            (None, Demand::Assuming(_)) if word == "a" => {
                self.lead = Some(Lead::Assumption);
                return Ok(());
            }
            (None, _) => *self.lead.insert(Lead::Hard),
        };
        let variables = self.header.most_variables;
        match word.parse::<isize>() {
            Ok(0) => self.close(lead),
            Ok(lit) if lit.unsigned_abs() <= variables => {
                self.formula.declare(lit.unsigned_abs());
                self.clause.push(Lit::new(lit.unsigned_abs(), lit > 0));
                Ok(())
            }
            _ => Err(format!("{:?} is not a literal of the {variables} variables", excerpt(word))),
        }
    }

    fn weighted(&self, word: &str) -> Result<Lead, String> {
        let weight = if word == "h" { Some(u128::MAX) } else { word.parse().ok() };
        let lead = weight.and_then(|weight| match weight >= self.header.top {
            true => Some(Lead::Hard),
            false => weight.try_into().ok().map(Lead::Soft),
        });
        lead.ok_or_else(|| format!("{:?} is not a weight", excerpt(word)))
    }

    fn close(&mut self, lead: Lead) -> Result<(), String> {
        match (lead, &mut self.demand, &self.clause[..]) {
            (Lead::Hard, _, clause) => self.formula.add(clause.iter().copied()),
            (Lead::Soft(weight), Demand::Cheapest(costs), &[lit]) => costs.push((!lit, weight)),
            (Lead::Assumption, Demand::Assuming(lits), &[lit]) => lits.push(lit),
            _ => return Err("a soft clause or an assumption must be one literal here".into()),
        }
        self.clause.clear();
        (self.lead, self.clauses) = (None, self.clauses + 1);
        Ok(())
    }

    fn finish(self) -> Result<(Formula, Demand), String> {
        let (clauses, is_cut) = (self.clauses, self.lead.is_some());
        match self.header.clauses {
            Some(promised) if promised != clauses || is_cut => Err(format!(
                "its header promises {promised} clauses, but it holds {clauses}{}",
                if is_cut { " and an unfinished one" } else { "" }
            )),
            None if is_cut => Err("it ends in an unfinished line".into()),
            _ => Ok((self.formula, self.demand)),
        }
    }
}

/// Writes the header and the clauses of `formula`, then `unit` as a clause of its own.
pub(crate) fn write(
    formula: &Formula,
    unit: Option<Lit>,
    budget: &Budget,
    out: &mut dyn Write,
) -> io::Result<()> {
    let clauses = formula.clause_count() + usize::from(unit.is_some());
    writeln!(out, "p cnf {} {clauses}", formula.variables())?;
    let clauses = formula.clauses().chain(unit.as_ref().map(std::slice::from_ref));
    let check = |index: usize| if index.is_multiple_of(4096) { budget.check() } else { Ok(()) };
    write_clauses(clauses, "", |index, _| check(index).map_err(io::Error::other), out)
}

/// Writes `formula` in the format that `demand` needs. `comment` may write above each clause, whose
/// index it is given; soft clauses are counted after the others. A WCNF that `is_headerless` has
/// the form of the MaxSAT Evaluations since 2022.
pub fn write_demand(
    formula: &Formula,
    demand: &Demand,
    is_headerless: bool,
    mut comment: impl FnMut(usize, &mut dyn Write) -> io::Result<()>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (variables, hard) = (formula.variables(), formula.clause_count());
    match demand {
        Demand::Any => {
            writeln!(out, "p cnf {variables} {hard}")?;
            write_clauses(formula.clauses(), "", comment, out)
        }
        Demand::Assuming(lits) => {
            writeln!(out, "p inccnf")?;
            write_clauses(formula.clauses(), "", comment, out)?;
            // CaDiCaL takes neither a clause nor a comment after the first assumption.
            lits.iter().try_for_each(|lit| writeln!(out, "a {} 0", lit.to_dimacs()))
        }
        Demand::Cheapest(costs) => {
            let top = 1 + costs.iter().map(|&(_, cost)| u128::from(cost)).sum::<u128>();
            if !is_headerless {
                writeln!(out, "p wcnf {variables} {} {top}", hard + costs.len())?;
            }
            let lead = if is_headerless { "h ".into() } else { format!("{top} ") };
            write_clauses(formula.clauses(), &lead, &mut comment, out)?;
            (hard..).zip(costs).try_for_each(|(index, &(lit, cost))| {
                comment(index, out)?;
                writeln!(out, "{cost} {} 0", (!lit).to_dimacs())
            })
        }
    }
}

fn write_clauses<'a>(
    clauses: impl Iterator<Item = &'a [Lit]>,
    prefix: &str,
    mut comment: impl FnMut(usize, &mut dyn Write) -> io::Result<()>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut text = Vec::new();
    for (index, clause) in clauses.enumerate() {
        comment(index, &mut text)?;
        text.extend(prefix.as_bytes());
        for lit in clause {
            write!(text, "{} ", lit.to_dimacs())?;
        }
        text.extend(b"0\n");
        if text.len() > 1 << 16 {
            out.write_all(&text)?;
            text.clear();
        }
    }
    out.write_all(&text)
}
