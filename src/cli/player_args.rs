//! The players that `referee play` is given, and the seats that they take.

use anyhow::Result;

use super::exit::usage_error;
use super::game_args::GameChoice;
use crate::games::{Seat, SeatList};
use crate::intake::PlayerSpec;
use crate::referee::GameSpec;
use crate::text::OsText;

#[derive(clap::Args)]
pub struct PlayerArgs {
    /// Player 1 [default: a built-in]
    #[arg(long, value_name = "PLAYER", alias = "player1")]
    p1: Option<OsText>,
    /// Player 2 [default: a built-in]
    #[arg(long, value_name = "PLAYER", alias = "player2")]
    p2: Option<OsText>,
    /// Player 3, and so on up to --p8, in a game with that many seats
    #[arg(long, value_name = "PLAYER")]
    p3: Option<OsText>,
    #[arg(long, value_name = "PLAYER", hide = true)]
    p4: Option<OsText>,
    #[arg(long, value_name = "PLAYER", hide = true)]
    p5: Option<OsText>,
    #[arg(long, value_name = "PLAYER", hide = true)]
    p6: Option<OsText>,
    #[arg(long, value_name = "PLAYER", hide = true)]
    p7: Option<OsText>,
    #[arg(long, value_name = "PLAYER", hide = true)]
    p8: Option<OsText>,
}

impl PlayerArgs {
    /// Returns the player that is named for each of the eight seats. The words after the game's name fill the seats that
    /// no option names.
    pub fn named(&self, game: &GameChoice) -> Result<SeatList<Option<PlayerSpec>>> {
        let mut listed = (game.entry.players_from_words)(&game.words).map_err(usage_error)?.into_iter();
        let most_seats = game.entry.info().seats.iter().copied().max().unwrap_or(Seat::MOST);
        let flags = [&self.p1, &self.p2, &self.p3, &self.p4, &self.p5, &self.p6, &self.p7, &self.p8];
        let named = SeatList::from_fn(Seat::MOST, |seat| {
            let next_word = || (seat.index() < most_seats).then(|| listed.next()).flatten();
            flags[seat.index()].clone().or_else(next_word).map(PlayerSpec::parse)
        });
        match listed.next() {
            Some(extra) => Err(usage_error(format!(
                "`{extra}` would be player {}, and {} has no such seat: it takes at most {most_seats}. Put a command with arguments in quotes",
                most_seats + 1,
                game.entry.name()
            ))),
            None => Ok(named),
        }
    }
}

/// Returns the fewest seats that hold the `named` players, if the game's usual seats are too few and it can have more.
pub fn seats_to_hold(named: &SeatList<Option<PlayerSpec>>, game: &GameChoice) -> Option<usize> {
    let (needed, allowed) = (named.0.iter().rposition(Option::is_some)? + 1, &game.entry.info().seats);
    allowed.iter().copied().filter(|&seats| seats >= needed && needed > allowed[0]).min()
}

/// Returns the player in each seat of `spec`. A seat for which nobody is named gets the game's default player.
pub fn seated(named: &SeatList<Option<PlayerSpec>>, spec: &GameSpec) -> Result<SeatList<PlayerSpec>> {
    for (seat, player) in named.iter() {
        if player.is_some() {
            let could_have = spec.game.info().seats.iter().any(|&seats| seats > seat.index());
            let fix = if could_have { "; give a larger --seats" } else { "" };
            seat.check_among(spec.seats())
                .map_err(|problem| usage_error(format!("--p{seat}: {problem}{fix}")))?;
        }
    }
    let usual = || PlayerSpec::builtin(spec.game.default_player());
    Ok(SeatList::from_fn(spec.seats(), |seat| named[seat].clone().unwrap_or_else(usual)))
}
