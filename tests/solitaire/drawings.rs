//! Sheets, pages and terminal boards.

use itertools::Itertools;

use crate::support::plan;

/// The pieces of `text` between each `open` and the next `close`.
fn between<'a>(text: &'a str, open: &str, close: &str) -> Vec<&'a str> {
    text.split(open).skip(1).map(|rest| rest.split_once(close).unwrap().0).collect()
}

/// The labels of the circles of one class, for each board of a sheet.
fn labels(sheet: &str, class: &str) -> Vec<String> {
    let groups = between(sheet, &format!("<g class=\"{class}\">"), "</g>");
    let texts = |group| {
        between(group, "<text", "<").iter().map(|text| text.split_once('>').unwrap().1).join(" ")
    };
    groups.into_iter().map(texts).collect()
}

fn captions(sheet: &str) -> Vec<&str> {
    between(sheet, "class=\"caption\"", "<")
        .iter()
        .map(|text| text.split_once('>').unwrap().1)
        .collect()
}

#[test]
fn a_sheet_has_the_board_before_each_move_and_at_the_end() {
    let sheet = plan("apply --jumps '35-33 45-43-23' --svg -").out;
    assert!(sheet.starts_with("<svg") && sheet.ends_with("</svg>\n"));
    assert_eq!(captions(&sheet), ["1. 35-33", "2. 45-43-23", "End: 1 peg"]);
    assert_eq!(labels(&sheet, "mover"), ["35", "45", ""]);
    assert_eq!(labels(&sheet, "peg"), ["45 34 44", "44 33", "23"]);
    assert_eq!(sheet.matches("class=\"arrow\"").count(), 3);
    assert_eq!(plan("apply --start 23 --reverse --jumps '35-33 45-43-23' --svg -").out, sheet);
}

#[test]
fn an_arrow_runs_from_rim_to_rim_on_every_lattice() {
    for problem in [
        "--board rect3x3 --start 11,12 --jumps 11-13",
        "--board rect3x3 --lattice diagonal --start 11,22 --jumps 11-33",
        "--board hexagon3 --start 1,5 --jumps 1-10",
    ] {
        let sheet = plan(&format!("apply {problem} --svg -")).out;
        let point = |text: &str| -> [f64; 2] {
            let numbers = text.split([' ', '"']).filter_map(|word| word.parse().ok());
            numbers.collect_array().unwrap()
        };
        let landing = problem.rsplit('-').next().unwrap();
        let circles = between(&sheet, "<circle", "</text>");
        let target = circles.iter().find(|it| it.ends_with(&format!(">{landing}"))).unwrap();
        let mover = between(&sheet, "class=\"mover\"><circle", " r=")[0];
        let tail = between(&sheet, "class=\"arrow\" d=\"M", "Q")[0];
        let tip = between(&sheet, "class=\"tip\" d=\"M", "L")[0];
        for (centre, end) in [(mover, tail), (target.split_once(" r=").unwrap().0, tip)] {
            let ([x, y], [end_x, end_y]) = (point(centre), point(end));
            assert!((12.0..17.0).contains(&(x - end_x).hypot(y - end_y)), "{problem}");
        }
    }
}

#[test]
fn a_class_argument_is_drawn_on_the_start_and_the_goal() {
    let run = plan("--vacant 44 --goal 44 --svg -");
    assert_eq!(run.code, 1);
    assert_eq!(captions(&run.out), ["Start: 24 marked, even", "Goal: 1 marked, odd"]);
    assert_eq!(run.out.matches("class=\"mark\"").count(), 2 * 25);
    assert!(plan("--vacant 44 --goal 44 --html -").out.contains("<figcaption>Goal: 1 marked, odd"));
}

#[test]
fn exits_are_told_and_drawn_as_a_sum_that_exceeds_the_loss() {
    let problem = "--vacant 41,43,52,65 --goal 44";
    let (text, sheet) = (plan(problem).out, plan(&format!("{problem} --svg -")).out);
    let reason = plan(&format!("{problem} --json")).json()["reason"].take();
    let regions = reason["proof"][0]["regions"].as_array().unwrap();
    let number = |before, after| between(&text, before, after)[0].parse::<i64>().unwrap();
    let sum =
        |pegs: &str| pegs.split(' ').map(|weight| weight.parse::<i64>().unwrap()).sum::<i64>();
    let pegs = labels(&sheet, "peg");
    assert_eq!(number("lose exactly ", "."), sum(&pegs[0]) - sum(&pegs[1]));
    assert!(number("cannot avoid lose at least ", ",") > number("lose exactly ", "."));

    assert_eq!(captions(&sheet).len(), 2 + regions.len());
    let marks: usize = regions.iter().map(|region| region["holes"].as_array().unwrap().len()).sum();
    let exits: usize =
        between(&text, " of [", "]").iter().map(|list| list.split(' ').count()).sum();
    assert!(marks > 0 && exits > 0);
    for drawing in [sheet, plan(&format!("{problem} --html -")).out] {
        let count = |class| drawing.matches(&format!("class=\"{class}\"")).count();
        assert_eq!((count("mark"), count("exit")), (marks, exits));
    }
}

