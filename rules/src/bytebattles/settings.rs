//! ByteBattles' options, and the settings made from them.

use serde::{Deserialize, Serialize};

use super::notation::{parse_hand, parse_links};
use crate::text::{OsText, joined};
use crate::{BySeat, Occupant, OptionInfo, OptionKind, Setup};

pub const DEFAULT_HAND: &str = "LFDSP";
/// The reply that asks for the links to be shuffled. The order comes from the seed.
pub const SHUFFLED: &str = "random";

pub fn options() -> Vec<OptionInfo> {
    vec![
        OptionInfo::new(
            "ability1",
            "Player 1's five cards, from LFDSPWBM [default: a program chooses; a person gets LFDSP]",
            OptionKind::Text { shown: "CARDS" },
        ),
        OptionInfo::new("ability2", "Player 2's five cards", OptionKind::Text { shown: "CARDS" }),
        OptionInfo::new(
            "link1",
            "A file that lists links a to h, such as V1 D4 V3 V2 D3 V4 D2 D1 [default: a program chooses; a person's are shuffled]",
            OptionKind::File,
        ),
        OptionInfo::new("link2", "A file that lists links A to H", OptionKind::File),
        OptionInfo::new(
            "turns",
            "The game is a draw after this many turns [default: 500]",
            OptionKind::Number { shown: "N", expected: "give a whole number of turns" },
        ),
        OptionInfo::new(
            "enablebonus",
            "Accepted for the original's sake: W, B and M are always available",
            OptionKind::Switch,
        ),
    ]
}

#[derive(Deserialize)]
pub struct Options {
    ability1: Option<String>,
    ability2: Option<String>,
    link1: Option<OsText>,
    link2: Option<OsText>,
    turns: Option<u32>,
}

/// The settings of one game. Links and cards are written in the notation of a reply. Where one is `None`, the player is
/// asked to choose.
#[derive(Serialize, Deserialize)]
pub struct Settings {
    pub turns: u32,
    pub links: BySeat<Option<String>>,
    pub cards: BySeat<Option<String>>,
}

pub fn configure(options: Options, setup: &Setup) -> Result<Settings, String> {
    let (files, hands) =
        (BySeat([options.link1, options.link2]), BySeat([options.ability1, options.ability2]));
    let for_person =
        |seat, default: &str| (setup.occupants[seat] == Occupant::Person).then(|| default.to_owned());
    let links = BySeat::try_from_fn(|seat| -> Result<_, String> {
        let Some(path) = &files[seat] else { return Ok(for_person(seat, SHUFFLED)) };
        let links = parse_links(&setup.files.read(path)?).map_err(|problem| format!("{path}: {problem}"))?;
        Ok(Some(joined(links, " ")))
    })?;
    let cards = BySeat::try_from_fn(|seat| -> Result<_, String> {
        let Some(hand) = &hands[seat] else { return Ok(for_person(seat, DEFAULT_HAND)) };
        let hand = parse_hand(hand).map_err(|problem| format!("--ability{seat}: {problem}"))?;
        Ok(Some(hand.iter().map(|ability| ability.letter).collect()))
    })?;
    Ok(Settings { turns: options.turns.unwrap_or(500), links, cards })
}
