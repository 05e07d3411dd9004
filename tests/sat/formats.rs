//! iCNF, WCNF, compressed and shuffled formulas.

use itertools::{Itertools, iproduct};
use varisat::{ExtendFormula, Lit};

use crate::sat_support::{Folder, STEPS, fails, solver_of, solver_output};
use crate::support::{Run, plan};

/// Two pegs are the fewest, though the class allows one.
const TWO_PEGS: &str = "--board rect5x5 --start 11,12,45";

fn body(file: &str) -> impl Iterator<Item = &str> {
    file.lines().filter(|line| !line.starts_with(['c', 'p']))
}

/// What a solver prints that gives a verdict for each assumption, up to the first model.
pub fn incremental_output(icnf: &str) -> String {
    let (assumptions, clauses): (Vec<_>, Vec<_>) = body(icnf).partition(|it| it.starts_with('a'));
    let solve = |line: &&str| solver_output(&format!("{}\n{}\n", clauses.join("\n"), &line[2..]));
    assumptions.iter().map(solve).take_while_inclusive(|output| output.contains("UNSAT")).collect()
}

/// What a MaxSAT solver prints that shows each better model as it finds it.
pub fn weighted_output(wcnf: &str) -> String {
    let header = wcnf.lines().find(|line| line.starts_with("p wcnf")).unwrap();
    let (hard, soft): (Vec<_>, Vec<_>) = body(wcnf)
        .map(|line| line.split_once(' ').unwrap())
        .partition(|(weight, _)| header.ends_with(&format!(" {weight}")));
    let soft = soft.iter().map(|(weight, clause)| {
        let lit = clause.strip_suffix(" 0").unwrap().parse().unwrap();
        (weight.parse::<u64>().unwrap(), Lit::from_dimacs(lit))
    });
    let mut solver = solver_of(&hard.iter().map(|(_, clause)| clause).join("\n"));
    let (mut output, mut least) = (String::new(), u64::MAX);
    while solver.solve().unwrap() {
        let model = solver.model().unwrap();
        let (weights, broken): (Vec<u64>, Vec<Lit>) =
            soft.clone().filter(|(_, lit)| model.contains(&!*lit)).unzip();
        if weights.iter().sum::<u64>() < least {
            least = weights.iter().sum();
            output += &format!("o {least}\nv {}\n", model.iter().join(" "));
        }
        solver.add_clause(&broken);
    }
    let verdict = if output.is_empty() { "UNSATISFIABLE" } else { "OPTIMUM FOUND" };
    format!("{output}s {verdict}\n")
}

/// Writes the formula to `name`, and decodes what `solver` makes of its text.
fn round_trip(arguments: &str, name: &str, solver: impl Fn(&str) -> String) -> Run {
    let folder = Folder::new();
    let written = folder.plan(&format!("{arguments} --dimacs @{name}"));
    assert_eq!(written.code, 0, "{arguments}: {}", written.err);
    folder.write("answer", solver(&folder.read(name)));
    folder.plan(&format!("decode @{name} @answer --json"))
}

#[test]
fn an_incremental_formula_gives_the_plan_of_its_first_horizon_that_has_one() {
    let cases = [
        ("--board triangle4 --vacant 2 --goal 3", 0),
        ("--board triangle4 --vacant 2 --goal 3 --steps 1", 3),
        ("--board triangle4 --vacant 1,2,4 --goal 1,7 --seed 2", 1),
        ("--board triangle4 --vacant 2 --pegs 3 --annotate", 0),
        ("queens 3", 1),
        ("queens 4 --steps 6", 0),
        ("hanoi 2 --steps 7 --seed 9", 0),
    ];
    for (steps, (arguments, code)) in iproduct!(STEPS, cases) {
        let arguments = format!("{arguments} --encoding {steps}");
        let run = round_trip(&arguments, "f.icnf", incremental_output);
        assert_eq!(run.code, code, "{arguments}: {}", run.err);
    }
    assert_eq!(round_trip("hanoi 2 --steps 7", "f.icnf", incremental_output).json()["length"], "3");
}

