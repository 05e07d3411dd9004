//! A planner for any problem that can be stated as facts, numbers and actions.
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
//!
//! A numeric fluent has a number as its value. A comparison of fluents is a fact like any other.
//!
//! ```
//! use pegplan::planning::{Options, Relation, Task, Update};
//!
//! let mut task = Task::builder("savings");
//! let money = task.fluent("money", 1);
//! let is_poor = task.compare(money, Relation::Below, 10);
//! task.action("earn").updates([Update::increase(money, 1)]);
//! task.action("double").needs([is_poor]).updates([Update::assign(money, money * 2)]);
//! let is_enough = task.compare(money, Relation::Equal, 17);
//! task.goal([is_enough]);
//!
//! let answer = task.build()?.solve(&Options::default().least_cost(true))?;
//! assert_eq!(answer.outcome().plan().expect("it can be saved").cost(), 5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use pegplan_planning::{
    Action, ActionBuilder, ActionId, Answer, Condition, Encoder, Engine, Expression, FactId,
    FluentId, Goal, Heuristic, InvalidPlan, Number, Options, Plan, Quality, QualityOf, Reason,
    Relation, State, StepEncoding, Task, TaskBuilder, TaskError, Update,
};
pub use pegplan_sat::Lit;
