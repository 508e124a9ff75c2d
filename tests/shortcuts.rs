//! Differential tests: the prefilter, folding, the cache and the thread count must not change any result.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::{RunOutput, TempTree, create_seeded_config};

/// A file name, top-level item templates and statement templates. `BODY` is a placeholder for nested statements.
struct ProgramTemplate {
    name: &'static str,
    items: &'static [&'static str],
    statements: &'static [&'static str],
}

const PROGRAM_TEMPLATES: [ProgramTemplate; 5] = [
    ProgramTemplate {
        name: "a.tsx",
        items: &[
            "import {\n  get as g,\n} from 'net';",
            "const {\n  post,\n} = require('net');",
            "function one(post) {\nBODY\n}",
            "class Two {\n  get() {\n  BODY\n  }\n}",
            "const three = {\n  'get': () => {\n  BODY\n  },\n};",
        ],
        statements: &[
            "get(1);",
            "g(2);",
            "net\n  ?.post(/* the token, which is secret { */ 3);",
            "post(`${get(4)} }`, /[}'/]/, '}');",
            "GET(a / b, c / d); // don't get(5), or anything else }",
            "x = <p>Don't {get(6)} // it's\n</p>;",
            "if (a) {\n  var g;\n  BODY\n}",
            "use(() => {\n  BODY\n});",
            "import('net');",
        ],
    },
    ProgramTemplate {
        name: "a.py",
        items: &[
            "from net import (\n  get as g,\n)",
            "import net",
            "def one(\n  g,\n):\n  BODY",
            "class Two:\n  def get(self):\n    BODY\n# a comment at the margin, which ends nothing",
            "async def three(): get(0)",
        ],
        statements: &[
            "get(1)",
            "g(2)  # a comment with a secret, ' and a (",
            "net.post(\n3)",
            "'''import net, and get(4): the secret of a docstring'''",
            "f'''{get(5)} is a call, however long the text around it'''",
            "GET('#', \\\n 6)",
            "if a:\n  BODY",
            "def inner():\n  from net import post as g\n  BODY",
        ],
    },
    ProgramTemplate {
        name: "a.rs",
        items: &[
            "use net::{\n  get as g,\n  post,\n};",
            "fn one<'a>(g: &'a T) {\nBODY\n}",
            "/// Calls get(0), says this long comment.\nimpl Two {\n  fn get() {\n  BODY\n  }\n}",
            "macro_rules! three {\n  ($($a:expr),*) => {\n  $( get($a); )* BODY\n  };\n}",
        ],
        statements: &[
            "get(1);",
            "g('}', \"secret\");",
            "net::post(r#\"\"}\"#); /* nested /* } */ comment, long enough */",
            "assert!(GET(2), \"{}\", vec![get(3); 4]);",
            "json!({\n \"a\": net.get(5),\n});",
            "let S {\n  g,\n} = s;",
            "'outer: loop {\n  use net::post as g;\n  BODY\n}",
        ],
    },
    ProgramTemplate {
        name: "a.go",
        items: &[
            "import g \"net\"",
            "func one(g T) {\nBODY\n}",
            "func (t *Two) get() {\nBODY\n}",
            "var three = T{\n  get(0),\n}",
        ],
        statements: &[
            "get(1)",
            "g.post(`}\\`, '{', \"secret\")",
            "GET(/* a long comment, which has a\n line break in it */ g.get())",
            "for {\n  BODY\n}",
        ],
    },
    ProgramTemplate {
        name: "A.cs",
        items: &["using g = net;", "class Two {\n  void get(T g) {\n  BODY\n  }\n  void one() {\n  BODY\n  }\n}"],
        statements: &[
            "get(1);",
            "g?.post(@\"\\\"\"}\", $\"{{{get(\"}\")}\");",
            "GET(\"\"\"secret }\"\"\");",
            "while (a) {\n  BODY\n}",
        ],
    },
];

