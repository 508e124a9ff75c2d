//! Reduces the content of one file to a [`FileUsage`]. No I/O.

use std::path::Path;

use ast_find_grammars::{Ecosystem, Language};
use ast_find_semantic::{Facts, Import, ImportBase, ImportForm};
use ast_find_source::Source;
use bstr::ByteSlice;

use super::usage::{FileUsage, ImportKind, ImportUse};
use super::words::{WordSource, Words};
use crate::cargo::audit::crate_usage::CrateUsage;
use crate::disk::get_file_name;
use crate::names::NameSet;
use crate::{go, npm, python};

/// A larger configuration file is data.
const MAX_CONFIG_BYTES: usize = 256 << 10;

static SCRIPT_EXTENSIONS: NameSet = NameSet::new("sh bash zsh ps1 bat cmd mk just dockerfile nix bazel bzl service");
static DATA_EXTENSIONS: NameSet = NameSet::new("json jsonc json5 yml yaml toml ini cfg conf env");
/// Files that name packages in string literals.
static MARKUP_EXTENSIONS: NameSet = NameSet::new(
    "css scss sass less styl pcss postcss html htm vue svelte astro marko riot ejs hbs pug njk liquid jinja jinja2 j2
     erb coffee civet gjs gts res graphql gql prisma sol",
);
static DOCUMENT_EXTENSIONS: NameSet = NameSet::new("md mdx rst qmd pyx pxd pxi");
/// Directories whose data files are configurations.
static CONFIG_DIRECTORIES: NameSet =
    NameSet::new("config configs conf scripts ci docker deploy tools build test tests");
/// Files that list packages without using them.
static PACKAGE_LISTS: NameSet = NameSet::new(
    "package.json pyproject.toml Cargo.toml Pipfile pnpm-workspace.yaml npm-shrinkwrap.json renovate.json renovate.json5
     .renovaterc .renovaterc.json dependabot.yml dependabot.yaml environment.yml environment.yaml meta.yaml setup.cfg
     deny.toml bower.json .cspell.json cspell.json .gitignore .npmignore .dockerignore .gitattributes .mailmap
     .all-contributorsrc .git-blame-ignore-revs .npmrc .yarnrc.yml .ncurc.json labeler.yml labels.yml",
);

#[derive(Clone, Copy, PartialEq)]
enum TextKind {
    Script,
    /// A configuration, if its name or its location indicates one.
    Data,
    Markup,
    Document,
}

fn get_extension(name: &str) -> &str {
    name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).map_or("", |(_, extension)| extension)
}

fn classify_text_file(name: &str) -> Option<TextKind> {
    let extension = get_extension(name).to_ascii_lowercase();
    let is_lock_file = name.contains("lock.") || extension == "lock";
    if is_lock_file || PACKAGE_LISTS.contains(name) {
        None
    } else if DATA_EXTENSIONS.contains(&extension) {
        Some(TextKind::Data)
    } else if MARKUP_EXTENSIONS.contains(&extension) {
        Some(TextKind::Markup)
    } else if DOCUMENT_EXTENSIONS.contains(&extension) {
        (!name.to_ascii_lowercase().starts_with("change")).then_some(TextKind::Document)
    } else {
        // A name in capitals, such as LICENSE or NOTICE, is that of a document.
        let is_script = extension.is_empty() && name.contains(char::is_lowercase);
        let is_variant = name.starts_with("Dockerfile") || name.starts_with("Makefile") || name.starts_with(".env");
        (is_script || is_variant || SCRIPT_EXTENSIONS.contains(&extension)).then_some(TextKind::Script)
    }
}

fn is_config_name(name: &str) -> bool {
    name.starts_with('.') || ["config", "conf.", "rc.", "compose", "project.json"].iter().any(|it| name.contains(it))
}

/// Returns whether the imports of `language` are extracted.
pub fn is_code_language(language: &Language) -> bool {
    language.modules.resolver.is_some()
}

/// Returns whether the file at `path`, whose name indicates no language with imports, can be a script or a component.
pub fn may_have_imports(path: &Path) -> bool {
    path.extension().is_none_or(|extension| extension == "astro" || extension == "mdx")
}

/// Returns whether the file at `path`, which has no code to parse, can name a package.
pub fn is_relevant_file(path: &Path, is_next_to_manifest: impl FnOnce() -> bool) -> bool {
    let name = get_file_name(path);
    let is_in_config_directory = || {
        let mut directories = path.ancestors().skip(1).map(get_file_name);
        let parent = directories.next().unwrap_or_default();
        CONFIG_DIRECTORIES.contains(parent)
            || (parent != "ISSUE_TEMPLATE" && directories.take(2).chain([parent]).any(|it| it.starts_with('.')))
    };
    match classify_text_file(name) {
        Some(TextKind::Data) => is_config_name(name) || is_in_config_directory() || is_next_to_manifest(),
        kind => kind.is_some(),
    }
}

