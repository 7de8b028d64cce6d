//! A position of a built-in game.

use std::collections::BTreeMap;
use std::sync::Mutex;

use gridref_rules::play::{self, Seat};
use gridref_rules::text::lock;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::convert::{IllegalMove, array_of, from_json, numpy_array, raise};

/// Python's threads may share a state, so it has a lock. No Python code runs while that is held.
#[pyclass(frozen, module = "gridref")]
pub struct State(Mutex<play::State>);

impl From<play::State> for State {
    fn from(state: play::State) -> State {
        State(Mutex::new(state))
    }
}

pub fn seat_from(number: i64) -> PyResult<Seat> {
    let seat = u8::try_from(number).ok().and_then(|number| Seat::try_from(number).ok());
    seat.ok_or_else(|| PyValueError::new_err(format!("there is no seat {number}; seats count from 1")))
}

impl State {
    /// Returns the seat with this number, or else the one that is to move.
    fn seat(&self, number: Option<i64>) -> PyResult<Seat> {
        let no_mover = || PyValueError::new_err("the game is over, so no seat is to move; name a seat");
        number.map_or_else(|| lock(&self.0).to_move().ok_or_else(no_mover), seat_from)
    }
}

#[pymethods]
impl State {
    #[getter]
    fn is_over(&self) -> bool {
        lock(&self.0).is_over()
    }

    #[getter]
    fn to_move(&self) -> Option<usize> {
        lock(&self.0).to_move().map(|seat| seat.index() + 1)
    }

    #[getter]
    fn ranks(&self) -> Option<Vec<usize>> {
        lock(&self.0).ranks().map(|ranks| ranks.into_iter().map(usize::from).collect())
    }

    /// The scores of a built-in game are whole numbers.
    #[getter]
    fn scores(&self) -> Vec<i64> {
        lock(&self.0).scores().into_iter().map(|score| score as i64).collect()
    }

    #[pyo3(signature = (seat = None))]
    fn view<'py>(&self, python: Python<'py>, seat: Option<i64>) -> PyResult<Bound<'py, PyAny>> {
        let seat = self.seat(seat)?;
        let text = lock(&self.0).view_text(seat).map_err(raise)?;
        from_json(python, &text)
    }

    fn legal(&self) -> Vec<String> {
        lock(&self.0).legal()
    }

    fn play(&self, r#move: &str) -> PyResult<()> {
        lock(&self.0).play(r#move).map_err(raise)
    }

    fn copy(&self) -> State {
        lock(&self.0).clone().into()
    }

    #[pyo3(signature = (seat = None))]
    fn array<'py>(&self, python: Python<'py>, seat: Option<i64>) -> PyResult<Bound<'py, PyAny>> {
        let seat = self.seat(seat)?;
        let planes = lock(&self.0).planes(seat).map_err(raise)?;
        array_of(python, &planes)
    }

    fn actions(&self) -> PyResult<BTreeMap<usize, String>> {
        Ok(lock(&self.0).legal_actions().map_err(raise)?.into_iter().rev().collect())
    }

    fn mask<'py>(&self, python: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let count = lock(&self.0).action_count().map_err(raise)?;
        let mut mask = vec![0; count];
        self.actions()?.into_keys().for_each(|action| mask[action] = 1);
        numpy_array(python, &[count], "b", &mask)
    }

    fn play_action(&self, action: i64) -> PyResult<()> {
        match usize::try_from(action).ok().and_then(|action| self.actions().ok()?.remove(&action)) {
            Some(reply) => self.play(&reply),
            None => Err(IllegalMove::new_err(format!(
                "action {action} is not legal now; its place in the mask is 0"
            ))),
        }
    }

    /// Has the seat to move make a fault, of a `kind` that the log names.
    fn _make_fault(&self, kind: &str) -> PyResult<()> {
        let kind =
            serde_json::from_value(kind.into()).map_err(|error| PyValueError::new_err(error.to_string()))?;
        lock(&self.0).make_fault(kind).map_err(raise)
    }

    fn __copy__(&self) -> State {
        self.copy()
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> State {
        self.copy()
    }

    fn __str__(&self) -> PyResult<String> {
        let state = lock(&self.0);
        state.prompt(state.to_move().unwrap_or(Seat::One)).map_err(raise)
    }
}