const QUERIES: [&str; 24] = [
    "call()",
    "call(callee='get')",
    "call(callee=/^get$/i)",
    "call(prop=/^(get|post)$/)",
    r"call(callee=/net\.p|net::p/)",
    "call(target=/^net(\\.|::)(get|post)$/)",
    "call(target='net.get')",
    "call(module='net')",
    "call(text=/secret/)",
    "import()",
    "import(names='get')",
    "def(name='get')",
    "def(text=/secret/)",
    "ref(name='g')",
    "and(def(), has(call(callee='g')), not(has(call(prop='post'))))",
    "and(call(callee!='get'), inside(def(name='one')))",
    "and(def(name=/^[ot]/), not(file(call(callee='GET'))))",
    "or(call(callee='post'), def(name=/Two/))",
    "pattern('get($A)')",
    "and(call(), pattern('$X.post($$$)'))",
    "pattern('$F($A)')",
    "or(pattern('get($A)'), pattern('$X.post($$$B)'), pattern('GET($$$)'))",
    "and(pattern('get($A)'), inside(def(name='one')))",
    "and(call(), inside(pattern('GET($$$)')))",
];

/// Replaces each `BODY` in `template` with two statements selected by `choices`, preserving indentation.
fn expand_template(
    template: &str,
    program_template: &ProgramTemplate,
    choices: &mut impl Iterator<Item = usize>,
) -> String {
    let expand_line = |line: &str| {
        let Some((before, _)) = line.split_once("BODY") else { return line.to_owned() };
        let indent = &before[..before.len() - before.trim_start().len()];
        let mut statement = || {
            let selected = program_template.statements[choices.next().unwrap_or(0) % program_template.statements.len()];
            expand_template(selected, program_template, choices)
        };
        let body = [statement(), statement()].join("\n").replace('\n', &format!("\n{indent}"));
        line.replace("BODY", &body)
    };
    template.lines().map(expand_line).collect::<Vec<_>>().join("\n")
}

fn generate_program(program_template: &ProgramTemplate, choices: &[usize]) -> String {
    let (items, statements) = choices.split_at(5);
    let mut statements = statements.iter().copied();
    items
        .iter()
        .map(|item| {
            expand_template(
                program_template.items[item % program_template.items.len()],
                program_template,
                &mut statements,
            ) + "\n"
        })
        .collect()
}

fn generate_choices() -> impl Strategy<Value = Vec<usize>> {
    prop::collection::vec(0..1000usize, 30)
}

