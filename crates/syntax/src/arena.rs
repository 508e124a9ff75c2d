//! A per-thread bump allocator for tree-sitter, which allocates each node separately and frees a tree node by node.
//!
//! The arena serves only the allocations of [`ArenaTree::parse`], and is reset when the last such tree is dropped. A
//! parse that exhausts it continues on the fallback allocator.
#![expect(unsafe_code)]

use std::cell::Cell;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::sync::OnceLock;

use tree_sitter::Allocator;

/// Holds the tree of about 100 KB of code.
const CAPACITY: usize = 8 << 20;
const ALIGNMENT: usize = align_of::<Block>();

/// Has the alignment that `malloc` guarantees.
#[repr(align(16))]
struct Block(#[expect(dead_code)] [u8; 16]);

struct Arena {
    start: Cell<*mut u8>,
    /// The number of bytes in use from `start`.
    len: Cell<usize>,
    /// `CAPACITY` during a parse that has not exhausted the arena, and otherwise zero.
    limit: Cell<usize>,
    tree_count: Cell<usize>,
}

static FALLBACK: OnceLock<Allocator> = OnceLock::new();

thread_local! {
    // Has no destructor, so that an access needs no initialization check.
    static ARENA: Arena = const {
        Arena { start: Cell::new(std::ptr::null_mut()), len: Cell::new(0), limit: Cell::new(0), tree_count: Cell::new(0) }
    };
    /// Owns the memory at `ARENA.start`, which is the spare capacity of the vector.
    static BUFFER: Cell<Vec<Block>> = const { Cell::new(Vec::new()) };
}

/// Makes tree-sitter allocate from an arena during each parse of this crate, and from `fallback` otherwise.
///
/// # Safety
/// The conditions of [`tree_sitter::set_allocator`] must hold for `fallback`, and this must be the only call.
pub unsafe fn install_arena_allocator(fallback: Allocator) {
    FALLBACK.get_or_init(|| fallback);
    // SAFETY: the four functions form one allocator with the alignment of `malloc`. The caller guarantees the rest.
    unsafe { tree_sitter::set_allocator(Some(Allocator { malloc, calloc, realloc, free })) };
}

fn get_fallback() -> &'static Allocator {
    FALLBACK.get().expect("the fallback is set before the allocator is installed")
}

impl Arena {
    #[inline]
    fn allocate(&self, size: usize) -> Option<*mut c_void> {
        let len = self.len.get();
        // `len` and `limit` are multiples of `ALIGNMENT`, so the padded size fits too.
        if size >= self.limit.get().saturating_sub(len) {
            self.limit.set(0);
            return None;
        }
        self.len.set(len + size.max(1).next_multiple_of(ALIGNMENT));
        Some(self.start.get().wrapping_add(len).cast())
    }

    /// Returns the number of used bytes from `pointer` to the end of the arena, if `pointer` is in it.
    #[inline]
    fn measure_tail(&self, pointer: *mut c_void) -> Option<usize> {
        let offset = pointer.addr().wrapping_sub(self.start.get().addr());
        (offset < self.len.get()).then(|| self.len.get() - offset)
    }
}

unsafe extern "C" fn malloc(size: usize) -> *mut c_void {
    // SAFETY: `malloc` has no precondition.
    ARENA.with(|arena| arena.allocate(size)).unwrap_or_else(|| unsafe { (get_fallback().malloc)(size) })
}

unsafe extern "C" fn calloc(count: usize, size: usize) -> *mut c_void {
    match ARENA.with(|arena| arena.allocate(count.saturating_mul(size))) {
        // SAFETY: `allocate` reserved this many bytes.
        Some(pointer) => unsafe {
            pointer.write_bytes(0, count * size);
            pointer
        },
        // SAFETY: `calloc` has no precondition.
        None => unsafe { (get_fallback().calloc)(count, size) },
    }
}

unsafe extern "C" fn realloc(old: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: the size of an allocation in the arena is not recorded, but `tail_len` is an upper bound whose bytes are
    // all in the arena, and before `new`. Any other pointer came from the fallback.
    unsafe {
        match ARENA.with(|arena| arena.measure_tail(old)) {
            Some(tail_len) => {
                let new = malloc(size);
                new.copy_from_nonoverlapping(old, size.min(tail_len));
                new
            }
            None if old.is_null() => malloc(size),
            None => (get_fallback().realloc)(old, size),
        }
    }
}

unsafe extern "C" fn free(pointer: *mut c_void) {
    if ARENA.with(|arena| arena.measure_tail(pointer)).is_none() {
        // SAFETY: an `ArenaTree` never leaves its thread, so the pointer is in no other thread's arena either.
        unsafe { (get_fallback().free)(pointer) }
    }
}

/// Prevents a reset of this thread's arena.
struct ArenaGuard(PhantomData<*const ()>);

impl ArenaGuard {
    fn new() -> ArenaGuard {
        ARENA.with(|arena| {
            if arena.start.get().is_null() && FALLBACK.get().is_some() {
                let mut buffer = Vec::<Block>::with_capacity(CAPACITY / size_of::<Block>());
                arena.start.set(buffer.as_mut_ptr().cast());
                BUFFER.set(buffer);
            }
            arena.tree_count.set(arena.tree_count.get() + 1);
            arena.limit.set(if arena.start.get().is_null() { 0 } else { CAPACITY });
        });
        ArenaGuard(PhantomData)
    }
}

impl Drop for ArenaGuard {
    fn drop(&mut self) {
        ARENA.with(|arena| {
            arena.limit.set(0);
            arena.tree_count.set(arena.tree_count.get() - 1);
            if arena.tree_count.get() == 0 {
                arena.len.set(0);
            }
        });
    }
}

/// A tree-sitter tree whose nodes may be in the arena.
pub(crate) struct ArenaTree {
    tree: ManuallyDrop<tree_sitter::Tree>,
    has_fallback_nodes: bool,
    _guard: ArenaGuard,
}

impl ArenaTree {
    /// Calls `parse` with a new parser. `parse` must not retain any other tree-sitter object that it creates.
    pub fn parse(parse: impl FnOnce(&mut tree_sitter::Parser) -> Option<tree_sitter::Tree>) -> Option<ArenaTree> {
        let guard = ArenaGuard::new();
        let tree = parse(&mut tree_sitter::Parser::new())?;
        let has_fallback_nodes = ARENA.with(|arena| arena.limit.replace(0)) == 0;
        Some(ArenaTree { tree: ManuallyDrop::new(tree), has_fallback_nodes, _guard: guard })
    }

    pub fn root_node(&self) -> tree_sitter::Node<'_> {
        self.tree.root_node()
    }
}

impl Drop for ArenaTree {
    fn drop(&mut self) {
        if self.has_fallback_nodes {
            // SAFETY: `tree` is not used again, and `_guard` is dropped after it.
            unsafe { ManuallyDrop::drop(&mut self.tree) }
        }
    }
}
