//! Reads a rubric's file, and names the line of each mistake in it.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde_json::Value;
use toml::Spanned;

use super::{COLUMNS, GivenTerms, Item, ItemKind, Rubric, key_of_item};
use crate::games::{Options, typed_form};
use crate::grading::version_1;
use crate::intake::PlayerSpec;
use crate::referee::{GameSpec, Lineup, Terms};
use crate::stats::Share;
use crate::text::{OsText, counted, line_at, parse_toml, quoted, unknown_name};
use crate::tournament::report::final_ranks;
use crate::workshop::check::{Check, Report};

const MAX_ITEMS: usize = 100;
const MAX_GAMES: u64 = 10_000;
const USUAL_GAMES: u64 = 10;
const MAX_POINTS: f64 = 1e6;
const LAYOUT: &str = "Each item begins with [[item]]. `game`, `seed`, `time`, `seats` and `late_penalty` go above the first. --print-rubric shows an example.";

type OptionTable = BTreeMap<String, Spanned<Value>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    game: Option<Spanned<String>>,
    seed: Option<Spanned<Value>>,
    time: Option<Spanned<Value>>,
    seats: Option<Spanned<usize>>,
    late_penalty: Option<Spanned<Value>>,
    #[serde(default)]
    options: OptionTable,
    #[serde(default)]
    item: Vec<Spanned<ItemTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ItemTable {
    name: Spanned<String>,
    points: Spanned<Value>,
    #[serde(default)]
    bonus: bool,
    pass: Option<Spanned<Value>>,
    above: Option<Spanned<Value>>,
    tournament: Option<Spanned<PathBuf>>,
    check: Option<Spanned<Names>>,
    against: Option<Spanned<Names>>,
    mean_score: Option<Spanned<Value>>,
    seats: Option<Spanned<usize>>,
    #[serde(alias = "map")]
    maps: Option<Spanned<Names>>,
    games: Option<Spanned<u64>>,
    #[serde(default)]
    options: OptionTable,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "write a name in quotes, or a list of them")]
enum Names {
    One(String),
    Several(Vec<String>),
}

impl Names {
    fn list(&self) -> &[String] {
        match self {
            Names::One(name) => std::slice::from_ref(name),
            Names::Several(names) => names,
        }
    }
}

struct RubricSource<'a> {
    path: &'a Path,
    text: &'a str,
}

impl Rubric {
    /// Parses a rubric and makes its opponents ready. It checks for every mistake that can be found without playing.
    pub fn parse(path: &Path, text: &str, given: GivenTerms, lineup: &mut Lineup) -> Result<Rubric> {
        let file: File = parse_toml(path, text).map_err(|problem| anyhow!("{problem}\n{LAYOUT}"))?;
        let source = RubricSource { path, text };
        let mut template = given.template.clone();
        if let Some(game) = file.game.as_ref().filter(|game| game.get_ref() != template.game.name()) {
            return Err(source.error(
                game,
                format!("this rubric is for {}, not {}", game.get_ref(), template.game.name()),
            ));
        }
        let given = GivenTerms { seed: given.seed.or(source.parsed(&file.seed)?), ..given };
        template.seed = given.secret.for_marking(given.seed);
        template.clock.time = given.time.or(source.parsed(&file.time)?).unwrap_or(template.clock.time);
        template.options = source.options(&file.options, &template)?.overridden_by(&given.template.options);
        let given = GivenTerms { seats: given.seats.or(source.seats(&file.seats, &template)?), ..given };
        let template = template.with_seats(given.seats).map_err(anyhow::Error::msg)?;
        ensure!(
            (1..=MAX_ITEMS).contains(&file.item.len()),
            "{}: a rubric has 1 to {MAX_ITEMS} tables headed [[item]]; --print-rubric shows one",
            path.display()
        );
        let mut items: Vec<Item> = Vec::new();
        for table in &file.item {
            let name = &table.get_ref().name;
            let is_same = |other: &str| other.eq_ignore_ascii_case(name.get_ref().trim());
            if is_same("") || COLUMNS.into_iter().any(is_same) || items.iter().any(|item| is_same(&item.name))
            {
                let problem = format!(
                    "{} is empty, or already the name of an item or a column; give this item another name",
                    quoted(name.get_ref())
                );
                return Err(source.error(name, problem));
            }
            items.push(source.item(table, &template, &given, lineup)?);
        }
        Ok(Rubric { items, late_penalty: source.parsed(&file.late_penalty)?, template })
    }
}

