//! Spells the path of another file in the way that the path of a searched file is spelled.

use std::path::{Component, Path, PathBuf};

use ast_find_project::Document;

/// Each canonical ancestor directory of a searched file, innermost first, with its spelling.
pub(crate) struct PathSpelling(Vec<(PathBuf, PathBuf)>);

impl PathSpelling {
    pub fn new(document: &Document) -> PathSpelling {
        PathSpelling::from_paths(document.path(), document.absolute_path())
    }

    /// `path` is the spelling of the file at the canonical `absolute_path`.
    pub fn from_paths(path: &Path, absolute_path: &Path) -> PathSpelling {
        let mut spelling = path.parent().unwrap_or(Path::new("")).to_owned();
        let spell_ancestor = |directory: &Path| {
            let pair = (directory.to_owned(), spelling.clone());
            // The parent of a symbolic link is not the parent of its target.
            if matches!(spelling.components().next_back(), Some(Component::Normal(_))) && !spelling.is_symlink() {
                spelling.pop();
            } else if spelling == Path::new(".") {
                spelling = PathBuf::from("..");
            } else {
                spelling.push("..");
            }
            pair
        };
        PathSpelling(absolute_path.ancestors().skip(1).map(spell_ancestor).collect())
    }

    /// Spells the canonical `path`.
    pub fn spell_path(&self, path: &Path) -> PathBuf {
        let spelled = self.0.iter().find_map(|(directory, spelling)| {
            let suffix = path.strip_prefix(directory).ok()?;
            Some(if suffix.as_os_str().is_empty() { spelling.clone() } else { spelling.join(suffix) })
        });
        match spelled {
            Some(spelled) if spelled.as_os_str().is_empty() => PathBuf::from("."),
            Some(spelled) => spelled,
            None => path.to_owned(),
        }
    }
}
