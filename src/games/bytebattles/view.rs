//! What a ByteBattles seat knows: all but the unrevealed enemy links and the unplayed enemy cards.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::abilities::{ABILITIES, Ability, HAND, MOST_OF_A_KIND};
use super::link::{Identity, Link, LinkId, Square};
use super::settings::SHUFFLED;
use super::state::{Card, State, Terrain};
use super::{ByteBattles, scene, tools};
use crate::games::notation::joined;
use crate::games::protocol::{write_board, write_line};
use crate::games::scene::Scene;
use crate::games::tool::Tool;
use crate::games::{self, BySeat, Seat};

const FIREWALLS: BySeat<char> = BySeat(['m', 'w']);
const WALL: char = 'X';

/// What the seat is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Links,
    Cards,
    /// An ability or a move.
    Turn,
    Move,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct View {
    pub seat: Seat,
    pub phase: Phase,
    pub you: Vec<Played>,
    pub opponent: Vec<Played>,
    pub board: Vec<String>,
    pub own: SideView,
    pub enemy: SideView,
    pub moves_left: u8,
    pub turns_left: u32,
    #[serde(skip)]
    pub(super) turns: u32,
    #[serde(skip)]
    pub(super) latest: Option<(Seat, Vec<Square>)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Played {
    pub action: String,
    pub result: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SideView {
    pub data: u8,
    pub viruses: u8,
    pub links: Vec<LinkView>,
    pub firewalls: Vec<Square>,
    /// The seat's own hand in order. Of the enemy's, only the cards played, by letter.
    pub cards: Vec<CardView>,
    pub cards_left: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LinkView {
    pub name: char,
    pub identity: Option<Identity>,
    pub at: Option<Square>,
    pub previous: Option<Square>,
    pub revealed: bool,
    pub boosted: bool,
    pub polarized: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CardView {
    pub letter: char,
    pub used: bool,
}

impl SideView {
    fn new(game: &ByteBattles, owner: Seat, viewer: Seat) -> SideView {
        let (state, is_own) = (&game.state, owner == viewer);
        let link = |id: LinkId| {
            let Link { identity, at, previous, revealed, boosted, polarized } = state[id];
            let identity = (revealed || is_own && game.has_links[owner]).then_some(identity);
            LinkView { name: id.letter(), identity, at, previous, revealed, boosted, polarized }
        };
        let side = &state.sides[owner];
        let known = side.cards.iter().filter(|card| card.used || is_own && game.has_cards[owner]);
        let mut cards: Vec<CardView> =
            known.map(|card| CardView { letter: card.ability.letter, used: card.used }).collect();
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

    /// The links as two lines, such as `a: V1 b: D4 c: V3 d: V2`.
    pub(super) fn link_lines(&self) -> impl Iterator<Item = String> {
        let entry = |link: &LinkView| {
            format!("{}: {}", link.name, link.identity.map_or("?".to_owned(), String::from))
        };
        self.links.chunks(4).map(move |links| joined(links.iter().map(entry), " "))
    }

    /// What has been done to the links still on the board, which their letters do not show.
    pub(super) fn status_lines(&self) -> impl Iterator<Item = String> {
        let list = |label: &str, has: fn(&LinkView) -> bool| {
            let names = self.links.iter().filter(|link| link.at.is_some() && has(link)).map(|link| link.name);
            labelled(label, joined(names, " "))
        };
        [list("Boosted", |link| link.boosted), list("Revealed", |link| link.revealed)].into_iter().flatten()
    }

    fn played_line(&self) -> Option<String> {
        let played =
            self.cards.iter().filter(|card| card.used).filter_map(|card| Ability::lettered(card.letter));
        labelled("Played", joined(played.map(|ability| ability.name), ", "))
    }

    pub(super) fn downloaded_line(&self) -> String {
        format!("Downloaded: {}D, {}V", self.data, self.viruses)
    }
}

fn labelled(label: &str, list: String) -> Option<String> {
    (!list.is_empty()).then(|| format!("{label}: {list}"))
}

impl View {
    pub(super) fn new(game: &ByteBattles, seat: Seat) -> View {
        let state = &game.state;
        let symbol = |square| match (state.link_at(square), state.terrain(square)) {
            (Some(link), _) => link.letter(),
            (_, Terrain::Open) => '.',
            (_, Terrain::Port(_)) => 'S',
            (_, Terrain::Firewall(owner)) => FIREWALLS[owner],
            (_, Terrain::Wall) => WALL,
        };
        let symbols: Vec<char> = Square::all().map(symbol).collect();
        let [you, opponent] = game.recent.seen_from(seat);
        View {
            seat,
            phase: game.phase(seat),
            you,
            opponent,
            board: symbols.chunks(8).map(String::from_iter).collect(),
            own: SideView::new(game, seat, seat),
            enemy: SideView::new(game, seat.other(), seat),
            moves_left: state.moves_left,
            turns_left: state.turns_left,
            turns: game.turns,
            latest: game.latest.clone(),
        }
    }

    pub fn side(&self, seat: Seat) -> &SideView {
        if seat == self.seat { &self.own } else { &self.enemy }
    }

    /// The position with this seat to move. Unknown links are placeholders, and the enemy has no cards.
    pub fn state(&self) -> State {
        let mut state = State::new(self.turns_left);
        (state.mover, state.moves_left, state.may_use_ability) =
            (self.seat, self.moves_left, self.phase == Phase::Turn);
        for (square, _) in
            Square::all().zip(self.board.concat().chars()).filter(|(_, symbol)| *symbol == WALL)
        {
            state.build(square, Terrain::Wall);
        }
        for seat in Seat::BOTH {
            let seen = self.side(seat);
            seen.firewalls.iter().for_each(|&square| state.build(square, Terrain::Firewall(seat)));
            let side = &mut state.sides[seat];
            (side.data, side.viruses) = (seen.data, seen.viruses);
            for (link, seen) in side.links.iter_mut().zip(&seen.links) {
                let LinkView { identity, at, previous, revealed, boosted, polarized, .. } = *seen;
                *link = Link {
                    identity: identity.unwrap_or(link.identity),
                    at,
                    previous,
                    revealed,
                    boosted,
                    polarized,
                };
            }
            side.cards.iter_mut().for_each(|card| card.used = true);
            for (card, seen) in side.cards.iter_mut().zip(&seen.cards) {
                *card =
                    Card { ability: Ability::lettered(seen.letter).unwrap_or(card.ability), used: seen.used };
            }
        }
        state
    }
}

/// Every way to finish `hand` from `kinds`, in their order.
fn hands(hand: String, kinds: &[Ability]) -> Vec<String> {
    match kinds {
        _ if hand.len() == HAND => vec![hand],
        [] => Vec::new(),
        [kind, rest @ ..] => (0..=MOST_OF_A_KIND.min(HAND - hand.len()))
            .flat_map(|count| hands(hand.clone() + &kind.letter.to_string().repeat(count), rest))
            .collect(),
    }
}

impl games::View for View {
    fn settings(&self) -> Value {
        json!({"turns": self.turns})
    }

    fn write_prompt(&self, out: &mut Vec<u8>) {
        let request = format!("go {}", ["links", "cards", "turn", "move"][self.phase as usize]);
        if matches!(self.phase, Phase::Links | Phase::Cards) {
            return write_line(out, &request);
        }
        let mut line = |line: String| write_line(out, &line);
        for (keyword, turn) in [("you", &self.you), ("opponent", &self.opponent)] {
            turn.iter().for_each(|played| line(format!("{keyword} {} {}", played.action, played.result)));
        }
        line(format!("score {} {}", self.own.data, self.enemy.data));
        line(format!("viruses {} {}", self.own.viruses, self.enemy.viruses));
        for (seat, side) in Seat::BOTH.map(|seat| (seat, self.side(seat))) {
            for link in &side.links {
                let (identity, Square(row, column)) =
                    (link.identity.map_or("?".to_owned(), String::from), link.at.unwrap_or(Square(-1, -1)));
                let (step, seen) =
                    (1 + u8::from(link.boosted), if link.revealed { "revealed" } else { "hidden" });
                let Square(from_row, from_column) = link.previous.unwrap_or(Square(-1, -1));
                line(format!(
                    "link {} {identity} {row} {column} {step} {seen} {from_row} {from_column}",
                    link.name
                ));
            }
            side.firewalls
                .iter()
                .for_each(|Square(row, column)| line(format!("firewall {row} {column} {seat}")));
        }
        for (number, card) in (1..).zip(&self.own.cards) {
            line(format!("card {number} {} {}", card.letter, if card.used { "used" } else { "ready" }));
        }
        let played: String = self.enemy.cards.iter().map(|card| card.letter).collect();
        line(format!(
            "enemy-cards {} {}",
            self.enemy.cards_left,
            if played.is_empty() { "-" } else { &played }
        ));
        write_board(out, "board", &self.board);
        write_line(out, &request);
    }

    fn legal_moves(&self) -> Vec<String> {
        match self.phase {
            Phase::Links => vec![SHUFFLED.to_owned()],
            Phase::Cards => hands(String::new(), ABILITIES),
            Phase::Turn | Phase::Move => {
                let state = self.state();
                state.steps(self.seat).chain(state.card_plays()).map(|action| action.to_string()).collect()
            }
        }
    }

    fn scene(&self) -> Scene {
        scene::of(self)
    }

    fn request(&self) -> String {
        match self.phase {
            Phase::Links => "List your links",
            Phase::Cards => "Choose five cards",
            Phase::Turn => "Move a link (move LINK DIRECTION) or play a card (abilities, ability N TARGET)",
            Phase::Move => "Move a link (move LINK DIRECTION)",
        }
        .to_owned()
    }

    fn tools(&self) -> Vec<Tool> {
        match self.phase {
            Phase::Links | Phase::Cards => Vec::new(),
            Phase::Turn | Phase::Move => tools::of(self.state()),
        }
    }

    fn drawing(&self) -> Option<String> {
        let [top, bottom] = Seat::BOTH.map(|seat| {
            let side = self.side(seat);
            let links = joined(side.link_lines().chain(side.status_lines()).chain(side.played_line()), "\n");
            format!("Player {seat}:\n{}\nAbilities: {}\n{links}\n", side.downloaded_line(), side.cards_left)
        });
        let news = self.opponent.iter().map(|played| scene::sentence(self.seat.other(), played) + "\n");
        Some(format!(
            "{}{top}========\n{}\n========\n{bottom}",
            news.collect::<String>(),
            self.board.join("\n")
        ))
    }

    fn answer(&self, command: &str) -> Option<String> {
        let line = |(number, card): (usize, &CardView)| {
            let ability = Ability::lettered(card.letter)?;
            let usage =
                if card.used { "used".to_owned() } else { format!("ability {number}{}", ability.usage()) };
            Some(format!("{number}. {} ({usage}): {}", ability.name, ability.about))
        };
        command
            .eq_ignore_ascii_case("abilities")
            .then(|| joined((1..).zip(&self.own.cards).filter_map(line), "\n"))
    }
}
