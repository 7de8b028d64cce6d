//! How a ByteBattles seat is asked for its move, whether the player is a program or a person.

use serde_json::{Value, json};

use super::abilities::{ABILITIES, Ability};
use super::link::Square;
use super::notation::all_hands;
use super::settings::SHUFFLED;
use super::view::{CardView, Phase, View};
use super::{scene, tools};
use crate::protocol::{write_board, write_line};
use crate::scene::{Cell, Scene, Sprite};
use crate::text::{capitalized, joined};
use crate::tool::Tool;
use crate::{Encoding, Guide, Seat};

impl crate::View for View {
    fn settings(&self) -> Value {
        json!({"turns": self.turns})
    }

    fn write_prompt(&self, out: &mut Vec<u8>) {
        let request = match self.phase {
            Phase::Links => "go links",
            Phase::Cards => "go cards",
            Phase::Turn => "go turn",
            Phase::Move => "go move",
        };
        if matches!(self.phase, Phase::Links | Phase::Cards) {
            return write_line(out, request);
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
        write_line(out, request);
    }

    fn legal_moves(&self) -> Vec<String> {
        match self.phase {
            Phase::Links => vec![SHUFFLED.to_owned()],
            Phase::Cards => all_hands(),
            Phase::Turn | Phase::Move => {
                let state = self.state();
                state.steps(self.seat).chain(state.card_plays()).map(|action| action.to_string()).collect()
            }
        }
    }

    fn encoding(&self) -> Option<&dyn Encoding> {
        Some(self)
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

    fn guide(&self) -> Option<Guide> {
        let rules = [
            "Each side has eight links: four data and four viruses, of strength 1 to 4. Player 1 starts at the top. \
             A turn is at most one card, and then one move of one square up, down, left or right.",
            "You download your own link by moving it off the far edge, or into an enemy port.",
            "Landing on an enemy link reveals both. The stronger wins, or the attacker on a tie, and the winner's owner \
             downloads the loser.",
        ];
        let link = |sprite, glyph, badge| Cell { badge, ..Cell::new(sprite, glyph).of(Seat::One) };
        let symbols = [
            (link(Sprite::Data, 'a', Some('3')), "Link a: data, of strength 3"),
            (link(Sprite::Virus, 'b', Some('1')), "Link b: a virus, of strength 1"),
            (Cell::new(Sprite::Unknown, 'A').of(Seat::Two), "An enemy link that is not yet revealed"),
            (link(Sprite::Port, ' ', None), "A port"),
            (link(Sprite::Firewall, ' ', None), "A firewall"),
            (
                Cell { under: Some((Sprite::Firewall, Seat::Two)), ..link(Sprite::Data, 'c', Some('2')) },
                "A link on a firewall",
            ),
            (Cell::new(Sprite::Wall, ' '), "A wall"),
        ];
        let gestures = [
            "Pick a link, and then its square. To leave by the far edge, pick the link again, and confirm.",
            "Pick a card, or press its number, to read it. It is played only once you pick its target or confirm it.",
        ];
        let cards =
            ABILITIES.iter().map(|card| (card.name.to_owned(), capitalized(card.about) + ".")).collect();
        let goal = "Download four data to win. If you download four viruses, you lose.";
        Some(Guide { cards, ..Guide::new(goal, rules, symbols, gestures) })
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
