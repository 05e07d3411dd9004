//! Planning by SAT, through the library and the command, with no outside program.

mod compare;
#[cfg(unix)]
mod encoders;
mod exports;
mod formats;
mod names;
mod pddl_formulas;
mod recipes;
#[path = "support.rs"]
mod sat_support;
#[cfg(unix)]
mod solvers;
mod step_encodings;
mod steps;
mod studies;
mod summaries;
#[path = "../support/mod.rs"]
mod support;
mod task_files;
