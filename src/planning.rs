//! A planner for any problem that can be stated as true-or-false facts and actions.
//!
//! Pose a [`Task`] and [`solve`](Task::solve) it. The built-in puzzles plan by SAT in the same way.
//! For an encoding of your own, implement [`StepEncoding`].
//!
//! ```
//! use pegplan::planning::{Options, Task};
//!
//! let mut task = Task::builder("door");
//! let [has_key, is_open] = ["has-key", "is-open"].map(|name| task.fact(name, false));
//! let take = task.action("take-key").adds([has_key]).id();
//! let unlock = task.action("unlock").needs([has_key]).adds([is_open]).cost(2).id();
//! task.goal([is_open]);
//!
//! let answer = task.build()?.solve(&Options::default())?;
//! let plan = answer.outcome().plan().expect("the door opens");
//! assert_eq!((plan.actions(), plan.cost()), (&[take, unlock][..], 3));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use pegplan_planning::{
    Action, ActionBuilder, ActionId, Answer, Condition, Encoder, Engine, FactId, Goal, InvalidPlan,
    Options, Plan, Quality, QualityOf, Reason, State, StepEncoding, Task, TaskBuilder, TaskError,
};
pub use pegplan_sat::Lit;
