//! The class `Solitaire`: the game object, printing what the Rust one returns.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pegplan_solitaire::{GameError, Solitaire};
use pyo3::exceptions::{PyRuntimeError, PyUserWarning};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use super::{arguments, search};

/// The pegs, whether they are drawn in circles, and the attributes that the user has set.
type Saved<'py> = (Vec<i64>, bool, Bound<'py, PyAny>);

/// Peg solitaire on the French board, which starts empty.
///
/// A hole is column * 10 + row, counted from 1 at the bottom left, and a jump is [from, to].
/// With unicode=True, boards are drawn in circles and not in X and O.
#[pyclass(name = "Solitaire", module = "solitaire", frozen, subclass, dict, weakref)]
pub(super) struct PythonGame {
    /// Never locked while Python code runs, since that code may call this object.
    state: Mutex<Playing>,
}

#[derive(Default)]
struct Playing {
    game: Solitaire,
    unicode: bool,
}

#[pymethods]
impl PythonGame {
    /// Takes any arguments, so that a subclass can have its own.
    #[new]
    #[pyo3(signature = (*_args, **_keywords), text_signature = "(unicode=False)")]
    fn new(_args: &Bound<'_, PyTuple>, _keywords: Option<&Bound<'_, PyDict>>) -> Self {
        Self { state: Mutex::default() }
    }

    #[pyo3(signature = (unicode = false))]
    fn __init__(&self, #[pyo3(from_py_with = PyAnyMethods::is_truthy)] unicode: bool) {
        *self.state() = Playing { game: Solitaire::new().unicode(unicode), unicode };
    }

    /// Put pegs on exactly these holes, in any order and with repeats.
    ///
    /// If one is not a hole, print "Invalid configuration." and change nothing.
    fn set_configuration(&self, holes: &Bound<'_, PyAny>) -> PyResult<()> {
        let numbers = arguments::holes(holes)?;
        let result = self.state().game.set_configuration(&numbers);
        print(holes.py(), result.map(|()| String::new()))
    }

    /// Put pegs on all other holes. Entries that are not holes are ignored.
    fn set_complement_configuration(&self, holes: &Bound<'_, PyAny>) -> PyResult<()> {
        let numbers = arguments::holes(holes)?;
        self.state().game.set_complement_configuration(&numbers);
        Ok(())
    }

    /// Return the pegs, from top to bottom and then from left to right.
    fn get_configuration(&self) -> Vec<i64> {
        self.state().game.get_configuration()
    }

    /// Return the number of pegs.
    fn get_configuration_length(&self) -> usize {
        self.state().game.get_configuration_length()
    }

    /// Return whether the pegs are exactly these. It is False if one is not a hole.
    fn configuration_is(&self, holes: &Bound<'_, PyAny>) -> PyResult<bool> {
        let numbers = arguments::holes(holes)?;
        Ok(self.state().game.configuration_is(&numbers))
    }

    /// Print the board.
    fn display_configuration(&self, py: Python<'_>) -> PyResult<()> {
        let board = self.state().game.display_configuration();
        print(py, Ok(board))
    }

    /// Return the legal jumps as [from, to], ordered like the pegs.
    fn list_possible_next_jump(&self) -> Vec<[i64; 2]> {
        self.state().game.list_possible_next_jump()
    }

    /// Play all of the jumps, or print "Invalid sequence of jumps." and play none.
    fn apply_jumps(&self, jumps: &Bound<'_, PyAny>) -> PyResult<()> {
        self.advance(jumps, |game, jumps| game.apply_jumps(jumps).map(|()| String::new()))
    }

    /// Undo the jumps, listed as they were played: all of them, or none as in apply_jumps.
    fn apply_reverse_jumps(&self, jumps: &Bound<'_, PyAny>) -> PyResult<()> {
        self.advance(jumps, |game, jumps| game.apply_reverse_jumps(jumps).map(|()| String::new()))
    }

