//! `--count-by`: counts matches per value of a field.

use ast_find_engine::FileMatches;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::record::RecordLayout;
use super::safe;

/// Match counts, keyed by the serialized record that contains only the counted field.
#[derive(Default)]
pub struct ValueCounts(FxHashMap<Vec<u8>, u64>);

impl ValueCounts {
    pub fn from_matches(file: &FileMatches<'_>, layout: &RecordLayout) -> ValueCounts {
        let (mut value_counts, mut records) = (ValueCounts::default(), layout.create_writer(file));
        for matched in file.iter() {
            let mut record = Vec::new();
            records.write(&matched, &mut record);
            *value_counts.0.entry(record).or_default() += 1;
        }
        value_counts
    }

    pub fn merge(&mut self, other: ValueCounts) {
        for (record, count) in other.0 {
            *self.0.entry(record).or_default() += count;
        }
    }

    /// Renders the counts in descending order. List items are counted individually; a missing `field` counts as null.
    pub fn render(self, field: &str, ndjson: bool) -> Vec<u8> {
        let mut counts: FxHashMap<Value, u64> = FxHashMap::default();
        for (record, count) in self.0 {
            let mut value: Value = serde_json::from_slice(&record).expect("each key is a valid JSON record");
            while let Value::Object(object) = value {
                value = object.into_values().next().unwrap_or_default();
            }
            for value in if let Value::Array(items) = value { items } else { vec![value] } {
                *counts.entry(value).or_default() += count;
            }
        }
        let label = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let mut rows: Vec<_> = counts.into_iter().collect();
        rows.sort_by_cached_key(|(value, count)| (std::cmp::Reverse(*count), label(value), value.is_null()));
        let render = |(value, count): (Value, u64)| match value {
            _ if ndjson => format!("{}\n", json!({"type": "count", "field": field, "value": value, "count": count})),
            Value::Null => format!("{count:>7} (none)\n"),
            _ => format!("{count:>7} {}\n", safe::escape_line(&label(&value))),
        };
        rows.into_iter().map(render).collect::<String>().into_bytes()
    }
}
