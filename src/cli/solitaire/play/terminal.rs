//! The game on the whole screen, and the terminal put back as it was however the game ends.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use crossterm::style::{Attribute, Color, Print, SetAttribute, SetForegroundColor};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, queue};
use pegplan_base::system::cleanup::{self, Leftover, Listed};
use pegplan_solitaire::play::{Console, Key, Screen, Style};

use crate::cli::shared::exit::{Exit, Failure};
use crate::cli::shared::interrupt;

/// How soon the adviser's answer shows when no key is pressed.
const POLL: Duration = Duration::from_millis(30);
/// The pace at which the adviser finishes a game.
const JUMP_TIME: Duration = Duration::from_millis(300);
/// For a terminal that does not tell its size.
const USUAL_SIZE: (u16, u16) = (80, 24);

pub(super) type Stream = Box<dyn Write + Send>;

/// The stream that the game is drawn on, for as long as the terminal is the game's.
static TAKEN: Mutex<Option<Stream>> = Mutex::new(None);
/// The screen has been given up and taken again, so what was drawn is gone.
static IS_BLANK: AtomicBool = AtomicBool::new(false);

/// Where a game can be drawn, if anywhere. Standard error will do, so that the jumps can be saved.
pub(super) fn find() -> Option<Stream> {
    if !io::stdin().is_terminal() || std::env::var_os("TERM").is_some_and(|kind| kind == "dumb") {
        None
    } else if io::stdout().is_terminal() {
        Some(Box::new(io::stdout()))
    } else {
        io::stderr().is_terminal().then(|| Box::new(io::stderr()) as Stream)
    }
}

fn taken() -> MutexGuard<'static, Option<Stream>> {
    TAKEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The terminal, in raw mode and on its second screen until this is dropped.
struct FullScreen {
    _listed: Listed,
}

impl FullScreen {
    fn enter(stream: Stream) -> io::Result<Self> {
        // Dropping comes too late for a panic, whose message would vanish with the second screen.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
        let screen = Self { _listed: cleanup::add(Arc::new(TakenTerminal)) };
        take_over(taken().insert(stream))?;
        Ok(screen)
    }

    fn draw(&self, screen: &Screen) -> io::Result<()> {
        // One write a frame, so that no half-drawn one is seen.
        let mut frame = Vec::new();
        for (number, row) in (0..).zip(&screen.rows) {
            queue!(frame, cursor::MoveTo(0, number), Clear(ClearType::CurrentLine))?;
            for run in row.chunk_by(|left, right| left.1 == right.1) {
                let (colour, attribute) = look(run[0].1);
                let text: String = run.iter().map(|&(character, _)| character).collect();
                if let Some(colour) = colour {
                    queue!(frame, SetForegroundColor(colour))?;
                }
                queue!(frame, SetAttribute(attribute), Print(text))?;
                queue!(frame, SetAttribute(Attribute::Reset))?;
            }
        }
        taken()
            .iter_mut()
            .try_for_each(|stream| stream.write_all(&frame).and_then(|()| stream.flush()))
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        restore();
    }
}

struct TakenTerminal;

impl Leftover for TakenTerminal {
    fn clear(&self) {
        restore();
    }

    fn pause(&self) {
        taken().iter_mut().for_each(hand_back);
    }

    fn resume(&self) {
        // A terminal that refuses this fails the next drawing too.
        let _ = taken().iter_mut().try_for_each(take_over);
        IS_BLANK.store(true, Ordering::SeqCst);
    }
}

fn take_over(stream: &mut Stream) -> io::Result<()> {
    terminal::enable_raw_mode()?;
    execute!(stream, EnterAlternateScreen, cursor::Hide)
}

fn hand_back(stream: &mut Stream) {
    // A terminal that refuses this is gone, and there is nobody left to tell.
    let _ = execute!(stream, cursor::Show, LeaveAlternateScreen);
    let _ = terminal::disable_raw_mode();
}

fn restore() {
    taken().take().iter_mut().for_each(hand_back);
}

/// On a terminal that has closed, crossterm's read never returns. So it has a thread of its own.
fn events() -> io::Result<Receiver<io::Result<Event>>> {
    let (sender, events) = mpsc::sync_channel(0);
    thread::Builder::new().spawn(move || while sender.send(event::read()).is_ok() {})?;
    Ok(events)
}

fn has_closed() -> bool {
    !io::stdin().is_terminal()
}

/// The colours are left out under `NO_COLOR`, by crossterm.
fn look(style: Style) -> (Option<Color>, Attribute) {
    match style {
        Style::Plain => (None, Attribute::Reset),
        Style::Strong => (None, Attribute::Bold),
        Style::Faint => (None, Attribute::Dim),
        Style::Cursor => (None, Attribute::Reverse),
        Style::Target => (Some(Color::DarkGreen), Attribute::Bold),
        Style::LastJump => (Some(Color::DarkCyan), Attribute::Bold),
    }
}

