//! Listing, counting and making solitaire problems, against plain search and on the command line.

mod commands;
mod generating;
mod listing;
mod plain_games;
#[path = "../support/mod.rs"]
mod support;
