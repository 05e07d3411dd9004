//! Temporal plans, valid and broken, judged by us and by VAL. `Validate` must be on the path.

#[path = "support/durative.rs"]
mod durative;

use std::fs;
use std::process::Command;

use durative::Durative;
use pegplan::pddl::{Options, Problem};
use pegplan::{Limits, Stop};

fn val_accepts(Durative { domain, problem, .. }: &Durative, plan: &str) -> bool {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("d", &**domain), ("p", problem), ("plan", plan)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let mut val = Command::new("Validate");
    let said = val.args(["-t", "0.001", "d", "p", "plan"]).current_dir(&folder).output();
    let said = String::from_utf8(said.expect("VAL's Validate is on the path").stdout).unwrap();
    assert!(said.contains("Checking plan"), "{said}");
    said.contains("\nPlan valid")
}

#[test]
fn the_validator_agrees_with_val_and_val_accepts_our_plans() {
    let (mut verdicts, mut found) = ([0; 2], 0);
    for seed in 0..300 {
        let (world, random) = (Durative::new(seed), &mut fastrand::Rng::with_seed(seed));
        let context = format!("seed {seed}\n{}\n{}", world.domain, world.problem);
        let problem = Problem::parse(&world.domain, &world.problem, &Limits::default()).unwrap();
        // Few random plans are valid, so each verdict has its own quota.
        let mut wanted = [5, 5];
        for plan in (0..200).map(|_| world.random_plan(random)) {
            let ours = problem.check(&plan, &Limits::default()).unwrap();
            let verdict = usize::from(ours.is_valid());
            if wanted[verdict] > 0 {
                assert_eq!(
                    val_accepts(&world, &plan),
                    ours.is_valid(),
                    "{plan}{}\n{context}",
                    ours.message()
                );
                wanted[verdict] -= 1;
                verdicts[verdict] += 1;
            }
        }
        let limits = Limits::default().threads(1).stop_after_checks(2000, Stop::Time);
        let answer = problem.solve(&Options::default().limits(limits)).unwrap();
        if let Some(plan) =
            answer.outcome().plan().filter(|it| !it.steps().is_empty() && it.makespan().is_some())
        {
            assert!(val_accepts(&world, &plan.to_string()), "{plan}{context}");
            found += 1;
        }
    }
    assert!(verdicts[0] > 1000 && verdicts[1] > 500 && found > 60, "{verdicts:?} {found}");
}
