//! Tests of HTML and XHTML parsing, shadow DOM and streamed sections.

use crate::support::{convert_bodies, convert_pages};

#[test]
fn parses_xhtml_syntax() {
    let page = r#"<html xmlns="http://www.w3.org/1999/xhtml"><head><title/><script src="a.js"/></head><body>
        <p><a href="/x"/><b/>One<br/>two&nbsp;<![CDATA[1 <= 2]]></p><textarea/><iframe src="a"/><svg><g/></svg>
        <p><m:math><m:msup><m:mn>2</m:mn><m:mn>3</m:mn></m:msup></m:math></p></body></html>"#;
    let declared_page = format!("<?xml version='1.0'?>{page}");
    let bodies = [("application/xhtml+xml", page.as_bytes()), ("text/html", declared_page.as_bytes())];
    assert_eq!(convert_bodies(&bodies, &[]).parse_results(), ["One  \ntwo 1 <= 2\n\n$2^{3}$"; 2]);
}

#[test]
fn replaces_suspense_fallback_with_streamed_section() {
    let page = r#"<main><p>Before</p><!--$?--><template id="B:0"></template><p>Loading</p><!--$--><p>Nested</p><!--/$-->
        <p>Wait</p><!--/$--><p>After</p></main><footer>Footer</footer>
        <div hidden id="S:0"><p>Price: <template id="P:1"></template></p></div><div hidden id="S:1">5</div>"#;
    assert_eq!(convert_pages(&[page], &[]).parse_results(), ["Before\n\nPrice: 5\n\nAfter"]);
}

#[test]
fn renders_declarative_shadow_dom_with_slots() {
    let page = "<x-card><template shadowrootmode=open><h2><slot name=title>Untitled</slot></h2>\
                <x-box><template shadowrootmode=closed><p>Inner <slot></slot></template><slot></slot></x-box>\
                <p><slot name=note>Default</slot></template>body<span slot=title>Title</span><i slot=x>Unassigned</i>\
                </x-card><template><p>Inert</template>";
    assert_eq!(convert_pages(&[page], &[]).parse_results(), ["## Title\n\nInner body\n\nDefault"]);
}

#[test]
fn keeps_content_after_unclosed_frame_in_noscript() {
    let pages = ["<iframe src=a />", "<iframe src=a>", "<iframe src=a>Fallback</iframe>"]
        .map(|frame| format!("<p>Before</p><noscript>{frame}</noscript><iframe>Not displayed</iframe><p>After"));
    assert_eq!(convert_pages(&pages, &[]).parse_results(), ["Before\n\nAfter"; 3]);
}

#[test]
fn ignores_attributes_beyond_limit() {
    let attributes: String = (0..300_000).map(|index| format!(" a{index}=1")).collect();
    let body_tags: String = (0..50_000).map(|index| format!("<body a{index}>")).collect();
    let pages = [format!("<p{attributes} hidden>Text"), format!("<p>Text{body_tags}<body hidden>")];
    assert_eq!(convert_pages(&pages, &["--selector", "p:not([hidden]):not([hidden] p)"]).parse_results(), ["Text"; 2]);
}

#[test]
fn uses_first_of_duplicate_attributes() {
    let page = "<a href=https://example.com/a HREF=https://example.com/b>x</a>";
    assert_eq!(convert_pages(&[page], &[]).parse_results(), ["[x](https://example.com/a)"]);
}
