//! Loads the [`Symbols`] of single files, from the cache or by parsing.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use ast_find_grammars::{Embedding, LANGUAGES, Language, detect_by_file_name, detect_by_shebang};
use ast_find_semantic::{ExtractOptions, Facts, SharedFacts, analyze_declarations};
use ast_find_source::{ContentKind, Source, Span};
use ast_find_symbols::{Symbols, extract_symbols, has_self_contained_bodies};
use ast_find_syntax::{Grammar, ParseMode, Parser, split_by_language};
use xxhash_rust::xxh3::xxh3_64;

use crate::cache::{Entry, Fingerprint, Session, Shard};
use crate::notebook::Notebook;
use crate::read::{FileContent, read_file};
use crate::selection::Files;
use crate::sync::lock_ignoring_poison;

/// Each open shard holds a file descriptor.
const MAX_OPEN_SHARDS: usize = 96;

/// Tells a [`SymbolLoader`] how to make a parse cheaper, or useful to a scan as well. The defaults do neither.
pub trait SymbolPlan: Send + Sync {
    /// Returns whether files in `language` are read. If not, each is taken to exist and to declare nothing.
    fn needs_symbols(&self, _language: &'static Language) -> bool {
        true
    }

    /// Returns the sorted offsets in `code` of the names that will be resolved, or `None` if any name may be.
    fn find_anchors(&self, _language: &'static Language, _code: &[u8]) -> Option<Vec<u32>> {
        None
    }

    /// Returns the options with which a scan would extract the facts of `code`, if it would.
    fn select_shared_facts(&self, _language: &'static Language, _code: &[u8]) -> Option<ExtractOptions> {
        None
    }
}

impl SymbolPlan for () {}

/// Loads symbols on demand, on any thread. New cache entries are written when it is dropped.
pub struct SymbolLoader {
    files: Files,
    plan: Arc<dyn SymbolPlan>,
    session: Option<Arc<Session>>,
    /// The most recently used shard is last.
    shards: Mutex<VecDeque<Arc<Shard>>>,
    idle_parsers: Mutex<Vec<Parser>>,
}

/// The result of loading one file.
pub struct FileSymbols {
    /// The language of the code.
    pub language: &'static Language,
    /// The symbols, which lack the bodies of `folded_functions`.
    pub symbols: Arc<Symbols>,
    /// The functions without an anchor whose bodies were not parsed, in source order.
    pub folded_functions: Vec<Span>,
    /// The facts that [`SymbolPlan::select_shared_facts`] requested, and the hash of the code.
    pub shared_facts: Option<(SharedFacts, u64)>,
}

impl FileSymbols {
    /// Creates the result for a file that has no folded function.
    pub fn new(language: &'static Language, symbols: Arc<Symbols>) -> FileSymbols {
        FileSymbols { language, symbols, folded_functions: Vec::new(), shared_facts: None }
    }
}

impl SymbolLoader {
    pub(crate) fn new(files: &Files, plan: Arc<dyn SymbolPlan>, session: Option<Arc<Session>>) -> SymbolLoader {
        let files = Files { paths: Vec::new(), files_from: Vec::new(), ..files.clone() };
        SymbolLoader { files, plan, session, shards: Mutex::default(), idle_parsers: Mutex::default() }
    }

