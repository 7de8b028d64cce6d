//! The versions that are in play, and the games that they are to play next.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use anyhow::{Context, Result};

use super::games::SeatedVersions;
use super::retries::Retries;
use super::store::{CurrentVersion, RatedVersion, VersionKey};
use super::{GameSetup, Ladder};
use crate::games::{Rng, SeatList, Seed};
use crate::intake::PlayerSpec;
use crate::referee::{GameResult, GameSpec, Unavailable};
use crate::stats::{Contender, Matchmaker, Rating, Settling};
use crate::tally::{CountedGame, Results};
use crate::text::warn_once;

/// A round ends early once a new version has played this many games, so that its first rating is shown soon.
const GAMES_FOR_FIRST_RATING: u32 = 10;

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

pub struct PlayingField {
    pub ladder: Ladder,
    pub setup: GameSetup,
    matchmaker: Matchmaker,
    /// The versions in play. The matchmaker knows each by its place in this list.
    pub playing: Vec<ActiveVersion>,
    /// The entries' current versions when the field was last chosen, including those that sit out.
    versions: Vec<VersionKey>,
    pub sitting_out: Retries,
    /// Whether a version has had to sit out since the field was last chosen.
    pub has_lost_a_player: bool,
    /// Whether games stop while the ladder is paused. Pausing is a control of the site, so `run` ignores it.
    pub heeds_pause: bool,
    is_paused: bool,
    /// The games that are queued to be played: those of the current group, and those that students have asked for.
    pub due: VecDeque<(SeatedVersions, GameSpec)>,
    /// For each new version, how many more games it plays before a round is cut short to show its first rating.
    games_until_first_rating: HashMap<VersionKey, u32>,
    rng: Rng,
    /// The number of groups drawn so far. It chooses the next map.
    groups: usize,
}

impl PlayingField {
    pub fn new(ladder: Ladder, setup: GameSetup, settling: Settling) -> Result<PlayingField> {
        let played = ladder.store.count_games()?;
        Ok(PlayingField {
            rng: setup.settings.seed.derive(format_args!("ladder {played}")).rng(),
            groups: played as usize / setup.template.seats(),
            matchmaker: Matchmaker::new(settling, setup.template.seats()),
            playing: Vec::new(),
            versions: Vec::new(),
            sitting_out: Retries::default(),
            has_lost_a_player: false,
            heeds_pause: false,
            is_paused: false,
            due: VecDeque::new(),
            games_until_first_rating: HashMap::new(),
            ladder,
            setup,
        })
    }

