//! Parses the description of a standard library. `docs/adding-a-language.md` documents the format.

use ast_find_grammars::{Language, Resolver};

use crate::builder::Builder;
use crate::model::{DeclarationKind, Expression, ExpressionId, ScopeId, ScopeKind};
use crate::symbols::Symbols;
use crate::type_text::TypeParser;

/// Returns the symbols of the standard library of `language`.
pub fn load_library(language: &Language) -> Symbols {
    parse_library(match language.modules.resolver {
        Some(Resolver::Ecma) => include_str!("../library/ecma.txt"),
        Some(Resolver::Go) => include_str!("../library/go.txt"),
        Some(Resolver::Java) => include_str!("../library/java.txt"),
        Some(Resolver::Python) => include_str!("../library/python.txt"),
        Some(Resolver::Rust) => include_str!("../library/rust.txt"),
        None => "",
    })
}

/// Returns the symbols of the description `text`. Each `module` line declares one module for each of its paths in the
/// top-level scope, which also imports all their members.
fn parse_library(text: &str) -> Symbols {
    let mut builder = Builder::new(text.as_bytes());
    let mut parser = TypeParser {
        builder: &mut builder,
        offset: 0,
        end: 0,
        apply_type: |builder, path, _, arguments| builder.add_type(path, arguments),
        this_type: ExpressionId::UNKNOWN,
    };
    let (mut module_scope, mut member_scope) = (ScopeId::default(), ScopeId::default());
    for line in text.split_inclusive('\n') {
        (parser.offset, parser.end) = (parser.end, parser.end + line.len());
        if line.trim().is_empty() || line.starts_with('#') {
            continue;
        }
        if line.starts_with(' ') {
            parse_members(&mut parser, member_scope);
        } else if let Some(paths) = line.strip_prefix("module ") {
            module_scope = declare_module(parser.builder, paths);
            continue;
        } else {
            parser.builder.scope = module_scope;
            if parser.accept("type ") {
                member_scope = parse_type_header(&mut parser);
            } else {
                parse_members(&mut parser, module_scope);
            }
        }
        debug_assert_eq!(parser.peek(), None, "unparsed text in the library description: {line}");
    }
    builder.finish()
}

fn declare_module(builder: &mut Builder<'_>, paths: &str) -> ScopeId {
    builder.scope = ScopeId::default();
    let scope = builder.add_scope(ScopeKind::Module, None);
    let value = builder.add(Expression::Namespace(scope));
    builder.add_wildcard(ScopeId::default(), value);
    for path in paths.split_whitespace() {
        let module = builder.declare_text(ScopeId::default(), DeclarationKind::Module, path, 0);
        (builder.symbols[module].value, builder.symbols[module].body) = (value, Some(scope));
        builder.symbols[scope].owner.get_or_insert(module);
    }
    scope
}

/// Parses `Name<Parameters>: Supertypes` or `Name<Parameters> = Type`, and returns the scope of the members.
fn parse_type_header(parser: &mut TypeParser<'_, '_>) -> ScopeId {
    let (name, offset) = parser.parse_word();
    let declaration = parser.builder.declare_text(parser.builder.scope, DeclarationKind::Interface, name, offset);
    parser.builder.enter_block();
    let type_parameters = parser.parse_type_parameters();
    parser.builder.symbols[declaration].type_parameters = parser.builder.add_declarations(&type_parameters);
    if parser.accept("=") {
        parser.builder.symbols[declaration].kind = DeclarationKind::TypeAlias;
        parser.builder.symbols[declaration].declared_type = parser.parse_type();
    }
    let mut supertypes = Vec::new();
    while parser.accept(":") || parser.accept(",") {
        supertypes.push(parser.parse_type());
    }
    parser.builder.symbols[declaration].supertypes = parser.builder.add_list(&supertypes);
    parser.this_type = parser.builder.add(Expression::This(declaration));
    parser.builder.add_body(declaration)
}

/// Parses `name name ...: Type`. The type is optional.
fn parse_members(parser: &mut TypeParser<'_, '_>, scope: ScopeId) {
    let names: Vec<_> =
        std::iter::repeat_with(|| parser.parse_word()).take_while(|(name, _)| !name.is_empty()).collect();
    let declared_type = if parser.accept(":") { parser.parse_type() } else { ExpressionId::UNKNOWN };
    for (name, offset) in names {
        let member = parser.builder.declare_text(scope, DeclarationKind::Variable, name, offset);
        parser.builder.symbols[member].declared_type = declared_type;
    }
}
