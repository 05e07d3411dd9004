//! Every clause of every recipe has an axiom, and keeping notes changes no clause.

use fastrand::Rng;
use itertools::Itertools;
use pegplan_base::Limits;
use pegplan_sat::Formula;

use super::encodings::random_encoding;
use super::random::RandomTask;
use crate::Recipe;
use crate::encode::Encoder;

#[test]
fn every_clause_has_an_axiom_and_notes_change_none() {
    let (mut random, budget) = (Rng::with_seed(7), Limits::default().start());
    for _ in 0..1000 {
        let (task, spec) = (RandomTask::new(&mut random).task, random_encoding(&mut random));
        let recipe = Recipe::load(&spec).unwrap();
        let encode = |formula| {
            let mut encoder = Encoder::new(formula, &task, &recipe, None, &budget).ok()?;
            encoder.extend_to(3).and_then(|()| encoder.goal_lit(&task.goal)).unwrap();
            Some(encoder.formula)
        };
        let Some(plain) = encode(Formula::default()) else { continue };
        let noted = encode(Formula::with_notes()).unwrap();
        assert_eq!(plain.clauses().collect_vec(), noted.clauses().collect_vec(), "{spec}");
        let notes = noted.notes.as_ref().unwrap();
        let unnamed = (0..noted.clause_count()).find(|&clause| notes.axiom(clause).is_none());
        assert_eq!(unnamed, None, "{spec}: add this clause with `add_as` or `under`");
    }
}