    /// Lists the entries' current versions, except those that sit out and are not yet due for another try.
    pub fn candidates(&mut self) -> Result<Vec<ActiveVersion>> {
        let mut current = self.ladder.store.current_versions()?;
        self.versions = current.iter().map(|version| version.key).collect();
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

    /// Handles a game that the machine could not play, by making the affected player sit out. The game counts for
    /// nobody.
    pub fn note_unavailable(&mut self, Unavailable { player, problem }: &Unavailable) -> Result<()> {
        self.has_lost_a_player = true;
        self.due.retain(|(_, spec)| !spec.players.0.contains(player));
        let affected: Vec<ActiveVersion> =
            self.playing.iter().filter(|it| it.player == *player).cloned().collect();
        affected.iter().try_for_each(|playing| self.sit_out(playing, problem, Duration::ZERO))
    }

    pub fn record(&mut self, pairing: SeatedVersions, spec: &GameSpec, result: &GameResult) -> Result<()> {
        let game = CountedGame::from(result);
        for [seat, other] in self.ladder.record(&pairing, spec, result)? {
            if let [Some(first), Some(second)] =
                [seat, other].map(|seat| self.place_of(pairing.versions[seat]))
            {
                let mut results = Results::default();
                results.count(game.against(seat, other));
                self.matchmaker.record([first, second], results.points());
            }
        }
        for version in pairing.versions.0 {
            self.games_until_first_rating
                .entry(version)
                .and_modify(|needed| *needed = needed.saturating_sub(1));
        }
        Ok(())
    }

    pub fn is_a_first_rating_due(&self) -> bool {
        self.games_until_first_rating.values().any(|&needed| needed == 0)
    }

    fn is_paused_now(&self) -> Result<bool> {
        Ok(self.heeds_pause && self.ladder.store.is_paused()?)
    }

    /// Whether the current versions or the pause have changed since the field was last chosen, or a challenge is
    /// waiting.
    pub fn has_news(&self) -> Result<bool> {
        let store = &self.ladder.store;
        Ok(store.current_version_keys()? != self.versions
            || self.is_paused_now()? != self.is_paused
            || !store.open_challenges()?.is_empty())
    }

    /// Makes these versions the field, and gives the matchmaker their ratings from the last fit.
    pub fn set_active_versions(&mut self, field: Vec<ActiveVersion>) -> Result<()> {
        let mut contenders = Vec::new();
        self.games_until_first_rating.clear();
        for ActiveVersion { version, .. } in &field {
            let RatedVersion { rating, games, .. } = self.ladder.store.rated_version(version.key)?;
            let Rating { value: elo, own_error, .. } = rating.context("a version in play has no rating")?;
            contenders.push(Contender { key: version.entry.0, elo, own_error, games });
            if games < GAMES_FOR_FIRST_RATING {
                self.games_until_first_rating.insert(version.key, GAMES_FOR_FIRST_RATING - games);
            }
        }
        self.is_paused = self.is_paused_now()?;
        self.matchmaker.update(if self.is_paused { &[] } else { &contenders });
        self.playing = field;
        self.has_lost_a_player = false;
        Ok(())
    }

    fn place_of(&self, version: VersionKey) -> Option<usize> {
        self.playing.iter().position(|playing| playing.version.key == version)
    }

    /// Queues the unrated games that students have asked for.
    pub fn take_challenges(&mut self) -> Result<()> {
        self.due.retain(|(pairing, _)| pairing.challenge.is_none());
        for challenge in self.ladder.store.open_challenges()? {
            let Some((own, other)) = self.place_of(challenge.version).zip(self.place_of(challenge.opponent))
            else {
                // One of the two versions has been replaced since, or sits out.
                self.ladder.store.delete_challenge(challenge.key)?;
                continue;
            };
            // The opponent takes every other seat. A student's own seat moves on with each challenge.
            let seats = self.setup.template.seats();
            let own_seat = (challenge.key.0 - 1) as usize % seats;
            let places = SeatList::from_fn(seats, |seat| if seat.index() == own_seat { own } else { other });
            let seed = self.setup.settings.seed.derive(format_args!("challenge {}", challenge.key));
            let (pairing, spec) = self.game(&places, seed, self.groups);
            self.due.push_back((SeatedVersions { challenge: Some(challenge.key), ..pairing }, spec));
        }
        Ok(())
    }

    /// Queues games for the matchmaker's next group of players, so that each of them has each seat once.
    pub fn draw_group(&mut self) {
        let chance = || self.rng.below(1 << 30) as f64 / f64::from(1 << 30);
        let Some(group) = self.matchmaker.next_group(chance) else { return };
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
    }

    fn game(&self, places: &SeatList<usize>, seed: Seed, map: usize) -> (SeatedVersions, GameSpec) {
        let maps = &self.setup.settings.terms.maps;
        let seated = places.map(|&place| &self.playing[place]);
        let spec = GameSpec {
            seed,
            map: maps.get(map % maps.len().max(1)).cloned(),
            players: seated.map(|playing| playing.player.clone()),
            names: seated.map(|playing| playing.label()),
            ..self.setup.template.clone()
        };
        (SeatedVersions { versions: seated.map(|playing| playing.version.key), challenge: None }, spec)
    }
}
