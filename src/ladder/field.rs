//! The versions that are in play, and the games that they are to play next.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::games::SeatedVersions;
use super::retries::Retries;
use super::store::{CurrentVersion, EntryKey, OpenChallenge, VersionKey};
use super::{GameSetup, Ladder};
use crate::games::{Rng, Seat, SeatList, Seed};
use crate::intake::PlayerSpec;
use crate::referee::{GameResult, GameSpec, Played, Unavailable};
use crate::series::Runner;
use crate::stats::{Contender, GAMES_FOR_FIRST_RATING, Matchmaker, Settling};
use crate::tally::{CountedGame, Results};
use crate::text::warn_once;

/// A game is held only for games whose players are at least this many times as quick as its slowest.
const TIMES_QUICKER: f64 = 4.0;

/// An entry's current version, with the player that its files make.
#[derive(Clone, PartialEq)]
pub struct ActiveVersion {
    pub version: CurrentVersion,
    pub player: PlayerSpec,
}

impl ActiveVersion {
    /// The name that logs and messages give the version, such as `ann v3`.
    fn label(&self) -> String {
        let CurrentVersion { id, number, content, .. } = &self.version;
        if id == content { id.clone() } else { format!("{id} v{number}") }
    }
}

/// A game that waits to be played, or is being played.
pub struct QueuedGame {
    pub spec: GameSpec,
    /// A runner that has the game's players.
    pub runner: Arc<Runner>,
    pairing: SeatedVersions,
    /// The seconds of each seat that have been charged so far.
    charged: SeatList<f64>,
}

pub struct PlayingField {
    pub ladder: Ladder,
    pub setup: GameSetup,
    pub runner: Arc<Runner>,
    matchmaker: Matchmaker,
    /// The versions in play. The matchmaker knows each by its place in this list.
    pub playing: Vec<ActiveVersion>,
    places: HashMap<VersionKey, usize>,
    /// The entries' current versions when the field was last chosen, including those that sit out.
    versions: Vec<VersionKey>,
    pub sitting_out: Retries,
    /// Whether a version has had to sit out since the field was last chosen.
    pub has_lost_a_player: bool,
    /// Whether games stop while the ladder is paused. Pausing is a control of the site, so `run` ignores it.
    pub heeds_pause: bool,
    is_paused: bool,
    /// The rated games that have been drawn, and not yet taken by a job.
    due: VecDeque<QueuedGame>,
    challenges: Vec<OpenChallenge>,
    /// The entries that have asked for a game which is being played.
    askers: Vec<EntryKey>,
    /// How many more games may be taken.
    pub games_left: u64,
    /// The versions in each game that has been taken, and has not finished.
    running: Vec<SeatList<VersionKey>>,
    pub games_since_fit: u64,
    /// For each new version, how many more games it plays before the ratings are fitted early to show its first one.
    games_until_first_rating: HashMap<VersionKey, u32>,
    rng: Rng,
    /// The number of groups drawn so far. It chooses the next map.
    groups: usize,
}

impl PlayingField {
    pub fn new(ladder: Ladder, setup: GameSetup, runner: Runner, settling: Settling) -> Result<PlayingField> {
        let played = ladder.store.count_games()?;
        Ok(PlayingField {
            rng: setup.settings.seed.derive(format_args!("ladder {played}")).rng(),
            groups: played as usize / setup.template.seats(),
            matchmaker: Matchmaker::new(settling, setup.template.seats()),
            runner: Arc::new(runner),
            playing: Vec::new(),
            places: HashMap::new(),
            versions: Vec::new(),
            sitting_out: Retries::default(),
            has_lost_a_player: false,
            heeds_pause: false,
            is_paused: false,
            due: VecDeque::new(),
            challenges: Vec::new(),
            askers: Vec::new(),
            games_left: 0,
            running: Vec::new(),
            games_since_fit: 0,
            games_until_first_rating: HashMap::new(),
            ladder,
            setup,
        })
    }

    /// Starts a spell of at most `games` games. An error may have ended the last spell while games were running.
    pub fn begin(&mut self, games: u64) {
        self.games_left = games;
        self.running.clear();
        self.askers.clear();
    }

