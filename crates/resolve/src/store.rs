//! The files that resolution has loaded. Each is loaded on first use, by whichever thread needs it.

use std::ops::Index;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use ast_find_grammars::Language;
use ast_find_packages::Memo;
use ast_find_project::{FileSymbols, Project, SymbolLoader, SymbolPlan};
use ast_find_semantic::SharedFacts;
use ast_find_source::Span;
use ast_find_symbols::{Declaration, Symbols, load_library};

use crate::results::Results;
use crate::value::{DeclarationRef, FileIndex, Value, Values};

pub(crate) struct File {
    /// Absolute, or empty for the description of a standard library.
    pub path: PathBuf,
    pub language: &'static Language,
    pub symbols: Arc<Symbols>,
    pub folded_functions: Vec<Span>,
    pub shared_facts: Mutex<Option<(SharedFacts, u64)>>,
    pub extension_context: OnceLock<Option<FileIndex>>,
    /// If the file is an extension context: its blanket extensions, by the name of a member.
    pub blanket_extensions: Memo<Arc<[DeclarationRef]>>,
    pub results: Results,
}

/// Files that several threads load together.
pub(crate) struct FileList {
    pub paths: Vec<PathBuf>,
    next_index: AtomicUsize,
}

pub(crate) struct Store {
    pub project: Arc<Project>,
    loader: SymbolLoader,
    files: boxcar::Vec<File>,
    indexes: Memo<Option<FileIndex>>,
    unread_files: Memo<FileIndex>,
    libraries: Memo<FileIndex>,
    roots: Memo<Arc<Path>>,
    listings: Memo<Arc<[PathBuf]>>,
    used_bytes: AtomicUsize,
}

impl File {
    pub fn is_library(&self) -> bool {
        self.path.as_os_str().is_empty()
    }

    pub fn directory(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

impl FileList {
    pub fn new(paths: Vec<PathBuf>) -> Arc<FileList> {
        Arc::new(FileList { paths, next_index: AtomicUsize::new(0) })
    }
}

impl Store {
    pub fn new(project: Arc<Project>, plan: Arc<dyn SymbolPlan>) -> Store {
        let (files, indexes, unread_files, libraries, roots, listings, used_bytes) = Default::default();
        Store {
            loader: project.create_symbol_loader(plan),
            project,
            files,
            indexes,
            unread_files,
            libraries,
            roots,
            listings,
            used_bytes,
        }
    }

    pub fn estimate_memory(&self) -> usize {
        self.used_bytes.load(Ordering::Relaxed)
    }

    pub fn record_allocation(&self, byte_count: usize) {
        self.used_bytes.fetch_add(byte_count, Ordering::Relaxed);
    }

    fn add_file(&self, path: &Path, loaded: FileSymbols) -> FileIndex {
        let FileSymbols { language, symbols, folded_functions, shared_facts } = loaded;
        // Facts are about as large as symbols.
        self.record_allocation(symbols.estimate_memory() * (1 + usize::from(shared_facts.is_some())));
        let (path, shared_facts, results) = (path.to_owned(), Mutex::new(shared_facts), Results::new(&symbols));
        FileIndex(self.files.push(File {
            path,
            language,
            symbols,
            folded_functions,
            shared_facts,
            extension_context: OnceLock::new(),
            blanket_extensions: Memo::default(),
            results,
        }) as u32)
    }

    /// Returns `None` if the file cannot be read or has no symbols.
    pub fn load_file(&self, path: &Path) -> Option<FileIndex> {
        self.indexes.get_or_compute(path, || Some(self.add_file(path, self.loader.load_file(path)?)))
    }

    pub fn find_loaded_file(&self, path: &Path) -> Option<FileIndex> {
        self.indexes.get(path)?
    }

    /// Returns a file without symbols at `path`, for lookups that depend only on the location of a file.
    pub fn add_unread_file(&self, path: &Path, language: &'static Language) -> FileIndex {
        self.unread_files.get_or_compute(path, || self.add_file(path, FileSymbols::new(language, Default::default())))
    }

    /// Adds a file with the content `bytes`, which other files cannot import.
    pub fn load_bytes(&self, path: &Path, bytes: Vec<u8>, language: &'static Language) -> Option<FileIndex> {
        Some(self.add_file(path, self.loader.load_bytes(bytes, language)?))
    }

    /// Makes `bytes` the content of the file at `path`, which must not have been loaded yet.
    pub fn override_file(&self, path: &Path, bytes: Vec<u8>, language: &'static Language) -> Option<FileIndex> {
        self.indexes.get_or_compute(path, || self.load_bytes(path, bytes, language))
    }

    /// Loads the files of `list` that no other thread has started. A thread that would wait for an index of those files
    /// calls this first, to share the work.
    pub fn preload_files(&self, list: &FileList) {
        while list.next_index.load(Ordering::Relaxed) < list.paths.len()
            && let Some(path) = list.paths.get(list.next_index.fetch_add(1, Ordering::Relaxed))
        {
            self.load_file(path);
        }
    }

    /// Returns the description of the standard library of the language of `file`.
    pub fn load_library(&self, file: FileIndex) -> FileIndex {
        let language = self[file].language;
        self.libraries.get_or_compute(language.queries[0], || {
            self.add_file(Path::new(""), FileSymbols::new(language, load_library(language).into()))
        })
    }

    /// Returns the root of the project that contains `directory`.
    pub fn find_root(&self, directory: &Path) -> Arc<Path> {
        self.roots.get_or_compute(directory, || self.project.find_root(directory).into())
    }

    /// Returns the sorted source files below `directory` that no ignore rule excludes, and that end in `.extension`.
    pub fn list_files(&self, directory: &Path, extension: &str) -> Vec<PathBuf> {
        let paths = self.listings.get_or_compute(directory, || self.project.list_files(directory).into());
        paths.iter().filter(|path| path.extension().is_some_and(|actual| actual == extension)).cloned().collect()
    }

    pub fn get_name(&self, declaration: DeclarationRef) -> &str {
        &self[declaration.file].symbols[self[declaration].name]
    }

    /// Returns the declaration that contains `declaration`.
    pub fn find_owner(&self, declaration: DeclarationRef) -> Option<DeclarationRef> {
        let id = self[declaration.file].symbols[self[declaration].scope].owner?;
        Some(DeclarationRef { id, ..declaration })
    }

    pub fn iter_type_parameters(&self, declaration: DeclarationRef) -> impl Iterator<Item = DeclarationRef> {
        let ids = self[declaration.file].symbols.get_declarations(self[declaration].type_parameters);
        ids.iter().map(move |&id| DeclarationRef { id, ..declaration })
    }

    pub fn iter_parameters(&self, function: DeclarationRef) -> impl ExactSizeIterator<Item = DeclarationRef> {
        let ids = self[function.file].symbols.get_declarations(self[function].parameters);
        ids.iter().map(move |&id| DeclarationRef { id, ..function })
    }

    /// Returns the arguments with which each type parameter of `declaration` stands for itself.
    pub fn collect_identity_arguments(&self, declaration: DeclarationRef) -> Values {
        self.iter_type_parameters(declaration).map(Value::TypeParameter).collect()
    }
}

impl Index<FileIndex> for Store {
    type Output = File;

    #[inline]
    fn index(&self, file: FileIndex) -> &File {
        &self.files[file.0 as usize]
    }
}

impl Index<DeclarationRef> for Store {
    type Output = Declaration;

    #[inline]
    fn index(&self, declaration: DeclarationRef) -> &Declaration {
        &self[declaration.file].symbols[declaration.id]
    }
}
