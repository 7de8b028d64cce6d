//! What an entry is called, for one viewer.

use maud::{Markup, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
/// What the public sees in place of a retired entry's name.
const WITHDRAWN: &str = "(withdrawn)";

#[derive(Clone, Serialize)]
pub struct Name {
    /// The entry's key in the database.
    #[serde(skip)]
    pub entry: i64,
    pub id: String,
    /// What public pages call the entry, if they do not show its id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alias: Option<String>,
    #[serde(skip)]
    pub is_retired: bool,
}

impl Name {
    pub fn public(&self) -> &str {
        self.alias.as_deref().unwrap_or(&self.id)
    }

    /// Leaves only what anyone may know. The alias, if there is one, takes the id's place.
    pub fn make_public(&mut self) {
        self.id = if self.is_retired && !self.is_builtin() { WITHDRAWN } else { self.public() }.to_owned();
        self.alias = None;
    }

    pub fn is_builtin(&self) -> bool {
        self.id.starts_with("builtin:")
    }

    /// The id with any alias, such as `ann (amber-otter)`.
    pub fn label(&self) -> String {
        self.alias.as_ref().map_or(self.id.clone(), |alias| format!("{} ({alias})", self.id))
    }

    /// The address of the entry's page. It has the public name, so a student can share it.
    pub(super) fn address(&self, base: &str) -> String {
        format!("{base}/entries/{}", utf8_percent_encode(self.public(), ESCAPED))
    }

    /// Draws the name as a link to `address`. A retired entry has no public page, and gets no link.
    pub(super) fn link_to(&self, address: &str) -> Markup {
        html! { span.who {
            @if self.is_retired { bdi { (self.id) } } @else { a href=(address) { bdi { (self.id) } } }
            @if let Some(alias) = &self.alias { " " small { (alias) } }
        } }
    }

    pub(super) fn link(&self, base: &str) -> Markup {
        self.link_to(&self.address(base))
    }

    /// Draws a link to the entry, and the number of one of its versions.
    pub(super) fn link_with_version(&self, base: &str, version: u32) -> Markup {
        html! { (self.link(base)) @if !self.is_builtin() { " " small { "v" (version) } } }
    }
}
