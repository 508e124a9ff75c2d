//! The entry point: validates the statements to add, and selects the syntax and the settings for each file.

use std::path::Path;
use std::sync::OnceLock;

use ast_find_edit::{Edit, apply_edits};
use ast_find_grammars::{Embedding, LANGUAGES, Language};
use ast_find_packages::Packages;
use ast_find_source::{Code, Diagnostic, RequestOption};
use ast_find_syntax::Parser;
use itertools::Itertools;

use crate::environment::{Environment, SettingsCache};
use crate::file::File;
use crate::languages::find_syntax;
use crate::lines::contains_word;
use crate::request::parse_requests;
use crate::session::Session;
use crate::statement::Statement;
use crate::syntax::ImportSyntax;
use crate::unused::OldUses;

/// Adds imports to changed files, and removes those that the changes left unused. Shared by all threads.
pub struct ImportEditor {
    statements: Vec<String>,
    removes_unused: bool,
    /// Indexed by the language's position in `LANGUAGES`.
    languages: Vec<LanguageState>,
}

#[derive(Default)]
struct LanguageState {
    /// The requests, or the index of a statement that is invalid in the language.
    requests: OnceLock<Result<Vec<Statement>, usize>>,
    settings: SettingsCache,
}

/// A file and its changes.
pub struct ChangedFile<'a> {
    pub absolute_path: &'a Path,
    /// The language of the file, not of its embedded code.
    pub host: &'static Language,
    /// The decoded text, before the changes.
    pub text: &'a [u8],
    /// The changes, which must not overlap. Each edit spans its whole match.
    pub edits: Vec<Edit>,
    /// Each template that produced edits, with its number of replacements.
    pub templates: &'a [(&'a str, usize)],
}

impl ImportEditor {
    /// Fails if one of `statements` is an import in no language.
    pub fn new(statements: &[String], removes_unused: bool) -> Result<ImportEditor, Diagnostic> {
        let languages = || LANGUAGES.iter().filter_map(|&language| Some((language, find_syntax(language)?)));
        let is_valid =
            |text: &str| languages().any(|(language, syntax)| parse_requests(language, syntax, text).is_some());
        if let Some(text) = statements.iter().find(|text| !is_valid(text)) {
            let message = format!("`{text}` is not an import in JavaScript, TypeScript, Python, Go, Java or Rust");
            return Err(Diagnostic::error(Code::BadUsage, message)
                .with_help("give the whole statement, such as `from pathlib import Path`"));
        }
        let languages = LANGUAGES.iter().map(|_| LanguageState::default()).collect();
        Ok(ImportEditor { statements: statements.to_vec(), removes_unused, languages })
    }

    /// Returns whether one of the statements to add contains `name`.
    pub fn mentions_name(&self, name: &str) -> bool {
        self.statements.iter().any(|statement| contains_word(statement.as_bytes(), name))
    }

    /// Returns the edits of `file` combined with its import changes. The `span` of an error refers to `file.text`.
    pub fn edit_imports(
        &self,
        file: ChangedFile<'_>,
        packages: &Packages,
        parser: &mut Parser,
    ) -> Result<Vec<Edit>, Diagnostic> {
        let ChangedFile { absolute_path, host, text, mut edits, templates } = file;
        if edits.is_empty() || (self.statements.is_empty() && !self.removes_unused) {
            return Ok(edits);
        }
        edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
        let unsupported = || {
            Diagnostic::error(Code::UnsupportedImport, format!("imports cannot be edited in {}", host.name))
                .with_help("restrict the rewrite to JavaScript, TypeScript, Python, Go, Java or Rust")
        };
        let syntax = match host.parsing.embedding {
            Some(Embedding::Notebook(kernel)) => find_syntax(kernel),
            Some(Embedding::Vue | Embedding::Svelte) => {
                LANGUAGES.iter().find(|language| language.is_script_language()).and_then(|it| find_syntax(it))
            }
            Some(Embedding::Html) | None => find_syntax(host),
        };
        let syntax = syntax.ok_or_else(unsupported)?;
        let read_statement = syntax.get_statement_reader();
        let file = File::parse(parser, host, apply_edits(text, &edits), read_statement)?.ok_or_else(unsupported)?;
        let language = file.language();
        let ecosystem = language.modules.ecosystem.ok_or_else(unsupported)?;
        let directory = absolute_path.parent().unwrap_or(absolute_path);
        let environment = &Environment {
            path: absolute_path,
            resolver: packages.create_resolver(ecosystem, absolute_path, file.load_facts(), file.code()),
            settings: (self.languages[language.find_index()].settings)
                .load_settings(directory, syntax.get_settings_file_names()),
        };
        let old_file = match self.removes_unused {
            true => File::parse(parser, host, text.to_vec(), read_statement)?,
            false => None,
        };
        let old_uses = old_file.as_ref().map(|old_file| OldUses::new(old_file, syntax));
        let requests = self.load_requests(language, syntax)?;
        Session::new(syntax, environment, parser, file, edits).run(requests, templates, old_uses.as_ref())
    }

    fn load_requests(
        &self,
        language: &'static Language,
        syntax: &dyn ImportSyntax,
    ) -> Result<&[Statement], Diagnostic> {
        let requests = self.languages[language.find_index()].requests.get_or_init(|| {
            let parse = |(index, text): (usize, &String)| parse_requests(language, syntax, text).ok_or(index);
            self.statements.iter().enumerate().map(parse).flatten_ok().collect()
        });
        requests.as_deref().map_err(|&index| {
            let message = format!("`{}` is not an import in {}", self.statements[index], language.name);
            Diagnostic::error(Code::UnsupportedImport, message)
                .with_option_help(RequestOption::Languages, "rewrite one language at a time")
        })
    }
}
