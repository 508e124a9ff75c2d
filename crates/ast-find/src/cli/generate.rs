//! Shell completions and man pages, generated from the clap definitions.

use std::path::PathBuf;

use ast_find_engine::{Code, Diagnostic};
use clap::Args;
use clap_complete::Shell;

use super::Cli;
use super::Run;
use super::console::{Console, Format};
use super::exit_status::ExitStatus;

#[derive(Args)]
pub struct CompletionsArgs {
    shell: Shell,
}

#[derive(Args)]
pub struct ManpagesArgs {
    output_directory: PathBuf,
}

impl Run for CompletionsArgs {
    fn create_console(&self) -> Console {
        Console::from_format(Some(Format::Text))
    }

    fn run(&self, console: &mut Console) -> Result<ExitStatus, Diagnostic> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::build_command(), "ast-find", &mut script);
        let _ = console.write(&script);
        Ok(ExitStatus::Success)
    }
}

impl Run for ManpagesArgs {
    fn create_console(&self) -> Console {
        Console::from_format(Some(Format::Text))
    }

    fn run(&self, _: &mut Console) -> Result<ExitStatus, Diagnostic> {
        let write_result = clap_mangen::generate_to(Cli::build_command(), &self.output_directory);
        write_result.map_err(|error| {
            Diagnostic::error(Code::WriteFailed, error.to_string()).with_path(&self.output_directory)
        })?;
        Ok(ExitStatus::Success)
    }
}
