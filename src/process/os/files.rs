//! Operations on files and paths that need Unix features.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
pub use std::os::unix::fs::symlink;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::Path;
use std::sync::RwLock;

use rustix::fs::{Access, access};

use crate::text::OsText;

pub fn can_execute(path: &Path) -> bool {
    access(path, Access::EXEC_OK).is_ok()
}

pub fn can_write(path: &Path) -> bool {
    access(path, Access::WRITE_OK).is_ok()
}

/// A lock that keeps children from starting while an executable file is being written. Starting a child takes the read
/// lock on Linux, and writing the file takes the write lock.
///
/// A child holds all our open files until it calls exec, and a file that any process has open for writing cannot be
/// run.
pub(super) static STARTING: RwLock<()> = RwLock::new(());

/// Writes a file that must not exist yet, and returns its length.
pub fn write_new(path: &Path, is_executable: bool, content: &mut impl Read) -> io::Result<u64> {
    let _nothing_starts = is_executable.then(|| STARTING.write());
    let mode = if is_executable { 0o777 } else { 0o666 };
    let mut file = File::options().write(true).create_new(true).mode(mode).open(path)?;
    io::copy(content, &mut file)
}

/// Makes a folder that only we may enter, unless it exists. It is an error if we cannot write in it.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::DirBuilder::new().recursive(true).mode(0o700).create(path)?;
    Ok(access(path, Access::WRITE_OK)?)
}

/// Removes as much of a folder as possible, and ignores errors.
pub fn remove_folder(folder: &Path) {
    if fs::remove_dir_all(folder).is_err() && folder.exists() {
        // A player can make folders that their owner may not enter, or that lie deeper than we have descriptors for.
        for words in [["chmod", "-R", "u+rwx"], ["rm", "-rf", "--"]] {
            std::process::Command::new(words[0]).args(&words[1..]).arg(folder).output().ok();
        }
    }
}

pub fn inode(file: &File) -> u64 {
    file.metadata().map_or(0, |file| file.ino())
}

/// Opens a plain file in someone else's folder. Returns `None` if the path is a symbolic link or a hard link.
pub fn open_unless_link(path: &Path, to_write: bool) -> Option<File> {
    let mut options = File::options();
    options.read(true).write(to_write).create(to_write).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK);
    let file = options.open(path).ok()?;
    let metadata = file.metadata().ok()?;
    (metadata.is_file() && metadata.nlink() == 1).then_some(file)
}

/// Returns stdout as a plain file, with no buffering and no search for line ends.
pub fn raw_stdout() -> io::Result<File> {
    Ok(io::stdout().as_fd().try_clone_to_owned()?.into())
}

pub fn text_from_bytes(bytes: &[u8]) -> OsText {
    OsStr::from_bytes(bytes).into()
}

pub fn strip_prefix(text: &OsText, prefix: &str) -> Option<OsText> {
    text.bytes().strip_prefix(prefix.as_bytes()).map(text_from_bytes)
}

/// The words of a command, as a shell would split it. `None` if a quote is not closed.
pub fn split_words(command: &OsText) -> Option<Vec<OsText>> {
    Some(shlex::bytes::split(command.bytes())?.iter().map(|word| text_from_bytes(word)).collect())
}

/// Sets a folder's permissions so that only its owner can use it.
pub fn make_private(folder: &Path) -> io::Result<()> {
    std::fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))
}