pub(super) fn run(console: &mut Console, stream: Stream, unicode: bool) -> Result<Exit, Failure> {
    match play(console, stream, unicode) {
        Ok(exit) => Ok(exit),
        Err(_) if has_closed() => Ok(Exit::Interrupted),
        Err(error) => Err(Failure::new(Exit::Broken, format!("the terminal failed: {error}"))),
    }
}

fn play(console: &mut Console, stream: Stream, unicode: bool) -> io::Result<Exit> {
    let terminal = FullScreen::enter(stream)?;
    let events = events()?;
    let (mut drawn, mut last_jump) = (None, Instant::now());
    while !console.has_quit() {
        if interrupt::was_requested() || has_closed() {
            return Ok(Exit::Interrupted);
        }
        if last_jump.elapsed() >= JUMP_TIME {
            console.animate();
            last_jump = Instant::now();
        }
        console.listen();
        let (width, height) =
            terminal::size().ok().filter(|size| size.0 > 0 && size.1 > 0).unwrap_or(USUAL_SIZE);
        let screen = console.screen(width.into(), height.into(), unicode);
        if IS_BLANK.swap(false, Ordering::SeqCst) || drawn.as_ref() != Some(&screen) {
            terminal.draw(drawn.insert(screen))?;
        }
        match events.recv_timeout(POLL).ok().transpose()? {
            Some(Event::Key(KeyEvent { kind: KeyEventKind::Release, .. })) | None => {}
            Some(Event::Key(KeyEvent { code, modifiers: KeyModifiers::CONTROL, .. })) => match code
            {
                KeyCode::Char('c') => return Ok(Exit::Interrupted),
                KeyCode::Char('d') => break,
                KeyCode::Char('h') => console.press(Key::Backspace),
                KeyCode::Char('j') => console.press(Key::Enter),
                _ => drawn = None,
            },
            Some(Event::Key(KeyEvent { code, .. })) => {
                key(code).into_iter().for_each(|key| console.press(key))
            }
            Some(_) => drawn = None,
        }
    }
    Ok(Exit::Answered)
}

fn key(code: KeyCode) -> Option<Key> {
    Some(match code {
        KeyCode::Up => Key::Up,
        KeyCode::Down => Key::Down,
        KeyCode::Left => Key::Left,
        KeyCode::Right => Key::Right,
        KeyCode::Enter => Key::Enter,
        KeyCode::Esc => Key::Escape,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Char(character) => Key::Character(character),
        _ => return None,
    })
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs::File;
    use std::io::Read;
    use std::os::fd::FromRawFd;
    use std::process::Command;
    use std::ptr::null_mut;

    use super::*;

    const IN_CHILD: &str = "PEGPLAN_TEST_PANICS";

    /// Runs itself again on a terminal of its own, and panics there.
    #[test]
    fn a_panic_restores_the_terminal_before_its_message() {
        if std::env::var_os(IN_CHILD).is_some() {
            let _screen = FullScreen::enter(find().unwrap()).unwrap();
            let raw = terminal::is_raw_mode_enabled().unwrap();
            panic!("on purpose, raw {raw}");
        }
        let (mut outer, mut inner) = (0, 0);
        // SAFETY: the two pointers are to live integers, and the others may be null.
        let failed =
            unsafe { libc::openpty(&mut outer, &mut inner, null_mut(), null_mut(), null_mut()) };
        assert_eq!(failed, 0);
        // SAFETY: both descriptors were just opened, and nothing else owns them.
        let [mut outer, inner] = [outer, inner].map(|end| unsafe { File::from_raw_fd(end) });
        let mut child = Command::new(std::env::current_exe().unwrap())
            .args(["a_panic_restores_the_terminal", "--nocapture"])
            .envs([(IN_CHILD, "1"), ("TERM", "xterm"), ("RUST_BACKTRACE", "0")])
            .stdin(inner.try_clone().unwrap())
            .stdout(inner.try_clone().unwrap())
            .stderr(inner)
            .spawn()
            .unwrap();
        let mut shown = Vec::new();
        while !shown.ends_with(b"test result") {
            let mut byte = [0];
            outer.read_exact(&mut byte).unwrap();
            shown.extend(byte);
        }
        assert!(!child.wait().unwrap().success());
        let shown = String::from_utf8(shown).unwrap();
        let (_, afterwards) = shown.split_once("\x1b[?25h\x1b[?1049l").unwrap();
        // Only a terminal that has left raw mode adds the carriage return.
        assert!(afterwards.contains("on purpose, raw true\r\n"), "{shown:?}");
    }
}
