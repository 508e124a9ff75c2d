//! Tests of the stale-file guard with several conversations on one connection, as MCP 2026-07-28 allows.

use serde_json::{Value, json};

use crate::mcp_client::Server;
use crate::support::{TempTree, format_value};

fn send_stateless_request(server: &mut Server, method: &str, mut params: Value) -> Value {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    server.send_request_and_wait(method, params)["result"].take()
}

fn call_tool(server: &mut Server, tool: &str, arguments: Value) -> Value {
    send_stateless_request(server, "tools/call", json!({"name": tool, "arguments": arguments}))
}

/// Shows `a.js` to a new conversation, and returns the session that the server issues.
fn start_session(server: &mut Server) -> String {
    let result = call_tool(server, "search", json!({"query": "call()"}));
    format_value(&result["content"][1]["text"]).split('"').nth(1).unwrap().to_owned()
}

fn try_edit(server: &mut Server, session: Option<&str>, old: &str, new: &str) -> bool {
    let result = call_tool(server, "edit", json!({"path": "a.js", "oldText": old, "newText": new, "session": session}));
    let is_stale = format_value(&result["content"][0]["text"]).contains("has changed since");
    assert_eq!(result["isError"], is_stale, "{result}");
    !is_stale
}

#[test]
fn rejects_edit_after_another_conversation_wrote_or_saw_new_content() {
    let tree = TempTree::new(&[("a.js", "f(1); g(1);\n")]);
    let server = &mut Server::spawn(&mut tree.build_command(&["mcp"]));
    let tools = send_stateless_request(server, "tools/list", json!({}));
    assert!(tools["tools"].as_array().unwrap().iter().all(|it| it["inputSchema"]["properties"]["session"].is_object()));

    let (first, second) = (start_session(server), start_session(server));
    assert!(try_edit(server, Some(&second), "g(1)", "g(2)"));
    assert!(!try_edit(server, Some(&first), "f(1)", "f(2)"));
    assert!(try_edit(server, Some(&second), "g(2)", "g(3)"));

    // More conversations than the server retains see the new content.
    (0..70).for_each(|_| drop(start_session(server)));
    assert!(!try_edit(server, Some(&first), "f(1)", "f(2)"));
    let result = call_tool(server, "outline", json!({"paths": "a.js", "session": first}));
    assert_eq!(result["content"].as_array().unwrap().len(), 1);
    assert!(try_edit(server, Some(&first), "f(1)", "f(2)"));
}

#[test]
fn checks_shared_hashes_for_omitted_or_unknown_session() {
    let tree = TempTree::new(&[("a.js", "f(1);\n")]);
    let server = &mut Server::spawn(&mut tree.build_command(&["mcp"]));
    start_session(server);
    assert!(try_edit(server, None, "f(1)", "f(2)"));
    assert!(try_edit(server, None, "f(2)", "f(3)"));
    tree.write("a.js", "f(3); g();\n");
    assert!(!try_edit(server, None, "f(3)", "f(4)"));
    assert!(!try_edit(server, Some("from another process"), "f(3)", "f(4)"));
}