    /// Returns the symbols of the file at the absolute `path`, which need not be selected. Returns `None` if the file
    /// cannot be read or parsed within the limits, or has no code in a language with symbols.
    pub fn load_file(&self, path: &Path) -> Option<FileSymbols> {
        let (name, now) = (path.file_name()?.as_encoded_bytes(), SystemTime::now());
        if let Some(language) = detect_by_file_name(name).filter(|language| !self.plan.needs_symbols(language)) {
            return Some(FileSymbols::new(language, Arc::default()));
        }
        // Opening a named pipe would block.
        let metadata = path.metadata().ok().filter(|it| it.is_file() && it.len() <= self.files.max_file_bytes)?;
        let fingerprint = Fingerprint::new(&metadata, now);
        let resident_tree = if self.files.encoding.is_none() { self.files.resident_tree.as_ref() } else { None };
        if let Some((language, symbols)) = resident_tree.and_then(|tree| tree.symbols.find_symbols(path, fingerprint)) {
            return Some(FileSymbols::new(language, symbols));
        }
        let shard = self.open_shard(path.parent()?);
        let entry = shard.as_ref().and_then(|shard| shard.find_entry(name));
        let read_cached = |entry: Entry<'_>| {
            let symbols = postcard::from_bytes(&shard.as_ref()?.read_facts(&entry)?).ok()?;
            Some(FileSymbols::new(LANGUAGES.get(usize::from(entry.language?))?, Arc::new(symbols)))
        };
        if let Some(cached) =
            entry.filter(|it| fingerprint.is_stable && it.fingerprint == fingerprint).and_then(read_cached)
        {
            if let Some(tree) = resident_tree {
                tree.symbols.add_symbols(path, fingerprint, (cached.language, cached.symbols.clone()));
            }
            return Some(cached);
        }
        let FileContent { bytes, .. } = read_file(path, self.files.max_file_bytes).ok()??;
        let writable_shard = shard.as_ref().filter(|_| self.session.as_ref().is_some_and(|it| it.can_write()));
        let content_hash = xxh3_64(&bytes);
        let cached = entry.filter(|entry| entry.content_hash == content_hash).and_then(read_cached);
        let loaded = cached.or_else(|| self.parse_file(bytes, detect_by_file_name(name), writable_shard.is_none()))?;
        if let Some(shard) = writable_shard {
            let language = Some(loaded.language.find_index() as u8);
            shard.add_entry(
                Entry::new(name, fingerprint, content_hash, language),
                &postcard::to_stdvec(&*loaded.symbols).ok()?,
            );
        }
        Some(loaded)
    }

    /// Returns the symbols of a file with the content `bytes`.
    pub fn load_bytes(&self, bytes: Vec<u8>, language: &'static Language) -> Option<FileSymbols> {
        self.parse_file(bytes, Some(language), false)
    }

    /// If `language` is `None`, a shebang line must name it.
    fn parse_file(&self, bytes: Vec<u8>, language: Option<&'static Language>, may_fold: bool) -> Option<FileSymbols> {
        let mut source = Source::decode_with(bytes, self.files.encoding);
        let language = language.or_else(|| detect_by_shebang(source.text()))?;
        if source.classify_content() != ContentKind::Text {
            return None;
        }
        if let Some(Embedding::Notebook(kernel)) = language.parsing.embedding {
            source = Source::decode(Notebook::load(source, kernel, |_| true).ok()??.code().to_vec());
        }
        let mut sources = split_by_language(language, source.text()).into_iter();
        let code = sources.find(|code| code.language.modules.resolver.is_some())?;
        let idle_parser = lock_ignoring_poison(&self.idle_parsers).pop();
        let mut parser = idle_parser.unwrap_or_else(|| Parser::new(self.files.cancellation.clone()));
        parser.set_memory_limit(self.files.max_parse_memory);
        let loaded = self.parse_code(&mut parser, code.language, &code.text, may_fold);
        lock_ignoring_poison(&self.idle_parsers).push(parser);
        loaded
    }

    fn parse_code(
        &self,
        parser: &mut Parser,
        language: &'static Language,
        code: &[u8],
        may_fold: bool,
    ) -> Option<FileSymbols> {
        let (grammar, options) = (Grammar::from_language(language)?, self.plan.select_shared_facts(language, code));
        let anchors =
            (may_fold && has_self_contained_bodies(language)).then(|| self.plan.find_anchors(language, code)).flatten();
        let (tree, facts, folded_functions) = match anchors {
            Some(anchors) => {
                let (analysis, folded_functions) =
                    analyze_declarations(parser, grammar, code, anchors, options.unwrap_or_default()).ok()?;
                (analysis.tree, Some(analysis.facts), folded_functions)
            }
            None => (parser.parse(grammar, code, ParseMode::Code, None).ok()?, None, Vec::new()),
        };
        let shared_facts = options.map(|options| {
            let facts = facts.unwrap_or_else(|| Facts::extract(&tree, code, options));
            (SharedFacts::new(&tree, facts, options), xxh3_64(code))
        });
        Some(FileSymbols { language, symbols: extract_symbols(&tree, code)?.into(), folded_functions, shared_facts })
    }

    fn open_shard(&self, directory: &Path) -> Option<Arc<Shard>> {
        let (session, mut shards) = (self.session.as_ref()?, lock_ignoring_poison(&self.shards));
        let index = shards.iter().rposition(|shard| shard.source_directory.as_os_str() == directory.as_os_str());
        let open = || Arc::new(Shard::open(session, "symbols-", directory, self.files.encoding));
        let shard = index.and_then(|index| shards.remove(index)).unwrap_or_else(open);
        shards.push_back(shard.clone());
        let evicted = if shards.len() > MAX_OPEN_SHARDS { shards.pop_front() } else { None };
        // Dropping a shard writes it, so the lock is released first.
        drop((shards, evicted));
        Some(shard)
    }
}
