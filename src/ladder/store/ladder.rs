//! The table `ladder`, whose one row holds what concerns the whole ladder.

use anyhow::Result;

use super::Store;
use crate::pages::ladder::LadderState;

impl Store {
    pub fn insert_ladder(&self, settings_json: &str) -> Result<()> {
        self.change("INSERT INTO ladder (settings) VALUES (?)", [settings_json])
    }

    pub fn settings_json(&self) -> Result<Option<String>> {
        self.optional_value("SELECT settings FROM ladder", [])
    }

    pub fn set_settings_json(&self, json: &str) -> Result<()> {
        self.change("UPDATE ladder SET settings = ?", [json])
    }

    /// The ladder's state, as far as it is stored. Only a running server knows whether its jobs have stopped.
    pub fn state(&self) -> Result<LadderState> {
        let sql = "SELECT settings ->> 'game', coalesce(settings ->> 'seats', 2), games, is_paused, deadline, coalesce(deadline <= unixepoch(), 0) FROM ladder";
        self.one_row(sql, [], |row| {
            let (game, seats, games, paused, deadline, closed) = row.try_into()?;
            Ok(LadderState { game, seats, games, paused, deadline, closed, stopped: false })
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
