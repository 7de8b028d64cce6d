//! Detects Python packages. The modules of a package find each other only when they are run from its parent folder.

use std::fs;
use std::path::Path;

use crate::intake::tree::{has_extension, head};

/// How many bytes of a module are read. This is enough, because imports are at the top of a file.
const MOST_READ: u64 = 16 << 10;

/// Whether the modules in a folder import each other as a package, with relative imports or with the folder's name.
pub fn is_python_package(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let mut starts = vec!["from .".to_owned()];
    if !folder.join(&*name).exists() && !folder.join(format!("{name}.py")).exists() {
        starts.extend([format!("from {name}."), format!("from {name} import"), format!("import {name}.")]);
    }
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| has_extension(path, &["py"]) && path.is_file()).any(|module| {
        let text = head(&module, MOST_READ);
        String::from_utf8_lossy(&text).lines().any(|line| starts.iter().any(|start| line.starts_with(start)))
    })
}
