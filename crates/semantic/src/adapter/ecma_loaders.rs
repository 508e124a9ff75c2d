//! The JavaScript functions, other than `require` and `import()`, that load, resolve or mock a module.

use ast_find_syntax::ImportForm;
use bstr::ByteSlice;

use super::{LoadedModule, LoaderCall, LoaderSyntax, ecma_comments, parse_plain_string};

pub(super) static SYNTAX: LoaderSyntax = LoaderSyntax {
    classify_call,
    find_variable_target: find_result_target,
    find_result_target,
    extract_comment_imports: ecma_comments::extract_imports,
};

/// The methods of `jest` and `vi` that take a module. Each is in the language table's `loader_names`.
const MOCK_METHODS: &str = "mock doMock unmock doUnmock dontMock deepUnmock setMock requireActual requireMock \
    importActual importMock createMockFromModule genMockFromModule unstable_mockModule unstable_unmockModule";

fn find_result_target(name: &str) -> Option<&'static str> {
    (name == "createRequire").then_some("require")
}

fn classify_call(call: &LoaderCall<'_>) -> Option<LoadedModule> {
    let mut segments = call.path.rsplit('.');
    let form = match (call.path, segments.next()?, segments.next()) {
        // `require` is a parameter in an AMD module.
        ("require.resolve" | "import.meta.resolve", ..) => ImportForm::Resolve,
        // `t.mock.module` of `node:test` starts with a parameter.
        (_, "module", Some("mock")) => ImportForm::Mock,
        _ if call.is_local => return None,
        ("require" | "module.require" | "require.main.require", ..) => ImportForm::Runtime,
        (_, method, Some("jest" | "vi" | "vitest")) if MOCK_METHODS.split(' ').any(|name| name == method) => {
            ImportForm::Mock
        }
        _ => return None,
    };
    let argument = call.arguments[0].slice(call.source);
    Some((
        form,
        if argument.starts_with(b"`") && argument.contains_str("${") { None } else { parse_plain_string(argument) },
    ))
}
