//! Tests of Ruby, shell, Lua, Elixir, Haskell, Nix, and markup and configuration formats.

use crate::support::{TempTree, get_repository_root};

/// Returns the text of each match, sliced from `code` by byte offsets. Asserts success and no diagnostics but hints.
fn find_match_texts(name: &str, code: &str, args: &[&str]) -> Vec<String> {
    let run = TempTree::new(&[(name, code)]).run(args);
    assert_eq!((run.status, run.extract_non_hint_codes()), (0, Vec::new()), "{args:?} in {name}: {}", run.stderr);
    let offsets = |field| run.extract_field(field).into_iter().map(|offset| offset.parse::<usize>().unwrap());
    offsets("start_byte").zip(offsets("end_byte")).map(|(start, end)| code[start..end].to_owned()).collect()
}

#[test]
fn matches_common_patterns() {
    // Each case is (file name, pattern, code before the match, expected match, code after the match).
    let cases = [
        ("a.rb", "def $F\n$$$\nend", "", "def f(a)\n  g # why\nend", "\n"),
        ("a.rb", "class $C < $B; $$$; end", "class A\nend\n", "class B < A\n  x\n  y\nend", "\n"),
        ("a.sh", "echo $A", "echo a b\n", "echo \"$x\"", "\n"),
        ("a.sh", "if $C; then $$$; fi", "", "if true\nthen\n  a\n  b\nfi", "\n"),
        ("a.sh", "export $A=$B", "x=1\n", "export y=2", "\n"),
        ("a.lua", "function $F($$$) $$$ end", "", "function m.f(a, b)\n  g()\n  return a\nend", "\n"),
        ("a.lua", "if $C then $B end", "while a do f() end\n", "if b then f() end", "\n"),
        ("a.ex", "def $F($$$) do\n$$$\nend", "f(1)\n", "def f(a, b) do\n  a\n  b\nend", "\n"),
        ("a.hs", "import qualified $M as $A", "import A\n", "import qualified B.C as D", "\n"),
        ("a.hs", "case $X of $$$", "f x = ", "case x of\n  1 -> 2\n  _ -> 3", "\n"),
        ("a.nix", "let $$$ in $B", "", "let a = 1; b = 2; in a", "\n"),
        ("a.nix", "name = $V;", "{ a = 1; ", "name = \"x\";", " }\n"),
        ("a.css", "color: $C", "a:hover { top: 0; ", "color: red !important;", " }\n"),
        ("a.css", "$S:hover", "", "a:hover", " { color: red }\n"),
        ("a.html", "<a href=$H>$$$</a>", "<a>x</a>", "<a id=i href=\"/\">a <b>b</b></a>", "\n"),
        ("a.json", "\"key\": $V", "{\"a\": 1, ", "\"key\": [1]", "}\n"),
        ("a.json", "{ $$$, \"$K\": true, $$$ }", "[{\"a\": 1}, ", "{\"a\": 1, \"b\": true}", "]\n"),
        ("a.yml", "key: $V", "a:\n  ", "key: [1]", "\n"),
        ("a.yml", "a: $A\nb: $B", "z: 0\n", "a: 1\nb: 2", "\nc: 3\n"),
    ];
    for (name, pattern, before, expected, after) in cases {
        assert_eq!(
            find_match_texts(name, &[before, expected, after].concat(), &["-p", pattern]),
            [expected],
            "{pattern} in {name}"
        );
    }
}

#[test]
fn excludes_markup_and_config_files_from_code_patterns() {
    let tree = TempTree::new(&[
        ("a.js", "start(); a = b; c > d.e; start"),
        ("a.yml", "run: start()\nname: start\nx: {{ broken\n"),
        ("a.html", "<p id=x>start()</p><p>start</p>"),
        ("a.json", "[\"start\"]"),
        ("a.css", "a > b, a.b { animation: start }"),
    ]);
    for pattern in ["start()", "start", "$A = $B", "$A > $B", "$A.$B"] {
        let mut paths = tree.search_field(&format!("pattern('{pattern}')"), "path");
        paths.dedup();
        assert_eq!(paths, ["./a.js"], "{pattern}");
    }
    assert_eq!(tree.run(&["--lang", "html", "-p", "id=$V"]).extract_field("capture.V"), ["x"]);
}

#[test]
fn parses_jsonc_templates_and_shell_extensions_without_warnings() {
    let tsconfig = "{\n  // why\n  \"lib\": [\"dom\",],\n  \"strict\": true, /* last */\n}\n";
    assert_eq!(find_match_texts("tsconfig.json", tsconfig, &["-p", "\"strict\": $V"]), ["\"strict\": true"]);
    let chart = "{{- if .Values.on }}\nimage: {{ .Values.image }}:{{ .Values.tag }}\nport: 80\n{{- end }}\n";
    assert_eq!(
        find_match_texts("a.yaml", chart, &["-p", "image: $V"]),
        ["image: {{ .Values.image }}:{{ .Values.tag }}"]
    );
    let page = "{% if a < b %}<b>x => y</b>{% endif %}";
    assert_eq!(find_match_texts("a.html", page, &["-p", "<b>$$$</b>"]), ["<b>x => y</b>"]);
    let script = "for f do\n  [[ $f == *.@(a|b) ]] && grep x$ f\ndone\n";
    assert_eq!(find_match_texts("a.sh", script, &["call()"]), ["grep x$ f"]);
}

