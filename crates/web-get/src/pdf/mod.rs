//! Converts PDF to text in a child process.
//!
//! A corrupt file can make the PDF library panic, overflow its stack, loop or allocate without limit. Only a process
//! can be terminated in all these cases, so web-get spawns itself, writes the file to standard input and reads JSON
//! back.

mod layout;
mod simplify;

use std::io::{self, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use pdf_extract::{Document, Object};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::error::{ErrorCode, PageError};

#[derive(Serialize, Deserialize)]
pub struct PdfContent {
    pub title: Option<String>,
    pub author: Option<String>,
    pub markdown: String,
    pub links: Vec<String>,
}

pub fn convert_pdf(pdf: &[u8], timeout: Duration) -> Result<PdfContent, PageError> {
    match spawn_worker(pdf, timeout) {
        Ok(Some(output)) => serde_json::from_slice(&output)
            .unwrap_or_else(|_| Err(build_pdf_error("the file is corrupt or exceeds the memory limit"))),
        Ok(None) => {
            Err(ErrorCode::Timeout.with_message(format!("PDF conversion timed out after {timeout:?}; see --timeout")))
        }
        Err(error) => Err(ErrorCode::Internal.with_message(format!("cannot run the PDF worker: {error}"))),
    }
}

/// Returns the worker's standard output, or `None` after `timeout`.
fn spawn_worker(pdf: &[u8], timeout: Duration) -> io::Result<Option<Vec<u8>>> {
    let mut child = Command::new(std::env::current_exe()?)
        .args(["--pdf-worker", "--timeout", &format!("{}ns", timeout.as_nanos())])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let (mut stdin, mut stdout) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
    thread::scope(|scope| {
        let (sender, output) = mpsc::channel();
        scope.spawn(move || {
            // An I/O error results in invalid JSON, which the caller reports.
            let mut output = Vec::new();
            let _ = stdin.write_all(pdf);
            drop(stdin);
            let _ = stdout.read_to_end(&mut output);
            sender.send(output)
        });
        let output = output.recv_timeout(timeout).ok();
        child.kill()?;
        child.wait()?;
        Ok(output)
    })
}

/// Entry point of the worker process.
pub fn run_worker(timeout: Duration) -> io::Result<()> {
    limit_resources(timeout);
    let mut pdf = Vec::new();
    io::stdin().read_to_end(&mut pdf)?;
    io::stdout().write_all(&serde_json::to_vec(&extract_content(&pdf))?)
}

/// Sets resource limits. The CPU time limit terminates an orphaned worker.
#[cfg(unix)]
fn limit_resources(timeout: Duration) {
    use rustix::process::{Resource, Rlimit, setrlimit};
    for (resource, limit) in [(Resource::Data, 2 << 30), (Resource::Cpu, timeout.as_secs() + 2), (Resource::Core, 0)] {
        // This fails only if a lower limit is already set or the resource is unsupported.
        let _ = setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) });
    }
}

#[cfg(not(unix))]
fn limit_resources(_: Duration) {}

fn extract_content(pdf: &[u8]) -> Result<PdfContent, PageError> {
    let mut document = Document::load_mem(pdf).map_err(build_pdf_error)?;
    if document.is_encrypted() {
        return Err(build_pdf_error("the file requires a password"));
    }
    if document.page_iter().next().is_none() {
        return Err(build_pdf_error("the file has no pages"));
    }
    simplify::simplify_pages(&mut document).map_err(build_pdf_error)?;
    let mut layout = layout::Layout::default();
    panic::catch_unwind(AssertUnwindSafe(|| pdf_extract::output_doc(&document, &mut layout)))
        .map_err(|_| build_pdf_error(format!("page {} is corrupt or uses an unsupported font", layout.page_count())))?
        .map_err(build_pdf_error)?;
    let (title, author) = (read_info_field(&document, b"Title"), read_info_field(&document, b"Author"));
    Ok(PdfContent { title, author, markdown: layout.into_markdown(), links: collect_links(&document) })
}

fn build_pdf_error(cause: impl std::fmt::Display) -> PageError {
    ErrorCode::InvalidPdf.with_message(format!("cannot read the PDF: {cause}"))
}

fn read_info_field(document: &Document, key: &[u8]) -> Option<String> {
    let info = document.trailer.get_deref(b"Info", document).and_then(Object::as_dict).ok()?;
    let text = info.get_deref(key, document).and_then(pdf_extract::decode_text_string).ok()?;
    Some(crate::html::collapse_whitespace(&text)).filter(|text| !text.is_empty())
}

fn collect_links(document: &Document) -> Vec<String> {
    let annotations = document.page_iter().flat_map(|page| document.get_page_annotations(page).unwrap_or_default());
    let targets = annotations.filter_map(|annotation| {
        let action = annotation.get_deref(b"A", document).and_then(Object::as_dict).ok()?;
        let target = action.get_deref(b"URI", document).and_then(Object::as_str).ok()?;
        url::Url::parse(str::from_utf8(target).ok()?).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
    });
    let mut seen = FxHashSet::default();
    targets.map(String::from).filter(|target| seen.insert(target.clone())).collect()
}
