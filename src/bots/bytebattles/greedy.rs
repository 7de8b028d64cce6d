//! The `greedy` player. It looks one action ahead, and uses only what it can see.

use super::progress::progress;
use crate::games::Rng;
use crate::games::bytebattles::View;
use crate::games::bytebattles::link::LinkId;
use crate::games::bytebattles::notation::{Action, Target};
use crate::games::bytebattles::state::BoardState;

pub const HAND: &str = "LFDSP";

pub fn choose(view: &View, rng: &mut Rng) -> Option<Action> {
    let (state, seat) = (view.state(), view.seat);
    let worth = |state: &BoardState| {
        let data = LinkId::of(seat).filter(|&link| !state[link].identity.is_virus);
        let (own, enemy) = (&state.sides[seat], &state.sides[seat.other()]);
        let revealed = enemy.links.iter().filter(|link| link.revealed).count() as i32;
        let downloads = i32::from(own.data) - i32::from(own.viruses) - i32::from(enemy.data);
        100 * downloads
            + 20 * revealed
            + data.filter_map(|link| progress(state, link)).map(|rows| 5 + rows * rows).sum::<i32>()
    };
    let is_unknown = |link: LinkId| view.side(link.owner).links[usize::from(link.index)].identity.is_none();
    let gain = |&action: &Action| {
        let mut after = state;
        after.apply(action).ok()?;
        // An action whose result depends on an unknown link is a gamble, so its gain counts as 0.
        let gambles = match action {
            Action::Step(link, way) => {
                state.aim(link, way).and_then(|to| state.link_at(to)).is_some_and(is_unknown)
            }
            Action::Card(_, Target::Link(link)) => is_unknown(link) && after[link].at.is_none(),
            Action::Card(..) => false,
        };
        Some((if gambles { 0 } else { worth(&after) - worth(&state) }, matches!(action, Action::Step(..))))
    };
    let mut actions: Vec<Action> = state.steps(seat).chain(state.card_plays()).collect();
    rng.shuffle(&mut actions);
    actions.into_iter().max_by_key(gain)
}
