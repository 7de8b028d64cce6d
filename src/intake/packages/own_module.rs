//! gridref's Python module, which a Python player may import if the referee was installed from the wheel.
//!
//! The module is often not in the player's Python, for example because pipx put it in an environment of its own. The
//! other packages of that environment are not the player's to see, so a small loader points at this one alone.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;

use crate::intake::build::cached_folder;

pub const NAME: &str = "gridref";
/// Where pip puts a package, seen from the folder above the one with its programs. The last is for `pip --target`.
const PLACES: [&str; 3] = ["lib*/python*/*-packages", "lib/python/site-packages", "."];
const LOADER: &str = r#"import importlib.util, sys
spec = importlib.util.spec_from_file_location("gridref", FOLDER + "/__init__.py")
sys.modules["gridref"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["gridref"])
"#;

/// The folder of the module that was installed with this program, if there is one.
pub fn folder() -> Option<&'static Path> {
    static FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
        let program = std::env::current_exe().ok()?.canonicalize().ok()?;
        let prefix =
            glob::Pattern::escape(program.parent().filter(|bin| bin.ends_with("bin"))?.parent()?.to_str()?);
        let natives = PLACES
            .iter()
            .filter_map(|place| glob::glob(&format!("{prefix}/{place}/{NAME}/_native.*.so")).ok());
        natives.flatten().flatten().next()?.parent()?.canonicalize().ok()
    });
    FOLDER.as_deref()
}

/// Returns a folder for PYTHONPATH, through which the module in `folder` is imported.
pub fn loader_of(folder: &Path) -> Result<PathBuf> {
    let loader = format!("FOLDER = {}\n{LOADER}", serde_json::to_string(folder)?);
    cached_folder(&[("gridref.py", &loader)])
}
