//! The errors that mark a failure as this machine's.

use std::io::{self, ErrorKind};

/// Something is wrong with this machine, such as a full disk or a missing compiler. No player is to blame for it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct MachineFault(pub String);

/// Whether a failed system call is the machine's fault. It is, unless odd files in an entry can explain it.
pub fn is_machines_io_error(error: &io::Error) -> bool {
    use libc::{E2BIG, EACCES, EEXIST, EILSEQ, EINVAL, EISDIR, ELOOP, ENAMETOOLONG, ENOEXEC, ENOTDIR};
    match error.raw_os_error() {
        Some(
            E2BIG | EACCES | EEXIST | EILSEQ | EINVAL | EISDIR | ELOOP | ENAMETOOLONG | ENOEXEC | ENOTDIR,
        ) => false,
        Some(_) => true,
        // Libraries wrap the system's errors and keep only their kind. They also report damaged archives this way.
        None => {
            error.get_ref().is_some_and(|inner| inner.is::<MachineFault>())
                || matches!(
                    error.kind(),
                    ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge
                )
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_system_error_is_the_machines_unless_an_entrys_files_can_cause_it() {
        for number in [libc::ENOSPC, libc::EDQUOT, libc::EFBIG, libc::EIO, libc::EMFILE, libc::ENOENT] {
            assert!(is_machines_io_error(&io::Error::from_raw_os_error(number)), "{number}");
        }
        for number in [libc::EACCES, libc::ELOOP, libc::ENAMETOOLONG] {
            assert!(!is_machines_io_error(&io::Error::from_raw_os_error(number)), "{number}");
        }
        assert!(!is_machines_io_error(&io::Error::other("the archive is cut short")));
    }
}
