//! A person who plays from somewhere else, such as a browser, over channels.

use std::collections::VecDeque;

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc::error::TryRecvError;
use tokio::sync::{mpsc, oneshot, watch};

use super::draft::Draft;
use crate::games::tool::{Pick, Tool};
use crate::games::{GameInProgress, Seat};
use crate::log::Response;

/// One action by the person.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gesture {
    Typed(String),
    Tool {
        index: usize,
        cells: Vec<Pick>,
    },
    /// Undoes the last move of a set-up.
    TakeBack,
    /// Ends a set-up that is complete.
    Ready,
    /// Asks the referee to play the person's remaining moves, in a game that the person is sure to win.
    Finish,
    Resign,
}

struct Attempt {
    /// The number of the prompt that the person was looking at.
    turn: u32,
    gesture: Gesture,
    /// The channel for the answer: `Ok`, or the reason why the gesture was refused.
    verdict: oneshot::Sender<Result<(), String>>,
}

/// The side of the channels that the match loop holds.
pub struct RemoteSeat {
    prompt: watch::Sender<Value>,
    attempts: mpsc::Receiver<Attempt>,
    /// The number of prompts so far. Each prompt has its own number, so a late gesture cannot answer a newer prompt.
    prompts: u32,
    /// Replies that the person has given and that the game has not played yet.
    decided: VecDeque<String>,
    is_finishing: bool,
    /// Whether the person resigned during another seat's turn.
    has_resigned: bool,
}

/// The side of the channels that the web server holds.
#[derive(Clone)]
pub struct RemoteInput {
    /// The current prompt: its number, the request and the tools. It is null while it is not this seat's turn.
    pub prompt: watch::Receiver<Value>,
    attempts: mpsc::Sender<Attempt>,
}

/// What an accepted gesture leads to.
enum Next {
    Prompt,
    Reply,
    Resignation,
}

const NOT_YOUR_TURN: &str = "it is not your turn";

impl RemoteSeat {
    pub fn with_input() -> (RemoteSeat, RemoteInput) {
        let (prompt, watched) = watch::channel(Value::Null);
        let (sender, attempts) = mpsc::channel(1);
        let seat = RemoteSeat {
            prompt,
            attempts,
            prompts: 0,
            decided: VecDeque::new(),
            is_finishing: false,
            has_resigned: false,
        };
        (seat, RemoteInput { prompt: watched, attempts: sender })
    }

    /// Waits until the person makes a legal move or resigns.
    ///
    /// `wait_briefly` is called again and again while no gesture has arrived. If it fails, the turn is cancelled.
    pub(super) fn ask<Cancelled>(
        &mut self,
        game: &GameInProgress,
        seat: Seat,
        mut wait_briefly: impl FnMut() -> Result<(), Cancelled>,
    ) -> Result<Response, Cancelled> {
        if self.has_resigned {
            return Ok(Response::Resigned);
        }
        let mut draft = Draft::new(game, seat);
        loop {
            if let Some(reply) = self.decided.pop_front().or_else(|| self.reply_without_asking(game, seat)) {
                self.prompt.send_replace(Value::Null);
                return Ok(reply.into());
            }
            if let Next::Resignation = self.converse(&mut draft, &mut wait_briefly)? {
                return Ok(Response::Resigned);
            }
        }
    }

    fn reply_without_asking(&self, game: &GameInProgress, seat: Seat) -> Option<String> {
        match game.view(seat).any_legal_move() {
            Some(reply) => self.is_finishing.then_some(reply),
            None => game.info().give_up.map(str::to_owned),
        }
    }

    /// Shows one prompt, and waits for a gesture that is accepted.
    fn converse<Cancelled>(
        &mut self,
        draft: &mut Draft,
        mut wait_briefly: impl FnMut() -> Result<(), Cancelled>,
    ) -> Result<Next, Cancelled> {
        self.prompts += 1;
        let tools = draft.tools();
        self.prompt.send_replace(json!({
            "turn": self.prompts, "request": draft.request(), "tools": tools, "drafted": draft.changed_cells(),
            "can_take_back": !draft.is_empty(), "is_complete": draft.is_complete(), "can_finish": draft.is_sure_to_win(),
        }));
        loop {
            let Attempt { turn, gesture, verdict } = match self.attempts.try_recv() {
                Ok(attempt) => attempt,
                Err(TryRecvError::Empty) => {
                    wait_briefly()?;
                    continue;
                }
                Err(TryRecvError::Disconnected) => return Ok(Next::Resignation),
            };
            let next = match gesture {
                Gesture::Resign => Ok(Next::Resignation),
                _ if turn != self.prompts => Err("that turn is over".to_owned()),
                gesture => self.follow(gesture, draft, &tools),
            };
            match next {
                Ok(next) => {
                    self.prompt.send_replace(Value::Null);
                    verdict.send(Ok(())).ok();
                    return Ok(next);
                }
                Err(reason) => drop(verdict.send(Err(reason))),
            }
        }
    }

    fn follow(&mut self, gesture: Gesture, draft: &mut Draft, tools: &[Tool]) -> Result<Next, String> {
        match gesture {
            Gesture::Typed(text) => draft.add(text.split_whitespace().collect::<Vec<_>>().join(" "))?,
            Gesture::Tool { index, cells } => {
                let may_be_taken_back = draft.is_setting_up() && !cells.is_empty();
                draft.add(tools.get(index).ok_or("there is no such tool")?.reply(&cells)?)?;
                if may_be_taken_back {
                    return Ok(Next::Prompt);
                }
            }
            Gesture::TakeBack => return draft.take_back().map(|()| Next::Prompt),
            Gesture::Ready if draft.is_complete() => {}
            Gesture::Finish if draft.is_sure_to_win() => self.is_finishing = true,
            Gesture::Ready | Gesture::Finish | Gesture::Resign => {
                return Err("that cannot be done now".to_owned());
            }
        }
        self.decided.extend(draft.replies.drain(..));
        Ok(Next::Reply)
    }

    /// Answers the gestures that were made during another seat's turn, and returns whether the person has resigned. Every
    /// other gesture is refused.
    pub(super) fn has_resigned(&mut self) -> bool {
        while let Ok(Attempt { gesture, verdict, .. }) = self.attempts.try_recv() {
            if let Gesture::Resign = gesture {
                self.has_resigned = true;
                verdict.send(Ok(())).ok();
            } else {
                verdict.send(Err(NOT_YOUR_TURN.to_owned())).ok();
            }
        }
        self.has_resigned
    }
}

impl RemoteInput {
    /// Sends a gesture for the prompt numbered `turn`, and waits for the answer. The error says why it was refused.
    pub async fn play(&self, turn: u32, gesture: Gesture) -> Result<(), String> {
        let is_over = || "the game is over".to_owned();
        let (verdict, heard) = oneshot::channel();
        self.attempts.send(Attempt { turn, gesture, verdict }).await.map_err(|_| is_over())?;
        heard.await.map_err(|_| is_over())?
    }
}
