//! A deadline that costs nothing to move later.
//!
//! With the runtime's own timers, the kernel sets and cancels a timeout on every wait, which is a tenth of a fast
//! turn. This timer is set once, and again only when it rings before its time.

use std::io;
use std::time::Duration;

use rustix::time::{
    Itimerspec, TimerfdClockId, TimerfdFlags, TimerfdTimerFlags, Timespec, timerfd_create, timerfd_settime,
};
use tokio::io::AsyncReadExt;
use tokio::time::Instant;

use crate::process::os::Receiver;

pub struct Alarm {
    timer: Receiver,
    set_for: Option<Instant>,
}

impl Alarm {
    pub fn new() -> io::Result<Alarm> {
        let timer =
            timerfd_create(TimerfdClockId::Monotonic, TimerfdFlags::CLOEXEC | TimerfdFlags::NONBLOCK)?;
        Ok(Alarm { timer: Receiver::from_owned_fd_unchecked(timer)?, set_for: None })
    }

    pub async fn wait_until(&mut self, deadline: Instant) {
        loop {
            if self.set_for.is_none_or(|set_for| set_for > deadline) {
                self.set(deadline);
            }
            self.timer.read_exact(&mut [0; size_of::<u64>()]).await.ok();
            if self.set_for.take() == Some(deadline) {
                return;
            }
        }
    }

    fn set(&mut self, deadline: Instant) {
        // Zero would turn the timer off.
        let left = deadline.saturating_duration_since(Instant::now()).max(Duration::from_nanos(1));
        let it_value = Timespec { tv_sec: left.as_secs() as _, tv_nsec: left.subsec_nanos() as _ };
        let once = Itimerspec { it_value, it_interval: Timespec::default() };
        timerfd_settime(&self.timer, TimerfdTimerFlags::empty(), &once)
            .expect("the timer and its time are valid");
        self.set_for = Some(deadline);
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::timeout;

    use super::*;

    #[test]
    fn it_rings_at_the_latest_deadline_given_whichever_way_that_has_moved() {
        let (soon, never) = (Duration::from_millis(20), Duration::from_secs(3600));
        crate::process::runtime().unwrap().block_on(async {
            let mut alarm = Alarm::new().unwrap();
            for (dropped, kept) in [(soon, 3 * soon), (never, soon), (never, Duration::ZERO)] {
                let began = Instant::now();
                timeout(Duration::ZERO, alarm.wait_until(began + dropped)).await.ok();
                timeout(never / 60, alarm.wait_until(began + kept)).await.unwrap();
                assert!(began.elapsed() >= kept);
            }
        });
    }
}
