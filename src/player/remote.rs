//! A person who plays from somewhere else, such as a browser, over channels.

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot, watch};

use super::Response;
use crate::games::tool::Pick;
use crate::games::{GIVE_UP, Seat, Table};

/// What the person does.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Gesture {
    Typed(String),
    Tool { index: usize, cells: Vec<Pick> },
    Resign,
}

/// A gesture on a given turn, and where to say whether it was refused.
type Order = (u32, Gesture, oneshot::Sender<Result<(), String>>);

/// The match loop's end.
pub struct Remote {
    prompt: watch::Sender<Value>,
    orders: mpsc::Receiver<Order>,
}

/// The front end's end.
#[derive(Clone)]
pub struct Handset {
    /// The turn, the request and the tools, or null while it is not this seat's turn.
    pub prompt: watch::Receiver<Value>,
    orders: mpsc::Sender<Order>,
}

impl Remote {
    pub fn pair() -> (Remote, Handset) {
        let ((prompt, watched), (sender, orders)) = (watch::channel(Value::Null), mpsc::channel(1));
        (Remote { prompt, orders }, Handset { prompt: watched, orders: sender })
    }

    /// Waits until the person makes a legal move or resigns.
    pub async fn ask(&mut self, table: &dyn Table, seat: Seat) -> Response {
        let (view, turn) = (table.view(seat), table.turn(seat));
        if view.any_legal_move().is_none() {
            return GIVE_UP.to_owned().into();
        }
        let tools = view.tools();
        self.prompt.send_replace(json!({"turn": turn, "request": view.request(), "tools": tools}));
        while let Some((meant_for, gesture, verdict)) = self.orders.recv().await {
            let reply = match gesture {
                _ if meant_for != turn => Err("that turn is over".to_owned()),
                Gesture::Resign => Ok(None),
                Gesture::Typed(text) => Ok(Some(text.split_whitespace().collect::<Vec<_>>().join(" "))),
                Gesture::Tool { index, cells } => tools
                    .get(index)
                    .ok_or("there is no such tool".to_owned())
                    .and_then(|tool| tool.reply(&cells))
                    .map(Some),
            };
            match reply
                .and_then(|reply| reply.as_ref().map_or(Ok(()), |reply| table.vet(reply)).map(|()| reply))
            {
                Err(reason) => drop(verdict.send(Err(reason))),
                Ok(reply) => {
                    self.prompt.send_replace(Value::Null);
                    verdict.send(Ok(())).ok();
                    return reply.map_or(Response::Resigned, Response::from);
                }
            }
        }
        Response::Resigned
    }
}

impl Handset {
    /// The error is the reason for a refusal.
    pub async fn play(&self, turn: u32, gesture: Gesture) -> Result<(), String> {
        let not_now = || "it is not your turn".to_owned();
        if self.prompt.borrow().is_null() {
            return Err(not_now());
        }
        let (verdict, heard) = oneshot::channel();
        self.orders.send((turn, gesture, verdict)).await.map_err(|_| not_now())?;
        heard.await.map_err(|_| not_now())?
    }
}
