//! Finds, reads and parses YAML files. Each error names its file and line.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ast_find_source::{Code, Diagnostic, Source};
use ignore::WalkBuilder;
use ignore::types::TypesBuilder;
use serde::de::DeserializeOwned;

/// A larger YAML file is an error.
const MAX_FILE_BYTES: u64 = 16 << 20;

/// One document of a YAML file.
#[derive(Clone)]
pub(crate) struct YamlDocument {
    pub path: Arc<Path>,
    pub text: String,
    /// The number of lines in the file before `text`.
    pub line_offset: u32,
    /// The code of the errors in this document.
    pub code: Code,
}

/// Returns the sorted paths of the YAML files below `directory` that ast-grep reads.
pub(crate) fn list_yaml_files(directory: &Path, uses_parent_ignore_files: bool) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut types = TypesBuilder::new();
    ["*.yml", "*.yaml"].iter().for_each(|glob| types.add("yaml", glob).expect("the type name is valid"));
    let walk = WalkBuilder::new(directory)
        .parents(uses_parent_ignore_files)
        .types(types.select("yaml").build().expect("the globs are valid"))
        .sort_by_file_name(Ord::cmp)
        .build();
    let mut paths = Vec::new();
    for entry in walk {
        let entry = entry.map_err(|error| {
            let cause = error.io_error().map_or_else(|| error.to_string(), |error| error.kind().to_string());
            Diagnostic::error(Code::BadConfig, format!("cannot read the directory: {cause}")).with_path(directory)
        })?;
        if entry.file_type().is_some_and(|file_type| file_type.is_file()) {
            paths.push(entry.into_path());
        }
    }
    Ok(paths)
}

/// Reads the documents of the file at `path`. Errors have `code`.
pub(crate) fn read_documents(path: &Path, code: Code) -> Result<Vec<YamlDocument>, Diagnostic> {
    let build_error = |message: String| Diagnostic::error(code, message).with_path(path);
    let mut bytes = Vec::with_capacity(4096);
    std::fs::File::open(path)
        .and_then(|file| std::io::Read::read_to_end(&mut std::io::Read::take(file, MAX_FILE_BYTES + 1), &mut bytes))
        .map_err(|error| build_error(format!("cannot read the file: {error}")))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(build_error(format!("the file exceeds the limit of {} MiB", MAX_FILE_BYTES >> 20)));
    }
    let source = Source::decode(bytes);
    let text = str::from_utf8(source.text()).map_err(|error| {
        build_error(format!("line {}: the text is not UTF-8", source.lines().find_line(error.valid_up_to() as u32)))
    })?;
    Ok(split_documents(path, text, code))
}

/// Splits `text` before each `---` marker, which YAML recognizes in any context. Omits documents without content.
pub(crate) fn split_documents(path: &Path, text: &str, code: Code) -> Vec<YamlDocument> {
    let (path, mut documents) = (Arc::<Path>::from(path), Vec::new());
    let (mut start, mut line_offset, mut end, mut has_content) = (0, 0, 0, false);
    for (index, line) in text.split_inclusive('\n').chain(["---"]).enumerate() {
        let strip_marker =
            |marker| line.strip_prefix(marker).filter(|rest| !rest.starts_with(|c| !" \t\r\n".contains(c)));
        let after_start_marker = strip_marker("---");
        if after_start_marker.is_some() {
            if has_content {
                documents.push(YamlDocument {
                    path: path.clone(),
                    text: text[start..end].to_owned(),
                    line_offset,
                    code,
                });
            }
            (start, line_offset, has_content) = (end, index as u32, false);
        }
        if !has_content {
            let content = after_start_marker.or_else(|| strip_marker("...")).unwrap_or(line).trim();
            has_content = !(content.starts_with(['#', '%']) || ["", "~", "null"].contains(&content));
        }
        end += line.len();
    }
    documents
}

impl YamlDocument {
    /// Parses the document with ast-grep's options and limits.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        ast_grep_config::from_str(&self.text).map_err(|error| {
            let error = error.without_snippet();
            let line = error.location().map_or(1, |location| location.line() as u32);
            let message = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
            // The parser's position counts from the start of the document.
            self.build_error(line, message.split_once(" at line ").map_or(&message[..], |(cause, _)| cause))
        })
    }

    /// Returns an error at `line`, which counts from 1 within the document.
    pub fn build_error(&self, line: u32, cause: &str) -> Diagnostic {
        let line = self.line_offset + line;
        Diagnostic::error(self.code, format!("line {line}: {cause}")).with_path(&self.path).with_lines(vec![line])
    }
}
