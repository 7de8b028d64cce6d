//! A position of a built-in game.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use gridref_rules::play::{self, Seat};
use gridref_rules::text::lock;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::convert::{IllegalMove, array_of, from_json, numpy_array, raise};

/// Python's threads may share a state, so it has a lock. No Python code runs while that is held.
#[pyclass(frozen, module = "gridref")]
pub struct State {
    state: Mutex<play::State>,
    /// The legal actions, once they have been asked for. A learner asks twice in each position: for the mask, and to play.
    actions: Mutex<Option<Actions>>,
}

type Actions = Arc<Vec<(usize, String)>>;

impl From<play::State> for State {
    fn from(state: play::State) -> State {
        State { state: Mutex::new(state), actions: Mutex::default() }
    }
}

pub fn seat_from(number: i64) -> PyResult<Seat> {
    let seat = u8::try_from(number).ok().and_then(|number| Seat::try_from(number).ok());
    seat.ok_or_else(|| PyValueError::new_err(format!("there is no seat {number}; seats count from 1")))
}

impl State {
    fn legal_actions(&self) -> PyResult<Actions> {
        let mut known = lock(&self.actions);
        match &*known {
            Some(actions) => Ok(Arc::clone(actions)),
            None => Ok(Arc::clone(known.insert(lock(&self.state).legal_actions().map_err(raise)?.into()))),
        }
    }

    fn change(&self, change: impl FnOnce(&mut play::State) -> Result<(), play::Error>) -> PyResult<()> {
        let mut known = lock(&self.actions);
        *known = None;
        change(&mut lock(&self.state)).map_err(raise)
    }

    /// Returns the seat with this number, or else the one that is to move.
    fn seat(&self, number: Option<i64>) -> PyResult<Seat> {
        let no_mover = || PyValueError::new_err("the game is over, so no seat is to move; name a seat");
        number.map_or_else(|| lock(&self.state).to_move().ok_or_else(no_mover), seat_from)
    }
}

#[pymethods]
impl State {
    #[getter]
    fn is_over(&self) -> bool {
        lock(&self.state).is_over()
    }

    #[getter]
    fn to_move(&self) -> Option<usize> {
        lock(&self.state).to_move().map(|seat| seat.index() + 1)
    }

    #[getter]
    fn ranks(&self) -> Option<Vec<usize>> {
        lock(&self.state).ranks().map(|ranks| ranks.into_iter().map(usize::from).collect())
    }

    /// The scores of a built-in game are whole numbers.
    #[getter]
    fn scores(&self) -> Vec<i64> {
        lock(&self.state).scores().into_iter().map(|score| score as i64).collect()
    }

    #[pyo3(signature = (seat = None))]
    fn view<'py>(&self, python: Python<'py>, seat: Option<i64>) -> PyResult<Bound<'py, PyAny>> {
        let seat = self.seat(seat)?;
        let text = lock(&self.state).view_text(seat).map_err(raise)?;
        from_json(python, &text)
    }

    fn legal(&self) -> Vec<String> {
        lock(&self.state).legal()
    }

    fn play(&self, r#move: &str) -> PyResult<()> {
        self.change(|state| state.play(r#move))
    }

    fn copy(&self) -> State {
        lock(&self.state).clone().into()
    }

    #[pyo3(signature = (seat = None))]
    fn array<'py>(&self, python: Python<'py>, seat: Option<i64>) -> PyResult<Bound<'py, PyAny>> {
        let seat = self.seat(seat)?;
        let planes = lock(&self.state).planes(seat).map_err(raise)?;
        array_of(python, &planes)
    }

    fn actions(&self) -> PyResult<BTreeMap<usize, String>> {
        Ok(self.legal_actions()?.iter().rev().cloned().collect())
    }

    fn mask<'py>(&self, python: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let count = lock(&self.state).action_count().map_err(raise)?;
        let mut mask = vec![0; count];
        self.legal_actions()?.iter().for_each(|&(action, _)| mask[action] = 1);
        numpy_array(python, &[count], "b", &mask)
    }

    fn play_action(&self, action: i64) -> PyResult<()> {
        match self.legal_actions()?.iter().find(|(number, _)| *number as i64 == action) {
            Some((_, reply)) => self.play(reply),
            None if self.is_over() => Err(IllegalMove::new_err("the game is over")),
            None => Err(IllegalMove::new_err(format!("action {action} is not among the legal `actions()`"))),
        }
    }

    /// Has the seat to move make a fault, of a `kind` that the log names.
    fn _make_fault(&self, kind: &str) -> PyResult<()> {
        let kind =
            serde_json::from_value(kind.into()).map_err(|error| PyValueError::new_err(error.to_string()))?;
        self.change(|state| state.make_fault(kind))
    }

    fn __copy__(&self) -> State {
        self.copy()
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> State {
        self.copy()
    }

    fn __str__(&self) -> PyResult<String> {
        let state = lock(&self.state);
        let prompt = state.prompt(state.to_move().unwrap_or(Seat::One)).map_err(raise)?;
        let is_request = |line: &&str| state.is_over() && line.starts_with("go ");
        Ok(prompt.split_inclusive('\n').filter(|line| !is_request(line)).collect())
    }
}
