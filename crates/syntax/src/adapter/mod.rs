//! Language-specific logic that query files cannot express. Only [`get_adapter`] branches on the language.

mod bash_heredocs;
mod c_declarators;
mod c_macros;
mod c_sizeof;
mod c_tokens;
mod fragment;
mod go_generics;
mod rust_formats;
mod rust_macros;
mod undetected_errors;

use ast_find_grammars::{Adapter, Language};
pub(crate) use fragment::FragmentParser;
pub use undetected_errors::find_undetected_errors;

use crate::text_parser::Preprocessor;
use crate::{CandidateOffsets, Mark, Node, ParseError, ParseMode};

type TreeCompleter = fn(&mut FragmentParser<'_>, ParseMode, Option<&CandidateOffsets>) -> Result<(), ParseError>;

/// The language-specific steps of building and validating a tree.
pub(crate) struct TreeAdapter {
    pub preprocess_source: Preprocessor,
    /// Injects subtrees for the token sequences that the grammar leaves unparsed, and corrects misparsed nodes.
    pub complete_tree: TreeCompleter,
    needs_parentheses: fn(node: Node<'_>, file: &[u8]) -> bool,
    is_format_argument: fn(node: Node<'_>, file: &[u8]) -> Option<bool>,
}

const DEFAULT: TreeAdapter = TreeAdapter {
    preprocess_source: |_| {},
    complete_tree: |_, _, _| Ok(()),
    needs_parentheses: |_, _| false,
    is_format_argument: |_, _| Some(false),
};

const C: TreeAdapter = TreeAdapter {
    preprocess_source: |text| c_tokens::delimit_macros(&mut text.text),
    complete_tree: complete_c_tree::<false>,
    needs_parentheses: c_macros::is_unsafe_to_expand,
    ..DEFAULT
};

pub(crate) fn get_adapter(language: &Language) -> TreeAdapter {
    match language.adapter {
        Adapter::Bash => TreeAdapter { preprocess_source: bash_heredocs::expose_command_substitutions, ..DEFAULT },
        Adapter::C => C,
        Adapter::Cpp => TreeAdapter { complete_tree: complete_c_tree::<true>, ..C },
        Adapter::Go => TreeAdapter {
            complete_tree: |fragments, _, _| {
                go_generics::correct_generic_calls(fragments.tree);
                Ok(())
            },
            ..DEFAULT
        },
        Adapter::Rust => TreeAdapter {
            complete_tree: complete_rust_tree,
            is_format_argument: rust_formats::is_format_argument,
            ..DEFAULT
        },
        _ => DEFAULT,
    }
}

fn complete_c_tree<const IS_CPP: bool>(
    fragments: &mut FragmentParser<'_>,
    mode: ParseMode,
    candidates: Option<&CandidateOffsets>,
) -> Result<(), ParseError> {
    c_macros::inject_macro_bodies(fragments, IS_CPP, mode, candidates)?;
    c_declarators::reparse_declarators(fragments, IS_CPP)?;
    c_sizeof::normalize_sizeof(fragments.tree);
    Ok(())
}

fn complete_rust_tree(
    fragments: &mut FragmentParser<'_>,
    mode: ParseMode,
    candidates: Option<&CandidateOffsets>,
) -> Result<(), ParseError> {
    let FragmentParser { parser, tree, file } = fragments;
    rust_macros::inject_macro_arguments(parser, tree, file, mode, candidates)?;
    if mode != ParseMode::Facts {
        rust_formats::inject_format_variables(tree, file);
    }
    Ok(())
}

/// Returns whether the compiler requires parentheses around `node`, even though the grammar parses it as intended.
pub fn needs_parentheses(node: Node<'_>, file: &[u8]) -> bool {
    (node.has_mark(Mark::Ambiguous, file) && !node.has_mark(Mark::Valid, file))
        || (get_adapter(node.tree().grammar.language).needs_parentheses)(node, file)
}

/// Returns whether a string literal in the position of `node` is a format string, or `None` if that is unknown.
pub fn is_format_argument(node: Node<'_>, file: &[u8]) -> Option<bool> {
    (get_adapter(node.tree().grammar.language).is_format_argument)(node, file)
}
