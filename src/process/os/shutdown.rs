//! Kills all children and removes temporary folders when a signal tells the referee to stop.
//!
//! A separate thread handles the signal. So this works even while a game is blocked on a stalled reader or on a person.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::mem::MaybeUninit;
use std::path::PathBuf;
use std::process::Child;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, Once, PoisonError, RwLock};
use std::time::Instant;

use rustix::process::Pid;
use signal_hook::consts::{SIGCHLD, SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

use super::ending::{kill_tree, reap};
use super::files::{STARTING, remove_folder};
use super::system::family;
use crate::text::lock;

/// A lock that stops other threads during shutdown. They take the read lock to start a child, create a temporary folder
/// or judge a player. The signal thread takes the write lock, and never releases it.
static RUNNING: RwLock<()> = RwLock::new(());
static GROUPS: Mutex<Vec<Pid>> = Mutex::new(Vec::new());
pub(super) static FOLDERS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
static STOP_MESSAGE: Mutex<Option<String>> = Mutex::new(None);
/// When this process last continued after it had been suspended.
static CONTINUED: Mutex<Option<Instant>> = Mutex::new(None);

/// Starts the signal thread. After this call, a stop signal kills every player and then this process.
pub fn watch_signals() -> io::Result<()> {
    // With any handler, a write beyond `ulimit -f` fails as on a full disk, and does not kill us.
    signal_hook::flag::register(SIGXFSZ, Arc::default())?;
    // Under nohup, a hang-up is meant to be ignored.
    let hang_up = (!is_ignored(SIGHUP)).then_some(SIGHUP);
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGQUIT, SIGCONT].into_iter().chain(hang_up))?;
    std::thread::Builder::new().name("signals".to_owned()).spawn(move || {
        let mut arriving = signals.forever();
        let signal = loop {
            match arriving.next() {
                Some(SIGCONT) => *lock(&CONTINUED) = Some(Instant::now()),
                Some(signal) => break signal,
                None => return,
            }
        };
        let _stopped = RUNNING.write();
        let groups = lock(&GROUPS);
        // Kill descendants in other groups too. GNU parallel gives each ssh its own group, and a remote host keeps
        // playing for as long as that ssh runs.
        groups.iter().copied().flat_map(family).for_each(kill_tree);
        groups.iter().copied().for_each(kill_tree);
        for &leader in groups.iter() {
            reap(leader);
        }
        remove_folders();
        if let Some(words) = lock(&STOP_MESSAGE).as_ref() {
            writeln!(io::stderr(), "\n{words}").ok();
        }
        signal_hook::low_level::emulate_default_handler(signal).ok();
        signal_hook::low_level::exit(128 + signal);
    })?;
    Ok(())
}

/// Whether this process has continued from a suspension, such as Ctrl-Z, since `moment`. The signal thread may take a
/// few milliseconds to hear of that.
pub fn has_continued_since(moment: Instant) -> bool {
    lock(&CONTINUED).is_some_and(|continued| continued >= moment)
}

/// Whether we were started with this signal ignored.
#[allow(unsafe_code, reason = "no safe call reads a signal's disposition")]
fn is_ignored(signal: i32) -> bool {
    let mut current = MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: a null action only reads the current one, into memory that is valid when zeroed.
    unsafe {
        libc::sigaction(signal, std::ptr::null(), current.as_mut_ptr());
        current.assume_init().sa_sigaction == libc::SIG_IGN
    }
}

/// Returns a flag that is set when a stop signal arrives. This is for a program that must clean up by itself.
pub fn flag_on_stop() -> io::Result<Arc<AtomicBool>> {
    let stop = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::flag::register(signal, Arc::clone(&stop))?;
    }
    Ok(stop)
}

/// Sets the message that is printed if a signal stops the referee.
pub fn set_stop_message(words: String) {
    *lock(&STOP_MESSAGE) = Some(words);
}

/// Blocks forever if a stop signal is being handled, and otherwise returns at once.
pub fn wait_if_underway() {
    drop(RUNNING.read());
}

pub(super) fn track(spawn: impl FnOnce() -> io::Result<Child>) -> io::Result<Child> {
    // If we were started with SIGCHLD ignored, the kernel would reap each child before we could see how it ended.
    // Any handler stops that.
    static HEEDS_CHILDREN: Once = Once::new();
    HEEDS_CHILDREN.call_once(|| {
        if is_ignored(SIGCHLD) {
            signal_hook::flag::register(SIGCHLD, Arc::default()).ok();
        }
    });
    let _running = hold_off_signals();
    // Without `pipe2`, creating a pipe and marking it close-on-exec are two steps. A child that another thread started
    // between them would keep the pipe open. So on those systems, children start one at a time.
    #[cfg(any(not(target_os = "linux"), feature = "portable"))]
    let _starting = STARTING.write();
    #[cfg(all(target_os = "linux", not(feature = "portable")))]
    let _starting = STARTING.read();
    let child = spawn()?;
    lock(&GROUPS).push(Pid::from_child(&child));
    Ok(child)
}

pub(super) fn forget(leader: Pid) {
    lock(&GROUPS).retain(|&pid| pid != leader);
}

/// Delays the handling of stop signals until the returned guard is dropped. Shutdown then cannot miss a folder or a
/// child that exists but is not listed yet.
pub(super) fn hold_off_signals() -> impl Drop {
    RUNNING.read().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the temporary folders that are left.
pub fn remove_folders() {
    for folder in std::mem::take(&mut *lock(&FOLDERS)) {
        remove_folder(&folder);
    }
}
