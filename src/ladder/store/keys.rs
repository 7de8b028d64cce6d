//! The keys and statuses that the database holds. Each table's key has its own type, so that none is taken for another.

use std::fmt;

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use serde::{Deserialize, Serialize};

macro_rules! key {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
        pub struct $name(pub i64);

        impl ToSql for $name {
            fn to_sql(&self, place: Assign) -> rusqlite::Result<()> {
                self.0.to_sql(place)
            }
        }

        impl FromSql for $name {
            fn column_result(value: ValueRef) -> FromSqlResult<$name> {
                value.as_i64().map($name)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

key! {
    /// Names an entry, which is one student or one built-in player.
    EntryKey
}
key! {
    /// Names one set of files that an entry has handed in.
    VersionKey
}
key! {
    /// Names a game. Users see this key as the game's number.
    GameKey
}
key! {
    /// Names a student's request for an unrated game.
    ChallengeKey
}

/// How far a version has come through its checks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum VersionStatus {
    Waiting,
    Checking,
    Ready,
    Failed,
}

impl VersionStatus {
    const ALL: [VersionStatus; 4] = [Self::Waiting, Self::Checking, Self::Ready, Self::Failed];

    pub fn is_unchecked(self) -> bool {
        matches!(self, VersionStatus::Waiting | VersionStatus::Checking)
    }

    fn stored_name(self) -> &'static str {
        match self {
            VersionStatus::Waiting => "waiting",
            VersionStatus::Checking => "checking",
            VersionStatus::Ready => "ready",
            VersionStatus::Failed => "failed",
        }
    }
}

impl ToSql for VersionStatus {
    fn to_sql(&self, place: Assign) -> rusqlite::Result<()> {
        self.stored_name().to_sql(place)
    }
}

impl FromSql for VersionStatus {
    fn column_result(value: ValueRef) -> FromSqlResult<VersionStatus> {
        let name = value.as_str()?;
        VersionStatus::ALL
            .into_iter()
            .find(|status| status.stored_name() == name)
            .ok_or(FromSqlError::InvalidType)
    }
}
