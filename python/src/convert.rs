//! Values and errors, from Rust to Python and back.

use gridref_rules::play::{Error, Planes, Seed};
use pyo3::create_exception;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyByteArray, PyInt};

create_exception!(gridref, IllegalMove, PyValueError, "The rules refuse a move. The state has not changed.");
create_exception!(gridref, RulesFailed, PyRuntimeError, "The program that holds a game's rules has failed.");

pub fn raise(error: Error) -> PyErr {
    match error {
        Error::IllegalMove(rule) => IllegalMove::new_err(rule),
        Error::RulesFailed(problem) => RulesFailed::new_err(problem),
        other => PyValueError::new_err(other.to_string()),
    }
}

/// Converts a seed. With none, Python's `random` draws one, so that `random.seed` makes a whole program repeat.
pub fn seed_from(python: Python, given: Option<Bound<PyAny>>) -> PyResult<Seed> {
    static RANDOM_BITS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    static INDEX: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let number = match given {
        Some(given) => INDEX.import(python, "operator", "index")?.call1((given,))?,
        None => RANDOM_BITS.import(python, "random", "getrandbits")?.call1((53,))?,
    };
    number.cast::<PyInt>()?.to_string().parse().map_err(PyValueError::new_err)
}

pub fn from_json<'py>(python: Python<'py>, text: &str) -> PyResult<Bound<'py, PyAny>> {
    static LOADS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    LOADS.import(python, "json", "loads")?.call1((text,))
}

pub fn to_json(value: &Bound<PyAny>) -> PyResult<String> {
    static DUMPS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    DUMPS.import(value.py(), "json", "dumps")?.call1((value,))?.extract()
}

/// Makes a numpy array that owns a copy of `bytes`. numpy is imported only here, so that it stays optional.
pub fn numpy_array<'py>(
    python: Python<'py>,
    shape: &[usize],
    kind: &str,
    bytes: &[u8],
) -> PyResult<Bound<'py, PyAny>> {
    static ARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    ARRAY.import(python, "numpy", "ndarray")?.call1((shape, kind, PyByteArray::new(python, bytes)))
}

pub fn array_of<'py>(python: Python<'py>, planes: &Planes) -> PyResult<Bound<'py, PyAny>> {
    let bytes: Vec<[u8; 4]> = planes.values.iter().map(|value| value.to_ne_bytes()).collect();
    numpy_array(python, &planes.shape, "f", bytes.as_flattened())
}
