//! What a plan does, step by step, as text and as drawings.

mod dependencies;
mod page;
mod timeline;

use itertools::Itertools;
use pegplan_base::svg::document;

/// A drawing has only so many steps. More could not be read.
const MOST_DRAWN: usize = 2000;

const STYLE: &str = ".name{font-size:13px}.axis{font-size:12px;fill:#5b6475}.row{font-size:14px;font-weight:bold}\
.step rect{stroke:#1d2433;stroke-width:.6}.link{fill:none;stroke:#7a8499;stroke-width:1.2}.grid{stroke:#dfe3ea}\
.failed rect{stroke:#c01c28;stroke-width:3}";
/// Room enough for the average character of a step's name.
const CHARACTER: f64 = 7.2;

/// The replay of a plan, as far as it is legal. [`Problem::story`](crate::Problem::story) makes one.
#[derive(Clone, Debug, Default)]
pub struct Story {
    pub(crate) title: String,
    /// The validator's verdict.
    pub(crate) summary: String,
    /// The facts and the values that can change, as they are at the start.
    pub(crate) start: Vec<String>,
    pub(crate) steps: Vec<Told>,
    pub(crate) scenes: Vec<Scene>,
    pub(crate) is_temporal: bool,
    /// The place of the step that cannot be taken.
    pub(crate) failed: Option<usize>,
}

/// One step of the plan.
#[derive(Clone, Debug, Default)]
pub(crate) struct Told {
    pub(crate) name: String,
    /// The number of its action in the domain.
    pub(crate) action: usize,
    /// The object that does it.
    pub(crate) actor: String,
    pub(crate) times: [f64; 2],
    /// The earlier steps whose changes it reads, or that read or change what it changes.
    pub(crate) predecessors: Vec<usize>,
}

/// One event: a step, the start or the end of one, or timed facts.
#[derive(Clone, Debug)]
pub(crate) struct Scene {
    pub(crate) step: Option<usize>,
    pub(crate) name: String,
    /// What stops being so, and what comes to be. A value is written as `(= (fuel) 5)`.
    pub(crate) lost: Vec<String>,
    pub(crate) gained: Vec<String>,
}

impl Scene {
    fn changes(&self) -> impl Iterator<Item = String> {
        self.lost
            .iter()
            .map(|it| format!("- {it}"))
            .chain(self.gained.iter().map(|it| format!("+ {it}")))
    }
}

/// A pale colour for each action. The golden angle keeps neighbours apart.
fn colour(action: usize) -> String {
    format!("hsl({},65%,84%)", (210 + action * 137) % 360)
}

impl Story {
    /// Each event, and what it changes: `+ (fact)` for what it brings about, and `- (fact)` for what it ends.
    pub fn changes(&self) -> impl Iterator<Item = (&str, Vec<String>)> {
        self.scenes.iter().map(|scene| (&*scene.name, scene.changes().collect()))
    }

    /// An SVG file. It draws a temporal plan as a timeline, and any other as which steps depend on which.
    pub fn svg(&self) -> String {
        let steps = &self.steps[..self.steps.len().min(MOST_DRAWN)];
        let (key, drawing) = match self.is_temporal {
            true => ("Each row has the steps of one object.", timeline::draw(steps, self.failed)),
            false => (
                "A line joins each step to those that must come before it.",
                dependencies::draw(steps, self.failed),
            ),
        };
        let cut = (steps.len() < self.steps.len())
            .then(|| format!("Only the first {MOST_DRAWN} steps are drawn."));
        let paragraphs = [&*self.summary, key].into_iter().chain(cut.as_deref()).collect_vec();
        document(&self.title, &paragraphs, STYLE, &drawing)
    }
}
