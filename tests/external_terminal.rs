//! The full-screen game in a real terminal. It needs `tmux` on the path.
#![cfg(unix)]

use std::process::Command;
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// Runs the game, then says how it exited and whether the terminal's settings are as they were.
const SCRIPT: &str = r#"before=$(stty -g); echo before the game
sh -c 'echo $$ > pid; exec "$@"' - "$@" > jumps; code=$?
[ "$before" = "$(stty -g)" ] && echo "exit $code, settings restored, jumps: $(cat jumps)."; read -r line"#;

/// A tmux server of the test's own, with the game in its one window.
struct Terminal(TempDir);

impl Terminal {
    fn start(flags: &str) -> Self {
        let terminal = Self(tempfile::tempdir().unwrap());
        let window = ["new-session", "-d", "-x", "80", "-y", "24", "sh", "-c", SCRIPT, "-"];
        let game = [env!("CARGO_BIN_EXE_plan"), "play"];
        terminal.tmux(window.into_iter().chain(game).chain(flags.split(' ')));
        terminal.wait_for("q quit");
        terminal
    }

    fn tmux<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> String {
        let mut tmux = Command::new("tmux");
        tmux.args(["-f", "/dev/null", "-S"]).arg(self.0.path().join("socket")).args(arguments);
        let output = tmux.current_dir(self.0.path()).output().expect("tmux is installed");
        assert!(output.status.success() || std::thread::panicking(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn press(&self, keys: &str) {
        self.tmux(["send-keys"].into_iter().chain(keys.split(' ')));
    }

    fn wait_for(&self, words: &str) -> String {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            let screen = self.tmux(["capture-pane", "-p", "-J"]);
            if screen.contains(words) {
                return screen;
            }
            assert!(Instant::now() < deadline, "{words:?} never showed on\n{screen}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    fn assert_left_with(&self, code: u8, jumps: &str) {
        let screen = self.wait_for(&format!("exit {code}, settings restored, jumps: {jumps}"));
        assert!(screen.starts_with("before the game") && !screen.contains("q quit"), "{screen}");
        assert_eq!(self.tmux(["display-message", "-p", "#{alternate_on} #{cursor_flag}"]), "0 1\n");
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.tmux(["kill-server"]);
    }
}

#[test]
fn a_game_is_played_by_keys_and_finished_by_the_adviser() {
    let terminal = Terminal::start("--puzzle cross");
    terminal.press("Enter Right Enter");
    terminal.wait_for("Played 45-65.");
    terminal.press("u 44-42 Enter w");
    terminal.wait_for("Jump 1 (44-42) lost it");
    terminal.press("n ?");
    terminal.wait_for("Hint: 45-");
    terminal.press("Enter s");
    terminal.wait_for("Won: that is the goal.");
    terminal.press("q");
    terminal.assert_left_with(0, "45-");
}

#[test]
fn ctrl_c_and_a_signal_keep_the_jumps_and_restore_the_terminal() {
    for by_key in [true, false] {
        let terminal = Terminal::start("--board triangle5");
        terminal.press("4-1 Enter");
        terminal.wait_for("Played 4-1.");
        if by_key {
            terminal.press("C-c");
        } else {
            let pid = std::fs::read_to_string(terminal.0.path().join("pid"))
                .unwrap()
                .trim()
                .parse()
                .unwrap();
            // SAFETY: `kill` takes no pointers, and the process is the game that this test started.
            unsafe { libc::kill(pid, libc::SIGTERM) };
        }
        terminal.assert_left_with(130, "4-1.");
    }
}

#[test]
fn words_can_be_typed() {
    let terminal = Terminal::start("--board triangle5");
    terminal.press("4-1,6-4,1-6 Enter undo Space 2 Enter");
    terminal.wait_for("Took back 1-6 6-4.");
    terminal.press("show Enter quit Enter");
    terminal.assert_left_with(0, "4-1.");
}

#[test]
fn a_small_window_gets_a_message_until_it_grows() {
    let terminal = Terminal::start("--board triangle5");
    terminal.tmux(["resize-window", "-x", "30", "-y", "8"]);
    terminal.wait_for("The window is too small");
    terminal.tmux(["resize-window", "-x", "80", "-y", "24"]);
    terminal.wait_for("Now: 14 pegs");
}
