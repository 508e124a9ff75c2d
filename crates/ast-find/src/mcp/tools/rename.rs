//! The `rename` tool.

use ast_find_engine::{Diagnostic, Rename, RenameResult, UnresolvedPolicy};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Request, ToolCall, ToolResult};
use crate::mcp::arguments::FileSelection;
use crate::mcp::change;
use crate::mcp::page::Page;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Unresolved {
    Skip,
    Rename,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    /// E.g. User.save, or PATH:LINE
    symbol: String,
    #[serde(alias = "to", alias = "newName")]
    new_name: String,
    #[serde(default)]
    write: bool,
    #[serde(flatten)]
    selection: FileSelection,
    #[serde(default)]
    #[schemars(with = "Unresolved")]
    unresolved: Option<Unresolved>,
    #[serde(default)]
    allow_syntax_errors: bool,
    #[serde(default)]
    offset: usize,
}

impl Request for Arguments {
    const NAME: &str = "rename";
    const DESCRIPTION: &str =
        "Rename a definition and all its uses, in all files or none. Only shows the diff unless write is true.";
    const WRITES: bool = true;

    fn run(self, call: &mut ToolCall<'_>) -> Result<ToolResult, Diagnostic> {
        let rename = Rename {
            symbol: self.symbol,
            new_name: self.new_name,
            files: self.selection.build_files(call)?,
            unresolved: self.unresolved.map(|action| match action {
                Unresolved::Skip => UnresolvedPolicy::Skip,
                Unresolved::Rename => UnresolvedPolicy::Rename,
            }),
            allow_syntax_errors: self.allow_syntax_errors,
        };
        rename.find_symbol_path().map(|path| call.workspace.resolve_path(path)).transpose()?;
        let RenameResult { changes, warnings } = rename.run()?;
        let mut page = if self.write { Page::new_single_page() } else { Page::new(self.offset, 0) };
        page.add_diagnostics(&warnings);
        Ok(change::preview_or_write(call, page, changes, "occurrence", self.write))
    }
}
