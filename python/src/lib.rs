//! `gridref._native`: the module `play` of the rules crate, for Python. `gridref/_types.py` documents each method.

mod convert;
mod game;
mod state;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::convert::{IllegalMove, RulesFailed};
    #[pymodule_export]
    use crate::game::Game;
    #[pymodule_export]
    use crate::state::State;

    #[pymodule_export]
    const NAMES: [&str; 4] = gridref_rules::play::NAMES;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
