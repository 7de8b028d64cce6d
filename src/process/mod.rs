//! The only code that starts, talks to, confines or kills a process.

mod bystander;
mod conversation;
mod echo;
mod last_words;
mod launch;
mod leaving;
pub mod os;
mod replies;
mod sandbox;
mod service;
mod sketch;
mod spawn;
mod stderr;
mod tool;

pub use bystander::{Bystander, pause};
pub use conversation::{Answer, Conversation};
pub use echo::flush_echo;
pub use launch::Launch;
pub use leaving::{Ended, Leaving};
pub use sandbox::{BUILD_LIMITS, CannotConfine, Sandbox, installed_paths, is_installed};
pub use service::Service;
pub use stderr::StderrMode;
pub use tool::run_tool;
