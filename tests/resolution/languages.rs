//! Callers, definitions and implementers in each language with resolution.

use std::collections::BTreeMap;

use super::{find_lines, fixtures};
use crate::support::TempTree;

#[track_caller]
fn assert_lines(fixture: fixtures::Fixture, cases: &[(&str, &[&str])]) {
    let tree = TempTree::new(fixture);
    for (query, expected_lines) in cases {
        assert_eq!(find_lines(&tree, query), *expected_lines, "{query}");
    }
}

#[test]
fn resolves_python() {
    assert_lines(
        fixtures::PYTHON,
        &[
            ("call(symbol='app.models.Base.save')", &["main.py:3"]),
            ("call(target='app.models.make_user')", &["main.py:2"]),
            ("call(definition='app/models.py:7')", &["main.py:2"]),
            ("def(symbol='File.save')", &["app/files.py:2"]),
            ("def(extends='Base')", &["app/models.py:3", "app/models.py:5"]),
        ],
    );
}

#[test]
fn resolves_javascript() {
    assert_lines(
        fixtures::JAVASCRIPT,
        &[
            ("call(symbol='lib/store.js#Base.save')", &["main.js:3"]),
            ("call(symbol='open')", &["main.js:2"]),
            ("call(definition='lib/open.js:2')", &["main.js:2"]),
            ("def(extends='store.js#Base')", &["lib/store.js:4"]),
        ],
    );
}

#[test]
fn resolves_typescript() {
    assert_lines(
        fixtures::TYPESCRIPT,
        &[
            ("call(symbol='Api.load')", &["main.ts:3"]),
            ("call(target='src/api.ts#connect')", &["main.ts:3"]),
            ("call(symbol='reset')", &["main.ts:5"]),
            ("call(symbol=/#(reset|connect)$/)", &["main.ts:3", "main.ts:5"]),
            ("def(implements='Loader')", &["src/api.ts:2"]),
        ],
    );
}

#[test]
fn resolves_go() {
    assert_lines(
        fixtures::GO,
        &[
            ("call(symbol='example.com/m/store.DB.Close')", &["main.go:5"]),
            ("call(target='example.com/m/store.Open')", &["main.go:4", "store/file.go:6"]),
            ("call(symbol='store.Open')", &["main.go:4", "store/file.go:6"]),
            ("def(implements='Closer', form='struct')", &["store/db.go:3"]),
        ],
    );
}

#[test]
fn resolves_java() {
    assert_lines(
        fixtures::JAVA,
        &[
            ("call(symbol='com.x.User.save')", &["com/x/Admin.java:4", "com/y/Main.java:4"]),
            ("ref(symbol='com.x.Entity')", &["com/x/User.java:2"]),
            ("def(implements='Entity')", &["com/x/Admin.java:2", "com/x/User.java:2"]),
        ],
    );
}

#[test]
fn resolves_rust() {
    assert_lines(
        fixtures::RUST,
        &[
            ("call(symbol='my_crate::list::List::clear')", &["src/app.rs:3"]),
            ("call(target='my_crate::list::create')", &["src/app.rs:2"]),
            ("def(implements='Reset')", &["src/list.rs:2"]),
        ],
    );
}

/// The prefilter and folding depend on the aliases of a name, so this finds an alias that they do not know.
#[test]
fn finds_every_printed_value_by_its_predicate() {
    for fixture in fixtures::ALL {
        let tree = TempTree::new(fixture);
        for (kind, field) in [("call", "symbol"), ("call", "definition"), ("ref", "symbol"), ("def", "symbol")] {
            let run = tree.run(&[&format!("{kind}()"), "--fields", &format!("chunk_id,{field}")]);
            let mut ids_by_value = BTreeMap::<_, Vec<_>>::new();
            for (value, id) in
                run.extract_field(&format!("capture.{field}")).into_iter().zip(run.extract_field("chunk_id"))
            {
                ids_by_value.entry(value).or_default().push(id);
            }
            ids_by_value.remove("-");
            assert!(!ids_by_value.is_empty(), "{kind} has no {field}");
            for (value, expected_ids) in ids_by_value {
                let query = format!("{kind}({field}={value:?})");
                let ids = tree.run(&[&query, "--fields", "chunk_id", "--no-cache"]).extract_field("chunk_id");
                assert_eq!(ids, expected_ids, "{query}");
            }
        }
    }
}

#[test]
fn terminates_on_cycles() {
    let tree = TempTree::new(&[
        ("package.json", "{}"),
        (
            "a.ts",
            "import { B } from './b';\nexport * from './b';\nexport { y as x } from './b';\nexport class A extends B {}\n",
        ),
        (
            "b.ts",
            "import { A } from './a';\nexport * from './a';\nexport { x as y } from './a';\nexport class B extends A {}\n",
        ),
        ("c.ts", "import { A, x, z } from './a';\nx();\nz();\nnew A().run();\n"),
        ("p.py", "from q import *\nfrom q import f, Q\nclass P(Q): pass\ndef g(): pass\nf()\nP().run()\n"),
        ("q.py", "from p import *\nfrom p import f, P\nclass Q(P): pass\ng()\n"),
        ("J.java", "class J extends K { void f() { run(); } }\nclass K extends J {}\n"),
        ("go.mod", "module m\n"),
        ("g.go", "package m\ntype G struct{ *H }\ntype H struct{ *G }\nfunc f(g G) { g.run() }\n"),
        ("Cargo.toml", "[package]\nname = \"r\"\n"),
        ("src/lib.rs", "mod a { pub use crate::b::*; }\nmod b { pub use crate::a::*; }\nfn f() { a::run(); }\n"),
    ]);
    assert_eq!(find_lines(&tree, "call(callee=/^(x|z|f|run)$/, resolution='project')"), [""; 0]);
    assert_eq!(find_lines(&tree, "call(callee=/^(x|z|f|run)$/, definition!=/./)").len(), 8);
    assert_eq!(find_lines(&tree, "call(symbol='p.g')"), ["q.py:4"]);
    assert_eq!(find_lines(&tree, "def(name=/^[AJP]$/, extends=/[BKQ]$/)"), ["J.java:1", "a.ts:4", "p.py:3"]);
}

#[test]
fn follows_a_long_chain_of_aliases() {
    let tree = TempTree::new(&[
        ("pyproject.toml", ""),
        ("m0.py", "def f0(): pass\n"),
        ("use.py", "from m12 import f12\nf12()\n"),
    ]);
    for index in 1..=12 {
        tree.write(format!("m{index}.py"), format!("from m{0} import f{0} as f{index}\n", index - 1));
    }
    assert_eq!(find_lines(&tree, "call(symbol='m0.f0')"), ["use.py:2"]);
}
