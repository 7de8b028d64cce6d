//! Lists the languages and Python packages that players can use on this machine.

use serde::Serialize;

use super::installed::ask;
use super::recognize::languages_and_tools;
use crate::process::Sandbox;

const LIST_PACKAGES: &str = "import importlib.metadata as m; print(*sorted({f'{d.name}=={d.version}' for d in m.distributions()}), sep='\\n')";

#[derive(Clone, Serialize)]
pub struct Toolchain {
    /// The name of a language or of a build tool, such as `Python` or `CMake`.
    pub name: &'static str,
    /// What its compiler or interpreter says of itself.
    pub version: String,
}

/// Lists the languages and build tools whose programs start in `sandbox`.
pub fn installed_toolchains(sandbox: Option<&Sandbox>) -> Vec<Toolchain> {
    let toolchain = |(name, tool): (&'static str, &str)| {
        let question = if tool == "go" { "version" } else { "--version" };
        Some(Toolchain { name, version: ask(tool, &[question], sandbox).ok()?.into_iter().next()? })
    };
    languages_and_tools().filter_map(toolchain).collect()
}

/// Lists the packages that Python has in `sandbox` without any list of requirements, each as `NAME==VERSION`.
pub fn installed_python_packages(sandbox: Option<&Sandbox>) -> Vec<String> {
    let lines = ask("python3", &["-c", LIST_PACKAGES], sandbox).unwrap_or_default();
    lines.into_iter().filter(|line| !line.is_empty()).collect()
}
