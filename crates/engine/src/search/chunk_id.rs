//! Computes a match's ID from its file, kind and text, and its ordinal among nodes with the same three values.

use std::cell::OnceCell;

use ast_find_query::Kind;
use ast_find_source::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::searched_file::{MatchedNode, SearchedFile};

/// Longer text is first reduced to a fingerprint in constant time. Hashing the full text of thousands of nested matches
/// would take quadratic time.
const MAX_HASHED_BYTES: usize = 8192;
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
const STRIDE: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ContentKey<'a> {
    Text(&'a [u8]),
    Fingerprint(u64),
}

pub(super) struct ChunkIds<'a, 's> {
    file: &'a SearchedFile<'s>,
    matched_nodes: &'a [MatchedNode],
    /// Polynomial hash of each text prefix whose length is a multiple of `STRIDE`.
    prefix_hashes: OnceCell<Vec<u64>>,
    /// The ordinal of each match, indexed like `matched_nodes`.
    ordinals: OnceCell<Vec<u32>>,
}

fn extend_hash(hash: u64, bytes: &[u8]) -> u64 {
    bytes.iter().fold(hash, |hash, &byte| hash.wrapping_mul(BASE).wrapping_add(u64::from(byte) + 1))
}

impl<'a, 's> ChunkIds<'a, 's> {
    pub fn new(file: &'a SearchedFile<'s>, matched_nodes: &'a [MatchedNode]) -> ChunkIds<'a, 's> {
        ChunkIds { file, matched_nodes, prefix_hashes: OnceCell::new(), ordinals: OnceCell::new() }
    }

    fn compute_content_key(&self, span: Span) -> ContentKey<'a> {
        let text = self.file.source().text();
        if span.len() <= MAX_HASHED_BYTES {
            return ContentKey::Text(span.slice(text));
        }
        let prefix_hashes = self.prefix_hashes.get_or_init(|| {
            let running_hashes = text.chunks(STRIDE).scan(0, |hash, chunk| {
                *hash = extend_hash(*hash, chunk);
                Some(*hash)
            });
            std::iter::once(0).chain(running_hashes).collect()
        });
        let hash_prefix = |end: usize| extend_hash(prefix_hashes[end / STRIDE], &text[end / STRIDE * STRIDE..end]);
        let before = hash_prefix(span.start as usize).wrapping_mul(BASE.wrapping_pow(span.len() as u32));
        ContentKey::Fingerprint(hash_prefix(span.end as usize).wrapping_sub(before))
    }

    /// Returns each match's ordinal among identical nodes. Unmatched nodes are counted too, so that a node's ID is
    /// independent of the query.
    fn compute_ordinals(&self) -> Vec<u32> {
        let matched_nodes = self.matched_nodes;
        // Markup is numbered after the scripts, so that editing it changes no ID in a script.
        let is_in_markup = |node: &MatchedNode| {
            self.file.get_context(node.source_index).parsed_source.layout.is_in_markup(node.span.start)
        };
        let mut ordinals = vec![0; matched_nodes.len()];
        for kind in
            Kind::ALL.into_iter().filter(|kind| matched_nodes.iter().any(|matched_node| matched_node.kind == *kind))
        {
            let mut matched: Vec<_> =
                matched_nodes.iter().enumerate().filter(|(_, matched_node)| matched_node.kind == kind).collect();
            matched.sort_by_key(|(_, matched_node)| is_in_markup(matched_node));
            let mut matched = matched.into_iter().peekable();
            let lengths: FxHashSet<usize> = matched.clone().map(|(_, matched_node)| matched_node.span.len()).collect();
            let mut nodes: Vec<_> = match kind {
                Kind::Pattern => matched.clone().map(|(_, matched_node)| *matched_node).collect(),
                _ => self
                    .file
                    .iter_contexts()
                    .flat_map(|context| context.collect_nodes(kind))
                    .filter(|node| lengths.contains(&node.span.len()))
                    .collect(),
            };
            nodes.sort_by_key(|node| (is_in_markup(node), *node));
            let mut counts = FxHashMap::with_capacity_and_hasher(nodes.len(), Default::default());
            for node in nodes {
                // Names in strings are numbered separately, so that they do not affect the IDs of identifiers.
                let get_facts = || &self.file.document.parsed_sources()[node.source_index as usize].facts;
                let is_quoted = kind == Kind::Ref && get_facts().refs[node.index as usize].is_quoted;
                let count = counts
                    .entry((self.compute_content_key(node.span), is_quoted))
                    .or_insert(u32::from(is_quoted) << 31);
                if let Some((index, _)) = matched.next_if(|(_, matched_node)| **matched_node == node) {
                    ordinals[index] = *count;
                }
                *count += 1;
            }
        }
        ordinals
    }

    /// Returns the ID of the match at `index`: the first 16 bytes of a BLAKE3 hash.
    pub fn compute_id(&self, index: usize) -> [u8; 16] {
        let (file, matched_node) = (&self.file.document, &self.matched_nodes[index]);
        let ordinal = self.ordinals.get_or_init(|| self.compute_ordinals())[index];
        let mut input =
            Vec::with_capacity(file.project_path().len() + 32 + matched_node.span.len().min(MAX_HASHED_BYTES));
        input.extend_from_slice(file.project_path());
        input.push(0);
        input.extend_from_slice(matched_node.kind.name().as_bytes());
        input.push(0);
        input.extend_from_slice([file.duplicate_index(), ordinal].map(u32::to_le_bytes).as_flattened());
        match self.compute_content_key(matched_node.span) {
            ContentKey::Text(text) => input.extend_from_slice(text),
            ContentKey::Fingerprint(fingerprint) => input
                .extend_from_slice([matched_node.span.len() as u64, fingerprint].map(u64::to_le_bytes).as_flattened()),
        }
        blake3::hash(&input).as_bytes().as_chunks().0[0]
    }
}
