//! The crate's entry point: `Rewriter` applies one template to each file by coordinating the other modules.

use std::sync::OnceLock;

use ast_find_edit::Edit;
use ast_find_grammars::LANGUAGES;
use ast_find_source::{Span, is_identifier_char};
use ast_find_syntax::{Grammar, ParseError};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::alignment::Alignment;
use crate::original::{OriginalFile, UnfoldedTree};
use crate::render::{Repairs, Replacement, render_file};
use crate::roles::Position;
use crate::steps::{MatchContext, build_steps};
use crate::template::Snippet;
use crate::tokens::{TokenClass, TokenSequence};
use crate::verify::find_stale_sites;
use crate::{
    Change, File, Reason, RewriteError, Site, SiteError, TemplateError, Value, delete, find_new_syntax_errors,
    heredocs, indent, parenthesize, trace,
};

pub struct Rewriter {
    template: Snippet,
    patterns: Vec<Snippet>,
    /// Whether the template contains `$MATCH`, which expands to the whole match.
    uses_whole_match: bool,
    /// Lazily initialized, and indexed by the language's position in `LANGUAGES`.
    tokenized_by_language: Vec<OnceLock<Result<TokenizedSnippets, ParseError>>>,
}

/// The template and the patterns, tokenized for one language.
struct TokenizedSnippets {
    template: TokenSequence,
    patterns: Vec<TokenSequence>,
    empty_pattern: TokenSequence,
}

#[derive(Default)]
pub struct Outcome {
    pub edits: Vec<Edit>,
    pub replacement_count: usize,
    /// The indexes of sites that were skipped because they overlap a rewritten site.
    pub overlapped: Vec<usize>,
}

/// A match with its pattern tokens located and its variables resolved; the input for building a `Replacement`.
struct TracedMatch<'a> {
    site: usize,
    alignment: usize,
    spans: Vec<Span>,
    values: Vec<Value<'a>>,
}

impl Rewriter {
    /// `bound_names` lists the variables that every match captures. `MATCH` is always bound.
    pub fn new(template: &str, patterns: &[&str], mut bound_names: Vec<String>) -> Result<Rewriter, TemplateError> {
        let patterns: Vec<_> = patterns.iter().map(|code| Snippet::from_pattern(code)).collect();
        let is_shadowed = bound_names.iter().any(|name| name == "MATCH");
        bound_names.extend((!is_shadowed).then(|| "MATCH".to_owned()));
        let template = Snippet::from_template(template, &bound_names, &patterns)?;
        let uses_whole_match =
            !is_shadowed && template.placeholders.iter().any(|placeholder| placeholder.name == "MATCH");
        Ok(Rewriter {
            template,
            patterns,
            uses_whole_match,
            tokenized_by_language: LANGUAGES.iter().map(|_| OnceLock::new()).collect(),
        })
    }

    /// Returns whether the template contains the variable `name`.
    pub fn uses_variable(&self, name: &str) -> bool {
        self.template.placeholders.iter().any(|placeholder| placeholder.name == name)
    }

    /// Returns whether the template is one identifier, which may have variables as parts.
    pub fn is_identifier(&self) -> bool {
        let is_variable =
            matches!(&self.template.placeholders[..], [only] if only.range.len() == self.template.code.len());
        !is_variable
            && self.template.code.chars().all(is_identifier_char)
            && self.template.code.starts_with(|c: char| !c.is_ascii_digit())
    }

    /// Returns the template's source, with variables unexpanded.
    pub fn code(&self) -> &str {
        &self.template.code
    }

    pub fn is_exactly(&self, text: &[u8]) -> bool {
        self.template.code.as_bytes() == text
    }

    pub fn is_deletion(&self) -> bool {
        self.template.code.is_empty()
    }

    /// Returns whether the template's source contains `text`, with variables unexpanded.
    pub fn contains_text(&self, text: &str) -> bool {
        self.template.code.contains(text)
    }

