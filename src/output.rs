//! Files that the user names for us to write. A slip such as `--log bot.py` must cost nothing.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

pub struct Output {
    noun: &'static str,
    extensions: &'static [&'static str],
    /// What every file of this kind begins with.
    signature: &'static str,
}

impl Output {
    pub const LOG: Output =
        Output { noun: "log", extensions: &["jsonl", "json", "log"], signature: r#"{"event":"# };
    pub const PAGE: Output =
        Output { noun: "page", extensions: &["html", "htm"], signature: "<!doctype html" };
    pub const GIF: Output = Output { noun: "GIF", extensions: &["gif"], signature: "GIF8" };

    /// Replaces only a file that is empty, or of this kind by its name or its content.
    pub fn create(&self, path: &Path) -> Result<File> {
        let (noun, shown) = (self.noun, path.display());
        let has_content = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        // `/dev/stdout` can lead to a file that the shell has opened for us.
        ensure!(
            !has_content || path.starts_with("/dev") || self.is_kind_of(path),
            "{shown} is not a {noun}, and would be replaced by one; give the {noun} another name, or remove that file"
        );
        File::create(path).with_context(|| format!("cannot write the {noun} {shown}"))
    }

    fn is_kind_of(&self, path: &Path) -> bool {
        let mut head = vec![0; self.signature.len()];
        path.extension()
            .is_some_and(|found| self.extensions.iter().any(|own| found.eq_ignore_ascii_case(own)))
            || File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok()
                && head == self.signature.as_bytes()
    }
}
