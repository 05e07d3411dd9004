//! The kinds of clause that the encodings write, as `--annotate` and `--explain` tell them.
//!
//! Every clause is added through `Formula::add_as` or `Formula::under` with one of these. The
//! variables of actions, and of facts between steps, get their names from the task. Any other
//! is named where it is made, or else after the axiom under which it is made.

use pegplan_sat::Axiom;

macro_rules! axioms {
    ($($constant:ident $name:literal $meaning:literal)*) => {
        $(pub(crate) const $constant: &Axiom =
            &Axiom { name: $name, meaning: $meaning };)*
    };
}

axioms! {
    START "start" "Each fact has its first value."
    CLASH "clash" "The start already breaks a constraint, so no horizon has a plan."
    PRECONDITION "precondition" "An action needs these values before it."
    EFFECT "effect" "An action leaves these values after it."
    SUCCESSOR "effect and frame"
        "After an action's turn, a fact has the effect's value just if it had it or the effect took place."
    CONDITIONAL_EFFECT "conditional effect"
        "An effect takes place just if its action does and its conditions hold; adding beats deleting."
    FRAME "frame" "A fact that changes needs an action that changes it so."
    CLASSICAL_FRAME "classical frame" "An action keeps every fact that it does not change."
    SOME_ACTION "some action" "A step holds an action, if only the no-op."
    ONE_ACTION "one action" "A step holds at most one action."
    INTERFERENCE "interference" "No action changes a fact that another of its step reads or changes."
    DISABLING "disabling" "No action spoils what a later one of its step relies on."
    DERIVED "derived fact" "A derived fact holds just if one of its rules applies."
    FRESH_RULES "fresh rules"
        "An action that reads a derived fact comes before those of its step that change what a rule reads."
    CONSTRAINT "constraint" "At most one of these facts holds, by the rules of the puzzle."
    INVARIANT "invariant" "At most one of these facts, or exactly one, holds in any state that can be reached."
    PAGODA "pagoda"
        "Under weights that no action raises, the actions lose no more than the start has over the goal."
    OUTWEIGHED "pagoda margin"
        "Under weights that no action raises, the goal and any landmarks take more weight than the start has, so no horizon has a plan."
    LANDMARK "landmark" "Every plan takes one of these actions, or two."
    EARLIEST "earliest" "An action that could have come sooner did."
    SYMMETRY "symmetry" "Of openings that mirror each other, the first step holds the least."
    GOAL "goal" "The goal holds after the last step."
    PASSED_GOAL "passed goal" "The goal of a shorter horizon is no longer asked for."
    COST "cost" "A soft clause: a model that breaks it pays its weight."
    UNTOUCHED "untouched" "No action can make this fact false in so many steps."
    OTHER "other" "The encoding does not say what this is for."
    COUNT "count" "A tree of sums counts the facts that hold after the last step."
    PARITY "parity" "No action changes whether an odd number of these facts holds."
}
