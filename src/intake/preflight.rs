//! Checks before play that a program can start, and explains why if it cannot. `exec` itself only says "not found".

use std::env;
use std::io::ErrorKind;
use std::path::{self, Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::missing::{is_missing_program, lack};
use super::tree::head;
use crate::process::Launch;
use crate::process::os::{self, MachineFault};
use crate::text::shell_command;

const ELF: &[u8] = b"\x7fELF";
const MACH_O: [&[u8]; 4] =
    [b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"\xfe\xed\xfa\xcf"];
/// Linux lets a script's interpreter be a script in turn, up to this many times. See execve(2).
const MOST_NESTED_SCRIPTS: usize = 4;
const INTERPRETERS: [&str; 8] = ["python", "node", "ruby", "perl", "lua", "php", "bash", "sh"];

/// Checks that the program looks able to start, and makes its path absolute. With `shell_runs_text`, a text file with
/// no `#!` line is given to the shell, as 42's referee does.
pub fn locate(launch: &mut Launch, shell_runs_text: bool) -> Result<()> {
    let Launch { program, words, folder, .. } = &*launch;
    let name = &words[0].to_string();
    let folder = folder.as_deref();
    let base = folder.unwrap_or(Path::new("."));
    let place = folder.map(|folder| format!(" in {}", folder.display())).unwrap_or_default();
    let local = base.join(program);
    let is_path = program.to_string_lossy().contains('/');
    let path = match is_path {
        true => local,
        false => {
            which::which(program).ok().or(Some(local).filter(|local| local.is_file())).ok_or_else(|| {
                let problem =
                    format!("there is no file{place} or installed command named `{name}`; check the spelling, or install it");
                not_installed(name, folder, problem)
            })?
        }
    };
    let length = match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            bail!("there is no such file{place} as `{name}`; check the path, and that it has been built")
        }
        Err(error) => bail!("cannot reach `{name}`: {error}"),
        Ok(metadata) if !metadata.is_file() => bail!("`{name}` is not a file; name the program itself"),
        Ok(metadata) => metadata.len(),
    };
    // A program may be executable without being readable.
    let head = head(&path, 4096);
    check_format(name, &head)?;
    if !os::can_execute(&path) {
        bail!("`{name}` is not executable; {}", way_to_run(path.strip_prefix(".").unwrap_or(&path)));
    }
    if length == 0 {
        bail!("`{name}` is an empty file; save or build it again");
    }
    if head.starts_with(b"\x7fELF\x02\x01") {
        check_elf(name, &head, length)?;
    }
    check_shebang(name, &head, folder)?;
    if words.len() == 1 && is_interpreter(program) && !is_path {
        bail!("`{name}` needs a script to run; put both in quotes, as in \"{name} FILE\"");
    }
    if let [_, script, ..] = &words[..]
        && is_interpreter(program)
        && !script.bytes().starts_with(b"-")
        && script.extension().is_some()
        && !base.join(script).exists()
    {
        bail!("there is no such file{place} as `{script}` for {name} to run; check the path");
    }
    if head.is_empty() || head.starts_with(b"#!") || head.contains(&0) {
        launch.program = path::absolute(path)?.into();
    } else if shell_runs_text {
        launch.words.insert(0, Launch::SHELL.into());
        launch.program = Launch::SHELL.into();
    } else {
        bail!(
            "`{name}` is text with no #! line; begin it with one, such as `#!/usr/bin/env python3`, or name its interpreter"
        );
    }
    Ok(())
}

/// Makes the error for a missing `program`. It is the machine's fault if the program is one that could be installed.
fn not_installed(program: &str, own_folder: Option<&Path>, problem: String) -> anyhow::Error {
    match is_missing_program(program, own_folder.unwrap_or(Path::new(""))) {
        true => MachineFault(format!("{problem}\n{}", lack(&format!("`{program}`")))).into(),
        false => anyhow::Error::msg(problem),
    }
}

/// Returns advice for a file that lacks execute permission.
fn way_to_run(path: &Path) -> String {
    if path.ends_with("bot.toml") {
        return "name its folder instead".to_owned();
    }
    format!("if it is a player, run: chmod +x {}", shell_command([path]))
}

fn is_interpreter(program: &Path) -> bool {
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    INTERPRETERS.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

/// The system that a program or an object was built for, by its first bytes.
pub fn system_of_binary(head: &[u8]) -> Option<&'static str> {
    if head.starts_with(ELF) {
        Some("Linux")
    } else if MACH_O.iter().any(|magic| head.starts_with(magic)) {
        Some("macOS")
    } else {
        (head.starts_with(b"MZ") && head.contains(&0)).then_some("Windows")
    }
}

