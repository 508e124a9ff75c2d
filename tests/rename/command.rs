//! The arguments, the output and the selection of files.

use serde_json::json;

use super::{Fixture, assert_refused, assert_renamed};
use crate::mcp_client::Server;

const PACKAGE: &str = "--- app/__init__.py
--- app/util.py
def «slug»(): pass
--- tests/test_util.py
from app.util import «slug»
«slug»()
";

#[test]
fn previews_unless_asked_to_write() {
    let fixture = Fixture::new(PACKAGE);
    let run = fixture.tree.run(&["rename", "slug", "slugify"]);
    assert_eq!(run.extract_field("path"), ["./app/util.py", "./tests/test_util.py"]);
    assert_eq!(run.extract_field("replacements"), ["1", "2"]);
    assert_eq!(run.extract_field("written"), ["false", "false"]);
    let run = fixture.tree.run(&["rename", "slug", "slugify", "--fields", "replacements"]);
    assert_eq!(run.stdout, "{\"replacements\":1}\n{\"replacements\":2}\n");
    fixture.assert_contents(None);
}

#[test]
fn accepts_a_symbol_a_suffix_or_a_location() {
    for symbol in ["app.util.slug", "util.slug", "slug", "app/util.py:1", "tests/test_util.py:1"] {
        assert_renamed(&format!("{symbol} slugify"), PACKAGE);
    }
    assert_refused("other.slug x", &["not_found :"], PACKAGE);
    assert_refused("tests/test_util.py:2 x", &["not_found test_util.py:"], PACKAGE);
    assert_refused("f x", &["ambiguous_symbol :"], "--- a.py\ndef f(): pass\n--- b.py\ndef f(): pass\n");
    assert_refused("a.ts:1 x", &["ambiguous_symbol a.ts:"], "--- a.ts\nclass A { f() {} }\n");
}

#[test]
fn rejects_an_invalid_name() {
    for name in ["class", "1a", "a.b", "a-b", "slug", "__init__", "$a"] {
        assert_refused(&format!("slug {name}"), &["bad_usage :"], PACKAGE);
    }
}

#[test]
fn refuses_a_use_outside_the_selected_files() {
    assert_refused("slug x app", &["unselected_file test_util.py:1,2"], PACKAGE);
    assert_refused("slug x -g !tests", &["unselected_file test_util.py:1,2"], PACKAGE);
    assert_renamed("slug x app tests", PACKAGE);
}

#[test]
fn refuses_a_use_in_code_that_does_not_parse() {
    let text = "--- a.py\ndef «slug»(): pass\n--- b.py\nfrom a import «slug»\nx = «slug»(1 2 3]\n";
    assert_refused("slug x2", &["syntax_error b.py:2"], text);
    assert_renamed("slug y", "--- a.py\ndef «slug»(): pass\n--- b.py\nx = (1 2 3]\n");
}

#[test]
fn skips_or_renames_unresolved_uses_on_request() {
    let text = "--- a.py\nclass A:\n    def «save»(self): pass\ndef f(x):\n    x.«save»()\n";
    assert_refused("A.save store", &["unresolved_uses a.py:4"], text);
    assert_eq!(assert_renamed("A.save store --unresolved rename", text), ["unresolved_uses a.py:4"]);
    let text = text.replace("x.«save»", "x.save");
    assert_eq!(assert_renamed("A.save store --unresolved skip", &text), ["unresolved_uses a.py:4"]);
}

#[test]
fn preserves_line_endings_and_byte_order_marks() {
    assert_renamed("größe size", "--- a.py\n\u{feff}def «größe»(): pass\r\ngrößer = «größe»()\r\n");
    assert_refused("f g", &["name_conflict a.py:2"], "--- a.py\n\u{feff}def f(): pass\r\ndef h(g): f()\r\n");
}

#[test]
fn renames_in_notebooks() {
    let notebook =
        r#"{"cells":[{"cell_type":"code","source":["from a import «f»\n","«f»()"]}],"metadata":{},"nbformat":4}"#;
    assert_renamed("a.f load", &format!("--- a.py\ndef «f»(): pass\n--- b.ipynb\n{notebook}"));
}

#[test]
fn previews_and_writes_through_mcp() {
    let fixture = Fixture::new(PACKAGE);
    let mut server = Server::start(&fixture.tree, &[]);
    let preview = server.call_tool_ok("rename", json!({"symbol": "slug", "new_name": "slugify"}));
    assert!(preview.starts_with("3 occurrences • 2 files (a preview"), "{preview}");
    fixture.assert_contents(None);
    server.assert_tool_error("rename", json!({"symbol": "../a.py:1", "new_name": "x"}), "outside the root");
    server.assert_tool_error("rename", json!({"symbol": "slug", "new_name": "x", "paths": "app"}), "not selected");
    let written = server.call_tool_ok("rename", json!({"symbol": "slug", "new_name": "slugify", "write": true}));
    assert!(written.contains("+def slugify(): pass"), "{written}");
    fixture.assert_contents(Some("slugify"));
}

#[test]
fn ignores_code_in_other_languages() {
    assert_renamed(
        "A.save store",
        "--- a.py\nclass A:\n    def «save»(self): pass\n--- b.js\nx => x.save({ save() {} });\n",
    );
}
