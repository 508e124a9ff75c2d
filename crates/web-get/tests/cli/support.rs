//! A mock HTTP server on loopback, and helpers that run web-get against it.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::thread;

use serde_json::Value;

pub struct Request {
    pub target: String,
    /// The header lines, in lower case.
    pub headers: String,
    pub stream: TcpStream,
}

impl Request {
    /// `headers` are lines that each end in CRLF.
    pub fn send_response(&mut self, status: u16, headers: &str, body: impl AsRef<[u8]>) -> io::Result<()> {
        let body = body.as_ref();
        let head = format!("HTTP/1.1 {status} X\r\n{headers}Content-Length: {}\r\n\r\n", body.len());
        self.stream.write_all(&[head.as_bytes(), body].concat())
    }

    pub fn send_html(&mut self, body: &str) -> io::Result<()> {
        self.send_response(200, "Content-Type: text/html; charset=utf-8\r\n", body)
    }

    pub fn send_redirect(&mut self, location: &str) -> io::Result<()> {
        self.send_response(302, &format!("Location: {location}\r\n"), "")
    }

    /// Writes `bytes` and closes the connection.
    pub fn send_and_close(&mut self, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        self.stream.write_all(bytes.as_ref())?;
        Err(io::ErrorKind::ConnectionAborted.into())
    }
}

/// Starts a server and returns its origin. A connection stays open until the handler returns an error.
pub fn start_server(handler: impl Fn(&mut Request) -> io::Result<()> + Send + Sync + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    let handler = Arc::new(handler);
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let handler = Arc::clone(&handler);
            thread::spawn(move || -> io::Result<()> {
                let mut lines = BufReader::new(&stream).lines().map_while(Result::ok);
                while let Some(first) = lines.next() {
                    let target = first.split(' ').nth(1).unwrap_or_default().to_owned();
                    let headers: Vec<String> = lines.by_ref().take_while(|line| !line.is_empty()).collect();
                    handler(&mut Request {
                        target,
                        headers: headers.join("\n").to_lowercase(),
                        stream: stream.try_clone()?,
                    })?;
                }
                Ok(())
            });
        }
    });
    origin
}

pub struct RunOutput {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl RunOutput {
    pub fn parse_records(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Returns the `text_md` or else the error `code` of each record.
    pub fn parse_results(&self) -> Vec<String> {
        let outcome = |record: &Value| record["text_md"].as_str().or(record["code"].as_str()).unwrap().to_owned();
        self.parse_records().iter().map(outcome).collect()
    }
}

/// Builds the web-get command, with piped streams and without proxy environment variables.
pub fn build_command(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_web-get"));
    for name in ["http_proxy", "https_proxy", "all_proxy", "no_proxy"] {
        command.env_remove(name).env_remove(name.to_uppercase());
    }
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn run_command(command: &mut Command, input: impl AsRef<[u8]>) -> RunOutput {
    let mut child = command.spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    RunOutput { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

pub fn fetch_paths(origin: &str, paths: &[&str], args: &[&str]) -> RunOutput {
    run_command(&mut build_command(args), paths.iter().map(|path| format!("{origin}{path}\n")).collect::<String>())
}

/// Serves each body with its Content-Type (none if empty), and fetches them all in one batch.
pub fn convert_bodies(bodies: &[(&str, &[u8])], args: &[&str]) -> RunOutput {
    let header = |kind: &str| if kind.is_empty() { String::new() } else { format!("Content-Type: {kind}\r\n") };
    let responses: Vec<(String, Vec<u8>)> = bodies.iter().map(|(kind, body)| (header(kind), body.to_vec())).collect();
    let origin = start_server(move |request| {
        let (header, body) = &responses[request.target[1..].parse::<usize>().unwrap()];
        request.send_response(200, header, body)
    });
    run_command(
        &mut build_command(args),
        (0..bodies.len()).map(|index| format!("{origin}/{index}\n")).collect::<String>(),
    )
}

pub fn convert_pages(pages: &[impl AsRef<str>], args: &[&str]) -> RunOutput {
    let bodies: Vec<_> = pages.iter().map(|page| ("text/html; charset=utf-8", page.as_ref().as_bytes())).collect();
    convert_bodies(&bodies, args)
}
