//! The files that games read, such as maps.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use crate::games::Files;
use crate::text::{self, OsText, lock, warn_once};

/// Reads each file once, so that every game of a series sees the same text.
#[derive(Default)]
pub struct FileCache {
    texts: Mutex<BTreeMap<OsText, Arc<str>>>,
}

impl FileCache {
    /// Creates a cache that already holds these texts, which were read elsewhere.
    pub fn holding(texts: Vec<(OsText, Arc<str>)>) -> FileCache {
        FileCache { texts: Mutex::new(texts.into_iter().collect()) }
    }

    /// Each file that has been read, with its text.
    pub fn texts(&self) -> Vec<(OsText, Arc<str>)> {
        lock(&self.texts).clone().into_iter().collect()
    }
}

impl Files for FileCache {
    fn read(&self, path: &Path) -> Result<Arc<str>, String> {
        let mut texts = lock(&self.texts);
        if let Some(text) = texts.get(&path.into()) {
            return Ok(Arc::clone(text));
        }
        let text: Arc<str> = text::read(path).map_err(|error| format!("{error:#}"))?.into();
        texts.insert(path.into(), Arc::clone(&text));
        Ok(text)
    }

    fn exists(&self, path: &Path) -> bool {
        lock(&self.texts).contains_key(&path.into()) || path.metadata().is_ok_and(|file| !file.is_dir())
    }

    fn warn(&self, message: String) {
        warn_once(message);
    }
}
