//! The feature server for `training/train.py`, so that training and inference share one implementation of the features.
//!
//! Each line of standard input is a JSON `Request`. Each response is one line of JSON, except that of `Features`.

use std::io::{self, Write};
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use url::Url;

use crate::charset::Charset;
use crate::extract::{self, Model, Page};
use crate::html::{self, Metadata, Syntax, Tree};
use crate::markdown;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    /// Sets the model for the following requests. Has no response.
    Model(Model),
    /// Returns the text and tokens of each block, and the tokens of each element.
    Tokens(usize),
    /// Returns the feature matrix: a 32-bit length and that many floats, all little-endian.
    Features(usize),
    /// Returns the extracted content.
    Markdown(usize),
}

/// Reads an array of `[url, html]` pairs from the first input line, then serves requests that index into it.
pub fn serve_features() -> Result<(), Box<dyn std::error::Error>> {
    let mut lines = io::stdin().lines();
    let sources: Vec<(String, String)> = serde_json::from_str(&lines.next().ok_or("expected a list of pages")??)?;
    let mut documents = Vec::new();
    for (url, source) in sources {
        let charset = Charset::from_body(b"", Some("utf-8"));
        let dom =
            html::parse_html(source.as_bytes(), charset, Syntax::Html, Duration::MAX).map_err(|error| error.message)?;
        documents.push((Url::parse(&url)?, dom));
    }
    let trees: Vec<Tree> = documents.iter().map(|(_, dom)| Tree::new(dom)).collect();
    let metadata: Vec<Metadata> =
        trees.iter().zip(&documents).map(|(tree, (url, _))| Metadata::from_tree(tree, url)).collect();
    let pages: Vec<Page> =
        trees.iter().zip(&metadata).map(|(tree, metadata)| extract::build_page(tree, metadata)).collect();
    let mut model = Model::default();
    let mut out = io::BufWriter::new(io::stdout());
    for line in lines {
        match serde_json::from_str(&line?)? {
            Request::Model(new_model) => model = new_model,
            Request::Tokens(index) => writeln!(out, "{}", pages[index].export_tokens())?,
            Request::Features(index) => {
                let matrix = pages[index].export_features(&model);
                out.write_all(&u32::try_from(matrix.len())?.to_le_bytes())?;
                out.write_all(&matrix.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>())?;
            }
            Request::Markdown(index) => {
                let page = &pages[index];
                let selection = extract::select_main_content(page.tree, page.metadata, &model, false);
                let markdown = markdown::render_selection(page.tree, &selection, &page.metadata.base, false);
                writeln!(out, "{}", json!(markdown.map_err(|error| error.message)?.text))?;
            }
        }
        out.flush()?;
    }
    Ok(())
}
