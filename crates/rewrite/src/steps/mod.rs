//! Builds the output steps for one match: the template, with the match's source text wherever the template repeats the
//! pattern.
//!
//! Every match gap that contains a comment or unnamed code must be emitted; otherwise the match is rejected.

mod captures;
mod context;
mod evaluation;

use ast_find_source::Span;
pub(crate) use context::MatchContext;

use crate::alignment::Alignment;
use crate::nodes::NodeShape;
use crate::roles::Position;
use crate::tokens::{Gap, Token, TokenClass};
use crate::{Reason, Value};

pub(crate) enum Step<'a> {
    Text(&'a str),
    /// Text that must remain inside one string or comment.
    Literal(Vec<u8>),
    /// A template line break, with the template's indentation for the next line.
    LineBreak(&'a str),
    /// A semicolon, omitted if the output already ends with one.
    Semicolon,
    /// A token or a gap copied from the matched source.
    Source(Span),
    Capture(Capture),
}

#[derive(Clone, Copy)]
pub(crate) struct Capture {
    pub span: Span,
    pub is_list: bool,
    /// Whether the capture is at the top level of the template or outside its original brackets.
    pub has_moved: bool,
    /// Whether the capture is interpolated into a string, a comment or an identifier.
    pub is_text: bool,
    /// Whether the capture is delimited by the same brackets or commas as in the pattern.
    pub is_enclosed: bool,
    /// Whether the capture is the contents of a string, which the template uses as code.
    pub was_text: bool,
    /// Whether the capture may be a part of a token instead of a node.
    pub is_in_token: bool,
    /// The position that the capture must have in the new tree.
    pub position: Position,
    /// The parent that the capture must have in the new tree, if the template determines one.
    pub template_parent: Option<NodeShape>,
}

struct StepBuilder<'a, 'v> {
    context: &'v MatchContext<'a, 'v>,
    steps: Vec<Step<'a>>,
    /// For each gap of the match, whether its contents have been emitted.
    emitted: Vec<bool>,
}

pub(crate) fn build_steps<'a>(context: &MatchContext<'a, '_>) -> Result<Vec<Step<'a>>, Reason> {
    context.check_semantics().map_or(Ok(()), Err)?;
    let (tokens, token_count) = (&context.alignment.template.tokens, context.spans.len());
    let mut builder =
        StepBuilder { context, steps: Vec::with_capacity(2 * tokens.len()), emitted: vec![false; token_count + 1] };
    let (leading, trailing) = context.find_boundary_insertion_points().unzip();
    let trailing = context.find_block_insertion_point().unwrap_or(trailing);
    let needs_braces = context.needs_braces();
    builder.steps.extend(needs_braces.then_some(Step::Text("{")));
    for index in 0..=tokens.len() {
        if trailing == Some(index) {
            builder.emit_trailing_code(index);
        }
        if index == tokens.len() {
            builder.emit_final_gap();
            break;
        }
        builder.emit_gap(index);
        if leading == Some(index) {
            builder.emit_leading_code(index);
        }
        builder.emit_token(index)?;
    }
    builder.steps.extend(needs_braces.then_some(Step::Text("}")));
    for gap in (0..=token_count).filter(|&gap| token_count > 0 && !builder.emitted[gap]) {
        if let Some(code) = context.find_unnamed_code(gap).next() {
            return Err(Reason::from_dropped_code(context.slice_code(code)));
        }
        if let Some(&comment) = context.find_comments(gap).first() {
            return Err(Reason::from_dropped_comment(context.slice_code(comment)));
        }
    }
    Ok(builder.steps)
}

impl<'a> StepBuilder<'a, '_> {
    fn emit_source(&mut self, span: Span) {
        self.steps.extend((!span.is_empty()).then_some(Step::Source(span)));
    }

    fn emit_source_gap(&mut self, gap: usize) {
        self.emitted[gap] = true;
        self.emit_source(self.context.compute_gap_span(gap));
    }

    /// Emits the code before the first pattern token, unless the template already contains those modifiers.
    fn emit_leading_code(&mut self, first: usize) {
        let context = self.context;
        let words =
            context.alignment.template.tokens[first..].iter().take_while(|token| token.class == TokenClass::Word);
        let is_in_template = |code: Span| words.clone().any(|word| word.text.as_bytes() == context.slice_code(code));
        if context.find_comments(0).is_empty() && context.find_unnamed_code(0).all(is_in_template) {
            self.emitted[0] = true;
        } else {
            self.emit_source_gap(0);
        }
    }

    fn emit_trailing_code(&mut self, before: usize) {
        let (context, last) = (self.context, self.context.spans.len());
        if context.has_code_or_comments(last) {
            let is_at_template_end = before == context.alignment.template.tokens.len();
            let span = context.compute_gap_span(last);
            let ends_with_semicolon = !is_at_template_end && context.slice_code(span).ends_with(b";");
            self.emitted[last] = true;
            self.emit_source(Span::new(span.start, span.end - u32::from(ends_with_semicolon)));
        }
    }

    /// Emits the final gap. A trailing semicolon is preserved unless the template ends with a block instead.
    fn emit_final_gap(&mut self) {
        let (context, last) = (self.context, self.context.spans.len());
        let Alignment { template, pattern, .. } = context.alignment;
        let (template_gap, old) = (&template.gaps[template.tokens.len()], &pattern.gaps[last]);
        let ends_with = |predicate: fn(&Token) -> bool| template.tokens.last().is_some_and(predicate);
        if last == 0 {
            let is_unterminated = template_gap.iter_separators().next().is_none()
                && !ends_with(|token| token.is_comment || token.text == "}");
            self.emit_template_gap(template_gap);
            return self.steps.extend(
                (is_unterminated && context.slice_code(context.site.span).ends_with(b";")).then_some(Step::Semicolon),
            );
        }
        if template_gap == old
            && !self.emitted[last]
            && !context.has_code_or_comments(last)
            && !template.properties.ends_with_block
        {
            if template_gap.contains_char(';') || !ends_with(|token| token.is_comment) {
                return self.emit_source_gap(last);
            }
        } else if template_gap.iter_separators().next().is_some() {
            return self.emit_template_gap(template_gap);
        }
        let is_block =
            old.contains_char(';') && ends_with(|token| token.text == "}") || template.properties.ends_with_block;
        let ends_with_comment = ends_with(|token| token.is_comment);
        if context.slice_code(context.compute_gap_span(last)).ends_with(b";") && !is_block && !ends_with_comment {
            self.steps.push(Step::Semicolon);
        }
    }

    fn emit_gap(&mut self, gap: usize) {
        let context = self.context;
        let Alignment { template, pattern, template_to_pattern, source_gaps, .. } = context.alignment;
        let template_gap = &template.gaps[gap];
        // The match gap after the previous token, if that gap contains a comma and has not been emitted.
        let following_gap = template_to_pattern.get(gap.wrapping_sub(1)).copied().flatten().map(|old| old + 1);
        let following_gap = following_gap
            .filter(|&old| old < context.spans.len() && context.has_separator(old, b',') && !self.emitted[old]);
        let line_end = following_gap.and_then(|old| Some((old, context.split_gap(old)?.0)));
        match (source_gaps[gap].filter(|&old| context.should_reuse_gap(gap, old)), context.find_item_line_break(gap)) {
            // This gap's comments were already emitted after the item that was previously last.
            (Some(old), _) if self.emitted[old] => {
                self.steps.push(Step::Text(","));
                self.emit_source(context.split_gap(old).unwrap_or_default().1);
            }
            (Some(old), Some(_))
                if template.tokens[gap].is_closing_bracket()
                    && !context.has_code_or_comments(old)
                    && context.has_separator(old, b',') =>
            {
                match line_end.filter(|(unused_gap, _)| !context.is_gap_reused(*unused_gap)).zip(context.split_gap(old))
                {
                    Some(((unused_gap, head), (_, tail))) => {
                        self.emitted[unused_gap] = true;
                        self.steps.extend([Step::Source(head), Step::Source(tail)]);
                    }
                    None => self.emit_source_gap(old),
                }
            }
            (Some(old), _) => self.emit_source_gap(old),
            (None, Some(item_break))
                if template_gap.contains_char(',')
                    && !template_gap.contains_char('\n')
                    && !template.tokens[gap].is_closing_bracket() =>
            {
                match line_end.filter(|(old, _)| pattern.tokens[*old].is_closing_bracket()) {
                    Some((old, head)) => {
                        self.emitted[old] = true;
                        self.emit_source(head);
                    }
                    None => self.steps.push(Step::Text(",")),
                }
                self.emit_source(item_break);
            }
            (None, Some(item_break))
                if template_gap.text.trim_end() == ";"
                    && !template_gap.contains_char('\n')
                    && !template.tokens[gap].is_closing_bracket() =>
            {
                self.steps.extend([Step::Semicolon, Step::Source(item_break)]);
            }
            _ => self.emit_template_gap(template_gap),
        }
    }

    fn emit_template_gap(&mut self, gap: &'a Gap) {
        if gap.is_literal {
            return self.steps.push(Step::Text(&gap.text));
        }
        let mut text = &gap.text[..];
        if matches!(self.steps.last(), Some(Step::Capture(_) | Step::Source(_)))
            && let Some(rest) = text.strip_prefix(';')
        {
            self.steps.push(Step::Semicolon);
            text = rest;
        }
        let (before, last_line) = text.rsplit_once('\n').map_or((text, None), |(before, line)| (before, Some(line)));
        self.steps.extend((!before.is_empty()).then_some(Step::Text(before)));
        self.steps.extend(last_line.map(Step::LineBreak));
    }

    fn emit_token(&mut self, index: usize) -> Result<(), Reason> {
        let context = self.context;
        let Alignment { template, pattern, template_to_pattern, .. } = context.alignment;
        let (token, pattern_index) = (&template.tokens[index], template_to_pattern[index]);
        let TokenClass::Placeholder(placeholder) = token.class else {
            match pattern_index {
                _ if token.is_quote() && token.is_literal && !token.is_comment => {
                    self.steps.push(Step::Text(context.resolve_quote(index)))
                }
                Some(old) => self.emit_source(context.spans[old]),
                None => self.steps.push(Step::Text(&token.text)),
            }
            return Ok(());
        };
        let slot = &template.slots[placeholder];
        let mut span = match context.values[placeholder] {
            Value::Text(text) => {
                self.steps.push(context.adapt_text(index, slot, text)?);
                return Ok(());
            }
            Value::Code(span) | Value::List(span) => pattern_index.map_or(span, |old| context.spans[old]),
        };
        let old = context.spans.iter().position(|token_span| *token_span == span).filter(|_| !token.is_literal);
        let is_pending = |emitted: &[bool], gap: usize| !emitted[gap] && !context.is_gap_reused(gap);
        if let Some((old, comment)) = old.and_then(|old| Some((old, context.find_leading_comment(old)?)))
            && is_pending(&self.emitted, old)
        {
            self.emitted[old] = true;
            self.emit_source(comment);
        }
        let is_list =
            context.template.placeholders[placeholder].is_list || matches!(context.values[placeholder], Value::List(_));
        let leading_gap =
            old.filter(|&old| is_list && is_pending(&self.emitted, old) && context.alignment.is_first_on_line(index));
        if let Some((old, comments)) = leading_gap.and_then(|old| Some((old, context.find_comment_lines_above(old)?))) {
            self.emitted[old] = true;
            span = span.cover(comments);
        }
        let is_enclosed = slot.excluded_quote.is_none()
            && pattern_index.is_some_and(|old| {
                let (before, after) = (pattern.tokens.get(old.wrapping_sub(1)), pattern.tokens.get(old + 1));
                (context.alignment.is_between_same_tokens(index) && context.alignment.is_between_same_tokens(index + 1))
                    && (pattern.gaps[old] == template.gaps[index] && pattern.gaps[old + 1] == template.gaps[index + 1])
                    && (pattern.gaps[old].contains_char(',') || before.is_some_and(|token| token.is_opening_bracket()))
                    && (pattern.gaps[old + 1].contains_char(',')
                        || after.is_some_and(|token| token.is_closing_bracket()))
            });
        let has_template_tree = template.properties.is_valid && !is_list && !context.has_empty_value();
        let capture = Capture {
            span,
            is_list,
            has_moved: context.alignment.enclosing_openers[index].is_none()
                || !pattern_index.is_some_and(|old| context.alignment.are_in_same_brackets(index, old)),
            is_text: false,
            is_enclosed,
            was_text: false,
            is_in_token: false,
            position: Position::Code,
            template_parent: if has_template_tree { slot.parent } else { None },
        };
        self.steps.extend(context.adapt_capture(index, slot, capture)?);
        if let Some((old, comment)) = old.and_then(|old| Some((old + 1, context.find_trailing_comment(old)?)))
            && is_pending(&self.emitted, old)
        {
            self.emitted[old] = true;
            self.emit_source(comment);
        }
        Ok(())
    }
}
