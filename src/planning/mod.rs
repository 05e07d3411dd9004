//! Bounded planning: tasks, step encodings and the horizon loop. It knows no puzzle.