/// Whether a program, an object or a library was built for another system or processor.
pub fn is_foreign_binary(head: &[u8]) -> bool {
    // A library made on macOS begins with a table of this name.
    let is_macos_library = head.starts_with(b"!<arch>") && head.windows(9).any(|name| name == b"__.SYMDEF");
    // Java class files have the same magic number as macOS universal binaries. In a universal binary, the number after
    // it is a small count.
    let is_class = head.starts_with(MACH_O[2]) && head.get(7).is_some_and(|&version| version > 40);
    match if is_macos_library { Some("macOS") } else { system_of_binary(head).filter(|_| !is_class) } {
        Some(system) => !system.eq_ignore_ascii_case(env::consts::OS) || is_for_other_processor(head),
        None => false,
    }
}

fn check_format(name: &str, head: &[u8]) -> Result<()> {
    match system_of_binary(head) {
        _ if name.ends_with(".class") => bail!("`{name}` is a Java class; name it as \"java NAME\""),
        _ if head.starts_with(b"\xef\xbb\xbf#!") => {
            bail!("`{name}` has a byte order mark before its #! line; save it as UTF-8 without BOM")
        }
        Some("Linux") if is_for_other_processor(head) => {
            bail!("`{name}` was built for another kind of processor; compile it here from its source")
        }
        Some("Windows") if env::var_os("WSL_DISTRO_NAME").is_some() => Ok(()),
        Some(system) if !system.eq_ignore_ascii_case(env::consts::OS) => {
            bail!(
                "`{name}` is a {system} binary, which this system cannot run; compile it here from its source"
            )
        }
        _ => Ok(()),
    }
}

/// Checks that a 64-bit Linux program is complete, and that the loader it names exists. See elf(5).
fn check_elf(name: &str, head: &[u8], length: u64) -> Result<()> {
    const PT_INTERP: u64 = 3;
    let number = |at: u64, size: usize| {
        let bytes = head.get(usize::try_from(at).ok()?..)?.get(..size)?;
        Some(bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    };
    let cut_short = || format!("`{name}` is cut short; copy or build it again");
    let (Some(table), Some(entry_size), Some(count)) = (number(32, 8), number(54, 2), number(56, 2)) else {
        bail!(cut_short())
    };
    ensure!(table.saturating_add(entry_size * count) <= length, cut_short());
    for entry in (0..count).map(|index| table + index * entry_size) {
        let (Some(kind), Some(start), Some(size)) =
            (number(entry, 4), number(entry + 8, 8), number(entry + 32, 8))
        else {
            break;
        };
        ensure!(size == 0 || start.saturating_add(size) <= length, cut_short());
        if let (PT_INTERP, Some([loader @ .., 0])) =
            (kind, head.get(start as usize..start.saturating_add(size) as usize))
        {
            let loader = os::text_from_bytes(loader);
            ensure!(
                loader.exists(),
                "`{name}` needs the loader {loader}, which this system lacks; compile it here from its source"
            );
        }
    }
    Ok(())
}

/// Whether an ELF file is for another processor, with no emulator installed. Only the two processors that students have
/// are checked: x86-64 and 64-bit Arm.
fn is_for_other_processor(elf: &[u8]) -> bool {
    let emulated = |name| Path::new("/proc/sys/fs/binfmt_misc").join(name).exists();
    match (env::consts::ARCH, elf.get(18..20)) {
        ("x86_64", Some([183, 0])) => !emulated("qemu-aarch64"),
        ("aarch64", Some([62, 0])) => !emulated("qemu-x86_64") && !emulated("rosetta"),
        _ => false,
    }
}

/// Checks the `#!` line of a file that begins with `start`, if it has one, and those of its interpreters in turn.
fn check_shebang(name: &str, start: &[u8], folder: Option<&Path>) -> Result<()> {
    let mut start = start.to_vec();
    for _ in 0..=MOST_NESTED_SCRIPTS + 1 {
        let Some(shebang) = start.strip_prefix(b"#!") else { return Ok(()) };
        start = head(&find_interpreter(name, shebang, folder)?, 4096);
    }
    bail!("the #! line of `{name}` leads from script to script, and never to a program; correct that line")
}

fn find_interpreter(name: &str, shebang: &[u8], folder: Option<&Path>) -> Result<PathBuf> {
    let line = String::from_utf8_lossy(shebang.split(|&byte| byte == b'\n').next().unwrap_or_default());
    if line.ends_with('\r') {
        bail!(
            "`{name}` has Windows (CRLF) line endings, which break its #! line; save it with LF, or run dos2unix on it"
        );
    }
    let mut words = line.split_whitespace();
    let interpreter = words.next().unwrap_or_default();
    let path = folder.unwrap_or(Path::new(".")).join(interpreter);
    let missing = match words.next() {
        _ if !path.is_file() => interpreter,
        Some(command)
            if interpreter.ends_with("/env")
                && !command.starts_with('-')
                && which::which(command).is_err() =>
        {
            command
        }
        _ => return Ok(path),
    };
    let problem = format!(
        "the #! line of `{name}` names the interpreter `{missing}`, which is not installed; correct that line, or install it"
    );
    let program = missing.strip_prefix('/').and_then(|path| path.rsplit('/').next());
    Err(not_installed(program.unwrap_or(missing), folder, problem))
}
