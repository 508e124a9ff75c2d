//! Parses JSON patches, including the non-canonical variants that models send.

use ast_find_source::{Code, Diagnostic, Source};
use bstr::ByteSlice;
use serde_json::{Deserializer, Value};

use crate::{Block, read_patch};

const PATH_KEYS: &[&str] = &["path", "file_path", "filePath"];
const OLD_TEXT_KEYS: &[&str] = &["oldText", "old_text", "old_string", "oldString"];
const NEW_TEXT_KEYS: &[&str] = &["newText", "new_text", "new_string", "newString"];
const REPLACE_ALL_KEYS: &[&str] = &["replaceAll", "replace_all"];

/// Parses `{"path", "edits": [{"oldText", "newText", "replaceAll"}]}`, or an array or a stream of such objects.
///
/// `edits` may be a single object or a JSON-encoded string, an edit's fields may be siblings of `path`, and a `patch`
/// field contains text for [`read_patch`].
pub fn read_json_patch(patch: &[u8]) -> Result<Vec<Block>, Diagnostic> {
    let patch = Source::decode(patch.to_vec());
    let mut blocks = Vec::new();
    for value in Deserializer::from_slice(patch.text()).into_iter() {
        for file in as_elements(&value.map_err(convert_json_error)?) {
            read_file_entry(file, &mut blocks)?;
        }
    }
    if blocks.is_empty() { Err(build_malformed_error("the patch has no edit")) } else { Ok(blocks) }
}

fn read_file_entry(file: &Value, blocks: &mut Vec<Block>) -> Result<(), Diagnostic> {
    let initial_count = blocks.len();
    let path = get_string(file, PATH_KEYS)?;
    if let Some(patch) = get_string(file, &["patch"])? {
        let patch = path.map_or_else(|| patch.to_owned(), |path| format!("`{path}`\n{patch}"));
        let patch_blocks = read_patch(patch.as_bytes())?;
        blocks.extend(patch_blocks.into_iter().map(|block| Block { number: initial_count + block.number, ..block }));
    }
    let parsed;
    let edits = match get_field(file, &["edits"])? {
        Some(Value::String(json)) => {
            parsed = serde_json::from_str(json).map_err(convert_json_error)?;
            as_elements(&parsed)
        }
        edits => edits.map(as_elements).unwrap_or_default(),
    };
    let inline = get_field(file, OLD_TEXT_KEYS)?.or(get_field(file, NEW_TEXT_KEYS)?).map(|_| file);
    for edit in edits.iter().chain(inline) {
        let number = blocks.len() + 1;
        blocks.push(read_edit(edit, file, number).map_err(|error| error.with_block(number))?);
    }
    if blocks.len() == initial_count { Err(build_malformed_error("an entry of the patch has no edit")) } else { Ok(()) }
}

fn read_edit(edit: &Value, file: &Value, number: usize) -> Result<Block, Diagnostic> {
    let path = get_string(edit, PATH_KEYS)?.or(get_string(file, PATH_KEYS)?).filter(|path| !path.is_empty());
    let path =
        path.ok_or_else(|| Diagnostic::error(Code::MissingPath, "missing path; add \"path\" next to \"edits\""))?;
    let get_required = |names: &[&str]| {
        get_string(edit, names)?.ok_or_else(|| build_malformed_error(&format!("missing {:?}", names[0])))
    };
    let (old, new) = (get_required(OLD_TEXT_KEYS)?, get_required(NEW_TEXT_KEYS)?);
    let replace_all = match get_field(edit, REPLACE_ALL_KEYS)?.or(get_field(file, REPLACE_ALL_KEYS)?) {
        Some(value) => value.as_bool().ok_or_else(|| build_malformed_error("\"replaceAll\" is not a boolean"))?,
        None => false,
    };
    let normalize_line_endings = |text: &str| text.as_bytes().replace("\r\n", "\n");
    // A new file has no existing line ending style, so keep the line endings of `new`.
    let replace = if old.is_empty() { new.into() } else { normalize_line_endings(new) };
    let search = normalize_line_endings(old);
    Ok(Block { number, path: path.into(), ambiguous_path: None, search, replace, replace_all, by_lines: false })
}

fn as_elements(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn get_field<'a>(object: &'a Value, names: &[&str]) -> Result<Option<&'a Value>, Diagnostic> {
    let mut values = names.iter().filter_map(|name| object.get(name)).filter(|value| !value.is_null());
    let first = values.next();
    if values.any(|other| Some(other) != first) {
        let message = format!("{:?} and its alias have different values; send only one of the keys", names[0]);
        return Err(Diagnostic::error(Code::AmbiguousPatch, message));
    }
    Ok(first)
}

fn get_string<'a>(object: &'a Value, names: &[&str]) -> Result<Option<&'a str>, Diagnostic> {
    let not_string = || build_malformed_error(&format!("{:?} is not a string", names[0]));
    get_field(object, names)?.map(|value| value.as_str().ok_or_else(not_string)).transpose()
}

fn convert_json_error(error: serde_json::Error) -> Diagnostic {
    if error.is_eof() {
        return Diagnostic::error(
            Code::TruncatedPatch,
            format!("the JSON is truncated ({error}); resend the complete patch"),
        );
    }
    build_malformed_error(&format!("invalid JSON ({error})"))
}

fn build_malformed_error(reason: &str) -> Diagnostic {
    let expected_format = r#"{"path": "FILE", "edits": [{"oldText": "...", "newText": "..."}]}"#;
    Diagnostic::error(Code::MalformedPatch, format!("{reason}; send {expected_format}"))
}
