//! Tests of main content extraction and `--selector`.

use crate::support::convert_pages;

const PROSE: &str = "The river rose through the night, and by morning the lower town stood in a foot of brown water.";

/// Asserts that `page` converts to `expected`. `PROSE` in `page` is a paragraph, abbreviated to `P` in `expected`.
fn assert_extracted(page: &str, expected: &str) {
    let page = page.replace("PROSE", &format!("<p>{PROSE}</p>"));
    let text = convert_pages(&[format!("<base href=https://example.com/>{page}")], &[]).parse_results().remove(0);
    assert_eq!(text.replace(PROSE, "P").replace("\n\n", " "), expected);
}

#[test]
fn extracts_only_article_body() {
    assert_extracted(
        r#"<title>Flood</title><script type=application/ld+json>{"@type":"NewsArticle"}</script>
        <div class=cookie-banner>PROSE</div><header><a href=/>The Paper</a></header>
        <div class=has-sidebar><article><h1>Flood</h1><p class=byline>By A. Writer</p>PROSE PROSE
        <figure><img alt=Water><figcaption>A street</figcaption></figure><div class=ad-slot>Advertisement</div>
        <h2>Later</h2>PROSE PROSE<h3>More stories</h3><ul><li><a href=/a>Drought</a></ul></article>
        <aside>PROSE</aside></div><div id=comments>PROSE PROSE PROSE PROSE PROSE PROSE</div><footer>PROSE</footer>"#,
        "P P ## Later P P",
    );
}

#[test]
fn keeps_documentation_sections_links_and_tabs() {
    assert_extracted(
        "<nav><a href=/>Home</a></nav><div role=main><h1>Guide</h1><div><b>On this page</b> <a href=#cookies>Cookies, and how to keep them fresh</a></div>PROSE<section id=cookies><h2>Cookies</h2>PROSE\
         <aside class='admonition note'>Careful</aside><div role=tabpanel hidden><pre>go</pre></div></section>\
         <h2>See also</h2><ul><li><a href=/a>API</a></ul><p hidden>Copied!</p></div><div class=sidebar>PROSE</div>",
        "# Guide P ## Cookies P Careful ```\ngo\n``` ## See also - [API](https://example.com/a)",
    );
}

#[test]
fn extracts_article_without_semantic_class_names() {
    let send_response = "<div class=c><b>Ann</b>PROSE PROSE</div>".repeat(8);
    let slide = "<div class=d>The lower town as it looked on Monday.</div>";
    assert_extracted(
        &format!(
            "<title>Flood | The Paper</title><meta name=pubdate content=2020><div class=a><h1>Flood</h1><div>{slide}{slide}\
             <div><img src=a.png><span>A street</span></div>{}</div></div><div class=b>{send_response}</div>",
            "PROSE".repeat(7)
        ),
        "The lower town as it looked on Monday. P P P P P P P",
    );
}

#[test]
fn keeps_items_of_listing_with_article_metadata() {
    let item = "<article><h2>Item</h2>PROSE</article>".repeat(6);
    let page = format!("<meta name=pubdate content=2020><main><h1>All</h1>PROSE PROSE{item}{item}</main>");
    assert_extracted(
        &page.replace("PROSE PROSE", "<div>PROSE PROSE</div><div>PROSE PROSE</div>"),
        &format!("# All P P P P{}", " ## Item P".repeat(12)),
    );
}

#[test]
fn keeps_documentation_with_boilerplate_class_names() {
    assert_extracted(
        "<main><h1>Guide</h1><div class=toc><a href=a.html>Next part</a></div>PROSE<div id=comment-syntax>Use <span class=comment>#</span></div>\
         <h2 id=top class=belowNavbar>Top</h2><p>Press <button>Save</button> now.</p>\
         <section id=cookies class=level2><h2>Cookies</h2>PROSE</section></main>",
        "# Guide [Next part](https://example.com/a.html) P Use # ## Top Press Save now. ## Cookies P",
    );
}

