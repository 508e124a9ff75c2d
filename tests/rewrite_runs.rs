//! End-to-end tests of `ast-find rewrite`: previews, writes, errors and limits.

use crate::rewrite::{read_bytes, run_rewrite};
use crate::support::{RunOutput, TempTree};

#[test]
fn reports_unbound_metavariable_before_reading_files() {
    let run = run_rewrite(&TempTree::new(&[]), "foo($A) => bar($B)", &["missing.js"]);
    assert_eq!((run.status, run.extract_codes()), (2, vec!["bad_template".to_owned()]));
    assert!(run.stderr.contains("$B"));
}

#[test]
fn preserves_bytes_outside_match() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let cases: [(Vec<u8>, Vec<u8>); 3] = [
        ("\u{feff}é\r\nfoo(1)\r\nx\n".into(), "\u{feff}é\r\na()\r\nb(1)\r\nx\n".into()),
        (b"foo('\xe9') # \xff".into(), b"a()\nb('\xe9') # \xff".into()),
        (utf16("\u{feff}foo('😀')\r\n"), utf16("\u{feff}a()\r\nb('😀')\r\n")),
    ];
    for (before, after) in cases {
        let tree = TempTree::new(&[]);
        tree.write("a.py", before);
        assert_eq!(run_rewrite(&tree, "foo($A) => a()\nb($A)", &["--write"]).status, 0);
        assert_eq!(read_bytes(&tree, "a.py"), after);
    }
}

#[test]
fn previews_diff_equivalent_to_write() {
    let files = [("a.py", "foo(1)\r\nx\r\n"), ("d e/b.js", "x\nfoo(\n  2,\n)"), ("c.js", "foo()\n")];
    let (previewed, written) = (TempTree::new(&files), TempTree::new(&files));
    let records = run_rewrite(&previewed, "foo($A) => bar($A)", &[]);
    assert_eq!(records.extract_field("path"), ["./a.py", "./d e/b.js"]);
    assert_eq!([records.extract_field("written"), records.extract_field("replacements")], [["false"; 2], ["1"; 2]]);
    let root = previewed.root();
    let diff = run_rewrite(&previewed, "foo($A) => bar($A)", &["--format", "diff", root.to_str().unwrap()]).stdout;
    assert_eq!(diff, records.extract_field("diff").concat());
    assert_eq!(RunOutput::from_command(previewed.build_program_command("git").arg("apply"), diff.as_bytes()).status, 0);
    assert_eq!(run_rewrite(&written, "foo($A) => bar($A)", &["--write"]).extract_field("written"), ["true"; 2]);
    for (name, _) in files {
        assert_eq!(read_bytes(&previewed, name), read_bytes(&written, name));
    }
}

#[test]
fn aborts_on_rejected_match_unless_skipped_or_allowed() {
    let tree = TempTree::new(&[("a.js", "foo(1);\n"), ("b.js", "foo(2);\nfoo(\n  3, // three\n);\n")]);
    let rejected_run = run_rewrite(&tree, "foo($A) => x = $A", &["--write"]);
    assert_eq!((rejected_run.status, &rejected_run.stdout[..]), (1, ""));
    assert_eq!(rejected_run.parse_diagnostics()[0]["lines"][0], 2);
    assert_eq!(run_rewrite(&tree, "foo(1) => x", &["--write", "a.js", "missing.js"]).extract_codes(), ["not_found"]);
    assert_eq!(read_bytes(&tree, "a.js"), b"foo(1);\n");

    let skipped = run_rewrite(&tree, "foo($A) => x = $A", &["--write", "--skip-refused"]);
    assert_eq!((skipped.status, skipped.extract_codes()), (0, vec!["drops_comment".to_owned()]));
    assert_eq!(read_bytes(&tree, "b.js"), b"x = 2;\nfoo(\n  3, // three\n);\n");

    assert_eq!(run_rewrite(&tree, "x = $A => bar($A", &["--write", "--allow-syntax-errors", "a.js"]).status, 0);
    assert_eq!(read_bytes(&tree, "a.js"), b"bar(1;\n");
}

#[test]
fn reports_overlapping_matches() {
    let tree = TempTree::new(&[("a.js", "a.x().x().x();")]);
    assert_eq!(run_rewrite(&tree, "$O.x().x() => $O.y()", &["--write"]).extract_codes(), ["overlapping_match"]);
    assert_eq!(read_bytes(&tree, "a.js"), b"a.x().y();");
}

#[test]
fn rewrites_deep_nesting_and_rejects_exponential_output() {
    let format_nested_calls = |open: &str| format!("{}x{}", open.repeat(5000), ")".repeat(5000));
    let tree = TempTree::new(&[("a.js", &format_nested_calls("f("))]);
    assert_eq!(
        run_rewrite(&tree, "f($A) => g($A, $A)", &["--allow-duplicate-evaluation"]).extract_codes(),
        ["result_too_large"]
    );
    assert_eq!(run_rewrite(&tree, "f($A) => g(1, $A)", &["--write"]).extract_field("replacements"), ["5000"]);
    assert_eq!(read_bytes(&tree, "a.js"), format_nested_calls("g(1, ").as_bytes());
    assert_eq!(run_rewrite(&tree, "g(1, $A) => 1 - $A", &["--write"]).status, 0);
    assert_eq!(read_bytes(&tree, "a.js"), format!("{}1 - x{}", "1 - (".repeat(4999), ")".repeat(4999)).as_bytes());
}