/// Returns the usage of the file `name`, which has no code to parse.
pub fn extract_text_usage(name: &str, text: &[u8]) -> FileUsage {
    let mut usage = FileUsage::default();
    match classify_text_file(name) {
        Some(TextKind::Script | TextKind::Data) if text.len() <= MAX_CONFIG_BYTES => {
            usage.words = Words::new(WordSource::Config);
            usage.words.add_tokens(text);
            usage.aliases = npm::audit::scan::extract_aliases(text);
        }
        Some(TextKind::Markup) => usage.words.add_string_literals(text),
        Some(TextKind::Document) => {
            let source = match get_extension(name) {
                "pyx" | "pxd" | "pxi" => WordSource::Code,
                // Twoslash compiles the samples, possibly against the manifest of a subdirectory.
                _ if text.contains_str(" twoslash") => WordSource::Config,
                _ => WordSource::Documentation,
            };
            usage.words = Words::new(source);
            add_sample_imports(&mut usage.words, text);
        }
        _ => {}
    }
    npm::audit::scan::add_component_imports(&mut usage, get_extension(name), text);
    add_file_name(&mut usage.words, name);
    usage
}

/// Adds the modules that the lines of `text` appear to import, in any language.
fn add_sample_imports(words: &mut Words, text: &[u8]) {
    for line in text.lines().map(|line| line.trim_start_with(|c| c.is_whitespace() || c == '>')) {
        if line.starts_with(b"import ") || line.starts_with(b"from ") || line.starts_with(b"cimport ") {
            line.split_str(" ").skip(1).take(1).for_each(|module| words.add_tokens(module));
        }
        if line.contains_str(" from ") || line.starts_with(b"import ") || line.contains_str("require(") {
            words.add_string_literals(line);
        }
        for offset in line.find_iter("::") {
            words.add_word(
                line[..offset].rsplit(|&byte| !ast_find_source::is_word_byte(byte)).next().unwrap_or_default(),
            );
        }
    }
}

/// Adds the extension of `name` with its dot, and the tool that a configuration file is named after.
fn add_file_name(words: &mut Words, name: &str) {
    words.add_word(format!(".{}", get_extension(name)));
    if words.source == WordSource::Config {
        let stem = name.trim_start_matches('.').split('.').next().unwrap_or_default();
        words.add_word(["rc", "file", "File", "ignore"].iter().find_map(|it| stem.strip_suffix(it)).unwrap_or(stem));
    }
    words.remove_duplicates();
}

/// Returns the usage of the file `name`. `parsed_code` has the facts of each language in `source`, and `to_line`
/// converts an offset to the line to report.
pub fn extract_code_usage<'a>(
    name: &str,
    source: &Source,
    parsed_code: impl Iterator<Item = (&'static Language, &'a Facts)>,
    to_line: impl Fn(u32) -> u32,
) -> FileUsage {
    let (mut usage, text) = (FileUsage::default(), source.text());
    let mut has_errors = false;
    for (language, facts) in parsed_code {
        usage.language_index = Some(language.find_index() as u8);
        has_errors |= !facts.errors.is_empty();
        let is_declaration_file = language.modules.declaration_suffixes.iter().any(|suffix| name.ends_with(suffix));
        let ecosystem = language.modules.ecosystem;
        let optional_flags = match ecosystem {
            Some(Ecosystem::Python) => python::audit::guards::find_optional_imports(text, &facts.imports),
            Some(Ecosystem::Npm) => npm::audit::scan::find_optional_imports(text, &facts.imports),
            _ => vec![false; facts.imports.len()],
        };
        for (import, is_optional) in facts.imports.iter().zip(optional_flags) {
            let line = to_line(import.span.start);
            let Some(mut module) = import.module.clone() else {
                usage.computed_import_lines.push(line);
                continue;
            };
            if import.span.slice(text).starts_with(b"@jsxImportSource") {
                module.push_str("/jsx-runtime");
            }
            let names = if ecosystem == Some(Ecosystem::Python) { import.collect_member_names() } else { Vec::new() };
            let enclosing_modules = match ecosystem {
                Some(Ecosystem::Cargo) => facts.collect_enclosing_modules(import.span, text),
                _ => Vec::new(),
            };
            usage.imports.push(ImportUse {
                module,
                names: names.into_iter().map(str::to_owned).collect(),
                enclosing_modules: enclosing_modules.into_iter().map(str::to_owned).collect(),
                line,
                kind: classify_import(import),
                is_type_only: import.is_type_only || is_declaration_file,
                is_optional,
            });
        }
    }
    match usage.ecosystem() {
        Some(Ecosystem::Npm) => npm::audit::scan::add_evidence(&mut usage, name, text),
        Some(Ecosystem::Python) => python::audit::guards::add_evidence(&mut usage, name, text),
        Some(Ecosystem::Go) => usage.is_standalone = go::audit::has_ignore_constraint(text),
        Some(Ecosystem::Cargo) => usage.crate_usage = Some(Box::new(CrateUsage::extract(source, &mut usage.words))),
        _ => {}
    }
    if has_errors {
        add_sample_imports(&mut usage.words, text);
    }
    add_file_name(&mut usage.words, name);
    usage
}

fn classify_import(import: &Import) -> ImportKind {
    match (import.form, import.base) {
        (Some(ImportForm::Module), _) => ImportKind::Declaration,
        (Some(ImportForm::Runtime | ImportForm::Resolve), _) => ImportKind::Dynamic,
        (Some(ImportForm::Mock), _) => ImportKind::Mock,
        (Some(ImportForm::Comment), ImportBase::Directory) => ImportKind::PathReference,
        (Some(ImportForm::Comment), ImportBase::SearchPath) => ImportKind::TypesReference,
        _ => ImportKind::Static,
    }
}