    /// Returns the edits for each site not in `skipped`. Fails on a new syntax error unless `allow_syntax_errors` is
    /// set.
    pub fn rewrite_file(&self, file: &File<'_>, skipped: &FxHashSet<usize>) -> Result<Outcome, RewriteError> {
        let sites: Vec<usize> = (0..file.sites.len()).filter(|site| !skipped.contains(site)).collect();
        let Some(grammar) = Grammar::from_language(file.language).filter(|_| !sites.is_empty()) else {
            return Ok(Outcome::default());
        };
        let to_site_error = |&site: &usize| Some(SiteError { site, reason: file.sites[site].rejection.clone()? });
        let rejections: Vec<_> = sites.iter().filter_map(to_site_error).collect();
        if !rejections.is_empty() {
            return Err(RewriteError::Rejected(rejections));
        }
        let code = file.extract_language_code(file.source.text());
        let unfolded_tree = UnfoldedTree::new();
        let original = OriginalFile::new(file, grammar, &code, &unfolded_tree)?;
        let stale_sites = find_stale_sites(&original, &sites);
        if !stale_sites.is_empty() {
            let errors = stale_sites.into_iter().map(|site| SiteError { site, reason: Reason::StaleSite });
            return Err(RewriteError::Rejected(errors.collect()));
        }
        if self.is_deletion() {
            let delete::Deletion { text, changes, deleted_count, has_syntax_errors, structure_errors } =
                delete::delete_sites(&original, &sites)?;
            let errors = if has_syntax_errors { check_syntax(file, &text, &changes)? } else { Vec::new() };
            report_site_errors(file, errors, structure_errors)?;
            return Ok(Outcome {
                edits: build_edits(file, &text, &changes),
                replacement_count: deleted_count,
                overlapped: Vec::new(),
            });
        }
        let (unchanged_sites, sites): (Vec<_>, Vec<_>) =
            sites.into_iter().partition(|&site| self.is_identity(&file.sites[site]));
        if sites.is_empty() {
            return Ok(Outcome { replacement_count: unchanged_sites.len(), ..Outcome::default() });
        }
        let tokenized =
            self.tokenized_by_language[file.language.find_index()].get_or_init(|| self.tokenize_snippets(grammar));
        let tokenized = tokenized.as_ref().map_err(|error| *error)?;
        let (mut alignments, mut site_errors) = (Vec::new(), Vec::new());
        let traced = self.trace_matches(&original, tokenized, &sites, &mut alignments, &mut site_errors);
        let mut replacements = Vec::with_capacity(traced.len());
        for traced in &traced {
            match self.build_replacement(&original, traced, &alignments[traced.alignment])? {
                Ok(replacement) => replacements.push(replacement),
                Err(reason) => site_errors.push(SiteError { site: traced.site, reason }),
            }
        }
        if !site_errors.is_empty() {
            site_errors.sort_by_key(|site_error| site_error.site);
            return Err(RewriteError::Rejected(site_errors));
        }
        let parenthesize::ParenthesizedOutput { mut output, has_syntax_errors, structure_errors } =
            parenthesize::render_with_parentheses(&original, &replacements)?;
        let by_site = |changes: &[(Change, usize)]| -> Vec<_> {
            changes.iter().map(|&(change, replacement)| (change, replacements[replacement].site)).collect()
        };
        let mut errors =
            if has_syntax_errors { check_syntax(file, &output.text, &by_site(&output.changes))? } else { Vec::new() };
        if !errors.is_empty() && !structure_errors.is_empty() {
            // Parentheses chosen from a tree with syntax errors are unreliable, so retry without them.
            let unparenthesized = render_file(&original, &replacements, &Repairs::default())?;
            let unparenthesized_errors = check_syntax(file, &unparenthesized.text, &by_site(&unparenthesized.changes))?;
            if unparenthesized_errors.len() == errors.len() && errors.len() >= unparenthesized.changes.len() {
                (output, errors) = (unparenthesized, unparenthesized_errors);
            }
        }
        // If the template itself is valid, attribute the error to the unnamed code that was inserted into it.
        for SiteError { site, reason } in errors.iter_mut().filter(|_| tokenized.template.properties.is_valid) {
            let is_significant = |code: &&Span| code.slice(original.code) != b"(" && code.slice(original.code) != b")";
            if let Some(code) = file.sites[*site].unnamed_spans().iter().find(is_significant) {
                *reason = Reason::from_dropped_code(code.slice(original.code));
            }
        }
        report_site_errors(file, errors, structure_errors)?;
        let edits = build_edits(file, &output.text, &output.changes);
        let overlapped_sites = find_overlapped_sites(&replacements, &traced, &alignments, &output.written);
        Ok(Outcome {
            replacement_count: output.written.iter().filter(|written| **written).count(),
            overlapped: if edits.is_empty() { Vec::new() } else { overlapped_sites },
            edits,
        })
    }

