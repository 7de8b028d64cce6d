//! Everything outside a player's own files that it plays with. A result stands only while these stay the same.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::installed::InstalledPrograms;
use super::packages::{InstalledPackages, install};
use super::{Player, PlayerSpec};
use crate::process::Sandbox;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Environment {
    /// The packages that gridref installed for the player. The field's stored name cannot be that of a program.
    #[serde(rename = "listed packages", default, skip_serializing_if = "Option::is_none")]
    packages: Option<InstalledPackages>,
    #[serde(flatten)]
    programs: InstalledPrograms,
}

impl Environment {
    /// Returns the environment of `player`, as a program in `sandbox` would find it. `ready` is the prepared player, if
    /// it has been prepared.
    pub fn of_player(
        player: &PlayerSpec,
        ready: Option<&Player>,
        sandbox: Option<&Sandbox>,
    ) -> Result<Environment> {
        let packages = ready.and_then(|ready| ready.program.as_ref()?.packages.installed.clone());
        Ok(Environment { packages, programs: InstalledPrograms::of_player(player, sandbox)? })
    }

    /// Lists the packages that were installed for the player, with their versions.
    pub fn packages(&self) -> &[String] {
        self.packages.as_ref().map_or(&[], |packages| &packages.versions)
    }

    /// Says what has changed, if anything has. A list that cannot be installed now does not count.
    pub fn change(&self, sandbox: Option<&Sandbox>) -> Result<Option<String>> {
        if let Some(program) = self.programs.changed_program(sandbox)? {
            return Ok(Some(format!("`{program}` or its packages have changed")));
        }
        let Some(was) = &self.packages else { return Ok(None) };
        let has_changed = install(&was.list)?.is_ok_and(|now| now.versions != was.versions);
        Ok(has_changed.then(|| "its list of packages now gives other versions".to_owned()))
    }
}
