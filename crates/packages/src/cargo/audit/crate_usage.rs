//! The names that start paths in one Rust file, and the names that the file binds. No I/O.

use ast_find_source::{Source, is_word_byte};
use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::lexer::Token::{self, Identifier, PathSeparator, Punctuation};
use super::lexer::tokenize;
use crate::audit::words::Words;
use crate::names::NameSet;

/// Names that start paths and are never dependencies.
static BUILT_IN_ROOTS: NameSet = NameSet::new(
    "crate self super std core alloc proc_macro test clippy rustfmt rustdoc diagnostic miri rust_analyzer bool char str
     f16 f32 f64 f128 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize",
);
/// Keywords that a path with a leading `::` can follow.
static KEYWORDS: NameSet =
    NameSet::new("use as in for impl dyn mut const let if else match return while where pub move");
/// Bounds the nesting of inline modules that is recorded for a `mod` item.
const MAX_MODULE_DEPTH: usize = 32;
/// Bounds the search for `#[macro_export]` before a macro.
const MAX_ATTRIBUTE_TOKENS: usize = 256;

#[derive(Default, Serialize, Deserialize)]
pub struct CrateUsage {
    /// The first occurrence of each name in each context.
    pub roots: Vec<PathRoot>,
    /// The modules, types and imports that the file declares in any scope.
    pub bound_names: Vec<String>,
    /// The aliases that `extern crate` declares.
    pub crate_aliases: Vec<String>,
    /// The first segment of each glob import, except those of an enum's variants or from the same file, and whether
    /// the import is of a prelude.
    pub globs: Vec<(String, bool)>,
    pub modules: Vec<ModuleFile>,
}

#[derive(Serialize, Deserialize)]
pub struct PathRoot {
    pub name: String,
    pub line: u32,
    pub context: Context,
    /// Whether the path is that of `use` or `extern crate`.
    pub is_import: bool,
    /// Whether the name also occurs on its own in a macro or after `fn`, from which a macro may generate a module.
    pub may_be_generated: bool,
}

/// In ascending order of uncertainty about whether the code is compiled.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Context {
    #[default]
    Unconditional,
    /// Under `#[cfg]`, or in a test or an attribute.
    Conditional,
    /// In the arguments of a macro, or in the definition of one that is not exported.
    MacroArgument,
    /// In the definition of an exported macro or in `quote!`, which another crate may expand.
    Template,
}

/// A file that a `mod` item or `include!` adds to the crate.
#[derive(Serialize, Deserialize)]
pub struct ModuleFile {
    /// The enclosing inline modules, each followed by `/`.
    pub directory: String,
    /// The name of the module, or the explicit path.
    pub name: String,
    pub is_explicit_path: bool,
    pub is_conditional: bool,
}

/// The state within one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Frame<'a> {
    context: Context,
    /// Whether an attribute makes the current item conditional.
    has_conditional_item: bool,
    is_attribute: bool,
    is_inner_attribute: bool,
    /// The name of the inline module that the brackets delimit.
    module: Option<&'a str>,
}

#[derive(Default)]
struct Extractor<'a> {
    tokens: &'a [(Token<'a>, u32)],
    frame: Frame<'a>,
    outer_frames: Vec<Frame<'a>>,
    inline_modules: Vec<&'a str>,
    /// The values of the `#[path]` attributes of the current item.
    explicit_paths: Vec<&'a [u8]>,
    /// The offset of the first occurrence of each name, context and import flag.
    roots: FxHashMap<(&'a str, Context, bool), u32>,
    bound_names: FxHashSet<&'a str>,
    /// The names that `mod a;` or an import from the standard library binds in the file's top-level scope.
    shadowing_names: FxHashSet<&'a str>,
    /// The roots that occur where `shadowing_names` do not apply.
    unshadowed_roots: FxHashSet<&'a str>,
    bare_names: FxHashSet<&'a str>,
    /// The macros that the file defines, which `use` can name without a path.
    macro_names: FxHashSet<&'a str>,
    usage: CrateUsage,
}

