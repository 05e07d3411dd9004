//! Offers the name that a misspelt one was meant to be.

use pegplan_base::text::quoted;

/// Says that there is no `kind` called `name`, and offers the nearest of `known`.
pub(super) fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    match nearest(name, known) {
        Some(near) => format!("unknown {kind} {}; did you mean {}?", quoted(name), quoted(near)),
        None => format!("unknown {kind} {}", quoted(name)),
    }
}

/// The one of `known` that is nearest to `name`, if any is near.
pub(super) fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let most = (name.len() / 3).clamp(1, 3);
    let alike = known.filter(|other| name.len() <= 100 && other.len().abs_diff(name.len()) <= most);
    let distances = alike.map(|other| (strsim::osa_distance(name, other), other));
    // A name that has nothing in common with it is not near, however short both are.
    let near = distances.filter(|it| it.0 <= most && it.0 < name.len().max(it.1.len()));
    near.min().map(|(_, near)| near)
}
