//! Changes to a built copy that let files work here as they did on their author's machine.

use std::fs;
use std::path::Path;

use anyhow::Result;
use encoding_rs::Encoding;

use crate::intake::copy_names::without_copy_mark;
use crate::intake::recognize::{is_source_file, is_version_to_build, script_of_notebook, script_path};
use crate::intake::tree::{Tree, has_extension, head, node_modules_of};
use crate::process::os;
use crate::text::decode;

/// Rewrites the files of `copy`, which is a copy of `tree`.
pub fn make_portable(tree: &Tree, copy: &Path) -> Result<()> {
    for file in tree.files.iter().filter(|file| node_modules_of(file).is_none()) {
        let path = copy.join(file);
        if is_windows_script(&path) {
            let text = decode(&fs::read(&path)?).replace("\r\n", "\n");
            fs::remove_file(&path)?;
            os::write_new(&path, true, &mut text.as_bytes())?;
        } else if is_source_file(file)
            && (Encoding::for_bom(&head(&path, 3)).is_some() || has_extension(file, &["java"]))
        {
            // No compiler reads UTF-16. Java's also refuses a byte order mark, and a comment in a Windows code page.
            fs::write(&path, &*decode(&fs::read(&path)?))?;
        }
    }
    for notebook in tree.with_extension(&["ipynb"]) {
        let path = copy.join(script_path(notebook));
        if let Some(script) =
            script_of_notebook(&copy.join(notebook)).filter(|_| path.symlink_metadata().is_err())
        {
            fs::write(path, script)?;
        }
    }
    name_java_files_for_their_classes(tree, copy)
}

/// Whether a file is a script that has Windows line endings, or a byte order mark before its `#!` line.
pub fn is_windows_script(path: &Path) -> bool {
    let start = head(path, 4096);
    let text = decode(&start);
    let is_script = text.starts_with("#!") || has_extension(path, &["sh", "bash"]);
    let has_windows_line_end = text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r'));
    is_script && (has_windows_line_end || Encoding::for_bom(&start).is_some())
}

/// Copies a `Bot (1).java` to `Bot.java`, which is the only name under which it compiles.
fn name_java_files_for_their_classes(tree: &Tree, copy: &Path) -> Result<()> {
    for file in tree.with_extension(&["java"]).filter(|file| is_version_to_build(tree, file)) {
        let own_name = copy.join(without_copy_mark(file).0);
        if own_name.symlink_metadata().is_err() {
            fs::copy(copy.join(file), own_name)?;
        }
    }
    Ok(())
}

/// Warns of each Java source that is not UTF-8. The build replaces its other characters, even within a string.
pub fn warn_of_code_pages(name: &str, tree: &Tree) {
    for file in
        tree.with_extension(&["java"]).filter(|file| tree.text(file).contains(char::REPLACEMENT_CHARACTER))
    {
        logging::warn!(
            "{name}: {} is not UTF-8, so its accented letters are replaced, even in strings; save it as UTF-8",
            file.display()
        );
    }
}
