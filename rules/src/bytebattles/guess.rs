//! A ByteBattles position that fits a view. The enemy's hidden links and unplayed cards are drawn at random.

use super::abilities::{ABILITIES, Ability, MOST_OF_A_KIND};
use super::link::{Identity, LinkId};
use super::settings::Settings;
use super::state::{BoardState, Card, GOAL, HAND};
use super::view::SideView;
use super::{ByteBattles, Phase, View};
use crate::text::require;
use crate::{BySeat, Game, Guess, Rng, Seat, Seed};

impl Guess for ByteBattles {
    fn guess(view: View, settings: Settings, seed: Seed) -> Result<ByteBattles, String> {
        let (seat, enemy, mut rng) = (view.seat, view.seat.other(), seed.derive("hidden side").rng());
        seat.check_among(2)?;
        [&view.own, &view.enemy].into_iter().try_for_each(check_side)?;
        require(view.moves_left <= 2, "`moves_left` is at most 2")?;

        let turns = settings.turns.max(view.turns_left);
        let mut game =
            ByteBattles::new(Settings { turns, links: BySeat::default(), cards: BySeat::default() }, seed)?;
        let is_choosing = matches!(view.phase, Phase::Links | Phase::Cards);
        // Player 1 chooses its links and its cards before player 2 does.
        let has_enemy_chosen = !is_choosing || seat == Seat::Two;
        (game.has_links[seat], game.has_links[enemy]) = (view.phase != Phase::Links, has_enemy_chosen);
        (game.has_cards[seat], game.has_cards[enemy]) = (!view.own.cards.is_empty(), has_enemy_chosen);
        (game.recent[seat], game.recent[enemy]) = (view.you.clone(), view.opponent.clone());

        game.state = view.state().with_guessed_links(enemy, &mut rng);
        for owner in Seat::BOTH {
            draw_cards(&mut game.state.sides[owner].cards, view.side(owner).cards.len(), &mut rng);
        }
        if is_choosing {
            (game.state.mover, game.state.may_use_ability) = (Seat::One, true);
        }
        game.state.end_turn_if_done();
        require(game.view(seat).board == view.board, "`board` does not fit the links and the firewalls")?;
        Ok(game)
    }
}

fn check_side(side: &SideView) -> Result<(), String> {
    let squares = side.links.iter().flat_map(|link| [link.at, link.previous]).flatten();
    let is_on_board = squares.chain(side.firewalls.iter().copied()).all(|square| square.is_on_board());
    let are_cards = side.cards.iter().all(|card| Ability::lettered(card.letter).is_some());
    require(side.links.len() == 8, "each side has eight `links`")?;
    require(is_on_board, "a square is off the board")?;
    require(side.cards.len() <= HAND && are_cards, "`cards` is not a hand of cards")?;
    require(side.data.max(side.viruses) <= GOAL, "`data` and `viruses` are at most 4")
}

/// Fills a hand at random, from index `known` on, with cards that are ready to play.
fn draw_cards(hand: &mut [Card; HAND], known: usize, rng: &mut Rng) {
    let held =
        |kind: &Ability| hand[..known].iter().filter(|card| card.ability().letter == kind.letter).count();
    let copies =
        |kind| std::iter::repeat_n(Card::new(kind, false), MOST_OF_A_KIND.saturating_sub(held(kind)));
    let mut deck: Vec<Card> = ABILITIES.iter().flat_map(copies).collect();
    rng.shuffle(&mut deck);
    hand[known..].copy_from_slice(&deck[..HAND - known]);
}

impl BoardState {
    /// Returns this position with random identities for the unrevealed links of `enemy`, from those not yet seen.
    #[must_use]
    pub fn with_guessed_links(&self, enemy: Seat, rng: &mut Rng) -> BoardState {
        let as_dealt = |link: LinkId| Identity {
            is_virus: self[link].identity.is_virus ^ self[link].polarized,
            ..self[link].identity
        };
        let (seen, hidden): (Vec<LinkId>, Vec<LinkId>) =
            LinkId::of(enemy).partition(|&link| self[link].revealed);
        let mut unseen = Identity::set().to_vec();
        unseen.retain(|&identity| seen.iter().all(|&link| as_dealt(link) != identity));
        rng.shuffle(&mut unseen);
        let mut state = *self;
        for (link, identity) in hidden.into_iter().zip(unseen) {
            state[link].identity =
                Identity { is_virus: identity.is_virus ^ self[link].polarized, ..identity };
        }
        state
    }
}
