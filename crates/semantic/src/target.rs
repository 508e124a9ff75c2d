//! Expands the import alias at the root of a path to the fully qualified target.

use std::borrow::Cow;

use ast_find_grammars::Language;
use ast_find_source::{Source, Span};
use ast_find_syntax::ImportBase;

use crate::adapter;
use crate::facts::{Facts, Resolution, Root};

pub struct ResolvedPath<'a> {
    pub target: Cow<'a, str>,
    pub module: Option<Cow<'a, str>>,
    /// Whether `module` is inferred from `target` rather than written in an import.
    pub is_inferred: bool,
}

impl ResolvedPath<'_> {
    /// Returns the path that determines the package: what an import of `target` would have as its module.
    pub fn specifier(&self) -> Option<&str> {
        self.module.as_deref().map(|module| if self.is_inferred { &self.target } else { module })
    }
}

impl Facts {
    /// Resolves the path from `root` to offset `end`. Returns `None` if resolution would require type information.
    pub fn resolve_path<'a>(
        &'a self,
        language: &Language,
        source: &'a Source,
        root: Root,
        end: u32,
    ) -> Option<ResolvedPath<'a>> {
        let path_from = |start: u32| Facts::normalize_path(source.slice_lossy(Span::new(start.min(end), end)));
        let from_qualified_path = |target: Cow<'a, str>| {
            let module = adapter::infer_module_from_path(language, &target).map(|module| Cow::Owned(module.to_owned()));
            ResolvedPath { target, module, is_inferred: true }
        };
        let (import, start) = match root.resolution {
            Resolution::Unknown => return None,
            Resolution::Unbound => return Some(from_qualified_path(path_from(root.span.start))),
            Resolution::Grouped { group } => {
                let parts =
                    [self.group_prefixes.get(group as usize)?, language.names.separator, &path_from(root.span.start)];
                return Some(from_qualified_path(parts.concat().into()));
            }
            Resolution::ModuleName => {
                let target = path_from(root.span.start);
                return Some(ResolvedPath { module: Some(target.clone()), target, is_inferred: true });
            }
            Resolution::Module { import } => {
                let import = self.imports.get(import as usize)?;
                (import, import.module.as_deref()?)
            }
            Resolution::Imported { import, name } => {
                let import = self.imports.get(import as usize)?;
                (import, &import.names.get(name as usize)?.target[..])
            }
        };
        let suffix = path_from(root.span.end);
        let target = if suffix.is_empty() { Cow::Borrowed(start) } else { Cow::Owned([start, &suffix].concat()) };
        let mut module = import.module.as_deref()?;
        // `import a.b` and `import a.c` both declare `a`, so select the module that is the longest prefix of `target`.
        if module.len() > start.len() && module.starts_with(start) {
            let by_module = self.imports_by_module.get_or_init(|| {
                let mut indexes: Vec<usize> = (0..self.imports.len()).collect();
                indexes.sort_by_key(|&index| &self.imports[index].module);
                indexes
            });
            let module_at = |&index: &usize| self.imports[index].module.as_deref();
            let mut prefixes = target.rmatch_indices(language.names.separator).map(|(end, _)| Some(&target[..end]));
            let longest =
                prefixes.find_map(|prefix| by_module.binary_search_by(|index| module_at(index).cmp(&prefix)).ok());
            module = longest.and_then(|index| module_at(&by_module[index])).unwrap_or(start);
        }
        Some(ResolvedPath { target, module: Some(Cow::Borrowed(module)), is_inferred: false })
    }

    /// Returns `root` with each alternative resolution that a conditional import of the same name provides.
    pub fn iter_alternative_roots(&self, root: Root) -> impl Iterator<Item = Root> {
        let names = |import: u32| self.imports.get(import as usize).map_or(&[][..], |import| &import.names);
        let imported_name =
            if let Resolution::Imported { import, name } = root.resolution { Some((import, name)) } else { None };
        imported_name.into_iter().flat_map(move |(import, name)| {
            let local = names(import).get(name as usize).map(|name| &name.local);
            let pairs = &self.alternative_imports[self.alternative_imports.partition_point(|pair| pair.0 < import)..];
            pairs.iter().take_while(move |pair| pair.0 == import).filter_map(move |&(_, import)| {
                let name = names(import).iter().position(|name| Some(&name.local) == local)? as u32;
                Some(Root { resolution: Resolution::Imported { import, name }, ..root })
            })
        })
    }

    /// Returns the `(prefix, module)` of each wildcard import. Any `prefix` may qualify an unbound name.
    pub fn iter_wildcard_imports(&self) -> impl Iterator<Item = (&str, &str)> {
        self.imports.iter().filter_map(|import| {
            let wildcard = import.names.iter().find(|name| name.name == "*" && !name.target.is_empty())?;
            Some((&wildcard.target[..], import.module.as_deref()?))
        })
    }

    /// Returns whether an `import module` may provide the types of `package`. The packages that a module exports are
    /// not known, so it is assumed to export every package that starts with its first segment.
    pub fn may_import_package(&self, language: &Language, package: &str) -> bool {
        let modules = self.imports.iter().filter(|import| import.base == ImportBase::SearchPath);
        let mut first_segments = modules.filter_map(|import| import.module.as_deref()?.split('.').next());
        !language.prefilter.module_import_keyword.is_empty()
            && !package.contains(char::is_uppercase)
            && first_segments.any(|segment| package.starts_with(segment))
    }

    /// Strips whitespace, comments, `?`, `!`, parentheses, casts and type arguments from `path`, and
    /// converts `a["b"]` to `a.b`.
    pub fn normalize_path(path: Cow<'_, str>) -> Cow<'_, str> {
        if !path.bytes().any(|byte| byte <= b' ' || b"`?!&<()[/#\\".contains(&byte)) {
            return path;
        }
        let mut normalized = String::with_capacity(path.len());
        let (mut remaining, mut depth) = (&path[..], 0usize);
        while let Some(c) = remaining.chars().next() {
            if depth == 0 && [" as ", " satisfies "].iter().any(|keyword| remaining.starts_with(keyword)) {
                remaining = skip_to_closing_parenthesis(remaining);
                continue;
            }
            let comment_end = match remaining.as_bytes() {
                [b'/', b'*', ..] => Some("*/"),
                [b'/', b'/', ..] => Some("\n"),
                // `##` is C preprocessor token pasting, which forms a single name.
                [b'#', b'#', ..] if !path.contains('\n') => return path,
                [b'#', ..] if !normalized.ends_with(['.', 'r']) || remaining.starts_with("# ") => Some("\n"),
                _ => None,
            };
            remaining = match comment_end {
                Some(end) => remaining.split_once(end).map_or("", |(_, after)| after),
                None => &remaining[c.len_utf8()..],
            };
            match c {
                _ if comment_end.is_some() => {}
                '<' => {
                    normalized.truncate(normalized.trim_end_matches(':').len());
                    depth += 1;
                }
                '>' if depth > 0 => depth -= 1,
                // A trailing `?` or `!` is part of the name.
                '?' | '!' if remaining.is_empty() => normalized.push(c),
                '?' | '!' | '(' | ')' | '`' => {}
                '[' if depth == 0 && remaining.starts_with(['"', '\'']) => normalized.push('.'),
                '"' | '\'' if remaining.starts_with(']') => remaining = &remaining[1..],
                '"' | '\'' if normalized.ends_with('.') => {}
                '&' if remaining.starts_with('.') => {}
                '\\' if remaining.starts_with('\n') => {}
                _ if depth > 0 || c.is_whitespace() => {}
                _ => normalized.push(c),
            }
        }
        Cow::Owned(normalized)
    }
}

/// Returns the suffix of `code` that starts at the first unmatched `)`, or an empty string if there is none.
fn skip_to_closing_parenthesis(code: &str) -> &str {
    let mut depth = 0;
    let is_unmatched = |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth < 0
    };
    code.find(is_unmatched).map_or("", |offset| &code[offset..])
}
