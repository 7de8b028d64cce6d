//! A trusted program that answers each line with one line, for as long as it is needed.

use std::io;
use std::time::{Duration, Instant};

use super::os::{Child, Events};
use super::stderr::Excerpt;
use super::{Launch, bystander};
use crate::text::format_duration;

const LONGEST_ANSWER: usize = 1 << 20;
/// The longest single wait. Each wait counts as no more than this, so that time spent suspended does not use up the
/// limit.
const STEP: Duration = Duration::from_millis(50);

pub struct Service {
    child: Child,
    output: Vec<u8>,
    stderr: Excerpt,
}

impl Service {
    pub fn start(launch: &Launch) -> io::Result<Service> {
        let mut command = launch.command();
        command.envs(launch.environment.iter().map(|(name, value)| (name, value)));
        let child = Child::spawn(command, launch.words[0].as_os_str())?;
        Ok(Service { child, output: Vec::new(), stderr: Excerpt::new(0, 4 << 10) })
    }

    /// Sends `line`, which must end in a line feed, and returns the answer. The error says what the program did instead
    /// of answering.
    pub fn ask(&mut self, mut line: &[u8], limit: Duration) -> Result<&[u8], String> {
        self.output.clear();
        let (mut waited, mut searched) = (Duration::ZERO, 0);
        loop {
            let began = Instant::now();
            let events = self.transfer(&mut line, STEP);
            waited += began.elapsed().min(STEP);
            match memchr::memchr(b'\n', &self.output[searched..]) {
                Some(at) if searched + at + 1 == self.output.len() => return Ok(&self.output),
                Some(_) => return Err("wrote more than one line; debugging output goes to stderr".to_owned()),
                None => searched = self.output.len(),
            }
            if searched > LONGEST_ANSWER {
                return Err("wrote more than 1 MiB without ending the line".to_owned());
            }
            if events.exit
                && let Some(exit) = self.child.exit()
            {
                return Err(exit.to_string());
            }
            if waited > limit {
                return Err(format!(
                    "gave no whole line within {}; does it flush its output?",
                    format_duration(limit)
                ));
            }
        }
    }

    /// Writes what the pipe will take of `unsent`, and reads what comes within `time`.
    fn transfer(&mut self, unsent: &mut &[u8], time: Duration) -> Events {
        if !unsent.is_empty() {
            // A closed input is not reported here. What the program does next gives a more useful error.
            *unsent = &unsent[self.child.stdin.write(unsent).unwrap_or(unsent.len())..];
        }
        let wanted = Events { room: !unsent.is_empty(), stdout: true, stderr: true, exit: true };
        let events = bystander::wait(&self.child, wanted, time, &mut []);
        if events.stdout {
            self.child.stdout.drain(|bytes| self.output.extend(bytes));
        }
        if events.stderr {
            self.child.stderr.drain(|bytes| self.stderr.push(bytes));
        }
        events
    }

    /// Stops the program. Returns its output for the last request, and the end of its stderr.
    pub fn stop(mut self) -> (String, String) {
        self.transfer(&mut &[][..], Duration::ZERO);
        (String::from_utf8_lossy(&self.output).into_owned(), self.stderr.take())
    }
}
