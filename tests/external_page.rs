//! The sheet and the page in a real browser. It needs `chromium` on the path, or `CHROMIUM` set.

mod support;

use std::process::Command;

use itertools::Itertools;
use serde_json::{Value, json};
use support::plan;

const TITLE: &str = "</title><script>console.error(1)</script>";

/// The document once its scripts have run. Anything on the console fails the test.
fn browse(name: &str, content: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, content).unwrap();
    let mut browser = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    browser.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
    ]);
    browser.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--window-size=360,740",
    ]);
    browser.args(["--enable-logging=stderr", "--virtual-time-budget=120000", "--dump-dom"]);
    browser.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    // Chromium does not start as root with its sandbox on.
    // SAFETY: `geteuid` takes no pointers and changes nothing.
    #[cfg(unix)]
    browser.args((unsafe { libc::geteuid() } == 0).then_some("--no-sandbox"));
    let output =
        browser.arg(format!("file://{}", path.display())).output().expect("chromium is installed");
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !log.contains(":CONSOLE"), "{log}");
    String::from_utf8(output.stdout).unwrap()
}

fn names(holes: &Value) -> Value {
    holes
        .as_array()
        .unwrap()
        .iter()
        .map(|hole| hole.to_string().replace('"', ""))
        .sorted()
        .collect()
}

#[test]
fn every_control_replays_the_solution() {
    for problem in ["--vacant 37 --goal 57", "--board triangle5 --goal 1"] {
        let answer = plan(&format!("{problem} --json")).json();
        let page = plan(&format!("{problem} --html - --title '{TITLE}'")).out;
        let driver = format!("<script>{}</script></body>", include_str!("external/page_driver.js"));
        let document = browse("page.html", &page.replace("</body>", &driver));
        let title = document.split_once("<title>").unwrap().1.split_once("</title>").unwrap().0;
        let seen: Value =
            serde_json::from_str(&title.replace("&lt;", "<").replace("&gt;", ">")).unwrap();

        let jumps = answer["jumps"].as_array().unwrap();
        for (moment, step) in [
            ("start", 0),
            ("stepped", jumps.len()),
            ("back", 0),
            ("key", 1),
            ("slider", 5),
            ("list", seen["start"]["move"].as_str().unwrap().matches('-').count()),
            ("paused", 2),
            ("played", jumps.len()),
        ] {
            let applied =
                plan(&format!("apply {problem} --json --jumps {}", json!(jumps[..step]))).json();
            let view = &seen[moment];
            assert_eq!(
                (&view["step"], &view["pegs"]),
                (&json!(step), &names(&applied["final"])),
                "{moment}"
            );
            assert_eq!(view["arrows"], usize::from(step < jumps.len()), "{moment}");
            let current = &jumps[step.min(jumps.len() - 1)];
            assert!(
                view["move"].as_str().unwrap().contains(&format!("{}-{}", current[0], current[1])),
                "{moment}"
            );
        }
        assert_eq!(seen["stepped"]["pegs"], names(&answer["goal"]));
        assert_eq!(
            [&seen["button"], &seen["heading"], &seen["fits"]],
            [&json!("Play"), &json!(TITLE), &json!(true)]
        );
    }
}

#[test]
fn the_buttons_and_the_board_fit_a_phone_on_its_side() {
    let page = plan("--vacant 37 --goal 57 --html -").out;
    let source = page.replace('&', "&amp;").replace('"', "&quot;");
    let measure = "document.title = 'fit: ' + ['#buttons', 'svg'].map(part => \
        this.contentDocument.querySelector(part).getBoundingClientRect().bottom <= 375)";
    let frame = format!(
        r#"<iframe width="667" height="375" onload="{measure}" srcdoc="{source}"></iframe>"#
    );
    assert!(browse("phone.html", &frame).contains("<title>fit: true,true</title>"));
}

#[test]
fn a_sheet_is_well_formed_whatever_its_title() {
    let sheet = plan(&format!("--goal 23 --svg - --title '{TITLE} & \u{1}'")).out;
    let document = browse("sheet.svg", &sheet);
    assert!(document.contains("End: 1 peg") && !document.contains("parsererror"), "{document}");
}

#[test]
#[should_panic(expected = ":CONSOLE")]
fn a_console_error_would_be_noticed() {
    browse("broken.html", "<script>missing()</script>");
}
