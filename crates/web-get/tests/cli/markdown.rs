//! Tests of HTML to Markdown conversion, with extraction bypassed by `--selector`.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::support::convert_pages;

fn assert_markdown_with_args(args: &[&str], cases: &[(&str, &str)]) {
    let pages: Vec<_> = cases.iter().map(|(html, _)| format!("<base href=https://example.com/><body>{html}")).collect();
    let parse_results = convert_pages(&pages, &[&["--selector", "body"], args].concat()).parse_results();
    assert_eq!(parse_results, cases.iter().map(|case| case.1).collect::<Vec<_>>());
}

fn assert_markdown(cases: &[(&str, &str)]) {
    assert_markdown_with_args(&[], cases);
}

#[test]
fn labels_each_tab_panel() {
    let tab_list = "<ul role=tablist><li role=tab>npm<li role=tab>By \"hand\"</ul>";
    let code_panel = "<div role=tabpanel><pre class=language-sh>npm i</pre></div>";
    assert_markdown(&[
        (
            &format!("{tab_list}<div>{code_panel}<div role=tabpanel hidden><p>Unzip it.</div></div>"),
            "```sh title=\"npm\"\nnpm i\n```\n\n**By \"hand\"**\n\nUnzip it.",
        ),
        (&format!("{tab_list}{code_panel}"), "- npm\n- By \"hand\"\n\n```sh\nnpm i\n```"),
        (
            "<div class=tabs><input><label>`a`</label><input><label>b</label></div><div><pre>1</pre><pre>2</pre></div>",
            "```text title=\"'a'\"\n1\n```\n\n```text title=\"b\"\n2\n```",
        ),
    ]);
}

#[test]
fn renders_inline_markup() {
    assert_markdown(&[
        ("a<b> bold </b><i></i>b <em>x</em><em>y</em> <del>z</del>", "a **bold** b *xy* ~~z~~"),
        ("<code>a`b</code> <code><a href=v>Vec</a>&lt;T></code>", "``a`b`` [`Vec`](https://example.com/v)`<T>`"),
        ("<a href='a (b)'>x</a> <a href=javascript:go()>y</a>", "[x](https://example.com/a%20%28b%29) y"),
        ("<a href=/><h2>Card</h2><p>Text</p></a>", "## [Card](https://example.com/)\n\n[Text](https://example.com/)"),
        ("<h2><a href=#a>Name</a><a href=#a>#</a></h2>one<br>two<br><br>three", "## Name\n\none  \ntwo\n\nthree"),
        (r"<span class=math>\(a_1 * b\)</span> <span class=math>c</span>", "$a_1 * b$ c"),
        ("10<sup>6</sup> <math alttext='x^2'><mi>x</mi></math>", "10<sup>6</sup> $x^2$"),
        ("snake_case a[0] 1 &lt;= 2 \u{1b}[0m", "snake_case a[0] 1 <= 2 [0m"),
    ]);
}

#[test]
fn renders_images() {
    let html = "<p>See<img alt='a chart' src=data:, data-src=c.png><img src=d.png>";
    assert_markdown(&[(html, "See a chart")]);
    assert_markdown_with_args(
        &["--keep-images"],
        &[(html, "See![a chart](https://example.com/c.png)![](https://example.com/d.png)")],
    );
}

#[test]
fn renders_lists_and_block_quotes() {
    assert_markdown(&[
        (
            "<ul><li>a<ol><li>b<ul><li>c</ul><li>d</ol><li></li><li><p>e</ul>f",
            "- a\n  1. b\n     - c\n  2. d\n- e\n\nf",
        ),
        ("<ol start=9><li>a<li><p>b<pre>x\n\ny</pre></ol>", "9. a\n10. b\n\n    ```\n    x\n\n    y\n    ```"),
        ("<ul><li>a</li><ul><li>b</ul><li><input type=checkbox checked> c</ul>", "- a\n  - b\n- [x] c"),
        ("a<blockquote><p>b<blockquote>c</blockquote></blockquote>d", "a\n\n> b\n>\n> > c\n\nd"),
        ("<dl><dt>Term<dd>Meaning<dt class=sig><span>f</span>(<em>*a</em>)</dl>", "**Term**\n\nMeaning\n\n`f(*a)`"),
    ]);
}

