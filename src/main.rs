//! The `queens` program. All of it is in the library, so that other programs can add engines.

#[cfg(unix)]
mod out_of_memory;

fn main() -> std::process::ExitCode {
    queens::run_cli(queens::Engines::default())
}
