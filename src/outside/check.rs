//! Tests a rules program by seeded random play, with no player involved.

use anyhow::{Result, anyhow, bail, ensure};
use serde_json::Value;

use crate::games::{GameInProgress, PlayError, Rules, Seed, Status};
use crate::text::{counted, quoted};

/// In this many games, the first positions also have other legal moves tried, besides the move that is played.
const GAMES_SEARCHED: u64 = 2;
const POSITIONS_SEARCHED: usize = 6;
const MOVES_TRIED: usize = 12;
const NONSENSE: [&str; 4] = ["", "no such move?", "-99999999999999999999", "\u{b2} \"\u{e9}\\"];

/// Plays `games` random games to test the rules, and returns how many moves were played. The error is the first flaw
/// found.
pub fn check_rules(rules: &dyn Rules, options: &Value, first_seed: Seed, games: u64) -> Result<u64> {
    let mut moves = 0;
    for number in 0..games {
        let seed = Seed::from(first_seed.bits().wrapping_add(number));
        let begin = || rules.begin(options, seed).map_err(anyhow::Error::msg);
        // Games that are in progress together each get a process of their own.
        let games = [begin()?, begin()?, begin()?];
        moves += play_side_by_side(games, seed, number < GAMES_SEARCHED)?;
    }
    Ok(moves)
}

/// Plays the same moves in three games, and checks that the positions stay equal. The third game is also offered bad
/// moves, which it must refuse.
fn play_side_by_side(mut games: [GameInProgress; 3], seed: Seed, is_searched: bool) -> Result<u64> {
    let mut rng = seed.derive("check").rng();
    let mut played: Vec<String> = Vec::new();
    loop {
        let place = format!("after {} with --seed {seed}", counted(played.len(), "move"));
        let [plain, again, provoked] = games.each_ref().map(|game| game.stated_position());
        ensure!(
            plain == again,
            "the rules do not repeat: {place}, two runs differ. Take all chance from `seed`, keep nothing from one game to the next, and do not rely on the order of a set"
        );
        ensure!(
            plain == provoked,
            "a refused move changed the game: {place}, it differs from the same game without that move"
        );
        let Status::ToMove(seat) = games[0].status() else { return Ok(played.len() as u64) };
        let mut legal = games[0].view(seat).legal_moves();
        // A move that was legal earlier is the likeliest to get deep into the rules before it is refused.
        let stale = rng.pick(&played).filter(|reply| !legal.contains(reply));
        for reply in stale.map(String::as_str).into_iter().chain([NONSENSE[played.len() % NONSENSE.len()]]) {
            match games[2].play(seat, reply) {
                Ok(_) => {
                    bail!("{place}, the rules played {}, which they had not listed as legal", quoted(reply))
                }
                Err(PlayError::Refused(_)) => {}
                Err(failure) => return Err(failure.into()),
            }
        }
        rng.shuffle(&mut legal);
        if is_searched && played.len() < POSITIONS_SEARCHED {
            for reply in legal.iter().skip(1).take(MOVES_TRIED) {
                games[1].clone().play(seat, reply)?;
            }
        }
        let chosen = legal.swap_remove(0);
        games[0].play(seat, &chosen)?;
        games[1].play(seat, &chosen)?;
        games[2].play(seat, &chosen).map_err(|error| anyhow!("a refused move changed the game: {error}"))?;
        played.push(chosen);
    }
}
