//! Prevents a grammar's external scanner from aborting the process.
//!
//! After each token, a scanner serializes its state, such as the open strings and heredocs, to a 1024-byte buffer. Some
//! scanners overflow the buffer, or abort when it is full. A guarded grammar is a copy of the original whose scanner
//! serializes to a larger buffer and is disabled for the rest of the parse once its state exceeds a limit.
#![expect(unsafe_code)]

use std::cell::Cell;
use std::ffi::c_void;
use std::mem::MaybeUninit;

use tree_sitter_language::LanguageFn;

use crate::tables::{Scan, Serialize, Tables};

const BUFFER_BYTES: usize = 1024;
/// The default limit on serialized state. Per token, a scanner's state grows by less than the remaining buffer space,
/// or else the scanner checks the size itself.
pub(crate) const DEFAULT_STATE_LIMIT: usize = 1000;

thread_local! {
    static OVERFLOWED: Cell<bool> = const { Cell::new(false) };
}

/// Returns whether a scanner on this thread has exceeded its state limit, which invalidates the current parse.
pub fn has_scanner_overflowed() -> bool {
    OVERFLOWED.get()
}

/// Returns and clears the overflow flag, which re-enables scanners. Call at the end of a parse.
pub fn take_scanner_overflow() -> bool {
    OVERFLOWED.replace(false)
}

pub(crate) struct Guarded {
    pub tables: Tables,
    scan: Scan,
    serialize: Serialize,
}

// SAFETY: the pointers refer to a grammar's constant tables and functions.
unsafe impl Send for Guarded {}
// SAFETY: the pointers refer to constant data, and no field is mutated after `new`.
unsafe impl Sync for Guarded {}

impl Guarded {
    /// `original` must have an external scanner.
    pub fn new(original: LanguageFn, scan: Scan, serialize: Serialize) -> Guarded {
        let mut tables = Tables::copy_from(original);
        let (scan, serialize) = (tables.scan.replace(scan), tables.serialize.replace(serialize));
        let (scan, serialize) = scan.zip(serialize).expect("a guarded grammar has an external scanner");
        Guarded { tables, scan, serialize }
    }

    /// # Safety
    /// `scanner`, `lexer` and `valid` must be the arguments that tree-sitter passes to the scanner.
    pub unsafe fn scan(&self, scanner: *mut c_void, lexer: *mut c_void, valid: *const bool) -> bool {
        // SAFETY: the arguments are forwarded unchanged.
        !OVERFLOWED.get() && unsafe { (self.scan)(scanner, lexer, valid) }
    }

    /// # Safety
    /// `scanner` and `buffer` must come from tree-sitter, and `limit` must not exceed the size of `buffer`.
    pub unsafe fn serialize(&self, scanner: *mut c_void, buffer: *mut u8, limit: usize) -> u32 {
        let mut oversized_buffer = MaybeUninit::<[u64; 2 * BUFFER_BYTES / 8]>::uninit();
        // SAFETY: a scanner overflows its buffer by at most a few bytes, and initializes the `len` bytes it reports.
        unsafe {
            let len = (self.serialize)(scanner, oversized_buffer.as_mut_ptr().cast());
            if len as usize > limit {
                OVERFLOWED.set(true);
                return 0;
            }
            buffer.copy_from_nonoverlapping(oversized_buffer.as_ptr().cast(), len as usize);
            len
        }
    }
}

/// Wraps `$grammar` so that its scanner's serialized state is limited to `$limit` bytes.
macro_rules! guarded {
    ($grammar:expr, $limit:expr) => {{
        #[expect(unsafe_code)]
        const GRAMMAR: tree_sitter_language::LanguageFn = {
            use std::ffi::c_void;
            use std::sync::LazyLock;

            use $crate::guard::{DEFAULT_STATE_LIMIT, Guarded};

            const _: () = assert!($limit <= DEFAULT_STATE_LIMIT);
            static GUARDED: LazyLock<Guarded> = LazyLock::new(|| Guarded::new($grammar, scan, serialize));
            unsafe extern "C" fn scan(scanner: *mut c_void, lexer: *mut c_void, valid: *const bool) -> bool {
                // SAFETY: only tree-sitter calls this function.
                unsafe { GUARDED.scan(scanner, lexer, valid) }
            }
            unsafe extern "C" fn serialize(scanner: *mut c_void, buffer: *mut u8) -> u32 {
                // SAFETY: only tree-sitter calls this function, and `$limit` is checked at compile time above.
                unsafe { GUARDED.serialize(scanner, buffer, $limit) }
            }
            extern "C" fn get_tables() -> *const () {
                (&raw const GUARDED.tables).cast()
            }
            // SAFETY: `get_tables` returns a pointer to a static copy of a generated grammar.
            unsafe { tree_sitter_language::LanguageFn::from_raw(get_tables) }
        };
        GRAMMAR
    }};
    ($grammar:expr) => {
        $crate::guard::guarded!($grammar, DEFAULT_STATE_LIMIT)
    };
}
pub(crate) use guarded;