    /// Lists the entries' current versions, except those that sit out and are not yet due for another try.
    pub fn candidates(&mut self) -> Result<Vec<ActiveVersion>> {
        let mut current = self.ladder.store.current_versions()?;
        self.versions = current.iter().map(|version| version.key).collect();
        self.has_lost_a_player = false;
        self.sitting_out.forget_due();
        current.retain(|version| !self.sitting_out.is_put_off(version.key));
        let with_player = |version: CurrentVersion| ActiveVersion {
            player: self.ladder.player(&version.content, &version.name),
            version,
        };
        Ok(current.into_iter().map(with_player).collect())
    }

    /// Leaves a version out of play until its next try, and tells the teacher. `took` is how long the failed try took.
    pub fn sit_out(&mut self, playing: &ActiveVersion, problem: &str, took: Duration) -> Result<()> {
        let trouble = format!("This machine cannot run it now, so it sits out and is tried again: {problem}");
        warn_once(format!("{}: {trouble}", playing.label()));
        self.sitting_out.put_off(playing.version.key, took);
        self.ladder.store.set_trouble(playing.version.key, Some(&trouble))
    }

    /// Whether the jobs have run out of games, or the field has changed in a way that should not wait.
    pub fn needs_update_now(&mut self) -> bool {
        self.has_lost_a_player
            || self.games_until_first_rating.values().any(|&needed| needed == 0)
            || self.is_idle()
    }

    /// Whether no game is running, and none can be taken.
    pub fn is_idle(&mut self) -> bool {
        self.running.is_empty()
            && (self.games_left == 0
                || self.next_challenge(f64::MAX, true).is_none() && !self.draw_if_none_due(f64::MAX))
    }

    fn is_paused_now(&self) -> Result<bool> {
        Ok(self.heeds_pause && self.ladder.store.is_paused()?)
    }

    /// Whether `ladder set` has changed the settings that this field was made for.
    pub fn is_outdated(&self) -> Result<bool> {
        Ok(self.ladder.store.revision()? != self.setup.settings.revision)
    }

    /// Whether the current versions, the pause or the challenges have changed since the field was last chosen, or a
    /// version that sits out is due for another try.
    pub fn has_news(&self) -> Result<bool> {
        let store = &self.ladder.store;
        Ok(self.sitting_out.is_any_due()
            || store.current_version_keys()? != self.versions
            || self.is_paused_now()? != self.is_paused
            || store.open_challenges()? != self.challenges)
    }

    /// Makes these versions the field, and gives the matchmaker their ratings from the last fit.
    pub fn set_active_versions(&mut self, mut field: Vec<ActiveVersion>) -> Result<()> {
        let rated = self.ladder.store.current_ratings()?;
        let rated: HashMap<_, _> = rated.iter().filter_map(|it| Some((it.key, (it, it.rating?)))).collect();
        // A version may have been replaced since it was chosen.
        field.retain(|playing| rated.contains_key(&playing.version.key));
        let mut contenders = Vec::new();
        self.games_until_first_rating.clear();
        for ActiveVersion { version, .. } in &field {
            let (figures, rating) = rated[&version.key];
            // The matchmaker counts a game from when it is drawn.
            let unfinished = self.due.iter().map(|game| &game.pairing.versions).chain(&self.running);
            let games =
                figures.games + unfinished.filter(|seated| seated.0.contains(&version.key)).count() as u32;
            let seconds = figures.seconds;
            contenders.push(Contender {
                key: version.entry.0,
                elo: rating.value,
                own_error: rating.own_error,
                games,
                seconds,
            });
            if figures.games < GAMES_FOR_FIRST_RATING {
                self.games_until_first_rating.insert(version.key, GAMES_FOR_FIRST_RATING - figures.games);
            }
        }
        self.is_paused = self.is_paused_now()?;
        self.matchmaker.update(&contenders);
        for (place, playing) in field.iter().enumerate() {
            if contenders[place].games == 0 && !self.places.contains_key(&playing.version.key) {
                self.matchmaker.move_to_front(place);
            }
        }
        self.places = (0..).zip(&field).map(|(place, playing)| (playing.version.key, place)).collect();
        self.playing = field;
        let mut due = std::mem::take(&mut self.due);
        due.retain(|game| self.still_wants(game));
        self.due = due;
        self.challenges = self.ladder.store.open_challenges()?;
        Ok(())
    }

    /// Whether all of a game's versions are still in play.
    pub fn still_wants(&self, game: &QueuedGame) -> bool {
        game.pairing.versions.0.iter().all(|version| self.places.contains_key(version))
    }

