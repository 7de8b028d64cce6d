//! People who play at the terminal. Several people share one console, because they share one keyboard.

use std::collections::VecDeque;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::games::scene::Scene;
use crate::games::{GameInProgress, Seat, View};
use crate::log::Response;
use crate::text::{self, Lines, indented, lock};

const MAX_LINE: usize = 64 << 10;
/// The most sequence files that one typed line may open. Files that name each other many times could otherwise add up
/// to a huge number of commands.
const MAX_SEQUENCES: u32 = 1000;
const COMMANDS: [&str; 6] = ["board", "moves", "help", "rules", "sequence", "quit"];
const COMMANDS_HELP: &str =
    "Also: board, moves (list the legal ones), help, sequence FILE (run the commands in a file), quit.";

#[derive(Clone)]
pub struct Console(Arc<Mutex<Terminal>>);

struct Terminal {
    keyboard: Lines,
    screen: Box<dyn Write + Send>,
    /// Draws a scene as text. `None` for a bare console, which shows nothing and passes on every line unchecked.
    draw: Option<fn(&Scene) -> String>,
    /// The commands still to run, each with the chain of sequence files that it came from.
    queued: VecDeque<(String, Arc<[PathBuf]>)>,
    /// Sequence files opened since a line was last typed.
    sequences: u32,
}

impl Console {
    pub fn new(screen: Box<dyn Write + Send>, draw: Option<fn(&Scene) -> String>) -> Console {
        let keyboard = match io::stdin().is_terminal() {
            true => Lines::from_utf8(io::stdin(), MAX_LINE),
            false => Lines::new(io::stdin(), MAX_LINE),
        };
        Console(Arc::new(Mutex::new(Terminal {
            keyboard,
            screen,
            draw,
            queued: VecDeque::new(),
            sequences: 0,
        })))
    }

    /// Blocks until the person gives a legal move or leaves. No clock runs meanwhile.
    pub fn ask(&self, game: &GameInProgress, seat: Seat) -> Response {
        let mut terminal = lock(&self.0);
        match terminal.draw {
            Some(draw) => terminal.converse(game, seat, draw).map_or(Response::Resigned, Response::from),
            None => terminal.typed().unwrap_or_default().into(),
        }
    }
}

impl Terminal {
    fn converse(&mut self, game: &GameInProgress, seat: Seat, draw: fn(&Scene) -> String) -> Option<String> {
        let view = game.view(seat);
        let board = view.drawing().unwrap_or_else(|| draw(&view.scene()));
        let recap = view.recap().map(|recap| recap + "\n").unwrap_or_default();
        self.say(&format!("\n{recap}{board}"));
        if let (Some(give_up), None) = (game.info().give_up, view.any_legal_move()) {
            self.say(&format!("Player {seat} has no legal move.\n"));
            return Some(give_up.to_owned());
        }
        if game.turn(seat) == 1 {
            self.say("Type `help` for the rules.\n");
        }
        loop {
            self.say(&format!("Player {seat}. {}: ", view.request()));
            let (command, chain) = self.next_command(game.info().verbs)?;
            let (verb, argument) = command.split_once([' ', '\t', ',']).unwrap_or((&command, ""));
            let answer = match &*verb.to_lowercase() {
                "" => continue,
                "quit" | "resign" => return None,
                "board" => {
                    self.say(&board);
                    continue;
                }
                "help" | "rules" | "?" => format!("{}\n{COMMANDS_HELP}", game.info().how_to_play),
                "moves" => list_moves(&*view),
                "sequence" => match self.queue_file(argument.trim(), &chain, game.info().verbs) {
                    Ok(()) => continue,
                    Err(error) => format!("Refused: {error:#}."),
                },
                _ => match (view.answer(&command), game.check_reply(seat, &command)) {
                    (Some(answer), _) => answer,
                    (None, Err(reason)) => format!("Refused: {reason}."),
                    (None, Ok(())) => return Some(command),
                },
            };
            self.say(&indented(&answer, ""));
        }
    }

    fn say(&mut self, text: &str) {
        // Ignore write errors, so that a person who cannot be shown the board can still quit.
        self.screen.write_all(text.as_bytes()).and_then(|()| self.screen.flush()).ok();
    }

    fn typed(&mut self) -> Option<String> {
        match self.keyboard.next_line() {
            Ok(line) => line.map(|line| line.text),
            Err(error) => {
                logging::warn!("stdin: {error}");
                None
            }
        }
    }

    fn next_command(&mut self, verbs: &[&str]) -> Option<(String, Arc<[PathBuf]>)> {
        if let Some((command, chain)) = self.queued.pop_front() {
            self.say(&indented(&command, ""));
            return Some((command, chain));
        }
        self.sequences = 0;
        let Some(line) = self.typed() else {
            self.say("\n");
            return None;
        };
        self.queued.extend(split_commands(&line, verbs).into_iter().map(|command| (command, Arc::default())));
        Some(self.queued.pop_front().unwrap_or_default())
    }

    fn queue_file(&mut self, name: &str, chain: &[PathBuf], verbs: &[&str]) -> anyhow::Result<()> {
        anyhow::ensure!(!name.is_empty(), "name the file: sequence FILE");
        let name = Path::new(name.trim_matches(['"', '\'']));
        let beside_parent = chain.last().and_then(|parent| Some(parent.parent()?.join(name)));
        let path = beside_parent.filter(|path| path.exists() && !name.exists()).unwrap_or(name.to_owned());
        let text = text::read(&path)?;
        let path = path.canonicalize().unwrap_or(path);
        anyhow::ensure!(!chain.contains(&path), "{} includes itself", name.display());
        self.sequences += 1;
        anyhow::ensure!(self.sequences <= MAX_SEQUENCES, "more than {MAX_SEQUENCES} sequence files in a row");
        let chain: Arc<[PathBuf]> = chain.iter().cloned().chain([path]).collect();
        let commands: Vec<String> = text.lines().flat_map(|line| split_commands(line, verbs)).collect();
        for command in commands.into_iter().rev() {
            self.queued.push_front((command, Arc::clone(&chain)));
        }
        Ok(())
    }
}

/// Splits a line into commands. A comma or semicolon ends a command only if the next word is a command's name.
fn split_commands(line: &str, verbs: &[&str]) -> Vec<String> {
    let mut commands: Vec<Vec<&str>> = Vec::new();
    for part in line.split([',', ';']).filter(|part| !part.trim().is_empty()) {
        let word = part.split_whitespace().next().unwrap_or_default();
        let begins = verbs.iter().chain(&COMMANDS).any(|verb| verb.eq_ignore_ascii_case(word));
        match commands.last_mut() {
            Some(command) if !begins => command.push(part),
            _ => commands.push(vec![part]),
        }
    }
    commands.iter().map(|parts| parts.join(" ").split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

fn list_moves(view: &dyn View) -> String {
    const SHOWN: usize = 40;
    let moves = view.legal_moves();
    match moves.len() {
        ..=SHOWN => moves.join(", "),
        count => format!("{} and {} more", moves[..SHOWN].join(", "), count - SHOWN),
    }
}
