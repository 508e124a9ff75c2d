//! One match of a rule, without a reference to the tree. The cache stores it.

use ast_find_source::Span;
use ast_grep_core::NodeMatch;
use ast_grep_core::meta_var::MetaVariable;
use serde::{Deserialize, Serialize};

use crate::compile::CompiledRule;
use crate::document::{RuleDocument, RuleNode};

/// A match of a rule.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct RuleMatch {
    /// The [`crate::Rule::hash`] of the rule.
    pub rule_hash: u64,
    /// 0 for the file's own language, and otherwise the number of the embedded code.
    pub unit: u32,
    /// The matched text.
    pub span: Span,
    /// The depth of the node, which orders the matches of a parent and a child with one span.
    pub depth: u32,
    /// The message, with its metavariables replaced.
    pub message: String,
    /// The names of the enclosing definitions.
    pub scope: String,
    /// The metavariables, sorted by name.
    pub variables: Vec<(String, Variable)>,
    /// The highlighted ranges.
    pub labels: Vec<Label>,
    /// The edit of the first `fix`.
    pub fix: Option<Fix>,
}

/// The value of a metavariable.
#[derive(Clone, Serialize, Deserialize)]
pub enum Variable {
    /// The node of `$A`.
    Single(Span),
    /// The nodes of `$$$A`.
    Multiple(Vec<Span>),
    /// The result of a `transform`.
    Transformed(String),
}

/// A highlighted range.
#[derive(Clone, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct Label {
    pub span: Span,
    pub style: LabelStyle,
    pub message: Option<String>,
}

/// Whether a [`Label`] is the cause of a finding or its context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs)]
pub enum LabelStyle {
    Primary,
    Secondary,
}

/// The replacement of a range, which may differ from that of the match.
#[derive(Clone, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct Fix {
    pub span: Span,
    pub text: String,
}

impl RuleMatch {
    /// The name under which ast-grep lists the nodes that relational rules matched.
    pub const RELATED_NODES_NAME: &str = "secondary";

    pub(crate) fn new(rule: &CompiledRule, matched: &NodeMatch<'_, RuleDocument>) -> RuleMatch {
        let (environment, text_len) = (matched.get_env(), matched.get_doc().get_text_len());
        // A token that error recovery inserts can end after the text.
        let to_span = |range: std::ops::Range<usize>| {
            Span::from(range.start.min(text_len)..range.end.max(range.start).min(text_len))
        };
        let get_span = |node: &RuleNode<'_>| to_span(node.range());
        let convert_variable = |variable| match variable {
            MetaVariable::MultiCapture(name) => {
                let spans = environment.get_multiple_matches(&name).iter().map(get_span).collect();
                Some((name, Variable::Multiple(spans)))
            }
            MetaVariable::Capture(name, _) => {
                let value = match environment.get_match(&name) {
                    Some(node) => Variable::Single(get_span(node)),
                    None => Variable::Transformed(String::from_utf8_lossy(environment.get_transformed(&name)?).into()),
                };
                Some((name, value))
            }
            _ => None,
        };
        let mut variables: Vec<_> = environment.get_matched_variables().filter_map(convert_variable).collect();
        variables.sort_by(|a, b| a.0.cmp(&b.0));
        variables.dedup_by(|a, b| a.0 == b.0 && std::mem::discriminant(&a.1) == std::mem::discriminant(&b.1));
        let convert_label = |label: ast_grep_config::Label<'_, '_, RuleDocument>| Label {
            span: to_span(label.range()),
            style: if label.style == ast_grep_config::LabelStyle::Primary {
                LabelStyle::Primary
            } else {
                LabelStyle::Secondary
            },
            message: label.message.map(str::to_owned),
        };
        let mut labels: Vec<_> = rule.get_labels(matched).into_iter().map(convert_label).collect();
        if rule.labels.is_some() {
            // They come in the order of a hash table.
            labels.sort_by(|a, b| (a.style, a.span, &a.message).cmp(&(b.style, b.span, &b.message)));
        }
        let fix = rule.fixer.first().map(|fixer| {
            let edit = matched.make_edit(&rule.matcher, fixer);
            let text = String::from_utf8_lossy(&edit.inserted_text).into_owned();
            Fix { span: to_span(edit.position..edit.position + edit.deleted_length), text }
        });
        let message = if rule.message.contains(['$', '\n']) { rule.get_message(matched) } else { rule.message.clone() };
        RuleMatch { span: get_span(matched), message, variables, labels, fix, ..RuleMatch::default() }
    }
}
