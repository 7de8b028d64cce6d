//! Warnings that are given only once.

use std::collections::BTreeSet;
use std::sync::Mutex;

use super::lock;

/// Gives a warning, unless the same one has been given. Each game or stage of a series would otherwise repeat it.
pub fn warn_once(message: String) {
    static GIVEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if lock(&GIVEN).insert(message.clone()) {
        logging::warn!("{message}");
    }
}
