//! Decides which packages a player gets, and lets its program find them.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::install::install;
use super::list::{InstalledPackages, PackageList, Requirements};
use super::{npm_list, own_module, python_list};
use crate::intake::build::cached_folder;
use crate::intake::installed::programs_used;
use crate::process::Launch;
use crate::process::os::MachineFault;
use crate::text::OsText;

const VIRTUAL_ENVIRONMENTS: [&str; 3] = [".venv", "venv", "env"];
/// The steps of a build that fetch packages.
const INSTALL_STEPS: [&str; 4] = ["pip install", "pip3 install", "npm install", "npm ci"];

/// Where a player's packages may come from, besides its own list.
#[derive(Clone, Copy)]
pub struct PackageChoice<'a> {
    pub course: Option<&'a Requirements>,
    /// The user's own folder, whose virtual environment is used if it has one.
    pub own_folder: Option<&'a Path>,
    pub is_sandboxed: bool,
}

/// The packages that a player has been given.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Provided {
    pub installed: Option<InstalledPackages>,
    /// Why the player's own list could not be installed. It then plays with the packages that the machine has.
    pub problem: Option<String>,
    pub is_from_course: bool,
    /// The folder that holds the installed packages.
    folder: Option<PathBuf>,
    /// For npm, the folder of `package.json` within the submission.
    project: Option<PathBuf>,
    virtual_environment: Option<PathBuf>,
    is_python: bool,
    is_sandboxed: bool,
}

impl PackageChoice<'_> {
    /// Installs what the program of `launch` needs. `root` is the submission's folder, if it has one. `build` is its
    /// build script.
    pub fn provide(self, launch: &Launch, root: Option<&Path>, build: &str) -> Result<Provided> {
        let interpreters = interpreters_of(launch);
        let python = interpreters.iter().find(|name| is_python(name));
        let mut provided =
            Provided { is_python: python.is_some(), is_sandboxed: self.is_sandboxed, ..Provided::default() };
        // Outside the sandbox, a build that fetches its own packages is left to do so.
        let fetches_its_own = !self.is_sandboxed && INSTALL_STEPS.iter().any(|step| build.contains(step));
        let folders = launch.folder.iter().flat_map(|folder| folder.ancestors());
        let folders =
            folders.filter(|folder| root.is_some_and(|root| folder.starts_with(root)) && !fetches_its_own);
        let list = match python {
            Some(python) => {
                provided.is_from_course = self.course.is_some();
                provided.virtual_environment = self.virtual_environment();
                let lines = match self.course {
                    Some(course) => course.lines.clone(),
                    None if provided.virtual_environment.is_some() => Vec::new(),
                    None => python_lines(launch, folders)?,
                };
                let python = if python.contains('/') { "python3" } else { python }.to_owned();
                (!lines.is_empty()).then_some(PackageList::Pip { python, lines })
            }
            None if interpreters.iter().any(|name| ["node", "npm", "npx"].contains(&&**name)) => {
                let project = folders.into_iter().find(|folder| folder.join("package.json").is_file());
                provided.project =
                    project.zip(root).and_then(|(it, root)| Some(it.strip_prefix(root).ok()?.to_owned()));
                project
                    .map(npm_list::list_in)
                    .transpose()?
                    .filter(|list| !list.is_empty())
                    .map(PackageList::Npm)
            }
            None => None,
        };
        list.map_or(Ok(()), |list| provided.install(list))?;
        Ok(provided)
    }

    fn virtual_environment(self) -> Option<PathBuf> {
        let own = self.own_folder.filter(|_| self.course.is_none())?;
        let folders = VIRTUAL_ENVIRONMENTS.iter().filter_map(|name| std::path::absolute(own.join(name)).ok());
        // A link is not used, because the sandbox would let the player read wherever it leads.
        folders.into_iter().find(|folder| !folder.is_symlink() && folder.join("bin/python3").is_file())
    }
}

