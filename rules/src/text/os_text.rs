//! A path, or a word of a command line, which need not be UTF-8.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// A string like `PathBuf`, except that it can always be serialized without loss, even if it is not UTF-8.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct OsText(OsString);

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a string")]
enum Stored {
    Text(String),
    Bytes(OsString),
}

impl From<Stored> for OsText {
    fn from(stored: Stored) -> OsText {
        match stored {
            Stored::Text(text) => OsText(text.into()),
            Stored::Bytes(bytes) => OsText(bytes),
        }
    }
}

impl From<OsText> for Stored {
    fn from(text: OsText) -> Stored {
        text.0.into_string().map_or_else(Stored::Bytes, Stored::Text)
    }
}

impl OsText {
    /// Returns this text with `prefix` before it.
    pub fn prefixed(&self, prefix: &str) -> OsText {
        let mut whole = OsString::from(prefix);
        whole.push(&self.0);
        OsText(whole)
    }

    pub fn bytes(&self) -> &[u8] {
        self.0.as_encoded_bytes()
    }
}

impl<T: AsRef<OsStr> + ?Sized> From<&T> for OsText {
    fn from(text: &T) -> OsText {
        OsText(text.as_ref().to_owned())
    }
}

impl From<OsString> for OsText {
    fn from(text: OsString) -> OsText {
        OsText(text)
    }
}

impl From<String> for OsText {
    fn from(text: String) -> OsText {
        OsText(text.into())
    }
}

impl From<PathBuf> for OsText {
    fn from(path: PathBuf) -> OsText {
        OsText(path.into())
    }
}

impl Deref for OsText {
    type Target = Path;

    fn deref(&self) -> &Path {
        Path::new(&self.0)
    }
}

impl AsRef<Path> for OsText {
    fn as_ref(&self) -> &Path {
        self
    }
}

impl AsRef<OsStr> for OsText {
    fn as_ref(&self) -> &OsStr {
        &self.0
    }
}

/// Bytes that are not UTF-8 are shown as the replacement character.
impl fmt::Display for OsText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.display().fmt(f)
    }
}
