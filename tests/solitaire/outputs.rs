//! Files and pipes: nothing is lost, overwritten by mistake or mixed up.
#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::support::{plan, plan_with_input};

/// The exit code of `plan` when nobody reads its output.
fn unread(arguments: &str, folder: &Path) -> i32 {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(env!("CARGO_BIN_EXE_plan"));
    let output = command
        .args(arguments.split(' '))
        .current_dir(folder)
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{arguments}");
    output.status.code().unwrap()
}

#[test]
fn a_closed_pipe_changes_no_verdict_and_loses_no_file() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(unread("--goal 51 --proof no.drat", folder.path()), 1);
    assert!(folder.path().join("no.drat").exists());
    let true_answer = plan("--goal 23 --json").out;
    fs::write(
        folder.path().join("saved"),
        true_answer.clone() + &true_answer.replace("[23]", "[53]"),
    )
    .unwrap();
    assert_eq!(unread("verify saved", folder.path()), 1);
}

#[test]
fn a_reader_that_leaves_a_file_changes_no_verdict() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, code) in [
        ("--goal 51 --proof -", 1),
        ("queens 3 --proof /dev/stdout", 1),
        ("--board triangle5 --vacant 5 --goal 5 --encoding sequential --proof -", 1),
        ("--goal 51 --dimacs - --proof no.drat", 1),
        ("queens 4 --dimacs -", 0),
        ("queens 3 --all --json", 1),
        ("compare --goal 23", 3),
        ("compare --goal 23 --csv -", 3),
        ("compare --goal 23 --json --plot plot.svg", 0),
    ] {
        assert_eq!(unread(arguments, folder.path()), code, "{arguments}");
    }
    assert!(["no.drat", "plot.svg"].iter().all(|name| folder.path().join(name).exists()));
}

