//! Tests patch parsing.

use ast_find_edit::{Block, read_json_patch, read_patch};
use ast_find_source::Diagnostic;

use crate::{build_aider_patch, build_json_patch, describe_outcome};

fn summarize_blocks(result: Result<Vec<Block>, Diagnostic>) -> String {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end().to_owned();
    let format_block =
        |block: &Block| format!("{}:{}>{}", block.path.display(), text(&block.search), text(&block.replace));
    result.map_or_else(
        |error| error.code.name().into(),
        |blocks| blocks.iter().map(format_block).collect::<Vec<_>>().join(" "),
    )
}

#[test]
fn parses_aider_patches() {
    let rows = [
        ("x.py\n```python\n@```\n", "x.py:a>b"),
        (
            "Here it is:\n\n```\nmy dir/x.py\n@@```\n**`y.py`**:\n@That is all.\n",
            "my dir/x.py:a>b my dir/x.py:a>b y.py:a>b",
        ),
        ("File: x.py\n@**Path:** `y.py`\n@// z.js\n@In `w.py`, change this:\n@", "x.py:a>b y.py:a>b z.js:a>b w.py:a>b"),
        ("```python x.py\n@```\nAnd next:\n```python\n@```\n```py:y.py\n@```\n", "x.py:a>b x.py:a>b y.py:a>b"),
        ("Makefile\n@my notes.md\n@", "Makefile:a>b my notes.md:a>b"),
        ("x.py\n------- SEARCH\na\n=======\nb\n+++++++ REPLACE\n", "x.py:a>b"),
        ("```tsx a.tsx\n@```\n```tsx app/(auth)/[id].tsx\n@```\n", "a.tsx:a>b app/(auth)/[id].tsx:a>b"),
        (
            "x.py\n@```make Makefile\n@```\n```sh:run\n@```\n```Dockerfile\n@```\n",
            "x.py:a>b Makefile:a>b run:a>b Dockerfile:a>b",
        ),
        ("d/Dockerfile\n@```Dockerfile\n@```\n", "d/Dockerfile:a>b d/Dockerfile:a>b"),
        ("x.py\n@```js title=\"my a.js\" {1}\n@```\n~~~js file=b.js\n@", "x.py:a>b my a.js:a>b b.js:a>b"),
        (
            "```md my dir/a.md\n@```\n```my.dir/a b.md\n@```\n```js k=v/a.js\n@",
            "my dir/a.md:a>b my.dir/a b.md:a>b k=v/a.js:a>b",
        ),
        ("x.js\n```js {1,3} showLineNumbers\n@```\n1. `y.js`\n@", "x.js:a>b y.js:a>b"),
        ("x.py\n```python y.py\n@", "missing_path"),
        ("x.py\n\nContents:\n@", "missing_path"),
        ("Now create the helper\n@", "missing_path"),
        ("Now we create helper.py\n@", "missing_path"),
        ("@", "missing_path"),
        ("x.py\n@Now in the other file:\n@", "missing_path"),
        ("x.py\n@y.py\n", "truncated_patch"),
        ("x.py\n@<<<<<<< SEA", "truncated_patch"),
        ("x.py\n<<<<<<< SEARCH\nb", "truncated_patch"),
        ("x.py\n<<<<<<< SEARCH\na\n@", "malformed_patch"),
        ("x.py\n@c\n>>>>>>> REPLACE\n", "malformed_patch"),
        ("x.py\n<<<<<<< SEARCH\na\n>>>>>>> REPLACE\n", "malformed_patch"),
        ("", "malformed_patch"),
    ];
    for (patch, expected) in rows {
        let patch = patch.replace('@', "<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n");
        for encoded_patch in [format!("\u{feff}{}", patch.replace('\n', "\r\n")), patch] {
            assert_eq!(summarize_blocks(read_patch(encoded_patch.as_bytes())), expected, "{encoded_patch}");
        }
    }
}

#[test]
fn creates_no_file_from_prose() {
    let parse_heading = |heading: &str| {
        summarize_blocks(read_patch(format!("{heading}\n<<<<<<< SEARCH\n=======\nb\n>>>>>>> REPLACE\n").as_bytes()))
    };
    let prose = "Create src/new.py|1. two.py|- two.py|add new.py|src/a.py and b.py|Next|Sure!|Done.|---|\"a.py\"|(a.py)|\
        [a.py](a.py)|<file>a.py</file>|a.py:10|path=a.py|新建：a.py|```python create a.py|**New** a.py|// see a.py";
    for heading in prose.split('|') {
        assert_eq!(parse_heading(heading), "missing_path", "{heading}");
    }
    for path in ["Makefile", "LICENSE", "run", ".env", "app/(auth)/[id].tsx", "docs/my notes.md", "é/文.py", "+page.ts"]
    {
        assert_eq!(parse_heading(path), format!("{path}:>b"));
    }
    assert_eq!(parse_heading("`1. two.py`"), "1. two.py:>b");
}

