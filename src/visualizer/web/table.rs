//! The people at a live game: their seats, and the rematch that each one asks for after the game.

use std::time::{Duration, Instant};

use anyhow::Result;
use constant_time_eq::constant_time_eq;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::games::Seat;
use crate::referee::RemoteInput;
use crate::text::new_secret;

/// How long a guest's page must stay closed before the guest counts as gone. This allows for a reload or a short network
/// failure.
pub(super) const LEAVING: Duration = Duration::from_secs(5);

/// Another game at the same addresses.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rematch {
    Same,
    SwapSeats,
    /// A game against the next stronger built-in player.
    Stronger,
}

pub struct Guest {
    pub(super) token: String,
    /// `None` for a spectator, who sees everything.
    pub player: Option<(Seat, RemoteInput)>,
    wish: Option<Rematch>,
    /// How many of the guest's requests for the feed are open, and when the last one ended.
    open_requests: usize,
    last_seen: Option<Instant>,
    has_left: bool,
}

impl Guest {
    pub fn new(player: Option<(Seat, RemoteInput)>) -> Result<Guest> {
        Ok(Guest {
            token: new_secret()?,
            player,
            wish: None,
            open_requests: 0,
            last_seen: None,
            has_left: false,
        })
    }
}

#[derive(Default)]
pub struct Table {
    pub guests: Vec<Guest>,
    /// The rematches on offer, each with its label.
    offers: Vec<(Rematch, String)>,
    /// The game's log, if it has one that can be saved.
    pub log: Vec<u8>,
    /// A counter that increases whenever the result of [`Self::after`] may have changed.
    pub(super) revision: u32,
}

impl Table {
    pub fn new(guests: Vec<Guest>) -> Table {
        Table { guests, ..Table::default() }
    }

    pub(super) fn find(&self, token: &str) -> Option<usize> {
        // Compare in constant time, so the time taken does not reveal how close a guess was.
        self.guests.iter().position(|guest| constant_time_eq(guest.token.as_bytes(), token.as_bytes()))
    }

    /// Counts a guest's request for the feed, and looks at who has left or come back. Returns whether anyone has.
    pub(super) fn begin_request(&mut self, guest: usize) -> bool {
        self.guests[guest].open_requests += 1;
        let before = self.revision;
        for guest in &mut self.guests {
            let has_left =
                guest.open_requests == 0 && guest.last_seen.is_some_and(|seen| seen.elapsed() > LEAVING);
            self.revision += u32::from(std::mem::replace(&mut guest.has_left, has_left) != has_left);
        }
        self.revision != before
    }

    pub(super) fn end_request(&mut self, guest: usize) {
        self.guests[guest].open_requests -= 1;
        self.guests[guest].last_seen = Some(Instant::now());
    }

    pub(super) fn offer(&mut self, offers: Vec<(Rematch, String)>) {
        self.offers = offers;
        self.guests.iter_mut().for_each(|guest| guest.wish = None);
        self.revision += 1;
    }

    pub(super) fn wish(&mut self, guest: usize, rematch: Rematch) -> Result<(), &'static str> {
        if !self.offers.iter().any(|(offered, _)| *offered == rematch) {
            return Err("no such rematch is on offer now");
        }
        self.guests[guest].wish = Some(rematch);
        self.revision += 1;
        Ok(())
    }

    /// Returns the rematch that every guest has asked for, if there is one. All must agree, because a rematch removes
    /// the finished game from everyone's page.
    pub(super) fn agreed(&self) -> Option<Rematch> {
        self.guests.first()?.wish.filter(|&first| self.guests.iter().all(|guest| guest.wish == Some(first)))
    }

    pub(super) fn after(&self, guest: usize) -> Value {
        let others = self.guests.iter().enumerate().filter(|(other, _)| *other != guest);
        let gone = self.guests.iter().filter(|guest| guest.has_left);
        let left: Vec<Seat> = gone.filter_map(|guest| Some(guest.player.as_ref()?.0)).collect();
        json!({
            "left": left, "revision": self.revision, "offers": self.offers, "has_log": !self.log.is_empty(),
            "wish": self.guests[guest].wish, "others_wish": others.filter_map(|(_, other)| other.wish).next(),
        })
    }
}
