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

use std::ops::Range;

use pegplan_base::Error;
use pegplan_base::limits::Budget;
use pegplan_base::text::quoted;
use rustc_hash::{FxHashMap, FxHashSet};

use self::formulas::Scope;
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
    /// If this is there, reading goes on past each error.
    pub(super) errors: Option<Vec<String>>,
    /// Where the domain declares each predicate, and names each action.
    pub(super) predicates: Vec<(usize, Range<usize>)>,
    pub(super) actions: Vec<Range<usize>>,
}

pub(super) fn parse(domain: &Source, problem: &Source, budget: &Budget) -> Parsed<(Model, Slips)> {
    let trees = [balanced(domain, budget)?, balanced(problem, budget)?];
    let mut parser = Parser::new(budget);
    match parser.read(&trees[0], Some(&trees[1])) {
        Ok(()) => Ok((parser.model, parser.slips)),
        // Two faulty brackets can balance each other, and then they are the cause.
        Err(fault @ Error::Input(_)) => Err(trees.iter().find_map(misplaced).unwrap_or(fault)),
        Err(fault) => Err(fault),
    }
}

/// Reads as much as it can. If there are errors, the model lacks the parts that have them.
pub(super) fn parse_leniently(
    domain: &Source,
    problem: Option<&Source>,
    budget: &Budget,
) -> Parsed<(Model, Slips)> {
    let (mut trees, mut parser) = (Vec::new(), Parser::new(budget));
    parser.slips.errors = Some(Vec::new());
    for source in [domain].into_iter().chain(problem) {
        trees.push(parser.recover(balanced(source, budget).map(Some))?);
    }
    if let [Some(domain), problem @ ..] = &trees[..] {
        let read = parser.read(domain, problem.first().and_then(Option::as_ref));
        parser.recover(read)?;
    }
    if let Some(errors) = parser.slips.errors.as_mut().filter(|errors| !errors.is_empty()) {
        errors.splice(..0, trees.iter().flatten().filter_map(misplaced).map(|it| it.to_string()));
    }
    Ok((parser.model, parser.slips))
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
    /// The types that are named as parents and never declared, each with its first place.
    undeclared: Vec<(usize, Node<'a>)>,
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
            undeclared: Vec::new(),
            slips: Slips::default(),
            budget,
        }
    }

    /// When every error is to be listed, takes note of this one and goes on with nothing.
    fn recover<T: Default>(&mut self, result: Parsed<T>) -> Parsed<T> {
        match (result, &mut self.slips.errors) {
            (Err(Error::Input(fault)), Some(errors)) => {
                errors.push(fault);
                Ok(self.budget.check().map(|()| T::default())?)
            }
            (result, _) => result,
        }
    }

    /// Reads each of `items` by itself, so that an error in one hides none in another.
    fn each<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut read: impl FnMut(&mut Self, T) -> Parsed<()>,
    ) -> Parsed<()> {
        items.into_iter().try_for_each(|item| {
            let result = read(self, item);
            self.recover(result)
        })
    }

    fn most_warnings(&self) -> usize {
        if self.slips.errors.is_some() { usize::MAX } else { MOST_WARNINGS }
    }

    fn sections(&mut self, tree: &'a Tree, kind: Kind) -> Parsed<Sections<'a>> {
        Sections::new(tree, kind, |fault| self.recover(Err(fault)))
    }

    /// Sections are read in the order of their needs, whatever their order in the files.
    fn read(&mut self, domain: &'a Tree, problem: Option<&'a Tree>) -> Parsed<()> {
        let domain = self.sections(domain, Kind::Domain)?;
        let problem = problem.map(|tree| self.sections(tree, Kind::Problem)).transpose()?;
        let of_problem = |keyword| problem.iter().flat_map(move |it| it.all(keyword));
        self.each(&problem, |_, problem| {
            let Some(section) = problem.single(":domain")? else { return Ok(()) };
            let name = section.expect_last("the domain's name")?;
            if name.expect_word("the domain's name")? == domain.name {
                return Ok(());
            }
            let [wanted, given] = [name.text(), domain.name].map(quoted);
            Err(name
                .fault(format!("the problem is for the domain {wanted}, but was given {given}")))
        })?;
        self.model.epsilon = "0.001".parse().expect("it is a number");
        let objects = domain.all(":constants").chain(of_problem(":objects"));
        self.declare_types_and_objects(domain.all(":types"), objects)?;
        self.declare_predicates(domain.all(":predicates").flatten())?;
        self.each(domain.all(":functions"), Self::declare_functions)?;
        self.each([domain.all(":derived").collect()], Self::read_axioms)?;
        self.read_actions(domain.actions().collect())?;
        self.each(&problem, |this, problem| {
            this.model.name = problem.name.to_owned();
            this.model.init_span =
                problem.all(":init").next().map_or(problem.whole, |it| it.list).range();
            this.read_init(problem.all(":init").flatten())
        })?;
        self.each(&problem, |this, problem| {
            let goal = problem.single(":goal")?;
            this.read_goal(
                goal.ok_or_else(|| problem.whole.fault_at_end("the problem has no :goal"))?,
            )
        })?;
        let constraints = domain.all(":constraints").chain(of_problem(":constraints")).flatten();
        self.each(constraints, |this, node| this.constraint(node, &mut Scope::default()))?;
        self.each(&problem, |this, problem| this.read_metric(problem.single(":metric")?))?;
        self.warn_of_types();
        Ok(())
    }
}

/// The fault of using a part of PDDL that the planner does not take.
fn unsupported(place: Node, feature: &str) -> Error {
    let word = place.head().unwrap_or(place.text());
    place.fault(format_args!("{feature} are not supported, and {} needs them", quoted(word)))
}
