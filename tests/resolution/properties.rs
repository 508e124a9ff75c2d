//! An edit of one file changes the answers about other files, whatever the cache contains.

use proptest::prelude::*;

use super::fixtures;
use crate::support::{TempTree, create_seeded_config};

#[derive(Clone, Copy, Debug)]
enum Edit {
    InsertLine,
    DeleteLine,
    /// Keeps the file's size.
    RenameWord,
    DeleteFile,
}

fn apply_edit(tree: &TempTree, path: &str, edit: Edit, index: prop::sample::Index) {
    let Ok(text) = std::fs::read_to_string(tree.root().join(path)) else { return };
    let mut lines: Vec<_> = text.split_inclusive('\n').collect();
    let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 2).collect();
    let edited = match edit {
        Edit::DeleteFile => return std::fs::remove_file(tree.root().join(path)).unwrap(),
        _ if words.is_empty() => return,
        Edit::InsertLine => format!("\n{text}"),
        Edit::DeleteLine => {
            lines.remove(index.index(lines.len()));
            lines.concat()
        }
        Edit::RenameWord => text.replace(index.get(&words), &format!("Q{}", &index.get(&words)[1..])),
    };
    tree.write_preserving_mtime(path, edited);
}

proptest! {
    #![proptest_config(create_seeded_config(18))]

    #[test]
    fn equals_an_uncached_search_after_each_edit(
        fixture in prop::sample::select(&fixtures::ALL[..]),
        edits in prop::collection::vec(
            (
                any::<prop::sample::Index>(),
                prop::sample::select(&[Edit::InsertLine, Edit::DeleteLine, Edit::RenameWord, Edit::DeleteFile][..]),
                any::<prop::sample::Index>(),
            ),
            1..3,
        ),
    ) {
        let tree = TempTree::new(fixture);
        let mut queries = vec!["or(call(), def())".to_owned()];
        let symbols = tree.search_field("and(call(symbol=/./), file(path=/(?i)main|app\\.rs/))", "capture.symbol");
        queries.extend(symbols.iter().take(2).map(|symbol| format!("call(symbol={symbol:?})")));
        prop_assert!(queries.len() > 1);
        let search = |query: &str, flags: &[&str]| {
            tree.run(&[&[query, "--fields", "path,chunk_id,symbol,definition,resolution,extends"], flags].concat())
        };
        prop_assert_eq!(tree.run(&["index"]).status, 0);
        search(&queries[0], &[]);
        for (file_index, edit, index) in edits {
            apply_edit(&tree, file_index.get(fixture).0, edit, index);
            for query in &queries {
                prop_assert_eq!(search(query, &[]), search(query, &["--no-cache"]), "{}", query);
            }
        }
    }
}
