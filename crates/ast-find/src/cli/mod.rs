//! The command line. Each subcommand has a module with its flags and its `Run` implementation.

mod cache;
mod change;
mod console;
mod context;
mod deps;
mod edit;
mod exit_status;
mod flag_suggestions;
mod generate;
mod languages;
mod mcp;
mod options;
mod outline;
mod progress;
mod rename;
mod rewrite;
mod rule_tests;
mod scan;
mod search;

use std::ffi::OsString;
use std::process::ExitCode;

use ast_find_engine::Diagnostic;
use clap::{CommandFactory, Parser, Subcommand};
use console::Console;
use exit_status::ExitStatus;

const EXAMPLES: &str = r#"Queries:
  call(callee, prop, object, arg, form, target, module, package)
  import(module, names, package, origin, form)  def(name, form, decorator)
  ref(name, target, module, package)            node(kind)      pattern("code", $A=/re/)
  and(A, B)  or(A, B)  not(A)  inside(A)  has(A)  file(A)  file(path=/re/)  test()
  Match a field with field="exact", field=/regex/ or field!=...; every kind also has text.
  In a.b.get(), callee and prop are get and object is a.b; a plain get() has no prop.
  target is the name with its import alias expanded.

Examples:
  ast-find 'call(prop=/^(get|post)$/)' src
  ast-find 'import(origin="external")' --count-by capture.package
  ast-find 'and(call(target="requests.get"), not(call(arg=/^timeout *=/)), not(test()))'
  ast-find -p 'console.log($$$)' --lang js

Exit status: 0 success, with or without matches; 1 an operation failed;
2 invalid usage or query; 3 the --fail-on condition was met."#;

/// Structural code search: calls, imports, definitions and patterns. Prints NDJSON when piped.
#[derive(Parser)]
#[command(
    name = "ast-find",
    version,
    after_help = EXAMPLES,
    args_conflicts_with_subcommands = true,
    args_override_self = true,
    arg_required_else_help = true,
    max_term_width = 120,
    override_usage = "ast-find [OPTIONS] QUERY [PATH...]\n       ast-find [OPTIONS] -p CODE [PATH...]\n       ast-find COMMAND ..."
)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    search: search::SearchArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Print each file's definitions as a tree of signatures with line ranges
    Outline(outline::OutlineArgs),
    /// Read grep output; print the enclosing definition of each hit, and its callers
    Context(context::ContextArgs),
    /// Find unused, undeclared and misplaced dependencies; print the module graph and its cycles
    Deps(deps::DepsArgs),
    /// Replace the matches of a query or pattern; a preview unless --write
    Rewrite(rewrite::RewriteArgs),
    /// Rename a declaration and all its uses; a preview unless --write
    Rename(rename::RenameArgs),
    /// Apply SEARCH/REPLACE blocks from standard input atomically
    Edit(edit::EditArgs),
    /// Run a project's rules, in ast-grep's format; report, fix or record the findings
    Scan(Box<scan::ScanArgs>),
    /// Test a project's rules against their samples and snapshots
    Test(rule_tests::TestArgs),
    /// Populate the cache now; searches also populate it automatically
    Index(cache::IndexArgs),
    /// Inspect or clear the cache
    Cache(cache::CacheArgs),
    /// Serve the commands as tools to a coding agent, over MCP on standard input and output
    Mcp(mcp::McpArgs),
    /// List the languages and their supported features
    Languages(languages::LanguagesArgs),
    /// Print completions for a shell
    Completions(generate::CompletionsArgs),
    /// Write the man pages to a directory
    #[command(hide = true)]
    Manpages(generate::ManpagesArgs),
}

impl Cli {
    /// Parses the process arguments. Options may also precede the subcommand name.
    pub fn from_command_line() -> Cli {
        let mut arguments: Vec<OsString> = std::env::args_os().collect();
        let cli = Cli::parse_with_suggestions(&arguments);
        let subcommand_name = cli
            .search
            .query
            .get_positional_query()
            .filter(|argument| Command::has_subcommand(&argument.to_string_lossy()));
        match subcommand_name.and_then(|name| arguments.iter().position(|argument| argument == name)) {
            Some(index) if cli.command.is_none() && index > 1 => {
                arguments[1..=index].rotate_right(1);
                Cli::parse_with_suggestions(&arguments)
            }
            _ => cli,
        }
    }

    fn parse_with_suggestions(arguments: &[OsString]) -> Cli {
        Cli::try_parse_from(arguments).unwrap_or_else(|error| flag_suggestions::add_flag_suggestion(error).exit())
    }

    pub fn build_command() -> clap::Command {
        Cli::command()
    }
}

trait Run {
    fn create_console(&self) -> Console;

    fn run(&self, console: &mut Console) -> Result<ExitStatus, Diagnostic>;
}

pub fn run(cli: Cli) -> ExitCode {
    let command: &dyn Run = match &cli.command {
        None => &cli.search,
        Some(Command::Outline(args)) => args,
        Some(Command::Context(args)) => args,
        Some(Command::Deps(args)) => args,
        Some(Command::Rewrite(args)) => args,
        Some(Command::Rename(args)) => args,
        Some(Command::Edit(args)) => args,
        Some(Command::Scan(args)) => &**args,
        Some(Command::Test(args)) => args,
        Some(Command::Index(args)) => args,
        Some(Command::Cache(args)) => args,
        Some(Command::Mcp(args)) => args,
        Some(Command::Languages(args)) => args,
        Some(Command::Completions(args)) => args,
        Some(Command::Manpages(args)) => args,
    };
    let mut console = command.create_console();
    let outcome = command.run(&mut console);
    ExitCode::from(console.finish(outcome) as u8)
}
