//! The game without a terminal: its state, its adviser against a plain search, and its screens.

use std::collections::HashMap;
use std::time::Duration;

use itertools::Itertools;

use super::analyst::Prospect;
use super::*;
use crate::rules::ends;
use crate::{Board, Lattice, Position};

fn problem(board: &str, vacant: &str, goal: Option<&str>) -> Problem {
    let board = Board::named(board).unwrap();
    let start = board.complement(board.position(vacant).unwrap());
    Problem::new(&board, start, goal.map(|goal| board.position(goal).unwrap())).unwrap()
}

fn console(problem: &Problem) -> Console {
    Console::new(Play::new(problem, Limits::default()))
}

fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let mut attempts = (0..300_000)
        .map(|_| attempt().ok_or_else(|| std::thread::sleep(Duration::from_micros(200))));
    attempts.find_map(Result::ok).expect("the analysis ends")
}

/// Presses the keys, and waits for the answer to any question among them.
fn press(console: &mut Console, keys: &str) {
    for character in keys.chars() {
        console.press(match character {
            '↑' => Key::Up,
            '↓' => Key::Down,
            '←' => Key::Left,
            '→' => Key::Right,
            '\n' => Key::Enter,
            '\x1b' => Key::Escape,
            '\x08' => Key::Backspace,
            _ => Key::Character(character),
        });
        eventually(|| {
            console.listen();
            console.question.is_none().then_some(())
        });
    }
}

fn played(console: &Console) -> String {
    console.play.game.jumps().iter().join(" ")
}

fn text(screen: &Screen) -> String {
    let row = |row: &Vec<(char, Style)>| {
        row.iter().map(|cell| cell.0).collect::<String>().trim_end().to_owned()
    };
    screen.rows.iter().map(row).join("\n").trim_end().to_owned() + "\n"
}

#[test]
fn jumps_are_played_undone_and_redone() {
    let mut console = console(&problem("triangle5", "1", None));
    for (keys, jumps) in [
        ("\n\n", "4-1"),
        ("6 4\n", "4-1 6-4"),
        ("uuu", ""),
        ("r", "4-1"),
        ("a1-a33\x08\x1b13-4\n", "4-1 13-4"),
        ("r", "4-1 13-4"),
        ("n4-1\nr", "4-1 13-4"),
        ("7-2 2-7-2\n", "4-1 13-4"),
        ("10\n←\n", "4-1 13-4 10-8"),
        (":undo\n", "4-1 13-4"),
    ] {
        press(&mut console, keys);
        assert_eq!(played(&console), jumps, "after {keys:?}");
    }
    press(&mut console, "q");
    (0..2).for_each(|_| console.animate());
    assert!(console.has_quit());
}

#[test]
fn typed_words_do_only_what_they_say() {
    let mut console = console(&problem("english", "44", None));
    for (keys, jumps, words) in [
        ("46-44 25-45 37-35 45-25\n", 4, "Played"),
        ("undo\n", 3, "Took back 45-25."),
        ("show\n", 3, ""),
        ("win\n", 3, "won"),
        ("undo 2\n", 1, "Took back 37-35 25-45."),
        ("redo\n", 2, "Played 25-45."),
        ("und\x1b", 2, ""),
        ("undi\n", 2, "'undi' is not a command"),
        ("restart\n", 0, "4 jumps can be redone"),
        ("re3\n", 1, "The peg on 55 cannot jump."),
        ("redo 99\n", 4, "Played 25-45 37-35 45-25."),
        ("UNDO 99\n", 0, "Took back"),
        ("help\n", 0, "undo 3"),
        ("quit", 0, "Enter"),
    ] {
        press(&mut console, keys);
        assert_eq!(console.play.game.jumps().len(), jumps, "after {keys:?}");
        assert!(console.message.contains(words), "after {keys:?}: {}", console.message);
        (0..3).for_each(|_| console.animate());
        assert!(console.play.game.jumps().len() == jumps && !console.has_quit(), "after {keys:?}");
    }
    press(&mut console, "\n");
    assert!(console.has_quit());
}