/// Adds the names that start paths in `text`, a string or a doc comment.
fn add_quoted_roots(words: &mut Words, text: &[u8]) {
    for offset in memchr::memmem::find_iter(text, "::") {
        let len = text[..offset].iter().rev().take_while(|&&byte| is_word_byte(byte)).count();
        if !text[..offset - len].ends_with(b"::") || text[..offset - len].ends_with(b" ::") {
            words.add_word(&text[offset - len..offset]);
        }
    }
    for prefix in ["extern crate ", " use "] {
        words.add_tokens_after(text, prefix);
    }
}

impl CrateUsage {
    /// Extracts the usage of `source`, and adds the crates that its strings and doc comments name to `words`.
    pub fn extract(source: &Source, words: &mut Words) -> CrateUsage {
        let tokens = tokenize(source.text(), |comment| {
            if comment.contains(&b':') || comment.contains(&b';') {
                add_quoted_roots(words, comment);
            }
        });
        let (mut extractor, mut index) = (Extractor { tokens: &tokens, ..Extractor::default() }, 0);
        while index < tokens.len() {
            if let (Token::String(content), _) = tokens[index]
                && content.contains(&b':')
            {
                add_quoted_roots(words, content);
            }
            index = extractor.visit_token(index);
        }
        let Extractor { mut usage, roots, bound_names, shadowing_names, unshadowed_roots, bare_names, .. } = extractor;
        for ((name, context, is_import), offset) in roots {
            if !shadowing_names.contains(name) || unshadowed_roots.contains(name) {
                let (line, may_be_generated) = (source.lines().find_line(offset), bare_names.contains(name));
                usage.roots.push(PathRoot { name: name.to_owned(), line, context, is_import, may_be_generated });
            }
        }
        // A macro can take the name of a crate as an argument. A single word is more likely a variable.
        bare_names.iter().filter(|name| name.contains('_')).for_each(|name| words.add_word(name));
        usage.bound_names = bound_names.into_iter().map(str::to_owned).collect();
        usage
    }
}

