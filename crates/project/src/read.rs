//! Reads source files, enforcing the size limit.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::Path;

use ast_find_grammars::Language;
use ast_find_source::{Code, Diagnostic, RequestOption, Source};

use crate::listing::is_missing_path_error;
use crate::selection::Files;
use crate::walk::{Job, Origin};

const SHEBANG_BYTES: u64 = 512;

pub(crate) struct FileContent {
    pub bytes: Vec<u8>,
    /// Sampled before the read, so a write during the read is detected later as a modification. `None` for
    /// [`Files::input`].
    pub metadata: Option<Metadata>,
}

/// Returns `None` if the file is larger than `max_bytes`.
pub(crate) fn read_file(path: &Path, max_bytes: u64) -> io::Result<Option<FileContent>> {
    let (file, max_bytes) = (File::open(path)?, max_bytes.min(Source::MAX_BYTES));
    let metadata = file.metadata()?;
    if metadata.len() > max_bytes {
        return Ok(None);
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    file.take(max_bytes + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() as u64 <= max_bytes).then_some(FileContent { bytes, metadata: Some(metadata) }))
}

/// Returns `None` if the file of `job` was deleted during the traversal.
pub(crate) fn read_source_file(job: &Job, files: &Files) -> Result<Option<FileContent>, Diagnostic> {
    let max_bytes = files.max_file_bytes.min(Source::MAX_BYTES);
    let result = match (job.origin, &files.input) {
        (Origin::Input, Some(input)) => Ok(Some(FileContent { bytes: input.to_vec(), metadata: None })),
        _ => read_file(&job.path, max_bytes),
    };
    match result {
        Ok(Some(content)) if content.bytes.len() as u64 <= max_bytes => Ok(Some(content)),
        Ok(_) => {
            Err(Diagnostic::error(Code::FileTooLarge, format!("file size exceeds the limit of {max_bytes} bytes"))
                .with_option_help(RequestOption::MaxFileSize, "raise the limit"))
        }
        Err(error) => convert_read_error(&error, job),
    }
}

pub(crate) fn detect_shebang_language(job: &Job, files: &Files) -> Result<Option<&'static Language>, Diagnostic> {
    let mut head = Vec::with_capacity(SHEBANG_BYTES as usize);
    match File::open(&job.path).and_then(|file| file.take(SHEBANG_BYTES).read_to_end(&mut head)) {
        Ok(_) => Ok(ast_find_grammars::detect_by_shebang(Source::decode_with(head, files.encoding).text())),
        Err(error) => convert_read_error(&error, job),
    }
}

pub(crate) fn build_binary_warning() -> Diagnostic {
    Diagnostic::warning(Code::BinaryFile, "skipped: the file contains binary data")
}

pub(crate) fn build_wide_text_error() -> Diagnostic {
    Diagnostic::error(Code::NotText, "skipped: the file contains many NUL bytes and may be UTF-16 without a BOM")
        .with_help("save the file as UTF-8")
        .with_option_help(RequestOption::Encoding, "or specify utf-16le or utf-16be")
}

/// A missing file is an error only if the user specified or listed it.
fn convert_read_error<T>(error: &io::Error, job: &Job) -> Result<Option<T>, Diagnostic> {
    if matches!(job.origin, Origin::Discovered(1..)) && is_missing_path_error(error) {
        Ok(None)
    } else {
        Err(Diagnostic::from_read_error(error, &job.path))
    }
}
