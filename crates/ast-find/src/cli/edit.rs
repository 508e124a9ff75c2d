//! `ast-find edit`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use ast_find_engine::source::{Encoding, parse_encoding};
use ast_find_engine::{ChangeSet, Code, Diagnostic, Patch, PatchFormat, Root};
use clap::Args;

use super::Run;
use super::change::{ChangeArgs, report_result};
use super::console::Console;
use super::exit_status::ExitStatus;
use super::options::{parse_size, read_input};

const EXAMPLE: &str = "A patch has any number of blocks, each matched against the original file:

  src/app.py
  <<<<<<< SEARCH
  timeout = 5
  =======
  timeout = 30
  >>>>>>> REPLACE

An empty SEARCH creates a file. If any block is rejected, no file changes and the exit status is 1.";

#[derive(Args)]
#[command(after_help = EXAMPLE)]
pub struct EditArgs {
    /// The patch file; - is standard input
    #[arg(default_value = "-")]
    patch: PathBuf,
    /// Print the changes without writing files
    #[arg(long, short = 'n')]
    dry_run: bool,
    /// Parse the patch as JSON: {"path","edits":[{"oldText","newText","replaceAll"}]}
    #[arg(long)]
    json: bool,
    /// Fail unless PATH has this content hash, as reported by `--fields file_hash`; repeatable
    #[arg(long, value_name = "PATH=BLAKE3", value_parser = parse_expected_hash)]
    expect: Vec<(PathBuf, blake3::Hash)>,
    /// The base directory for relative paths; paths outside it are rejected
    #[arg(long, value_name = "DIR", default_value = ".")]
    root: PathBuf,
    /// Reject files larger than SIZE
    #[arg(long, value_name = "SIZE", default_value = "64M", value_parser = parse_size)]
    max_filesize: u64,
    /// The encoding of new files and of files without a BOM, e.g. shift_jis or latin1 [default: utf-8]
    #[arg(long, short_alias = 'E', value_name = "LABEL")]
    encoding: Option<String>,
    #[command(flatten)]
    change: ChangeArgs,
}

fn parse_expected_hash(text: &str) -> Result<(PathBuf, blake3::Hash), &'static str> {
    let parts = text.rsplit_once('=').and_then(|(path, hash)| Some((path.into(), hash.parse().ok()?)));
    parts.ok_or("expected a path, `=` and 64 hex digits")
}

impl Run for EditArgs {
    fn create_console(&self) -> Console {
        self.change.create_console()
    }

    fn run(&self, console: &mut Console) -> Result<ExitStatus, Diagnostic> {
        if self.patch == Path::new("-") && std::io::stdin().is_terminal() {
            return Err(Diagnostic::error(Code::BadUsage, "missing patch")
                .with_help("try ast-find edit < PATCH; --help shows the format"));
        }
        let encoding = self.encoding.as_deref().map(parse_encoding).transpose()?;
        let (root, text) = (Root::new(&self.root)?, read_input(&self.patch)?);
        Ok(report_result(console, &self.apply_patch(&text, encoding, &root), &root, !self.dry_run))
    }
}

impl EditArgs {
    fn apply_patch(
        &self,
        text: &[u8],
        encoding: Option<&'static Encoding>,
        root: &Root,
    ) -> Result<ChangeSet, Vec<Diagnostic>> {
        let format = if self.json { PatchFormat::Json } else { PatchFormat::Blocks };
        let mut patch = Patch::parse(text, format).map_err(|error| match error.code {
            Code::MalformedPatch if self.patch != Path::new("-") => {
                [error.with_help("PATCH is the patch file; the files to change are listed inside the patch")]
            }
            _ => [error],
        })?;
        patch.expected_hashes.clone_from(&self.expect);
        patch.allow_syntax_errors = self.change.allow_syntax_errors;
        patch.max_file_bytes = self.max_filesize;
        patch.encoding = encoding;
        let changes = patch.apply(root)?;
        if self.dry_run { changes.check_writable() } else { changes.write() }.map_err(|error| [error])?;
        Ok(changes)
    }
}
