//! Waits for events on a child's pipes, or for its exit.

use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::Child;
use crate::games::Seat;

/// How often to check for an exit, on systems that cannot announce one.
const EXIT_CHECK_EVERY: Duration = Duration::from_millis(10);
/// How often to check for an exit after the child's stdout has ended. Such a child is probably about to exit.
const LIKELY_EXIT_CHECK_EVERY: Duration = Duration::from_millis(1);

/// The most children that one wait watches: one for each seat.
const MOST_WATCHED: usize = Seat::MOST;
const MOST_DESCRIPTORS: usize = 4 * MOST_WATCHED;

/// A set of events: either those to wait for, or those that have happened.
#[derive(Clone, Copy, Default)]
pub struct Events {
    /// The child's stdin can take more bytes.
    pub room: bool,
    pub stdout: bool,
    pub stderr: bool,
    /// The child may have exited. Call [`Child::exit`] to find out.
    pub exit: bool,
}

impl Events {
    pub const NONE: Events = Events { room: false, stdout: false, stderr: false, exit: false };
}

/// Waits for any of the events of any of the children, for no longer than `time`. It may return early with none.
/// The events that happened are returned in the order of `watched`.
pub fn wait<'a>(
    watched: impl Iterator<Item = Option<(&'a Child, Events)>>,
    mut time: Duration,
) -> [Events; MOST_WATCHED] {
    let mut found = [Events::NONE; MOST_WATCHED];
    // Entries from `count` on are unused. A fixed array avoids an allocation on each turn.
    let mut descriptors = std::array::from_fn::<_, MOST_DESCRIPTORS, _>(|_| {
        PollFd::from_borrowed_fd(rustix::stdio::stdin(), PollFlags::empty())
    });
    let (mut answers, mut count) = ([const { None }; MOST_DESCRIPTORS], 0);
    for (watched, found) in watched.zip(&mut found) {
        let Some((child, wanted)) = watched else { continue };
        if wanted.exit && child.exit_descriptor.is_none() {
            time =
                time.min(if child.stdout.has_ended() { LIKELY_EXIT_CHECK_EVERY } else { EXIT_CHECK_EVERY });
            found.exit = true;
        }
        let mut watch = |descriptor, is_wanted, flags, answer| {
            if let (Some(descriptor), true) = (descriptor, is_wanted) {
                (descriptors[count], answers[count]) =
                    (PollFd::from_borrowed_fd(descriptor, flags), Some(answer));
                count += 1;
            }
        };
        // The kernel checks the descriptors in this order. So output written before an exit is found together with the
        // exit, and stderr written before a reply is found together with the reply.
        let exit = child.exit_descriptor.as_ref().map(std::os::fd::AsFd::as_fd);
        watch(exit, wanted.exit, PollFlags::IN, &mut found.exit);
        watch(child.stdout.descriptor(), wanted.stdout, PollFlags::IN, &mut found.stdout);
        watch(child.stderr.descriptor(), wanted.stderr, PollFlags::IN, &mut found.stderr);
        watch(child.stdin.descriptor(), wanted.room, PollFlags::OUT, &mut found.room);
    }
    // `poll` fails only on a signal or a lack of memory. In both cases the caller waits again.
    poll(&mut descriptors[..count], Timespec::try_from(time).ok().as_ref()).ok();
    for (answer, descriptor) in answers.into_iter().map_while(|answer| answer).zip(&descriptors) {
        *answer = !descriptor.revents().is_empty();
    }
    found
}
