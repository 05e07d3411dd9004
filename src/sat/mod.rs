//! Formulas and SAT solvers. It knows no planning.