#[test]
fn renders_code_blocks() {
    assert_markdown(&[
        ("<pre><code class='hljs language-c++'>a *b;\n  ```</code></pre>", "````c++\na *b;\n  ```\n````"),
        (
            "<div class='highlight-python3 notranslate'><div class=highlight><pre><span class=linenos>1</span>x",
            "```python3\nx\n```",
        ),
        ("<div class='highlight highlight-source-rust'><pre><span class=comment>// a</span>", "```rust\n// a\n```"),
        (
            "<div class=highlight-c><table><tr><td class=linenos><pre>1</pre><td><div><pre>x;</pre></div></table>",
            "```c\nx;\n```",
        ),
        ("<pre lang=sh><button>Copy</button><code><div>a</div><div></div><div> b</div></code>", "```sh\na\n\n b\n```"),
        ("<div class=fragment><div class=line>a {</div>\n<div class=line>  b</div></div>", "```\na {\n  b\n```"),
        ("<pre class='brush: js'><span class=line>a</span>\n<span class=line>b</span><br>c", "```js\na\nb\nc\n```"),
    ]);
}

#[test]
fn renders_tables() {
    assert_markdown(&[
        (
            "<table><caption>T</caption><tr><th>A<th>B<tr><td><code>a|b</code><td><p>c<p>d</table>",
            "T\n\n| A | B |\n| --- | --- |\n| `a\\|b` | c<br>d |",
        ),
        (
            "<div role=table><div role=row><span role=columnheader>A</span><span role=columnheader>B</span></div>\
             <div role=row><span role=cell><svg aria-label=Yes></svg></span><span role=cell><svg><title>No",
            "| A | B |\n| --- | --- |\n| Yes | No |",
        ),
        ("<table><tr><th colspan=2>a.py<tr><td class=linenos>1<td><pre>x\ny</table>", "a.py\n\n```\nx\ny\n```"),
        ("<table><tr><td>a<td>b</table>", "| | |\n| --- | --- |\n| a | b |"),
        (
            "<table><tr><th colspan=2>A<th>B<tr><td rowspan=2>a<td>b<td>c<tr><td>d<td>e</table>",
            "| A | | B |\n| --- | --- | --- |\n| a | b | c |\n| | d | e |",
        ),
        ("<table><tr><td><h1>Layout</h1><td>Column</table>", "# Layout\n\nColumn"),
    ]);
}

#[test]
fn keeps_deeply_nested_text() {
    let pages =
        ["<div>", "<b>", "<blockquote>", "<ul><li>", "<table><tr><td>"].map(|tag| tag.repeat(20_000) + "deep<p>end");
    for text in convert_pages(&pages, &["--timeout", "5m"]).parse_results() {
        assert!(text.contains("deep") && text.contains("end") && text.len() < 500, "{text}");
    }
}

/// Generates 1,000 seeded strings, each of fewer than `max_count` of `pieces`.
fn generate_samples(pieces: &'static [&'static str], max_count: usize) -> Vec<String> {
    let strategy = prop::collection::vec(prop::sample::select(pieces), 1..max_count).prop_map(|pieces| pieces.concat());
    let mut runner = TestRunner::deterministic();
    (0..1000).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

/// Parses `markdown` as GFM and returns its text content.
fn render_text(markdown: &str) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let text = |event| match event {
        Event::Text(text) | Event::Code(text) => text.into_string(),
        _ => String::new(),
    };
    Parser::new_ext(markdown, options).map(text).collect()
}

