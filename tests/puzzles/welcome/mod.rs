//! Welcome To...: the rules one by one, the generator against the checker, and the command.

mod command;
mod moves;
mod properties;
mod random;
mod sheet;
mod states;
