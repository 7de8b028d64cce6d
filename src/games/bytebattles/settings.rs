//! ByteBattles' options, and the settings made from them.

use serde::{Deserialize, Serialize};

use super::notation::{parse_hand, parse_links};
use crate::games::notation::joined;
use crate::games::{BySeat, Occupant, Setup};

pub const DEFAULT_HAND: &str = "LFDSP";
/// Stands for links in an order drawn from the seed.
pub const SHUFFLED: &str = "random";

#[derive(clap::Args)]
pub struct Options {
    /// Player 1's five cards, from LFDSPWBM [default: a program chooses; a person gets LFDSP]
    #[arg(long, value_name = "CARDS")]
    ability1: Option<String>,
    /// Player 2's five cards
    #[arg(long, value_name = "CARDS")]
    ability2: Option<String>,
    /// A file that lists links a to h, such as V1 D4 V3 V2 D3 V4 D2 D1 [default: a program chooses; a person's are shuffled]
    #[arg(long, value_name = "FILE")]
    link1: Option<String>,
    /// A file that lists links A to H
    #[arg(long, value_name = "FILE")]
    link2: Option<String>,
    /// The game is a draw after this many turns
    #[arg(long, value_name = "N", default_value_t = 500)]
    turns: u32,
    /// Accepted for the original's sake: W, B and M are always available
    #[arg(long = "enablebonus")]
    _enable_bonus: bool,
}

/// Links and cards are in the notation of a reply. Where one is `None`, the player is asked.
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
    Ok(Settings { turns: options.turns, links, cards })
}
