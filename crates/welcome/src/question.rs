//! The questions that can be asked of one JSON value, and their answers.

use std::fmt::Display;

use super::json::{ParsedJson, StateKind, read_move, read_position, read_state};
use super::{GameState, InputError, PlayerState, Turn, Variant, Violation, check, next_states};

/// A question that is answered by true or false.
#[derive(Clone, Copy)]
pub enum LegalityQuestion {
    /// Whether `[game, before, after]` is a legal move.
    Move,
    /// Whether a state is valid. Without a kind, its keys tell.
    State(Option<StateKind>),
}

impl LegalityQuestion {
    /// Hands `answer` the verdict and its reason, which is only put into words if it is printed.
    pub fn ask<R>(
        self,
        json: &ParsedJson,
        variant: Variant,
        answer: impl FnOnce(bool, &dyn Display) -> R,
    ) -> Result<R, InputError> {
        Ok(match self {
            Self::Move => {
                let (game, before, after) = read_move(json, variant)?;
                match check(&game, &before, &after) {
                    Ok(turn) => answer(true, &turn),
                    Err(violation) => answer(false, &violation),
                }
            }
            Self::State(kind) => match read_state(json, kind, variant)? {
                StateKind::Game => answer(true, &"a valid game state"),
                StateKind::Player => answer(true, &"a valid player state"),
            },
        })
    }
}

/// A player who is about to move.
pub struct PlayerToMove {
    game: GameState,
    sheet: PlayerState,
    variant: Variant,
}

impl PlayerToMove {
    /// Reads `[game, player]`.
    pub fn read(json: &ParsedJson, variant: Variant) -> Result<Self, InputError> {
        read_position(json, variant).map(|(game, sheet)| Self { game, sheet, variant })
    }

    /// Every next state with its move, each confirmed by the rules that judge a given move.
    pub fn moves(&self) -> impl Iterator<Item = Result<(PlayerState, Turn), Violation>> {
        next_states(&self.game, &self.sheet, self.variant)
            .map(|after| check(&self.game, &self.sheet, &after).map(|turn| (after, turn)))
    }
}
