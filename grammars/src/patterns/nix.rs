use super::{NodeRole, PatternSyntax};

pub(crate) const PATTERNS: PatternSyntax = PatternSyntax {
    contexts: &[("", "\n"), ("{", "}\n"), ("{", ";}\n")],
    placeholders: &["_v_"],
    optional: &["ellipses"],
    placeholder_suffix: " = x;",
    roles: &[
        (NodeRole::Construct, "binding inherit inherit_from"),
        (NodeRole::Interpolation, "interpolation"),
        (NodeRole::Literal, "*string_expression"),
    ],
    ..PatternSyntax::DEFAULT
};