#[test]
fn omits_text_before_headline_and_after_footer() {
    assert_extracted(
        "<main><div>Versions: <a href=/1>1</a></div><h1>Guide</h1>PROSE<img alt=a.png>PROSE<footer>Next</footer><p>MIT</main>",
        "# Guide P P",
    );
}

#[test]
fn keeps_forum_replies() {
    assert_extracted(
        "<div itemtype=https://schema.org/DiscussionForumPosting><div class=post>PROSE</div>\
         <div class=comment>PROSE<div class=signature>Sent by pigeon</div></div><div class=comment>PROSE</div></div>",
        "P P P",
    );
}

#[test]
fn keeps_replies_of_forum_thread_with_article_metadata() {
    let page = "<meta name=pubdate content=2020><h1>Flood</h1><div>PROSE PROSE PROSE PROSE</div><div class=comment>PROSE</div>";
    assert_extracted(&format!("<link rel=canonical href=https://forum.example.com/1>{page}"), "# Flood P P P P P");
    assert_extracted(&format!("<link rel=canonical href=https://www.example.com/1>{page}"), "P P P P");
}

#[test]
fn keeps_excerpt_in_link_hidden_from_screen_readers() {
    let excerpt = "The council will rebuild the bridge before the next rainy season begins.";
    assert_extracted(
        &format!("PROSE<p><a href=/a aria-hidden=true>{excerpt}</a><a href=/b aria-hidden=true>link</a></p>"),
        &format!("P [{excerpt}](https://example.com/a)"),
    );
}

#[test]
fn keeps_content_in_boilerplate_container() {
    assert_extracted(
        "<div class=sidebar-layout>PROSE PROSE PROSE PROSE</div><div class=menu><a href=/>Home</a></div>",
        "P P P P",
    );
    assert_extracted("<form><div id=page>PROSE PROSE</div></form>", "P P");
    assert_extracted("<nav><a href=/>Only a menu</a></nav>", "[Only a menu](https://example.com/)");
}

#[test]
fn reports_error_for_page_without_text() {
    assert_extracted(
        "<title>App</title><body><noscript>Please enable JavaScript.</noscript><div id=root></div><script>go()</script>",
        "no_text",
    );
    assert_extracted("<nav><a href=/>Home</a></nav><div id=app>Loading…</div><script src=app.js></script>", "no_text");
    assert_extracted("<p>Loading ramps for sale", "Loading ramps for sale");
}

#[test]
fn omits_hidden_duplicate_code_block() {
    let once = "P ```sh\nls\n``` P";
    assert_extracted("PROSE<x-code><pre hidden>ls</pre><pre class=language-sh>ls</pre></x-code>PROSE", once);
    assert_extracted("PROSE<pre class=language-sh data-theme=light>ls</pre><pre data-theme=dark>ls</pre>PROSE", once);
    assert_extracted(
        "PROSE<pre>ls</pre><pre>ls</pre><pre hidden>dir</pre>",
        "P ```\nls\n``` ```\nls\n``` ```\ndir\n```",
    );
}

#[test]
fn omits_video_players_source_links_and_widgets() {
    assert_extracted(
        "<main><h1>Guide</h1><span><a href=/src>Source</a></span>PROSE<embedded-video><a href=/v>Play</a></embedded-video>\
         <p>See the <a href=/src>source</a></p>PROSE<div><div><button aria-expanded=false>Fields</button></div></div>\
         <div><div><button aria-expanded=false>Why</button></div><div>So</div></div><div><a rel=sponsored href=/c>A course</a></div>\
         <page-feedback>Did it help?</page-feedback></main>",
        "# Guide P See the [source](https://example.com/src) P Why So",
    );
}

#[test]
fn converts_each_selector_match_once_in_document_order() {
    let pages = ["<nav class=b>One</nav><p>No</p><article>Two <i class=b>three</i></article>", "<p>None", "<article> "];
    let run = convert_pages(&pages, &["--selector", "article, .b"]);
    assert_eq!(run.parse_results(), ["One\n\nTwo *three*", "selector_no_match", "no_text"]);
}
