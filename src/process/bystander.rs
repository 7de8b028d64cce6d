//! Waits for one program while still serving others, the bystanders, for example by reading their stderr.

use std::time::Duration;

use super::os::{self, Child, Events};

pub trait Bystander {
    /// Returns the child and the events to watch for, or `None` if the bystander needs nothing more.
    fn watched(&self) -> Option<(&Child, Events)>;

    /// Handles the bystander's events. This is called after each wait, even if nothing has happened.
    fn tend(&mut self, events: Events);
}

/// The programs of the seats that are not being asked.
pub type Bystanders<'a> = [Option<&'a mut dyn Bystander>];

/// Waits for what is `wanted` of `child`, for no longer than `time`.
pub fn wait(child: &Child, wanted: Events, time: Duration, bystanders: &mut Bystanders) -> Events {
    wait_and_tend(Some((child, wanted)), time, bystanders)
}

/// Waits for up to `time`, and serves the bystanders meanwhile.
pub fn pause(time: Duration, bystanders: &mut Bystanders) {
    wait_and_tend(None, time, bystanders);
}

fn wait_and_tend(watched: Option<(&Child, Events)>, time: Duration, bystanders: &mut Bystanders) -> Events {
    let others = bystanders.iter().flatten().map(|bystander| bystander.watched());
    let [own, others @ ..] = os::wait([watched].into_iter().chain(others), time);
    for (bystander, events) in bystanders.iter_mut().flatten().zip(others) {
        bystander.tend(events);
    }
    own
}
