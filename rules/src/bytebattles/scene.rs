//! ByteBattles as a scene.

use super::abilities::Ability;
use super::link::Square;
use super::state::Terrain;
use super::view::{CardView, Played, SideView, View};
use crate::Seat;
use crate::scene::{Board, Card, Cell, Highlight, Layout, Panel, Scene, Shape, Sprite};
use crate::text::joined;

pub fn of(view: &View) -> Scene {
    let state = view.state();
    let cell = |(square, glyph): (Square, char)| match (state.link_at(square), state.terrain(square)) {
        (Some(link), terrain) => {
            let identity = view.side(link.owner).links[usize::from(link.index)].identity;
            let sprite = identity
                .map_or(Sprite::Unknown, |known| if known.is_virus { Sprite::Virus } else { Sprite::Data });
            Cell {
                letter: identity.map(|known| if known.is_virus { 'V' } else { 'D' }),
                under: if let Terrain::Firewall(owner) = terrain {
                    Some((Sprite::Firewall, owner))
                } else {
                    None
                },
                badge: identity.map(|known| char::from(b'0' + known.strength)),
                ..Cell::new(sprite, glyph).of(link.owner)
            }
        }
        (_, Terrain::Open) => Cell::new(Sprite::Empty, glyph),
        (_, Terrain::Wall) => Cell::new(Sprite::Wall, glyph),
        (_, Terrain::Port(owner)) => Cell::new(Sprite::Port, glyph).of(owner),
        (_, Terrain::Firewall(owner)) => Cell::new(Sprite::Firewall, glyph).of(owner),
    };
    let layout = Layout { title: String::new(), shape: Shape::Square, rows: 8, columns: 8, origin: 0 };
    let mut scene = Scene {
        boards: vec![Board {
            layout,
            cells: Square::all().zip(view.board.concat().chars()).map(cell).collect(),
        }],
        panels: Seat::BOTH.map(|seat| panel(seat, view.side(seat))).into(),
        ..Scene::default()
    };
    if let Some((seat, touched)) = &view.latest {
        let turn = if *seat == view.seat { &view.you } else { &view.opponent };
        scene.caption = joined(turn.iter().map(|played| sentence(*seat, played)), " ");
        scene.highlight(touched.iter().map(|square| square.spot()), Highlight::Last);
    }
    scene
}

pub fn sentence(seat: Seat, played: &Played) -> String {
    let (_, rest) = played.action.split_once(' ').unwrap_or_default();
    let sequel = match &*played.result {
        "played" => {
            let name =
                rest.chars().next().and_then(Ability::lettered).map_or("a card", |ability| ability.name);
            let target = rest.split_once(' ').map(|(_, target)| format!(" on {target}"));
            return format!("Player {seat} plays {name}{}.", target.unwrap_or_default());
        }
        "escaped" => " and downloads it",
        "burned" => " into a firewall, and downloads its own virus",
        "won" => " and wins a battle",
        "lost" => " and loses a battle",
        _ => "",
    };
    format!("Player {seat} moves {rest}{sequel}.")
}

fn panel(seat: Seat, side: &SideView) -> Panel {
    let known = |card: &CardView| Card {
        symbol: card.letter.to_string(),
        name: Ability::lettered(card.letter).map_or("", |ability| ability.name).to_owned(),
        spent: card.used,
    };
    let face_down = Card { symbol: "?".to_owned(), name: String::new(), spent: false };
    let unknown = side.cards_left - side.cards.iter().filter(|card| !card.used).count();
    Panel {
        seat,
        lines: [side.downloaded_line()]
            .into_iter()
            .chain(side.link_lines())
            .chain(side.status_lines())
            .collect(),
        beside_score: Some(format!(
            "{} {}",
            side.viruses,
            if side.viruses == 1 { "virus" } else { "viruses" }
        )),
        cards: side.cards.iter().map(known).chain(std::iter::repeat_n(face_down, unknown)).collect(),
    }
}
