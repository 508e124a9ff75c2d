//! Command-line arguments, their validation, and generation of the man page and shell completions.

use std::io::{self, Write};
use std::time::Duration;

use clap::{CommandFactory, Parser, ValueEnum, value_parser};
use clap_complete::Shell;
use scraper::Selector;

use crate::output::Format;

const AFTER_HELP: &str = "\
Examples:
  web-get https://example.com/article
  web-get --format markdown --selector 'article, .post-content' https://example.com/post
  web-get --concurrency 8 < urls.txt | jq -r 'select(.type==\"document\") | .text_md'

Environment:
  http_proxy, https_proxy, all_proxy, no_proxy (or upper case)  proxy settings
  SSL_CERT_FILE, SSL_CERT_DIR  root certificates, instead of the system's

Exit status:
  0 all URLs succeeded, 1 at least one URL failed, 2 usage error";

/// Fetch web pages and print their main content as Markdown
///
/// Prints one record per URL, in input order: a document or an error. HTML is reduced to its main content, PDF
/// to its text; plain text, Markdown and JSON pass through.
#[derive(Parser)]
#[command(name = "web-get", version, after_long_help = AFTER_HELP, args_override_self = true)]
pub struct Args {
    /// The http or https URLs to fetch [default: one per line from standard input]
    #[arg(value_name = "URL", value_hint = clap::ValueHint::Url)]
    pub urls: Vec<String>,

    /// Convert the HTML elements that match this CSS selector, instead of extracting the main content
    #[arg(short, long, value_name = "CSS", value_parser = parse_selector)]
    pub selector: Option<Selector>,

    /// Maximum number of concurrent requests
    #[arg(short = 'j', long, value_name = "N", default_value_t = 6, value_parser = value_parser!(u16).range(1..=256))]
    pub concurrency: u16,

    /// Timeout per URL, including redirects and retries: 15, 2.5s, 500ms, 2m
    #[arg(long, value_name = "DURATION", default_value = "15s", value_parser = parse_duration)]
    pub timeout: Duration,

    /// Maximum body size after decompression: 4096, 500KB, 1MiB
    #[arg(long, value_name = "SIZE", default_value = "10MB", value_parser = parse_size)]
    pub max_bytes: u64,

    /// Write images as ![alt](url) instead of only their alt text
    #[arg(long)]
    pub keep_images: bool,

    /// Output format
    #[arg(long, value_enum, default_value_t = Format::Ndjson)]
    pub format: Format,

    /// Print the man page or a shell's completions, and exit
    #[arg(long, value_enum, value_name = "KIND", exclusive = true, hide = true)]
    pub generate: Option<Artifact>,

    /// Convert the PDF on standard input (internal: used by the PDF worker process)
    #[arg(long, hide = true)]
    pub pdf_worker: bool,
}

/// A file generated from `Args` at install time.
#[derive(Clone, Copy, ValueEnum)]
pub enum Artifact {
    Man,
    Bash,
    Zsh,
    Fish,
}

impl Artifact {
    pub fn write(self, out: &mut impl Write) -> io::Result<()> {
        let shell = match self {
            Self::Man => return clap_mangen::Man::new(Args::command()).render(out),
            Self::Bash => Shell::Bash,
            Self::Zsh => Shell::Zsh,
            Self::Fish => Shell::Fish,
        };
        // clap_complete includes hidden flags, and panics on a write error.
        let visible_args =
            Args::command().get_arguments().filter(|arg| !arg.is_hide_set()).cloned().collect::<Vec<_>>();
        let mut command = clap::Command::new("web-get").version(env!("CARGO_PKG_VERSION")).args(visible_args);
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut command, "web-get", &mut script);
        out.write_all(&script)
    }
}

fn parse_selector(text: &str) -> Result<Selector, &'static str> {
    Selector::parse(text).map_err(|_| "invalid CSS selector; expected one such as 'article, .post-content'")
}

fn parse_duration(text: &str) -> Result<Duration, String> {
    const DAY: Duration = Duration::from_secs(24 * 60 * 60);
    let with_unit = if text.parse::<f64>().is_ok() { format!("{text}s") } else { text.to_owned() };
    match humantime::parse_duration(&with_unit) {
        Ok(time) if time.is_zero() || time > DAY => {
            Err("expected a duration greater than 0 and at most 24h".to_owned())
        }
        parsed => parsed.map_err(|error| error.to_string()),
    }
}

fn parse_size(text: &str) -> Result<u64, String> {
    match text.parse::<bytesize::ByteSize>().map(|size| size.as_u64()) {
        Ok(0) | Err(_) => Err("expected a size greater than 0, such as 4096, 500KB or 1MiB".to_owned()),
        Ok(bytes) => Ok(bytes),
    }
}
