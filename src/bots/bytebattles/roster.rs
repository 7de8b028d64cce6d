//! The built-in ByteBattles players, by name.

use super::{champion, greedy, review};
use crate::bots::strategy::{champion_effort, from_view};
use crate::games::Rng;
use crate::games::bytebattles::notation::Action;
use crate::games::bytebattles::{Phase, View};
use crate::games::registry::{Builtins, Strategy};

pub const BUILTINS: Builtins = Builtins {
    players: &[
        ("greedy", "takes any data that it is sure of, and otherwise runs its own data forward"),
        ("champion", "searches over guesses at the hidden links, cards included"),
    ],
    default: "greedy",
    strategy: |name| match champion_effort(name) {
        Some(effort) => Some(hacker(champion::HAND, move |view, rng| champion::choose(view, rng, effort))),
        None => (name == "greedy").then(|| hacker(greedy::HAND, greedy::choose)),
    },
    reviewer: Some(review::REVIEWER),
};

fn hacker(hand: &'static str, choose: impl Fn(&View, &mut Rng) -> Option<Action> + 'static) -> Strategy {
    from_view(move |view: &View, rng| match view.phase {
        Phase::Links => "random".to_owned(),
        Phase::Cards => hand.to_owned(),
        Phase::Turn | Phase::Move => choose(view, rng).map(|action| action.to_string()).unwrap_or_default(),
    })
}
