//! Fetches web pages and prints their main content as Markdown.
//!
//! Data flow: `cli` → `batch` → `fetch` → `document` → `output`. A response is converted by `html` (parsing), `extract`
//! (content selection) and `markdown` (rendering), or by `pdf`.

mod batch;
mod charset;
mod cli;
mod document;
mod error;
mod extract;
mod fetch;
mod html;
mod markdown;
mod media;
mod output;
mod pdf;
mod refresh;
mod training;

use std::io::{self, BufRead, BufReader, IsTerminal};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, error::ErrorKind};
use encoding_rs_io::DecodeReaderBytesBuilder;
use indicatif::{ProgressBar, ProgressStyle};

use cli::Args;
use output::Printer;
#[doc(hidden)]
pub use training::serve_features;

/// Parses the process arguments, runs the command and returns the exit code.
pub fn run() -> ExitCode {
    let args = Args::parse();
    let mut printer = Printer::new(args.format);
    let result = if let Some(artifact) = args.generate {
        artifact.write(&mut io::stdout())
    } else if args.pdf_worker {
        pdf::run_worker(args.timeout)
    } else {
        process_urls(args, &mut printer)
    };
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            output::print_error(&error.to_string());
            ExitCode::FAILURE
        }
        _ if printer.has_errors() => ExitCode::FAILURE,
        _ => ExitCode::SUCCESS,
    }
}

fn process_urls(args: Args, printer: &mut Printer) -> io::Result<()> {
    if args.urls.is_empty() && io::stdin().is_terminal() {
        Args::command()
            .error(ErrorKind::MissingRequiredArgument, "expected a URL argument or a list of URLs on standard input")
            .exit();
    }
    let config = fetch::ClientConfig::new(args.timeout, args.max_bytes);
    let options = document::Options { selector: args.selector, keep_images: args.keep_images, timeout: args.timeout };
    let progress = if args.urls.len() == 1 { ProgressBar::hidden() } else { create_progress_bar() };
    let urls: Box<dyn Iterator<Item = io::Result<String>> + Send> =
        if args.urls.is_empty() { Box::new(read_stdin_urls()) } else { Box::new(args.urls.into_iter().map(Ok)) };
    let counter = progress.clone();
    let mut results =
        batch::map_in_order(urls.inspect(move |_| counter.inc_length(1)), args.concurrency.into(), || {
            let (client, options) = (config.create_client(), options.clone());
            move |url: io::Result<String>| url.map(|url| (document::fetch_document(&client, &url, &options), url))
        })?;
    let printed = results.try_for_each(|result| {
        let (result, url) = result?;
        progress.inc(1);
        progress.suspend(|| printer.print_result(&url, &result))
    });
    progress.finish_and_clear();
    printed
}

/// Streams the non-empty lines of standard input, without BOM or surrounding whitespace.
fn read_stdin_urls() -> impl Iterator<Item = io::Result<String>> {
    let text = DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(io::stdin());
    BufReader::new(text)
        .lines()
        // Concatenated files can contain a BOM after the first line, and a lone CR is also a line terminator.
        .flat_map(|line| match line {
            Ok(line) => line.split('\r').map(|url| Ok(url.trim_start_matches('\u{feff}').trim().to_owned())).collect(),
            Err(error) => vec![Err(error)],
        })
        .filter(|line| !line.as_ref().is_ok_and(String::is_empty))
}

/// Creates a progress bar that is drawn only if standard error is a terminal.
fn create_progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} pages, {elapsed}").expect("a valid template");
    ProgressBar::new(0).with_style(style)
}
