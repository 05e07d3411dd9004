//! Every recipe and every option against the plain search.

use itertools::iproduct;
use pegplan::solitaire::{Board, Engine, Options, Problem, Status};
use varisat::{ExtendFormula, Lit};

use crate::sat_support::{Folder, STEPS, agrees_with_the_plain_search, fails, solver_of};
use crate::support::plain::{Pegs, Plain};
use crate::support::{plan, random};

const CHANGES: [&str; 20] = [
    "",
    "+at-most-one=ladder",
    "+at-most-one=commander",
    "+at-most-one=bitwise",
    "+at-most-one=product",
    "+order=puzzle",
    "+order=reverse",
    "+order=listed",
    "+order=random",
    "+schedule=doubling",
    "+schedule=complete",
    "+reachability=true+invariants=true+pagoda=true+symmetry=true+earliest=true",
    "+reachability=false+invariants=false+pagoda=false+symmetry=false+earliest=false",
    "+reachability=false+pagoda=true",
    "+pagoda=false+invariants=true",
    "+symmetry=true+earliest=false",
    "+symmetry=false+earliest=true",
    "+at-most-one=blocks",
    "+schedule=interleaved",
    "+incremental=false",
];

#[test]
fn every_recipe_and_built_in_solver_agrees_with_the_plain_search() {
    let mut statuses = Vec::new();
    for (seed, (steps, change, solver)) in
        (0..).zip(iproduct!(STEPS, CHANGES, ["varisat", "batsat", "guided"]))
    {
        statuses.extend(agrees_with_the_plain_search(
            &format!("{steps}{change}"),
            solver,
            seed * 5,
            5,
        ));
    }
    assert!(statuses.iter().filter(|&&status| status == Status::Impossible).count() > 100);
}

#[test]
fn symmetry_breaking_keeps_a_plan_for_every_symmetric_problem() {
    let board = Board::named("triangle4").unwrap();
    let plain = Plain::new(&board);
    let cross = Problem::named("cross").unwrap();
    for (steps, order) in iproduct!(STEPS, ["puzzle", "reverse", "random"]) {
        let encoding = format!("{steps}+symmetry=true+earliest=true+order={order}");
        let options =
            Options::default().sat(pegplan::SatOptions::new(Some(&encoding), None).unwrap());
        assert_eq!(cross.solve(&options).unwrap().status(), Status::Solved, "{encoding}");
        for vacant in ["1", "2 3", "8 9", "1 7 10"] {
            let start = board.complement(board.position(vacant).unwrap());
            let answer = Problem::new(&board, start, None).unwrap().solve(&options).unwrap();
            assert_eq!(answer.final_position().len(), plain.fewest_pegs(start), "{encoding}");
        }
    }
}

#[test]
fn the_fewest_pegs_of_larger_starts_match_the_plain_search() {
    let options = Options::default().engine(Engine::Sat);
    for (name, seed) in iproduct!(["triangle5", "rect4x4", "english"], 0..6) {
        let board = Board::named(name).unwrap();
        let start = random::start(&board, 14, &mut fastrand::Rng::with_seed(seed));
        let answer = Problem::new(&board, start, None).unwrap().solve(&options).unwrap();
        let fewest = Plain::new(&board).fewest_pegs(start);
        assert_eq!((answer.status(), answer.final_position().len()), (Status::Solved, fewest));
    }
}

fn solutions(plain: &Plain, pegs: Pegs, goal: Pegs) -> usize {
    if pegs == goal {
        1
    } else {
        plain.children(pegs).map(|next| solutions(plain, next, goal)).sum()
    }
}

/// The models of an exported formula that differ in their action variables.
fn models(cnf: &str) -> usize {
    let variable = |line: &str| line.strip_prefix("c action ")?.split(' ').next()?.parse().ok();
    let actions: Vec<isize> = cnf.lines().filter_map(variable).collect();
    let (mut solver, mut count) = (solver_of(cnf), 0);
    while solver.solve().unwrap() {
        count += 1;
        let model = solver.model().unwrap().into_iter();
        let block: Vec<Lit> =
            model.filter(|lit| actions.contains(&lit.var().to_dimacs())).map(|lit| !lit).collect();
        solver.add_clause(&block);
    }
    count
}

#[test]
fn with_one_action_a_step_there_is_one_model_for_each_solution() {
    let board = Board::named("rect4x4").unwrap();
    let named = ["cross", "plus", "fireplace"].map(|name| Problem::named(name).unwrap());
    let random = (0..24).map(|seed| random::problem(&board, 7, seed));
    let mut changes = CHANGES
        .iter()
        .filter(|change| !change.contains("y=true+e") && !change.contains("earliest=true"))
        .cycle();
    let mut total = 0;
    for problem in named.into_iter().chain(random) {
        let (board, Some(goal)) = (problem.board(), problem.goal()) else { continue };
        let plain = Plain::new(board);
        let expected = solutions(&plain, plain.pegs(problem.start()), plain.pegs(goal));
        let [start, goal] = [problem.start(), goal].map(|pegs| format!("'{:?}'", board.pegs(pegs)));
        for steps in ["sequential", "classical+reachability=true"] {
            let encoding = format!("{steps}{}", changes.next().unwrap());
            let arguments = format!(
                "--board {} --start {start} --goal {goal} --encoding {encoding} --dimacs -",
                board.name()
            );
            assert_eq!(models(&plan(&arguments).out), expected, "{arguments}");
        }
        total += expected;
    }
    assert!(total > 2 + 16 + 4);
}

