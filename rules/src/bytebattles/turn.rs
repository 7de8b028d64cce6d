//! A turn of ByteBattles: at most one card, and then a move.

use super::abilities::Effect;
use super::link::{LinkId, Square};
use super::notation::{Action, Target};
use super::state::{BoardState, Terrain};
use crate::{Direction, Seat};

impl BoardState {
    /// The legal moves of a side, whether or not it is that side's turn.
    pub fn steps(&self, seat: Seat) -> impl Iterator<Item = Action> {
        let all = LinkId::of(seat).flat_map(|link| Direction::ALL.map(|direction| (link, direction)));
        all.filter(|&(link, way)| self.destination(link, way).is_ok())
            .map(|(link, way)| Action::Step(link, way))
    }

    /// The legal card plays of the seat to move.
    pub fn card_plays(&self) -> Vec<Action> {
        let cards = self.sides[self.mover]
            .cards
            .iter()
            .enumerate()
            .filter(|(_, card)| self.may_use_ability && !card.used);
        let plays = cards.flat_map(|(slot, card)| {
            let targets: Vec<Target> = match card.ability().effect {
                Effect::Untargeted(_) => vec![Target::None],
                Effect::OnLink(_) => LinkId::all().map(Target::Link).collect(),
                Effect::OnEmptySquare(_) => Square::all().map(Target::Square).collect(),
            };
            targets.into_iter().map(move |target| Action::Card(slot, target))
        });
        plays.filter(|&play| { *self }.apply(play).is_ok()).collect()
    }

    /// The squares that an action involves. Some of them may be off the board.
    pub fn touched_by(&self, action: Action) -> Vec<Square> {
        let squares = match action {
            Action::Step(link, direction) => [self[link].at, self.aim(link, direction)],
            Action::Card(_, Target::Link(link)) => [self[link].at, None],
            Action::Card(_, Target::Square(square)) => [Some(square), None],
            Action::Card(_, Target::None) => [None, None],
        };
        squares.into_iter().flatten().collect()
    }

    /// Plays for the mover, and says in a word what happened. A refusal changes nothing.
    pub fn apply(&mut self, action: Action) -> Result<&'static str, &'static str> {
        let result = match action {
            Action::Step(link, _) if link.owner != self.mover => return Err("that link is the opponent's"),
            Action::Step(link, direction) => self.step(link, direction)?,
            Action::Card(slot, target) => self.play_card(slot, target)?,
        };
        self.end_turn_if_done();
        Ok(result)
    }

    /// Gives the turn to the next side that can move, if the mover has no move left or cannot make one.
    pub(super) fn end_turn_if_done(&mut self) {
        let can_move = |state: &BoardState, seat| state.steps(seat).next().is_some();
        if self.winner().is_none() && (self.moves_left == 0 || !can_move(self, self.mover)) {
            let next = [self.mover.other(), self.mover].into_iter().find(|&seat| can_move(self, seat));
            (self.mover, self.deadlocked) = (next.unwrap_or(self.mover), next.is_none());
            (self.moves_left, self.may_use_ability) = (1, true);
            self.turns_left = self.turns_left.saturating_sub(1);
        }
    }

    fn play_card(&mut self, slot: usize, target: Target) -> Result<&'static str, &'static str> {
        let user = self.mover;
        let card = *self.sides[user].cards.get(slot).ok_or("cards are numbered from 1 to 5")?;
        match (&card.ability().effect, target) {
            _ if card.used => return Err("that card has been used"),
            _ if !self.may_use_ability => return Err("a turn has at most one ability, before its move"),
            (Effect::Untargeted(effect), Target::None) => effect(self),
            (Effect::Untargeted(_), _) => return Err("that card takes no target"),
            (Effect::OnLink(_), Target::Link(link)) if self[link].at.is_none() => {
                return Err("that link has been downloaded");
            }
            (Effect::OnLink(effect), Target::Link(link)) => effect(self, user, link)?,
            (Effect::OnLink(_), _) => return Err("that card's target is a link: `ability N LINK`"),
            (Effect::OnEmptySquare(_), Target::Square(square)) if !square.is_on_board() => {
                return Err("that square is off the board: rows and columns run from 0 to 7");
            }
            (Effect::OnEmptySquare(terrain), Target::Square(square)) => {
                if self.terrain(square) != Terrain::Open || self.link_at(square).is_some() {
                    return Err("that square is not empty");
                }
                self.build(square, terrain(user));
            }
            (Effect::OnEmptySquare(_), _) => {
                return Err("that card's target is a square: `ability N ROW COLUMN`");
            }
        }
        self.sides[user].cards[slot].used = true;
        self.may_use_ability = false;
        Ok("played")
    }
}
