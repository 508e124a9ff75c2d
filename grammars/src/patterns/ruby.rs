use super::{Layout, NodeRole, PatternSyntax};

pub(crate) const PATTERNS: PatternSyntax = PatternSyntax {
    contexts: &[("", "\n"), ("{", "}\n"), ("case x\n", "\nend\n"), ("begin\n", "\nend\n")],
    // Class and module names must start with an uppercase letter, which requires the `Zµ` prefix.
    placeholders: &["µ", "Zµ"],
    optional: &["superclass:", "alternative:", "block:", "parameters:"],
    alternative_parses: &[
        ("{", "}\n", &["pair"]),
        ("begin\n", "\nend\n", &["rescue"]),
        ("case x\n", "\nend\n", &["when"]),
    ],
    tuple_kinds: &["block_parameters"],
    quote_sensitive_chars: &['\\', '#'],
    layout: Layout::Lines,
    roles: &[
        (
            NodeRole::Construct,
            "binary unary conditional if* unless* while* until* elsif else when rescue* ensure begin case* *method class singleton_class module lambda return yield array hash pair element_reference scope_resolution range",
        ),
        (NodeRole::OptionalArguments, "call>arguments:"),
        (NodeRole::AssignmentTarget, "assignment>left: operator_assignment>left: left_assignment_list>call"),
    ],
    ..PatternSyntax::DEFAULT
};