#[test]
fn a_solver_that_stopped_before_the_last_horizon_proves_nothing() {
    let unsat = "s UNSATISFIABLE\n";
    for (arguments, output, code, words) in [
        ("--puzzle cross", unsat.into(), 3, "one verdict"),
        ("--puzzle cross", unsat.repeat(2), 3, "refuted 2 horizons"),
        ("--puzzle cross", format!("{unsat}s UNKNOWN\n"), 3, "gave up"),
        ("--puzzle cross", unsat.repeat(5), 4, "own search finds a plan"),
        ("--puzzle cross --goal 14", unsat.into(), 1, ""),
    ] {
        fails(&round_trip(arguments, "f.icnf", |_| output.clone()), code, words);
    }
    let no_goal = |icnf: &str| {
        let denied = |line: &str| line.replace("a ", "-");
        solver_output(&body(icnf).map(denied).join("\n"))
    };
    fails(&round_trip("--puzzle cross", "f.icnf", no_goal), 4, "at no horizon");
}

#[test]
fn an_optimum_is_the_fewest_pegs_only_where_the_horizon_is_complete() {
    let cases = [
        (TWO_PEGS, 0, 2),
        ("--board triangle4 --vacant 1 --seed 4 --annotate", 0, 3),
        ("--board triangle4 --vacant 2", 0, 1),
        ("--board triangle4 --vacant 2 --steps 0", 3, 9),
        ("--board triangle4 --vacant 2 --goal 3 --steps 1", 3, 9),
    ];
    for (steps, (arguments, code, pegs)) in iproduct!(["chained", "sequential"], cases) {
        let run = round_trip(&format!("{arguments} --encoding {steps}"), "f.wcnf", weighted_output);
        let found = (run.code, run.json()["pegs"].as_u64(), run.json()["optimal"] == true);
        assert_eq!(found, (code, Some(pegs), code == 0), "{arguments} {steps}: {}", run.err);
    }
    let answer = round_trip("hanoi 2 --encoding chained", "f.wcnf", weighted_output).json();
    assert!(answer["length"] == "3" && answer["optimal"] == true, "{answer}");
}

#[test]
fn a_maxsat_answer_claims_no_more_than_it_shows() {
    let folder = Folder::new();
    folder.plan(&format!("{TWO_PEGS} --dimacs @f.wcnf"));
    let wcnf = folder.read("f.wcnf");
    let good = weighted_output(&wcnf);
    let model = good.lines().rfind(|line| line.starts_with('v')).unwrap();
    let bits = model.split(' ').skip(1).map(|lit| u8::from(!lit.starts_with('-'))).join("");
    // With its jumps ruled out, the formula's optimum is to do nothing.
    let jumps = wcnf.lines().filter_map(|line| line.strip_prefix("c action ")?.split(' ').next());
    let top = wcnf.lines().find(|line| line.starts_with('p')).unwrap().rsplit(' ').next().unwrap();
    let idle =
        weighted_output(&format!("{wcnf}{}", jumps.map(|it| format!("{top} -{it} 0\n")).join("")));
    // RC2 lists models from the cheapest, with nothing to close them.
    let [best, worse] = [&good, &idle].map(|output| {
        output.lines().rfind(|line| line.starts_with('v')).unwrap().trim_end_matches(" 0")
    });
    for (output, code, words) in [
        (format!("s OPTIMUM FOUND\no 2\n{best}\n{worse}\nv\n"), 0, ""),
        (format!("s OPTIMUM FOUND\no 2\nv {bits}\nv {bits}\n"), 0, ""),
        (format!("s SATISFIABLE\n{best}\n{worse}\n"), 3, "did not prove"),
        (format!("s OPTIMUM FOUND\no 2\nv {bits}\n"), 0, ""),
        (idle.replace("s OPTIMUM FOUND", &good), 0, ""),
        (good.replace("OPTIMUM FOUND", "SATISFIABLE"), 3, "did not prove"),
        (good.replace("s OPTIMUM FOUND\n", ""), 3, "did not prove"),
        ("o 3\no 2\n".into(), 3, "gave up"),
        (idle.clone(), 4, "finds a better plan"),
        (good.replace("o 2", "o 1"), 4, "but the model costs 2"),
        (format!("s OPTIMUM FOUND\nv {bits}0101010101\n"), 4, "another formula"),
        ("o 2\ns OPTIMUM FOUND\n".into(), 4, "no model"),
        ("s UNSATISFIABLE\n".into(), 4, "finds a plan"),
    ] {
        folder.write("answer", output);
        fails(&folder.plan("decode @f.wcnf @answer"), code, words);
    }
    let (kept, last) = wcnf.trim_end().rsplit_once("\n1 ").unwrap();
    let reweighted = format!("{kept}\n0 {last}\n");
    folder.write("f.wcnf", &reweighted);
    folder.write("answer", weighted_output(&reweighted));
    fails(&folder.plan("decode @f.wcnf @answer"), 3, "was changed");
    fails(&folder.plan("--pegs 2 --dimacs @g.wcnf"), 2, "--pegs");
    fails(&folder.plan("--goal 51 --dimacs @g.icnf --proof @p"), 2, "one plain formula");
}

