//! Extracts blocks from a corpus, applies the drift typical of model output, and checks where the blocks match.
//!
//! `cargo run --release -p ast-find-edit --example drift -- CORPUS [SEED]`
//!
//! Each block renames one word and adds one line. The `unambiguous` column counts blocks that occur once in their file,
//! ignoring whitespace; `right` counts blocks that matched their source lines; `perfect` counts outputs that are
//! byte-identical to the result without drift. Each block is also applied with altered content, which must be rejected.

use std::error::Error;
use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use ast_find_edit::{Block, apply_blocks};
use bstr::ByteSlice;
use fastrand::Rng;

const BLOCK_COUNT: usize = 10_000;

/// A drift name and the transformation applied to both SEARCH and REPLACE.
type Drift = (&'static str, fn(&str) -> String);

const DRIFTS: [Drift; 13] = [
    ("none", str::to_owned),
    ("trailing spaces", |text| map_lines(text, |line| format!("{line} "))),
    ("dedented", dedent_text),
    ("indented", |text| map_lines(text, |line| format!("    {line}"))),
    ("tabs for spaces", |text| {
        map_indents(text, |indent| {
            if indent.contains('\t') { indent.replace('\t', "    ") } else { indent.replace("    ", "\t") }
        })
    }),
    ("half the indent", |text| map_indents(text, |indent| indent.replace("    ", "  ").replace('\t', "  "))),
    ("no indent", |text| map_indents(text, |_| String::new())),
    ("inner spaces", |text| map_lines(text, |line| line.replace(", ", ",  ").replace(" = ", "  =  "))),
    ("blank lines lost", |text| text.split('\n').filter(|line| !line.trim().is_empty()).collect::<Vec<_>>().join("\n")),
    ("blank line added", |text| text.replacen('\n', "\n\n", 1)),
    ("typography", |text| text.replace('"', "”").replace('\'', "’").replace(" - ", " – ").replace(", ", ",\u{a0}")),
    ("escaped", |text| text.replace('\\', "\\\\").replace('"', "\\\"").replace('\t', "\\t").replace('\n', "\\n")),
    ("several", |text| {
        map_lines(&dedent_text(text), |line| format!("{} ", line.replace('"', "“"))).replacen('\n', "\n\n", 1)
    }),
];

fn map_lines(text: &str, transform: impl Fn(&str) -> String) -> String {
    let lines = text.split('\n').map(|line| if line.trim().is_empty() { line.to_owned() } else { transform(line) });
    lines.collect::<Vec<_>>().join("\n")
}

fn get_indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn map_indents(text: &str, transform: impl Fn(&str) -> String) -> String {
    map_lines(text, |line| transform(get_indent(line)) + &line[get_indent(line).len()..])
}

fn dedent_text(text: &str) -> String {
    let common_width = text.lines().filter(|line| !line.trim().is_empty()).map(|line| get_indent(line).len()).min();
    map_indents(text, |indent| indent[common_width.unwrap_or(0)..].to_owned())
}

fn build_block(search: &str, replace: &str, by_lines: bool) -> [Block; 1] {
    let [search, replace] = [search, replace].map(|text| [text, if by_lines { "\n" } else { "" }].concat().into());
    [Block { number: 1, path: "file".into(), ambiguous_path: None, search, replace, replace_all: false, by_lines }]
}

/// Returns the number of occurrences of `text` in `file`, ignoring whitespace, capped at 2.
fn count_occurrences(file: &str, text: &str) -> usize {
    let [file, text] = [file, text].map(|text| text.split_whitespace().collect::<String>());
    file.find(&text).map_or(0, |first| 1 + usize::from(file.rfind(&text) != Some(first)))
}

/// Returns `lines` joined, with `word` changed, a line deleted or two lines swapped.
fn alter_content(lines: &[&str], word: &str, rng: &mut Rng) -> String {
    let mut lines = lines.to_vec();
    let index = rng.usize(..lines.len());
    match rng.u8(..4) {
        0 if index > 0 && index + 1 < lines.len() => drop(lines.remove(index)),
        1 if index > 0 => lines.swap(index - 1, index),
        2 => return lines.join("\n").replacen(word, &word[1..], 1),
        _ => return lines.join("\n").replacen(word, &format!("{word}s"), 1),
    }
    lines.join("\n")
}

#[derive(Clone, Copy, Default)]
struct TrialCounts {
    blocks: usize,
    unambiguous: usize,
    correct: usize,
    byte_identical: usize,
    wrong_location: usize,
    altered: usize,
    altered_applied: usize,
}

/// Tests one random block and updates `counts`. Returns `None` if the selected lines do not form a usable block.
fn run_trial(file: &str, (name, drift): Drift, rng: &mut Rng, counts: &mut TrialCounts) -> Option<()> {
    let lines: Vec<_> = file.lines().collect();
    let first = rng.usize(..lines.len().max(1));
    let selected_lines = lines.get(first..first + rng.usize(1..=12))?;
    let changed_index = rng.usize(..selected_lines.len());
    let word = selected_lines[changed_index].split(|c: char| !c.is_ascii_alphabetic()).max_by_key(|word| word.len())?;
    let search = selected_lines.join("\n");
    let is_undrifted = name != "none" && drift(&search) == search;
    if word.len() < 3
        || is_undrifted
        || [selected_lines[0], selected_lines[selected_lines.len() - 1]].iter().any(|line| line.trim().is_empty())
    {
        return None;
    }
    let new_lines = format!(
        "{}\n{}added();",
        selected_lines[changed_index].replacen(word, "renamed", 1),
        get_indent(selected_lines[changed_index])
    );
    let replace =
        [&selected_lines[..changed_index], &[&new_lines[..]], &selected_lines[changed_index + 1..]].concat().join("\n");
    let by_lines = rng.bool();
    let apply =
        |search: &str, replace: &str| apply_blocks(Some(file.as_bytes()), &build_block(search, replace, by_lines));

    counts.blocks += 1;
    if count_occurrences(file, &search) == 1 {
        counts.unambiguous += 1;
        if let Ok(applied) = apply(&drift(&search), &drift(&replace)) {
            let placement = applied.placements[0];
            let is_correct = (placement.start_line as usize, placement.end_line as usize)
                == (first + 1, first + selected_lines.len());
            let expected =
                [&lines[..first], &[&replace[..]], &lines[first + selected_lines.len()..]].concat().join("\n");
            let is_byte_identical =
                applied.spliced.bytes().replace("\r\n", "\n").trim_ascii_end() == expected.trim_end().as_bytes();
            counts.correct += usize::from(is_correct);
            counts.wrong_location += usize::from(!is_correct);
            counts.byte_identical += usize::from(is_byte_identical);
        }
    }
    let altered = alter_content(selected_lines, word, rng);
    if count_occurrences(file, &altered) == 0 {
        counts.altered += 1;
        counts.altered_applied += usize::from(apply(&drift(&altered), &drift(&replace)).is_ok());
    }
    Some(())
}

/// Prints the duration of successful and failed matches in a file of 50,000 lines.
fn time_large_file(files: &[String]) {
    let mut lines: Vec<_> = files.iter().flat_map(|file| file.lines()).take(49_997).collect();
    lines.extend(["  if (lastCheck) {", "    finish(1);", "  }\n"]);
    let file = lines.join("\n");
    for (name, search) in [
        ("exact match", "  if (lastCheck) {\n    finish(1);\n  }"),
        ("drifted match", "if (lastCheck) {\n  finish(1);\n}"),
        ("miss, unknown word", "  if (lastCheck) {\n    neverSeen(1);\n  }"),
        ("miss, known words", "  if (lastCheck) {\n    finish(2);\n  }"),
    ] {
        let time = |_| {
            let start = Instant::now();
            black_box(apply_blocks(Some(file.as_bytes()), &build_block(search, "done", true))).ok();
            start.elapsed()
        };
        println!("{name:<20}{:>9.1?} (best of 20, {} bytes)", (0..20).map(time).min().unwrap_or_default(), file.len());
    }
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let corpus = arguments.next().ok_or("usage: drift CORPUS [SEED]")?;
    let mut rng = Rng::with_seed(arguments.next().map_or(Ok(1), |seed| seed.parse())?);
    let mut files = Vec::new();
    for entry in ignore::WalkBuilder::new(corpus).standard_filters(false).sort_by_file_path(Ord::cmp).build() {
        let path = entry?.into_path();
        if path
            .extension()
            .is_some_and(|extension| ["go", "java", "js", "py", "rs", "ts"].iter().any(|ext| extension == *ext))
        {
            files.extend(std::fs::read_to_string(path).ok().filter(|text| !text.starts_with('\u{feff}')));
        }
    }
    if files.is_empty() {
        return Err("no source file in the corpus".into());
    }

    let mut counts_by_drift = [TrialCounts::default(); DRIFTS.len()];
    for kind in (0..DRIFTS.len()).cycle().take(BLOCK_COUNT) {
        let mut attempt_trial =
            |_| run_trial(&files[rng.usize(..files.len())], DRIFTS[kind], &mut rng, &mut counts_by_drift[kind]);
        (0..10_000).find_map(&mut attempt_trial).ok_or("the corpus is too small")?;
    }
    println!("{:<18}      blocks unambiguous       right     perfect wrong place     altered ... applied", "drift");
    let mut total = [0; 7];
    let print =
        |name: &str, row: [usize; 7]| println!("{name:<18}{}", row.map(|count| format!("{count:>12}")).concat());
    for ((name, _), counts) in DRIFTS.iter().zip(counts_by_drift) {
        let row = [
            counts.blocks,
            counts.unambiguous,
            counts.correct,
            counts.byte_identical,
            counts.wrong_location,
            counts.altered,
            counts.altered_applied,
        ];
        total = std::array::from_fn(|column| total[column] + row[column]);
        print(name, row);
    }
    print("all", total);
    time_large_file(&files);
    let [_, unambiguous, correct, _, wrong_location, _, altered_applied] = total;
    let passed = correct * 100 >= unambiguous * 99 && wrong_location == 0 && altered_applied == 0;
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
