//! One seat's view of a position that a rules program has stated.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use super::picture::{Picture, cell_of, spot};
use super::position::{LegalMove, Position};
use crate::protocol::{as_words, write_board, write_line};
use crate::scene::{Highlight, Scene};
use crate::text::joined;
use crate::tool::{Pick, PickMode, Tool};
use crate::{Guide, Info, Seat, View};

/// The most buttons to offer for moves that have no cells to click. If there are more such moves, a person types one
/// instead.
const MOST_BUTTONS: usize = 40;
/// The moves that the arrow keys play. They always have buttons, even if they also have cells to click.
const ARROWS: [(&str, char); 4] = [("up", '↑'), ("down", '↓'), ("left", '←'), ("right", '→')];

/// What stays the same throughout one game.
pub struct Opening {
    pub info: Arc<Info>,
    /// The settings that the greeting announces.
    pub settings: Value,
    pub position: Arc<Position>,
}

pub struct SeatView {
    pub seat: Seat,
    pub opening: Arc<Opening>,
    pub position: Arc<Position>,
}

impl SeatView {
    /// The seat's view. Rules with a wire need not state one, and the view is then the text that the seat is sent.
    fn fields(&self) -> Cow<'_, Map<String, Value>> {
        let stated =
            self.position.views.as_ref().map(|views| &views[self.seat]).or(self.position.view.as_ref());
        let text = || Map::from_iter([("text".to_owned(), self.position.text_for(self.seat, true).into())]);
        stated.map_or_else(|| Cow::Owned(text()), Cow::Borrowed)
    }

    fn legal(&self) -> &[LegalMove] {
        self.position.legal_moves(self.seat)
    }

    fn picture(&self) -> Option<&Picture> {
        self.position.draws.as_ref().map(|draws| &draws[self.seat]).or(self.position.draw.as_ref())
    }

    fn write_fields(&self, out: &mut Vec<u8>) {
        for (keyword, value) in self.fields().iter() {
            match value {
                Value::Null => {}
                Value::String(text) if text.contains('\n') => write_block(out, keyword, [text]),
                Value::Array(rows) if !rows.is_empty() && rows.iter().all(Value::is_string) => {
                    write_block(out, keyword, rows.iter().filter_map(Value::as_str));
                }
                _ => write_line(out, format!("{keyword} {}", as_words(value)).trim_end()),
            }
        }
    }

    /// Each way to click a legal move, with its reply.
    fn clicks(&self) -> Vec<(Vec<Pick>, String)> {
        let Some(picture) = self.picture().filter(|picture| !picture.board.is_empty()) else {
            return Vec::new();
        };
        let (rows, columns) = (picture.board.len() as i64, picture.columns() as i64);
        let span = |index: Option<u16>, count: i64| {
            index.map_or(0..count, |at| at.into()..count.min(i64::from(at) + 1))
        };
        let matching = |&[row, column]: &[Option<u16>; 2]| {
            span(row, rows).flat_map(move |row| span(column, columns).map(move |column| [row, column]))
        };
        let mut clicks = Vec::new();
        for legal in self.legal() {
            let mut add = |cells: Vec<Pick>| clicks.push((cells, legal.reply().to_owned()));
            match legal.cells() {
                [only] => matching(only).for_each(|cell| add(vec![cell])),
                [from, to] => matching(from).for_each(|from| matching(to).for_each(|to| add(vec![from, to]))),
                _ => {}
            }
        }
        for (row, text) in
            (0_i64..).zip(&picture.board).filter(|_| !picture.click.is_empty() && !self.legal().is_empty())
        {
            for (column, _) in (0_i64..).zip(text.chars()).filter(|(_, glyph)| *glyph == '.') {
                let reply =
                    picture.click.replace("{row}", &row.to_string()).replace("{column}", &column.to_string());
                clicks.push((vec![[row, column]], reply));
            }
        }
        clicks
    }
}

fn arrow_key(reply: &str) -> Option<char> {
    ARROWS.iter().find(|(name, _)| reply.eq_ignore_ascii_case(name)).map(|(_, key)| *key)
}

fn write_block(out: &mut Vec<u8>, keyword: &str, texts: impl IntoIterator<Item = impl AsRef<str>>) {
    let mut rows = Vec::new();
    for text in texts {
        let text = text.as_ref();
        rows.extend(text.strip_suffix('\n').unwrap_or(text).split('\n').map(str::to_owned));
    }
    write_board(out, keyword, &rows);
}

