//! Property tests on seeded random inputs.

use std::fs;
use std::path::Path;
use std::process::Command;

use ast_find_edit::{
    Block, DiffPath, Edit, apply_blocks, apply_edits, compose_edits, format_unified_diff, read_json_patch, read_patch,
    splice_edits,
};
use ast_find_source::{Code, Source, Span};
use bstr::ByteSlice;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

const FILE_FRAGMENTS: &[&str] = &["a", "bc", " ", "\t", "\n", "\n", "\r\n", "é", "😀"];
const REPLACEMENT_FRAGMENTS: &[&str] = &["a", "x", " ", "\n", "é", "è"];
const DRIFT_FRAGMENTS: &[&str] =
    &["a", "b", "(", " ", "  ", "\t", "\n", "\n", "“", "\"", "\u{a0}", "\\n", "\\", "\r", "\x0c"];

fn build_config() -> Config {
    Config { cases: 2000, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() }
}

fn generate_text(fragments: &'static [&str], count_limit: usize) -> impl Strategy<Value = String> {
    vec(select(fragments), 0..count_limit).prop_map(|fragments| fragments.concat())
}

/// Generates a file in UTF-8, UTF-8 with a BOM or UTF-16LE, and sorted edits for that file.
fn generate_edited_file() -> impl Strategy<Value = (Vec<u8>, Vec<Edit>)> {
    (
        generate_text(FILE_FRAGMENTS, 120),
        0..3,
        vec((any::<[Index; 2]>(), generate_text(REPLACEMENT_FRAGMENTS, 6)), 0..5),
    )
        .prop_map(|(file, encoding, edits)| {
            let file: Vec<u8> = match encoding {
                0 => file.into(),
                1 => format!("\u{feff}{file}").into(),
                _ => format!("\u{feff}{file}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            };
            let source = Source::decode(file.clone());
            let char_boundaries: Vec<_> =
                source.text().char_indices().map(|c| c.0).chain([source.text().len()]).collect();
            let mut offsets: Vec<_> =
                edits.iter().flat_map(|edit| edit.0).map(|index| *index.get(&char_boundaries)).collect();
            offsets.sort_unstable();
            let edit = |(endpoints, (_, text)): (&[usize], (_, String))| Edit {
                span: (endpoints[0]..endpoints[1]).into(),
                text: text.into(),
            };
            (file, offsets.chunks(2).zip(edits).map(edit).collect())
        })
}

proptest! {
    #![proptest_config(build_config())]

    #[test]
    fn applies_edits_and_preserves_bytes_outside_spans((file, edits) in generate_edited_file()) {
        let source = Source::decode(file.clone());
        let new = splice_edits(&file, &source, edits.clone()).unwrap().into_bytes();
        let mut expected = source.text().to_vec();
        for edit in edits.iter().rev() {
            expected.splice(edit.span.range(), edit.text.clone());
        }
        let decoded = Source::decode(new.clone());
        prop_assert_eq!(decoded.text(), expected);

        let (mut rest, mut from) = (&new[..], 0);
        for edit in &edits {
            let kept = &file[from..source.to_file_offset(edit.span.start)];
            rest = &rest[rest.find(kept).expect("bytes outside the edited spans must be preserved") + kept.len()..];
            from = source.to_file_offset(edit.span.end);
        }
        prop_assert!(rest.ends_with(&file[from..]));
    }

    #[test]
    fn preserves_bytes_for_identity_edits((file, edits) in generate_edited_file()) {
        let source = Source::decode(file.clone());
        let same = edits.iter().map(|edit| Edit { span: edit.span, text: edit.span.slice(source.text()).into() });
        prop_assert_eq!(splice_edits(&file, &source, same.collect()).unwrap().into_bytes(), file);
    }

    #[test]
    fn changes_only_words_that_differ_in_block(
        file in generate_text(DRIFT_FRAGMENTS, 24), search in generate_text(DRIFT_FRAGMENTS, 6), tail in generate_text(DRIFT_FRAGMENTS, 4), by_lines: bool, replace_all: bool,
    ) {
        let end = if by_lines { "\n" } else { "" };
        let run = |replace: &str| {
            let (search, replace) = (format!("{search}{end}").into(), format!("{replace}{end}").into());
            apply_blocks(Some(file.as_bytes()), &[Block { number: 1, path: "f".into(), ambiguous_path: None, search, replace, replace_all, by_lines }])
        };
        prop_assert!(run(&search).is_err() || file.is_empty());
        let letters = |bytes: &[u8]| bytes.iter().filter(|byte| b"abz".contains(byte)).copied().collect::<Vec<_>>();
        if let Ok(applied) = run(&format!("{}{}", search.replace('a', "z"), tail.replace(['a', 'b'], ""))) {
            prop_assert_eq!(letters(applied.spliced.bytes()).replace("z", "a"), letters(file.as_bytes()));
        }
    }

    #[test]
    fn rejects_patch_truncated_inside_block(cut: Index) {
        let (aider, json) = (crate::build_aider_patch("a\nb", "c"), crate::build_json_patch("a\nb", "c"));
        prop_assert!(read_patch(&aider.as_bytes()[..cut.index(aider.len() - 1)]).is_err());
        prop_assert!(read_json_patch(&json.as_bytes()[..cut.index(json.len())]).is_err());
    }
}

#[test]
fn rejects_overlapping_edits() {
    let edits = [Span::new(1, 3), Span::new(0, 2)].map(|span| Edit { span, text: Vec::new() });
    assert_eq!(splice_edits(b"abc", &Source::decode(b"abc".into()), edits.into()).unwrap_err().code, Code::Overlap);
}

#[test]
fn produces_diffs_that_git_apply_reproduces() {
    let directory = tempfile::tempdir().unwrap();
    let mut runner = TestRunner::new(build_config());
    let (mut patch, mut expected) = (Vec::new(), Vec::new());
    let special_suffixes = if cfg!(unix) { &["", " a b", "é", "\"q\\", "\t\n", " "][..] } else { &["", " a b", "é"] };
    for (name, bytes) in [("empty one", &b""[..]), ("new/file", b"caf\xe9\r\nb"), ("empty", b"")] {
        patch.extend(format_unified_diff(DiffPath::InRepository(Path::new(name)), None, bytes));
        expected.push((name.to_owned(), bytes.to_vec()));
    }
    for (index, suffix) in special_suffixes.iter().cycle().take(400).enumerate() {
        let (file, edits) = generate_edited_file().new_tree(&mut runner).unwrap().current();
        let name = format!("./{index}{suffix}");
        fs::write(directory.path().join(&name), &file).unwrap();
        let spliced = splice_edits(&file, &Source::decode(file.clone()), edits).unwrap();
        let to_diff_path = [DiffPath::Relative, DiffPath::InRepository][index / 200];
        patch.extend(spliced.format_diff(to_diff_path(Path::new(&name)), Some(&file)));
        expected.push((name, spliced.into_bytes()));
    }
    fs::write(directory.path().join("patch"), patch).unwrap();
    let arguments = ["-c", "core.autocrlf=false", "apply", "--whitespace=nowarn", "patch"];
    let git = Command::new("git").args(arguments).current_dir(&directory).output().unwrap();
    assert!(git.status.success(), "{}", git.stderr.as_bstr());
    for (name, bytes) in expected {
        assert_eq!(fs::read(directory.path().join(&name)).unwrap().as_bstr(), bytes.as_bstr(), "{name}");
    }
}

/// Returns sorted, disjoint edits of a text of `len` bytes.
fn build_disjoint_edits(len: usize, choices: &[(Index, Index, String)]) -> Vec<Edit> {
    let mut offsets: Vec<_> = choices.iter().flat_map(|(a, b, _)| [a.index(len + 1), b.index(len + 1)]).collect();
    offsets.sort_unstable();
    let spans = offsets.chunks(2).map(|pair| Span::from(pair[0]..pair[1]));
    spans.zip(choices).map(|(span, (.., text))| Edit { span, text: text.clone().into_bytes() }).collect()
}

proptest! {
    #![proptest_config(build_config())]

    #[test]
    fn composes_edits_like_applying_them_in_turn(
        text in generate_text(FILE_FRAGMENTS, 8),
        rounds in vec(vec((any::<Index>(), any::<Index>(), generate_text(REPLACEMENT_FRAGMENTS, 3)), 0..4), 3),
    ) {
        let (mut composed, mut expected) = (Vec::new(), text.clone().into_bytes());
        for choices in rounds {
            let edits = build_disjoint_edits(expected.len(), &choices);
            composed = compose_edits(&composed, &expected, &edits);
            expected = apply_edits(&expected, &edits);
            prop_assert_eq!(&apply_edits(text.as_bytes(), &composed), &expected);
        }
    }
}