impl<'a> Extractor<'a> {
    /// Returns the token at `distance` from `index`, or a space outside the file.
    fn peek(&self, index: usize, distance: isize) -> Token<'a> {
        self.tokens.get(index.wrapping_add_signed(distance)).map_or(Punctuation(b' '), |(token, _)| *token)
    }

    fn context(&self) -> Context {
        self.frame.context.max(if self.frame.has_conditional_item { Context::Conditional } else { Context::default() })
    }

    /// Visits the token at `index`, and returns the index of the next one.
    fn visit_token(&mut self, index: usize) -> usize {
        match (self.peek(index, -1), self.peek(index, 0), self.peek(index, 1)) {
            (_, Punctuation(b'(' | b'[' | b'{'), _) => self.open_frame(index),
            (_, Punctuation(bracket @ (b')' | b']' | b'}')), _) => self.close_frame(bracket),
            (_, Punctuation(b';'), _) => self.end_item(),
            (_, Token::String(content), _) => self.visit_string(index, content),
            (Punctuation(b'$' | b'#' | b'.'), Identifier(_), _) if self.peek(index, -2) != Punctuation(b'.') => {}
            (_, Identifier("use"), Identifier(_) | PathSeparator | Punctuation(b'{')) => {
                return self.visit_use(index + 1);
            }
            (Identifier("extern"), Identifier("crate"), Identifier(name)) => {
                self.add_root(index + 1, name, true);
                self.unshadowed_roots.insert(name);
                if let (Identifier("as"), Identifier(alias)) = (self.peek(index, 2), self.peek(index, 3)) {
                    self.usage.crate_aliases.push(alias.to_owned());
                    self.bound_names.insert(alias);
                }
            }
            (Punctuation(b'!'), Identifier(name), _) if self.peek(index, -2) == Identifier("macro_rules") => {
                self.macro_names.insert(name);
            }
            (Identifier("mod"), Identifier(name), next) => self.visit_module(name, next == Punctuation(b';')),
            (Identifier("struct" | "enum" | "union" | "type" | "trait"), Identifier(name), _) => self.bind_name(name),
            (previous, Identifier(name), PathSeparator) if self.peek(index, 2) != Punctuation(b'<') => {
                let is_continuation = previous == PathSeparator
                    && match self.peek(index, -2) {
                        Identifier(word) => !KEYWORDS.contains(word),
                        // `>` ends type arguments if it touches the `::`, and is otherwise an arrow or an operator.
                        Punctuation(b'>' | b')') => self.tokens[index - 2].1 + 1 == self.tokens[index - 1].1,
                        _ => false,
                    };
                if !is_continuation {
                    self.add_root(index, name, false);
                }
            }
            (previous, Identifier(name), _) => {
                if self.frame.is_attribute && (name == "cfg" || name.contains("test") || name.contains("bench")) {
                    self.frame.has_conditional_item = true;
                }
                if previous == Identifier("fn")
                    || self.frame.context >= Context::MacroArgument
                    || self.frame.is_attribute
                {
                    self.bare_names.insert(name);
                }
            }
            _ => {}
        }
        index + 1
    }

    fn bind_name(&mut self, name: &'a str) {
        if !name.starts_with(char::is_uppercase) {
            self.bound_names.insert(name);
        }
    }

    fn add_root(&mut self, index: usize, name: &'a str, is_import: bool) {
        let is_own_macro = self.macro_names.contains(name) && self.peek(index, 1) != PathSeparator;
        if !BUILT_IN_ROOTS.contains(name) && !is_own_macro {
            self.roots.entry((name, self.context(), is_import)).or_insert(self.tokens[index].1);
            if !self.inline_modules.is_empty() || self.peek(index, -1) == PathSeparator {
                self.unshadowed_roots.insert(name);
            }
        }
    }

    fn open_frame(&mut self, index: usize) {
        let mut frame = Frame { context: self.context(), is_attribute: self.frame.is_attribute, ..Frame::default() };
        let context = match (self.peek(index, -3), self.peek(index, -2), self.peek(index, -1)) {
            (_, _, Punctuation(b'#')) | (_, Punctuation(b'#'), Punctuation(b'!'))
                if self.peek(index, 0) == Punctuation(b'[') =>
            {
                (frame.is_attribute, frame.is_inner_attribute) = (true, self.peek(index, -1) == Punctuation(b'!'));
                Context::Conditional
            }
            (Identifier("macro_rules"), Punctuation(b'!'), _) => {
                let attributes =
                    self.tokens[..index].iter().rev().take_while(|(it, _)| !matches!(it, Punctuation(b';' | b'}')));
                let is_exported =
                    attributes.take(MAX_ATTRIBUTE_TOKENS).any(|(it, _)| *it == Identifier("macro_export"));
                if is_exported { Context::Template } else { Context::MacroArgument }
            }
            (_, Identifier(name), Punctuation(b'!')) if name.contains("quote") => Context::Template,
            (_, Identifier(name), Punctuation(b'!')) if !KEYWORDS.contains(name) => Context::MacroArgument,
            (_, Identifier("mod"), Identifier(name)) => {
                frame.module = Some(name);
                self.inline_modules.push(name);
                Context::Unconditional
            }
            _ => Context::Unconditional,
        };
        frame.context = frame.context.max(context);
        self.outer_frames.push(std::mem::replace(&mut self.frame, frame));
    }

    fn close_frame(&mut self, bracket: u8) {
        let Some(outer) = self.outer_frames.pop() else { return };
        let closed = std::mem::replace(&mut self.frame, outer);
        if closed.module.is_some() {
            self.inline_modules.pop();
        }
        if closed.is_inner_attribute && closed.has_conditional_item {
            self.frame.context = self.frame.context.max(Context::Conditional);
        } else if closed.is_attribute {
            // Only the first word of an attribute, as in `cfg(...)` or `tokio::test`, makes its item conditional.
            self.frame.has_conditional_item |= closed.has_conditional_item && !self.frame.is_attribute;
        } else if bracket == b'}' {
            self.end_item();
        }
    }

    fn end_item(&mut self) {
        self.frame.has_conditional_item = false;
        self.explicit_paths.clear();
    }

    fn visit_string(&mut self, index: usize, content: &'a [u8]) {
        match (self.peek(index, -3), self.peek(index, -2), self.peek(index, -1)) {
            (Identifier("include"), Punctuation(b'!'), _) => self.add_module_file(&content.to_str_lossy(), true),
            (_, Identifier("path"), Punctuation(b'=')) if self.frame.is_attribute => self.explicit_paths.push(content),
            (_, Identifier(key), Punctuation(b'=')) if self.frame.is_attribute && !matches!(key, "doc" | "feature") => {
                let path = content.strip_prefix(b"::").unwrap_or(content);
                let (name, rest) = path.split_at(path.iter().take_while(|&&byte| is_word_byte(byte)).count());
                if rest.starts_with(b"::") || (rest.is_empty() && matches!(key, "with" | "crate")) {
                    self.add_root(index, name.to_str().unwrap_or_default(), false);
                }
            }
            _ => {}
        }
    }

    fn visit_module(&mut self, name: &'a str, has_file: bool) {
        self.bound_names.insert(name);
        if has_file {
            if self.outer_frames.is_empty() && self.context() == Context::Unconditional {
                self.shadowing_names.insert(name);
            }
            for path in std::mem::take(&mut self.explicit_paths) {
                self.add_module_file(&path.to_str_lossy(), true);
            }
            self.add_module_file(name, false);
        }
    }

    fn add_module_file(&mut self, name: &str, is_explicit_path: bool) {
        let directory = self.inline_modules.iter().take(MAX_MODULE_DEPTH).flat_map(|module| [module, "/"]).collect();
        let is_conditional = self.context() != Context::Unconditional;
        self.usage.modules.push(ModuleFile { directory, name: name.to_owned(), is_explicit_path, is_conditional });
    }

    /// Visits the use tree that starts at `index`, and returns the index of the token after it.
    fn visit_use(&mut self, mut index: usize) -> usize {
        // The first and the last segment of the current path, and of the prefix of each open group.
        let (mut path, mut prefixes): (Option<(&str, &str)>, Vec<_>) = (None, Vec::new());
        loop {
            let token = self.peek(index, 0);
            match token {
                Identifier("as") | PathSeparator | Punctuation(b'$' | b'#') => {}
                Identifier(name) if self.peek(index, -1) == Identifier("as") => {
                    path = Some((path.map_or("", |(root, _)| root), name));
                }
                Identifier(name) => match path {
                    Some(_) if name == "self" => {}
                    Some((root, _)) => path = Some((root, name)),
                    None => {
                        if !matches!(self.peek(index, -1), Punctuation(b'$' | b'#')) {
                            self.add_root(index, name, true);
                        }
                        path = Some((name, name));
                    }
                },
                Punctuation(b'*') => self.add_glob(path.take().unwrap_or_default()),
                Punctuation(b'{') => prefixes.push(path),
                _ => {
                    let is_complete = !matches!(self.peek(index, -1), Punctuation(b',' | b'{' | b'}'));
                    if let Some((root, name)) = path.filter(|(root, name)| is_complete && root != name) {
                        self.bind_name(name);
                        if matches!(root, "std" | "core" | "alloc") && self.outer_frames.is_empty() {
                            self.shadowing_names.insert(name);
                        }
                    }
                    match token {
                        Punctuation(b',') if !prefixes.is_empty() => path = prefixes.last().copied().flatten(),
                        Punctuation(b'}') if !prefixes.is_empty() => path = prefixes.pop().flatten(),
                        _ => return index,
                    }
                }
            }
            index += 1;
        }
    }

    fn add_glob(&mut self, (root, last_segment): (&str, &str)) {
        let is_same_file = last_segment == "super" && !self.inline_modules.is_empty();
        if !is_same_file && !last_segment.starts_with(char::is_uppercase) {
            self.usage.globs.push((root.to_owned(), last_segment == "prelude"));
        }
    }
}
