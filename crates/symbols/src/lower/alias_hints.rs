//! Tells from the text around a name whether it can declare or use an alias, so that most files need no parse. Each test
//! may accept too much, never too little.

use ast_find_grammars::{Language, Resolver};
use ast_find_source::is_identifier_byte;
use bstr::ByteSlice;

/// What the occurrence of a name can contribute to the aliases of that name.
#[derive(Debug, PartialEq, Eq)]
pub enum AliasHint<'a> {
    Nothing,
    /// It may declare this alias, and no other.
    Declares(&'a [u8]),
    /// Only the symbols of the file can tell.
    Undetermined,
}

/// Splits `code` into the trimmed text before the word at `offset`, that word, and the trimmed text after it.
fn split_at_word(code: &[u8], offset: usize) -> [&[u8]; 3] {
    let count_word_bytes =
        |bytes: &mut dyn Iterator<Item = &u8>| bytes.take_while(|&&it| is_identifier_byte(it)).count();
    let start = offset - count_word_bytes(&mut code[..offset].iter().rev());
    let end = offset + count_word_bytes(&mut code[offset..].iter());
    [code[..start].trim_ascii_end(), &code[start..end], code[end..].trim_ascii_start()]
}

/// Classifies the name at `offset` in `code`.
pub fn classify_occurrence<'a>(language: &Language, code: &'a [u8], offset: usize) -> AliasHint<'a> {
    let [before, name, after] = split_at_word(code, offset);
    let [_, next_word, after_next_word] = split_at_word(after, 0);
    let is_called = after.starts_with(b"(");
    let may_be_type = name.first().is_some_and(|byte| !byte.is_ascii_lowercase());
    let is_undetermined = match language.modules.resolver {
        Some(Resolver::Python) if next_word == b"as" => match split_at_word(after_next_word, 0)[1] {
            b"" => true,
            alias => return AliasHint::Declares(alias),
        },
        Some(Resolver::Python) => {
            let has_qualifier = before.ends_with(b".");
            let before_path =
                before.trim_end_with(|it| has_qualifier && (it == '.' || it == '_' || it.is_alphanumeric()));
            let is_assigned =
                before_path.trim_end_with(|it| it.is_whitespace() || it == '(' || it == '\\').ends_with(b"=");
            let ends_value = after.first().is_none_or(|byte| !b"([.,=".contains(byte));
            after.starts_with(b"\\") || (is_assigned && ends_value)
        }
        Some(Resolver::Ecma) => !is_called || before.ends_with(b"function") || before.ends_with(b"*"),
        // Only a constructor has other names: `this` and `super`.
        Some(Resolver::Java) => may_be_type,
        // Only a package has other names, which an import gives to its path.
        Some(Resolver::Go) => after.first().is_some_and(|byte| b"\"`/".contains(byte)),
        // In its own items, a type is also `Self`.
        Some(Resolver::Rust) => next_word == b"as" || after.starts_with(b"::{") || may_be_type,
        None => false,
    };
    if is_undetermined { AliasHint::Undetermined } else { AliasHint::Nothing }
}

/// Returns the offsets among `offsets`, those of an alias that another file declares, at which `code` may import that
/// alias. Returns `None` if the language has no cheap test for this.
pub fn select_possible_imports(language: &Language, code: &[u8], mut offsets: Vec<u32>) -> Option<Vec<u32>> {
    if language.modules.resolver != Some(Resolver::Python) {
        return None;
    }
    let has_wildcard =
        || memchr::memmem::find_iter(code, "import").any(|it| split_at_word(code, it)[2].starts_with(b"*"));
    let has_wildcard = std::cell::LazyCell::new(has_wildcard);
    offsets.retain(|&offset| {
        let [before, name, _] = split_at_word(code, offset as usize);
        let may_be_listed = before.last().is_some_and(|byte| b",(\\".contains(byte)) || is_after_comment(before);
        let rest_of_line = code[offset as usize..].iter().take_while(|byte| !b"\n#;".contains(byte));
        let may_end_import = || !rest_of_line.clone().any(|byte| b"=:([{'\"".contains(byte));
        (before.ends_with(b".") && !before.ends_with(b".."))
            || before.ends_with(b"import")
            || (may_be_listed && may_end_import() && is_in_import_list(before))
            || (!name.starts_with(b"_") && *has_wildcard)
    });
    Some(offsets)
}

fn is_after_comment(before: &[u8]) -> bool {
    before.iter().rev().take_while(|&&byte| byte != b'\n').any(|&byte| byte == b'#')
}

/// Returns whether `before` may end inside the names of a Python `import`, which contain no operator or quote.
fn is_in_import_list(before: &[u8]) -> bool {
    for line in before.rsplit(|&byte| byte == b'\n') {
        let line = &line[..memchr::memchr(b'#', line).unwrap_or(line.len())];
        if memchr::memmem::find(line, b"import").is_some() {
            return true;
        }
        if line.iter().any(|byte| b"=:()[]{}'\"".contains(byte)) {
            break;
        }
    }
    false
}

#[test]
fn classifies_python_occurrences() {
    let python = ast_find_grammars::detect_by_file_name(b"a.py").unwrap();
    let classify = |code: &'static str| classify_occurrence(python, code.as_bytes(), code.find("get").unwrap());
    assert_eq!(classify("from a import get as fetch"), AliasHint::Declares(b"fetch"));
    for code in ["fetch = get", "fetch = a.b.get\nx = 1", "fetch = (\n    get\n)", "from a import get \\\n as b"] {
        assert_eq!(classify(code), AliasHint::Undetermined, "{code}");
    }
    for code in ["x = get(1)", "x = y\nfor get in z: pass", "from a import get", "def get(): pass"] {
        assert_eq!(classify(code), AliasHint::Nothing, "{code}");
    }
}
