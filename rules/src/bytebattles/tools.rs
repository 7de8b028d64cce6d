//! Playing ByteBattles by pointing: pick a link and its square, or a card and its target.

use super::abilities::Effect;
use super::link::{LinkId, SIDE, Square};
use super::notation::{Action, Target};
use super::state::BoardState;
use crate::Direction;
use crate::tool::{Choice, Pick, PickMode, Tool};

pub fn of(state: BoardState) -> Vec<Tool> {
    let cards = state.sides[state.mover].cards.into_iter().enumerate();
    let playable = cards.filter(|(_, card)| state.may_use_ability && !card.used);
    [move_tool(state)].into_iter().chain(playable.map(|(slot, _)| card_tool(state, slot))).collect()
}

fn pick(square: Square) -> Pick {
    [square.0.into(), square.1.into()]
}

fn square(pick: Pick) -> Square {
    let [row, column] = pick.map(|index| index.min(SIDE.into()) as i8);
    Square(row, column)
}

/// Returns the two cells that a person picks to make this move. For a move off the far edge, the second pick is the
/// link's own square again.
fn picks(state: &BoardState, link: LinkId, direction: Direction) -> Option<Vec<Pick>> {
    let (from, to) = (state[link].at?, state.aim(link, direction)?);
    let leaves = !to.is_on_board() && direction == link.forward();
    (to.is_on_board() || leaves).then(|| vec![pick(from), pick(if leaves { from } else { to })])
}

fn move_tool(state: BoardState) -> Tool {
    let hint = match (state.moves_left, state.may_use_ability) {
        (2, _) => "You have two moves. Pick one of your links, then where it goes.",
        (_, false) => "You have one more move. Pick one of your links, then where it goes.",
        _ => "Pick one of your links, then where it goes. To leave by the far edge, pick it again.",
    };
    let reply = move |cells: &[Pick]| {
        let link = state.link_at(square(cells[0])).ok_or("first pick one of your links")?;
        let direction =
            Direction::ALL.into_iter().find(|&way| picks(&state, link, way).as_deref() == Some(cells));
        let direction =
            direction.ok_or("a link moves one square up, down, left or right, or two if it is boosted")?;
        Ok(Action::Step(link, direction).to_string())
    };
    let choices = state.steps(state.mover).filter_map(|step| match step {
        Action::Step(link, direction) => {
            let cells = picks(&state, link, direction)?;
            let warning = (cells[0] == cells[1]).then(|| {
                let kind = if state[link].identity.is_virus { "a virus" } else { "data" };
                format!(
                    "Link {} would leave by the far edge, and you would download it. It is {kind}.",
                    link.letter()
                )
            });
            Some(Choice { warning, ..cells.into() })
        }
        Action::Card(..) => None,
    });
    Tool::new("Move", hint, 2, reply).with_key('m').with_choices(PickMode::Free, choices)
}

fn card_tool(state: BoardState, slot: usize) -> Tool {
    let ability = state.sides[state.mover].cards[slot].ability();
    let key = char::from(b'1' + slot as u8);
    let about = format!("{}: {}.", ability.name, ability.about);
    let action = format!("Play {}", ability.name);
    let on_link = match ability.effect {
        Effect::Untargeted(_) => {
            let reply = move |_: &[Pick]| Ok(Action::Card(slot, Target::None).to_string());
            return Tool::new(ability.name, &about, 0, reply).with_action(action).with_key(key);
        }
        Effect::OnLink(_) => true,
        Effect::OnEmptySquare(_) => false,
    };
    let reply = move |cells: &[Pick]| {
        let at = square(cells[0]);
        let target =
            if on_link { Target::Link(state.link_at(at).ok_or("pick a link")?) } else { Target::Square(at) };
        Ok(Action::Card(slot, target).to_string())
    };
    let targets = state.card_plays().into_iter().filter_map(|play| match play {
        Action::Card(played, Target::Link(link)) if played == slot => state[link].at,
        Action::Card(played, Target::Square(at)) if played == slot => Some(at),
        _ => None,
    });
    let tool = Tool::new(ability.name, &format!("{about} Pick its target."), 1, reply).with_action(action);
    tool.with_key(key).with_choices(PickMode::Free, targets.map(|at| vec![pick(at)]))
}
