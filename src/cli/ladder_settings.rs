//! `referee ladder init` and `referee ladder set`, which choose a ladder's settings.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::args::split_maps;
use super::exit::usage_error;
use super::game_args::GameChoice;
use super::ladder_args::{Init, Set, SettingsArgs};
use crate::bots;
use crate::intake::PlayerSpec;
use crate::ladder::{Change, Ladder, Settings, is_ladder};
use crate::referee::{Authors, FileCache, GameSpec, Lineup, Span, Terms};
use crate::stats::Anchor;
use crate::text::{self, OsText, unknown_name};

const USUAL_ANCHOR: f64 = 1000.0;
const LARGEST_PAGE: usize = 256 << 10;
/// The options that `--unset` takes, besides the game's own.
const CAN_BE_UNSET: [&str; 7] =
    ["map", "requirements", "page", "anchor", "legal-moves", "lenient-build", "private-rules"];

/// Puts the ladder's own game after the folder in a `ladder set` command, unless the command names a game there. The
/// game's options can then be parsed as they are for `init`.
pub fn with_game_of_ladder(mut words: Vec<OsText>) -> Result<Vec<OsText>> {
    let mut plain = (0..).zip(&words).skip(1).filter(|(_, word)| word.as_os_str() != "--json");
    let mut is_next = |name: &str| plain.next().is_some_and(|(_, word)| word.as_os_str() == name);
    let is_set = is_next("ladder") && is_next("set");
    let Some((place, _)) = plain.find(|(_, word)| is_set && is_ladder(word)) else { return Ok(words) };
    if words[place + 1..].iter().any(|word| crate::outside::is_game_folder(word))
        || words.get(place + 1).is_some_and(|word| !word.bytes().starts_with(b"-"))
    {
        return Ok(words);
    }
    let ladder = Ladder::open(&words[place])?;
    ladder.adopt_rules()?;
    let settings = ladder.settings()?;
    words.insert(
        place + 1,
        ladder.rules_copy(&settings).map_or_else(|| settings.terms.game.clone().into(), OsText::from),
    );
    Ok(words)
}

/// Works out the settings of a new ladder.
pub fn for_init(Init { at, settings: args }: &Init, game: &GameChoice) -> Result<Change> {
    let template = GameSpec { in_series: true, ..args.shared.spec(game, Authors::Class)? };
    let lineup = Lineup::new(&template, Span::Series, Authors::Class, Some(&at.folder))?;
    let settings = Settings::new(Terms::of(&template, &split_maps(&args.map), &lineup)?, template.seed);
    complete(settings, None, args, &template, lineup)
}

/// Works out a ladder's settings after `ladder set`. What the command does not name stays as it is.
pub fn for_set(
    Set { at, settings: args, unset }: &Set,
    ladder: &Ladder,
    game: Option<&GameChoice>,
) -> Result<Change> {
    let (mut settings, mut page) = (ladder.settings()?, ladder.page()?);
    let Some(game) = game.filter(|game| game.entry.name() == settings.terms.game) else {
        bail!("this ladder plays {}. Another game needs a new ladder", settings.terms.game)
    };
    for name in unset {
        take_back(name.trim_start_matches('-'), &mut settings, &mut page, game)?;
    }
    let before = &settings.terms;
    let options = before.options.overridden_by(&game.options);
    for flag in options.flags().iter().map(OsText::to_string) {
        let name = flag.trim_start_matches('-').split('=').next().unwrap_or_default();
        let is_known = game.entry.info().options.iter().any(|option| option.name == name);
        ensure!(is_known, "the new rules have no option --{name}; add --unset {name}");
    }
    let template = GameSpec { options, ..before.template(&game.entry, settings.seed) };
    let template = template.with_seats(args.shared.seats.or(Some(before.seats)));
    let template = template.map_err(|problem| usage_error(format!("--seats: {problem}")))?;
    let template = args.shared.applied_to(template, Authors::User)?;

    // The ladder has its own text of each file. A file is read again only if this command names it.
    let (maps, flags) = (split_maps(&args.map), game.options.flags());
    let is_named = |path: &OsText| {
        maps.contains(path) || flags.iter().any(|flag| flag.bytes().ends_with(path.prefixed("=").bytes()))
    };
    let mut lineup = Lineup::new(&template, Span::Series, Authors::Class, Some(&at.folder))?;
    lineup.files =
        FileCache::holding(before.files.iter().filter(|(path, _)| !is_named(path)).cloned().collect());
    let terms = Terms::of(&template, if maps.is_empty() { &before.maps } else { &maps }, &lineup)?;
    complete(Settings { terms, seed: template.seed, ..settings }, page, args, &template, lineup)
}

