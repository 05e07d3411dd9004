//! The game object against recorded call sequences.

use pegplan::solitaire::{GameError, Solitaire};
use pegplan::{Limits, Stop};
use serde_json::Value;

/// What the call prints when its result is printed as Python would.
fn call(game: &mut Solitaire, method: &str, argument: &Value) -> Result<String, GameError> {
    let holes =
        || argument.as_array().unwrap().iter().filter_map(Value::as_i64).collect::<Vec<_>>();
    let jumps = || serde_json::from_value::<Vec<[i64; 2]>>(argument.clone()).unwrap();
    let silent = |()| String::new();
    match method {
        "set_configuration" => game.set_configuration(&holes()).map(silent),
        "set_complement_configuration" => {
            game.set_complement_configuration(&holes());
            Ok(String::new())
        }
        "get_configuration" => Ok(format!("{:?}\n", game.get_configuration())),
        "get_configuration_length" => Ok(format!("{}\n", game.get_configuration_length())),
        "configuration_is" => {
            Ok(if game.configuration_is(&holes()) { "True\n" } else { "False\n" }.into())
        }
        "display_configuration" => Ok(game.display_configuration()),
        "list_possible_next_jump" => Ok(format!("{:?}\n", game.list_possible_next_jump())),
        "apply_jumps" => game.apply_jumps(&jumps()).map(silent),
        "apply_reverse_jumps" => game.apply_reverse_jumps(&jumps()).map(silent),
        "display_jumps" => game.display_jumps(&jumps()),
        "display_reverse_jumps" => game.display_reverse_jumps(&jumps()),
        _ => panic!("no method {method}"),
    }
}

#[test]
fn recorded_sequences_print_the_same() {
    for line in include_str!("../data/game-api.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let mut game = Solitaire::new();
        let prints: String = (case["calls"].as_array().unwrap().iter())
            .map(|step| {
                call(&mut game, step[0].as_str().unwrap(), &step[1])
                    .unwrap_or_else(|error| format!("{error}\n"))
            })
            .collect();
        assert_eq!(prints, case["prints"].as_str().unwrap(), "{}", case["id"]);
    }
}

#[test]
fn generating_jumps_leaves_the_position_alone() {
    let mut game = Solitaire::new().unicode(true);
    game.set_configuration(&[35, 45, 34, 44]).unwrap();
    assert_eq!(game.generated_sequence_of_jumps(None).unwrap().len(), 3);
    assert!(game.generated_sequence_of_jumps(Some(&[51])).unwrap().is_empty());
    assert!(matches!(
        game.generated_sequence_of_jumps(Some(&[11])),
        Err(GameError::InvalidConfiguration(11))
    ));
    assert!(game.configuration_is(&[35, 45, 34, 44]));
    assert_eq!(game.display_configuration().matches('\u{26ab}').count(), 4);
}

#[test]
fn giving_up_is_an_error_and_not_an_empty_list() {
    let mut game = Solitaire::new().limits(Limits::default().timeout(std::time::Duration::ZERO));
    game.set_complement_configuration(&[37]);
    assert!(matches!(
        game.generated_sequence_of_jumps(Some(&[57])),
        Err(GameError::Stopped(Stop::Time))
    ));
}
