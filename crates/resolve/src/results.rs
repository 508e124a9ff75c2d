//! The memoized results of one file. A read takes no lock, because threads share the results of popular files.

use std::sync::OnceLock;

use ast_find_symbols::{DeclarationId, ExpressionId, Symbols};

use crate::value::{FileIndex, Resolved};

/// Slots are allocated in chunks, because a search for one symbol evaluates few of a file's expressions.
const CHUNK_LEN: usize = 16;

type Chunk = [OnceLock<Resolved>; CHUNK_LEN];

/// A memoized computation within one file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum MemoKey {
    Expression(ExpressionId),
    Declaration(DeclarationId),
    /// The ancestors of a type, with the extensions that are visible from a file.
    Ancestors(DeclarationId, Option<FileIndex>),
}

pub(crate) struct Results {
    expressions: SlotTable,
    declarations: SlotTable,
    /// For each declaration, a list with an entry for each extension context that has asked.
    ancestors: Box<[OnceLock<Box<AncestorEntry>>]>,
}

struct SlotTable(Box<[OnceLock<Box<Chunk>>]>);

struct AncestorEntry {
    context: Option<FileIndex>,
    slot: OnceLock<Resolved>,
    next: OnceLock<Box<AncestorEntry>>,
}

fn create_cells<T>(len: usize) -> Box<[OnceLock<T>]> {
    std::iter::repeat_with(OnceLock::new).take(len).collect()
}

impl Results {
    pub fn new(symbols: &Symbols) -> Results {
        let (expression_count, declaration_count) =
            (symbols.iter_expressions().len(), symbols.iter_declarations().len());
        Results {
            expressions: SlotTable(create_cells(expression_count.div_ceil(CHUNK_LEN))),
            declarations: SlotTable(create_cells(declaration_count.div_ceil(CHUNK_LEN))),
            ancestors: create_cells(declaration_count),
        }
    }

    /// Returns the slot for `key`. Passes the size in bytes of a new allocation to `record_allocation`.
    #[inline]
    pub fn get_slot(&self, key: MemoKey, record_allocation: impl Fn(usize)) -> &OnceLock<Resolved> {
        let (table, index) = match key {
            MemoKey::Expression(id) => (&self.expressions, id.index()),
            MemoKey::Declaration(id) => (&self.declarations, id.index()),
            MemoKey::Ancestors(id, context) => {
                let mut cell = &self.ancestors[id.index()];
                loop {
                    let entry = cell.get_or_init(|| {
                        Box::new(AncestorEntry { context, slot: OnceLock::new(), next: OnceLock::new() })
                    });
                    if entry.context == context {
                        return &entry.slot;
                    }
                    cell = &entry.next;
                }
            }
        };
        let create_chunk = || {
            // The results own about half as much again.
            record_allocation(size_of::<Chunk>() * 3 / 2);
            Box::default()
        };
        &table.0[index / CHUNK_LEN].get_or_init(create_chunk)[index % CHUNK_LEN]
    }
}
