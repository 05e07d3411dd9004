//! The compiled part of the Python packages `pegplan` and `solitaire`, which are in `python/`.

mod arguments;
mod comparison;
mod encoder;
mod game;
mod requests;
mod search;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::comparison::compare;
    #[pymodule_export]
    use super::game::PythonGame;
    #[pymodule_export]
    use super::requests::{InputError, SolverError, decode, draw, formula, ground, reply};
    #[pymodule_export]
    use super::search::LimitReached;
}
