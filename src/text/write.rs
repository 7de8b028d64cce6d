//! Writing files without destroying any.

use std::fs::{File, TryLockError};
use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::sha256;

/// Replaces a file whole or not at all, so that a full disk leaves the old one.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let attempt = || -> Result<()> {
        // `create_new` gives the usual permissions. A plain temporary file is private to its owner.
        let folder = path.parent().unwrap_or(Path::new("."));
        let mut draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
        let mut out = BufWriter::new(draft.as_file_mut());
        write(&mut out)?;
        out.flush()?;
        drop(out);
        draft.persist(path)?;
        Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// As [`replace`], and the file is on the disk when this returns, even if the power then fails.
pub fn replace_durably(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    replace(path, write)?;
    for written in [path, path.parent().unwrap_or(path)] {
        File::open(written)?.sync_all().with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

/// As [`replace`], for text that is at hand. It makes the file's folder if need be.
pub fn write(path: &Path, text: &str) -> Result<()> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    }
    replace(path, |out| Ok(out.write_all(text.as_bytes())?))
}

/// A kind of file that the user names for us to write. A slip such as `--log bot.py` must cost nothing.
pub struct Output {
    noun: &'static str,
    extensions: &'static [&'static str],
    /// What every file of this kind begins with, in either case.
    signature: &'static str,
}

impl Output {
    pub const LOG: Output =
        Output { noun: "log", extensions: &["jsonl", "json", "log"], signature: r#"{"event":"# };
    pub const PAGE: Output =
        Output { noun: "page", extensions: &["html", "htm"], signature: "<!doctype html" };
    pub const GIF: Output = Output { noun: "GIF", extensions: &["gif"], signature: "GIF8" };

    /// Replaces only a file that is empty, or of this kind by its name or its content. `-` is stdout.
    pub fn create(&self, path: &Path) -> Result<Box<dyn Write>> {
        if path == Path::new("-") {
            return Ok(Box::new(std::io::stdout()));
        }
        self.check(path)?;
        let file = File::create(path)
            .with_context(|| format!("cannot write the {} {}", self.noun, path.display()))?;
        Ok(Box::new(file))
    }

    /// Refuses what [`Self::create`] would, before any long work.
    pub fn check(&self, path: &Path) -> Result<()> {
        let noun = self.noun;
        let shown = path.display();
        let has_content = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        // `/dev/stdout` can lead to a file that the shell has opened for us.
        ensure!(
            !has_content || path.starts_with("/dev") || self.is_kind_of(path),
            "{shown} is not a {noun}, and would be replaced by one; give the {noun} another name, or remove that file"
        );
        Ok(())
    }

    fn is_kind_of(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        self.extensions.iter().any(|own| extension.eq_ignore_ascii_case(own)) || self.begins(path)
    }

    /// Whether the file at `path` begins as every file of this kind does.
    pub fn begins(&self, path: &Path) -> bool {
        let mut head = vec![0; self.signature.len()];
        let read = File::open(path).and_then(|mut file| file.read_exact(&mut head));
        read.is_ok() && head.eq_ignore_ascii_case(self.signature.as_bytes())
    }
}

/// Keeps other referees out of a folder of results, until the file is dropped.
pub fn lock_folder(folder: &Path) -> Result<File> {
    let path = folder.join(".lock");
    let file = File::create(&path).with_context(|| format!("cannot write in {}", folder.display()))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            bail!("another referee is writing in {}; wait for it, or choose a new --out", folder.display())
        }
        Err(TryLockError::Error(error)) => {
            tracing::warn!("cannot lock {} ({error}); run only one referee in it", folder.display())
        }
        Ok(()) => {}
    }
    Ok(file)
}

/// `id` as the name of a file, less its extension. One that cannot be a name is cut down, and kept distinct by a hash.
pub fn file_stem(id: &str) -> String {
    const LONGEST: usize = 200;
    if !id.contains('/') && !id.starts_with('.') && (1..=LONGEST).contains(&id.len()) {
        return id.to_owned();
    }
    let plain: String =
        id.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).take(LONGEST / 5).collect();
    format!("{plain}-{}", &sha256(id)[..8])
}

/// The first free name with a number between `before` and `after`.
pub fn unused_path(folder: &Path, before: &str, after: &str) -> PathBuf {
    let mut paths = (1..).map(|number| folder.join(format!("{before}{number}{after}")));
    paths.find(|path| !path.exists()).unwrap_or_default()
}
