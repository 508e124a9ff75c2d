//! Java's imports, formatted as google-java-format does unless the file has other groups.

use ast_find_edit::Edit;
use ast_find_syntax::Node;
use bstr::ByteSlice;

use crate::file::{File, StatementReader};
use crate::lines::iter_word_offsets;
use crate::placement::{Arrangement, insert_first_statement, insert_statement};
use crate::section::{Section, split_into_groups};
use crate::statement::{Binding, Form, Statement, WILDCARD, find_child, iter_named_children, join_tokens};
use crate::syntax::{Availability, ImportSyntax, UnusedBinding};
use crate::uses::is_member_name;

pub struct Java;

/// The Javadoc tags that are followed by a reference.
const REFERENCE_TAGS: [&str; 6] = ["@link", "@linkplain", "@value", "@see", "@throws", "@exception"];

fn read_statement(node: Node<'_>, code: &[u8]) -> Option<Statement> {
    if node.kind() != "import_declaration" || node.text(code).fields().nth(1) == Some(b"module") {
        return None;
    }
    let path = iter_named_children(node).map(|child| join_tokens(child, code)).collect::<Vec<_>>().join(".");
    let (module, member) = path.rsplit_once('.')?;
    let binding = Binding::new(node.span(), module, member, "", member.trim_start_matches(WILDCARD));
    let form = if find_child(node, "static").is_some() { Form::Static } else { Form::Plain };
    Some(Statement::new(node, form, path.clone(), vec![binding]))
}

fn is_referenced_in_javadoc(file: &File, name: &str) -> bool {
    let is_reference = |comment: &[u8], start: usize| {
        let Some(tag_start) = comment[..start].rfind_byte(b'@') else { return false };
        let mut words = comment[tag_start..start].fields().filter(|word| *word != b"*");
        let is_reference_tag = words.next().is_some_and(|word| REFERENCE_TAGS.iter().any(|tag| word == tag.as_bytes()));
        let reference = words.collect::<Vec<_>>().concat();
        let is_parameter = reference.contains(&b'(') && !reference.contains(&b')');
        is_reference_tag && !is_member_name(comment, start) && (reference.is_empty() || is_parameter)
    };
    let mut comments =
        file.iter_comments().filter(|comment| comment.starts_with(b"/**") || comment.starts_with(b"///"));
    comments.any(|comment| iter_word_offsets(comment, name).any(|start| is_reference(comment, start)))
}

impl ImportSyntax for Java {
    fn get_statement_reader(&self) -> StatementReader {
        read_statement
    }

    fn complete_statement(&self, statement: &str) -> String {
        format!("{};\n", statement.trim_end_matches(';'))
    }

    fn find_availability(&self, section: &Section<'_>, request: &Statement) -> Availability {
        let (file, module) = (section.file, &request.bindings[0].module);
        let is_wildcard = |statement: &Statement| {
            statement.form == request.form
                && statement.bindings[0].is_wildcard()
                && statement.bindings[0].module == *module
        };
        let is_own_package =
            request.form == Form::Plain && (module == "java.lang" || *module == file.load_facts().namespace);
        let class_name = section.environment.path.file_stem().unwrap_or_default().to_string_lossy();
        let is_own_member = *module == format!("{}.{class_name}", file.load_facts().namespace);
        match is_own_package || is_own_member || file.statements.iter().any(is_wildcard) {
            true => Availability::Implicit,
            false => Availability::Missing,
        }
    }

    fn can_refer_to_import(&self, node: Node<'_>, code: &[u8]) -> bool {
        let before = code[..node.span().start as usize].trim_ascii_end();
        let is_method_of_object = node.field() == Some("name")
            && node
                .parent()
                .is_some_and(|call| call.kind() == "method_invocation" && call.span().start < node.span().start);
        !is_method_of_object && !before.ends_with(b"::")
    }

    fn ignores_variables(&self, node: Node<'_>, code: &[u8]) -> bool {
        node.kind() == "type_identifier" || code[node.span().end as usize..].trim_ascii_start().starts_with(b"(")
    }

    fn has_implicit_use(&self, context: &UnusedBinding<'_>) -> bool {
        is_referenced_in_javadoc(context.file, &context.binding.local)
    }

    fn add_import(&self, section: &Section<'_>, request: &Statement) -> Vec<Edit> {
        let (file, statements) = (section.file, section.collect_statements());
        let code = format!("import {}{};", if request.form == Form::Static { "static " } else { "" }, request.module);
        let is_static = |statement: &Statement| statement.form == Form::Static;
        let is_standard =
            |statement: &Statement| statement.module.starts_with("java.") || statement.module.starts_with("javax.");
        let groups = split_into_groups(file, &statements);
        let separates_standard = groups.iter().filter(|group| !is_static(group[0])).count() > 1;
        let arrangement = Arrangement {
            categorize: &|it| if is_static(it) { 0 } else { 1 + u8::from(separates_standard && !is_standard(it)) },
            compare: &|a, b| (a.form, &a.module).cmp(&(b.form, &b.module)),
            separates_by_default: true,
            appends_if_unsorted: false,
        };
        vec![insert_statement(file, &statements, request, &code, &arrangement).unwrap_or_else(|| {
            let next = section.iter_children().find(|child| child.kind() != "package_declaration");
            insert_first_statement(file, section.bounds, next, &code, 1)
        })]
    }
}
