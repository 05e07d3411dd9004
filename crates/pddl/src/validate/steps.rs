//! Reads a plan as planners write it.
//!
//! A step is `(move a b)`, `move(a, b)` or, up to the end of its line, `move a b`. A time such as
//! `3:` may come before it, and a duration such as `[1]` or a cost such as `(1)` after it. The plan
//! may stand in the log of FF or Fast Downward, in what unified-planning prints, or in our JSON.

use std::fmt;
use std::ops::Range;

use pegplan_base::Error;
use pegplan_base::limits::Budget;
use pegplan_base::meter::Meter;
use pegplan_base::text::{nth, printable};
use pegplan_planning::Number;
use rustc_hash::FxHashSet;
use serde::Deserialize;

use crate::model::Model;
use crate::source::Source;
use crate::spelling::nearest;
use crate::syntax::is_blank;

/// Steps between two looks at the limits.
const STRIDE: u64 = 1 << 12;
const EXPECTED_STEP: &str = "expected a step, such as (move a b)";

/// An action with its arguments, by name.
#[derive(Clone)]
pub(crate) struct Step {
    pub(crate) name: String,
    pub(crate) arguments: Vec<String>,
    pub(crate) time: Option<Number>,
    pub(crate) duration: Option<Number>,
}

impl Step {
    /// From an item of an answer's `plan`, which is one step in brackets and nothing else.
    pub(crate) fn listed(item: &str) -> Option<Self> {
        let inside = item.trim().strip_prefix('(')?.strip_suffix(')')?.to_ascii_lowercase();
        Self::of_words(inside.split_whitespace()).filter(|_| !inside.contains(['(', ')', ';']))
    }

    /// From an answer's `plan`, in the order of the list.
    pub(crate) fn list(
        items: &[String],
        [times, durations]: [&Option<Vec<f64>>; 2],
    ) -> Result<Vec<Self>, String> {
        if times.iter().chain(durations).any(|list| list.len() != items.len()) {
            return Err("times and durations need a number for each item of plan".into());
        }
        let number = |list: &Option<Vec<f64>>, at: usize| number(&list.as_ref()?[at].to_string());
        let fault =
            |at| format!("the {} item of plan is not one step, such as (move a b)", nth(at));
        items
            .iter()
            .enumerate()
            .map(|(at, it)| {
                Ok(Self {
                    time: number(times, at),
                    duration: number(durations, at),
                    ..Self::listed(it).ok_or_else(|| fault(at))?
                })
            })
            .collect()
    }

    /// As a line of a plan file.
    pub(crate) fn line(&self) -> String {
        let time = self.time.as_ref().map(|it| format!("{}: ", it.to_decimal()));
        let duration = self.duration.as_ref().map(|it| format!(" [{}]", it.to_decimal()));
        format!("{}{self}{}", time.unwrap_or_default(), duration.unwrap_or_default())
    }

    fn of_words<'a>(words: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        let mut words = words.into_iter().map(str::to_owned);
        Some(Self { name: words.next()?, arguments: words.collect(), time: None, duration: None })
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}", printable(&self.name))?;
        self.arguments.iter().try_for_each(|argument| write!(f, " {}", printable(argument)))?;
        f.write_str(")")
    }
}

/// The steps in the order of their times, or as they are written if they have none.
pub(crate) fn read_steps(
    source: Source,
    model: &Model,
    budget: &Budget,
) -> Result<Vec<Step>, Error> {
    if source.text.trim_start().starts_with('{') {
        return steps_of_answer(&source.text).map_err(|it| Error::Input(it).within(&source.name));
    }
    let text = &source.text.to_ascii_lowercase();
    let Range { start, end } = plan_within(text);
    let actions = model.schemas.iter().map(|schema| &*schema.name).collect();
    let mut reader = Reader { source, text: &text[..end], at: start, actions, is_plan: false };
    let mut steps = reader.steps(&mut Meter::new(budget, STRIDE))?;
    let is_misspelt = |step: &Step| nearest(&step.name, reader.actions.iter().copied()).is_some();
    if !reader.is_plan && !reader.source.is_quotable && !steps.first().is_some_and(is_misspelt) {
        // Its first step will fail and be named, and the file may be anything in brackets.
        steps.iter_mut().for_each(|step| (step.name, step.arguments) = ("...".into(), Vec::new()));
    }
    steps.sort_by(|one, other| one.time.cmp(&other.time));
    Ok(steps)
}

