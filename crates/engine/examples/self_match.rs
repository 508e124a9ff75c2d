//! Measures how often the text of a random syntax node, used as a pattern, finds that node.
//!
//! `cargo run --release -p ast-find-engine --example self_match -- SEED SAMPLES LANGUAGE=DIRECTORY...`
//!
//! A sample is a statement, expression, member or clause of a file without syntax errors. Its text is searched for
//! unchanged, with one child replaced by `$A`, and with the contents of one pair of brackets replaced by `$$$`, until
//! each of these variants has SAMPLES patterns. Each pattern must find the node in the file's complete tree without any
//! optimization, in a search of the file with the cache, and, if the language is folded, in a search without it.
//! Failures are printed to standard error.

use std::error::Error;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use ast_find_engine::pattern::{MAX_PATTERN_BYTES, MatchOptions, Pattern};
use ast_find_engine::syntax::{Grammar, Node, NodeId, ParseMode, Parser, Tree};
use ast_find_engine::{Cache, Event, Files, Language, Plan, Search, Source, Span, grammars, parse_languages};
use fastrand::Rng;
use regex::Regex;

/// Each sample searches its file again, so large files would dominate the run time.
const MAX_FILE_BYTES: u64 = 40_000;
const MAX_FILE_COUNT: usize = 300;

/// The sampled kinds, by their names in the grammars. Deliberately independent of the language table.
const SAMPLED_KINDS: &str = "(?x)
    (statement|expression|declaration|definition|clause|item|directive|invocation|_case|_arm|_entry|_operator|_access
    |_comprehension|_spec|_signature|_element|_pair|command|call|assignment|_initializer|_rule|_section)$
    | ^(attribute|subscript|tuple|list|dictionary|lambda|await|arrow_function|array|object|pair|composite_literal
    |func_literal|enum_variant|enum_constant|method_elem|pipeline|binary|unary|conditional|if|unless|while|if_modifier
    |unless_modifier|elsif|else|when|rescue|case|method|singleton_method|class|module|return|element_reference|dot|map
    |apply|infix|function|bind|signature|alternative|do|import|data_type|binding|inherit|rule_set|element|field
    |catch_block|preproc_include|preproc_def)$";

/// Kinds that are only a part of a construct, but have the name of a construct in another grammar.
const EXCLUDED_KINDS: [(&str, &str); 6] = [
    ("csharp", "attribute"),
    ("csharp", "tuple_element"),
    ("rust", "attribute"),
    ("php", "attribute"),
    ("php", "property_element"),
    ("haskell", "module"),
];

const VARIANTS: [&str; 3] = ["text", "$A", "$$$"];

struct ParsedFile {
    path: PathBuf,
    source: Source,
    tree: Tree,
}

#[derive(Clone, Copy, Default)]
struct Score {
    pattern_count: usize,
    found_count: usize,
}

fn collect_paths(directory: &Path, language: &Language, paths: &mut Vec<PathBuf>) -> std::io::Result<()> {
    for entry in std::fs::read_dir(directory)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            collect_paths(&entry.path(), language, paths)?;
        } else if entry.file_type()?.is_file()
            && entry.metadata()?.len() <= MAX_FILE_BYTES
            && grammars::detect_by_file_name(entry.file_name().as_encoded_bytes()) == Some(language)
        {
            paths.push(entry.path());
        }
    }
    Ok(())
}

fn parse_random_files(
    directory: &Path,
    grammar: &'static Grammar,
    rng: &mut Rng,
) -> Result<Vec<ParsedFile>, Box<dyn Error>> {
    let (mut paths, mut files, mut parser) = (Vec::new(), Vec::new(), Parser::default());
    collect_paths(directory, grammar.language, &mut paths)?;
    paths.sort();
    rng.shuffle(&mut paths);
    for path in paths.into_iter().take(MAX_FILE_COUNT) {
        let source = Source::decode(std::fs::read(&path)?);
        let tree = parser.parse(grammar, source.text(), ParseMode::Full, None)?;
        if !tree.has_errors() {
            files.push(ParsedFile { path, source, tree });
        }
    }
    Ok(files)
}

/// Returns the span between the first and last child of `node`, if they are brackets around a list of nodes.
fn find_bracket_contents(node: Node<'_>) -> Option<Span> {
    let children: Vec<_> = node.code_children().collect();
    let [open, ref contents @ .., close] = children[..] else { return None };
    let is_list = matches!((open.kind(), close.kind()), ("(", ")") | ("[", "]") | ("{", "}"))
        && contents.first()?.is_named()
        && !["comprehension", "generator"].iter().any(|word| node.kind().contains(word));
    is_list.then_some(contents.first()?.span().cover(contents.last()?.span()))
}

