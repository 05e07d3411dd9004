//! What holds of every picture, however damaged.

use pegplan::solitaire::Board;
use proptest::prelude::*;

use crate::sample;
use crate::support::random::LATTICES;
use crate::support::seeded;

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn any_board_reads_back_from_its_drawing(rows in prop::collection::vec("[XO~~]{6}", 1..7), lattice in prop::sample::select(&LATTICES[..])) {
        let Ok((board, pegs)) = Board::from_picture(&rows.join("\n"), None) else {
            prop_assert!(!rows.concat().contains(['X', 'O']));
            return Ok(());
        };
        prop_assert_eq!(pegs.len(), rows.concat().matches('X').count());
        let board = board.with_lattice(lattice);
        prop_assert_eq!(Board::from_picture(&board.draw(pegs), None), Ok((board, pegs)));
    }

    #[test]
    fn arbitrary_text_never_panics(text in "\\PC{0,40}|[XOxo10*⚫⚪.#~|,;a2 \t\n-]{0,200}|[XO10ab/,;'\\[\\] \n-]{0,20}|[XO1é*/#=:(){}\"`\\\\n \n]{0,30}", glyphs in prop::option::of("\\PC{0,3}|o\\.")) {
        if let Ok((board, pegs)) = Board::from_picture(&text, glyphs.as_deref()) {
            prop_assert_eq!(Board::from_picture(&board.draw(pegs), None), Ok((board, pegs)));
        }
    }

    #[test]
    fn a_damaged_picture_loses_no_peg_in_silence(
        name in prop::sample::select(&["french", "asymmetric39", "triangle5", "hexagon3", "rect4x4"][..]),
        damage in prop::collection::vec((any::<prop::sample::Index>(), "[XOZ.#,| \t\n]?"), 1..4),
    ) {
        let (board, pegs) = sample(name);
        let mut picture = board.draw(pegs);
        for (place, replacement) in damage {
            let place = place.index(picture.len());
            picture.replace_range(place..=place, &replacement);
        }
        if let Ok((_, pegs)) = Board::from_picture(&picture, None) {
            prop_assert_eq!(pegs.len(), picture.matches('X').count());
        }
    }
}
