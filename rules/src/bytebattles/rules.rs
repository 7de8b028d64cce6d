//! A game of ByteBattles: choosing links and cards, then play.

use super::link::{Identity, Link, LinkId, Square};
use super::notation::{Action, Hand, parse_hand, parse_links};
use super::scene;
use super::settings::{self, Options, SHUFFLED, Settings};
use super::state::{BoardState, Card, GOAL, Terrain};
use super::view::{CardView, FIREWALLS, LinkView, Phase, Played, SideView, View, WALL};
use crate::drawing::{Canvas, CellNotation};
use crate::scene::Scene;
use crate::text::counted;
use crate::{BySeat, Conventions, Draw, Game, Info, MoveError, Outcome, Seat, Seed, Setup, Status};

const MAX_TURNS: u32 = 1_000_000;

pub enum Move {
    /// The identities of the seat's links, or `None` to have them shuffled.
    Links(Option<[Identity; 8]>),
    Cards(Hand),
    Act(Action),
}

#[derive(Clone)]
pub struct ByteBattles {
    pub(super) state: BoardState,
    seed: Seed,
    pub(super) turns: u32,
    pub(super) has_links: BySeat<bool>,
    pub(super) has_cards: BySeat<bool>,
    /// What each side did on its latest turn.
    pub(super) recent: BySeat<Vec<Played>>,
    /// The latest action's seat, and the squares that it touched.
    pub(super) latest: Option<(Seat, Vec<Square>)>,
}

impl ByteBattles {
    pub(super) fn phase(&self, seat: Seat) -> Phase {
        match (self.has_links[seat], self.has_cards[seat]) {
            (false, _) => Phase::Links,
            (_, false) => Phase::Cards,
            _ if self.state.may_use_ability => Phase::Turn,
            _ => Phase::Move,
        }
    }

    fn side_view(&self, owner: Seat, viewer: Seat) -> SideView {
        let (state, is_own) = (&self.state, owner == viewer);
        let link = |id: LinkId| {
            let Link { identity, at, previous, revealed, boosted, polarized } = state[id];
            let identity = (revealed || is_own && self.has_links[owner]).then_some(identity);
            LinkView { name: id.letter(), identity, at, previous, revealed, boosted, polarized }
        };
        let side = &state.sides[owner];
        let known = side.cards.iter().filter(|card| card.used || is_own && self.has_cards[owner]);
        let mut cards: Vec<CardView> =
            known.map(|card| CardView { letter: card.ability().letter, used: card.used }).collect();
        if !is_own {
            cards.sort_by_key(|card| card.letter);
        }
        SideView {
            data: side.data,
            viruses: side.viruses,
            links: LinkId::of(owner).map(link).collect(),
            firewalls: Square::all()
                .filter(|&square| state.terrain(square) == Terrain::Firewall(owner))
                .collect(),
            cards,
            cards_left: side.cards.iter().filter(|card| !card.used).count(),
        }
    }

    fn mover(&self) -> Seat {
        let choosing = Seat::BOTH.into_iter().find(|&seat| !self.has_links[seat] || !self.has_cards[seat]);
        choosing.unwrap_or(self.state.mover)
    }

    fn apply(&mut self, seat: Seat, chosen: Move) -> Result<&'static str, MoveError> {
        let side = &mut self.state.sides[seat];
        match chosen {
            Move::Links(given) => {
                let mut shuffled = Identity::set();
                self.seed.derive(format_args!("links {seat}")).rng().shuffle(&mut shuffled);
                side.links
                    .iter_mut()
                    .zip(given.unwrap_or(shuffled))
                    .for_each(|(link, identity)| link.identity = identity);
                self.has_links[seat] = true;
            }
            Move::Cards(hand) => {
                side.cards = hand.map(|ability| Card::new(ability, false));
                self.has_cards[seat] = true;
            }
            Move::Act(action) => return self.act(seat, action),
        }
        Ok("chosen")
    }

    fn act(&mut self, seat: Seat, action: Action) -> Result<&'static str, MoveError> {
        let before = self.state;
        let touched = before.touched_by(action);
        let spots = touched.iter().map(|square| square.spot());
        let result = self.state.apply(action).map_err(|rule| MoveError::illegal_at(rule, spots))?;
        // A card is recorded by its letter, because its number would tell the opponent about the rest of the hand.
        let action = match action {
            Action::Card(slot, target) => {
                format!("ability {}{target}", before.sides[seat].cards[slot].ability().letter)
            }
            step => step.to_string(),
        };
        if before.may_use_ability {
            self.recent[seat].clear();
        }
        self.recent[seat].push(Played { action, result: result.to_owned() });
        self.latest = Some((seat, touched));
        Ok(result)
    }
}

