//! Uses mimalloc for both Rust and tree-sitter.

use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Installs the parser's arena, backed by mimalloc, as tree-sitter's allocator. Must be the first call in `main`.
#[expect(unsafe_code)]
pub fn set_tree_sitter_allocator() {
    let allocator = tree_sitter::Allocator { malloc: mi_malloc, calloc: mi_calloc, realloc: mi_realloc, free: mi_free };
    // SAFETY: all four functions belong to the same allocator and guarantee malloc's alignment, and no other thread or
    // tree-sitter object exists yet. They return null only on out-of-memory, which terminates the process either way.
    unsafe { ast_find_engine::syntax::install_arena_allocator(allocator) };
}
