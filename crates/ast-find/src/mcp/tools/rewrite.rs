//! The `rewrite` tool.

use ast_find_engine::{Diagnostic, ImportEditor, Rewrite, RewriteResult};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Request, ToolCall, ToolResult};
use crate::mcp::arguments::{FileSelection, QueryParams, check_definition_paths, deserialize_string_list};
use crate::mcp::change;
use crate::mcp::page::Page;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    #[serde(flatten)]
    query_params: QueryParams,
    /// Replacement, with the pattern's variables or $MATCH
    #[serde(alias = "rewrite", alias = "template")]
    to: String,
    /// Statements to add to changed files
    #[serde(default, alias = "import", deserialize_with = "deserialize_string_list")]
    imports: Vec<String>,
    #[serde(default)]
    remove_unused_imports: bool,
    #[serde(default)]
    write: bool,
    #[serde(flatten)]
    selection: FileSelection,
    /// Skip rejected matches and rewrite the rest
    #[serde(default)]
    skip_refused: bool,
    #[serde(default)]
    allow_syntax_errors: bool,
    #[serde(default)]
    allow_duplicate_evaluation: bool,
    #[serde(default)]
    offset: usize,
}

impl Request for Arguments {
    const NAME: &str = "rewrite";
    const DESCRIPTION: &str = "Replace each match of a pattern or a search query, in all files or none: \
        pattern=\"log($$$A)\", to=\"debug($$$A)\". Only shows the diff unless write is true.";
    const WRITES: bool = true;

    fn run(self, call: &mut ToolCall<'_>) -> Result<ToolResult, Diagnostic> {
        let plan = self.query_params.build_plan()?;
        check_definition_paths(&plan, call)?;
        let mut page = if self.write { Page::new_single_page() } else { Page::new(self.offset, 0) };
        page.add_diagnostics(&plan.warnings);
        let mut rewrite = Rewrite::new(plan, &self.to, self.selection.build_files(call)?)?;
        (rewrite.allow_syntax_errors, rewrite.skip_refused) = (self.allow_syntax_errors, self.skip_refused);
        rewrite.imports = Some(ImportEditor::new(&self.imports, self.remove_unused_imports)?);
        rewrite.allow_duplicate_evaluation = self.allow_duplicate_evaluation;
        let RewriteResult { changes, warnings, summary: run_summary } = rewrite.run()?;
        page.add_diagnostics(&warnings);
        page.add_diagnostics(&run_summary.hints);
        Ok(change::preview_or_write(call, page, changes, "match", self.write))
    }
}
