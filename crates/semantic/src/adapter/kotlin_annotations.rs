//! Restores the annotations that a repair masked because the Kotlin grammar misparses their declaration.

use std::sync::LazyLock;

use ast_find_source::Span;
use ast_find_syntax::{KindFlag, Tree, compile_byte_regex};
use regex::bytes::Regex;

use crate::facts::Facts;

static ANNOTATION: LazyLock<Regex> = LazyLock::new(|| compile_byte_regex(r"@[\w.]+(?:\((?:[^()]|\([^()]*\))*\))?"));

pub(super) fn restore_annotations(facts: &mut Facts, tree: &Tree, file: &[u8]) {
    let nodes = (0..tree.node_count()).map(|id| tree.node(id));
    for mask in nodes.filter(|node| node.has_flag(KindFlag::Comment) && node.text(file).starts_with(b"@")) {
        let Span { start, end } = mask.span();
        let index = facts.defs.partition_point(|def| def.span.start < end);
        // Only masked modifiers may separate the annotations from their definition.
        let is_adjacent = |start: u32| {
            Span::new(end, start).slice(file).iter().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_whitespace())
        };
        if let Some(def) = facts.defs.get_mut(index).filter(|def| is_adjacent(def.span.start)) {
            let annotations = ANNOTATION.find_iter(mask.text(file));
            def.decorators
                .splice(0..0, annotations.map(|it| Span::new(start + it.start() as u32, start + it.end() as u32)));
        }
    }
}