#[test]
fn keeps_line_break_and_indentation_after_partial_line_deletion() {
    let rows = [
        ("rm a -v\nls\n", "-v", "", "rm a \nls\n"),
        ("rm a -v\r\nls\r\n", "-v", "", "rm a \r\nls\r\n"),
        ("ls\nrm a -v", "-v", "", "ls\nrm a "),
        ("rm -v a\nls\n", "-v", "", "rm  a\nls\n"),
        ("rm a -v\nls\npwd\n", "-v\nls", "", "rm a \npwd\n"),
        ("rm a -v\nls\n", "-v\nls", "ls", "rm a \nls\n"),
        ("ls\n  sudo rm a\n", "ls\n  sudo ", "ls", "ls\n  rm a\n"),
        ("ls\n  sudo rm a\n", "sudo ", "", "ls\n  rm a\n"),
        ("rm a -v\nsudo ls\n", "-v\nsudo ", "", "rm a \nls\n"),
    ];
    for (file, search, replace, expected) in rows {
        let outcome = describe_outcome(file, &build_aider_patch(search, replace));
        assert_eq!(outcome.split_once(": ").map(|(_, text)| text), Some(expected), "{search:?}: {outcome}");
    }
}

#[test]
fn distinguishes_heading_underline_from_divider() {
    let (old, new) = ("Title\n=======\nbody", "Title\n=======\nnew");
    assert_eq!(describe_outcome(old, &build_aider_patch(old, new)), "ambiguous_patch");
    let long_marker_patch = format!("f\n<<<<<<<<<<<< SEARCH\n{old}\n============\n{new}\n>>>>>>>>>>>> REPLACE\n");
    for patch in [long_marker_patch, build_json_patch(old, new)] {
        assert_eq!(describe_outcome(old, &patch), format!("exact: {new}"));
    }
    assert_eq!(describe_outcome("Title\n=====\n", &build_aider_patch("Title\n=====", "T\n=")), "exact: T\n=\n");
}

#[test]
fn rejects_elision_comment_that_replaces_code() {
    assert_eq!(describe_outcome("a\nb\nc\n", &build_aider_patch("a\nb", "a\n# ... existing code ...")), "elided_code");
    for comment in
        ["// ...", "/* … */", "# rest of the function", "// (same as before)", "<!-- the rest is unchanged -->"]
    {
        assert_eq!(
            describe_outcome("a\nb\nc\n", &build_aider_patch("a\nb\nc", &format!("{comment}\nd"))),
            "elided_code",
            "{comment}"
        );
        assert_eq!(
            describe_outcome("a\n", &build_aider_patch("a", &format!("{comment}\nd"))),
            format!("exact: {comment}\nd\n")
        );
    }
    assert_eq!(
        describe_outcome("a\n", &build_aider_patch("a", "a\n// ... the rest of it")),
        "exact: a\n// ... the rest of it\n"
    );
}

#[test]
fn parses_json_patches() {
    let rows = [
        (r#"{"path":"x","edits":[{@},{@}]}"#, "x:a>b x:a>b"),
        (r#"[{"path":"x",@},{"path":"y","edits":{@}}]"#, "x:a>b y:a>b"),
        ("\u{feff}{\"path\":\"x\",@}\r\n{\"path\":\"y\",@}\r\n", "x:a>b y:a>b"),
        (r#"{"path":"x","edits":"[{\"oldText\":\"a\\r\\nc\",\"newText\":\"\"}]"}"#, "x:a\nc>"),
        (r#"{"patch":"x\n<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE"}"#, "x:a>b"),
        (r#"{"path":"x","edits":[{@}"#, "truncated_patch"),
        (r#"{"path":"x","edits":[{"oldText":"a"}]}"#, "malformed_patch"),
        (r#"{"path":"x","edits":[]}"#, "malformed_patch"),
        (r#"{"path":"x",@,"replaceAll":"no"}"#, "malformed_patch"),
        (r#"{"path":"x","file_path":"y",@}"#, "ambiguous_patch"),
        ("{@}", "missing_path"),
    ];
    for (patch, expected) in rows {
        let patch = patch.replace('@', r#""oldText":"a","newText":"b""#);
        assert_eq!(summarize_blocks(read_json_patch(patch.as_bytes())), expected, "{patch}");
    }
}
