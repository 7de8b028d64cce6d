//! Hashes of files. Result folders store these hashes, so the encoding is documented here and fixed by a test.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use super::tree::{Tree, has_extension};
use crate::text::in_hex;

const MOST_HASHED: u64 = 1 << 30;

/// Whether a file's name looks like a player's debugging output, such as `debug.txt` or `bot.log`.
pub fn is_debug_output(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let has_word = stem
        .split(|c: char| !c.is_alphabetic())
        .any(|word| ["debug", "log", "logs", "trace"].contains(&word));
    has_extension(path, &["log", "trace"])
        || has_word && (path.extension().is_none() || has_extension(path, &["txt", "out"]))
}

/// The SHA-256 of a list of files, in this encoding:
///
/// - first, a context of the caller's choice;
/// - for each file, a NUL, its quoted path, a space, and the SHA-256 of its content in hexadecimal;
/// - for each link, a NUL, its quoted path, ` -> `, and its quoted target.
///
/// A quoted path is its bytes between two `"`, with a `\` before each `"` and `\`.
pub struct ListHash(Sha256);

impl ListHash {
    pub fn new(context: &str) -> ListHash {
        ListHash(Sha256::new_with_prefix(context))
    }

    pub fn add_file(&mut self, path: &Path, content_hash: &str) {
        self.0.update([b"\0", &quoted(path)[..], b" ", content_hash.as_bytes()].concat());
    }

    fn add_link(&mut self, path: &Path, target: &Path) {
        self.0.update([b"\0", &quoted(path)[..], b" -> ", &quoted(target)].concat());
    }

    pub fn finish(self) -> String {
        in_hex(self.0)
    }
}

fn quoted(path: &Path) -> Vec<u8> {
    let mut bytes = vec![b'"'];
    for &byte in path.as_os_str().as_encoded_bytes() {
        if matches!(byte, b'"' | b'\\') {
            bytes.push(b'\\');
        }
        bytes.push(byte);
    }
    bytes.push(b'"');
    bytes
}

/// One hash of all the names and contents in `tree`, and of `context`.
pub fn digest_of(tree: &Tree, context: &str) -> Result<String> {
    let mut hash = ListHash::new(context);
    for file in &tree.files {
        let content = hash_file(&tree.root.join(file));
        hash.add_file(file, &content.with_context(|| format!("cannot read {}", file.display()))?);
    }
    for link in &tree.links {
        hash.add_link(link, &fs::read_link(tree.root.join(link))?);
    }
    Ok(hash.finish())
}

pub fn hash_file(path: &Path) -> io::Result<String> {
    let file = File::open(path)?;
    // The read is limited to the stated length. A link can lead to a kernel file, which states no length and may never
    // end.
    let length = file.metadata()?.len().min(MOST_HASHED);
    let mut file = file.take(length);
    let mut hash = Sha256::new();
    let mut chunk = vec![0; 64 << 10];
    while let count @ 1.. = file.read(&mut chunk)? {
        hash.update(&chunk[..count]);
    }
    Ok(in_hex(hash))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_hashed_in_the_stated_encoding() {
        let mut hash = ListHash::new("context");
        hash.add_file(Path::new("src/it's \"e\u{301}\".c"), "00ff");
        hash.add_link(Path::new("a\\b"), Path::new("../c"));
        let encoded = "context\0\"src/it's \\\"e\u{301}\\\".c\" 00ff\0\"a\\\\b\" -> \"../c\"";
        assert_eq!(hash.finish(), crate::text::sha256(encoded));
    }
}
