//! The splitter agrees with `serde_json` on what is JSON, however the text is cut into pieces.

use fastrand::Rng;

use super::*;

fn split(text: &[u8], piece: usize) -> Result<Vec<(u64, String)>, String> {
    let (mut splitter, mut values) = (Splitter::default(), Vec::new());
    for piece in text.chunks(piece).map(Some).chain([None]) {
        splitter.feed(piece);
        // How much text an error shows depends on how much has arrived.
        let placed =
            |error: InputError| error.to_string().split(", at '").next().unwrap().to_owned();
        while let Some((line, tree)) = splitter.next_value().map_err(placed)? {
            values.push((line, format!("{tree:?}")));
        }
    }
    Ok(values)
}

#[test]
fn any_text_splits_the_same_in_any_pieces() {
    let random = &mut Rng::with_seed(1);
    let parts = [
        "[",
        "]",
        "[",
        "]",
        "{",
        "}",
        "\"a\":",
        ",",
        "\"",
        "\\",
        "\"]\\\"\"",
        "1",
        "-0",
        "1.5",
        "1e999",
        "true",
        " ",
        "\n",
        "\r",
        "é",
        "\u{feff}",
        "\"\\ud800\"",
        "[[],{}]",
        "{\"k\":[2]}",
    ];
    let mut sound = 0;
    for _ in 0..30_000 {
        let text: String = (0..random.usize(1..8)).map(|_| random.choice(parts).unwrap()).collect();
        let whole = split(text.as_bytes(), usize::MAX);
        assert_eq!(whole, split(text.as_bytes(), 1), "{text:?}");
        if !text.contains('\u{feff}') {
            let is_json = serde_json::from_str::<IgnoredAny>(&text).is_ok();
            assert_eq!(whole.is_ok_and(|values| values.len() == 1), is_json, "{text:?}");
            assert_eq!(only_value(&text, |_| Ok(())).is_ok(), is_json, "{text:?}");
            sound += usize::from(is_json);
        }
    }
    assert!(sound > 1000, "{sound}");
}

#[test]
fn arbitrary_bytes_do_not_panic() {
    let random = &mut Rng::with_seed(2);
    for _ in 0..10_000 {
        let text: Vec<u8> = (0..random.usize(..40)).map(|_| random.u8(..)).collect();
        assert_eq!(split(&text, 3), split(&text, usize::MAX));
    }
}

#[test]
fn places_count_characters_and_any_line_end() {
    for line_end in ["\n", "\r\n", "\r"] {
        let text = "[]\n\n  [\"é\",\n \"é\" x]".replace('\n', line_end);
        let error = split(text.as_bytes(), 1).unwrap_err();
        assert_eq!(error, "line 4, column 6: broken JSON: expected `,` or `]`");
    }
}

#[test]
fn the_limits_are_exact() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    let wide = |bytes| format!("[{}]", " ".repeat(bytes - 2));
    for (at_limit, past) in
        [(nested(MOST_DEPTH), nested(MOST_DEPTH + 1)), (wide(MOST_BYTES), wide(MOST_BYTES + 1))]
    {
        assert_eq!(split(at_limit.as_bytes(), 1 << 16).unwrap().len(), 1);
        assert!(split(past.as_bytes(), 1 << 16).unwrap_err().contains("limit"));
    }
}
