//! Writes files without destroying existing data by accident.

use std::fs::{File, TryLockError};
use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::sha256;

/// Replaces a file completely or not at all, so that the old file survives a full disk.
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

/// Like [`replace`], but also syncs the file to the disk, so that it survives a power failure.
pub fn replace_durably(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    replace(path, write)?;
    for written in [path, path.parent().unwrap_or(path)] {
        File::open(written)?.sync_all().with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

/// Like [`replace`], but takes the text itself. Also creates the file's folder if needed.
pub fn write(path: &Path, text: &str) -> Result<()> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    }
    replace(path, |out| Ok(out.write_all(text.as_bytes())?))
}

/// A kind of output file whose path the user chooses. A mistake such as `--log bot.py` must not destroy a file.
pub struct Output {
    noun: &'static str,
    extensions: &'static [&'static str],
    /// The text that every file of this kind begins with. Case is ignored.
    signature: &'static str,
}

impl Output {
    pub const LOG: Output =
        Output { noun: "log", extensions: &["jsonl", "json", "log"], signature: r#"{"event":"# };
    pub const PAGE: Output =
        Output { noun: "page", extensions: &["html", "htm"], signature: "<!doctype html" };
    pub const GIF: Output = Output { noun: "GIF", extensions: &["gif"], signature: "GIF8" };

    /// Creates the output file. An existing file is replaced only if it is empty, or if its name or content shows that
    /// it is of this kind. The path `-` means stdout.
    pub fn create(&self, path: &Path) -> Result<Box<dyn Write>> {
        if path == Path::new("-") {
            return Ok(Box::new(std::io::stdout()));
        }
        self.check(path)?;
        let file = File::create(path)
            .with_context(|| format!("cannot write the {} {}", self.noun, path.display()))?;
        Ok(Box::new(file))
    }

    /// Fails if [`Self::create`] would refuse to replace the file. Call this before any long work.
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

/// Locks a folder of results against other referees, until the returned file is dropped.
pub fn lock_folder(folder: &Path) -> Result<File> {
    let path = folder.join(".lock");
    let file = File::create(&path).with_context(|| format!("cannot write in {}", folder.display()))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            bail!("another referee is writing in {}; wait for it, or choose a new --out", folder.display())
        }
        Err(TryLockError::Error(error)) => {
            logging::warn!("cannot lock {} ({error}); run only one referee in it", folder.display())
        }
        Ok(()) => {}
    }
    Ok(file)
}

const LONGEST_STEM: usize = 200;

/// Turns `id` into a file name without an extension. An id that is not a usable name is simplified and shortened, and
/// gets a hash so that it stays unique.
pub fn file_stem(id: &str) -> String {
    let is_usable = !id.contains('/') && !id.starts_with('.') && (1..=LONGEST_STEM).contains(&id.len());
    if is_usable { id.to_owned() } else { hashed_stem(id) }
}

/// Works like [`file_stem`], for a file that may be copied to Windows, which refuses more names.
pub fn portable_file_stem(id: &str) -> String {
    let base = id.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let is_port = base.len() == 4
        && (base.starts_with("COM") || base.starts_with("LPT"))
        && base.ends_with(|c: char| c.is_ascii_digit());
    let is_device = is_port || ["CON", "PRN", "AUX", "NUL"].contains(&&*base);
    let has_refused_character = id.contains(|c: char| c.is_control() || r#"<>:"\|?*"#.contains(c));
    if is_device || has_refused_character { hashed_stem(id) } else { file_stem(id) }
}

fn hashed_stem(id: &str) -> String {
    let plain: String =
        id.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).take(LONGEST_STEM / 5).collect();
    format!("{plain}-{}", &sha256(id)[..8])
}

/// Returns the first unused path in `folder` whose name is `before`, a number from 1, and `after`.
pub fn unused_path(folder: &Path, before: &str, after: &str) -> PathBuf {
    let mut paths = (1..).map(|number| folder.join(format!("{before}{number}{after}")));
    paths.find(|path| !path.exists()).unwrap_or_default()
}