fn steps_of_answer(json: &str) -> Result<Vec<Step>, String> {
    #[derive(Deserialize)]
    struct Answer {
        plan: Vec<String>,
        times: Option<Vec<f64>>,
        durations: Option<Vec<f64>>,
    }
    // The parser's own message would repeat text from a file that may be anything.
    let answer: Answer = serde_json::from_str(json).map_err(|error| {
        let (line, column) = (error.line(), error.column());
        format!("line {line}, column {column}: expected one JSON answer that has a plan")
    })?;
    Step::list(&answer.plan, [&answer.times, &answer.durations])
}

/// The bytes that hold the steps, which are all unless a planner has printed more around them.
fn plan_within(text: &str) -> Range<usize> {
    let is_code = |at: usize| !text[..at].rsplit('\n').next().is_some_and(|it| it.contains(';'));
    let last = |mark: &str| text.rfind(mark).filter(|&at| is_code(at));
    let after = |mark: &str| last(mark).map(|at| at + mark.len());
    if let Some(start) = after("ff: found legal plan as follows") {
        let ends = ["plan cost:", "time spent:"].map(|mark| text[start..].find(mark));
        return start..ends.into_iter().flatten().min().map_or(text.len(), |end| start + end);
    }
    // Fast Downward lists each step with its cost, and then says how many there are.
    if let Some(mark) = last(" step(s).") {
        let end = text[..mark].rfind('\n').map_or(0, |at| at + 1);
        let lines = text[..end].split_inclusive('\n').rev();
        let steps =
            lines.take_while(|line| line.trim_end().ends_with(')') && !line.starts_with('['));
        let length: usize = steps.map(str::len).sum();
        return end - length..end;
    }
    let whole = text.len() - text.trim_start().len()..text.trim_end().len();
    let is_list = text.trim_start().starts_with('[') && text.trim_end().ends_with(']');
    match (after("sequentialplan:"), after("sequentialplan([")) {
        (Some(start), _) => start..text.len(),
        (_, Some(start)) => start..text[start..].find(']').map_or(text.len(), |end| start + end),
        _ if is_list => whole.start + 1..whole.end - 1,
        _ => 0..text.len(),
    }
}

struct Reader<'a> {
    source: Source,
    /// In small letters, and up to the end of the plan.
    text: &'a str,
    at: usize,
    actions: FxHashSet<&'a str>,
    /// A step has named an action of the domain.
    is_plan: bool,
}

impl<'a> Reader<'a> {
    fn steps(&mut self, meter: &mut Meter) -> Result<Vec<Step>, Error> {
        let (mut steps, mut first_bare) = (Vec::<Step>::new(), None);
        while self.skip_lines() {
            let time = self.time();
            if time.is_some() {
                self.skip_lines();
            }
            // The steps of one line share its time.
            while let Some(first) = self.peek().filter(|&it| it != '\n' && it != ';') {
                meter.spend(1)?;
                let start = self.at;
                let step = if first == '(' { self.bracketed() } else { self.bare() }?;
                let Some(step) = step else { continue };
                first_bare = first_bare.or((first != '(').then_some(start));
                self.is_plan |= self.actions.contains(&*step.name);
                if steps.last().is_some_and(|last| last.time.is_some() != time.is_some()) {
                    return Err(self.fault(start, "give every step a time, or none"));
                }
                steps.push(Step { time: time.clone(), duration: self.duration()?, ..step });
                if self.has_time() {
                    break;
                }
            }
        }
        // Any words would pass for steps without brackets.
        match first_bare.filter(|_| !self.is_plan) {
            Some(start) => {
                Err(self
                    .fault(start, "expected a step of the domain's actions, such as (move a b)"))
            }
            None => Ok(steps),
        }
    }

    fn fault(&mut self, at: usize, message: &str) -> Error {
        self.source.is_quotable |= self.is_plan;
        Error::Input(self.source.point_at(at..at, message))
    }