    /// Takes the next game whose players each take at most `slowest` seconds. Hand it back to [`Self::finish`].
    pub fn take_game(&mut self, slowest: f64) -> Option<QueuedGame> {
        if self.games_left == 0 || self.has_lost_a_player {
            return None;
        }
        // A student who has used up their share gets an unrated game only when there is nothing else to play.
        let game = self.next_challenge(slowest, false);
        let game =
            game.or_else(|| self.next_rated_game(slowest)).or_else(|| self.next_challenge(slowest, true))?;
        self.askers.extend(game.pairing.challenge.map(|challenge| challenge.asker));
        self.games_left -= 1;
        self.running.push(game.pairing.versions.clone());
        Some(game)
    }

    /// Takes a quicker game to play while `held` waits, if a player of `held` must rest and there is such a game.
    pub fn take_game_in_place_of(&mut self, held: &QueuedGame) -> Option<QueuedGame> {
        let mut resting: Vec<usize> =
            held.spec.players.seats().filter_map(|seat| self.payer_of(held, seat)).collect();
        resting.retain(|&place| self.matchmaker.is_resting(place));
        if resting.is_empty() {
            return None;
        }
        let quicker = self.take_game(self.seconds_of_slowest(held) / TIMES_QUICKER);
        if quicker.is_none() {
            resting.into_iter().for_each(|place| self.matchmaker.skip_rest(place));
        }
        quicker
    }

    fn seconds_of_slowest(&self, game: &QueuedGame) -> f64 {
        let places = game.pairing.versions.0.iter().filter_map(|version| self.places.get(version));
        places.map(|&place| self.matchmaker.seconds_of(place)).fold(0.0, f64::max)
    }

    /// The place of the player that is charged for a seat's time. A student who asks for a game is charged for all of it.
    fn payer_of(&self, game: &QueuedGame, seat: Seat) -> Option<usize> {
        match game.pairing.challenge {
            Some(challenge) => self.place_of_entry(challenge.asker),
            None => self.places.get(&game.pairing.versions[seat]).copied(),
        }
    }

    fn place_of_entry(&self, entry: EntryKey) -> Option<usize> {
        self.playing.iter().position(|playing| playing.version.entry == entry)
    }

    /// Charges the players for a game in which each seat has now used these `seconds`.
    pub fn charge(&mut self, game: &mut QueuedGame, seconds: SeatList<f64>) -> Result<()> {
        for (seat, &version) in game.pairing.versions.iter() {
            if let Some(payer) = self.payer_of(game, seat) {
                self.matchmaker.charge(payer, game.charged[seat], seconds[seat]);
            }
            if let Some(&place) =
                self.places.get(&version).filter(|&&it| seconds[seat] > 2.0 * self.matchmaker.seconds_of(it))
            {
                self.matchmaker.takes_at_least(place, seconds[seat]);
                self.ladder.store.set_seconds(version, seconds[seat])?;
            }
        }
        game.charged = seconds;
        Ok(())
    }

    /// Hands back a game that was taken. `played` is `None` if it was stopped. Returns whether a result was stored.
    pub fn finish(
        &mut self,
        mut game: QueuedGame,
        played: Option<Played>,
        seconds: SeatList<f64>,
    ) -> Result<bool> {
        if let Some(place) = self.running.iter().position(|versions| *versions == game.pairing.versions) {
            self.running.swap_remove(place);
        }
        self.askers.retain(|&asker| game.pairing.challenge.is_none_or(|challenge| challenge.asker != asker));
        self.charge(&mut game, seconds)?;
        let is_stored = match played {
            Some(Ok(result)) => self.record(&game, &result)?,
            Some(Err(unavailable)) => self.note_unavailable(&unavailable).map(|()| false)?,
            None => false,
        };
        if !is_stored {
            self.games_left += 1;
        }
        Ok(is_stored)
    }

    /// Makes the player of a game that the machine could not play sit out. The game counts for nobody.
    fn note_unavailable(&mut self, Unavailable { player, problem }: &Unavailable) -> Result<()> {
        self.has_lost_a_player = true;
        let affected: Vec<ActiveVersion> =
            self.playing.iter().filter(|it| it.player == *player).cloned().collect();
        affected.iter().try_for_each(|playing| self.sit_out(playing, problem, Duration::ZERO))
    }

