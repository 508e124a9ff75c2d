//! Relays lines between standard I/O and rmcp, and answers malformed JSON, which rmcp would drop without a response.

use std::io;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream, Stdout};
use tokio::sync::Mutex;
use tokio::task::JoinHandle;

const PIPE_BYTES: usize = 64 << 10;
/// rmcp's limit. A longer line is relayed in parts, for rmcp to reject.
const MAX_LINE_BYTES: u64 = 16 << 20;
const PARSE_ERROR: i32 = -32700;

/// Returns rmcp's reader and writer, and a task that ends when the writer is dropped and its output is flushed.
pub fn connect_stdio() -> ((DuplexStream, DuplexStream), JoinHandle<io::Result<()>>) {
    let (request_writer, request_reader) = tokio::io::duplex(PIPE_BYTES);
    let (response_writer, response_reader) = tokio::io::duplex(PIPE_BYTES);
    let stdout = Arc::new(Mutex::new(tokio::io::stdout()));
    tokio::spawn(relay_requests(request_writer, stdout.clone()));
    ((request_reader, response_writer), tokio::spawn(relay_responses(response_reader, stdout)))
}

async fn relay_requests(mut server: DuplexStream, stdout: Arc<Mutex<Stdout>>) -> io::Result<()> {
    let (mut stdin, mut is_continuation) = (BufReader::new(tokio::io::stdin()), false);
    loop {
        let mut line = Vec::new();
        let byte_count = (&mut stdin).take(MAX_LINE_BYTES).read_until(b'\n', &mut line).await?;
        if byte_count == 0 {
            return Ok(());
        }
        let is_partial = byte_count as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n");
        let error_response = if is_partial || is_continuation { None } else { build_parse_error(&line) };
        match error_response {
            Some(response) => write_line(&stdout, format!("{response}\n").as_bytes()).await?,
            None => server.write_all(&line).await?,
        }
        is_continuation = is_partial;
    }
}

async fn relay_responses(server: DuplexStream, stdout: Arc<Mutex<Stdout>>) -> io::Result<()> {
    let (mut server, mut line) = (BufReader::new(server), Vec::new());
    while server.read_until(b'\n', &mut line).await? > 0 {
        write_line(&stdout, &std::mem::take(&mut line)).await?;
    }
    Ok(())
}

async fn write_line(stdout: &Mutex<Stdout>, line: &[u8]) -> io::Result<()> {
    let mut stdout = stdout.lock().await;
    stdout.write_all(line).await?;
    stdout.flush().await
}

/// Returns the JSON-RPC error response to `line`, or `None` if `line` is valid JSON or blank.
fn build_parse_error(line: &[u8]) -> Option<Value> {
    #[derive(Deserialize)]
    struct Request {
        id: rmcp::model::RequestId,
    }
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
    if line.is_empty() {
        return None;
    }
    let error = serde_json::from_slice::<Value>(line).err()?;
    // Skipped fields are checked less strictly, so the ID of a request with a lone surrogate is still readable.
    let id = serde_json::from_slice::<Request>(line).ok().map(|request| request.id);
    Some(
        json!({"jsonrpc": "2.0", "id": id, "error": {"code": PARSE_ERROR, "message": format!("Parse error: {error}")}}),
    )
}
