//! Waits for one program while still serving another, the bystander, for example by reading its stderr.

use std::time::Duration;

use super::os::{self, Child, Events};

pub trait Bystander {
    /// Returns the child and the events to watch for, or `None` if the bystander needs nothing more.
    fn watched(&self) -> Option<(&Child, Events)>;

    /// Handles the bystander's events. This is called after each wait, even if nothing has happened.
    fn tend(&mut self, events: Events);
}

/// Waits for what is `wanted` of `child`, for no longer than `time`.
pub fn wait(
    child: &Child,
    wanted: Events,
    time: Duration,
    bystander: Option<&mut (dyn Bystander + 'static)>,
) -> Events {
    wait_and_tend(Some((child, wanted)), time, bystander)
}

/// Waits for up to `time`, and serves the bystander meanwhile.
pub fn pause(time: Duration, bystander: Option<&mut (dyn Bystander + 'static)>) {
    wait_and_tend(None, time, bystander);
}

fn wait_and_tend(
    watched: Option<(&Child, Events)>,
    time: Duration,
    bystander: Option<&mut (dyn Bystander + 'static)>,
) -> Events {
    let [own, other] = os::wait([watched, bystander.as_deref().and_then(Bystander::watched)], time);
    if let Some(bystander) = bystander {
        bystander.tend(other);
    }
    own
}
