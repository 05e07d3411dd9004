//! The verdict at one horizon.

pub(super) fn verdict(is_satisfiable: Option<bool>) -> &'static str {
    match is_satisfiable {
        Some(true) => "sat",
        Some(false) => "unsat",
        None => "unknown",
    }
}