impl Serialize for SeatView {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.fields().serialize(serializer)
    }
}

impl View for SeatView {
    fn settings(&self) -> Value {
        self.opening.settings.clone()
    }

    fn write_prompt(&self, out: &mut Vec<u8>) {
        self.write_fields(out);
        let legal = self.legal_moves();
        write_line(out, &format!("legal {}", legal.len()));
        legal.iter().for_each(|reply| write_line(out, reply));
        write_line(out, "go move");
    }

    /// Lists each legal reply once. The rules program may state a reply several times, once for each way to click it.
    /// A reply of several lines is written as one, with `\n` between them.
    fn legal_moves(&self) -> Vec<String> {
        let mut seen = BTreeSet::new();
        self.legal()
            .iter()
            .map(LegalMove::reply)
            .filter(|reply| seen.insert(*reply))
            .map(|reply| reply.replace('\n', "\\n"))
            .collect()
    }

    /// Draws the seat's picture. If there is no picture, the scene shows the view as text.
    fn scene(&self) -> Scene {
        let legend = &self.opening.position.legend;
        let Some(picture) = self.picture() else {
            let mut text = Vec::new();
            match self.position.view.is_some() || self.position.views.is_some() {
                true => self.write_fields(&mut text),
                false => text.extend(self.position.text_for(self.seat, true).bytes()),
            }
            let text = String::from_utf8_lossy(&text).into_owned();
            return Picture { text, ..Picture::default() }.scene(legend);
        };
        let mut scene = picture.scene(legend);
        let first_cells = self.legal().iter().filter_map(|legal| {
            let [row, column] = legal.cells().first()?;
            Some([(*row)?.into(), (*column)?.into()])
        });
        scene.highlight(first_cells.filter(|cell| !picture.last.contains(cell)).map(spot), Highlight::Legal);
        scene
    }

    fn request(&self) -> String {
        const SHOWN: usize = 8;
        let legal = self.legal_moves();
        match legal.len() {
            _ if !self.position.lists_all_moves() => {
                format!("Play a move, such as {}", joined(legal.iter().take(1), ""))
            }
            ..=SHOWN => format!("Play one of {}", legal.join(", ")),
            count => format!("Play one of {count} moves, such as {}", joined(&legal[..3], ", ")),
        }
    }

    fn tools(&self) -> Vec<Tool> {
        let clicks = self.clicks();
        let mut tools = Vec::new();
        let kinds = [
            (1, "Play", "Pick a cell.", PickMode::ChoicesOnly),
            (2, "Move", "Pick an outlined cell, and then where it goes.", PickMode::Free),
        ];
        for (picks, label, hint, manner) in kinds {
            let own: Vec<_> = clicks.iter().filter(|(cells, _)| cells.len() == picks).cloned().collect();
            let choices: Vec<Vec<Pick>> = own.iter().map(|(cells, _)| cells.clone()).collect();
            let reply = move |picked: &[Pick]| match own.iter().find(|(cells, _)| cells == picked) {
                Some((_, reply)) => Ok(reply.clone()),
                None => Err("no legal move is there".to_owned()),
            };
            if !choices.is_empty() {
                tools.push(Tool::new(label, hint, picks, reply).with_choices(manner, choices));
            }
        }
        let clickable: BTreeSet<&String> = clicks.iter().map(|(_, reply)| reply).collect();
        let mut others = self.legal_moves();
        others.retain(|reply| !clickable.contains(reply) || arrow_key(reply).is_some());
        if others.len() <= MOST_BUTTONS {
            for reply in others {
                let mut button = Tool::button(&reply, reply.clone());
                button.key = arrow_key(&reply);
                tools.push(button);
            }
        }
        tools
    }

    fn guide(&self) -> Option<Guide> {
        let (info, legend) = (&self.opening.info, &self.opening.position.legend);
        let symbols = legend
            .iter()
            .filter(|(_, symbol)| {
                symbol.owner.is_none_or(|owner| owner.index() < self.position.scores.count())
            })
            .filter_map(|(glyph, symbol)| Some((cell_of(*glyph, legend), symbol.meaning.clone()?)));
        let paragraphs = info.how_to_play.split("\n\n").filter(|paragraph| !paragraph.trim().is_empty());
        Some(Guide::new(&info.about, paragraphs, symbols, ["Pick a cell or a button, or type the move."]))
    }
}