#[test]
fn both_forms_of_wcnf_have_the_same_clauses_and_decode() {
    let folder = Folder::new();
    for flags in ["", "--annotate --seed 3"] {
        folder.plan(&format!("{TWO_PEGS} {flags} --dimacs @old.wcnf"));
        folder.plan(&format!("{TWO_PEGS} {flags} --dimacs @new.wcnf --wcnf-2022"));
        let (old, new) = (folder.read("old.wcnf"), folder.read("new.wcnf"));
        let header = old.lines().find(|line| line.starts_with('p')).unwrap();
        let hard = format!("\n{} ", header.rsplit(' ').next().unwrap());
        assert_eq!(old.replace(&format!("{header}\n"), "").replace(&hard, "\nh "), new);
        assert_eq!(plan(&format!("{TWO_PEGS} {flags} --dimacs - --wcnf-2022")).out, new);
        folder.write("answer", weighted_output(&old));
        let answer = folder.plan("decode @new.wcnf @answer --json").json();
        assert!(answer["pegs"] == 2 && answer["optimal"] == true, "{answer}");
    }
    fails(&folder.plan("--goal 23 --dimacs @f.cnf --wcnf-2022"), 2, "in .wcnf");
}

#[test]
fn a_compressed_formula_decodes_under_any_name_unless_it_is_cut() {
    let folder = Folder::new();
    let plain = plan("--puzzle cross --dimacs -").out;
    folder.write("answer", solver_output(&plain));
    for name in ["f.cnf.gz", "f.XZ"] {
        assert_eq!(folder.plan(&format!("--puzzle cross --dimacs @{name}")).code, 0);
        let bytes = std::fs::read(folder.path().join(name)).unwrap();
        assert!(bytes.len() < plain.len() / 2);
        folder.write("renamed", &bytes);
        assert_eq!(folder.plan("decode @renamed @answer").code, 0);
        folder.write("cut", &bytes[..bytes.len() - 6]);
        fails(&folder.plan("decode @cut @answer"), 2, "unpacking it");
    }
}

#[test]
fn the_stored_formulas_still_decode() {
    for (formula, answer) in [
        ("square.icnf.gz", "square.icnf.answer"),
        ("pegs.wcnf.xz", "pegs.wcnf.answer"),
        ("pegs-2022.wcnf", "pegs-2022.wcnf.answer"),
    ] {
        let run = plan(&format!("decode tests/data/sat/{formula} tests/data/sat/{answer} --json"));
        assert!(run.code == 0 && run.json()["optimal"] == true, "{formula}: {}", run.err);
    }
}

#[cfg(unix)]
#[test]
fn a_seed_gives_the_formula_that_compare_shuffled() {
    let problem = "--board triangle4 --vacant 2 --goal 3";
    for (encoding, horizons) in [
        ("chained", 1..=4),
        ("chained+incremental=false", 1..=4),
        ("sequential", 8..=8),
        ("parallel", 1..=3),
    ] {
        let folder = Folder::new();
        folder.write("spy", r#"cat "$1" >> "$0.seen"; echo s UNSATISFIABLE"#);
        folder.plan(&format!(
            "compare {problem} --encodings {encoding}+schedule=linear --solvers 'sh @spy' --seed 7"
        ));
        let write = |steps| {
            let flags = format!("--encoding {encoding}+schedule=linear --steps {steps} --seed 7");
            let cnf = plan(&format!("{problem} {flags} --dimacs -")).out;
            cnf[cnf.find("p cnf").unwrap()..].to_owned()
        };
        assert!(folder.read("spy.seen").starts_with(&horizons.map(write).join("")), "{encoding}");
    }
    assert_eq!(round_trip(&format!("{problem} --seed 7"), "f.cnf", solver_output).code, 0);
}
