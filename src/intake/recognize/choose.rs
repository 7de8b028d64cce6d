//! Chooses the player among a submission's programs. If two are equally likely, that is an error and not a guess.

use anyhow::{Result, anyhow, bail};

use super::candidate::{Kind, is_foreign};
use super::languages::{LANGUAGES, is_source_file};
use super::{Candidate, makefile};
use crate::intake::bot_toml::BotToml;
use crate::intake::tree::{Tree, is_document};
use crate::text::{counted, indented, joined};

const SHOWN: usize = 6;

/// Every program that could be the player, the likeliest first.
pub fn candidates(tree: &Tree) -> Vec<Candidate> {
    let mut all: Vec<Candidate> = LANGUAGES.iter().flat_map(|language| language.candidates(tree)).collect();
    // A file that is handed in alone is the player, whatever it is called.
    all.retain(|candidate| candidate.can_be_player() || tree.files.len() == 1);
    all.sort_by_key(|candidate| std::cmp::Reverse(candidate.evidence));
    // Two build files may make the same program.
    all.dedup_by(|later, earlier| later.path == earlier.path);
    all
}

/// Returns the most likely player. It is an error if there is no candidate, or if several are equally likely.
pub fn choose(tree: &Tree) -> Result<Candidate> {
    choose_among(contenders(tree, None)?)
}

/// Works like [`choose`], for a list that [`contenders`] has made.
pub fn choose_among(mut all: Vec<Candidate>) -> Result<Candidate> {
    let best = all[0].evidence;
    all.retain(|candidate| candidate.evidence == best);
    if all.len() == 1 { Ok(all.remove(0)) } else { Err(undecided(&all)) }
}

/// Whether `other` could be the player, if the likelier `best` turns out not to be.
///
/// A test or an old version never could. If it were tried, it would hide the real player's bug and be marked in its
/// place. Nor could a loose source of a project, or a program that was built from the sources.
fn is_rival(other: &Candidate, best: &Candidate) -> bool {
    let (own, likeliest) = (other.evidence, best.evidence);
    let is_script_beside_project =
        likeliest.kind == Kind::Project && own.kind == Kind::Source && other.build.is_none();
    own.is_plainly_named == likeliest.is_plainly_named
        && own.has_game_extension == likeliest.has_game_extension
        && !other.is_library
        && (own.kind == likeliest.kind || is_script_beside_project && own.reads_input)
}

/// Lists the likeliest program, and then the others that could be the player. It is an error if there is none.
/// `program` is a pattern for the player's name, if the game has one. If any program has such a name, only those count.
pub fn contenders(tree: &Tree, program: Option<&str>) -> Result<Vec<Candidate>> {
    let mut all = candidates(tree);
    let pattern = program.and_then(|pattern| glob::Pattern::new(pattern).ok());
    let is_named = |candidate: &Candidate| {
        let name = candidate.path.file_name().unwrap_or_default().to_string_lossy();
        pattern.as_ref().is_some_and(|pattern| pattern.matches(&name)) && candidate.evidence.is_plainly_named
    };
    // A project that is recognized is built in its own way, which can fetch its packages.
    if !all.iter().any(|candidate| candidate.evidence.kind == Kind::Project) {
        all.splice(..0, pattern.as_ref().and_then(|pattern| makefile::program_named(tree, pattern)));
        all.dedup_by(|later, earlier| later.path == earlier.path);
    }
    if all.iter().any(is_named) {
        all.retain(is_named);
    }
    let Some(best) = all.first().cloned() else {
        let more = if tree.files.len() > SHOWN { ", ..." } else { "" };
        let held = match tree.files.len() {
            0 => "it is empty".to_owned(),
            _ => format!(
                "it holds {}{more}",
                joined(tree.files.iter().take(SHOWN).map(|file| file.display()), ", ")
            ),
        };
        if tree.files.iter().all(|file| is_document(file)) && !tree.files.is_empty() {
            bail!(
                "no player was recognized in it, only documents ({held}). Hand in the program's source code"
            );
        }
        bail!(
            "it has no bot.toml, and no player was recognized in it ({held}). If it holds one, add that file with a line such as: command = \"./bot\""
        );
    };
    all.retain(|candidate| candidate.evidence == best.evidence || is_rival(candidate, &best));
    Ok(all)
}

/// Makes the error that lists programs between which nothing decides.
pub fn undecided(all: &[Candidate]) -> anyhow::Error {
    let mut message = format!(
        "{} are equally likely to be the player. Add a bot.toml that names one:\n",
        counted(all.len(), "program")
    );
    for candidate in all.iter().take(SHOWN) {
        message += &format!("  for {}:\n", candidate.path.display());
        message += &indented(&BotToml::from(candidate).to_text(), "    ");
    }
    anyhow!("{}", message.trim_end())
}

impl From<&Candidate> for BotToml {
    fn from(candidate: &Candidate) -> BotToml {
        BotToml::recognized(&candidate.directory, candidate.build.clone(), candidate.command.clone())
    }
}

/// Whether any of the submission's own source files contains any of these words.
pub fn mentions(tree: &Tree, words: &[&str]) -> bool {
    tree.files
        .iter()
        .filter(|path| is_source_file(path) && !is_foreign(path))
        .map(|path| tree.text(path))
        .any(|text| words.iter().any(|word| text.contains(word)))
}