fn take_back(
    name: &str,
    settings: &mut Settings,
    page: &mut Option<String>,
    game: &GameChoice,
) -> Result<()> {
    let own = || game.entry.info().options.iter().map(|option| &*option.name);
    match name {
        "map" => settings.terms.maps.clear(),
        "requirements" => settings.terms.requirements = None,
        "page" => *page = None,
        "anchor" => settings.anchors.clear(),
        "legal-moves" => settings.terms.legal_moves = false,
        "lenient-build" => settings.terms.lenient_build = false,
        "private-rules" => settings.has_private_rules = false,
        _ if settings.terms.options.remove(name).is_some() || own().any(|option| option == name) => {}
        _ => {
            let problem = unknown_name("option", name, CAN_BE_UNSET.into_iter().chain(own()));
            return Err(usage_error(format!("--unset: {problem}")));
        }
    }
    Ok(())
}

/// Applies the options that `init` and `set` share, to `settings` that have their terms already.
fn complete(
    mut settings: Settings,
    page: Option<String>,
    args: &SettingsArgs,
    template: &GameSpec,
    mut lineup: Lineup,
) -> Result<Change> {
    let game = &template.game;
    let with_prefix = |name: &str| format!("builtin:{}", name.trim_start_matches("builtin:"));
    if template.seats() == 1 && !args.anchor.is_empty() {
        return Err(usage_error("--anchor fixes an Elo, and a solo game has none"));
    }
    if !args.anchor.is_empty() || template.seats() == 1 {
        settings.anchors =
            args.anchor.iter().map(|anchor| Anchor { id: with_prefix(&anchor.id), ..*anchor }).collect();
    }
    if template.seats() > 1 && settings.anchors.is_empty() {
        settings.anchors.push(Anchor { id: with_prefix(game.default_player()), elo: USUAL_ANCHOR });
    }
    let mut builtins: Vec<String> = bots::usual_opponents(game).into_iter().map(with_prefix).collect();
    builtins.extend(settings.anchors.iter().map(|anchor| anchor.id.clone()));
    builtins.sort();
    builtins.dedup();
    for id in &builtins {
        lineup.admit(&PlayerSpec::parse(id), template).context("a ladder is anchored on built-in players")?;
    }
    settings.game_folder = game.folder().map(|folder| folder.canonicalize()).transpose()?.map(OsText::from);
    settings.max_log_bytes = args.max_logs.map_or(settings.max_log_bytes, |size| size.0);
    settings.max_build_bytes = args.max_build.map_or(settings.max_build_bytes, |size| size.0);
    settings.shows_ids = args.names.shows_ids().unwrap_or(settings.shows_ids);
    settings.has_private_rules |= args.private_rules;
    let trial = lineup.first_position(&settings.terms.template(game, template.seed))?.settings;
    Ok(Change { settings, builtins, trial, page: args.page.as_deref().map(read_page).transpose()?.or(page) })
}

fn read_page(path: &Path) -> Result<String> {
    let page = text::read(path)?;
    ensure!(
        page.len() <= LARGEST_PAGE,
        "{} is too long; a page may have {} KiB",
        path.display(),
        LARGEST_PAGE >> 10
    );
    Ok(page)
}
