//! The solver against varisat, on random formulas that grow.

use fastrand::Rng;
use pegplan_base::Limits;

use crate::{Assignment, Formula, Guide, Lit, Model, Solver, SolverKind, TurnEnd};

/// Advice with no sense in it, which must change no verdict.
struct RandomGuide {
    random: Rng,
    variables: usize,
}

impl Guide for RandomGuide {
    fn decide(&mut self, assignment: &Assignment, _: bool) -> Option<Lit> {
        let lit = random_lit(&mut self.random, self.variables);
        assignment.value(lit).is_none().then_some(lit)
    }

    fn take_ticks(&mut self) -> u64 {
        1
    }
}

fn random_lit(random: &mut Rng, variables: usize) -> Lit {
    Lit::new(random.usize(1..=variables), random.bool())
}

fn satisfies(model: &Model, formula: &Formula, clauses: usize) -> bool {
    formula.clauses().take(clauses).all(|clause| clause.iter().any(|&lit| model.holds(lit)))
}

#[test]
fn it_agrees_with_varisat_however_it_is_paused_guided_and_shuffled() {
    let (budget, mut random) = (Limits::default().start(), Rng::with_seed(3));
    let (mut verdicts, mut most_conflicts) = ([0; 2], 0);
    for round in 0..300 {
        let is_hard = round % 100 == 0;
        let variables = if is_hard { 170 } else { random.usize(1..60) };
        let mut ours =
            Solver::new(&SolverKind::Guided, random.bool().then_some(round), None, &budget);
        let mut theirs = Solver::new(&SolverKind::Varisat, None, None, &budget);
        let mut formula = Formula::default();
        formula.declare(variables);
        for _ in 0..9 {
            for _ in 0..variables.div_ceil(2) {
                let length = if is_hard { 3 } else { [2, 3, 3, 3, 3, 7][random.usize(..6)] };
                formula.add((0..length).map(|_| random_lit(&mut random, variables)));
            }
            let assumed =
                if random.bool() { Lit::TRUE } else { random_lit(&mut random, variables) };
            let mut guide = RandomGuide { random: random.fork(), variables };
            let model = loop {
                let (all, turn) = (formula.variables(), Some(random.u64(1..200)));
                match ours.take_turn(&formula, all, assumed, turn, Some(&mut guide)).unwrap() {
                    TurnEnd::Found(model) => break Some(model),
                    TurnEnd::Refuted => break None,
                    TurnEnd::Paused => {}
                }
            };
            assert_eq!(model.is_some(), theirs.solve(&formula, assumed).unwrap().is_some());
            verdicts[usize::from(model.is_some())] += 1;
            assert!(model.is_none_or(|model| {
                model.holds(assumed) && satisfies(&model, &formula, usize::MAX)
            }));
        }
        most_conflicts = most_conflicts.max(ours.counts().conflicts.unwrap());
    }
    assert!(verdicts.iter().all(|&count| count > 300), "{verdicts:?}");
    assert!(most_conflicts > super::FIRST_REDUCTION, "{most_conflicts}");
}

#[test]
fn a_question_about_a_prefix_is_answered_as_if_the_rest_were_not_there() {
    let (budget, mut random) = (Limits::default().start(), Rng::with_seed(4));
    for round in 0..100 {
        let mut ours =
            Solver::new(&SolverKind::Guided, random.bool().then_some(round), None, &budget);
        let mut theirs = Solver::new(&SolverKind::Varisat, None, None, &budget);
        let (mut formula, mut extents) = (Formula::default(), Vec::new());
        formula.declare(10);
        for _ in 0..30 {
            // Definitions constrain nothing that came before them.
            for _ in 0..6 {
                let [a, b] = [(); 2].map(|()| random_lit(&mut random, formula.variables()));
                if random.bool() {
                    formula.or(a, b)
                } else {
                    formula.xor(a, b)
                };
            }
            extents.push((formula.variables(), formula.clause_count()));
            for (variables, clauses) in
                [extents[extents.len() - 1], extents[random.usize(..extents.len())]]
            {
                let assumed = random_lit(&mut random, variables);
                let expected = theirs.solve(&formula, assumed).unwrap();
                match ours.take_turn(&formula, variables, assumed, None, None).unwrap() {
                    TurnEnd::Found(model) => {
                        assert!(model.holds(assumed) && satisfies(&model, &formula, clauses));
                    }
                    _ => assert_eq!(expected, None),
                }
            }
        }
    }
}
