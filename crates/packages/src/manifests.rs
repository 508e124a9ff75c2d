//! Reads and parses manifests. An unreadable manifest is treated as empty, and its error is recorded for reporting.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use ast_find_source::Source;
use configparser::ini::Ini;
use serde_json::Value;

use crate::yaml::parse_yaml;

const MAX_MANIFEST_BYTES: u64 = 8 << 20;

/// Manifest readers. Each returns `None` if the file does not exist.
#[derive(Default)]
pub struct Manifests {
    errors: Mutex<BTreeMap<PathBuf, String>>,
}

impl Manifests {
    /// Returns the errors recorded so far, keyed by manifest path.
    pub fn collect_errors(&self) -> BTreeMap<PathBuf, String> {
        self.errors.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Returns the error that reading `path` has recorded.
    pub fn find_error(&self, path: &Path) -> Option<String> {
        self.errors.lock().unwrap_or_else(PoisonError::into_inner).get(path).cloned()
    }

    /// Reads `path` and calls `parse` on its text. A blank file yields `T::default()` without recording an error.
    pub fn parse_file<T: Default, E: ToString>(
        &self,
        path: &Path,
        parse: impl FnOnce(String) -> Result<T, E>,
    ) -> Option<T> {
        // Accept only regular files: opening a named pipe would block indefinitely.
        let size = fs::metadata(path).ok().filter(fs::Metadata::is_file)?.len();
        let read = || {
            if size > MAX_MANIFEST_BYTES {
                return Err(format!("size of {size} bytes exceeds the limit of {} MiB", MAX_MANIFEST_BYTES >> 20));
            }
            let source = Source::decode(fs::read(path).map_err(|error| error.to_string())?);
            let text = String::from_utf8_lossy(source.text()).into_owned();
            if text.trim().is_empty() { Ok(T::default()) } else { parse(text).map_err(|error| error.to_string()) }
        };
        Some(read().unwrap_or_else(|error| {
            self.errors.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned(), error);
            T::default()
        }))
    }

    pub fn read_text(&self, path: &Path) -> Option<String> {
        self.parse_file(path, Ok::<_, String>)
    }

    /// Parses JSON, allowing comments and trailing commas.
    pub fn read_json(&self, path: &Path) -> Option<Value> {
        self.parse_file(path, |mut text| {
            json_strip_comments::strip(&mut text).map_err(serde_json::Error::io)?;
            serde_json::from_str(&text)
        })
    }

    /// Parses TOML into a JSON `Value`, so that indexing by a missing key yields null.
    pub fn read_toml(&self, path: &Path) -> Option<Value> {
        self.parse_file(path, |text| toml::from_str(&text).map_err(|error| error.message().to_owned()))
    }

    pub fn read_yaml(&self, path: &Path) -> Option<Value> {
        self.parse_file(path, |text| parse_yaml(&text))
    }

    /// Parses INI into a JSON `Value`. As in Python's `configparser`, an indented line continues the previous value.
    pub fn read_ini(&self, path: &Path) -> Option<Value> {
        self.parse_file(path, |text| {
            let mut ini = Ini::new();
            ini.set_multiline(true);
            serde_json::to_value(ini.read(text)?).map_err(|error| error.to_string())
        })
    }
}

/// Returns the entries of `value`, or an empty iterator if `value` is not an object.
pub fn iter_entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// Returns the elements of `value` if it is an array, or else `value` as a one-element slice.
pub fn as_elements(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// Yields `value` if it is a string, or its string elements if it is an array.
pub fn iter_strings(value: &Value) -> impl Iterator<Item = &str> {
    as_elements(value).iter().filter_map(|element| element.as_str())
}

/// Calls `visit` with each string in `value`, and with each key if `includes_keys` is set.
pub fn visit_strings(value: &Value, includes_keys: bool, visit: &mut impl FnMut(&str)) {
    match value {
        Value::String(text) => visit(text),
        Value::Array(elements) => elements.iter().for_each(|element| visit_strings(element, includes_keys, visit)),
        _ => {
            for (key, value) in iter_entries(value) {
                if includes_keys {
                    visit(key);
                }
                visit_strings(value, includes_keys, visit);
            }
        }
    }
}