/// Runs a line of shell in `folder`, where `plan` is the command under test.
fn shell(line: &str, folder: &Path) -> (i32, String) {
    let output = Command::new("sh")
        .args(["-c", &format!(r#"plan() {{ "$PLAN" "$@"; }}; {line}"#)])
        .env("PLAN", env!("CARGO_BIN_EXE_plan"))
        .current_dir(folder)
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[test]
fn runs_that_disagree_are_loud_with_nobody_reading() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("suite"), r#"{"goal":[23],"expect":"impossible"}"#).unwrap();
    assert_eq!(shell("plan compare suite --csv runs.csv", folder.path()).0, 4);
    for arguments in ["suite --json", "suite --plot -", "suite --csv runs.csv", "--merge runs.csv"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_plan"));
        command.arg("compare").args(arguments.split(' ')).current_dir(folder.path());
        assert_eq!(command.stdout(writer).output().unwrap().status.code(), Some(4), "{arguments}");
    }
}

#[test]
fn an_output_that_is_an_input_or_another_output_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let links = "echo keep > f; ln f hard; ln -s f soft; ln -s new dangling; ln -s . here; \
        mkdir d; ln f d/problem.pddl; ln f a+b";
    assert_eq!(shell(links, folder.path()).0, 0);
    for line in [
        "--start-file f --svg f",
        "--goal-file soft --html here/hard",
        "--board f --svg d/../soft",
        "--start-file - --svg f < hard",
        "--start-file /dev/stdin --svg f < f",
        "--goal 23 --start-file f --pddl d",
        "--goal 23 --pddl new --dimacs dangling/../new/domain.pddl",
        "--goal 23 --pddl new --dimacs new",
        "--goal 51 --dimacs ./new --proof dangling",
        "--goal 23 --svg f --html hard",
        "--goal 51 --svg new --proof new",
        "--goal 23 --encoding a+b+pagoda=false --dimacs f",
        "--goal 23 --solver './f -q' --svg f",
        "--goal 23 --solver 'sh f' --svg f",
        "--goal 23 --solver 'true --options=f' --svg f",
        "--goal 23 --svg f >> hard",
        "--start-file f --svg /dev/stdout >> f",
        "apply --jumps - --svg f < f",
        "batch f >> f",
        "jewels < f >> f",
        "decode f - --svg f",
        "queens --file f --svg f",
        "queens --check f --svg f",
        "hanoi 3 --encoding f --dimacs f",
        "compare f --plot f",
        "compare --csv new --plot ./new",
        "compare --merge d soft --plot f",
        "compare --encodings chained,f+pagoda=false --csv f",
        "compare --solvers 'varisat,sh f' --plot f",
    ] {
        let (code, said) = shell(&format!("plan {line}"), folder.path());
        assert!(code == 2 && said.contains("same file"), "{line}: {said}");
        assert_eq!(fs::read_to_string(folder.path().join("f")).unwrap(), "keep\n", "{line}");
        assert!(!folder.path().join("new").exists(), "{line}");
    }
    assert_eq!(plan("--goal 51 --dimacs - --proof /dev/stdout").code, 2);
}

#[test]
fn what_only_looks_like_one_file_is_allowed() {
    let folder = tempfile::tempdir().unwrap();
    for line in [
        "--goal 23 --svg /dev/null --html /dev/null",
        "--goal 23 --svg 23",
        "--board french --goal 23 --svg french",
        "--goal 23 --encoding chained+pagoda=false --dimacs chained",
        "--goal 23 --pddl d --dimacs d/f.txt > log 2>&1",
    ] {
        let (code, said) = shell(&format!("plan {line} && plan {line}"), folder.path());
        assert_eq!(code, 0, "{line}: {said}");
    }
}

#[test]
fn an_output_replaces_only_an_empty_file_or_one_of_its_own_kind() {
    let folder = tempfile::tempdir().unwrap();
    let river = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/pddl/river");
    let compare = "compare --goal 23 --encodings chained,parallel";
    // The commands of each kind, and the file that they write when `@` is its name.
    let kinds = [
        (vec![format!("pddl '{river}/domain.pddl' '{river}/problem.pddl' @")], ""),
        (["--goal 23", "show", "queens 4"].map(|it| format!("{it} --svg @")).to_vec(), ""),
        (["plot", "scatter"].map(|it| format!("{compare} --{it} @")).to_vec(), ""),
        (vec!["--goal 23 --html @".into()], ""),
        (vec!["table --board triangle4 --csv @".into()], ""),
        (vec![format!("{compare} --csv @")], ""),
        (vec![format!("{compare} --horizons @")], ""),
        (vec![format!("{compare} --export @")], "/manifest.csv"),
        (vec!["queens 3 --dimacs @".into()], ""),
        (vec!["queens 3 --proof @".into()], ""),
        (vec!["queens 3 --pddl @".into()], "/domain.pddl"),
    ];
    let run = |command: &str, name: &str| {
        shell(&format!("plan {}", command.replace('@', name)), folder.path())
    };
    let mut texts = Vec::new();
    for (kind, (commands, file)) in kinds.iter().enumerate() {
        let name = format!("k{kind}");
        for command in commands.iter().chain(commands) {
            let (code, said) = run(command, &name);
            assert!(code < 2, "{command}: {said}");
        }
        texts.push(fs::read(folder.path().join(name + file)).unwrap());
    }
    let by_hand: [&[u8]; 8] = [
        b"notes",
        b"; notes\n",
        b"\xff\x00\x01",
        b"10\n20\n",
        b"p cnf 1 1\n1 0\n",
        b"<svg xmlns=\"http://www.w3.org/2000/svg\"></svg>",
        b"<!DOCTYPE html>\n<html></html>",
        b"(in-package \"PDDL\")\n(define (domain d)\n  (:requirements :strips))\n",
    ];
    texts.extend(by_hand.map(Vec::from));
    for (kind, (commands, file)) in kinds.iter().enumerate() {
        let (command, name) = (&commands[0], format!("k{kind}"));
        let path = folder.path().join(name.clone() + file);
        for (_, text) in texts.iter().enumerate().filter(|other| other.0 != kind) {
            fs::write(&path, text).unwrap();
            let (code, said) = run(command, &name);
            assert!(code == 2 && said.contains("--force"), "{command}: {said}");
            assert_eq!(&fs::read(&path).unwrap(), text, "{command}");
        }
        for (old, flag) in [(&b"\xffnotes"[..], "--force"), (b"", "")] {
            fs::write(&path, old).unwrap();
            let (code, said) = run(&format!("{command} {flag}"), &name);
            assert!(code < 2, "{command} {flag}: {said}");
            assert_eq!(fs::read(&path).unwrap()[..4], texts[kind][..4], "{command} {flag}");
        }
    }
    for line in ["queens 3 --dimacs f.gz", "queens 3 --dimacs f.xz"] {
        assert_eq!(shell(&format!("plan {line} && plan {line}"), folder.path()).0, 0, "{line}");
    }
    assert_eq!(shell("plan verify k0 --force >> k0", folder.path()).0, 2);
}

#[test]
fn a_name_that_promises_another_format_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    for flag in
        ["--dimacs f.cnf.bz2", "--dimacs f.svg.gz", "--proof f.GZ", "--svg f.png", "--html f.svg"]
    {
        let (code, said) = shell(&format!("plan --goal 51 {flag}"), folder.path());
        assert!(code == 2 && said.contains("promises"), "{flag}: {said}");
    }
    for flag in ["--plot f.pdf", "--csv f.xlsx"] {
        assert_eq!(shell(&format!("plan compare {flag}"), folder.path()).0, 2);
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn control_characters_in_names_are_spelt_out() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("suite"), r#"{"id":"a\u0007b","goal":[23]}"#).unwrap();
    for line in [
        "--start-file @",
        "--board @.txt",
        "--goal 23 --encoding @",
        "--goal 23 --solver @",
        "--goal 23 --svg @/f",
        "--goal 23 --dimacs @.cnf",
        "--goal 23 --pddl @.d",
        "--engine @",
        "verify @",
        "compare suite",
        "compare suite --csv -",
    ] {
        let (_, said) = shell(&format!("plan {}", line.replace('@', "a\u{7}b")), folder.path());
        assert!(said.contains(r"a\u{7}b") && !said.contains('\u{7}'), "{line}: {said}");
    }
}

#[test]
fn links_and_redirections_are_written_through() {
    let folder = tempfile::tempdir().unwrap();
    let (link, log) = (folder.path().join("link.svg"), folder.path().join("log"));
    std::os::unix::fs::symlink("sheet.svg", &link).unwrap();
    assert_eq!(plan(&format!("--goal 23 --svg '{}'", link.display())).code, 0);
    assert!(
        link.is_symlink()
            && fs::read_to_string(folder.path().join("sheet.svg")).unwrap().contains("<svg")
    );
    fs::write(&log, "keep\n").unwrap();
    let appending = fs::File::options().append(true).open(&log).unwrap();
    Command::new(env!("CARGO_BIN_EXE_plan"))
        .args(["--goal", "23", "--svg", "/dev/stdout"])
        .stdout(appending)
        .status()
        .unwrap();
    let text = fs::read_to_string(&log).unwrap();
    assert!(text.starts_with("keep\n") && text.contains("<svg"));
    assert_eq!(plan(&format!("--goal 23 --svg '{}/no/such.svg'", folder.path().display())).code, 4);
}

#[test]
fn a_proof_of_the_fewest_pegs_is_for_the_formula_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let place = folder.path().display();
    let run = plan(&format!("--start 35,32,15 --dimacs '{place}/f.cnf' --proof '{place}/f.drat'"));
    assert!(
        run.out.contains("3 pegs")
            && run.err.contains("at most 2 pegs")
            && run.err.contains("--pegs 2"),
        "{}",
        run.err
    );
    assert!(folder.path().join("f.drat").exists());
}

#[test]
fn a_decoded_no_names_the_formulas_horizon_and_verifies() {
    let folder = tempfile::tempdir().unwrap();
    let formula = folder.path().join("f.cnf").display().to_string();
    for aim in ["--goal 23", "--pegs 1"] {
        assert_eq!(plan(&format!("--start 35,55 {aim} --dimacs '{formula}' --steps 9")).code, 0);
        let run = plan_with_input(&format!("decode '{formula}' - --json"), "s UNSATISFIABLE\n");
        assert_eq!((run.code, run.json()["reason"]["horizon"].as_u64()), (1, Some(9)));
        assert_eq!(plan_with_input("verify -", run.out).code, 0);
    }
}

#[test]
fn a_proof_on_standard_output_stands_alone() {
    for problem in ["queens 3", "--goal 51"] {
        let run = plan(&format!("{problem} --proof - --json"));
        assert!(
            run.code == 1 && run.out.lines().all(|line| line == "0" || line.ends_with(" 0")),
            "{}",
            run.out
        );
    }
}

#[test]
fn a_table_whose_rows_end_in_zero_is_no_proof() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (old, code) in [("2019 5 0\n2020 7 0\n", 2), ("5 0\n0\n", 1)] {
        std::fs::write(&file, old).unwrap();
        let run = crate::support::plan(&format!("queens 3 --proof '{}'", file.path().display()));
        assert_eq!((run.code, std::fs::read_to_string(&file).unwrap() == old), (code, code == 2));
    }
}