/// Returns the pattern for each of `VARIANTS` that `node` has.
fn build_patterns(node: Node<'_>, source: &Source, rng: &mut Rng) -> [Option<String>; 3] {
    let replace_span = |span: Span, metavariable: &str| {
        let before = source.slice_lossy(Span::new(node.span().start, span.start));
        let after = source.slice_lossy(Span::new(span.end, node.span().end.max(span.end)));
        // A metavariable cannot be part of a word, and a pattern needs some code.
        let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
        let is_valid = !before.ends_with(is_word) && !after.starts_with(is_word) && before.len() + after.len() > 0;
        is_valid.then(|| format!("{before}{metavariable}{after}"))
    };
    let text = source.slice_lossy(node.span()).into_owned();
    let children: Vec<_> = node.code_children().filter(|child| child.is_named() && !child.span().is_empty()).collect();
    let lists: Vec<_> =
        std::iter::once(node).chain(children.iter().copied()).filter_map(find_bracket_contents).collect();
    let name = if text.contains("$A") { "$REPLACED" } else { "$A" };
    let with_child = rng.choice(children).and_then(|child| replace_span(child.span(), name));
    [Some(text), with_child, rng.choice(lists).and_then(|span| replace_span(span, "$$$"))]
}

fn is_found_in_tree(code: &str, file: &ParsedFile, span: Span) -> bool {
    let Ok(pattern) = Pattern::compile_fragment(file.tree.grammar, code) else { return false };
    let matches = pattern.find_matches(&file.tree, file.source.text(), &MatchOptions::default());
    matches.is_ok_and(|matches| matches.iter().any(|found| found.span == span))
}

fn is_found_by_search(code: &str, file: &ParsedFile, span: Span, cache: Option<Cache>) -> bool {
    let languages = vec![file.tree.grammar.language];
    let files = Files { paths: vec![file.path.clone()], languages, threads: 1, cache, ..Files::default() };
    let Ok(search) = Search::new(Plan::from_patterns(&[code]), files) else { return false };
    let mut is_found = false;
    let result = search.run(|event| {
        is_found |= matches!(event, Event::Found(matches) if matches.iter().any(|found| found.span() == span));
        ControlFlow::Continue(())
    });
    result.is_ok() && is_found
}

fn measure_language(
    files: &[ParsedFile],
    sample_count: usize,
    cache: &Cache,
    rng: &mut Rng,
) -> Result<[Score; 3], Box<dyn Error>> {
    let sampled_kinds = Regex::new(SAMPLED_KINDS)?;
    let is_sampled = |node: &Node<'_>| {
        node.is_named()
            && node.first_child().is_some()
            && !EXCLUDED_KINDS.contains(&(node.tree().grammar.language.name, node.kind()))
            && (1..MAX_PATTERN_BYTES - 16).contains(&node.span().len())
            && sampled_kinds.is_match(node.kind())
    };
    let mut samples: Vec<(&ParsedFile, NodeId)> = Vec::new();
    for file in files {
        samples.extend(file.tree.root().descendants().skip(1).filter(is_sampled).map(|node| (file, node.id())));
    }
    rng.shuffle(&mut samples);
    let mut scores = [Score::default(); 3];
    for (file, id) in samples {
        if scores.iter().all(|score| score.pattern_count == sample_count) {
            break;
        }
        let node = file.tree.node(id);
        for (score, code) in scores.iter_mut().zip(build_patterns(node, &file.source, rng)) {
            let Some(code) = code else { continue };
            if score.pattern_count == sample_count {
                continue;
            }
            let is_folded = file.tree.grammar.language.parsing.lexical_rules.is_some();
            let results = [
                is_found_in_tree(&code, file, node.span()),
                is_found_by_search(&code, file, node.span(), Some(cache.clone())),
                !is_folded || is_found_by_search(&code, file, node.span(), None),
            ];
            score.pattern_count += 1;
            if results == [true; 3] {
                score.found_count += 1;
            } else {
                let (path, line) = (file.path.display(), file.source.lines().find_line(node.span().start));
                eprintln!("{path}:{line}: {}, found in [tree, cached, folded] = {results:?}: {code:?}", node.kind());
            }
        }
    }
    Ok(scores)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [seed, sample_count, inputs @ ..] = &arguments[..] else {
        return Err("usage: self_match SEED SAMPLES LANGUAGE=DIRECTORY...".into());
    };
    println!("| Language | {} |\n|---|---|---|---|", VARIANTS.join(" | "));
    let cache_directory = tempfile::tempdir()?;
    let cache = Cache::new(cache_directory.path(), u64::MAX);
    for input in inputs {
        let (name, directory) = input.split_once('=').ok_or("expected LANGUAGE=DIRECTORY")?;
        let language = parse_languages(&[name])?.into_iter().find(|language| language.dialect == name);
        let grammar = language.and_then(Grammar::from_language).ok_or_else(|| format!("no grammar is named {name}"))?;
        let mut rng = Rng::with_seed(seed.parse()?);
        let files = parse_random_files(Path::new(directory), grammar, &mut rng)?;
        let scores = measure_language(&files, sample_count.parse()?, &cache, &mut rng)?;
        println!(
            "| {name} | {} |",
            scores.map(|score| format!("{}/{}", score.found_count, score.pattern_count)).join(" | ")
        );
    }
    Ok(())
}