#[test]
fn matches_arguments_without_parentheses() {
    assert_eq!(find_match_texts("a.sh", "A=-f rm x\nrm y -f\n", &["call(arg='-f')"]), ["rm y -f"]);
    assert_eq!(
        find_match_texts("a.hs", "x = f a b $ c\ny = a `g` b\n", &["call(arg='a', arg='b')"]),
        ["f a b $ c", "a `g` b"]
    );
    assert_eq!(
        find_match_texts("a.nix", "lib.lists.range 1 3", &["call(object='lib.lists', arg='1')"]),
        ["lib.lists.range 1 3"]
    );
}

#[test]
fn reports_file_positions_for_script_block() {
    let tree = TempTree::new(&[("a.vue", "<p>é</p>\r\n<i>é</i><script lang='ts'>go<T>(1)</script>")]);
    let run = tree.run(&["--lang", "ts", "call()"]);
    let position = ["lang", "start_line", "start_col", "start_byte"].map(|field| run.extract_field(field).concat());
    assert_eq!(position, ["typescript", "2", "27", "38"]);
}

#[test]
fn avoids_scanner_crashes_on_pathological_input() {
    let tree = TempTree::new(&[
        ("deep.yaml", &"- ".repeat(300)),
        ("long.rb", &format!("x = <<{0}\n{0}\n", "A".repeat(300))),
        ("many.rb", &format!("f({})\n", "<<A,".repeat(204))),
        ("nested.rb", &"<<ABC\n#{\n".repeat(300)),
        ("strings.rb", &format!("{}<<ABCDEF\n", "\"#{".repeat(203))),
        ("strings.kt", &format!("val a = {}", "\"${".repeat(600))),
        ("deep.py", &(0..600).map(|depth| format!("{0}if a:\n{0} 'b'\n", " ".repeat(depth))).collect::<String>()),
        ("wide.sh", "echo {\u{10ffff}..1}\n"),
    ]);
    let run = tree.run(&["node(kind='command')"]);
    assert_eq!((run.status, run.extract_field("path")), (1, vec!["./wide.sh".to_owned()]));
    assert_eq!(run.extract_non_hint_codes(), ["too_deeply_nested"; 7]);
}

#[test]
fn passes_punctuated_names_and_expanded_aliases_through_prefilter() {
    let queries = [
        ("ruby.rb", "call(callee='validate!')"),
        ("ruby.rb", "def(name='total=')"),
        ("bash.sh", "call(callee='./run.sh')"),
        ("bash.sh", "def(name='clean-up')"),
        ("lua.lua", "call(target='pl.path.join')"),
        ("elixir.ex", "call(target='Shop.Pricing.Tax.Rate.of')"),
        ("elixir.ex", "call(target='File.read!')"),
        ("elixir.ex", "import(module='Shop.Item')"),
        ("haskell.hs", "call(target='Data.Map.elems')"),
        ("haskell.hs", "def(name='<+>')"),
        ("css.css", "ref(name='--accent')"),
    ];
    for (name, query) in queries {
        let code = std::fs::read_to_string(get_repository_root().join("tests/fixtures").join(name)).unwrap();
        assert_eq!(find_match_texts(name, &code, &[query]).len(), 1, "{query}");
    }
}

/// Each case is (file name, source, query kind, expected names).
#[test]
fn extracts_facts_from_uncommon_syntax() {
    let rows = [
        ("a.sh", "cat <<-E\n\t$(a)\n  `b` \\`no\\` `c 1`\n\tE\ncat <<'E'\n $(no)\nE\n", "call", "cat a b c cat"),
        ("a.sh", "time a 1; x=${y#$(b)}${y%%/$(c)}\n", "call", "a b c"),
        ("a.c", "void f(void) { each(x) a(y); }\n", "call", "each a"),
        ("a.c", "#include_next <a.h>\n", "import", "a.h"),
        (
            "a.cpp",
            "T s(a()); T g(R (*p)(U));\nvoid f() { T t(b(x), c(d())); int h(int (*p)(U)); }\n",
            "call",
            "a b c d",
        ),
        ("a.cpp", "import a;\nimport <b>;\n", "import", "a b"),
        ("a.kt", "fun f() { Mockito.`when`(a()) }\n", "call", "when a"),
        ("a.swift", "let s = #selector(no(_:)); a(b: 1)\n", "call", "a"),
        ("a.scala", "val x = new A(1) with B(2)\n", "call", "A B"),
        ("a.scala", "val (a, b) = c\n", "def", "a b"),
        ("a.rb", "x = 1\na(x:, b:) { it }\n", "call", "a b"),
        ("a.rb", "attr_reader 'a'\ndefine_method('b') {}\n", "def", "a b"),
        ("a.rb", "Kernel.require 'a'\n", "import", "a"),
        ("a.lua", "M['a'] = function() end\nreturn { ['b'] = function() end }\n", "def", "a b"),
    ];
    for (name, code, kind, expected) in rows {
        let field = match kind {
            "call" => "capture.callee",
            "import" => "capture.module",
            _ => "capture.name",
        };
        assert_eq!(
            TempTree::new(&[(name, code)]).search_field(&format!("{kind}()"), field).join(" "),
            expected,
            "{code}"
        );
    }
    let tree = TempTree::new(&[("a.kt", "import m.M\nval x = M.`when`(1)\n"), ("a.c", "#define G(n) get_##n(1)\n")]);
    assert_eq!(tree.search_field("call()", "capture.target"), ["get_##n", "m.M.when"]);
}