    /// Returns whether the template is `$MATCH` or the pattern that matched `site`.
    fn is_identity(&self, site: &Site<'_>) -> bool {
        site.is_identity
            || (self.uses_whole_match && self.template.code == "$MATCH")
            || site.pattern.is_some_and(|(pattern, _)| self.patterns[pattern].code == self.template.code)
    }

    fn tokenize_snippets(&self, grammar: &'static Grammar) -> Result<TokenizedSnippets, ParseError> {
        Ok(TokenizedSnippets {
            template: TokenSequence::tokenize_snippet(&self.template, grammar, true)?,
            patterns: self
                .patterns
                .iter()
                .map(|text| TokenSequence::tokenize_snippet(text, grammar, false))
                .collect::<Result<_, _>>()?,
            empty_pattern: TokenSequence::tokenize_snippet(&Snippet::default(), grammar, false)?,
        })
    }

    /// Traces each of `sites`, and appends one entry to `alignments` per combination of pattern and empty lists.
    fn trace_matches<'a>(
        &self,
        original: &OriginalFile<'a>,
        tokenized: &TokenizedSnippets,
        sites: &[usize],
        alignments: &mut Vec<Alignment>,
        site_errors: &mut Vec<SiteError>,
    ) -> Vec<TracedMatch<'a>> {
        let mut alignment_cache = FxHashMap::default();
        let mut trace_site = |index: usize| {
            let site = &original.file.sites[index];
            let (pattern, trace::Trace { mut spans, mut order }) = match site.pattern {
                Some((pattern, pattern_match)) => {
                    let (text, tokens) = (&self.patterns[pattern], &tokenized.patterns[pattern]);
                    let trace = trace::locate_pattern_tokens(text, tokens, pattern_match, original);
                    (tokens, trace.ok_or(Reason::Untraceable)?)
                }
                None => (&tokenized.empty_pattern, trace::Trace { spans: Vec::new(), order: Vec::new() }),
            };
            let value = |name: &String| {
                let is_same_variable = |token: &crate::tokens::Token| {
                    matches!(token.class, TokenClass::Placeholder(_)) && token.text == *name
                };
                let in_pattern =
                    pattern.tokens.iter().position(is_same_variable).map(|token| Value::Code(spans[token]));
                let captured = || site.captures.iter().find(|(key, _)| key == name).map(|(_, value)| *value);
                let whole_match = (name == "MATCH").then_some(Value::Code(site.span));
                in_pattern.or_else(captured).or(whole_match).ok_or_else(|| Reason::MissingCapture(name.clone()))
            };
            let values: Vec<_> = self
                .template
                .placeholders
                .iter()
                .map(|placeholder| value(&placeholder.name))
                .collect::<Result<_, _>>()?;
            let pattern = if self.uses_whole_match { &tokenized.empty_pattern } else { pattern };
            spans.truncate(pattern.tokens.len());
            order.truncate(pattern.tokens.len());
            let is_empty_value = |value| matches!(value, Value::Code(span) | Value::List(span) if span.is_empty());
            let is_empty =
                |class| matches!(class, TokenClass::Placeholder(placeholder) if is_empty_value(values[placeholder]));
            let in_template = tokenized.template.tokens.iter().map(|token| is_empty(token.class));
            let empty: Vec<bool> = spans.iter().map(|span| span.is_empty()).chain(in_template).collect();
            let alignment = *alignment_cache
                .entry((site.pattern.map(|(index, _)| index), empty, order))
                .or_insert_with_key(|(_, empty, order)| {
                    let (in_pattern, in_template) = empty.split_at(spans.len());
                    let language = original.grammar.language;
                    let [pattern, template] = [
                        pattern.reorder_tokens(order).remove_empty_tokens(in_pattern, language),
                        tokenized.template.remove_empty_tokens(in_template, language),
                    ];
                    alignments.push(Alignment::new(pattern, template, language.patterns.quote_sensitive_chars));
                    alignments.len() - 1
                });
            spans.retain(|span| !span.is_empty());
            Ok(TracedMatch { site: index, alignment, spans, values })
        };
        let traced =
            sites.iter().map(|&site| trace_site(site).map_err(|reason| site_errors.push(SiteError { site, reason })));
        traced.flatten().collect()
    }

    fn build_replacement<'a>(
        &'a self,
        original: &'a OriginalFile<'a>,
        traced: &TracedMatch<'a>,
        alignment: &'a Alignment,
    ) -> Result<Result<Replacement<'a>, Reason>, ParseError> {
        let (site, template) = (&original.file.sites[traced.site], &alignment.template);
        let (TracedMatch { spans, values, .. }, span) = (traced, site.span);
        let nodes = original.nodes();
        let first_node = nodes.find_starting_in(span).iter().find(|node| span.contains(node.span()));
        let site_position = first_node.map_or(Position::Code, |node| Position::from_node(*node, original.code));
        let context =
            MatchContext { original, alignment, template: &self.template, site, spans, values, site_position };
        let steps = match context.check_evaluation()?.map_or_else(|| build_steps(&context), Err) {
            Ok(steps) if heredocs::would_split_heredoc(original, span, &steps) => {
                return Ok(Err(Reason::SplitsHeredoc));
            }
            Ok(steps) => steps,
            Err(reason) => return Ok(Err(reason)),
        };
        let last_code = template.tokens.iter().rposition(|token| !token.is_comment).map_or(0, |last| last + 1);
        let indents =
            template.gaps.iter().filter(|gap| gap.contains_char('\n')).filter_map(|gap| gap.text.rsplit('\n').next());
        let is_indent_unit =
            |text: &&str| (1..=8).contains(&text.len()) && indent::extract_indent(text.as_bytes()).len() == text.len();
        Ok(Ok(Replacement {
            site: traced.site,
            span,
            steps,
            ends_statement: (template.gaps[last_code].contains_char(';') || template.properties.ends_with_block)
                && !alignment.pattern.gaps[spans.len()].contains_char(';')
                && !span.slice(original.code).ends_with(b";"),
            properties: template.properties,
            position: site_position,
            indent_unit: indents.filter(is_indent_unit).min_by_key(|text| text.len()).unwrap_or_default(),
        }))
    }
}

