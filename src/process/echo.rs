//! Shows players' stderr on the referee's own stderr as it arrives.

use std::io::Write;
use std::sync::{Condvar, Mutex, Once};
use std::time::Duration;

use crate::text::lock;

const ECHO_BACKLOG: usize = 1 << 20;

/// Output that waits to be written to our stderr. A separate thread writes it, so that a slow terminal does not delay a
/// player or use up its time.
struct Backlog {
    bytes: Vec<u8>,
    dropped: usize,
    writing: bool,
}

static BACKLOG: Mutex<Backlog> = Mutex::new(Backlog { bytes: Vec::new(), dropped: 0, writing: false });
static CHANGED: Condvar = Condvar::new();

pub fn echo(bytes: &[u8]) {
    static WRITER: Once = Once::new();
    WRITER.call_once(|| drop(std::thread::Builder::new().name("echo".to_owned()).spawn(write_backlog)));
    let mut backlog = lock(&BACKLOG);
    if backlog.bytes.len() < ECHO_BACKLOG {
        backlog.bytes.extend_from_slice(bytes);
    } else {
        backlog.dropped += bytes.len();
    }
    CHANGED.notify_all();
}

fn write_backlog() {
    let mut batch = Vec::new();
    while let Ok(mut backlog) = CHANGED.wait_while(lock(&BACKLOG), |backlog| backlog.bytes.is_empty()) {
        std::mem::swap(&mut batch, &mut backlog.bytes);
        let dropped = std::mem::take(&mut backlog.dropped);
        backlog.writing = true;
        drop(backlog);
        if dropped > 0 {
            batch.extend(format!("\n[{dropped} bytes of stderr came too fast to show]\n").bytes());
        }
        std::io::stderr().write_all(&batch).ok();
        batch.clear();
        lock(&BACKLOG).writing = false;
        CHANGED.notify_all();
    }
}

/// Waits up to a second for the echoed stderr to be written. Call this only while no player's clock is running.
pub fn flush_echo() {
    let busy = |backlog: &mut Backlog| backlog.writing || !backlog.bytes.is_empty();
    drop(CHANGED.wait_timeout_while(lock(&BACKLOG), Duration::from_secs(1), busy));
}
