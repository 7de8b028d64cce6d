//! The `filler_vm` program.

fn main() -> std::process::ExitCode {
    gridref::cli::filler_vm()
}
