//! The `game_engine` program.

fn main() -> std::process::ExitCode {
    gridref::cli::game_engine()
}
