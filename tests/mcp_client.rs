//! A client of `ast-find mcp` that sends raw JSON-RPC.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::support::{TempTree, format_value};

pub struct Server {
    child: Child,
    responses: BufReader<ChildStdout>,
    last_id: u64,
}

impl Server {
    /// Starts a server without the handshake.
    pub fn spawn(command: &mut Command) -> Server {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Server { responses: BufReader::new(child.stdout.take().unwrap()), child, last_id: 0 }
    }

    pub fn start(tree: &TempTree, flags: &[&str]) -> Server {
        Server::start_command(tree.build_command(&["mcp"]).args(flags))
    }

    pub fn start_command(command: &mut Command) -> Server {
        let mut server = Server::spawn(command);
        let client = json!({"name": "test", "version": "0"});
        server.send_request_and_wait(
            "initialize",
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}),
        );
        server.send_line(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        server
    }

    #[cfg(target_os = "linux")]
    pub fn process_id(&self) -> u32 {
        self.child.id()
    }

    pub fn send_line(&mut self, line: impl std::fmt::Display) {
        self.child.stdin.as_ref().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    pub fn send_request(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.send_line(json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}));
        self.last_id
    }

    pub fn send_request_and_wait(&mut self, method: &str, params: Value) -> Value {
        let id = self.send_request(method, params);
        let mut responses =
            (&mut self.responses).lines().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        responses.find(|response| response["id"] == id).expect("the server exited before responding")
    }

    #[track_caller]
    pub fn call_tool(&mut self, tool: &str, arguments: Value, is_error: bool) -> String {
        let response = self.send_request_and_wait("tools/call", json!({"name": tool, "arguments": arguments}));
        assert_eq!(response["result"]["isError"], is_error, "{response}");
        format_value(&response["result"]["content"][0]["text"])
    }

    #[track_caller]
    pub fn call_tool_ok(&mut self, tool: &str, arguments: Value) -> String {
        self.call_tool(tool, arguments, false)
    }

    #[track_caller]
    pub fn assert_tool_error(&mut self, tool: &str, arguments: Value, expected_message: &str) {
        let text = self.call_tool(tool, arguments, true);
        assert!(text.contains(expected_message), "{text}");
    }

    pub fn list_tools(&mut self) -> Vec<Value> {
        self.send_request_and_wait("tools/list", json!({}))["result"]["tools"].as_array().unwrap().clone()
    }

    /// Calls `tool` repeatedly with the `offset` from each page's footer, and returns all pages.
    pub fn fetch_all_pages(&mut self, tool: &str, mut arguments: Value) -> Vec<String> {
        let mut pages = vec![self.call_tool_ok(tool, arguments.clone())];
        while let Some((_, rest)) = pages.last().unwrap().split_once("repeat with offset=") {
            arguments["offset"] = json!(rest.split(' ').next().unwrap().parse::<u64>().unwrap());
            pages.push(self.call_tool_ok(tool, arguments.clone()));
        }
        assert!(pages.iter().all(|page| page.len() < 20_000));
        pages
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let status = self.child.wait().unwrap();
        assert!(status.success() || std::thread::panicking());
    }
}
