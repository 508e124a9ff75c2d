//! Tests of file selection, and that encoding and line endings do not affect results.

use crate::support::TempTree;

#[test]
fn respects_ignore_files_and_searches_hidden_files() {
    let names =
        [".git/a.js", ".hidden/a.js", "a.js", "a/b.js", "a-b.js", "built/a.js", "gen.js", "notes.txt", "other.js"];
    let tree = TempTree::new(&names.map(|name| (name, "f()")));
    tree.write(".gitignore", "built/\n");
    tree.write(".ignore", "gen.js\n");
    tree.write(".rgignore", "other.js\n");
    let paths = |args: &[&str]| tree.run(&[&["call()", "-l"], args].concat()).stdout.replace('\n', " ");
    assert_eq!(paths(&[]), "./.hidden/a.js ./a-b.js ./a.js ./a/b.js ");
    assert_eq!(paths(&["--no-ignore", "-g", "!a*.js"]), "./a/b.js ./gen.js ./other.js ");
    assert_eq!(paths(&["gen.js", "built/a.js", "a", "./a/b.js", "a/"]), "./a/b.js built/a.js gen.js ");
    assert_eq!(paths(&["notes.txt", "--lang", "JS"]), "notes.txt ");
    assert_eq!(tree.run(&["call()", "notes.txt"]).extract_non_hint_codes(), ["unknown_language"]);
    let files_from_run =
        tree.run_with_input(&["call()", "-l", "--files-from", "-"], "\u{feff}gen.js\r\nnotes.txt\r\n\r\na.js\r\n");
    assert_eq!((&files_from_run.stdout[..], &files_from_run.stderr[..]), ("a.js\ngen.js\n", ""));
    assert_eq!(tree.run_with_input(&["call()", "--count", "--files-from", "-"], "").stdout, "0\n");
}

#[test]
fn detects_language_by_extension_then_shebang() {
    let python = "#!/usr/bin/env python3\nf()";
    let tree = TempTree::new(&[
        ("A.JS", "f()"),
        ("b.mts", "f()"),
        ("c.tsx", "f()"),
        ("d.pyi", "f()"),
        ("e.js", python),
        ("run", python),
        ("x.cgi", python),
    ]);
    assert_eq!(
        tree.search_field("call()", "lang"),
        ["javascript", "typescript", "typescript", "python", "javascript", "python", "python"]
    );
    assert_eq!(tree.run(&["call()", "--lang", "ts"]).extract_field("path"), ["./b.mts", "./c.tsx"]);
    assert_eq!(tree.run(&["call()", "--lang", ".TSX,Python"]).parse_records().len(), 4);
    let unknown = tree.run(&["call()", "--lang", "pyton"]);
    assert!(unknown.status == 2 && unknown.stderr.contains("did you mean `python`"));
    assert!(tree.run(&["call()", "--lang", "go"]).stderr.contains("found no go file"));
}

#[test]
fn changes_only_byte_offsets_across_encodings_and_line_endings() {
    let utf8_source = "#!/usr/bin/python\nimport a as é\ndef f():\n  s = '😀'; é.get(\n    1)\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{utf8_source}").replace('\n', "\r\n").encode_utf16().flat_map(bytes).collect()
    };
    let tree = TempTree::new(&[("script", utf8_source)]);
    let search = || {
        let mut record = tree.run(&[r"call(target='a.get', text=/\(\n +1/)"]).parse_records().remove(0);
        let range = ["start_byte", "end_byte"].map(|key| record[key].take().as_u64().unwrap() as usize);
        (record, range[0]..range[1])
    };
    let (expected, _) = search();
    assert_eq!((&expected["start_line"], &expected["start_col"]), (&4.into(), &12.into()));
    let encoded_variants: [(Vec<u8>, &[u8], &[u8]); 5] = [
        (format!("\u{feff}{utf8_source}").into(), "é".as_bytes(), b"1)"),
        (utf8_source.replace('\n', "\r\n").into(), "é".as_bytes(), b"1)"),
        (utf8_source.replace('\n', "\r").into(), "é".as_bytes(), b"1)"),
        (utf16(u16::to_le_bytes), b"\xe9\0", b")\0"),
        (utf16(u16::to_be_bytes), b"\0\xe9", b"\0)"),
    ];
    for (bytes, start, end) in encoded_variants {
        tree.write("script", &bytes);
        let (record, range) = search();
        assert_eq!(record, expected);
        assert!(bytes[range.clone()].starts_with(start) && bytes[range].ends_with(end));
    }
}

#[test]
fn searches_or_reports_non_utf8_files() {
    let tree = TempTree::new(&[("nul.js", "f('\0')"), ("wide.js", "f\0(\0)\0")]);
    tree.write("latin.js", b"f(/* caf\xe9 */ 1)");
    tree.write("video.ts", b"G@\x11\x10\0B\xf0%\0\x01f()");
    let run = tree.run(&["call(text=/^f.*\\)$/)", "--fields", "path,text"]);
    assert_eq!(run.extract_field("text")[0], "f(/* caf\u{fffd} */ 1)");
    assert_eq!(run.extract_field("path"), ["./latin.js", "./nul.js"]);
    assert!(run.stderr.contains("UTF-16 without a BOM") && !run.stderr.contains("video"));
    assert_eq!((run.status, run.extract_codes()), (1, vec!["not_text".to_owned()]));
}

