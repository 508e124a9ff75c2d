//! Tests of extraction from pages that are long enough for the trained classifier.

use crate::support::convert_pages;

const TOPICS: [&str; 12] =
    ["oak", "maple", "walnut", "cherry", "birch", "pine", "cedar", "teak", "beech", "spruce", "poplar", "willow"];

fn repeat_for_topics(template: &str) -> String {
    TOPICS.iter().map(|topic| template.replace("TOPIC", topic)).collect()
}

/// Converts a page that has `main` between a site header and footer.
fn convert_site_page(head: &str, main: &str) -> String {
    let links = repeat_for_topics("<li><a href=/category/TOPIC>Shop all TOPIC furniture</a></li>");
    let page = format!(
        "{head}<header><nav><ul>{links}</ul></nav></header><main>{main}</main>\
         <footer><ul>{links}</ul><p>Copyright 2026 Example Ltd. All rights reserved.</p></footer>"
    );
    convert_pages(&[page], &[]).parse_results().remove(0)
}

fn assert_contents(text: &str, expected: &[&str], unexpected: &[&str]) {
    for fragment in expected.iter().flat_map(|template| TOPICS.map(|topic| template.replace("TOPIC", topic))) {
        assert!(text.contains(&fragment), "missing {fragment:?} in:\n{text}");
    }
    for fragment in unexpected.iter().chain(&["Shop all", "Copyright"]) {
        assert!(!text.contains(fragment), "unexpected {fragment:?} in:\n{text}");
    }
}

#[test]
fn keeps_forum_posts_without_profiles_controls_or_signatures() {
    let posts = repeat_for_topics(
        "<article class=message><div class=message-user><a href=/members/TOPIC>TOPIC42</a>\
         <dl><dt>Joined<dd>Mar 3, 2019<dt>Messages<dd>1,204</dl></div><div class=message-body>\
         <p>I built my table from TOPIC last year, and I think TOPIC takes oil better than I had expected.</p>\
         <dl><dt>Code<dd><code>apply_oil(TOPIC)</code></dl></div>\
         <div class=signature><p>I have been working with TOPIC in my workshop since 1999.</p></div>\
         <div class=actions><a href=/reply>Reply</a> <a href=/report>Report</a></div></article>",
    );
    let head = "<title>Which wood?</title><body itemtype=https://schema.org/DiscussionForumPosting>";
    let text = convert_site_page(head, &format!("<h1>Which wood?</h1>{posts}"));
    assert_contents(
        &text,
        &["# Which wood?", "I built my table from TOPIC", "apply_oil(TOPIC)"],
        &["Joined", "Report", "my workshop"],
    );
}

#[test]
fn keeps_product_description_and_whole_table_without_reviews() {
    let rows = repeat_for_topics("<tr><td>TOPIC<td>12 kg<td>In stock");
    let reviews = repeat_for_topics(
        "<div class=review><span class=review-author>Verified buyer</span><p class=review-body>I bought the TOPIC one \
         for my daughter and we love it, although my TOPIC delivery was late.</p></div>",
    );
    let main = format!(
        "<h1>Dining table</h1><div class=product-description><p>This dining table seats six and is made of solid wood, \
         with a hand-rubbed oil finish that resists stains.</p><p hidden>The dining table has a hidden paragraph that \
         no visitor sees.</p><p>The legs detach for transport, and the table top is supported by two steel rails.</p>\
         <table><tr><th>Wood<th>Weight<th>Status{rows}</table></div><button>Add to cart</button>\
         <section id=reviews><h2>Customer reviews</h2>{reviews}</section>"
    );
    let text = convert_site_page("<title>Dining table</title><meta property=og:type content=product>", &main);
    let expected = ["seats six", "legs detach", "| Wood | Weight | Status |", "| TOPIC | 12 kg | In stock |"];
    assert_contents(&text, &expected, &["Add to cart", "hidden paragraph", "Verified buyer", "my daughter"]);
}

#[test]
fn keeps_all_of_documentation_without_metadata() {
    let sections = repeat_for_topics(
        "<h2>TOPIC</h2><p>Returns the density of TOPIC in kilograms per cubic meter, as a floating-point number.</p>\
         <pre>density(TOPIC)</pre><ul><li><a href=/TOPIC>TOPIC reference</a></ul>",
    );
    let text = convert_site_page("<title>Densities</title>", &format!("<h1>Densities</h1>{sections}"));
    assert_contents(&text, &["## TOPIC", "density of TOPIC", "density(TOPIC)", "[TOPIC reference]"], &[]);
}
