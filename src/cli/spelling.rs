//! Scans the command line once before clap parses it, to handle two things that clap cannot express.
//!
//! First, the original programs spell long options with one dash, as in `-p1` and `-ability1`. Second, a game's folder
//! may be given in place of a game's name, but its options are not known until the folder has been read.

use clap::{Arg, Command};

use super::game_args::GAME;
use crate::text::OsText;

pub struct Respelt {
    /// The command line, with two dashes before each long option.
    pub words: Vec<OsText>,
    /// The place in `words` at which the command expects a game, if it does.
    pub game_place: Option<usize>,
}

/// Adds a second dash to each word that names a long option of the subcommand that it follows. Option values and all
/// words after `--` are not changed.
pub fn respell(command: &Command, arguments: Vec<OsText>) -> Respelt {
    let (mut current, mut positionals_seen, mut game_place) = (command, 0, None);
    // Track the global options by hand. Clap passes them to subcommands only when it builds those, and building the
    // whole tree takes a millisecond.
    let mut options: Vec<&Arg> = command.get_arguments().collect();
    let mut words = arguments.into_iter();
    let mut respelt: Vec<OsText> = words.next().into_iter().collect();
    while let Some(word) = words.next() {
        let text = word.to_string();
        if text == "--" {
            respelt.push(word);
            break;
        }
        let Some(flag) = text.strip_prefix('-') else {
            if game_place.is_none() && expects_game(current, positionals_seen) {
                game_place = Some(respelt.len());
            }
            positionals_seen += 1;
            if let Some(subcommand) = current.find_subcommand(&text) {
                (current, positionals_seen) = (subcommand, 0);
                options.retain(|arg| arg.is_global_set());
                options.extend(subcommand.get_arguments());
            }
            respelt.push(word);
            continue;
        };
        let name = flag.trim_start_matches('-').split('=').next().unwrap_or_default();
        let long = options.iter().copied().find(|arg| is_long_name(arg, name));
        let is_long = long.is_some() || ["help", "version"].contains(&name);
        let short = options
            .iter()
            .copied()
            .find(|arg| arg.get_short().is_some_and(|short| flag == short.to_string()));
        respelt.push(if is_long && !flag.starts_with('-') { word.prefixed("-") } else { word });
        let takes_next_word = |arg: &Arg| arg.get_action().takes_values() && !arg.is_require_equals_set();
        if !text.contains('=') && long.or(short).is_some_and(takes_next_word) {
            respelt.extend(words.next());
        }
    }
    respelt.extend(words);
    Respelt { words: respelt, game_place }
}

/// Whether the next positional word names a game, when `command` has already had `positionals_seen` such words.
fn expects_game(command: &Command, positionals_seen: usize) -> bool {
    match command.get_positionals().nth(positionals_seen) {
        Some(positional) if positional.get_id() == GAME => true,
        // A required word, such as a ladder's folder, comes before the game.
        Some(positional) if positional.is_required_set() => false,
        _ => command.get_subcommand_value_name() == Some(GAME),
    }
}

fn is_long_name(arg: &Arg, name: &str) -> bool {
    arg.get_long() == Some(name) || arg.get_all_aliases().is_some_and(|aliases| aliases.contains(&name))
}
