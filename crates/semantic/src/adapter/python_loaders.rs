//! The Python functions that load or locate a module by name.

use ast_find_source::is_word_byte;
use ast_find_syntax::ImportForm;

use super::{LoadedModule, LoaderCall, LoaderSyntax, parse_plain_string};

pub(super) static SYNTAX: LoaderSyntax = LoaderSyntax {
    classify_call,
    find_variable_target: |name| (name == "import_module").then_some("importlib.import_module"),
    find_result_target: |_| None,
    extract_comment_imports: |_, _| Vec::new(),
};

fn classify_call(call: &LoaderCall<'_>) -> Option<LoadedModule> {
    // A name without a qualifier comes from a wildcard import.
    let form = match call.path {
        _ if call.is_local => return None,
        "importlib.import_module" | "import_module" | "pytest.importorskip" => ImportForm::Runtime,
        "__import__" | "builtins.__import__" | "importlib.__import__" => ImportForm::Runtime,
        "importlib.util.find_spec" => ImportForm::Resolve,
        _ => return None,
    };
    let module = find_string_argument(call, 0, &["name", "modname"]).map(|name| {
        match find_string_argument(call, 1, &["package"]) {
            Some(package) if name.starts_with('.') && !name.starts_with("..") => package + name.trim_end_matches('.'),
            _ => name,
        }
    });
    Some((form, module))
}

/// Returns the value of the argument at `position` or with one of `keywords`, if it is a string literal.
fn find_string_argument(call: &LoaderCall<'_>, position: usize, keywords: &[&str]) -> Option<String> {
    let value = call.arguments.iter().enumerate().find_map(|(index, argument)| {
        let text = argument.slice(call.source);
        let (word, rest) = text.split_at(text.iter().take_while(|&&byte| is_word_byte(byte)).count());
        match rest.trim_ascii_start().strip_prefix(b"=") {
            Some(value) => keywords.iter().any(|keyword| keyword.as_bytes() == word).then(|| value.trim_ascii_start()),
            None => (index == position).then_some(text),
        }
    })?;
    let literal = match value {
        [b'r' | b'R' | b'u' | b'U', literal @ ..] => literal,
        [b'f' | b'F', literal @ ..] if !literal.contains(&b'{') => literal,
        _ => value,
    };
    parse_plain_string(literal)
}
