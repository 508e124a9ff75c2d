//! Tests searches and rewrites of the code in HTML, Vue and Svelte markup.

use proptest::prelude::*;

use crate::support::{TempTree, create_seeded_config};

const IMPORT_SCRIPT: &str = "<script>\nimport { format as f } from \"u\";\n</script>\n";

fn wrap_markup(name: &str, markup: &str) -> String {
    if name.ends_with(".vue") { format!("<template>{markup}</template>\n") } else { markup.to_owned() }
}

/// In each case, the calls of `f` that must be found have the arguments 1, 2, 3 and so on, and the others have 0.
#[test]
fn finds_exactly_the_calls_in_markup() {
    let cases = [
        ("a.html", "<textarea><script>f(0)</script></textarea><input placeholder=\"<!--\"><script>f(1)</script>"),
        (
            "a.html",
            "<title><script>f(0)</script></title><style>/*<script>f(0)</script>*/</style><p title='<script>f(0)</script>'><SCRIPT>f(1)</SCRIPT >",
        ),
        (
            "a.html",
            "<script><!--\nx = '<script></script>'; f(1)\n--></script><!-- <a onclick='f(0)'> --><script src=a.js /><script>f(2)</script>",
        ),
        (
            "a.html",
            "<a ONCLICK='f(1); return false' online='f(0)' title='f(0)' onfocus = f(2) href='javascript:f(3)'>f(0) {{ f(0) }}</a>",
        ),
        (
            "a.html",
            "<a onclick=\"a &amp;&amp; b &lt;= f(1) // c\" onblur=\"g(&quot;)&quot;, f(2))\"><script>f(3)</script><b onload=''><i onload='f(4)'>",
        ),
        (
            "a.vue",
            "<p :a=\"f(1)\" v-bind:b.prop='{ c: f(2) }' d=\"f(0)\" @click.stop=\"f(3); n++\" v-if=\"a<b && f(4)\">{{f(5)}}{{ a<b ? f(6) : '</p>' }}</p>",
        ),
        (
            "a.vue",
            "<A v-for=\"(a, i) in f(1)\" :[f(2)]=\"f(3)\" #b=\"{ c = f(4) }\"><B v-for=\"{ d } of f(5)\"/></A><!-- {{ f(0) }} -->",
        ),
        (
            "a.vue",
            "<p v-pre :a=\"f(0)\"><p>{{ f(0) }}</p>{{ f(0) }}</p><textarea><b :a=\"f(0)\">{{ f(1) }}</textarea><Title>{{ `${f(2)}` | g }}</Title>",
        ),
        (
            "a.vue",
            "<br></template><docs>{{ f(0) }}<script>f(0)</script></docs><style>a { b: v-bind('f(1)') }</style><template>",
        ),
        (
            "a.svelte",
            "{f(1)}{f(2)}<p a={f(3)} b=\"c {f(4, \"}\")} f(0)\" {...f(5)} on:click={() => a > f(6)} use:g={{ a: f(7) }}>f(0)</p>",
        ),
        (
            "a.svelte",
            "{#if f(1)}{f(2)}{:else if f(3)}{@html f(4) + '<script>f(0)</script>'}{:else}{/if}{#key f(5)}{/key}<style>a { b: f(0) }</style>",
        ),
        (
            "a.svelte",
            "{#each f(1) as { a = f(2) }, i (f(3))}{@const b = f(4)}{@const c=f(5)}\n<p>{f(6)}</p>{:else}{f(7)}{/each}",
        ),
        (
            "a.svelte",
            "{#await f(1) then a}{f(2)}{:catch e}{f(3)}{/await}{#snippet s(a)}{f(4)}{/snippet}{@render s(f(5))}{/'}/.test(f(6))}",
        ),
        (
            "a.svelte",
            "<A>{@const a = f(1)}{@const b = f(2)}</A>{f(3)}<A let:a={b}>{f(4)}</A>{f(5)}\n<p>The end of all scopes.</p>",
        ),
        (
            "a.svelte",
            "<script lang=\"ts\">f(1)</script><svelte:head><title>{f(2) as string}</title></svelte:head>{#each a as B[] as b}{b! / f(3)}{/each}",
        ),
    ];
    for (name, markup) in cases {
        let expected: Vec<_> = (1..10)
            .filter(|number| markup.contains(&format!("f({number}")))
            .map(|number| format!("f({number}"))
            .collect();
        let text = wrap_markup(name, markup);
        for text in [format!("\u{feff}{}", text.replace('\n', "\r\n")), text] {
            let tree = TempTree::new(&[(name, &text)]);
            for query in ["call(callee=\"f\")", "pattern(\"f($$$)\")", "call(callee=\"f\")"] {
                let calls = tree.search_field(query, "text");
                assert_eq!(calls.iter().map(|call| &call[..3]).collect::<Vec<_>>(), expected, "{query} in {text}");
            }
        }
    }
}

