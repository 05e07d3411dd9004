//! From the lists of two files to a [`Model`]. It goes by what the files do, not by `:requirements`.

mod actions;
mod constraints;
mod declarations;
mod derived;
mod durative;
mod effects;
mod expressions;
mod formulas;
mod metric;
mod objects;
mod problem;
mod sections;
mod typing;

use pegplan_base::Error;
use pegplan_base::limits::Budget;
use pegplan_base::text::quoted;
use rustc_hash::{FxHashMap, FxHashSet};

use self::sections::Sections;
pub(super) use self::sections::{Kind, definition};
use self::typing::Misfit;
use super::brackets::{balanced, misplaced};
use super::model::Model;
use super::source::Source;
use super::spelling::unknown;
use super::syntax::{Node, Tree};

type Parsed<T> = Result<T, Error>;

/// After so many warnings, more would only bury them.
const MOST_WARNINGS: usize = 5;

/// What has a meaning, but is more often a mistake. Each message has its place.
#[derive(Debug, Default)]
pub(super) struct Slips {
    pub(super) warnings: Vec<String>,
    /// The error that takes the place of "no plan", if a type is broken.
    pub(super) type_error: Option<String>,
}

pub(super) fn parse(domain: &Source, problem: &Source, budget: &Budget) -> Parsed<(Model, Slips)> {
    let trees = [balanced(domain, budget)?, balanced(problem, budget)?];
    let mut parser = Parser::new(budget);
    match parser.read(&trees[0], &trees[1]) {
        Ok(()) => Ok((parser.model, parser.slips)),
        // Two faulty brackets can balance each other, and then they are the cause.
        Err(fault @ Error::Input(_)) => Err(trees.iter().find_map(misplaced).unwrap_or(fault)),
        Err(fault) => Err(fault),
    }
}

struct Parser<'a> {
    model: Model,
    types: Namespace<'a>,
    objects: Namespace<'a>,
    predicates: Namespace<'a>,
    functions: Namespace<'a>,
    actions: Namespace<'a>,
    /// The predicate that stands for each function whose values are objects.
    object_functions: FxHashMap<&'a str, usize>,
    /// The predicate for each `when` whose end depends on its start, by its place in the text.
    memos: FxHashMap<usize, usize>,
    /// The functions that have values but no declaration.
    dropped: FxHashSet<&'a str>,
    /// Each `increase`, after its function.
    increases: Vec<(usize, Node<'a>)>,
    /// For two types, whether one object could have both.
    overlaps: FxHashMap<(usize, usize), bool>,
    misfits: Vec<Misfit<'a>>,
    slips: Slips,
    budget: &'a Budget,
}

/// The names of one kind of thing, numbered from 0. Things of two kinds may share a name.
struct Namespace<'a> {
    kind: &'static str,
    numbers: FxHashMap<&'a str, usize>,
}

impl<'a> Namespace<'a> {
    fn new(kind: &'static str) -> Self {
        Self { kind, numbers: FxHashMap::default() }
    }

    /// The name's number, which is the next one if the name is new.
    fn declare(&mut self, name: &'a str) -> usize {
        let next = self.numbers.len();
        *self.numbers.entry(name).or_insert(next)
    }

    fn has(&self, name: &str) -> bool {
        self.numbers.contains_key(name)
    }

    fn look_up(&self, name: &str, place: Node) -> Parsed<usize> {
        let missing = || place.fault(unknown(self.kind, name, self.numbers.keys().copied()));
        self.numbers.get(name).copied().ok_or_else(missing)
    }
}

impl<'a> Parser<'a> {
    fn new(budget: &'a Budget) -> Self {
        Self {
            model: Model::default(),
            types: Namespace::new("type"),
            objects: Namespace::new("object"),
            predicates: Namespace::new("predicate"),
            functions: Namespace::new("function"),
            actions: Namespace::new("action"),
            object_functions: FxHashMap::default(),
            memos: FxHashMap::default(),
            dropped: FxHashSet::default(),
            increases: Vec::new(),
            overlaps: FxHashMap::default(),
            misfits: Vec::new(),
            slips: Slips::default(),
            budget,
        }
    }

    /// Sections are read in the order of their needs, whatever their order in the files.
    fn read(&mut self, domain: &'a Tree, problem: &'a Tree) -> Parsed<()> {
        let domain = Sections::new(domain, Kind::Domain)?;
        let problem = Sections::new(problem, Kind::Problem)?;
        if let Some(section) = problem.single(":domain")? {
            let name = section.expect_last("the domain's name")?;
            if name.expect_word("the domain's name")? != domain.name {
                let [wanted, given] = [name.text(), domain.name].map(quoted);
                let fault =
                    format!("the problem is for the domain {wanted}, but was given {given}");
                return Err(name.fault(fault));
            }
        }
        self.model.name = problem.name.to_owned();
        self.model.epsilon = "0.001".parse().expect("it is a number");
        let objects = domain.all(":constants").chain(problem.all(":objects"));
        self.declare_types_and_objects(domain.all(":types"), objects)?;
        self.declare_predicates(domain.all(":predicates").flatten())?;
        domain.all(":functions").try_for_each(|section| self.declare_functions(section))?;
        self.read_axioms(domain.all(":derived").collect())?;
        self.read_actions(domain.actions().collect())?;
        self.model.init_span =
            problem.all(":init").next().map_or(problem.whole, |it| it.list).range();
        self.read_init(problem.all(":init").flatten())?;
        let goal = problem.single(":goal")?;
        self.read_goal(
            goal.ok_or_else(|| problem.whole.fault_at_end("the problem has no :goal"))?,
        )?;
        self.read_constraints(
            domain.all(":constraints").chain(problem.all(":constraints")).flatten(),
        )?;
        self.read_metric(problem.single(":metric")?)?;
        self.warn_of_misfits();
        Ok(())
    }
}

/// The fault of using a part of PDDL that the planner does not take.
fn unsupported(place: Node, feature: &str) -> Error {
    let word = place.head().unwrap_or(place.text());
    place.fault(format_args!("{feature} are not supported, and {} needs them", quoted(word)))
}