    fn take_while(&mut self, fits: impl Fn(char) -> bool) -> &'a str {
        let rest = &self.text[self.at..];
        let taken = &rest[..rest.len() - rest.trim_start_matches(fits).len()];
        self.at += taken.len();
        taken
    }

    /// The next character of the line that is neither a blank nor a comma.
    fn peek(&mut self) -> Option<char> {
        self.take_while(|it| it != '\n' && (is_blank(it) || it == ','));
        self.text[self.at..].chars().next()
    }

    fn eat(&mut self, wanted: char) -> bool {
        let is_next = self.peek() == Some(wanted);
        self.at += usize::from(is_next);
        is_next
    }

    /// Passes over line ends and comments. False at the end of the plan.
    fn skip_lines(&mut self) -> bool {
        while self.eat('\n')
            || self.peek() == Some(';') && !self.take_while(|it| it != '\n').is_empty()
        {}
        self.peek().is_some()
    }

    fn word(&mut self) -> Option<&'a str> {
        self.peek();
        let word =
            self.take_while(|it| !is_blank(it) && !it.is_control() && !"()[];:,".contains(it));
        Some(word).filter(|word| !word.is_empty())
    }

    /// `3:`, `step 3:`, or a bare number before a step in brackets.
    fn time(&mut self) -> Option<Number> {
        let start = self.at;
        let time =
            self.word().and_then(|word| if word == "step" { self.word() } else { Some(word) });
        let time = time.and_then(number).filter(|_| self.eat(':') || self.peek() == Some('('));
        self.at = if time.is_some() { self.at } else { start };
        time
    }

    fn has_time(&mut self) -> bool {
        let start = self.at;
        let has_time = self.time().is_some();
        self.at = start;
        has_time
    }

    /// The words from a '(' to its ')'.
    fn list(&mut self) -> Result<Vec<&'a str>, Error> {
        let (start, mut words) = (self.at, Vec::new());
        self.eat('(');
        while self.skip_lines()
            && let Some(word) = self.word()
        {
            words.push(word);
        }
        if self.eat(')') {
            Ok(words)
        } else {
            Err(self.fault(start, "a ')' is missing: a step holds only names"))
        }
    }

    fn bracketed(&mut self) -> Result<Option<Step>, Error> {
        let start = self.at;
        Step::of_words(self.list()?).map(Some).ok_or_else(|| self.fault(start, EXPECTED_STEP))
    }

    /// `None` for what planners print among their steps.
    fn bare(&mut self) -> Result<Option<Step>, Error> {
        let start = self.at;
        let mut words = Vec::from_iter(self.word().filter(|word| number(word).is_none()));
        if words.is_empty() {
            return Err(self.fault(start, EXPECTED_STEP));
        }
        // In a list of calls, a comma ends one that has no arguments.
        while !self.text[self.at..].starts_with(',')
            && let Some(word) = self.word()
        {
            words.push(word);
        }
        if self.text[self.at..].starts_with('(') {
            let is_spaced = self.text[..self.at].ends_with(is_blank);
            match &self.list()?[..] {
                [cost] if is_spaced && number(cost).is_some() => {}
                arguments if words.len() == 1 => words.extend(arguments),
                _ => return Err(self.fault(start, EXPECTED_STEP)),
            }
        }
        // These are the time that planning took, and FF's own last step to a goal with 'or'.
        let is_remark =
            matches!(words[..], ["time", it] if number(it).is_some()) || words == ["reach-goal"];
        Ok(Step::of_words(words).filter(|it| !is_remark || self.actions.contains(&*it.name)))
    }

    /// `[1]`, or LPG's `[D:1; C:1]`.
    fn duration(&mut self) -> Result<Option<Number>, Error> {
        if !self.eat('[') {
            return Ok(None);
        }
        let (start, inside) = (self.at - 1, self.take_while(|it| it != ']' && it != '\n'));
        let values = inside.split(';').map(|part| number(part.rsplit(':').next()?.trim()));
        match values.collect::<Option<Vec<_>>>().filter(|_| self.eat(']')) {
            // LPG closes a bracket that it has not opened.
            Some(values) => Ok((values.into_iter().next(), self.eat(')')).0),
            None => Err(self.fault(start, "expected a duration, such as [1]")),
        }
    }
}

fn number(word: &str) -> Option<Number> {
    word.parse().ok().filter(|_| !word.contains('/'))
}
