//! The `referee` program.

fn main() -> std::process::ExitCode {
    gridref::cli::referee()
}
