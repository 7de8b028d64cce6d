//! The kinds of player that can sit in a seat during one game.

use std::collections::VecDeque;

use super::recording::Recording;
use super::{Console, RemoteSeat};
use crate::log::Response;
use crate::process::Conversation;

pub enum Seated {
    Program(Box<Conversation>),
    /// A fixed list of responses: the replies of a `files:` seat, or the failure of a program that could not start.
    Script(VecDeque<Response>),
    Recording(Recording),
    AtConsole(Console),
    Remote(RemoteSeat),
}
