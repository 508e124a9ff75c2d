//! The fields that depend on other files ([`Field::is_on_demand`]). They are computed only if the request names them,
//! and are never cached. To add one, add an arm to [`EvalContext::compute_on_demand_field`].

use std::borrow::Cow;

use ast_find_query::{Field, Value};

use super::searched_file::{EvalContext, MatchedNode};

/// The value of a field or a metavariable.
pub enum CaptureValue<'a> {
    /// A single value.
    Text(Cow<'a, str>),
    /// The values of a field such as `names`.
    List(Vec<Cow<'a, str>>),
    /// The value of a field such as `type_only`.
    Boolean(bool),
}

impl<'a> EvalContext<'a, '_> {
    /// Returns the value of `field`, which must be an on-demand field of the kind of `matched_node`.
    pub fn compute_on_demand_field(&self, matched_node: &MatchedNode, field: Field) -> Option<CaptureValue<'a>> {
        let text = match field {
            Field::Symbol => self.compute_symbol(matched_node)?.into(),
            Field::Definition => self.format_definition(matched_node)?.into(),
            Field::Resolution => self.classify_name(matched_node).name().into(),
            Field::Extends => {
                let supertypes: Vec<_> = self.collect_supertypes(matched_node).into_iter().map(Cow::Owned).collect();
                return (!supertypes.is_empty()).then_some(CaptureValue::List(supertypes));
            }
            Field::ResolvedPath => self.iter_resolved_paths(matched_node).next()?.into(),
            Field::TypeOnly => return self.is_type_only(matched_node).map(CaptureValue::Boolean),
            Field::Distribution => self.find_distribution(matched_node)?.into(),
            _ => return None,
        };
        Some(CaptureValue::Text(text))
    }

    /// Returns whether `value` matches the on-demand `field`, or any of its items.
    pub fn matches_on_demand_field(&self, matched_node: &MatchedNode, field: Field, value: &Value) -> bool {
        let matches = |text: &Cow<'_, str>| match field {
            Field::Symbol | Field::Extends => value.matches_symbol(text),
            Field::Definition => value.matches(text) || value.matches(text.trim_start_matches("./")),
            _ => value.matches(text),
        };
        if field == Field::ResolvedPath {
            return self.matches_resolved_path(matched_node, value);
        }
        match self.compute_on_demand_field(matched_node, field) {
            Some(CaptureValue::Text(text)) => matches(&text),
            Some(CaptureValue::List(texts)) => texts.iter().any(matches),
            Some(CaptureValue::Boolean(is_set)) => value.matches(&is_set.to_string()),
            None => false,
        }
    }
}