#[test]
fn returns_partial_matches_and_warns_of_relevant_syntax_errors() {
    let tree = TempTree::new(&[
        ("half.js", "function ok() {\n  fine(1);\n}\nfunction half(a) {\n  first(1);\n  if (a {\n  later(2);\n"),
        ("half.py", "def ok():\n  fine(1)\n\ndef half(a):\n  first(1)\n  x = = 2\n"),
        ("merge.js", "<<<<<<< HEAD\nours(1);\nours(2);\n=======\ntheirs(1);\n>>>>>>> topic\n"),
    ]);
    for (name, matches, warnings) in
        [("fine", 2, 0), ("first", 2, 2), ("later", 1, 1), ("ours", 2, 1), ("theirs", 1, 1)]
    {
        // The third run reads its results from the cache.
        for _ in 0..3 {
            let run = tree.run(&[&format!("call(callee='{name}')")]);
            assert_eq!(
                (run.status, run.parse_records().len(), run.extract_codes()),
                (0, matches, vec!["syntax_error".to_owned(); warnings]),
                "{name}"
            );
        }
    }
}

#[test]
fn reports_unsearchable_files_and_continues() {
    let tree = TempTree::new(&[("big.js", &"f();".repeat(257)), ("fits.js", &"f();".repeat(256))]);
    let run = tree.run(&["call()", "--count", "--max-filesize", "1K", ".", "gone"]);
    assert_eq!((run.status, &run.stdout[..]), (1, "256\n"));
    assert_eq!(run.extract_codes(), ["file_too_large", "not_found"]);
    assert_eq!(run.parse_diagnostics()[1]["path_or_url"], "gone");
}

#[cfg(target_os = "linux")]
#[test]
fn handles_fifos_symlink_loops_and_non_utf8_names() {
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::symlink;

    let tree = TempTree::new(&[("line\nbreak.js", "f()"), ("../outside/b.js", "f()")]);
    for name in [b"\xfe.js", b"\xff.js"] {
        tree.write(std::ffi::OsStr::from_bytes(name), "f()");
    }
    assert!(tree.build_program_command("mkfifo").arg("a.js").status().unwrap().success());
    symlink(".", tree.root().join("loop")).unwrap();
    symlink("../outside", tree.root().join("out")).unwrap();
    let run = tree.run(&["call()"]);
    assert_eq!(run.extract_field("path"), ["./line\nbreak.js", r"./\xFE.js", r"./\xFF.js"]);
    assert_eq!((run.status, run.extract_codes()), (0, vec!["not_a_file".to_owned(), "link_not_followed".to_owned()]));
    assert_eq!(tree.run(&["call()", "--follow"]).parse_records().len(), 4);
    assert_eq!(tree.run(&["call()", "a.js"]).status, 1);
}

#[test]
fn handles_deep_nesting_and_long_lines() {
    let tree = TempTree::new(&[
        ("brackets.js", &format!("{}f(){}", "[".repeat(50_000), "]".repeat(50_000))),
        ("chain.py", &format!("a{}", ".f()".repeat(20_000))),
        ("defs.js", &format!("{}{}", "function g() {\n".repeat(20_000), "}".repeat(20_000))),
        ("macros.rs", &format!("fn t() {{ {}{}; }}", "f!(".repeat(5_000), ")".repeat(5_000))),
    ]);
    assert_eq!(tree.run(&["call(callee='f')", "--count"]).stdout, "25001\n");
    assert_eq!(tree.run(&["and(def(), inside(def()), has(def()))", "--count"]).stdout, "19998\n");
    assert_eq!(tree.run(&["-p", "[[$A]]", "--count"]).stdout, "49999\n");
    let line = TempTree::new(&[("min.js", &format!("f('{}');", "x".repeat(500)).repeat(4_000))]).run(&["call()"]);
    assert!(line.stdout.lines().count() == 4_000 && line.stdout.len() < 12_000_000);
}

#[test]
fn reports_invalid_manifest_once() {
    let code = "import 'own'";
    let tree = TempTree::new(&[
        ("package.json", "{\"name\": \"own\""),
        ("a.js", code),
        ("b/c.js", code),
        ("tsconfig.json", ""),
    ]);
    let run = tree.run(&["import()"]);
    assert_eq!((run.status, run.parse_records().len(), run.extract_codes()), (0, 2, vec!["bad_manifest".to_owned()]));
    assert!(run.parse_diagnostics()[0]["path_or_url"].as_str().unwrap().ends_with("package.json"));
}

#[test]
fn keeps_chunk_ids_independent_of_search_path() {
    let tree = TempTree::new(&[("one/go.mod", "module a"), ("one/b/c.js", "f()")]);
    assert_eq!(tree.search_field("call()", "chunk_id"), tree.run(&["call()", "one/b"]).extract_field("chunk_id"));
}

#[test]
fn matches_absolute_target_through_relative_import() {
    let tree = TempTree::new(&[
        ("src/app/__init__.py", ""),
        ("src/app/a.py", "from .util import slug\nslug()\n"),
        ("src/app/sub/__init__.py", "from .. import util as u\nu.slug()\n"),
        ("src/app/sub/b.py", "from .util import slug\nslug()\n"),
    ]);
    assert_eq!(
        tree.search_field("call(target='app.util.slug')", "path"),
        ["./src/app/a.py", "./src/app/sub/__init__.py"]
    );
}