impl RubricSource<'_> {
    fn error<T>(&self, at: &Spanned<T>, problem: impl Display) -> anyhow::Error {
        anyhow!("{}, line {}: {problem:#}", self.path.display(), line_at(self.text, at.span().start))
    }

    /// Parses a value from the file in the same way as on the command line.
    fn parsed<T: std::str::FromStr<Err: Display>>(
        &self,
        value: &Option<Spanned<Value>>,
    ) -> Result<Option<T>> {
        let parse = |value: &Spanned<Value>| {
            typed_form(value.get_ref()).parse().map_err(|error| self.error(value, error))
        };
        value.as_ref().map(parse).transpose()
    }

    fn seats(&self, seats: &Option<Spanned<usize>>, template: &GameSpec) -> Result<Option<usize>> {
        let check = |seats: &Spanned<usize>| match template.game.info().check_seats(*seats.get_ref()) {
            Ok(()) => Ok(*seats.get_ref()),
            Err(problem) => Err(self.error(seats, format!("`seats`: {problem}"))),
        };
        seats.as_ref().map(check).transpose()
    }

    fn options(&self, table: &OptionTable, template: &GameSpec) -> Result<Options> {
        let mut options = Options::default();
        for (name, value) in table {
            options
                .set(&template.game.info().options, name, value.get_ref())
                .map_err(|problem| self.error(value, problem))?;
        }
        Ok(options)
    }

    fn item(
        &self,
        at: &Spanned<ItemTable>,
        common: &GameSpec,
        given: &GivenTerms,
        lineup: &mut Lineup,
    ) -> Result<Item> {
        let table = at.get_ref();
        let points = typed_form(table.points.get_ref())
            .parse()
            .ok()
            .filter(|points| (0.0..=MAX_POINTS).contains(points));
        let points = points.ok_or_else(|| {
            self.error(&table.points, format!("points are a number from 0 to {MAX_POINTS}, such as 2.5"))
        })?;
        let maps = match &table.maps {
            Some(maps) => maps.get_ref().list().iter().map(OsText::from).collect(),
            None => given.maps.clone(),
        };
        let template = GameSpec {
            options: common.options.overridden_by(&self.options(&table.options, common)?),
            map: maps.first().cloned(),
            in_series: table.check.is_none(),
            ..common.clone()
        };
        let seats = self.seats(&table.seats, common)?.or(given.seats);
        let template = template.with_seats(seats).map_err(|problem| self.error(at, problem))?;
        let is_solo = template.seats() == 1;
        if let Some(above) = table.above.as_ref().filter(|_| table.against.is_none() || table.pass.is_some())
        {
            bail!(self.error(above, "`above` goes with `against`, and not with `pass`"));
        }
        let above: Option<Share> = self.parsed(&table.above)?;
        if let Some(at) = table.above.as_ref().filter(|_| above.is_some_and(|it| it.fraction() >= 1.0)) {
            bail!(self.error(at, "no score is above 100%; for all or nothing, write pass = \"100%\""));
        }
        let kind = match (&table.check, &table.against, &table.mean_score) {
            _ if table.tournament.is_some() => self.ranks(at, &template)?,
            (Some(names), None, None) => match &table.games {
                Some(games) => {
                    bail!(self.error(games, "`games` goes with `against` or `mean_score`, not with `check`"))
                }
                None => ItemKind::Checks(self.checks(names, &template)?),
            },
            (None, Some(against), None) if is_solo => {
                bail!(self.error(
                    against,
                    "a solo game has nobody to play `against`; write mean_score = [LOW, HIGH]"
                ))
            }
            (None, None, Some(range)) if !is_solo => {
                let seats = counted(template.seats(), "seat");
                bail!(self.error(
                    range,
                    format!("`mean_score` is for a solo game, and this one has {seats}; use `against`")
                ))
            }
            (None, Some(_), None) | (None, None, Some(_)) => self.matches(table, &maps, &template, lineup)?,
            _ if is_solo => bail!(self.error(at, "an item has either `check`, `mean_score` or `tournament`")),
            _ => bail!(self.error(at, "an item has either `check`, `against` or `tournament`")),
        };
        let terms = Terms::of(&template, &maps, lineup).map_err(|error| match &table.maps {
            Some(maps) => self.error(maps, error),
            None => self.error(at, error),
        })?;
        let matches = match &kind {
            ItemKind::Match { opponents, games, .. } => Some((&opponents[..], *games)),
            ItemKind::Checks(_) | ItemKind::Rank(_) => None,
        };
        let key = key_of_item(&terms, &template, matches, lineup)?;
        let keys_in_version_1 = version_1::keys_of_item(&template, given.seed, &maps, matches, lineup)?;
        Ok(Item {
            name: table.name.get_ref().trim().to_owned(),
            points,
            is_bonus: table.bonus,
            pass: self.parsed(&table.pass)?,
            above,
            kind,
            template,
            key,
            keys_in_version_1,
        })
    }

    fn ranks(&self, at: &Spanned<ItemTable>, template: &GameSpec) -> Result<ItemKind> {
        match at.get_ref() {
            ItemTable {
                tournament: Some(folder),
                check: None,
                against: None,
                mean_score: None,
                games: None,
                pass: None,
                ..
            } => {
                let ranks = final_ranks(folder.get_ref(), template.game.name());
                Ok(ItemKind::Rank(ranks.map_err(|error| self.error(folder, error))?))
            }
            _ => bail!(
                self.error(at, "an item with `tournament` has only `name`, `points` and `bonus` beside it")
            ),
        }
    }

    fn checks(&self, names: &Spanned<Names>, template: &GameSpec) -> Result<Vec<Check>> {
        let (all, known): (Vec<Check>, Vec<String>) =
            Report::new(template).items.iter().map(|item| (item.check, item.name())).unzip();
        let wanted = names.get_ref().list();
        if wanted.is_empty() {
            bail!(self.error(names, "name at least one check, or write check = \"all\""));
        }
        if let Some(name) = wanted.iter().find(|name| *name != "all" && !known.contains(name)) {
            bail!(self.error(names, unknown_name("check", name, known.iter().map(String::as_str))));
        }
        let is_wanted = |known: &String| wanted.iter().any(|name| name == "all" || name == known);
        Ok(all.into_iter().zip(&known).filter(|(_, name)| is_wanted(name)).map(|(check, _)| check).collect())
    }

    fn matches(
        &self,
        table: &ItemTable,
        maps: &[OsText],
        template: &GameSpec,
        lineup: &mut Lineup,
    ) -> Result<ItemKind> {
        // Each map in turn gets one game in each seat.
        let seats = template.seats() as u64;
        let games_for_all_maps = seats * maps.len().max(1) as u64;
        let mut games = USUAL_GAMES.next_multiple_of(seats).max(games_for_all_maps);
        if let Some(given) = &table.games {
            games = *given.get_ref();
            let fewest = games_for_all_maps - seats + 1;
            if !(fewest..=MAX_GAMES).contains(&games) {
                bail!(self.error(
                    given,
                    format!("`games` must be from {fewest} to {MAX_GAMES}, so that every map is played")
                ));
            }
        }
        let opponents =
            table.against.as_ref().map(|against| self.opponents(against, template, lineup)).transpose()?;
        let mean_score = table.mean_score.as_ref().map(|range| self.mean_score(range, table)).transpose()?;
        Ok(ItemKind::Match {
            opponents: opponents.unwrap_or_default(),
            mean_score,
            maps: maps.to_vec(),
            games,
        })
    }

    fn opponents(
        &self,
        against: &Spanned<Names>,
        template: &GameSpec,
        lineup: &mut Lineup,
    ) -> Result<Vec<PlayerSpec>> {
        let opponents: Vec<PlayerSpec> = against.get_ref().list().iter().map(PlayerSpec::parse).collect();
        template
            .check_opponents(opponents.len())
            .map_err(|problem| self.error(against, format!("`against` {problem}")))?;
        for opponent in &opponents {
            lineup.admit(opponent, template).map_err(|error| self.error(against, error))?;
        }
        Ok(opponents)
    }

    fn mean_score(&self, range: &Spanned<Value>, table: &ItemTable) -> Result<[f64; 2]> {
        if let Some(pass) = &table.pass {
            bail!(self.error(
                pass,
                "`pass` counts wins. For all or nothing, give `mean_score` the same number twice"
            ));
        }
        let numbers = <[f64; 2]>::deserialize(range.get_ref()).ok().filter(|[none, all]| none <= all);
        numbers.ok_or_else(|| {
            self.error(
                range,
                "`mean_score` has the mean that gets no points, and then the higher one that gets them all, such as [1000, 20000]",
            )
        })
    }
}
