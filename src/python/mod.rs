//! The compiled part of the Python package `solitaire`, which `python/solitaire` re-exports.

mod arguments;
mod game;
mod search;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::game::PythonGame;
    #[pymodule_export]
    use super::search::LimitReached;
}
