//! The only code that starts, talks to, confines or kills a process.

mod bystander;
mod conversation;
mod drawing_parser;
mod echo;
mod error_summary;
mod exiting;
mod launch;
pub mod os;
mod replies;
mod sandbox;
mod service;
mod spawn;
mod stderr;
mod tool;

pub use bystander::{Bystander, pause};
pub use conversation::{Answer, Conversation};
pub use echo::flush_echo;
pub use exiting::{Ended, ExitingPlayer};
pub use launch::Launch;
pub use sandbox::{BUILD_LIMITS, CannotConfine, Sandbox, installed_paths, is_installed};
pub use service::Service;
pub use stderr::StderrMode;
pub use tool::{ToolLimits, run_tool};
