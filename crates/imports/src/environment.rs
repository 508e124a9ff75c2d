//! The files around a changed file: manifests, formatter settings and the other files of its module.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ast_find_packages::{ImportResolver, Memo, Origin, is_repository_root};
use ast_find_source::{Source, is_word_char};
use bstr::ByteSlice;

/// The text of the settings files that apply to a directory, nearest first.
#[derive(Clone, Default)]
pub struct Settings(Arc<Vec<Arc<str>>>);

/// The settings of each directory, for one list of file names.
#[derive(Default)]
pub struct SettingsCache(Memo<Settings>);

pub struct Environment<'a> {
    /// The absolute path of the changed file.
    pub path: &'a Path,
    pub resolver: ImportResolver<'a>,
    pub settings: Settings,
}

/// Returns the decoded text of the regular file at `path`.
pub fn read_source(path: &Path) -> Option<Source> {
    path.is_file().then(|| std::fs::read(path).ok()).flatten().map(Source::decode)
}

/// Returns the paths of the entries of `directory`, or none if it cannot be read.
pub fn list_directory(directory: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path())
}

impl SettingsCache {
    /// Reads the files named `file_names` in `directory` and its ancestors, up to the root of the repository.
    pub fn load_settings(&self, directory: &Path, file_names: &[&str]) -> Settings {
        self.0.get_or_compute(directory, || {
            let sources = file_names.iter().filter_map(|name| read_source(&directory.join(name)));
            let mut texts: Vec<Arc<str>> = sources.map(|source| source.text().to_str_lossy().into()).collect();
            if let Some(parent) = directory.parent()
                && !is_repository_root(directory)
            {
                texts.extend_from_slice(&self.load_settings(parent, file_names).0);
            }
            Settings(Arc::new(texts))
        })
    }
}

impl Settings {
    /// Returns the text after the first assignment to one of `keys`. Formatters accept their settings as TOML, INI,
    /// YAML, JSON or JavaScript, which all have the form `key = value` or `key: value`.
    fn find_value(&self, keys: &[&str]) -> Option<&str> {
        fn parse_assignment<'t>(text: &'t str, start: usize, key: &str) -> Option<&'t str> {
            let before = text[..start].trim_end_matches([' ', '\t', '"', '\'']);
            let after = text[start + key.len()..].trim_start_matches([' ', '\t', '"', '\'']);
            let is_key = before.is_empty() || before.ends_with(['\n', '{', ',', '.']);
            if is_key { after.strip_prefix(['=', ':']).map(str::trim_start) } else { None }
        }
        self.0.iter().find_map(|text| {
            keys.iter().find_map(|key| text.match_indices(key).find_map(|(at, _)| parse_assignment(text, at, key)))
        })
    }

    pub fn find_word(&self, keys: &[&str]) -> Option<&str> {
        self.find_value(keys)?.trim_start_matches(['"', '\'']).split(|c| !is_word_char(c)).next()
    }

    pub fn find_number(&self, keys: &[&str]) -> Option<usize> {
        self.find_word(keys)?.parse().ok()
    }

    pub fn find_flag(&self, keys: &[&str]) -> Option<bool> {
        self.find_word(keys)?.to_ascii_lowercase().parse().ok()
    }

    /// Returns whether the list that is assigned to one of `keys` contains `item`.
    pub fn has_list_item(&self, keys: &[&str], item: &str) -> bool {
        let list =
            self.find_value(keys).and_then(|rest| rest.split(if rest.starts_with('[') { ']' } else { '\n' }).next());
        list.is_some_and(|list| list.split(|c| !is_word_char(c) && c != '.').any(|word| word == item))
    }
}

impl Environment<'_> {
    pub fn find_origin(&self, module: &str) -> Origin {
        self.resolver.resolve(module).origin
    }

    pub fn directory(&self) -> &Path {
        self.path.parent().unwrap_or(self.path)
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        self.path.extension().is_some_and(|actual| actual.eq_ignore_ascii_case(extension))
    }
}
