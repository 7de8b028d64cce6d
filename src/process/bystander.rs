//! A program that needs looking after while we wait for another.

use std::time::Duration;

use super::os::{self, Child, Events};

pub trait Bystander {
    /// `None` if it needs nothing more.
    fn watched(&self) -> Option<(&Child, Events)>;

    /// Called after each wait that it was watched in, even if nothing has happened.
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

/// Lets up to `time` pass.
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
