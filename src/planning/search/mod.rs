//! Planning by search over states.

mod turns;