#[test]
fn resolves_names_to_imports_unless_markup_shadows_them() {
    let deep_loops = "{#each a as f}{f(0)}".repeat(12) + &"{/each}".repeat(12) + "{f(1)}{f(2)}";
    let cases = [
        (
            "a.vue",
            "<p v-for=\"f in a\" :b=\"f(0)\">{{ f(0) }}</p>{{ f(1) }}<A #b=\"{ f }\">{{ f(0) }}</A><br v-for=\"(a, f) in b\">{{ f(2) }}",
        ),
        (
            "a.svelte",
            "{#each a as f}{f(0)}{:else}{f(1)}{/each}{#if a}{@const f = b}{f(0)}{/if}<A let:a={f}>{f(0)}</A>\n    {#snippet s(f)}{f(0)}{/snippet}{f(2)}",
        ),
        ("a.svelte", &deep_loops),
        ("a.html", "<a onclick=\"const f = g; f(0)\" onblur=\"f(1)\"><a onclick=\"f(2)\">"),
    ];
    for (name, markup) in cases {
        let markup = wrap_markup(name, markup);
        for text in [format!("{IMPORT_SCRIPT}{markup}"), format!("{markup}{IMPORT_SCRIPT}")] {
            let calls = TempTree::new(&[(name, &text)]).search_field("call(target=\"u.format\")", "text");
            assert_eq!(calls, ["f(1)", "f(2)"], "{text}");
        }
    }
}

proptest! {
    #![proptest_config(create_seeded_config(16))]

    /// Nests blocks with no whitespace between them, which leaves the least space for filler.
    #[test]
    fn finds_or_reports_every_call_in_dense_markup(markups in prop::collection::vec(generate_svelte_markup(), 20)) {
        let tree = TempTree::new(&[]);
        markups.iter().enumerate().for_each(|(index, markup)| tree.write(format!("{index}.svelte"), format!("{markup}\n")));
        let run = tree.run(&["call(callee=\"f\")"]);
        let paths = run.extract_field("path");
        for (index, markup) in markups.iter().enumerate() {
            let path = format!("./{index}.svelte");
            let found_count = paths.iter().filter(|other| **other == path).count();
            prop_assert_eq!(found_count < markup.matches("f()").count(), run.stderr.contains(&path), "{}", markup);
        }
    }
}

fn generate_svelte_markup() -> impl Strategy<Value = String> {
    const LEAVES: [&str; 6] = ["{f()}", "<A b={f()}/>", "{@const a = f()}", "<script>f()</script>", "{a}", "<br>"];
    const WRAPPERS: [&str; 5] = [
        "{#each f() as a}~{/each}",
        "{#await a then b}~{:catch c}{/await}",
        "<A let:b={c}>~</A>",
        "{#snippet s(a)}~{/snippet}",
        "{#if a}~{:else}{f()}{/if}",
    ];
    prop::sample::select(&LEAVES[..]).prop_map(str::to_owned).prop_recursive(4, 24, 4, |inner| {
        (prop::sample::select(&WRAPPERS[..]), prop::collection::vec(inner, 0..4))
            .prop_map(|(wrapper, children)| wrapper.replace('~', &children.concat()))
    })
}

#[test]
fn matches_no_filler_between_regions() {
    let tree = TempTree::new(&[("a.vue", "<template><p v-for=\"a in b\" @click=\"c(); d\">{{ [e] }}</p></template>")]);
    assert_eq!(
        tree.search_field(
            "or(pattern(\"[$$$]\"), node(kind=\"arrow_function\"), node(kind=\"statement_block\"))",
            "text"
        ),
        ["[e]"]
    );
    assert_eq!(tree.search_field("and(ref(), inside(node(kind=\"array\")))", "text"), ["e"]);
}

#[test]
fn keeps_chunk_id_of_script_match_after_identical_markup_match() {
    let search_ids = |markup: &str, query: &str| {
        let text = format!("<template>{markup}</template><script>f(1)</script>");
        TempTree::new(&[("package.json", "{}"), ("a.vue", &text)]).search_field(query, "chunk_id")
    };
    for query in ["call()", "pattern(\"f($A)\")"] {
        let (ids, script_ids) = (search_ids("{{ f(1) }}", query), search_ids("", query));
        assert_eq!((ids.len(), &ids[1]), (2, &script_ids[0]));
        assert_ne!(ids[0], ids[1]);
    }
}

#[test]
fn reports_markup_that_cannot_be_searched() {
    for (name, text) in [
        ("a.vue", "<template lang=\"pug\">\np {{ save(1) }}\n</template><script>other()</script>"),
        ("a.vue", "<template><p :a=\"save(1\"/></template><script>other()</script>"),
        ("a.vue", "<script lang=\"coffee\">save(1)</script><script>other()</script>"),
        ("a.svelte", "<script>other()</script>{save(1"),
        ("a.html", "<a onclick=\"save({{ id }})\"><script>other()</script>"),
    ] {
        let tree = TempTree::new(&[(name, text)]);
        for _ in 0..3 {
            assert_eq!(tree.run(&["call(callee=\"save\")"]).extract_non_hint_codes(), ["syntax_error"], "{text}");
            assert_eq!(tree.search_field("call(callee=\"other\")", "text"), ["other()"], "{text}");
        }
    }
}

