//! The `visualizer` program.

fn main() -> std::process::ExitCode {
    gridref::cli::visualizer()
}
