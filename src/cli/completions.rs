//! `queens completions`

use clap_complete::Shell;

use super::exit::Exit;
use super::output::print;
use crate::commands::CommandError;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens completions bash > ~/.local/share/bash-completion/completions/queens
  queens completions fish > ~/.config/fish/completions/queens.fish")]
pub(super) struct Args {
    /// The shell
    #[arg(value_name = "SHELL", ignore_case = true)]
    shell: Shell,
}

impl Args {
    pub(super) fn run(self, mut command: clap::Command) -> Result<Exit, CommandError> {
        // The generator panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "queens", &mut script);
        print(&String::from_utf8_lossy(&script)).map(|()| Exit::Answered)
    }
}