#[test]
fn the_arrow_keys_reach_every_hole_and_play_every_jump() {
    let gaps = Board::from_picture("X~~~XX\n~~~~~~\n~XXO~X\n~X~X~~\n~O~X~~", None).unwrap().0;
    let named = ["triangle7", "hexagon3", "rhombus4"].map(|name| Board::named(name).unwrap());
    let shapes = itertools::iproduct!([Board::french(), gaps], Lattice::ALL);
    for board in shapes.map(|(board, lattice)| board.with_lattice(lattice)).chain(named) {
        let places = |start: Position, held| {
            let mut console = console(&Problem::new(&board, start, Some(start)).unwrap());
            let mut found = vec![Option::unwrap_or(held, board.holes()[0])];
            for step in 0..4 * board.holes().len() {
                let Some(&from) = found.get(step / 4) else { break };
                (console.cursor, console.held) = (from, held);
                console.press([Key::Up, Key::Down, Key::Left, Key::Right][step % 4]);
                found.extend(Some(console.cursor).filter(|hole| !found.contains(hole)));
            }
            Position::from_iter(found)
        };
        assert_eq!(board.pegs(places(Position::default(), None)), board.holes());
        for (from, jumps) in board.jumps().iter().into_group_map_by(|jump| jump.from) {
            let pegs = jumps.iter().map(|jump| jump.over).chain([from]).collect();
            assert_eq!(
                places(pegs, Some(from)),
                jumps.iter().map(|jump| jump.to).chain([from]).collect()
            );
        }
    }
}

/// The fewest pegs from `position`, or 0 if it leads to the goal and 1 if it does not.
fn plain_value(
    problem: &Problem,
    position: Position,
    known: &mut HashMap<Position, usize>,
) -> usize {
    if let Some(&value) = known.get(&position) {
        return value;
    }
    let here = problem.goal().map_or(position.len(), |goal| usize::from(goal != position));
    let jumps = problem.board().legal_jumps(position);
    let value = jumps
        .iter()
        .map(|&jump| plain_value(problem, position.toggled(jump), known))
        .fold(here, usize::min);
    known.insert(position, value);
    value
}

#[test]
fn the_adviser_agrees_with_a_plain_search_with_and_without_its_table() {
    let mut random = fastrand::Rng::with_seed(37);
    let problems = [
        problem("triangle5", "1", None),
        problem("triangle5", "1", Some("1")),
        problem("triangle5", "5", Some("5")),
        problem("triangle4", "5 1", None),
        problem("rect4x4", "11", None),
        problem("rect4x4", "12", Some("42")),
    ];
    for (problem, has_table) in problems.iter().cartesian_product([true, false]) {
        let mut known = HashMap::new();
        let best = plain_value(problem, problem.start(), &mut known);
        let mut play = Play::new(problem, Limits::default());
        if has_table {
            eventually(|| play.analyst.prepare().then_some(()));
            assert!(play.analyst.fewest_pegs().is_some());
        } else {
            play.analyst = play.analyst.without_table();
        }
        for _ in 0..6 {
            play.game.restart();
            let mut blame = "from the start".to_owned();
            loop {
                let position = play.game.position();
                let wins = known[&position] == problem.goal().map_or(best, |_| 0);
                match eventually(|| play.analyst.verdict(position)) {
                    Prospect::Winnable(line) if wins => {
                        let end = problem.board().play(position, &ends(&line)).unwrap();
                        assert!(problem.goal().map_or(end.len() == best, |goal| goal == end));
                    }
                    Prospect::Lost if !wins => {
                        let reply = eventually(|| play.ask_patiently(AdviceRequest::CanWin));
                        assert!(reply.text.contains(&blame), "{} lacks {blame}", reply.text);
                    }
                    verdict => {
                        panic!("{verdict:?} for {} in {problem:?}", problem.board().list(position))
                    }
                }
                let Some(jump) = random.choice(play.game.legal_jumps()) else { break };
                play.game.play(&ends(&[jump])).unwrap();
                if wins {
                    blame = format!("Jump {} ({jump}) lost it", play.game.jumps().len());
                }
            }
        }
    }
}

