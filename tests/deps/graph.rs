use proptest::prelude::*;

use crate::support::{TempTree, create_seeded_config};

fn run_text(tree: &TempTree, args: &[&str]) -> String {
    let run = tree.run(&[&["deps", "--format", "text"], args].concat());
    assert_eq!((run.status, &*run.stderr), (0, ""));
    run.stdout
}

fn create_script_tree() -> TempTree {
    TempTree::new(&[
        ("main.ts", "import './ui/a.js';\nimport type { T } from './ui/a';\nimport 'react';\n"),
        ("ui/a.ts", "import '../lib/b';\nimport type { M } from '../main';\n"),
        ("lib/b.ts", "export * from './c';\n"),
        ("lib/c.ts", "const a = () => import('../ui/a');\nvi.mock('../main');\n"),
    ])
}

#[test]
fn prints_one_edge_for_each_pair() {
    let tree = create_script_tree();
    assert_eq!(
        run_text(&tree, &["--graph"]),
        "lib/b.ts\n  -> lib/c.ts\nlib/c.ts\n  -> ui/a.ts\nmain.ts\n  -> ui/a.ts\nui/a.ts\n  -> lib/b.ts\n  -> main.ts (types)\n"
    );
    assert_eq!(
        tree.run(&["deps", "--graph", "ui"]).stdout.lines().last(),
        Some(r#"{"type":"edge","from":"ui/a.ts","to":"main.ts","type_only":true}"#)
    );
    assert_eq!(
        tree.run(&["deps", "--cycles"]).stdout,
        "{\"type\":\"cycle\",\"paths\":[\"./lib/b.ts\",\"./lib/c.ts\",\"./ui/a.ts\"]}\n"
    );
    assert_eq!(run_text(&tree, &["--cycles", "--depth", "1"]), "lib -> ui -> lib\n");
    assert_eq!(tree.run(&["deps", "--graph", "--fail-on", "cycle"]).status, 3);
}

#[test]
fn escapes_diagram_labels() {
    let tree = TempTree::new(&[("a.js", "import './b\"<.js';\n"), ("b\"<.js", "")]);
    assert!(tree.run(&["deps", "--format", "dot"]).stdout.contains("\n  \"a.js\" -> \"b\\\"<.js\";\n"));
    assert_eq!(
        tree.run(&["deps", "--graph", "--format", "mermaid"]).stdout,
        "flowchart LR\n  n0[\"a.js\"]\n  n1[\"b#34;#60;.js\"]\n  n0 --> n1\n"
    );
}

#[test]
fn links_python_submodules() {
    let tree = TempTree::new(&[
        ("p/__init__.py", "from . import a\n"),
        ("p/a.py", "from p import b, VALUE\nif TYPE_CHECKING:\n    from .c import C\n"),
        ("p/b.py", "import p.c, os\n"),
        ("p/c.py", "from .missing import x\n"),
    ]);
    assert_eq!(
        run_text(&tree, &["--graph"]),
        "p/__init__.py\n  -> p/a.py\np/a.py\n  -> p/__init__.py\n  -> p/b.py\n  -> p/c.py (types)\np/b.py\n  -> p/c.py\n"
    );
}

#[test]
fn ignores_go_tests_in_cycles() {
    let tree = TempTree::new(&[
        ("go.mod", "module x.io/m\n"),
        ("a/a.go", "package a\nimport \"x.io/m/b\"\n"),
        ("b/b.go", "package b\n"),
        ("b/b_test.go", "package b_test\nimport (\n\"x.io/m/a\"\n\"x.io/m/b\"\n)\n"),
    ]);
    assert_eq!(run_text(&tree, &["--graph", "--cycles"]), "a\n  -> b\nb\n  -> a\n");
}

#[test]
fn ignores_rust_module_tree_in_cycles() {
    let tree = TempTree::new(&[
        ("Cargo.toml", "[package]\nname = 'app'\nedition = '2021'\n"),
        ("src/lib.rs", "mod a;\nmod b;\npub use a::A;\npub struct Root;\n"),
        ("src/a.rs", "mod child;\nuse crate::{Root, b::B};\nuse child::C;\npub struct A;\n"),
        ("src/a/child.rs", "use super::A;\nuse crate::Root;\npub struct C;\n"),
        ("src/b.rs", "pub struct B;\n"),
    ]);
    assert_eq!(run_text(&tree, &["--cycles"]), "");
    tree.write("src/b.rs", "use crate::a::A;\npub struct B;\n");
    assert_eq!(run_text(&tree, &["--cycles"]), "src/a.rs -> src/b.rs -> src/a.rs\n");
}

const NODE_COUNT: usize = 9;

proptest! {
    #![proptest_config(create_seeded_config(12))]

    #[test]
    fn finds_shortest_cycle_of_each_component(edges in prop::collection::vec((0..NODE_COUNT, 0..NODE_COUNT), 8..16)) {
        let (tree, mut distances) = (TempTree::new(&[]), [[99; NODE_COUNT]; NODE_COUNT]);
        for (node, row) in distances.iter_mut().enumerate() {
            let targets = edges.iter().filter(|(from, to)| *from == node && from != to).map(|(_, to)| *to);
            targets.clone().for_each(|to| row[to] = 1);
            tree.write(format!("{node}.js"), targets.map(|to| format!("import './{to}.js';\n")).collect::<String>());
        }
        // Floyd-Warshall, with no path of length 0, so that the diagonal has each node's shortest cycle.
        for index in 0..NODE_COUNT.pow(3) {
            let (via, from, to) = (index / NODE_COUNT.pow(2), index / NODE_COUNT % NODE_COUNT, index % NODE_COUNT);
            distances[from][to] = distances[from][to].min(distances[from][via] + distances[via][to]);
        }
        let list_component = |node: usize| (0..NODE_COUNT).filter(move |&it| distances[node][it].max(distances[it][node]) < 99);
        let records = tree.run(&["deps", "--cycles"]).parse_records();
        prop_assert_eq!(records.len(), (0..NODE_COUNT).filter(|&node| list_component(node).next() == Some(node)).count());
        for record in records {
            let paths = record["paths"].as_array().unwrap().iter();
            let nodes: Vec<usize> = paths.map(|path| path.as_str().unwrap()[2..3].parse().unwrap()).collect();
            prop_assert!(nodes.iter().zip(nodes.iter().cycle().skip(1)).all(|(&from, &to)| edges.contains(&(from, to))));
            prop_assert_eq!(Some(nodes.len()), list_component(nodes[0]).map(|node| distances[node][node]).min());
        }
    }
}
