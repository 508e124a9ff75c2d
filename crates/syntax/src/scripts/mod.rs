//! Splits a file into per-language sources: the file's own code, and the code embedded in markup or in a notebook.
//!
//! `html`, `vue` and `svelte` list the regions of code in a file, and `assemble` joins the regions into one program.

mod assemble;
mod cells;
mod entities;
mod frameworks;
mod html;
mod layout;
mod lexer;
mod markup;
mod svelte;
mod tags;
mod vue;

use std::borrow::Cow;

use ast_find_grammars::{Embedding, Language};
pub use cells::CELL_SEPARATOR;
pub use entities::find_entities;
pub use html::find_style_blocks;
pub use layout::{Layout, Region, RegionKind, Shorthand};

use crate::Grammar;

/// Text with the same length as the file, in which the code in `language` has its original offsets.
pub struct LanguageSource<'a> {
    pub language: &'static Language,
    pub text: Cow<'a, [u8]>,
    /// Distinguishes the user's code from the filler in `text`.
    pub layout: Layout,
}

/// Returns the source of `file` itself, if `language` has a grammar, followed by the source of its embedded code.
/// For a notebook, `file` is its cells, each preceded by [`CELL_SEPARATOR`]; any other text is the notebook's JSON.
pub fn split_by_language<'a>(language: &'static Language, file: &'a [u8]) -> Vec<LanguageSource<'a>> {
    let language = disambiguate_language(language, file).unwrap_or(language);
    let borrow_file = |language| LanguageSource { language, text: Cow::Borrowed(file), layout: Layout::default() };
    let embedded_source = language.parsing.embedding.and_then(|embedding| match embedding {
        Embedding::Html => assemble::assemble_script(html::scan_html(file)),
        Embedding::Vue => assemble::assemble_script(vue::scan_vue(file)),
        Embedding::Svelte => assemble::assemble_script(svelte::scan_svelte(file)),
        Embedding::Notebook(kernel) if file.starts_with(CELL_SEPARATOR) => Some(cells::mask_cells(kernel, file)),
        Embedding::Notebook(_) => ast_find_grammars::detect_by_file_name(b".json").map(borrow_file),
    });
    language.grammar.map(|_| borrow_file(language)).into_iter().chain(embedded_source).collect()
}

/// Returns the other language that shares file extensions with `language`, if `file` is written in that language.
fn disambiguate_language(language: &'static Language, file: &[u8]) -> Option<&'static Language> {
    let (alternative, _) = language.detection.ambiguous_with?;
    Grammar::from_language(language)?.get_disambiguation_regex()?.is_match(file).then_some(alternative)
}
