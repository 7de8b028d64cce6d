//! Files and paths, where Unix has more to say than the standard library.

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

/// Read while a child is being started, and written while a program's file is. A child holds all our open
/// files until it has started, and a file that anyone has open for writing cannot be run.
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

/// Removes whatever it can, and reports nothing.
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

/// Opens a plain file in someone else's folder. A link in its place, of either kind, is not followed.
pub fn open_unlinked(path: &Path, to_write: bool) -> Option<File> {
    let mut options = File::options();
    options.read(true).write(to_write).create(to_write).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK);
    let file = options.open(path).ok()?;
    let metadata = file.metadata().ok()?;
    (metadata.is_file() && metadata.nlink() == 1).then_some(file)
}

/// Stdout with no buffer and no search for line ends.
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

/// Lets only its owner into a folder.
pub fn make_private(folder: &Path) -> io::Result<()> {
    std::fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))
}