#[test]
fn a_limit_gives_unknown_and_never_lost() {
    for goal in [None, Some("44")] {
        let mut play =
            Play::new(&problem("english", "44", goal), Limits::default().timeout(Duration::ZERO));
        let reply = eventually(|| play.ask_patiently(AdviceRequest::CanWin));
        assert!(
            reply.text.starts_with("It is unknown whether the game can be won: the time limit"),
            "{}",
            reply.text
        );
    }
}

#[test]
fn keys_work_while_the_adviser_thinks() {
    let mut console = console(&problem("french", "41 43 52 65", None));
    console.press(Key::Character('w'));
    assert!(console.message.starts_with("Thinking"));
    "45-43".chars().map(Key::Character).chain([Key::Enter]).for_each(|key| console.press(key));
    // The question was about a position that is gone.
    assert_eq!((played(&console), console.question), ("45-43".into(), None));
}

#[test]
fn hints_and_the_finish_win_the_game() {
    let mut console = console(&problem("triangle5", "1", Some("1")));
    press(&mut console, "?\n?\ns");
    console.animate();
    press(&mut console, "←");
    console.animate();
    assert_eq!(
        (console.play.game.jumps().len(), &*console.message),
        (3, "Stopped; redo plays on.")
    );
    press(&mut console, "s");
    (0..20).for_each(|_| console.animate());
    assert!(
        console.message.ends_with("Won: that is the goal.")
            && console.play.game.jumps().len() == 13
    );
}

#[test]
fn screens_look_as_they_are_stored() {
    let scenes = [
        (problem("english", "44", Some("44")), "46-44 25-45\n44\n", (80, 24), false),
        (problem("triangle5", "1", Some("1")), "4-1 13-4 10-8 7-9 3-10\nw12-", (44, 20), true),
        (problem("rect4x4", "12", Some("11 14 41 44")), "99\n", (60, 20), false),
        (problem("rect10x2", "c1", None), "a1\n", (80, 24), false),
        (problem("rect11x11", "a1", Some("a1 a2")), "", (30, 10), false),
    ];
    let screens = scenes.iter().map(|(problem, keys, (width, height), unicode)| {
        let mut console = Console::new(Play::new(problem, Limits::default()));
        eventually(|| console.play.analyst.prepare().then_some(()));
        press(&mut console, keys);
        format!(
            "== {width}x{height} after {keys:?}\n{}",
            text(&console.screen(*width, *height, *unicode))
        )
    });
    let screens = { screens }.join("\n");
    assert!(
        screens == include_str!("../../../../tests/data/screens.txt"),
        "the screens are now:\n{screens}"
    );
}

#[test]
fn any_keys_in_any_window_leave_a_legal_game_and_a_screen_that_fits() {
    let mut random = fastrand::Rng::with_seed(37);
    let keys = "↑↓←→↑↓←→\n\n\n\n\x1b\x08urn?ws 1459-a:é".chars().collect_vec();
    let problem = problem("triangle5", "4", None);
    let mut console = console(&problem);
    for _ in 0..3000 {
        press(&mut console, &random.choice(&keys).unwrap().to_string());
        console.animate();
        let (width, height, game) = (random.usize(..100), random.usize(..30), &console.play.game);
        let screen = console.screen(width, height, random.bool());
        assert!(screen.rows.len() == height && screen.rows.iter().all(|row| row.len() <= width));
        assert_eq!(problem.board().play(problem.start(), &ends(game.jumps())), Ok(game.position()));
    }
}
