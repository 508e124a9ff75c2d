//! `scan --fix`.

use super::{NO_EVAL_RULE, create_project, read_file};

fn build_rule(fix: &str) -> String {
    format!("{NO_EVAL_RULE}fix: {fix}\n")
}

#[test]
fn previews_then_writes_and_keeps_line_endings() {
    let code = "\u{feff}eval(a)\r\neval(b)  # ast-grep-ignore\r\n";
    let tree = create_project(&build_rule("\"parse(\\n$A)\""), &[("a.py", code)]);
    let preview = tree.run(&["scan", "--fix"]);
    assert_eq!((preview.status, preview.extract_field("written")), (3, vec!["false".into()]));
    assert_eq!(read_file(&tree, "a.py"), code);
    assert_eq!(tree.run(&["scan", "-U"]).status, 0);
    assert_eq!(read_file(&tree, "a.py"), code.replace("eval(a)", "parse(\r\na)"));
}

#[test]
fn changes_no_file_if_a_fix_breaks_the_syntax() {
    let files = [("a.py", "eval(a)\n"), ("b.py", "eval(k=b)\neval(c)\n")];
    let tree = create_project(&build_rule("'[$A]'"), &files);
    let run = tree.run(&["scan", "-U"]);
    assert_eq!((run.status, run.extract_codes()), (1, vec!["syntax_error".into()]));
    assert!(run.stderr.contains("no-eval") && files.iter().all(|(name, code)| read_file(&tree, name) == *code));
    assert_eq!(tree.run(&["scan", "-U", "--skip-refused"]).status, 3);
    assert_eq!(files.map(|(name, _)| read_file(&tree, name)), ["[a]\n", "eval(k=b)\n[c]\n"]);
}

#[test]
fn reports_an_overlapping_fix() {
    let tree = create_project(&build_rule("parse($A)"), &[("a.py", "eval(eval(a))\n")]);
    let run = tree.run(&["scan", "-U"]);
    assert_eq!((run.status, run.extract_codes()), (3, vec!["overlapping_match".into()]));
    assert_eq!(run.extract_field("type"), ["finding", "edit"]);
    assert_eq!(tree.run(&["scan", "-U"]).status, 0);
    assert_eq!(read_file(&tree, "a.py"), "parse(parse(a))\n");
}

#[test]
fn combines_rules_and_queries_with_their_imports() {
    let query = "id: name\nquery: pattern(\"basename($A)\")\nfix: Path($A).name\nimports: [from pathlib import Path]";
    let code = "import os\n\neval(a)\nbasename(basename(b))\nbasename(c)  # ast-find-ignore\n";
    let tree =
        create_project(&format!("{}---\n{query}", build_rule("parse($A)")), &[("a.py", code), ("b.py", "eval(a)\n")]);
    let run = tree.run(&["scan", "--fix", "--write"]);
    assert_eq!((run.status, &run.stderr[..]), (0, ""));
    let expected =
        "import os\nfrom pathlib import Path\n\nparse(a)\nPath(Path(b).name).name\nbasename(c)  # ast-find-ignore\n";
    assert_eq!([read_file(&tree, "a.py"), read_file(&tree, "b.py")], [expected, "parse(a)\n"]);
}

#[test]
fn refuses_to_copy_bytes_of_an_unknown_encoding() {
    let tree = create_project(&build_rule("parse($A)"), &[]);
    tree.write("a.py", b"eval('\xe9')\n");
    assert_eq!(tree.run(&["scan", "-U"]).extract_codes(), ["encoding"]);
    assert_eq!(tree.run(&["scan", "-U", "--encoding", "latin1"]).status, 0);
    assert_eq!(std::fs::read(tree.root().join("a.py")).unwrap(), b"parse('\xe9')\n");
}

#[test]
fn leaves_installed_dependencies_and_prints_fixed_input() {
    let tree = create_project(&build_rule("parse($A)"), &[("site-packages/a.py", "eval(a)\n")]);
    assert_eq!(tree.run(&["scan", "-U"]).extract_codes(), ["installed_dependency"]);
    assert_eq!(read_file(&tree, "site-packages/a.py"), "eval(a)\n");
    assert_eq!(tree.run_with_input(&["scan", "-U", "--stdin"], "eval(a)\n").stdout, "parse(a)\n");
}

#[test]
fn prefers_the_fix_of_a_parent_with_the_same_span() {
    let parent_rule = "id: z\nlanguage: python\nrule: {kind: type}\nfix: parent";
    let tree = create_project(&format!("{}---\n{parent_rule}", build_rule("child")), &[("a.py", "a: eval(b)\n")]);
    assert_eq!(tree.run(&["scan", "-U"]).extract_codes(), ["overlapping_match"]);
    assert_eq!(read_file(&tree, "a.py"), "a: parent\n");
}
