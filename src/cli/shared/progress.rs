//! A progress bar on standard error, for work that turns out to be long.
//!
//! The cursor rests at the start of the bar's line. Were it at the end, the terminal's echo of
//! Ctrl-C could wrap to the next line, and leave the bar out of reach.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crossterm::queue;
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType};
use pegplan_base::Progress;
use pegplan_base::system::cleanup::{self, Leftover, Listed};
use pegplan_base::text::grouped;

/// Work that ends sooner than this shows nothing.
const PATIENCE: Duration = Duration::from_millis(250);
const FRAME: Duration = Duration::from_millis(100);
const BAR_WIDTH: usize = 30;

/// Clears its bar when dropped.
pub(crate) struct ProgressBar {
    bar: Arc<Bar>,
    _listed: Listed,
}

struct Bar {
    began: Instant,
    state: Mutex<BarState>,
}

#[derive(Default)]
struct BarState {
    /// The phase and how far it is; `None` until the work first reports.
    text: Option<String>,
    is_shown: bool,
    is_paused: bool,
    is_over: bool,
}

impl ProgressBar {
    /// `None` unless standard error is a terminal that can redraw a line.
    pub(crate) fn on_terminal() -> Option<Self> {
        let is_dumb = || std::env::var_os("TERM").is_some_and(|kind| kind == "dumb");
        (io::stderr().is_terminal() && !is_dumb()).then(|| {
            let bar = Arc::new(Bar { began: Instant::now(), state: Mutex::default() });
            Self { _listed: cleanup::add(bar.clone()), bar }
        })
    }

    pub(crate) fn watcher(&self) -> impl Fn(Progress) + use<> {
        let bar = self.bar.clone();
        move |progress| {
            // A thread that finds another reporting has nothing to add.
            let Ok(mut state) = bar.state.try_lock() else { return };
            if state.text.replace(describe(progress)).is_none() {
                let bar = bar.clone();
                // Without a thread there is only no bar.
                let _ = thread::Builder::new().spawn(move || bar.animate());
            }
        }
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        self.bar.clear();
    }
}

impl Bar {
    fn state(&self) -> MutexGuard<'_, BarState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn animate(&self) {
        thread::sleep(PATIENCE.saturating_sub(self.began.elapsed()));
        for spinner in ['|', '/', '-', '\\'].into_iter().cycle() {
            match &mut *self.state() {
                BarState { is_over: true, .. } => return,
                BarState { text: Some(text), is_paused: false, is_shown, .. } => {
                    draw(&format!("{spinner} {text}, {}s", self.began.elapsed().as_secs()));
                    *is_shown = true;
                }
                _ => {}
            }
            thread::sleep(FRAME);
        }
    }
}

impl Leftover for Bar {
    fn clear(&self) {
        self.pause();
        self.state().is_over = true;
    }

    fn pause(&self) {
        let mut state = self.state();
        state.is_paused = true;
        if std::mem::take(&mut state.is_shown) {
            draw("");
        }
    }

    fn resume(&self) {
        self.state().is_paused = false;
    }
}

fn describe(Progress { phase, done, total, .. }: Progress) -> String {
    let Some(total) = total else {
        return if done == 0 { phase.into() } else { format!("{phase}: {}", grouped(done.into())) };
    };
    let share = done.min(total) as f64 / total as f64;
    let filled = "=".repeat((share * BAR_WIDTH as f64) as usize);
    format!("{phase} [{filled:BAR_WIDTH$}] {}%", (share * 100.0) as u8)
}

fn draw(line: &str) {
    let columns = terminal::window_size().map(|size| size.columns).ok().filter(|&width| width > 0);
    let line: String = line.chars().take(usize::from(columns.unwrap_or(80)) - 1).collect();
    let mut frame = Vec::new();
    // A terminal that refuses this is gone, and there is nobody left to tell.
    let _ = queue!(frame, Print('\r'), Print(line), Clear(ClearType::UntilNewLine), Print('\r'))
        .and_then(|()| io::stderr().write_all(&frame));
}
