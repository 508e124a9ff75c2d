//! The `search` tool.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ast_find_engine::{Code, CompiledPlan, Diagnostic, Event, Field, FileMatches, Project, Search};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Request, ToolCall, ToolResult, build_tool_result};
use crate::mcp::arguments::{FileSelection, QueryParams, check_definition_paths, deserialize_string_list};
use crate::mcp::page::{Page, format_summary};
use crate::mcp::rows;
use crate::printer::record::{ExcerptOptions, RecordLayout};
use crate::printer::value_counts::ValueCounts;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    #[serde(flatten)]
    query_params: QueryParams,
    #[serde(flatten)]
    selection: FileSelection,
    /// Lines around each match
    #[serde(default)]
    context: u32,
    /// To show, e.g. "symbol,definition"
    #[serde(default, deserialize_with = "deserialize_string_list")]
    #[schemars(with = "String")]
    fields: Vec<String>,
    /// Count by this field instead, e.g. "path"
    #[serde(default)]
    count_by: String,
    #[serde(default, alias = "max_results")]
    limit: usize,
    #[serde(default)]
    offset: usize,
}

impl Request for Arguments {
    const NAME: &str = "search";
    const DESCRIPTION: &str = r#"Find code by syntax, never in comments or strings. A query is one of
call(symbol, definition, callee, object, arg, package)  import(module, names, package, origin, form, resolved_path, type_only, distribution)  def(name, symbol, extends, form, decorator)  ref(symbol, name)  pattern("code with $A, $$$")
with its fields, or text, as f="exact", f=/regex/ or f!=... Combine with and(), or(), not() on the same node; inside(Q), has(Q), file(Q), test() look around it.
Prefer symbol: a qualified name or its suffix, resolved across files, aliases and types (JS, TS, Python, Go, Java, Rust; else use target). callee is the last name, object its receiver. form: function, method, class...; import: mock, runtime... origin: relative, stdlib, local, external. resolved_path is the imported file; distribution, the name in the manifest; type_only, true or false.
import(resolved_path="src/db.ts", type_only=false)
call(symbol="Client.get")
and(call(symbol="requests.get"), not(call(arg=/^timeout *=/)), not(test()))
and(def(form="function"), has(call(callee=/^exec/)))"#;

    fn run(self, call: &mut ToolCall<'_>) -> Result<ToolResult, Diagnostic> {
        let files = self.selection.build_files(call)?;
        let cache_key = format!("{:?} {:?}", self.query_params, files.languages);
        let compile = || CompiledPlan::new(self.query_params.build_plan()?, &files.languages);
        let plan = call.workspace.get_or_compile_plan(cache_key, compile)?;
        check_definition_paths(plan.plan(), call)?;
        let search = Search::from_compiled_plan(plan, Arc::new(Project::new(files))).with_source_bytes();
        let mut page = Page::new(self.offset, self.limit);
        page.add_diagnostics(&search.plan().warnings);
        if self.count_by.is_empty() { self.list_matches(search, page, call) } else { self.count_matches(search, page) }
    }
}

impl Arguments {
    /// Returns the captures that `fields` names.
    fn parse_fields(&self, search: &Search) -> Result<Vec<Field>, Diagnostic> {
        let names: Vec<_> = self.fields.iter().flat_map(|list| list.split(',')).map(str::to_owned).collect();
        let layout = RecordLayout::new(&names, search.plan(), ExcerptOptions { context: 0, max_bytes: 0 })?;
        let fields: Vec<_> = layout.iter_named_fields().collect();
        if fields.len() < names.len() {
            let message = "`fields` takes only the fields of a query, such as symbol or definition";
            return Err(Diagnostic::error(Code::BadUsage, message));
        }
        if !fields.is_empty() && self.context > 0 {
            return Err(Diagnostic::error(Code::BadUsage, "`fields` and `context` are mutually exclusive"));
        }
        Ok(fields)
    }

    fn list_matches(&self, search: Search, mut page: Page, call: &ToolCall<'_>) -> Result<ToolResult, Diagnostic> {
        let fields = self.parse_fields(&search)?;
        let search = search.with_fields(fields.iter().copied());
        let (is_full, mut file_count) = (AtomicBool::new(false), 0);
        let run_summary = search.run_with(
            |file, emitter| {
                // Once the page is full only `count` is needed, so drop `file` on the worker thread that allocated it.
                let count = file.len();
                let file = (!is_full.load(Ordering::Relaxed)).then_some(file);
                let bytes = file.as_ref().map_or(0, |file| 16 * file.source().text().len());
                let _ = emitter.emit((count, file), bytes);
            },
            |event: Event<(usize, Option<FileMatches<'_>>)>| {
                file_count += usize::from(matches!(event, Event::Found(_)));
                match event {
                    Event::Diagnostic(diagnostic) => page.add_diagnostic(&diagnostic),
                    Event::Found((count, None)) => page.total_count += count,
                    Event::Found((count, Some(file))) => {
                        if page.add_items(count, |range| rows::render_matches(&file, range, self.context, &fields)) {
                            call.workspace.record_hash(file.path(), blake3::hash(file.bytes().unwrap_or_default()));
                        }
                        is_full.store(page.is_full(), Ordering::Relaxed);
                    }
                }
                ControlFlow::Continue(())
            },
        )?;
        page.add_diagnostics(&run_summary.hints);
        let summary = format_summary(page.total_count, "match", file_count);
        Ok(build_tool_result(page, &summary, "matches"))
    }

    fn count_matches(&self, search: Search, mut page: Page) -> Result<ToolResult, Diagnostic> {
        let layout = RecordLayout::from_count_field(
            &self.count_by,
            search.plan(),
            ExcerptOptions { context: 0, max_bytes: 200 },
        )?;
        let search = search.with_fields(layout.iter_named_fields());
        let (mut value_counts, mut file_count) = (ValueCounts::default(), 0);
        let run_summary = search.run_with(
            |file, emitter| _ = emitter.emit(ValueCounts::from_matches(&file, &layout), 64 * file.len()),
            |event| {
                match event {
                    Event::Diagnostic(diagnostic) => page.add_diagnostic(&diagnostic),
                    Event::Found(file_counts) => {
                        file_count += 1;
                        value_counts.merge(file_counts);
                    }
                }
                ControlFlow::Continue(())
            },
        )?;
        for row in String::from_utf8_lossy(&value_counts.render(&self.count_by, false)).lines() {
            page.add_lines(row.trim_start());
        }
        page.add_diagnostics(&run_summary.hints);
        Ok(build_tool_result(page, &format_summary(run_summary.matches as usize, "match", file_count), "values"))
    }
}
