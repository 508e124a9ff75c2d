//! Hashes of token sequences, which compare the code of two nodes in amortized constant time.

use ast_find_syntax::{Node, NodeId, Tree};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::nodes::{is_atom, is_insignificant, is_string_delimiter, normalize_quote};
use crate::roles::RoleTable;

/// A Mersenne prime. With a power of two, some regular sequences would collide for every base.
const MODULUS: u64 = (1 << 61) - 1;
const BASE: u64 = 0x1e37_79b9_7f4a_7c15;

/// A polynomial hash of the significant tokens of some code. Independent of the tree structure above the tokens.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Fingerprint {
    pub hash: u64,
    /// `BASE` to the power of `token_count`.
    multiplier: u64,
    pub token_count: u32,
}

fn multiply_add(a: u64, b: u64, addend: u64) -> u64 {
    ((u128::from(a) * u128::from(b) + u128::from(addend)) % u128::from(MODULUS)) as u64
}

impl Fingerprint {
    pub const EMPTY: Fingerprint = Fingerprint { hash: 0, multiplier: 1, token_count: 0 };

    pub fn from_token(text: &[u8]) -> Fingerprint {
        Fingerprint { hash: xxh3_64(text) % MODULUS, multiplier: BASE, token_count: 1 }
    }

    pub fn concat(self, suffix: Fingerprint) -> Fingerprint {
        if self.token_count == 0 {
            return suffix;
        }
        Fingerprint {
            hash: multiply_add(self.hash, suffix.multiplier, suffix.hash),
            multiplier: multiply_add(self.multiplier, suffix.multiplier, 0),
            token_count: self.token_count + suffix.token_count,
        }
    }
}

/// The children of one node, with the fingerprint of each prefix of them.
pub(super) struct SiblingPrefixes {
    pub nodes: Vec<NodeId>,
    /// The fingerprint of `nodes[..index]` for each index, including the length.
    pub prefixes: Vec<Fingerprint>,
    pub indexes: FxHashMap<NodeId, usize>,
}

impl SiblingPrefixes {
    /// Returns the fingerprint of `nodes[start..end]` in logarithmic time.
    pub fn fingerprint_range(&self, start: usize, end: usize) -> Fingerprint {
        let (prefix, whole) = (self.prefixes[start], self.prefixes[end]);
        let token_count = whole.token_count - prefix.token_count;
        let multiplier = (0..u32::BITS - token_count.leading_zeros()).rev().fold(1, |power, bit| {
            multiply_add(multiply_add(power, power, 0), if token_count >> bit & 1 == 1 { BASE } else { 1 }, 0)
        });
        Fingerprint { hash: multiply_add(MODULUS - prefix.hash, multiplier, whole.hash), multiplier, token_count }
    }
}

/// The fingerprints of a tree's nodes, computed on demand.
pub(super) struct Fingerprints<'t> {
    tree: &'t Tree,
    file: &'t [u8],
    roles: &'t RoleTable,
    /// Indexed by node ID. Empty until first use.
    by_node: Vec<Option<Fingerprint>>,
    /// The hash and start offset of every node, sorted. Empty until first use.
    offsets_by_hash: Vec<(u64, u32)>,
    prefixes_by_parent: FxHashMap<NodeId, SiblingPrefixes>,
}

impl<'t> Fingerprints<'t> {
    pub fn new(tree: &'t Tree, file: &'t [u8], roles: &'t RoleTable) -> Fingerprints<'t> {
        let (by_node, offsets_by_hash, prefixes_by_parent) = Default::default();
        Fingerprints { tree, file, roles, by_node, offsets_by_hash, prefixes_by_parent }
    }

    pub fn get_or_compute_prefixes(&mut self, parent: Node<'t>) -> &SiblingPrefixes {
        if !self.prefixes_by_parent.contains_key(&parent.id()) {
            let nodes: Vec<_> = parent.children().map(Node::id).collect();
            let mut prefixes = vec![Fingerprint::EMPTY];
            for (index, child) in parent.children().enumerate() {
                prefixes.push(prefixes[index].concat(self.get_or_compute(child)));
            }
            let indexes = nodes.iter().copied().zip(0..).collect();
            self.prefixes_by_parent.insert(parent.id(), SiblingPrefixes { nodes, prefixes, indexes });
        }
        &self.prefixes_by_parent[&parent.id()]
    }

    pub fn get_or_compute(&mut self, root: Node<'t>) -> Fingerprint {
        if root.first_child().is_none() {
            return self.compute_token_fingerprint(root);
        }
        self.by_node.resize(self.tree.node_count() as usize, None);
        if let Some(fingerprint) = self.by_node[root.id() as usize] {
            return fingerprint;
        }
        let is_missing = |node: Node<'_>| node.first_child().is_some() && self.by_node[node.id() as usize].is_none();
        let missing: Vec<_> = root.traverse_descendants(is_missing).filter(|node| is_missing(*node)).collect();
        // In reverse preorder, the children of each node are already computed.
        for node in missing.into_iter().rev() {
            self.by_node[node.id() as usize] = Some(match is_atom(node, self.file, self.roles) {
                true => self.compute_token_fingerprint(node),
                false => {
                    node.children().fold(Fingerprint::EMPTY, |prefix, child| prefix.concat(self.get_or_compute(child)))
                }
            });
        }
        self.get_or_compute(root)
    }

    fn compute_token_fingerprint(&self, token: Node<'t>) -> Fingerprint {
        if is_insignificant(token, self.file, self.roles) {
            Fingerprint::EMPTY
        } else if is_string_delimiter(token, self.file) {
            Fingerprint::from_token(&token.text(self.file).iter().map(normalize_quote).collect::<Vec<_>>())
        } else {
            Fingerprint::from_token(token.text(self.file))
        }
    }

    /// Returns the first offset from `min_offset` at which a node with `hash` starts.
    pub fn find_next_offset(&mut self, hash: u64, min_offset: u32) -> Option<u32> {
        if self.offsets_by_hash.is_empty() {
            let nodes = self.tree.root().descendants();
            self.offsets_by_hash = nodes.map(|node| (self.get_or_compute(node).hash, node.span().start)).collect();
            self.offsets_by_hash.sort_unstable();
        }
        let index = self.offsets_by_hash.partition_point(|entry| *entry < (hash, min_offset));
        self.offsets_by_hash.get(index).filter(|entry| entry.0 == hash).map(|entry| entry.1)
    }
}