#[test]
fn escapes_markdown_syntax_in_text() {
    const PIECES: &[&str] = &[
        "a", "1", "é", " ", " ", "\n", "*", "_", "`", "~", "\\", "#", "-", "+", "=", ">", "<", "[", "]", "(", ")", "!",
        ".", ":", "|", "&", "amp;", "/",
    ];
    let texts: Vec<_> = generate_samples(PIECES, 10).into_iter().map(|text| text + "\nz").collect();
    let pages: Vec<_> =
        texts.iter().map(|text| text.replace('&', "&amp;").replace('<', "&lt;").replace('\n', "<br>")).collect();
    for (text, markdown) in texts.iter().zip(convert_pages(&pages, &["--selector", "body"]).parse_results()) {
        assert_eq!(render_text(&markdown).replace(' ', ""), text.replace([' ', '\n'], ""), "{markdown:?}");
    }
}

#[test]
fn keeps_all_words_of_malformed_html() {
    const PIECES: &[&str] = &[
        "w ",
        "w",
        "w",
        "<p>",
        "<b>",
        "</b>",
        "<a href=/>",
        "</a>",
        "<ul>",
        "</ul>",
        "<li>",
        "<table>",
        "</table>",
        "<tr>",
        "<td>",
        "<th colspan=2>",
        "<caption>",
        "<pre>",
        "</pre>",
        "<code>",
        "</code>",
        "<h2>",
        "</h2>",
        "<blockquote>",
        "<br>",
        "<div>",
        "</div>",
        "<dt>",
    ];
    let pages: Vec<_> = generate_samples(PIECES, 30).into_iter().map(|page| page + "w").collect();
    for args in [&["--selector", "body"][..], &[]] {
        for (page, markdown) in pages.iter().zip(convert_pages(&pages, args).parse_results()) {
            assert_eq!(render_text(&markdown).matches('w').count(), page.matches('w').count(), "{page} {markdown:?}");
        }
    }
}

#[test]
fn renders_styled_code_and_form_field_values() {
    assert_markdown(&[
        (
            "<div style='white-space: pre'>a:\n  b</div><div style='white-space:pre-wrap'>c\nd</div>",
            "```\na:\n  b\n```\n\nc d",
        ),
        (
            "<textarea readonly>npm i</textarea><textarea>Say</textarea><input readonly value=pip>",
            "```\nnpm i\n```\n\n`pip`",
        ),
        (
            "<pre><span class='line diff remove'>a</span>\n<span class='line diff add'>b</span>\n<del>c</del><ins>d</ins></pre>",
            "```\n-a\n+b\n[-c-]d\n```",
        ),
        (
            "<table><tr><th>A<th>B<tr><td><input type=checkbox checked><td><input type=checkbox></table>",
            "| A | B |\n| --- | --- |\n| ☑ | ☐ |",
        ),
    ]);
}

#[test]
fn separates_digits_of_scripts_and_fractions() {
    assert_markdown(&[
        (
            "10<span style='Vertical-Align: super'>3</span> H<span class=subscript>2</span>O",
            "10<sup>3</sup> H<sub>2</sub>O",
        ),
        ("<style>p{color:red}.c1,span.c2{vertical-align:super}</style>10<span class=c2>3</span>", "10<sup>3</sup>"),
        (
            "2<sup>2<sup>3</sup></sup> 7<sup><a href=n>1</a></sup>",
            "2<sup>2<sup>3</sup></sup> 7<sup>[1](https://example.com/n)</sup>",
        ),
        ("<code>2<sup>31</sup>-1</code> <code>a<sub>i+1</sub> 2<sup>3</sup>4</code>", "`2^31-1` `a_(i+1) 2^(3)4`"),
        (
            "<div><span>2026</span><span>2h</span><span>Rated</span></div><div><span>Sp</span><span>lit</span></div>",
            "2026 2h Rated\n\nSplit",
        ),
        ("<span class=sr-only>$19.99</span><span aria-hidden=true>$19<small>99</small></span>", "$19.99"),
        ("<pre>10<sup>-3</sup></pre>", "```\n10^-3\n```"),
        ("<math><msup><mn>10</mn> <mn>3</mn></msup></math>", "$10^{3}$"),
        ("<math><mn>3</mn><mfrac><mn>1</mn><msqrt><mn>2</mn></msqrt></mfrac></math>", r"$3\frac{1}{\sqrt{2}}$"),
        ("<math><mmultiscripts><mi>C</mi><mprescripts/><mn>6</mn><mn>14</mn></mmultiscripts></math>", "${}_{6}^{14}C$"),
        ("3<span class=frac><span class=num>1</span><span class=den>2</span></span>", "3 1/2"),
        (
            "<span class=sfrac><span class=num>1</span><span class=sr-only>/</span><span class=den>2</span></span>",
            "1/2",
        ),
    ]);
}