#[test]
fn reports_reference_under_another_spelling() {
    for (file_name, name, markup) in [
        ("a.vue", "MyButton", "<my-button/>"),
        ("a.vue", "userId", "<p :user-id/>"),
        ("a.vue", "vAutoFocus", "<p v-auto-focus.once/>"),
        ("a.vue", "field", "<p ref=\"field\"/>"),
        ("a.svelte", "count", "{$count}"),
    ] {
        let text = format!("<script>let {name}; other;</script>{}", wrap_markup(file_name, markup));
        let tree = TempTree::new(&[(file_name, &text)]);
        assert_eq!(tree.run(&[&format!("ref(name=\"{name}\")")]).extract_non_hint_codes(), ["syntax_error"], "{text}");
        assert_eq!(tree.search_field("ref(name=\"other\")", "text"), ["other"]);
        assert_eq!(tree.search_field(&format!("def(name=\"{name}\")"), "capture.name"), [name]);
    }
}

/// Each case is (file name, markup, query, template, expected markup or `None` for a rejection).
#[test]
fn rewrites_markup_or_rejects_code_that_breaks_it() {
    let (call, name) = ("pattern(\"f($A)\")", "ref(name=\"a\")");
    let cases = [
        (
            "a.vue",
            "<p @click=\"f(1)\" :b=\"2 * f(2)\">{{f(3)}}</p>",
            call,
            "g($A) + 1",
            Some("<p @click=\"g(1) + 1\" :b=\"2 * (g(2) + 1)\">{{g(3) + 1}}</p>"),
        ),
        ("a.vue", "<p :b=\"f(1)\"/>", call, "g($A, 'x')", Some("<p :b=\"g(1, 'x')\"/>")),
        ("a.vue", "<p :b=\"f(1)\"/>", call, "g($A, \"x\")", None),
        ("a.vue", "<p :b=\"f(1)\"/>", call, "g($A, '&lt;')", None),
        ("a.vue", "{{ f(1) }}", call, "g({a: {b: $A}})", None),
        ("a.vue", "{{ f(1) }}", call, "g(); h()", None),
        ("a.vue", "<p @click=\"f(1)\"/>", call, "if (a) g()", None),
        ("a.vue", "<p @click=\"f(1)\"/>", call, "", None),
        ("a.vue", "<A @b=\"f(1)\" @c=\"f(2)\"/>", call, "g($A)", Some("<A @b=\"g(1)\" @c=\"g(2)\"/>")),
        ("a.vue", "{{ f(1) }}{{ b }}", call, "", None),
        ("a.vue", "<p @click=\"f(1); g()\"/>", call, "", Some("<p @click=\"g()\"/>")),
        (
            "a.vue",
            "<p :a v-bind:a.prop v-for=\"b in a\"/>",
            name,
            "c",
            Some("<p :a=\"c\" v-bind:a.prop=\"c\" v-for=\"b in c\"/>"),
        ),
        ("a.vue", "<A><A/></A>", "ref(name=\"A\")", "Bc", Some("<Bc><Bc/></Bc>")),
        (
            "a.svelte",
            "<p {a} bind:a class:a use:a>{a}</p>",
            name,
            "c",
            Some("<p a={c} bind:a={c} class:a={c} use:c>{c}</p>"),
        ),
        (
            "a.svelte",
            "{#each f(1) as b}<p c=\"{f(b)}\"/>{/each}",
            call,
            "g($A, \"}\")",
            Some("{#each g(1, \"}\") as b}<p c=\"{g(b, \"}\")}\"/>{/each}"),
        ),
        ("a.html", "<a onclick=\"f(1)\" onblur='f(2)'>", call, "", Some("<a onclick=\"\" onblur=''>")),
        ("a.html", "<a onclick=\"f(b &amp;&amp; c)\">", call, "g($A)", Some("<a onclick=\"g(b &amp;&amp; c)\">")),
        ("a.html", "<a onclick=\"b &amp;&amp; c\">", "pattern(\"$A && $B\")", "$B && $A", None),
        ("a.html", "<a onclick=f(1)></a>", call, "g($A, 2)", None),
        ("a.html", "<script>f(1)</script>", call, "g('</script>')", None),
    ];
    for (name, markup, query, template, expected) in cases {
        let tree = TempTree::new(&[(name, &wrap_markup(name, markup))]);
        let run = tree.run(&["rewrite", query, "--to", template, "--write"]);
        let actual = std::fs::read_to_string(tree.root().join(name)).unwrap();
        let expected_result = (i32::from(expected.is_none()), wrap_markup(name, expected.unwrap_or(markup)));
        assert_eq!((run.status, actual), expected_result, "{markup} to {template}: {}", run.stderr);
    }
}
