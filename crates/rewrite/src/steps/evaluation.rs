//! Checks that a template does not change how often, or in which function, a capture's effects occur.

use ast_find_source::Span;
use ast_find_syntax::{KindFlag, Mark, Node, ParseError};

use super::MatchContext;
use crate::Reason;
use crate::template_tree::{Role, Slot};
use crate::tokens::TokenClass;

impl<'a> MatchContext<'a, '_> {
    /// Returns the reason, if any, that the template would duplicate a side effect or move a `return` to a function.
    pub fn check_evaluation(&self) -> Result<Option<Reason>, ParseError> {
        let (template, pattern) = (&self.alignment.template, &self.alignment.pattern);
        let iter_uses = || {
            let uses = template.slots.iter().zip(self.values).zip(&self.template.placeholders);
            let is_code = |slot: &Slot| !matches!(slot.role, Role::String(_) | Role::Comment);
            uses.filter(move |((slot, _), _)| is_code(slot))
                .filter_map(|((slot, value), placeholder)| Some((slot, value.span()?, &placeholder.name)))
        };
        for (slot, span, name) in iter_uses().filter(|(_, span, _)| !span.is_empty()) {
            let use_count = iter_uses().filter(|(_, other, _)| other.contains(span)).count();
            let occurrences = pattern
                .tokens
                .iter()
                .filter(|token| matches!(token.class, TokenClass::Placeholder(_)) && token.text == *name);
            if use_count > occurrences.count().max(1)
                && !self.original.file.allow_duplicate_evaluation
                && self.find_evaluated_node(span, &[Mark::Effect])?.is_some()
            {
                return Ok(Some(Reason::from_duplicated_code(self.slice_code(span))));
            }
            if slot.is_in_function && !self.is_in_matched_function(span) {
                let is_async = template.tokens.iter().any(|token| token.text == "async");
                let marks: &[Mark] = if is_async { &[Mark::Exit] } else { &[Mark::Exit, Mark::Await] };
                if let Some(exit) = self.find_evaluated_node(span, marks)? {
                    return Ok(Some(Reason::from_captured_exit(exit.text(self.original.code))));
                }
            }
        }
        Ok(None)
    }

    fn is_in_matched_function(&self, span: Span) -> bool {
        let ancestors = self.original.nodes().find_innermost(span).ancestors();
        let mut matched_ancestors = ancestors.take_while(|node| self.site.span.contains(node.span()));
        matched_ancestors.any(|node| node.has_flag(KindFlag::FunctionScope))
    }

    /// Returns the first node in `span` that has one of `marks` and is outside the functions defined in `span`.
    fn find_evaluated_node(&self, span: Span, marks: &[Mark]) -> Result<Option<Node<'a>>, ParseError> {
        let mut function_end = 0;
        for node in self.original.load_unfolded_nodes(span)? {
            if node.span().start < function_end || !span.contains(node.span()) {
                continue;
            }
            if node.has_flag(KindFlag::FunctionScope) {
                function_end = node.span().end;
            } else if marks.iter().any(|&mark| node.has_mark(mark, self.original.code)) {
                return Ok(Some(node));
            }
        }
        Ok(None)
    }
}
