//! Tells whether a position can still be won, without ever making its caller wait.
//!
//! One table answers at once for every position of the game. Until it is built, and where it does
//! not fit, the position asked about is searched on its own.

use std::collections::HashMap;

use pegplan_base::{Error, Limits, Stop};

use super::job::BackgroundJob;
use crate::{Adviser, Answer, Jump, Options, Position, Problem, Status};

/// While the table is built, a search gets one part in this many of the memory.
const SHARES_BESIDE_TABLE: u64 = 16;
/// Memory bounds a brief search, because a bound on its time would not give the same line twice.
const BRIEF_BYTES: u64 = 8 << 20;

/// With more holes and also more pegs than these, the table would only fill the memory in vain.
const MOST_HOLES: usize = 39;
const MOST_PEGS: usize = 20;

/// With no goal, to win is to end on the fewest pegs that the start allows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Prospect {
    Winnable(Vec<Jump>),
    Lost,
    /// With the line that came nearest to the fewest pegs, if those are the aim.
    Unknown(Stop, Vec<Jump>),
}

enum AdviceTable {
    NotStarted,
    Building(BackgroundJob<Result<Adviser, Stop>>),
    Ready(Adviser),
    DoesNotFit,
}

pub(super) struct Analyst {
    problem: Problem,
    limits: Limits,
    table: AdviceTable,
    /// Search and table take turns and never race: brief searches until one fails, then the table.
    pub(super) is_repeatable: bool,
    /// What searches found, each for the problem that starts at its own position.
    searched: HashMap<Position, Prospect>,
    running: Option<(Position, BackgroundJob<Result<Answer, Error>>)>,
}

impl Analyst {
    pub(super) fn new(problem: &Problem, limits: Limits) -> Self {
        let is_hopeless =
            problem.board().holes().len() > MOST_HOLES && problem.start().len() > MOST_PEGS;
        let table = if is_hopeless { AdviceTable::DoesNotFit } else { AdviceTable::NotStarted };
        Self {
            problem: problem.clone(),
            limits,
            table,
            is_repeatable: false,
            searched: HashMap::new(),
            running: None,
        }
    }

    #[cfg(test)]
    pub(super) fn without_table(self) -> Self {
        Self { table: AdviceTable::DoesNotFit, ..self }
    }

    /// Starts on the table, and says whether that work is over.
    pub(super) fn prepare(&mut self) -> bool {
        match &mut self.table {
            AdviceTable::NotStarted => {
                let problem = self.problem.clone();
                let build = move |limits: Limits| Adviser::new(&problem, &limits.start());
                self.table =
                    AdviceTable::Building(BackgroundJob::start(self.limits.clone(), build));
            }
            AdviceTable::Building(job) => {
                if let Some(built) = job.take() {
                    self.table = built.map_or(AdviceTable::DoesNotFit, AdviceTable::Ready);
                    // Searches that gave up beside the table get another try with all of the memory.
                    self.searched.retain(|_, verdict| !matches!(verdict, Prospect::Unknown(..)));
                    self.running = None;
                }
            }
            AdviceTable::Ready(_) | AdviceTable::DoesNotFit => {}
        }
        !matches!(self.table, AdviceTable::Building(_))
    }

    /// The fewest pegs from the start, once the table has shown them.
    pub(super) fn fewest_pegs(&self) -> Option<usize> {
        match &self.table {
            AdviceTable::Ready(table) => Some(table.pegs()),
            _ => None,
        }
    }

    /// The verdict on a position of this game, or `None` while it is being worked out.
    pub(super) fn verdict(&mut self, position: Position) -> Option<Prospect> {
        let is_put_off = self.is_repeatable && matches!(self.table, AdviceTable::NotStarted);
        let is_prepared = !is_put_off && self.prepare();
        match &self.table {
            AdviceTable::Ready(table) => {
                return Some(table.finish(position).map_or(Prospect::Lost, Prospect::Winnable));
            }
            AdviceTable::Building(_) if self.is_repeatable => return None,
            _ => {}
        }
        let verdict = if self.problem.goal().is_some() {
            self.search(position)
        } else {
            self.compare_with_start(position)
        };
        if !is_prepared && matches!(verdict, Some(Prospect::Unknown(..))) {
            self.prepare();
            return None;
        }
        verdict
    }

    /// The best line from `position` wins only if no line from the start leaves fewer pegs.
    fn compare_with_start(&mut self, position: Position) -> Option<Prospect> {
        let (start, bound) = (self.problem.start(), self.problem.class_bound());
        let mut best_from = |from: Position| match self.search(from)? {
            Prospect::Winnable(line) => Some((from.len() - line.len(), line, None)),
            Prospect::Unknown(stop, line) => Some((from.len() - line.len(), line, Some(stop))),
            Prospect::Lost => unreachable!("some number of pegs is always the fewest"),
        };
        let (pegs, line, stop) = best_from(position)?;
        if pegs <= bound {
            return Some(Prospect::Winnable(line));
        }
        let (fewest, _, start_stop) = best_from(start)?;
        Some(match (stop, start_stop) {
            (None, _) if pegs > fewest => Prospect::Lost,
            (_, None) if pegs == fewest => Prospect::Winnable(line),
            _ => Prospect::Unknown(stop.or(start_stop).unwrap_or(Stop::Incomplete), line),
        })
    }

    /// Only the latest position asked about is searched.
    fn search(&mut self, position: Position) -> Option<Prospect> {
        if !self.searched.contains_key(&position) {
            match &mut self.running {
                Some((running, job)) if *running == position => {
                    let result = job.take()?;
                    self.running = None;
                    self.remember(position, result);
                }
                _ => self.running = Some((position, self.start_search(position))),
            }
        }
        self.searched.get(&position).cloned()
    }

    fn start_search(&self, position: Position) -> BackgroundJob<Result<Answer, Error>> {
        let memory = self.limits.start().memory();
        let limits = self.limits.clone().memory(match self.table {
            AdviceTable::NotStarted => memory.min(BRIEF_BYTES),
            AdviceTable::Building(_) => memory / SHARES_BESIDE_TABLE,
            AdviceTable::Ready(_) | AdviceTable::DoesNotFit => memory,
        });
        let problem = self.problem.starting_at(position);
        BackgroundJob::start(limits, move |limits| {
            problem.solve(&Options::default().limits(limits))
        })
    }

    fn remember(&mut self, mut position: Position, result: Result<Answer, Error>) {
        let verdict = match result {
            Ok(answer) if answer.status() == Status::Impossible => Prospect::Lost,
            Ok(answer) => match answer.stop() {
                Some(stop) if self.problem.goal().is_some() => Prospect::Unknown(stop, Vec::new()),
                Some(stop) => Prospect::Unknown(stop, answer.jumps().to_vec()),
                None => Prospect::Winnable(answer.jumps().to_vec()),
            },
            Err(error) => {
                tracing::warn!(%error, "the analysis failed");
                Prospect::Unknown(Stop::Incomplete, Vec::new())
            }
        };
        self.searched.insert(position, verdict.clone());
        // The rest of a best line is a best line, so following the hints takes no more searches.
        if let Prospect::Winnable(line) = verdict {
            for (played, &jump) in (1..).zip(&line) {
                position = position.toggled(jump);
                self.searched.insert(position, Prospect::Winnable(line[played..].to_vec()));
            }
        }
    }
}
