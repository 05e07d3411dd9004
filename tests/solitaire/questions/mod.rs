//! The questions beyond one solution, against plain search and on the command line.

mod asking;
mod commands;
mod generating;
mod listing;
mod maximizing;
mod plain_games;
mod reviewing;
mod tables;
