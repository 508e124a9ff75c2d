//! Recognizes the Python imports that only a type checker evaluates.

use ast_find_syntax::Node;

const FLAG_NAMES: [&[u8]; 2] = [b"TYPE_CHECKING", b"MYPY"];
/// Bounds the recursion into a condition.
const MAX_CONDITION_DEPTH: usize = 16;

pub(super) fn is_type_only(import: Node<'_>, file: &[u8]) -> bool {
    let evaluate = |clause: Node<'_>| evaluate_at_run_time(find_field(clause, "condition")?, file, 0);
    import.ancestors().any(|branch| match (branch.field(), branch.parent()) {
        (Some("consequence"), Some(clause)) => evaluate(clause) == Some(false),
        (Some("alternative"), Some(statement)) => evaluate(statement) == Some(true),
        _ => false,
    })
}

fn find_field<'t>(node: Node<'t>, field: &str) -> Option<Node<'t>> {
    node.children().find(|child| child.field() == Some(field))
}

/// Returns the value of `condition` at run time, if `TYPE_CHECKING` being false determines it.
fn evaluate_at_run_time(condition: Node<'_>, file: &[u8], depth: usize) -> Option<bool> {
    if depth == MAX_CONDITION_DEPTH {
        return None;
    }
    let evaluate_field = |field: &str| evaluate_at_run_time(find_field(condition, field)?, file, depth + 1);
    match condition.kind() {
        "identifier" => FLAG_NAMES.contains(&condition.text(file)).then_some(false),
        "attribute" => evaluate_field("attribute"),
        "not_operator" => evaluate_field("argument").map(|value| !value),
        "parenthesized_expression" => evaluate_at_run_time(condition.code_children().nth(1)?, file, depth + 1),
        "boolean_operator" => {
            let decisive_value = Some(find_field(condition, "operator")?.kind() == "or");
            match [evaluate_field("left"), evaluate_field("right")] {
                operands if operands.contains(&decisive_value) => decisive_value,
                [left, right] => left.and(right),
            }
        }
        _ => None,
    }
}