#[test]
fn every_option_changes_the_formula() {
    let clauses = |encoding: &str| {
        let cnf = plan(&format!("--puzzle plus --encoding {encoding} --dimacs - --steps 3")).out;
        cnf.split_once("\np cnf").unwrap().1.to_owned()
    };
    let mut seen = vec![clauses("sequential")];
    let switches = ["reachability", "invariants", "pagoda", "symmetry", "earliest"];
    let switches = switches
        .map(|key| format!("+{key}=true"))
        .into_iter()
        .filter(|change| change != "+invariants=true");
    for change in CHANGES[1..9]
        .iter()
        .map(|&change| change.to_owned())
        .chain(switches)
        .filter(|change| change != "+order=listed")
    {
        let formula = clauses(&format!("sequential{change}"));
        assert!(!seen.contains(&formula), "{change}");
        seen.push(formula);
    }
    let hanoi =
        |encoding| plan(&format!("hanoi 2 --encoding {encoding} --dimacs -")).out.lines().count();
    assert!(hanoi("sequential+invariants=true") > hanoi("sequential"));
}

#[test]
fn the_default_recipe_refutes_what_takes_exits() {
    let game = "--vacant 41,43,52,65 --goal 44";
    let answer = plan(&format!("{game} --engine sat --json --timeout 0")).json();
    assert_eq!(
        (&answer["status"], &answer["reason"]["kind"]),
        (&"impossible".into(), &"unsat".into())
    );
    let has_landmarks = |problem: &str, encoding: &str| {
        let flags = format!("--encoding {encoding} --dimacs - --steps 2 --annotate");
        plan(&format!("{problem} {flags}")).out.contains("landmark1-once@1")
    };
    assert!(has_landmarks(game, "chained") && !has_landmarks(game, "chained+landmarks=false"));
    assert!(!has_landmarks("--vacant 37 --goal 57", "chained"));
}

#[test]
fn the_default_recipe_wins_whole_games() {
    for game in ["--board english --goal 44", "--vacant 37 --goal 57", "--board triangle6 --goal 1"]
    {
        let answer = plan(&format!("{game} --engine sat --json --timeout 0")).json();
        assert_eq!((&answer["status"], &answer["engine"]), (&"solved".into(), &"sat".into()));
    }
}

#[test]
fn a_recipe_file_is_read_however_it_was_saved_and_its_faults_are_named() {
    let folder = Folder::new();
    let printed = plan("encodings parallel+order=reverse").out;
    let utf16: Vec<u8> = format!("\u{feff}{}", printed.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    folder.write("a+b=c.toml", utf16);
    let formula =
        |encoding| folder.plan(&format!("--goal 23 --dimacs - --encoding {encoding}")).out;
    assert_eq!(formula("@a+b=c.toml"), formula("parallel+order=reverse"));
    assert!(
        formula("tests/data/sat/recipe.toml").contains("c encoding sequential+at-most-one=ladder")
    );

    for (text, words) in [
        ("steps = \"chained\"\n\npagode = true", "line 3: unknown field `pagode`"),
        ("steps = \"chain\"", "unknown variant `chain`"),
        ("order = \"listed\"", "missing field `steps`"),
        ("steps = \"chained\"\nsolver = \"ls\"", "unknown field `solver`"),
        ("version = 2\nsteps = \"chained\"", "version is 2"),
    ] {
        folder.write("bad.toml", text);
        fails(&folder.plan("--goal 23 --encoding @bad.toml"), 2, words);
    }
    for text in ["hunter2 = 1", "KEY=hunter2", "order = 'hunter2'", "\"hunter2\"", "[hunter2]"] {
        folder.write("secret", text);
        for command in ["--goal 23 --encoding @secret", "compare @secret"] {
            let run = folder.plan(command);
            fails(&run, 2, "line 1");
            assert!(!run.err.contains("hunter2"), "{}", run.err);
        }
    }
    fails(&plan("--goal 23 --encoding chained+ordr=listed"), 2, "unknown field `ordr`");
    fails(&plan("--goal 23 --encoding chaned"), 2, "one of chained, parallel");
}

#[test]
fn every_file_of_recipes_is_built_in() {
    let listed = plan("encodings --json").json();
    let mut names: Vec<String> = listed["encodings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|recipe| format!("{}.toml", recipe["name"].as_str().unwrap()))
        .collect();
    let files = std::fs::read_dir("encodings")
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap());
    let mut files: Vec<String> = files.filter(|name| name.ends_with(".toml")).collect();
    names.sort();
    files.sort();
    assert_eq!(names, files);
}
