//! Converts YAML to a JSON `Value` from parser events. Loading a document could expand aliases without bound.

use rustc_hash::FxHashMap;
use serde_json::Value;
use yaml_rust2::parser::{Event, Parser};

const MAX_DEPTH: usize = 64;
/// An alias of a longer scalar, or of a collection, is null.
const MAX_ALIASED_BYTES: usize = 256;

/// Parses the first document in `text`. Every scalar is a string.
pub fn parse_yaml(text: &str) -> Result<Value, String> {
    let mut parser = Parser::new_from_str(text);
    // The items of each open collection. A mapping's keys and values alternate.
    let mut stack: Vec<Vec<Value>> = Vec::new();
    let mut anchors = FxHashMap::default();
    loop {
        let value = match parser.next_token().map_err(|error| error.to_string())?.0 {
            Event::StreamEnd => return Ok(Value::Null),
            Event::SequenceStart(..) | Event::MappingStart(..) if stack.len() == MAX_DEPTH => {
                return Err(format!("nesting exceeds the limit of {MAX_DEPTH} levels"));
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                stack.push(Vec::new());
                continue;
            }
            Event::SequenceEnd => Value::Array(stack.pop().unwrap_or_default()),
            Event::MappingEnd => {
                let mut items = stack.pop().unwrap_or_default().into_iter();
                let entries = std::iter::from_fn(|| Some((items.next()?, items.next()?)));
                entries.filter_map(|(key, value)| Some((key.as_str()?.to_owned(), value))).collect()
            }
            Event::Scalar(scalar, _, anchor, _) => {
                if anchor != 0 && scalar.len() <= MAX_ALIASED_BYTES {
                    anchors.insert(anchor, scalar.clone());
                }
                Value::String(scalar)
            }
            Event::Alias(anchor) => anchors.get(&anchor).cloned().into(),
            _ => continue,
        };
        match stack.last_mut() {
            Some(items) => items.push(value),
            None => return Ok(value),
        }
    }
}
