//! `referee verify`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use serde_json::json;

use super::exit::print;
use super::logs::open;
use crate::games::registry::Registry;
use crate::log::{self, End, RulesNotNamed, Start};
use crate::outside;
use crate::text::{counted, indented};
use crate::tournament::{Record, kept_logs};
use crate::visualizer::headline;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  referee verify game.jsonl\n  referee verify results --json")]
pub struct Verify {
    /// Logs, or - for stdin. A tournament's folder stands for its logs, which must also match its journal
    #[arg(default_value = "-", value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// The folder of the game, if its rules are a program of their own
    #[arg(long, value_name = "DIR")]
    game: Option<PathBuf>,
    /// Print each log's verdict as JSON
    #[arg(long)]
    json: bool,
}

impl Verify {
    pub fn run(self, mut games: Registry) -> Result<ExitCode> {
        if let Some(folder) = &self.game {
            outside::load_named(folder, &mut games)?;
        }
        if let [log] = &self.logs[..]
            && !self.json
            && !log.is_dir()
        {
            let (start, end) = verify(log, None, &games)?;
            print(&format!("Verified. {}\n", headline(&start, &end.outcome)))?;
            return Ok(ExitCode::SUCCESS);
        }
        let mut logs = Vec::new();
        for path in &self.logs {
            match path.is_dir() {
                true => logs.extend(kept_logs(path)?.into_iter().map(|(log, record)| (log, Some(record)))),
                false => logs.push((path.clone(), None)),
            }
        }
        ensure!(!logs.is_empty(), "no log was kept; run the tournament again with --logs all to get them");
        let (mut verdicts, mut text, mut failed) = (Vec::new(), String::new(), 0);
        for (path, record) in &logs {
            let name = path.display().to_string();
            verdicts.push(match verify(path, record.as_ref(), &games) {
                Ok((_, End { outcome, .. })) => {
                    json!({"log": name, "verified": true, "winner": outcome.winner, "ranks": outcome.ranks(), "scores": outcome.scores})
                }
                // All logs of a tournament have the same game, so the others would fail for the same reason.
                Err(error) if record.is_some() && error.is::<RulesNotNamed>() => return Err(error),
                Err(error) => {
                    failed += 1;
                    text += &indented(&format!("FAILED: {error:#}"), "");
                    json!({"log": name, "verified": false, "error": format!("{error:#}")})
                }
            });
        }
        text += &format!("Verified {} of {}.\n", logs.len() - failed, counted(logs.len(), "log"));
        print(&if self.json {
            format!("{}\n", json!({"verified": failed == 0, "logs": verdicts}))
        } else {
            text
        })?;
        Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn verify(path: &Path, record: Option<&Record>, games: &Registry) -> Result<(Start, End)> {
    let (start, end) = log::verify(open(path, games)?)?;
    ensure!(
        record
            .is_none_or(|record| record.seed == start.seed && record.is_same_game(&end.outcome, &end.digest)),
        "{} is a valid game, but not the one that the journal counts",
        path.display()
    );
    Ok((start, end))
}
