//! From JSON to states. Shapes are checked here; the rules are checked by the types that are built.

use itertools::Itertools;
use num_bigint::BigUint;

use super::field::Field;
use super::split::only_value;
use super::tree::Node;
use super::{GAME_KEYS, InputError, PLAYER_KEYS, ParsedJson, SPECIALS};
use crate::game::{CityPlan, Criteria, Effect, Offer};
use crate::lot::{HouseNumber, Lot, LotRow, MOST_LOTS};
use crate::player::{MOST_AGENTS, MOST_REFUSALS, MOST_ROUNDABOUTS, MOST_TEMPS, Track};
use crate::street::Street;
use crate::{GameState, PlayerState, Variant};

type Result<T> = std::result::Result<T, InputError>;

impl GameState {
    /// Reads and validates a game state.
    pub fn from_json(text: &str) -> Result<Self> {
        only_value(text, |tree| game(Field::root(tree, "game")))
    }
}

impl PlayerState {
    /// Reads and validates a player state. Only [`Variant::Advanced`] allows roundabouts.
    pub fn from_json(text: &str, variant: Variant) -> Result<Self> {
        only_value(text, |tree| player(Field::root(tree, "player"), variant))
    }
}

/// Reads `[game, before, after]`.
pub(crate) fn read_move(
    tree: &ParsedJson,
    variant: Variant,
) -> Result<(GameState, PlayerState, PlayerState)> {
    let input = Field::root(tree, "input");
    let [table, before, after] =
        input.as_array().ok_or_else(|| input.expected("[game, before, after]"))?;
    Ok((
        game(table.named("game"))?,
        player(before.named("before"), variant)?,
        player(after.named("after"), variant)?,
    ))
}