    /// Play the jumps as apply_jumps does, and print the board after each.
    fn display_jumps(&self, jumps: &Bound<'_, PyAny>) -> PyResult<()> {
        self.advance(jumps, Solitaire::display_jumps)
    }

    /// Undo the jumps as apply_reverse_jumps does, and print the board after each.
    fn display_reverse_jumps(&self, jumps: &Bound<'_, PyAny>) -> PyResult<()> {
        self.advance(jumps, Solitaire::display_reverse_jumps)
    }

    /// Return jumps that reach exactly goal, or the fewest pegs if there is no goal.
    ///
    /// The list is empty if the goal is proved impossible. The position is not changed.
    /// If the search passes timeout (seconds) or memory (bytes), it raises LimitReached. By
    /// default it has no timeout, half of the machine's memory and a thread for each core.
    #[pyo3(signature = (goal = None, *, timeout = None, memory = None, threads = None))]
    fn generated_sequence_of_jumps(
        &self,
        py: Python<'_>,
        goal: Option<&Bound<'_, PyAny>>,
        timeout: Option<f64>,
        memory: Option<f64>,
        threads: Option<i64>,
    ) -> PyResult<Vec<[i64; 2]>> {
        let limits = arguments::limits(timeout, memory, threads)?;
        let goal = goal.map(arguments::holes).transpose()?;
        let game = self.state().game.clone();
        let solve = |limits, _| game.limits(limits).generated_sequence_of_jumps(goal.as_deref());
        match search::interruptible(py, limits, None, solve)? {
            Ok(jumps) => Ok(jumps),
            // Such a goal is impossible indeed, but more likely it is a slip.
            Err(GameError::InvalidConfiguration(_)) => {
                let message = c"the goal has an entry that is not a hole, so no jumps reach it";
                PyErr::warn(py, &py.get_type::<PyUserWarning>(), message, 1).map(|()| Vec::new())
            }
            Err(GameError::Stopped(stop)) => Err(search::gave_up(py, stop)),
            Err(error) => Err(PyRuntimeError::new_err(error.to_string())),
        }
    }

    fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
        let pegs = this.get().get_configuration();
        Ok(format!("<{} with pegs on {pegs:?}>", this.get_type().name()?))
    }

    /// With `__setstate__`, this serves `copy`, `pickle` and `multiprocessing`.
    fn __getstate__<'py>(this: &Bound<'py, Self>) -> PyResult<Saved<'py>> {
        let attributes = this.getattr("__dict__")?;
        let state = this.get().state();
        Ok((state.game.get_configuration(), state.unicode, attributes))
    }

    fn __setstate__(this: &Bound<'_, Self>, saved: Saved<'_>) -> PyResult<()> {
        let (pegs, unicode, attributes) = saved;
        let mut game = Solitaire::new().unicode(unicode);
        game.set_configuration(&pegs)
            .map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
        *this.get().state() = Playing { game, unicode };
        this.getattr("__dict__")?.call_method1("update", (attributes,)).map(drop)
    }
}

impl PythonGame {
    fn state(&self) -> MutexGuard<'_, Playing> {
        // A call changes the game in one assignment, so even a panic leaves it whole.
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn advance(
        &self,
        jumps: &Bound<'_, PyAny>,
        method: impl FnOnce(&mut Solitaire, &[[i64; 2]]) -> Result<String, GameError>,
    ) -> PyResult<()> {
        let pairs = arguments::jumps(jumps)?;
        let result = method(&mut self.state().game, &pairs);
        print(jumps.py(), result)
    }
}

/// Prints the text, or the error as a line, with Python's `print` and so to its `sys.stdout`.
fn print(py: Python<'_>, result: Result<String, GameError>) -> PyResult<()> {
    let text = result.unwrap_or_else(|error| format!("{error}\n"));
    if let Some(lines) = text.strip_suffix('\n') {
        py.import("builtins")?.call_method1("print", (lines,))?;
    }
    Ok(())
}
