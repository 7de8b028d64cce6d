//! Jupyter notebooks, whose code cells are run as one Python script.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::candidate::{Candidate, Kind, folder_and_name, word};
use super::script::PYTHON_READS;
use crate::intake::tree::{Tree, head};
use crate::text::decode;

/// Most of a notebook is its outputs, such as pictures.
const LARGEST_NOTEBOOK: u64 = 64 << 20;
/// The cell magics whose cells still hold Python.
const PYTHON_CELLS: [&str; 4] = ["%%writefile", "%%file", "%%time", "%%capture"];

pub fn programs(tree: &Tree) -> Vec<Candidate> {
    let candidate = |path: &PathBuf| {
        let script = script_of_notebook(&tree.root.join(path))?;
        // A notebook that reads nothing is an analysis, unless it is all that was handed in.
        if !PYTHON_READS.iter().any(|call| script.contains(call)) && tree.files.len() > 1 {
            return None;
        }
        let (folder, name) = folder_and_name(path);
        let command = format!("python3 {}", word(&script_path(name)));
        Some(Candidate { command, ..Candidate::new(folder, name, Kind::Source) })
    };
    // A notebook that has been exported as a script is played as that script.
    tree.with_extension(&["ipynb"])
        .filter(|path| !tree.has(script_path(path)))
        .filter_map(candidate)
        .collect()
}

/// Where a build writes a notebook's script.
pub fn script_path(notebook: &Path) -> PathBuf {
    notebook.with_extension("py")
}

/// Joins the code cells. A line for the notebook itself, such as `%pip install numpy`, becomes a comment.
pub fn script_of_notebook(path: &Path) -> Option<String> {
    let notebook: Value = serde_json::from_str(&decode(&head(path, LARGEST_NOTEBOOK))).ok()?;
    let mut script = String::new();
    for cell in notebook["cells"].as_array()?.iter().filter(|cell| cell["cell_type"] == "code") {
        let source: String = match &cell["source"] {
            Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
            whole => whole.as_str()?.to_owned(),
        };
        if source.starts_with("%%") && !PYTHON_CELLS.iter().any(|magic| source.starts_with(magic)) {
            continue;
        }
        for line in source.lines() {
            script += if is_magic(line) { "# " } else { "" };
            script += line;
            script += "\n";
        }
    }
    Some(script)
}

/// Whether a line is for the notebook, and not for Python. An indented `% 2` or `!= 0` goes on from the line before.
fn is_magic(line: &str) -> bool {
    line.starts_with(['%', '!']) && line.trim_start_matches(['%', '!']).starts_with(char::is_alphabetic)
}

/// Lists the packages that a notebook's `script` would install with `%pip install` or `!pip install`.
pub fn packages_of_notebook(script: &str) -> impl Iterator<Item = &str> {
    let commands = script.lines().filter_map(|line| line.strip_prefix("# ")).filter(|line| is_magic(line));
    let words =
        commands.filter_map(|line| Some(line.split_once("pip install ")?.1)).flat_map(str::split_whitespace);
    words.map(|word| word.trim_matches(['"', '\''])).filter(|word| !word.starts_with('-'))
}