/// Reads `[game, player]`.
pub(crate) fn read_position(
    tree: &ParsedJson,
    variant: Variant,
) -> Result<(GameState, PlayerState)> {
    let input = Field::root(tree, "input");
    let [table, sheet] = input.as_array().ok_or_else(|| input.expected("[game, player]"))?;
    Ok((game(table.named("game"))?, player(sheet.named("player"), variant)?))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateKind {
    Game,
    Player,
}

/// Validates a state of the given kind, or else of the kind whose keys it has more of.
pub(crate) fn read_state(
    tree: &ParsedJson,
    kind: Option<StateKind>,
    variant: Variant,
) -> Result<StateKind> {
    let input = Field::root(tree, "input");
    let known = |keys: &[&str]| {
        input.as_entries().into_iter().flatten().filter(|(key, _)| keys.contains(key)).count()
    };
    let kind = match (kind, known(&GAME_KEYS), known(&PLAYER_KEYS)) {
        (Some(kind), ..) => kind,
        (None, 0, 0) => {
            return Err(match input.node() {
                Node::Object { .. } => {
                    input.invalid("no key is one of a game state or a player state")
                }
                _ => input.expected("a game state or a player state"),
            });
        }
        (None, of_game, of_player) if of_game > of_player => StateKind::Game,
        (None, ..) => StateKind::Player,
    };
    match kind {
        StateKind::Game => game(input.named("game")).map(|_| kind),
        StateKind::Player => player(input.named("player"), variant).map(|_| kind),
    }
}

fn game(root: Field) -> Result<GameState> {
    let [plans, won, cards, effects] = root.object(GAME_KEYS)?;
    let won: [bool; 3] = won.each(|_, field| field.bool())?;
    let effects: [Effect; 3] = effects.each(|_, field| effect(field))?;
    let offers = cards.each(|index, card| offer(card, effects[index]))?;
    GameState::new(offers, plans.each(|index, field| plan(field, won[index]))?)
        .map_err(|flaw| plans.invalid(flaw))
}

fn effect(field: &Field) -> Result<Effect> {
    let named = Effect::ALL.into_iter().find(|effect| field.as_str() == Some(effect.name()));
    named.ok_or_else(|| {
        field.expected(format!("one of {}", Effect::ALL.map(Effect::name).join(", ")))
    })
}

fn offer(card: &Field, offered: Effect) -> Result<Offer> {
    let [number, next] = card.as_array().ok_or_else(|| card.expected("[number, effect]"))?;
    let next = effect(&next)?;
    number.as_small().and_then(|number| Offer::new(number, offered, next)).ok_or_else(|| {
        let (lowest, highest) = Offer::NUMBERS.into_inner();
        number.expected(format!("a card's number, from {lowest} to {highest}"))
    })
}

fn plan(field: &Field, is_won: bool) -> Result<CityPlan> {
    let [asked, position, first, later] =
        field.object(["criteria", "position", "score1", "score2"])?;
    Ok(CityPlan {
        criteria: criteria(&asked)?,
        position: position.as_small().ok_or_else(|| position.expected("1, 2 or 3"))?,
        first_score: first.natural()?,
        later_score: later.natural()?,
        is_won,
    })
}

fn criteria(field: &Field) -> Result<Criteria> {
    let named = match field.as_array() {
        Some([name, street]) => name.as_str().zip(street.as_small().map(Some)),
        None => field.as_str().map(|name| (name, None)),
    };
    if let Some(&(special, ..)) =
        SPECIALS.iter().find(|&&(_, name, street)| named == Some((name, street)))
    {
        return Ok(Criteria::Special(special));
    }
    match field.as_items().filter(|_| named.is_none()) {
        Some((_, sizes)) => sizes.map(|size| size.natural()).try_collect().map(Criteria::Estates),
        None => {
            let specials = SPECIALS.map(|(special, ..)| Criteria::Special(special).to_json());
            Err(field.expected(format!("a list of estate sizes or one of {}", specials.join(", "))))
        }
    }
}

fn player(root: Field, variant: Variant) -> Result<PlayerState> {
    let [agents, scores, refusals, streets, temps] = root.object(PLAYER_KEYS)?;
    let mut sheet = streets
        .each::<3, _>(|index, field| street(field, LotRow::ALL[index], variant))?
        .into_iter()
        .try_fold(PlayerState::default(), |sheet, street| sheet.with_street(street))
        .ok_or_else(|| {
            streets.invalid(format!("a sheet has at most {MOST_ROUNDABOUTS} roundabouts"))
        })?;
    sheet.agents = agents.each(|index, field| track(field, MOST_AGENTS[index]))?;
    sheet.scores = scores.each(|_, field| score(field))?;
    sheet.refusals = track(&refusals, MOST_REFUSALS)?;
    sheet.temps = track(&temps, MOST_TEMPS)?;
    Ok(sheet)
}

fn not_a_count(field: &Field, most: u8) -> InputError {
    field.expected(format!("a whole number from 0 to {most}"))
}

fn track(field: &Field, boxes: u8) -> Result<Track> {
    field
        .as_small()
        .and_then(|crossed| Track::new(crossed, boxes))
        .ok_or_else(|| not_a_count(field, boxes))
}

fn score(field: &Field) -> Result<Option<BigUint>> {
    match field.as_natural() {
        None if field.as_str() != Some("blank") => Err(field.expected(r#"a score or "blank""#)),
        score => Ok(score),
    }
}

fn street(field: &Field, row: LotRow, variant: Variant) -> Result<Street> {
    let [homes, parks, pools] = field.object(["homes", "parks", "pools"])?;
    // The first lot has no fence to write, and its other two values are not wrapped in an array.
    let items = homes.as_items().filter(|(length, _)| *length == row.lots() + 1);
    let Some(([house, used], items)) =
        items.and_then(|(_, mut items)| Some((items.next_array()?, items)))
    else {
        let (values, lots) = (row.lots() + 1, row.lots());
        return Err(
            homes.expected(format!("an array of {values} values for the {lots} lots of {row}"))
        );
    };
    let mut lots = [(true, Lot::Empty); MOST_LOTS];
    lots[0].1 = lot(&house, &used, variant)?;
    for (slot, item) in lots[1..].iter_mut().zip(items) {
        let [fence, house, used] =
            item.as_array().ok_or_else(|| item.expected("[fence, house, used]"))?;
        *slot = (fence.bool()?, lot(&house, &used, variant)?);
    }
    let has_pools: [bool; 3] = pools.each(|_, field| field.bool())?;
    for (index, _) in row.pool_lots().into_iter().zip(has_pools).filter(|(_, has_pool)| *has_pool) {
        let (at, held) = (row.at(index), lots[index].1);
        lots[index].1 = held.with_pool().ok_or_else(|| {
            pools.invalid(format!("a pool needs a house that is not a bis, but {at} holds {held}"))
        })?;
    }
    let parks = parks.as_small().ok_or_else(|| not_a_count(&parks, row.most_parks()))?;
    Street::new(row, &lots, parks).map_err(|flaw| field.invalid(flaw))
}

fn lot(house: &Field, used: &Field, variant: Variant) -> Result<Lot> {
    let number = |field: &Field| {
        let wanted =
            || field.expected(format!("a house number from 0 to {}", HouseNumber::HIGHEST));
        field.as_small().and_then(HouseNumber::new).ok_or_else(wanted)
    };
    let lot = match (house.node(), house.as_str(), house.as_array()) {
        (_, Some("blank"), _) => Lot::Empty,
        (_, Some("roundabout"), _) if variant == Variant::Advanced => Lot::Roundabout,
        (_, Some("roundabout"), _) => {
            return Err(house.invalid("roundabouts belong to the advanced variant (--advanced)"));
        }
        (Node::Whole(_) | Node::Number(_), ..) => Lot::house(number(house)?),
        (_, _, Some([copied, word])) if word.as_str() == Some("bis") => Lot::bis(number(&copied)?),
        _ => return Err(house.expected(r#"a house: "blank", a number or [number, "bis"]"#)),
    };
    if !used.bool()? {
        return Ok(lot);
    }
    lot.used_in_plan().ok_or_else(|| {
        used.invalid(format!("only a house can be used in a plan, but the lot holds {lot}"))
    })
}
