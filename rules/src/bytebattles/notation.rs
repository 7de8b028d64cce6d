//! ByteBattles replies, link lists and card strings.

use std::fmt;

use super::abilities::{ABILITIES, Ability, MOST_OF_A_KIND};
use super::link::{Identity, LinkId, Square};
use super::state::HAND;
use crate::notation::{integer, words};
use crate::text::{counted, joined, quoted};
use crate::{Direction, MoveError, Seat};

pub type Hand = [&'static Ability; HAND];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Step(LinkId, Direction),
    /// Plays a card. The number is the card's index in the hand, from 0.
    Card(usize, Target),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    None,
    Link(LinkId),
    Square(Square),
}

impl Action {
    pub fn parse(reply: &str, mover: Seat) -> Result<Action, MoveError> {
        let words = words(reply);
        let (verb, rest) =
            words.split_first().map_or((String::new(), &[][..]), |(verb, rest)| (verb.to_lowercase(), rest));
        let parsed = match &*verb {
            "move" => {
                // A link's letter case normally says which side owns it. If the whole reply is in one case, the link is
                // taken to be the mover's.
                let one_case = !reply.contains(char::is_lowercase) || !reply.contains(char::is_uppercase);
                parse_step(rest, one_case.then_some(mover))
                    .ok_or("write `move LINK up|down|left|right`, with a link from a to h, or A to H")
            }
            "ability" => {
                parse_card(rest).ok_or("write `ability N`, `ability N LINK` or `ability N ROW COLUMN`, where N is the card's number and not its letter")
            }
            _ => Err("write `move LINK DIRECTION`, such as `move a down`, or `ability N TARGET`"),
        };
        parsed.map_err(|expected| MoveError::malformed(expected.to_owned()))
    }
}

fn parse_link(word: &str) -> Option<LinkId> {
    LinkId::all().find(|link| word.chars().eq([link.letter()]))
}

fn parse_step(words: &[&str], owner: Option<Seat>) -> Option<Action> {
    let [link, direction] = words else { return None };
    let link = parse_link(link)?;
    let direction = Direction::ALL.into_iter().find(|way| way.word().eq_ignore_ascii_case(direction))?;
    Some(Action::Step(LinkId { owner: owner.unwrap_or(link.owner), ..link }, direction))
}

fn parse_card(words: &[&str]) -> Option<Action> {
    let small = |word: &str| integer(word).map(|number| number.clamp(-99, 99) as i8);
    let (number, target) = words.split_first()?;
    let target = match target {
        [] => Target::None,
        [link] => Target::Link(parse_link(link)?),
        [row, column] => Target::Square(Square(small(row)?, small(column)?)),
        _ => return None,
    };
    Some(Action::Card(usize::try_from(small(number)? - 1).unwrap_or(usize::MAX), target))
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Action::Step(link, direction) => write!(f, "move {} {}", link.letter(), direction.word()),
            Action::Card(slot, target) => write!(f, "ability {}{target}", slot.wrapping_add(1)),
        }
    }
}

/// Writes the target with a space before it. `Target::None` writes nothing.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Target::None => Ok(()),
            Target::Link(link) => write!(f, " {}", link.letter()),
            Target::Square(Square(row, column)) => write!(f, " {row} {column}"),
        }
    }
}

/// Parses the identities of links `a` to `h`, which may be spread over any number of lines.
pub fn parse_links(text: &str) -> Result<[Identity; 8], String> {
    let mut links: Vec<Identity> = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let place = if text.contains('\n') { format!("line {number}: ") } else { String::new() };
        for word in line.split(';').flat_map(words) {
            let identity =
                Identity::try_from(word.to_owned()).map_err(|problem| format!("{place}{problem}"))?;
            if links.contains(&identity) {
                return Err(format!("{place}{identity} is listed twice, and each side has one of each link"));
            }
            links.push(identity);
        }
    }
    let missing = joined(Identity::set().iter().filter(|identity| !links.contains(identity)), ", ");
    links.try_into().map_err(|_| format!("all eight links must be listed, and this lacks {missing}"))
}

pub fn parse_hand(text: &str) -> Result<Hand, String> {
    let known: String = ABILITIES.iter().map(|ability| ability.letter).collect();
    let card = |letter| {
        Ability::lettered(letter).ok_or_else(|| format!("{letter:?} is not a card: the cards are {known}"))
    };
    let cards = words(text).concat().chars().map(card).collect::<Result<Vec<_>, _>>()?;
    let too_many =
        |card: &&&Ability| cards.iter().filter(|other| other.letter == card.letter).count() > MOST_OF_A_KIND;
    if let Some(card) = cards.iter().find(too_many) {
        return Err(format!(
            "{} has more than {MOST_OF_A_KIND} of {} ({})",
            quoted(text),
            card.letter,
            card.name
        ));
    }
    let count = counted(cards.len(), "card");
    cards
        .try_into()
        .map_err(|_| format!("{} has {count}, and a hand has {HAND}, such as LFDSP", quoted(text)))
}

/// Lists every hand that a side may choose, with its cards in the order of [`ABILITIES`].
pub(super) fn all_hands() -> Vec<String> {
    completed_hands(String::new(), ABILITIES)
}

/// Lists every way to complete `hand` with cards from `kinds`.
fn completed_hands(hand: String, kinds: &[Ability]) -> Vec<String> {
    match kinds {
        _ if hand.len() == HAND => vec![hand],
        [] => Vec::new(),
        [kind, rest @ ..] => (0..=MOST_OF_A_KIND.min(HAND - hand.len()))
            .flat_map(|count| completed_hands(hand.clone() + &kind.letter.to_string().repeat(count), rest))
            .collect(),
    }
}
