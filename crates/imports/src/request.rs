//! Parses the user's import statements.

use ast_find_grammars::Language;
use ast_find_source::Span;
use ast_find_syntax::{Node, Parser};
use bstr::ByteSlice;

use crate::file::File;
use crate::statement::Statement;
use crate::syntax::ImportSyntax;

/// Returns one statement for each binding of `text`, or `None` unless `text` consists of imports in `language`.
pub fn parse_requests(language: &'static Language, syntax: &dyn ImportSyntax, text: &str) -> Option<Vec<Statement>> {
    let text = syntax.complete_statement(text.trim()).into_bytes();
    let file = File::parse(&mut Parser::default(), language, text, syntax.get_statement_reader()).ok()??;
    // A condition or an attribute around a statement would be lost.
    let is_import = |node: Node<'_>| {
        let is_same = |it: &Statement| {
            it.node == node.id() || (node.kind() == "import_declaration" && node.span().contains(it.span))
        };
        file.statements.iter().any(is_same)
    };
    let mut children = file.tree.root().code_children().filter(|child| child.is_named());
    if file.tree.has_errors() || file.statements.is_empty() || !children.all(is_import) {
        return None;
    }
    let mut requests = Vec::new();
    for statement in &file.statements {
        let typed_text = statement.span.slice(&file.text).to_str_lossy().into_owned();
        let template = Statement { typed_text, span: Span::default(), bindings: Vec::new(), ..statement.clone() };
        for binding in &statement.bindings {
            // `import a, b` has more than one module.
            let module = if binding.member.is_empty() { &binding.module } else { &statement.module };
            if module.is_empty() {
                return None;
            }
            requests.push(Statement { module: module.clone(), bindings: vec![binding.clone()], ..template.clone() });
        }
    }
    Some(requests)
}