#[test]
fn limits_rowspan_to_its_rows_and_row_group() {
    let expected = "| A | B |\n| --- | --- |\n| a | b |\n| c | d |";
    assert_markdown(&[
        ("<table><tr><th>A<th>B<tr><td rowspan=2>a<td>b<tr></tr><tr><td>c<td>d</table>", expected),
        ("<table><thead><tr><th>A<th>B<tbody><tr><td rowspan=5>a<td>b<tbody><tr><td>c<td>d</table>", expected),
        ("<table><thead><tr><th rowspan=0>A<th>B<tfoot><tr><td>c<td>d<tbody><tr><td>a<td>b</table>", expected),
    ]);
}

#[test]
fn preserves_item_numbers_after_gfm_rendering() {
    let cases: [(&str, &[u64]); 4] = [
        ("<ol reversed><li>a<li>b<li>c</ol>", &[3, 2, 1]),
        ("<ul><li>x<ol reversed start=10><li>a<li>b</ol></ul>", &[10, 9]),
        ("<ol><li>a<li value=7>b<li>c</ol>", &[1, 7, 8]),
        ("<ol><li>a<li></li><li>c</ol>", &[1, 3]),
    ];
    for (markdown, (_, expected)) in convert_pages(&cases.map(|case| case.0), &[]).parse_results().iter().zip(cases) {
        let (mut next_number, mut numbers) = (None, Vec::new());
        for event in Parser::new(markdown) {
            match event {
                Event::Start(Tag::List(start)) => next_number = start,
                Event::Start(Tag::Item) => {
                    numbers.extend(next_number);
                    next_number = next_number.map(|number| number + 1);
                }
                _ => {}
            }
        }
        assert_eq!(numbers, expected, "{markdown}");
    }
    assert_markdown(&[("<ol reversed start=0><li>a<li>b</ol>", "0. a\n- -1. b")]);
}

#[test]
fn uses_html_for_emphasis_that_gfm_would_not_parse() {
    assert_markdown(&[
        ("<b>Note:</b>text <b>Note:</b> text", "<strong>Note:</strong>text **Note:** text"),
        ("这是<b>「重点」</b>内容，<b>重点</b>内容", "这是<strong>「重点」</strong>内容，**重点**内容"),
        ("<b><i>a</i></b> x<i><code>c</code></i>", "***a*** x<em>`c`</em>"),
    ]);
}

#[test]
fn preserves_text_of_inline_markup_after_gfm_rendering() {
    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "<b>", "</b>", "<b>", "</b>", "<i>", "</i>", "<i>", "</i>", "<s>", "</s>", "<code>", "</code>", "<a href=/>",
        "</a>", "<sup>x</sup>", "<br>", "a", "a", "字", " ", ":", "(", ")", "「", "」", "€", "*", "_", "~", "!", "\\",
    ];
    let pages: Vec<_> = generate_samples(PIECES, 24).into_iter().map(|page| page + "z").collect();
    // A superscript inside code is written as `^x` or `^(x)`.
    let normalize = |text: &str| text.replace("^(x)", "x").replace([' ', '\n', '^'], "");
    for (page, markdown) in pages.iter().zip(convert_pages(&pages, &["--selector", "body"]).parse_results()) {
        let expected: String = page.split(['<', '>']).step_by(2).collect();
        assert_eq!(normalize(&render_text(&markdown)), normalize(&expected), "{page} {markdown:?}");
    }
}