#[derive(Clone, Debug)]
enum Step {
    Write(usize, Vec<usize>),
    /// Swaps `get` and `GET`, preserving the file's size and modification time.
    SwapNames(usize),
    /// Deletes a byte range, which usually causes a syntax error.
    DeleteRange(usize, usize, usize),
    Move(usize, usize),
    Remove(usize),
    Search(&'static str),
}

fn generate_step() -> impl Strategy<Value = Step> {
    let file = || 0..2 * PROGRAM_TEMPLATES.len();
    prop_oneof![
        2 => (file(), generate_choices()).prop_map(|(file, choices)| Step::Write(file, choices)),
        1 => file().prop_map(Step::SwapNames),
        1 => (file(), 0..1000usize, 1..9usize).prop_map(|(file, offset, len)| Step::DeleteRange(file, offset, len)),
        1 => (file(), file()).prop_map(|(from, to)| Step::Move(from, to)),
        1 => file().prop_map(Step::Remove),
        6 => select(&QUERIES[..]).prop_map(Step::Search),
    ]
}

#[test]
fn returns_same_outline_from_folded_parse_and_cache() {
    let mut runner = TestRunner::new(create_seeded_config(1));
    let tree = TempTree::new(&[
        (
            "mixin.js",
            "class A extends mix(B) {\n  m() {\n    function hidden() {}\n  }\n}\nif (a) {\n  function f() {}\n}\n",
        ),
        ("record.java", "record R(int x) {\n  void m() {\n    class Hidden {}\n  }\n}\n"),
        ("semicolon.cpp", "struct S {\n  int f() const {\n    return hidden;\n  };\n};\n"),
        ("macros.rs", "items! {\n    fn f() {\n        g();\n    }\n}\nmore!(fn g() {});\n"),
    ]);
    for (index, program_template) in PROGRAM_TEMPLATES.iter().cycle().take(60).enumerate() {
        let choices = generate_choices().new_tree(&mut runner).unwrap().current();
        tree.write(format!("{index}/{}", program_template.name), generate_program(program_template, &choices));
    }
    let first = tree.run(&["outline"]);
    assert!(first.extract_field("scope").contains(&"R".to_owned()) && !first.stdout.contains("idden"));
    tree.run(&["index"]);
    assert_same_output("outline", &first, &tree.run(&["outline"]));
}

fn assert_same_output(query: &str, optimized: &RunOutput, baseline: &RunOutput) {
    let first_difference = optimized.stdout.lines().zip(baseline.stdout.lines()).find(|(a, b)| a != b);
    assert_eq!(first_difference, None, "{query}");
    assert_eq!((optimized.status, optimized.stdout.len()), (baseline.status, baseline.stdout.len()), "{query}");
}

proptest! {
    #![proptest_config(create_seeded_config(3))]

    #[test]
    fn returns_same_results_with_prefilter_folding_and_threads(programs in prop::collection::vec(generate_choices(), 12)) {
        let tree = TempTree::new(&[]);
        for (directory, choices) in programs.iter().enumerate() {
            PROGRAM_TEMPLATES.iter().for_each(|template| tree.write(format!("{directory}/{}", template.name), generate_program(template, choices)));
        }
        for query in QUERIES {
            let baseline = tree.run(&[query, "--no-shortcuts", "-j1"]);
            prop_assert!(!baseline.stdout.is_empty() && baseline.stderr.is_empty(), "{query}: {}", baseline.stderr);
            assert_same_output(query, &tree.run(&[query, "--no-cache", "-j5"]), &baseline);
        }
    }

    #[test]
    fn returns_same_results_with_cache_across_edits(first in generate_choices(), steps in prop::collection::vec(generate_step(), 70)) {
        let tree = TempTree::new(&[]);
        let template = |file: usize| &PROGRAM_TEMPLATES[file % PROGRAM_TEMPLATES.len()];
        let path = |file: usize| tree.root().join(format!("{}/{}", file / PROGRAM_TEMPLATES.len(), template(file).name));
        (0..2 * PROGRAM_TEMPLATES.len()).for_each(|file| tree.write(path(file), generate_program(template(file), &first)));
        let text = |file: usize| std::fs::read_to_string(path(file)).ok();
        for step in steps {
            match step {
                Step::Write(file, choices) => tree.write(path(file), generate_program(template(file), &choices)),
                Step::SwapNames(file) => if let Some(text) = text(file) {
                    tree.write_preserving_mtime(path(file), text.replace("get", "\0").replace("GET", "get").replace('\0', "GET"));
                },
                Step::DeleteRange(file, offset, len) => if let Some(mut text) = text(file).filter(|text| text.len() > len) {
                    let offset = offset % (text.len() - len);
                    text.replace_range(offset..offset + len, "");
                    tree.write(path(file), text);
                },
                Step::Move(from, to) => _ = std::fs::rename(path(from), path(to)),
                Step::Remove(file) => _ = std::fs::remove_file(path(file)),
                Step::Search(query) => assert_same_output(query, &tree.run(&[query]), &tree.run(&[query, "--no-cache"])),
            }
        }
    }
}

#[test]
fn keeps_reference_chunk_id_independent_of_query() {
    let tree =
        TempTree::new(&[("a.rs", "use a::Error;\nfn f() {\n    Other::new();\n}\nfn g() {\n    Error::new();\n}\n")]);
    let last_id = |query| tree.run(&[query]).extract_field("chunk_id").pop();
    for query in ["ref(target=/^a::Error/)", "ref(module='a::Error')", "ref(target='a::Error::new')"] {
        assert_eq!(last_id(query), last_id("ref(name='new')"), "{query}");
    }
}
