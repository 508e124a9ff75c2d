//! Checks that a corrupt cache file never changes search results, and that forged checksums never cause a panic.
#![no_main]

use std::fs;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::LazyLock;

use ast_find_engine::{Cache, Event, FileMatches, Files, Plan, Project, Search};
use ast_find_fuzz::{PYTHON_SOURCE, select_files, write_temp_file};
use ast_find_semantic::{ExtractOptions, Facts};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

const QUERIES: [&str; 4] = [
    "or(call(), def(), import())",
    "and(call(target=/./), inside(def()), not(test()))",
    "or(and(def(), has(call(arg=/./))), pattern('$F($$$)'))",
    "call(target=\"requests.get\")",
];
const HEADER_BYTES: usize = 12;

/// Searches over one indexed source file, their expected outputs, and the components of its cache shard.
struct CacheFixture {
    searches: [Search; 4],
    shard_path: PathBuf,
    seed: u64,
    entry: Vec<u8>,
    facts: Vec<u8>,
    tree: Vec<u8>,
    expected_outputs: [String; 4],
}

static FIXTURE: LazyLock<CacheFixture> = LazyLock::new(|| {
    let directory = write_temp_file("a.py", PYTHON_SOURCE.as_bytes()).parent().unwrap().canonicalize().unwrap();
    let create_searches =
        |files: Files| QUERIES.map(|query| Search::new(Plan::parse(query).unwrap(), files.clone()).unwrap());
    let expected_outputs = create_searches(select_files(&directory)).each_ref().map(render_matches);
    let cache = Cache::new(&directory.join(".cache"), 1 << 30);
    let files = Files { cache: Some(cache.clone()), ..select_files(&directory.join("a.py")) };
    Project::new(files.clone()).build_index(drop).unwrap();
    let cache_paths = fs::read_dir(cache.directory()).unwrap().map(|entry| entry.unwrap().path());
    let shard_path = cache_paths.max_by_key(|path| path.metadata().unwrap().len()).unwrap();
    let bytes = fs::read(&shard_path).unwrap();
    let (entry, facts) = bytes[HEADER_BYTES..].split_at(u32::from_le_bytes(*bytes.first_chunk().unwrap()) as usize);
    let (facts, tree) = facts.split_at(find_facts_len(entry, facts));
    let executable = std::env::current_exe().unwrap().metadata().unwrap();
    let version = format!("{} {} {:?}", env!("CARGO_PKG_VERSION"), executable.len(), executable.modified().unwrap());
    let seed = xxh3_64_with_seed(directory.as_os_str().as_encoded_bytes(), xxh3_64(version.as_bytes()));
    let fixture = CacheFixture {
        searches: create_searches(files),
        shard_path,
        seed,
        entry: entry.to_vec(),
        facts: facts.to_vec(),
        tree: tree.to_vec(),
        expected_outputs,
    };
    assert_eq!(fixture.encode_shard(facts), bytes, "the cache's format or version has changed");
    fixture
});

/// Encodes the last fields of an entry: the length and the checksum of its facts.
fn encode_trailer(facts: &[u8]) -> Vec<u8> {
    postcard::to_stdvec(&(facts.len() as u32, xxh3_64(facts).to_le_bytes())).unwrap()
}

/// `data` is the facts of `entry`, followed by its tree.
fn find_facts_len(entry: &[u8], data: &[u8]) -> usize {
    (0..=data.len()).find(|&len| entry.ends_with(&encode_trailer(&data[..len]))).unwrap()
}

impl CacheFixture {
    fn encode_segment(&self, entries: &[u8], facts: &[u8]) -> Vec<u8> {
        let (len, checksum) = (entries.len() as u32, xxh3_64_with_seed(entries, self.seed));
        [&len.to_le_bytes()[..], &checksum.to_le_bytes(), entries, facts, &self.tree].concat()
    }

    fn encode_shard(&self, facts: &[u8]) -> Vec<u8> {
        let entry =
            [self.entry.strip_suffix(&encode_trailer(&self.facts)[..]).unwrap(), &encode_trailer(facts)].concat();
        self.encode_segment(&entry, facts)
    }
}

// The first byte selects `query` and `corruption_mode`. The remaining bytes are XORed with the valid data.
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&selector, xor_mask)) = input.split_first() else { return };
    let (fixture, query, corruption_mode) = (&*FIXTURE, usize::from(selector % 4), selector / 4 % 6);
    let corrupt_bytes = |original: &[u8]| -> Vec<u8> {
        let len = if selector < 128 { original.len().max(xor_mask.len()) } else { xor_mask.len() };
        (0..len).map(|offset| original.get(offset).unwrap_or(&0) ^ xor_mask.get(offset).unwrap_or(&0)).collect()
    };
    let bytes = match corruption_mode {
        0 => xor_mask.to_vec(),
        1 => corrupt_bytes(&fixture.encode_shard(&fixture.facts)),
        2 => fixture.encode_segment(&corrupt_bytes(&fixture.entry), &fixture.facts),
        _ => {
            let facts = if corruption_mode == 3 { xor_mask.to_vec() } else { corrupt_bytes(&fixture.facts) };
            // Skip `facts` that fail to decode (the common case): the search would only reparse the file.
            let options = ExtractOptions { calls: true, refs: false, imports: true };
            if Facts::decode(&facts, PYTHON_SOURCE.len(), options).is_none() {
                return;
            }
            fixture.encode_shard(&facts)
        }
    };
    fs::write(&fixture.shard_path, bytes).unwrap();
    let actual = render_matches(&fixture.searches[query]);
    assert!(corruption_mode > 1 || actual == fixture.expected_outputs[query], "{actual}");
});

/// Runs `search` and concatenates the location, excerpt, chunk ID, scope, text and capture names of every match.
fn render_matches(search: &Search) -> String {
    let mut output = String::new();
    let handle_event = |event: Event<FileMatches<'_>>| {
        let Event::Found(file) = event else { return ControlFlow::Continue(()) };
        for matched in file.iter() {
            let location = (matched.start(), matched.end(), matched.compute_excerpt(1, 80));
            output +=
                &format!("{location:?} {:?} {} {}", matched.compute_chunk_id(), matched.format_scope(), matched.text());
            matched.visit_captures(|name, _| output += name);
        }
        ControlFlow::Continue(())
    };
    search.run(handle_event).unwrap();
    output
}
