//! A built-in game with its options.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use gridref_rules::play::{self, Files};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::convert::{array_of, raise, seed_from, to_json};
use crate::state::{State, seat_from};

/// The most bytes of a file that are read. The largest map is smaller.
const LARGEST_FILE: u64 = 8 << 20;

#[pyclass(frozen, module = "gridref")]
pub struct Game {
    game: play::Game,
    #[pyo3(get)]
    seats: usize,
    #[pyo3(get)]
    shape: (usize, usize, usize),
    #[pyo3(get)]
    action_count: usize,
}

#[pymethods]
impl Game {
    #[new]
    fn load(name: &str, options: &Bound<PyAny>) -> PyResult<Game> {
        let options =
            serde_json::from_str(&to_json(options)?).map_err(|it| PyValueError::new_err(it.to_string()))?;
        let load = || {
            let game = play::Game::load_with_files(name, &options, &Disk)?;
            let first = game.start(0_u64.into())?;
            let shape = first.planes(play::Seat::One)?.shape.into();
            Ok(Game { game, seats: first.seats(), shape, action_count: first.action_count()? })
        };
        load().map_err(raise)
    }

    #[getter]
    fn name(&self) -> &str {
        self.game.name()
    }

    #[pyo3(name = "new", signature = (seed = None))]
    fn start(&self, python: Python, seed: Option<Bound<PyAny>>) -> PyResult<State> {
        self.game.start(seed_from(python, seed)?).map(State::from).map_err(raise)
    }

    #[pyo3(name = "from_view", signature = (view, seed = None))]
    fn guess(&self, view: &Bound<PyAny>, seed: Option<Bound<PyAny>>) -> PyResult<State> {
        self.game.from_view_text(&to_json(view)?, seed_from(view.py(), seed)?).map(State::from).map_err(raise)
    }

    fn array<'py>(&self, view: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let state = self.game.from_view_text(&to_json(view)?, 0_u64.into()).map_err(raise)?;
        let seat = seat_from(view.get_item("seat")?.extract()?)?;
        array_of(view.py(), &state.planes(seat).map_err(raise)?)
    }

    fn __repr__(&self) -> String {
        format!("<gridref game {}>", self.name())
    }
}

/// Reads the files that options name, such as a map.
struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> Result<Arc<str>, String> {
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(LARGEST_FILE).read_to_end(&mut bytes));
        read.map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        Ok(encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n").into())
    }

    fn exists(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn warn(&self, _: String) {}
}