/// Returns the list in the first of `folders` that has one, or else that of the notebook which is played.
fn python_lines<'a>(launch: &Launch, folders: impl Iterator<Item = &'a Path>) -> Result<Vec<String>> {
    let folders: Vec<&Path> = folders.collect();
    for folder in &folders {
        if let Some(lines) = python_list::list_in(folder)? {
            return Ok(lines);
        }
    }
    match folders.first().zip(launch.words.get(1)).map(|(folder, script)| folder.join(script)) {
        Some(script) if !script.exists() => python_list::list_in_notebook(&script.with_extension("ipynb")),
        _ => Ok(Vec::new()),
    }
}

/// Lists the program that a command runs, and then the installed programs that its scripts name.
fn interpreters_of(launch: &Launch) -> Vec<String> {
    let folder = launch.folder.as_deref().unwrap_or(Path::new(""));
    let first = launch.words[0].to_string();
    if is_python(&first) || first == "node" {
        return vec![first];
    }
    let makefile = (first == "make").then_some(Path::new("Makefile"));
    let files = launch.words.iter().map(|word| &**word).chain(makefile).map(|word| folder.join(word));
    programs_used(&crate::text::joined(&launch.words, " "), files).into_iter().collect()
}

fn is_python(program: &str) -> bool {
    let name = program.rsplit('/').next().unwrap_or_default();
    ["python", "pypy"].contains(&name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

impl Provided {
    fn install(&mut self, list: PackageList) -> Result<()> {
        let mut versions = Vec::new();
        match install(&list)? {
            Ok(installation) => (self.folder, versions) = (Some(installation.folder), installation.versions),
            Err(problem) if self.is_from_course => bail!(MachineFault(format!("--requirements: {problem}"))),
            Err(problem) => self.problem = Some(problem),
        }
        self.installed = Some(InstalledPackages { list, versions });
        Ok(())
    }

    /// Returns the folder of `package.json` within the submission, and the `node_modules` that it is to have.
    pub fn node_modules(&self) -> Option<(&Path, &Path)> {
        self.project.as_deref().zip(self.folder.as_deref())
    }

    /// Returns a build script without the steps that would fetch what has been provided.
    pub fn remaining_steps(&self, build: &str) -> String {
        let is_done = |step: &&str| {
            self.installed.is_some() && INSTALL_STEPS.iter().any(|install| step.contains(install))
        };
        build.split("&&").filter(|step| !is_done(step)).collect::<Vec<_>>().join("&&").trim().to_owned()
    }

    /// Lets the program find the packages. Python also gets gridref's own module, and in the sandbox a
    /// `multiprocessing` that works there.
    pub fn add_to(&self, launch: &mut Launch) -> Result<()> {
        launch.shared_paths.extend(self.folder.iter().chain(&self.virtual_environment).map(OsText::from));
        let mut python_path = Vec::from_iter(self.folder.clone().filter(|_| self.project.is_none()));
        if let Some(module) = own_module::folder().filter(|_| self.is_python) {
            let loader = own_module::loader_of(module)?;
            launch.shared_paths.extend([module.into(), loader.clone().into()]);
            python_path.push(loader);
        }
        if self.is_python && self.is_sandboxed {
            let folder =
                cached_folder(&[("multiprocessing.py", include_str!("confined_multiprocessing.py"))])?;
            launch.shared_paths.push(folder.clone().into());
            python_path.push(folder);
        } else if !python_path.is_empty() {
            python_path.extend(env::var_os("PYTHONPATH").iter().flat_map(env::split_paths));
        }
        if !python_path.is_empty() {
            launch.environment.push(("PYTHONPATH".to_owned(), env::join_paths(python_path)?.into()));
        }
        if let Some(bin) = self.virtual_environment.as_ref().map(|folder| folder.join("bin")) {
            if ["python", "python3"].contains(&&*launch.words[0].to_string()) {
                launch.program = bin.join("python3").into();
                launch.words[0] = launch.program.clone();
            }
            let path = env::var_os("PATH").unwrap_or_default();
            launch.environment.push((
                "PATH".to_owned(),
                env::join_paths([bin].into_iter().chain(env::split_paths(&path)))?.into(),
            ));
        }
        Ok(())
    }
}
