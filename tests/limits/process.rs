//! A `plan` that runs in a folder of its own, to be signalled and watched.

use std::fs::{self, File};
use std::io::{Read, Seek};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::ptr::null_mut;
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

/// A solver that never answers. One of its helpers is in a process group of its own.
pub const SLOW_SOLVER: &str =
    "sleep 60 & one=$!\ntimeout 60 sleep 60 & echo $$ $one $! > started; mv started ids; wait";

/// Waits for something that must happen, far longer than it should take.
#[track_caller]
pub fn soon(mut has_happened: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if has_happened() {
            return;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    panic!("it never happened");
}

/// The letter that `ps` shows. The dead are `Z`, whether or not they have been reaped.
pub fn state(process: &str) -> char {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).unwrap_or_default();
    stat.rsplit_once(") ").and_then(|(_, rest)| rest.chars().next()).unwrap_or('Z')
}

pub struct Plan {
    pub child: Child,
    folder: TempDir,
}

impl Plan {
    /// Runs `script`, in which `plan` replaces the shell. Its input stays open and empty, its output
    /// is a pipe that nobody reads, and the file `solver` holds `solver`.
    pub fn start(script: &str, solver: &str) -> Self {
        Self::start_with(script, solver, |command| {
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).process_group(0);
        })
    }

    /// As [`Plan::start`] on a new terminal, whose other end is returned. Only a `controlling`
    /// terminal sends signals.
    pub fn on_terminal(script: &str, controlling: bool) -> (Self, Terminal) {
        let flags = libc::O_RDWR | libc::O_NOCTTY | libc::O_CLOEXEC;
        // SAFETY: the calls take no pointers, and each new descriptor gets one owner.
        let (outer, inner) = unsafe {
            let outer = libc::posix_openpt(flags | libc::O_NONBLOCK);
            assert_eq!(libc::unlockpt(outer), 0);
            let inner = libc::ioctl(outer, libc::TIOCGPTPEER, flags);
            assert!(inner >= 0);
            (File::from_raw_fd(outer), File::from_raw_fd(inner))
        };
        let plan = Self::start_with(script, "", |command| {
            command.stdin(inner.try_clone().unwrap()).stderr(inner).stdout(Stdio::null());
            // SAFETY: the closure makes only system calls, which are safe between fork and exec.
            unsafe {
                command.env("TERM", "xterm").pre_exec(move || {
                    libc::setsid();
                    if controlling {
                        libc::ioctl(0, libc::TIOCSCTTY, null_mut::<()>());
                    }
                    Ok(())
                });
            }
        });
        (plan, Terminal { outer, shown: String::new() })
    }

    fn start_with(script: &str, solver: &str, connect: impl FnOnce(&mut Command)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("scratch")).unwrap();
        fs::write(folder.path().join("solver"), solver).unwrap();
        let script = format!("ulimit -c 0; plan() {{ exec \"$0\" \"$@\"; }}; {script}");
        let mut command = Command::new("sh");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_plan")]).current_dir(folder.path());
        command.env("TMPDIR", folder.path().join("scratch")).env_remove("RUST_LOG");
        // SAFETY: the closure makes only system calls, which are safe between fork and exec.
        unsafe {
            // The tests may run under `nohup` or in the background, which has signals ignored.
            command.pre_exec(|| {
                for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTSTP] {
                    libc::signal(signal, libc::SIG_DFL);
                }
                Ok(())
            });
        }
        connect(command.stderr(File::create(folder.path().join("errors")).unwrap()));
        Self { child: command.spawn().unwrap(), folder }
    }

    pub fn signal(&self, signal: i32) {
        // SAFETY: `kill` takes no pointers, and the child has not been waited for.
        unsafe { libc::kill(self.child.id() as i32, signal) };
    }

    pub fn end(&mut self) -> ExitStatus {
        soon(|| self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap()
    }

    /// The exit code, and the most memory that the process held.
    pub fn end_measured(mut self) -> (Option<i32>, u64) {
        let (status, mut peak) = (format!("/proc/{}/status", self.child.id()), 0);
        let mut status = File::open(status).unwrap();
        while self.child.try_wait().unwrap().is_none() {
            let mut text = String::new();
            let _ = status.rewind().and_then(|()| status.read_to_string(&mut text));
            let line = text.lines().find_map(|line| line.strip_prefix("VmHWM:"));
            let kilobytes = line.and_then(|line| line.split_whitespace().next()?.parse().ok());
            peak = peak.max(kilobytes.unwrap_or(0) << 10);
            std::thread::sleep(Duration::from_millis(1));
        }
        (self.end().code(), peak)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap_or_default()
    }

    /// The file `out`, which must be one JSON object.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.read("out"))
            .unwrap_or_else(|_| panic!("{}", self.read("errors")))
    }

    /// The files in the folder for temporary ones.
    pub fn scratch_files(&self) -> usize {
        self.folder.path().join("scratch").read_dir().unwrap().count()
    }

    /// Waits until the solver has written its processes' numbers, and then until all are in `wanted`.
    #[track_caller]
    pub fn await_solver(&self, wanted: char) {
        soon(|| !self.read("ids").is_empty());
        soon(|| self.read("ids").split_whitespace().all(|process| state(process) == wanted));
    }
}

impl Drop for Plan {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// The user's end of a terminal.
pub struct Terminal {
    pub outer: File,
    shown: String,
}

impl Terminal {
    /// All that has been written to it so far.
    pub fn shown(&mut self) -> &str {
        let mut bytes = Vec::new();
        // It fails once there is nothing more to read.
        let _ = self.outer.read_to_end(&mut bytes);
        self.shown += &String::from_utf8_lossy(&bytes);
        &self.shown
    }

    pub fn is_raw(&self) -> bool {
        // SAFETY: zeros are a valid `termios`, and the pointer is to a live one.
        unsafe {
            let mut settings = std::mem::zeroed();
            assert_eq!(libc::tcgetattr(self.outer.as_raw_fd(), &mut settings), 0);
            settings.c_lflag & libc::ICANON == 0
        }
    }
}