/// Returns the sites that were not written, except those inside a variable that the template omits.
fn find_overlapped_sites(
    replacements: &[Replacement<'_>],
    traced: &[TracedMatch<'_>],
    alignments: &[Alignment],
    written: &[bool],
) -> Vec<usize> {
    let (mut enclosing_stack, mut overlapped_sites) = (Vec::<usize>::new(), Vec::new());
    for (index, replacement) in replacements.iter().enumerate() {
        while enclosing_stack.pop_if(|outer| replacements[*outer].span.end <= replacement.span.start).is_some() {}
        if written[index] {
            enclosing_stack.push(index);
        } else if let Some(TracedMatch { spans, alignment, .. }) = enclosing_stack.last().map(|&outer| &traced[outer]) {
            let mut tokens = alignments[*alignment].pattern.tokens.iter().zip(spans);
            let is_dropped = tokens.any(|(token, span)| {
                matches!(token.class, TokenClass::Placeholder(_)) && span.contains(replacement.span)
            });
            overlapped_sites.extend((!is_dropped && !spans.is_empty()).then_some(replacement.site));
        }
    }
    overlapped_sites
}

/// Returns an error for each new syntax error in `text`. Each entry of `changes` is paired with its site index.
fn check_syntax(file: &File<'_>, text: &[u8], changes: &[(Change, usize)]) -> Result<Vec<SiteError>, ParseError> {
    let spans: Vec<_> = changes.iter().map(|(change, _)| *change).collect();
    let errors = find_new_syntax_errors(&mut file.create_parser(), file.host, (file.source.text(), text), &spans)?;
    Ok(errors
        .into_iter()
        .map(|error| SiteError { site: changes[error.change].1, reason: Reason::Syntax(error) })
        .collect())
}

/// Fails with `errors` unless syntax errors are allowed. `structure_errors` are reported only if `errors` is empty,
/// because the structure of a tree with syntax errors is unreliable.
fn report_site_errors(
    file: &File<'_>,
    errors: Vec<SiteError>,
    structure_errors: Vec<SiteError>,
) -> Result<(), RewriteError> {
    let mut site_errors = match errors.is_empty() {
        true => structure_errors,
        false if file.allow_syntax_errors => Vec::new(),
        false => errors,
    };
    site_errors.sort_by_key(|site_error| site_error.site);
    site_errors.dedup_by_key(|site_error| site_error.site);
    if site_errors.is_empty() { Ok(()) } else { Err(RewriteError::Rejected(site_errors)) }
}

fn build_edits(file: &File<'_>, text: &[u8], changes: &[(Change, usize)]) -> Vec<Edit> {
    let differing = changes.iter().filter(|(Change { old, new }, _)| old.slice(file.source.text()) != new.slice(text));
    differing.map(|(change, _)| Edit { span: change.old, text: change.new.slice(text).to_vec() }).collect()
}