#[test]
fn a_pagoda_argument_is_drawn_with_its_weights() {
    let mut cases =
        include_str!("../data/solitaire.jsonl").lines().filter(|line| line.contains("pagoda-no"));
    let (problem, weights) = cases
        .find_map(|line| {
            let case: serde_json::Value = serde_json::from_str(line).unwrap();
            let flag = if case["start"].is_null() { "vacant" } else { "start" };
            let problem = format!("--{flag} {} --goal {}", case[flag], case["goal"]);
            let weights = plan(&format!("{problem} --json")).json()["reason"]["weights"].take();
            (!weights.is_null()).then_some((problem, weights))
        })
        .unwrap();
    let sheet = plan(&format!("{problem} --svg -")).out;
    let (pegs, holes) = (labels(&sheet, "peg"), labels(&sheet, "hole"));
    let totals = pegs
        .iter()
        .map(|pegs| pegs.split(' ').map(|weight| weight.parse::<i64>().unwrap()).sum::<i64>());
    let (start, goal) = totals.collect_tuple().unwrap();
    assert_eq!(
        captions(&sheet),
        [format!("Start: weight {start}"), format!("Goal: weight {goal}")]
    );
    assert!(start < goal);
    assert_eq!(pegs[0].split(' ').chain(holes[0].split(' ')).count(), 37, "{weights}");
}

#[test]
fn queens_stand_on_their_squares() {
    let sheet = plan("queens 4 --place 1,2 --block 1,3 1,4 --svg -").out;
    let queens =
        between(&sheet, "<use href=\"#queen\" x=\"", "\"/>").join(" ").replace("\" y=\"", ",");
    assert!(sheet.starts_with("<svg") && queens == "1,0 3,1 0,2 2,3", "{sheet}");
    assert!(
        sheet.contains("class=\"given\" cx=\"1.5\" cy=\"0.5\"") && sheet.contains("d=\"M2 0.5h2\"")
    );
    let (illegal, impossible) =
        (plan("queens --check '1 3 2 4' --svg -"), plan("queens 3 --svg -"));
    assert!(illegal.code == 1 && illegal.out.contains("<path class=\"attack\""));
    assert!(
        impossible.code == 1
            && impossible.out.contains("Impossible")
            && !impossible.out.contains("<use")
    );
    for flags in ["1001", "8 --all", "8 --json"] {
        assert_eq!(plan(&format!("queens {flags} --svg -")).code, 2, "{flags}");
    }
}

#[test]
fn giving_up_is_not_drawn_as_a_solution() {
    let run = plan("--board diamond41 --vacant 47,63,15 --memory 64K --html -");
    assert!(run.code == 3 && run.out.contains("<p>Unknown: ") && !run.out.contains("Solved"));
}

#[test]
fn files_are_written_beside_the_answer() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let quoted = |name: &str| shlex::try_quote(path(name).to_str().unwrap()).unwrap().into_owned();
    let run = plan(&format!(
        "--vacant 37 --goal 57 --json --svg {} --html {}",
        quoted("a.svg"),
        quoted("a.html")
    ));
    let [sheet, page] =
        ["a.svg", "a.html"].map(|name| std::fs::read_to_string(path(name)).unwrap());
    assert_eq!(labels(&sheet, "peg").len() - 1, run.json()["moves"]);
    assert_eq!(page.matches("data-holes=\"").count(), 35);
    assert!(page.len() < 100_000 && !page.contains("://") && !page.contains("src="));

    let run = plan(&format!("--goal 23 --svg {}", quoted("missing/a.svg")));
    assert!(run.code == 4 && run.out.contains("Solved") && run.err.contains("cannot write"));
    for flags in
        ["--svg - --html -", "--svg - --json", &format!("--svg {0} --html {0}", quoted("b"))]
    {
        assert_eq!(plan(&format!("--goal 23 {flags}")).code, 2, "{flags}");
    }
}

#[test]
fn a_title_stays_text() {
    for flag in ["--svg", "--html"] {
        let drawn = plan(&format!("--goal 23 {flag} - --title '</title><script>\"a\"&\u{1}'")).out;
        assert!(drawn.contains("<title>&lt;/title&gt;&lt;script&gt;&quot;a&quot;&amp; </title>"));
        assert_eq!(drawn.matches("<script").count(), usize::from(flag == "--html"));
    }
    assert!(
        plan("--puzzle cross --svg -")
            .out
            .contains("The puzzle &#39;cross&#39; on the English board")
    );
}

#[test]
fn terminal_boards_have_numbers_and_mark_the_last_jump() {
    let shown = plan("apply --board rect4x2 --start 12,22,41 --jumps 12-32 --show").out;
    assert!(shown.contains("(O)O[X]O   |  12 22 32 42\n O O O X   |  11 21 31 41\n"), "{shown}");
    let undone = plan("apply --board rect4x2 --start 32 --jumps 12-32 --show --reverse").out;
    assert!(undone.contains("1. undo 12-32") && undone.contains("[X]X(O)O "), "{undone}");
    let circles = plan("show --board english --numbers --unicode").out;
    assert!(circles.starts_with("       ⚫ ⚫ ⚫         |        37 47 57\n"), "{circles}");
}