fn links_move(reply: &str) -> Result<Move, String> {
    match reply.trim().eq_ignore_ascii_case(SHUFFLED) {
        true => Ok(Move::Links(None)),
        false => parse_links(reply).map(|links| Move::Links(Some(links))),
    }
}

impl Game for ByteBattles {
    type Options = Options;
    type Settings = Settings;
    type Move = Move;
    type View = View;

    fn info() -> Info {
        Info {
            wire: None,
            name: "bytebattles".to_owned(),
            about: "Download four data before four viruses, with hidden links and cards".to_owned(),
            how_to_play: include_str!("how_to_play.txt").to_owned(),
            verbs: &["move", "ability", "abilities"],
            has_secrets: true,
            give_up: None,
            maps: Vec::new(),
            seats: vec![2],
            options: settings::options(),
        }
    }

    fn configure(options: Options, setup: &mut Setup) -> Result<Settings, String> {
        settings::configure(options, setup)
    }

    fn new(Settings { turns, links, cards }: Settings, seed: Seed) -> Result<Self, String> {
        if !(1..=MAX_TURNS).contains(&turns) {
            return Err(format!("--turns must be from 1 to {MAX_TURNS}"));
        }
        let (has_links, has_cards, recent) = Default::default();
        let mut game = ByteBattles {
            state: BoardState::new(turns),
            seed,
            turns,
            has_links,
            has_cards,
            recent,
            latest: None,
        };
        for seat in Seat::BOTH {
            let given = [
                links[seat].as_deref().map(links_move),
                cards[seat].as_deref().map(|hand| parse_hand(hand).map(Move::Cards)),
            ];
            for chosen in given.into_iter().flatten() {
                game.apply(seat, chosen?).map_err(|error| error.to_string())?;
            }
        }
        Ok(game)
    }

    fn status(&self) -> Status {
        let (state, winner) = (&self.state, self.state.winner());
        let reason = match winner {
            _ if !state.is_over() => return Status::turn_of(self.mover()),
            Some(seat) if state.sides[seat].data >= GOAL => format!("player {seat} downloaded four data"),
            Some(seat) => format!("player {} downloaded four viruses", seat.other()),
            None if state.deadlocked => "neither player can move".to_owned(),
            None => format!("the limit of {} was reached", counted(self.turns, "turn")),
        };
        Status::Over(Outcome::of_two(winner, self.scores(), reason))
    }

    fn scores(&self) -> BySeat<u32> {
        BySeat::from_fn(|seat| self.state.sides[seat].data.into())
    }

    fn parse(&self, reply: &str) -> Result<Move, MoveError> {
        match self.phase(self.mover()) {
            Phase::Links => links_move(reply).map_err(MoveError::malformed),
            Phase::Cards => parse_hand(reply).map(Move::Cards).map_err(MoveError::malformed),
            Phase::Turn | Phase::Move => Action::parse(reply, self.mover()).map(Move::Act),
        }
    }

    fn play(&mut self, chosen: Move) -> Result<String, MoveError> {
        self.apply(self.mover(), chosen).map(str::to_owned)
    }

    fn view(&self, seat: Seat) -> View {
        let state = &self.state;
        let symbol = |square| match (state.link_at(square), state.terrain(square)) {
            (Some(link), _) => link.letter(),
            (_, Terrain::Open) => '.',
            (_, Terrain::Port(_)) => 'S',
            (_, Terrain::Firewall(owner)) => FIREWALLS[owner],
            (_, Terrain::Wall) => WALL,
        };
        let symbols: Vec<char> = Square::all().map(symbol).collect();
        let [you, opponent] = self.recent.seen_from(seat);
        View {
            seat,
            phase: self.phase(seat),
            you,
            opponent,
            board: symbols.chunks(8).map(String::from_iter).collect(),
            own: self.side_view(seat, seat),
            enemy: self.side_view(seat.other(), seat),
            moves_left: state.moves_left,
            turns_left: state.turns_left,
            turns: self.turns,
            latest: self.latest.clone(),
        }
    }
}

impl Conventions for ByteBattles {}

impl Draw for ByteBattles {
    fn overview(&self) -> Option<Scene> {
        // Each seat sees all of its own side, so the two own sides together hide nothing.
        Some(scene::of(&View { enemy: self.view(Seat::Two).own, ..self.view(Seat::One) }))
    }

    fn canvas(&self, _seat: Seat) -> Option<Canvas> {
        let side = super::link::SIDE as usize;
        Some(Canvas { board: 0, rows: side, columns: side, notation: CellNotation::RowColumn { origin: 0 } })
    }
}
