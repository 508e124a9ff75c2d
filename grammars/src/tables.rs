//! Copies of the tables that tree-sitter generates for a grammar.
#![expect(unsafe_code)]

use std::ffi::c_void;
use std::mem::{MaybeUninit, offset_of};

use tree_sitter_language::LanguageFn;

pub(crate) type Scan = unsafe extern "C" fn(*mut c_void, *mut c_void, *const bool) -> bool;
pub(crate) type Serialize = unsafe extern "C" fn(*mut c_void, *mut u8) -> u32;

/// `TSLanguage` of tree-sitter's `parser.h`, in versions 13 to 15 of the ABI.
#[repr(C)]
pub(crate) struct Tables {
    abi_version: u32,
    symbol_count: u32,
    alias_count: u32,
    token_count: u32,
    external_token_count: u32,
    state_count: u32,
    large_state_count: u32,
    production_and_field_counts: [u32; 2],
    max_alias_sequence_length: u16,
    /// A row of `symbol_count` entries for each of the first `large_state_count` states.
    parse_table: *const u16,
    /// For each other state, a count of groups. A group is an entry, a count of symbols, and those symbols.
    small_parse_table: *const u16,
    small_parse_table_map: *const u32,
    /// Indexed by the entry of a token: a header, and as many actions as its first byte states.
    parse_actions: *const Action,
    other_tables_and_lexers: [*const c_void; 11],
    keyword_capture_token: u16,
    scanner_head: [*const c_void; 4],
    pub scan: Option<Scan>,
    pub serialize: Option<Serialize>,
    deserialize: *const c_void,
    /// Absent in ABI version 13.
    primary_state_ids: *const c_void,
    /// This field and the following fields are absent before ABI version 15.
    name: *const c_void,
    reserved_words: *const c_void,
    max_reserved_word_set_size: u16,
    supertype_count: u32,
    supertypes: [*const c_void; 3],
    metadata: [u8; 3],
}

/// `TSParseActionEntry`, read as a reduce action.
#[repr(C)]
#[derive(Clone, Copy, PartialEq)]
struct Action {
    kind: u8,
    child_count: u8,
    symbol: u16,
    dynamic_precedence: i16,
    production_id: u16,
}

const REDUCE_KIND: u8 = 1;

impl Tables {
    /// Returns a shallow copy of the tables of `grammar`.
    pub fn copy_from(grammar: LanguageFn) -> Tables {
        let mut tables = MaybeUninit::<Tables>::zeroed();
        // SAFETY: a `LanguageFn` returns a static `TSLanguage`, whose first field, the ABI version, determines its
        // size. Zero is valid for each field.
        unsafe {
            let original = grammar.into_raw()().cast::<u8>();
            let len = match original.cast::<u32>().read() {
                13 => offset_of!(Tables, primary_state_ids),
                14 => offset_of!(Tables, name),
                15 => size_of::<Tables>(),
                version => panic!("unsupported tree-sitter ABI version {version}; expected 13 to 15"),
            };
            original.copy_to_nonoverlapping(tables.as_mut_ptr().cast(), len);
            tables.assume_init()
        }
    }

    /// Returns each entry of the small state at `index`, with its symbols.
    fn iter_groups(&self, index: usize) -> impl Iterator<Item = (u16, &[u16])> + Clone {
        assert!(index < (self.state_count - self.large_state_count) as usize);
        // SAFETY: the reads follow the layout that the fields document, as tree-sitter's `ts_language_lookup` does.
        unsafe {
            let mut next = self.small_parse_table.add(self.small_parse_table_map.add(index).read() as usize + 1);
            (0..next.sub(1).read()).map(move |_| {
                let (entry, symbols) =
                    (next.read(), std::slice::from_raw_parts(next.add(2), next.add(1).read().into()));
                next = symbols.as_ptr_range().end;
                (entry, symbols)
            })
        }
    }

    /// Returns the reductions that tree-sitter's error recovery tries if it visits the token `entries` in this order.
    fn collect_recovery_reductions(&self, entries: &[(u16, u16)]) -> Vec<Action> {
        let mut reductions: Vec<Action> = Vec::new();
        for &(_, entry) in entries {
            // SAFETY: the entry of a token is the index of a header. Each variant of an action has its size.
            let actions = unsafe {
                let header = self.parse_actions.add(entry.into());
                std::slice::from_raw_parts(header.add(1), header.read().kind.into())
            };
            for action in actions.iter().filter(|action| action.kind == REDUCE_KIND && action.child_count > 0) {
                if !reductions.iter().any(|it| (it.symbol, it.child_count) == (action.symbol, action.child_count)) {
                    reductions.push(*action);
                }
            }
        }
        reductions.sort_by_key(|action| action.symbol);
        reductions
    }

    /// Error recovery visits the tokens of a small state by group, and those of a large state by number.
    fn depends_on_token_order(&self, index: usize) -> bool {
        let is_token = |symbol: &&u16| (1..self.token_count).contains(&u32::from(**symbol));
        let groups = self.iter_groups(index);
        let mut entries: Vec<_> =
            groups.filter_map(|(entry, symbols)| Some((*symbols.iter().filter(is_token).min()?, entry))).collect();
        let by_group = self.collect_recovery_reductions(&entries);
        by_group.len() > 1 && {
            entries.sort_unstable();
            by_group != self.collect_recovery_reductions(&entries)
        }
    }
}

/// Returns a pointer to a new `TSLanguage`, which is never freed: `grammar` with full rows for its small states, up to
/// the first whose error recovery that would change. Tree-sitter indexes a full row, but searches groups linearly.
pub fn build_dense_tables(grammar: LanguageFn) -> *const c_void {
    let mut tables = Tables::copy_from(grammar);
    let (row_len, small_count) = (tables.symbol_count as usize, tables.state_count - tables.large_state_count);
    let added_count = (0..small_count as usize).take_while(|&index| !tables.depends_on_token_order(index)).count();
    let mut entries = vec![0; (tables.large_state_count as usize + added_count) * row_len];
    let (large_rows, added_rows) = entries.split_at_mut(tables.large_state_count as usize * row_len);
    // SAFETY: `parse_table` has `large_state_count` rows.
    large_rows.copy_from_slice(unsafe { std::slice::from_raw_parts(tables.parse_table, large_rows.len()) });
    for (index, row) in added_rows.chunks_exact_mut(row_len).enumerate() {
        for (entry, symbols) in tables.iter_groups(index) {
            symbols.iter().for_each(|&symbol| row[usize::from(symbol)] = entry);
        }
    }
    tables.parse_table = entries.leak().as_ptr();
    tables.large_state_count += added_count as u32;
    tables.small_parse_table_map = tables.small_parse_table_map.wrapping_add(added_count);
    Box::into_raw(Box::new(tables)).cast()
}
