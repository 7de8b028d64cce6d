//! Extracts a player's drawings from its stderr as the bytes arrive.

use crate::games::drawing::{Canvas, Drawing};

const LONGEST_LINE: usize = 64 << 10;
const TURN_CAP: usize = 1 << 20;
const GAME_CAP: usize = 16 << 20;
/// Each drawing counts for at least this much, which is about what it takes in the log.
const LEAST_SIZE: usize = 80;

pub struct DrawingParser {
    canvas: Canvas,
    drawings: Vec<Drawing>,
    /// An unfinished line that may be part of a drawing.
    line: Vec<u8>,
    is_mid_line: bool,
    /// A heat layer that lacks rows, and its text so far.
    heat: Option<(Drawing, Vec<u8>)>,
    used_this_turn: usize,
    used: usize,
    has_overflowed: bool,
}

impl DrawingParser {
    pub fn new(canvas: Canvas) -> DrawingParser {
        DrawingParser {
            canvas,
            drawings: Vec::new(),
            line: Vec::new(),
            is_mid_line: false,
            heat: None,
            used_this_turn: 0,
            used: 0,
            has_overflowed: false,
        }
    }

    /// Collects the drawings in `bytes`, and passes all other text to `rest`, in order.
    pub fn filter(&mut self, bytes: &[u8], rest: &mut impl FnMut(&[u8])) {
        if self.line.is_empty() && self.heat.is_none() && !bytes.contains(&b'@') {
            self.is_mid_line = !bytes.ends_with(b"\n");
            return rest(bytes);
        }
        for part in bytes.split_inclusive(|&byte| byte == b'\n') {
            let may_begin = !self.is_mid_line && (part[0] == b'@' || self.heat.is_some());
            self.is_mid_line = !part.ends_with(b"\n");
            if self.line.is_empty() && !may_begin {
                rest(part);
                continue;
            }
            self.line.extend_from_slice(part);
            if self.line.len() > LONGEST_LINE {
                self.give_back(rest);
            } else if !self.is_mid_line {
                let line = std::mem::take(&mut self.line);
                self.take_line(line, rest);
            }
        }
    }

    fn take_line(&mut self, line: Vec<u8>, rest: &mut impl FnMut(&[u8])) {
        let text = String::from_utf8_lossy(&line);
        if let Some((Drawing::Heat { values, .. }, so_far)) = &mut self.heat
            && so_far.len() <= TURN_CAP
            && self.canvas.add_row(values, &text)
        {
            so_far.extend_from_slice(&line);
            let cells = values.len();
            if let Some((heat, text)) = self.heat.take_if(|_| cells == self.canvas.rows * self.canvas.columns)
            {
                self.keep(heat, text.len(), rest);
            }
            return;
        }
        self.give_back(rest);
        match self.canvas.parse(&text) {
            Some(heat @ Drawing::Heat { .. }) => self.heat = Some((heat, line)),
            Some(drawing) => self.keep(drawing, line.len(), rest),
            None => rest(&line),
        }
    }

    fn keep(&mut self, drawing: Drawing, size: usize, rest: &mut impl FnMut(&[u8])) {
        let size = size.max(LEAST_SIZE);
        if self.used_this_turn + size <= TURN_CAP && self.used + size <= GAME_CAP {
            self.used_this_turn += size;
            self.used += size;
            self.drawings.push(drawing);
        } else if !std::mem::replace(&mut self.has_overflowed, true) {
            rest(b"[drawings beyond 1 MiB a turn, or 16 MiB a game, are left out]\n");
        }
    }

    /// Passes any unfinished drawing to `rest` as ordinary stderr.
    pub fn give_back(&mut self, rest: &mut impl FnMut(&[u8])) {
        if let Some((_, text)) = self.heat.take() {
            rest(&text);
        }
        rest(&std::mem::take(&mut self.line));
    }

    pub fn take_turn(&mut self) -> Vec<Drawing> {
        self.used_this_turn = 0;
        std::mem::take(&mut self.drawings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::drawing::CellNotation;

    #[test]
    fn drawings_come_out_and_the_rest_stays_however_the_stream_is_cut() {
        let drawn = ["@mark 0 -1 1 a b\r\n", "@heat h\n1 2\n3 . inf\n5, 6\n", "@value my score -1.5\n"];
        let plain =
            ["x @mark 0 0 0\n@mark 1 1 1\n", "@heat short\n1 2\n3\n@value nan NaN\n", "1 2\n@heat cut\n1"];
        let stream: String =
            drawn.iter().zip(plain).map(|(drawn, plain)| format!("{drawn}{plain}")).collect();
        for size in [1, 7, 1000] {
            let mut sketch =
                DrawingParser::new(Canvas { board: 0, rows: 3, columns: 3, notation: CellNotation::Cube });
            let mut rest = Vec::new();
            let mut keep = |bytes: &[u8]| rest.extend_from_slice(bytes);
            stream.as_bytes().chunks(size).for_each(|chunk| sketch.filter(chunk, &mut keep));
            sketch.give_back(&mut keep);
            assert_eq!(String::from_utf8(rest).unwrap(), plain.concat());
            let expected = serde_json::json!([
                {"kind": "mark", "cell": {"board": 0, "row": 0, "column": 1}, "text": "a b"},
                {"kind": "heat", "name": "h", "board": 0, "values": [null, 1.0, 2.0, 3.0, null, null, 5.0, 6.0, null]},
                {"kind": "value", "name": "my score", "value": -1.5},
            ]);
            assert_eq!(serde_json::json!(sketch.take_turn()), expected);
        }
    }
}
