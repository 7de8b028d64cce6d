//! `referee import`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::exit::print;
use crate::intake::{ImportStatus, import};
use crate::text::{aligned, counted, indented};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  referee import submissions.zip --out bots\n  referee import late/student7.zip --out bots"
)]
pub struct Import {
    /// A course site's download, a folder of submissions, or single submissions
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// Where each submission gets a folder. One that is there already is kept in DIR/.replaced
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
}

impl Import {
    pub fn run(self) -> Result<ExitCode> {
        let imported = import(&self.sources, &self.out)?;
        if self.json {
            print(&format!("{}\n", serde_json::to_string_pretty(&imported)?))?;
            return Ok(ExitCode::SUCCESS);
        }
        let mut rows = Vec::new();
        let mut problems = String::new();
        for one in &imported {
            let (status, usual) = match one.status {
                ImportStatus::New => ("new", "cannot play; see below"),
                ImportStatus::Unchanged => ("unchanged", "cannot play; see below"),
                ImportStatus::Replaced => ("replaced", "cannot play; see below"),
                ImportStatus::Older => ("older", "cannot play"),
                ImportStatus::Skipped => ("skipped", "not a submission"),
            };
            rows.push(vec![
                one.id.clone(),
                format!("{status}{}", if one.late { ", late" } else { "" }),
                one.player.clone().unwrap_or(usual.to_owned()),
            ]);
            if let Some(error) = one.error.as_ref().filter(|_| one.status != ImportStatus::Older) {
                problems += &indented(&format!("\n{}: {error}", one.id), "");
            }
        }
        if imported.iter().any(|one| one.status == ImportStatus::Replaced) {
            problems += &format!("\nWhat was replaced is in {}.\n", self.out.join(".replaced").display());
        }
        if imported.iter().any(|one| one.status == ImportStatus::Older) {
            problems += "\nWork marked `older` was imported before and then replaced, so the newer work stays. To go back to it, move that student's folder away and import again.\n";
        }
        let count = imported.iter().filter(|one| one.status != ImportStatus::Skipped).count();
        print(&format!(
            "{}{problems}\n{} imported into {}.\n",
            aligned(&rows, &[0, 1, 2]),
            counted(count, "submission"),
            self.out.display()
        ))?;
        Ok(ExitCode::SUCCESS)
    }
}