    fn record(
        &mut self,
        QueuedGame { pairing, spec, charged, .. }: &QueuedGame,
        result: &GameResult,
    ) -> Result<bool> {
        let Some(with_evidence) = self.ladder.record(&self.setup.settings, pairing, spec, result, charged)?
        else {
            return Ok(false);
        };
        let game = CountedGame::from(result);
        for [seat, other] in with_evidence {
            if let [Some(&first), Some(&second)] =
                [seat, other].map(|seat| self.places.get(&pairing.versions[seat]))
            {
                let mut results = Results::default();
                results.count(game.against(seat, other));
                self.matchmaker.record([first, second], results.points());
            }
        }
        for &version in &pairing.versions.0 {
            self.games_until_first_rating
                .entry(version)
                .and_modify(|needed| *needed = needed.saturating_sub(1));
        }
        self.challenges.retain(|&open| Some(open) != pairing.challenge);
        self.games_since_fit += 1;
        Ok(true)
    }

    /// Makes the game for the first challenge that can be played. A student has one such game at a time.
    fn next_challenge(&self, slowest: f64, may_be_resting: bool) -> Option<QueuedGame> {
        let mut challenges =
            self.challenges.iter().filter(|challenge| !self.askers.contains(&challenge.asker));
        challenges.find_map(|&challenge| {
            let (own, other) =
                self.place_of_entry(challenge.asker).zip(self.place_of_entry(challenge.opponent))?;
            let is_quick = [own, other].iter().all(|&place| self.matchmaker.seconds_of(place) <= slowest);
            if !is_quick || self.matchmaker.is_resting(own) && !may_be_resting {
                return None;
            }
            // The opponent takes every other seat. A student's own seat moves on with each challenge.
            let seats = self.setup.template.seats();
            let own_seat = (challenge.key.0 - 1) as usize % seats;
            let places = SeatList::from_fn(seats, |seat| if seat.index() == own_seat { own } else { other });
            let seed = self.setup.settings.seed.derive(format_args!("challenge {}", challenge.key));
            let mut game = self.game(&places, seed, self.groups);
            game.pairing.challenge = Some(challenge);
            Some(game)
        })
    }

    fn next_rated_game(&mut self, slowest: f64) -> Option<QueuedGame> {
        self.draw_if_none_due(slowest);
        self.due.remove(self.first_due(slowest)?)
    }

    fn first_due(&self, slowest: f64) -> Option<usize> {
        self.due.iter().position(|game| self.seconds_of_slowest(game) <= slowest)
    }

    /// Queues games for the matchmaker's next group, so that each of its players has each seat once. Nothing is drawn if
    /// a game that is quick enough is queued already. Returns whether there is such a game now.
    fn draw_if_none_due(&mut self, slowest: f64) -> bool {
        if self.first_due(slowest).is_some() {
            return true;
        }
        let chance = || self.rng.below(1 << 30) as f64 / f64::from(1 << 30);
        let group = if self.is_paused { None } else { self.matchmaker.next_group(slowest, chance) };
        let Some(group) = group else { return false };
        // A log reveals its game's seed. So no seed is used again, and the next one cannot be derived from this one.
        let seed = self.setup.settings.seed.derive(self.rng.next_u64());
        self.groups += 1;
        // A solo player takes the maps in turn by itself, because its mean score depends on which maps it gets.
        let map =
            if let [alone] = group[..] { self.matchmaker.games_of(alone) as usize } else { self.groups };
        let mut places = SeatList(group);
        for _ in places.seats() {
            self.due.push_back(self.game(&places, seed, map));
            places.0.rotate_right(1);
        }
        true
    }

    fn game(&self, places: &SeatList<usize>, seed: Seed, map: usize) -> QueuedGame {
        let maps = &self.setup.terms.maps;
        let seated = places.map(|&place| &self.playing[place]);
        let spec = GameSpec {
            seed,
            map: maps.get(map % maps.len().max(1)).cloned(),
            players: seated.map(|playing| playing.player.clone()),
            names: seated.map(|playing| playing.label()),
            ..self.setup.template.clone()
        };
        let pairing = SeatedVersions { versions: seated.map(|playing| playing.version.key), challenge: None };
        QueuedGame { spec, runner: Arc::clone(&self.runner), pairing, charged: places.map(|_| 0.0) }
    }
}
