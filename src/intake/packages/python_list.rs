//! Reads the packages that a Python project lists, and refuses any line that would make pip look beyond its index.
//!
//! The formats are in pip's "Requirements File Format" and in the "pyproject.toml specification".

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use toml::Value;

use super::own_module;
use crate::intake::recognize::{packages_of_notebook, script_of_notebook};
use crate::intake::tree::has_extension;
use crate::process::os;
use crate::text::{self, parse_toml, quoted};

const MOST_PACKAGES: usize = 1000;
/// pip takes a name with one of these endings for a file.
const FILE_ENDINGS: [&str; 11] = ["whl", "zip", "tar", "gz", "tgz", "bz2", "tbz", "xz", "txz", "lz", "tlz"];

/// Returns the list in `folder`, or `None` if it has none. A link is not followed, because its text would be quoted in
/// an error that the student sees.
pub fn list_in(folder: &Path) -> Result<Option<Vec<String>>> {
    let read = |name: &str| {
        let path = folder.join(name);
        path.symlink_metadata().is_ok_and(|file| file.is_file()).then(|| text::read(&path)).transpose()
    };
    if let Some(text) = read("requirements.txt")? {
        return parse_requirements(&text).context("requirements.txt").map(Some);
    }
    if let Some(text) = read("pyproject.toml")? {
        let project = parse_toml(Path::new("pyproject.toml"), &text).map_err(anyhow::Error::msg)?;
        return checked(dependencies_of(&project).iter().map(|line| &**line))
            .context("pyproject.toml")
            .map(Some);
    }
    Ok(None)
}

/// Returns the packages that the notebook at `path` installs for itself.
pub fn list_in_notebook(path: &Path) -> Result<Vec<String>> {
    let script = os::open_unless_link(path, false).and_then(|_| script_of_notebook(path)).unwrap_or_default();
    checked(packages_of_notebook(&script)).context("the notebook's `pip install`")
}

pub fn parse_requirements(text: &str) -> Result<Vec<String>> {
    let joined = text.replace("\\\n", " ").replace('\t', " ");
    let lines = joined.lines().map(|line| line.split(" #").next().unwrap_or_default().trim());
    checked(lines.filter(|line| !line.is_empty() && !line.starts_with('#')))
}

/// Checks each line, and returns them in order of name.
fn checked<'a>(lines: impl Iterator<Item = &'a str>) -> Result<Vec<String>> {
    let mut kept = Vec::new();
    for line in lines {
        if let Some(what) = refusal(line) {
            bail!(
                "{} {what}. Packages come only from this machine's own index: write a name, such as numpy or numpy==2.1.0",
                quoted(line)
            );
        }
        // gridref's module comes with the referee. A package of that name in an index would be somebody else's.
        let name = line.split(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c)).next();
        if name.is_some_and(|name| name.eq_ignore_ascii_case(own_module::NAME)) {
            continue;
        }
        kept.push(line.split_whitespace().collect::<Vec<_>>().join(" "));
    }
    kept.sort();
    kept.dedup();
    ensure!(kept.len() <= MOST_PACKAGES, "it lists more than the limit of {MOST_PACKAGES} packages");
    Ok(kept)
}

/// Says what a line is, unless it names a package with its versions, markers and hashes.
fn refusal(line: &str) -> Option<&'static str> {
    let is_hash = |word: &&str| {
        word.strip_prefix("--hash=sha256:").is_some_and(|hash| hash.bytes().all(|it| it.is_ascii_hexdigit()))
    };
    let words: Vec<&str> = line.split_whitespace().filter(|word| !is_hash(word)).collect();
    let rest = words.join(" ");
    let name = rest.split([';', '[']).next().unwrap_or_default().trim();
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || " ._-[],;<>=!~*+()'\"".contains(c);
    if words.iter().any(|word| word.starts_with('-')) {
        Some("is an option for pip, which could run code or choose another index")
    } else if rest.contains("://") || rest.contains('@') {
        Some("is a URL")
    } else if rest.contains(['/', '\\'])
        || rest.starts_with(['.', '~'])
        || has_extension(Path::new(name), &FILE_ENDINGS)
    {
        Some("is a path")
    } else if !rest.starts_with(|c: char| c.is_ascii_alphanumeric()) || !rest.chars().all(is_allowed) {
        Some("is not the name of a package")
    } else {
        None
    }
}

/// Lists a project's dependencies in the standard form, and in Poetry's.
fn dependencies_of(file: &Value) -> Vec<String> {
    let standard = file.get("project").and_then(|project| project.get("dependencies")?.as_array());
    let mut lines: Vec<String> =
        standard.into_iter().flatten().filter_map(Value::as_str).map(str::to_owned).collect();
    let poetry = file.get("tool").and_then(|tool| tool.get("poetry")?.get("dependencies")?.as_table());
    for (name, value) in poetry.into_iter().flatten().filter(|(name, _)| *name != "python") {
        let source = ["git", "url", "path"].iter().find_map(|key| value.get(key)?.as_str());
        let versions = value.get("version").unwrap_or(value).as_str().unwrap_or("*");
        lines.push(match (source, versions.strip_prefix(['^', '~'])) {
            (Some(source), _) => format!("{name} @ {source}"),
            (None, Some(lowest)) => format!("{name}>={}", lowest.trim_start_matches('=')),
            _ if versions.starts_with(|c: char| c.is_ascii_digit()) => format!("{name}=={versions}"),
            _ => format!("{name}{}", versions.trim_start_matches('*')),
        });
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_as_tools_write_it_is_kept() {
        let text = "# By a tool\nscipy >= 1.1 ; python_version < '4'  # why\n\nnumpy==2.1.0 \\\n\t--hash=sha256:0aF\njax[cpu]\n";
        let lines = ["jax[cpu]", "numpy==2.1.0 --hash=sha256:0aF", "scipy >= 1.1 ; python_version < '4'"];
        assert_eq!(parse_requirements(text).unwrap(), lines);
        let poetry =
            "[tool.poetry.dependencies]\npython = '^3.9'\na = '^1.2'\nb = '*'\nc = { version = '2.0' }";
        assert_eq!(dependencies_of(&toml::from_str(poetry).unwrap()), ["a>=1.2", "b", "c==2.0"]);
    }

    #[test]
    fn every_way_past_the_index_is_refused() {
        for (cause, lines) in [
            (
                "an option",
                &[
                    "-e .",
                    "-r other.txt",
                    "--index-url=x",
                    "-f x",
                    "numpy --no-binary :all:",
                    "a --config-settings=x",
                ][..],
            ),
            ("a URL", &["https://example.com/a.whl", "git+ssh://example.com/a", "a @ file:///a", "a@b"]),
            (
                "a path",
                &[".", "lib/a", "a.tar.gz", "a-1-py3-none-any.WHL[x]", "..\\a", "a.zip ; os_name == 'posix'"],
            ),
            ("not the name", &["${SECRET}", "a${SECRET}", "file:a", "a\u{2028}b\u{1c}"]),
        ] {
            for line in lines {
                let error = parse_requirements(line).unwrap_err().to_string();
                assert!(error.contains(cause), "{error}");
            }
        }
    }
}
