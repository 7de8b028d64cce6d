//! The table `ladder`, whose one row holds what concerns the whole ladder.

use anyhow::Result;

use super::Store;
use crate::pages::ladder::LadderState;

impl Store {
    pub fn insert_ladder(&self, settings_json: &str) -> Result<()> {
        self.change("INSERT INTO ladder (settings) VALUES (?)", [settings_json])
    }

    /// The settings, with the season and the revision that they belong to.
    pub fn settings_json(&self) -> Result<Option<(String, u32, u32)>> {
        self.row("SELECT settings, season, revision FROM ladder", [], |row| row.try_into())
    }

    pub fn revision(&self) -> Result<u32> {
        self.value("SELECT revision FROM ladder", [])
    }

    pub fn raise_revision(&self) -> Result<()> {
        self.change("UPDATE ladder SET revision = revision + 1", [])
    }

    /// The teacher's own page, in Markdown.
    pub fn page(&self) -> Result<Option<String>> {
        self.optional_value("SELECT page FROM ladder", [])
    }

    pub fn set_page(&self, markdown: Option<&str>) -> Result<()> {
        self.change("UPDATE ladder SET page = ?", [markdown])
    }

    /// The versions that the course's packages were last installed in.
    pub fn course_packages(&self) -> Result<Vec<String>> {
        let packages: Option<String> = self.optional_value("SELECT course_packages FROM ladder", [])?;
        Ok(packages.unwrap_or_default().split_whitespace().map(str::to_owned).collect())
    }

    pub fn set_course_packages(&self, packages: &[String]) -> Result<()> {
        self.change("UPDATE ladder SET course_packages = ?", [packages.join(" ")])
    }

    pub fn set_settings_json(&self, json: &str) -> Result<()> {
        self.change("UPDATE ladder SET settings = ?", [json])
    }

    /// The ladder's state, as far as it is stored. Only a running server knows whether its jobs have stopped.
    pub fn state(&self) -> Result<LadderState> {
        let sql = "SELECT settings ->> 'game', coalesce(settings ->> 'seats', 2), season, games, is_paused, deadline,
                   coalesce(deadline <= unixepoch(), 0), page IS NOT NULL FROM ladder";
        self.one_row(sql, [], |row| {
            let (game, seats, season, games, paused, deadline, closed, has_page) = row.try_into()?;
            Ok(LadderState { game, seats, season, games, paused, deadline, closed, has_page, stopped: false })
        })
    }

    pub fn is_paused(&self) -> Result<bool> {
        self.value("SELECT is_paused FROM ladder", [])
    }

    pub fn set_paused(&self, is_paused: bool) -> Result<()> {
        self.change("UPDATE ladder SET is_paused = ?", [is_paused])
    }

    /// Sets the time at which uploads close, in seconds since 1970.
    pub fn set_deadline(&self, deadline: Option<u32>) -> Result<()> {
        self.change("UPDATE ladder SET deadline = ?", [deadline])
    }

    /// The site's public address, if one has been given.
    pub fn url(&self) -> Result<Option<String>> {
        self.optional_value("SELECT url FROM ladder", [])
    }

    pub fn set_url(&self, url: &str) -> Result<()> {
        self.change("UPDATE ladder SET url = ?", [url])
    }
}
