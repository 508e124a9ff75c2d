//! Binary serialization of a [`Tree`] for the cache, in about two bytes per node.
//!
//! The nodes are in preorder. Each is an index into the file's table of [`Shape`]s, followed by the numbers that its
//! shape leaves open. A large node also has the byte count of its descendants, so the decoder can skip them.

use ast_find_source::{Span, VarintReader, write_varint};
use rustc_hash::FxHashMap;

use super::{NO_NODE, NodeData, NodeId, Tree};
use crate::grammar::Grammar;

/// The descendants of a node that spans fewer bytes are cheaper to decode than to make skippable.
const MIN_SKIPPABLE_BYTES: usize = 48;
/// A value of `Shape::gap` or `Shape::len`: the number follows the shape's index.
const EXPLICIT: u8 = 0x7f;
/// The end offset of a decoded node that ends with its last child, until that child is decoded.
const OPEN_END: u32 = u32::MAX;

const HAS_CHILDREN: u8 = 1;
const IS_LAST: u8 = 2;
const IS_TRIVIA: u8 = 4;
const IS_NAMED: u8 = 8;
const IS_SKIPPABLE: u8 = 16;
/// The number of flags. The other bits of their serialized byte hold the gap.
const FLAG_COUNT: u32 = 5;

/// How much of a node's subtree [`Tree::decode`] restores.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expansion {
    /// The node has no children.
    Leaf,
    /// The filter decides for each child.
    Children,
    Subtree,
}

/// Selects the expansion of a large node from its kind and span. A small node is always restored with its subtree.
pub type SubtreeFilter<'a> = dyn Fn(u16, Span) -> Expansion + 'a;

/// The properties that many nodes of a file share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Shape {
    kind: u16,
    field: u16,
    flags: u8,
    /// The distance from the end of the previous sibling, or from the start of the parent: 0, 1 or `EXPLICIT`.
    gap: u8,
    /// The length of the span, or `EXPLICIT`. 0 for a parent that ends with its last child.
    len: u8,
}

struct NodeRecord {
    shape_index: u32,
    gap: u32,
    len: u32,
    /// The preorder index after the last descendant.
    subtree_end: u32,
}

/// The result of [`Tree::encode`].
pub struct EncodedTree {
    pub bytes: Vec<u8>,
    /// The ID that each node has in a completely decoded tree, indexed by its ID in the encoded tree.
    pub decoded_ids: Vec<NodeId>,
}

fn write_spans(bytes: &mut Vec<u8>, spans: &[Span]) {
    write_varint(bytes, spans.len() as u32);
    spans.iter().flat_map(|span| [span.start, span.len() as u32]).for_each(|number| write_varint(bytes, number));
}

fn read_spans(reader: &mut VarintReader<'_>, text_len: u32) -> Option<Vec<Span>> {
    reader.read_list(|reader| {
        let start = reader.read_varint()?;
        Some(Span::new(start, start.checked_add(reader.read_varint()?).filter(|&end| end <= text_len)?))
    })
}

impl Shape {
    fn write(self, bytes: &mut Vec<u8>) {
        let flags = u32::from(self.flags) | u32::from(self.gap.min(2)) << FLAG_COUNT;
        [self.kind.into(), self.field.into(), flags, self.len.into()]
            .into_iter()
            .for_each(|it| write_varint(bytes, it));
    }

    fn read(reader: &mut VarintReader<'_>) -> Option<Shape> {
        let (kind, field) = (reader.read_varint()? as u16, reader.read_varint()? as u16);
        let (flags, len) = (reader.read_varint()?, reader.read_varint()? as u8);
        let gap = *[0, 1, EXPLICIT].get((flags >> FLAG_COUNT) as usize)?;
        Some(Shape { kind, field, flags: flags as u8 & ((1 << FLAG_COUNT) - 1), gap, len })
    }
}

impl Tree {
    /// Serializes the tree, in which no body may be folded. Returns `None` if a syntax error is in a detached node.
    pub fn encode(&self) -> Option<EncodedTree> {
        let mut decoded_ids = vec![NO_NODE; self.nodes.len()];
        let (records, shapes) = self.collect_records(&mut decoded_ids);
        let mut bytes = Vec::with_capacity(2 * records.len());
        write_varint(&mut bytes, self.errors.len() as u32);
        for &error in &self.errors {
            write_varint(&mut bytes, Some(decoded_ids[error as usize]).filter(|&id| id != NO_NODE)?);
        }
        write_spans(&mut bytes, &self.conflicts);
        write_spans(&mut bytes, &self.partially_parsed);
        write_varint(&mut bytes, self.foldable_bodies.is_some().into());
        self.foldable_bodies.iter().for_each(|bodies| write_spans(&mut bytes, bodies));
        write_varint(&mut bytes, records.len() as u32);
        write_records(&mut bytes, &records, &shapes);
        Some(EncodedTree { bytes, decoded_ids })
    }

    /// Returns the nodes in preorder, and each distinct shape with its number of nodes.
    fn collect_records(&self, decoded_ids: &mut [NodeId]) -> (Vec<NodeRecord>, Vec<(Shape, u32)>) {
        let (mut records, mut shapes) = (Vec::with_capacity(self.nodes.len()), Vec::new());
        let mut shape_indexes = FxHashMap::default();
        // The nodes whose subtrees are incomplete, each with whether it is skippable.
        let mut open_nodes: Vec<(NodeId, bool)> = Vec::new();
        let mut offset = 0;
        for node in self.root().descendants() {
            let (data, span) = (node.data(), node.span());
            let has_children = data.first_child != NO_NODE;
            let is_skippable =
                has_children && span.len() >= MIN_SKIPPABLE_BYTES && open_nodes.last().is_none_or(|parent| parent.1);
            let ends_with_child = || node.children().last().is_some_and(|last| last.span().end == span.end);
            let len = match has_children {
                true if !is_skippable && ends_with_child() => 0,
                false if !data.is_named => span.len().min(EXPLICIT.into()) as u8,
                _ => EXPLICIT,
            };
            let flags = [
                (has_children, HAS_CHILDREN),
                (data.next_sibling == NO_NODE, IS_LAST),
                (data.is_trivia, IS_TRIVIA),
                (data.is_named, IS_NAMED),
                (is_skippable, IS_SKIPPABLE),
            ];
            let flags = flags.into_iter().map(|(is_set, flag)| u8::from(is_set) * flag).sum();
            let gap = span.start.wrapping_sub(offset);
            let shape = Shape {
                kind: data.kind,
                field: data.field,
                flags,
                gap: if gap <= 1 { gap as u8 } else { EXPLICIT },
                len,
            };
            let shape_index = *shape_indexes.entry(shape).or_insert_with(|| {
                shapes.push((shape, 0));
                shapes.len() as u32 - 1
            });
            shapes[shape_index as usize].1 += 1;
            decoded_ids[node.id() as usize] = records.len() as NodeId;
            records.push(NodeRecord { shape_index, gap, len: span.len() as u32, subtree_end: 0 });
            offset = if has_children { span.start } else { span.end };
            if has_children {
                open_nodes.push((node.id(), is_skippable));
                continue;
            }
            let mut is_last = data.next_sibling == NO_NODE;
            while is_last && let Some((id, _)) = open_nodes.pop() {
                records[decoded_ids[id as usize] as usize].subtree_end = records.len() as u32;
                (offset, is_last) = (self.node(id).span().end, self.node(id).next_sibling().is_none());
            }
        }
        (records, shapes)
    }

    /// Returns `None` if `bytes` is not a valid encoding for a source of `text_len` bytes. `filter` is ignored for a
    /// tree with syntax errors.
    pub fn decode(
        grammar: &'static Grammar,
        bytes: &[u8],
        text_len: u32,
        filter: Option<&SubtreeFilter<'_>>,
    ) -> Option<Tree> {
        let (mut tree, mut reader) = (Tree::new(grammar), VarintReader::new(bytes));
        tree.errors = reader.read_list(VarintReader::read_varint)?;
        tree.conflicts = read_spans(&mut reader, text_len)?;
        tree.partially_parsed = read_spans(&mut reader, text_len)?;
        tree.foldable_bodies = if reader.read_varint()? == 0 { None } else { Some(read_spans(&mut reader, text_len)?) };
        let filter = if tree.errors.is_empty() { filter } else { None };
        let node_count = (reader.read_varint()? as usize).min(bytes.len());
        tree.nodes.reserve(if filter.is_some() { node_count / 4 } else { node_count });
        let shapes = reader.read_list(Shape::read)?;
        read_nodes(reader, &shapes, text_len, filter, &mut tree.nodes)?;
        tree.errors.iter().all(|&id| id < tree.node_count()).then_some(tree)
    }
}

/// Writes the shapes in order of frequency, so that most indexes take one byte, and then the records.
fn write_records(bytes: &mut Vec<u8>, records: &[NodeRecord], shapes: &[(Shape, u32)]) {
    let mut by_frequency: Vec<usize> = (0..shapes.len()).collect();
    by_frequency.sort_by_key(|&index| std::cmp::Reverse(shapes[index].1));
    let mut ranks = vec![0; shapes.len()];
    write_varint(bytes, shapes.len() as u32);
    for (rank, &index) in by_frequency.iter().enumerate() {
        ranks[index] = rank as u32;
        shapes[index].0.write(bytes);
    }
    // The byte count of a node's descendants precedes them, so the records are written backwards.
    let (records_start, mut record_ends) = (bytes.len(), vec![bytes.len() as u32; records.len() + 1]);
    for (index, record) in records.iter().enumerate().rev() {
        let (shape, start) = (shapes[record.shape_index as usize].0, bytes.len());
        write_varint(bytes, ranks[record.shape_index as usize]);
        if shape.gap == EXPLICIT {
            write_varint(bytes, record.gap);
        }
        if shape.len == EXPLICIT {
            write_varint(bytes, record.len);
        }
        if shape.flags & IS_SKIPPABLE != 0 {
            write_varint(bytes, start as u32 - record_ends[record.subtree_end as usize]);
        }
        bytes[start..].reverse();
        record_ends[index] = bytes.len() as u32;
    }
    bytes[records_start..].reverse();
}

fn read_nodes(
    mut reader: VarintReader<'_>,
    shapes: &[Shape],
    text_len: u32,
    filter: Option<&SubtreeFilter<'_>>,
    nodes: &mut Vec<NodeData>,
) -> Option<()> {
    let (mut parent, mut offset) = (NO_NODE, 0u32);
    // The filter applies only while at most this many bytes remain, which is after the current `Expansion::Subtree`.
    let mut filtered_len = usize::MAX;
    loop {
        let is_filtered = reader.remaining_len() <= filtered_len;
        let Shape { kind, field, flags, gap, len } = *shapes.get(reader.read_varint()? as usize)?;
        let start = offset.wrapping_add(reader.read_varint_if(gap == EXPLICIT, gap)?);
        let end = start.checked_add(reader.read_varint_if(len == EXPLICIT, len)?).filter(|&end| end <= text_len)?;
        let (id, mut has_children) = (nodes.len() as NodeId, flags & HAS_CHILDREN != 0);
        if flags & IS_SKIPPABLE != 0 {
            let byte_count = reader.read_varint()? as usize;
            match filter {
                Some(filter) if is_filtered => match filter(kind, Span::new(start, end)) {
                    Expansion::Leaf => has_children = reader.read_bytes(byte_count).map(|_| false)?,
                    Expansion::Children => {}
                    Expansion::Subtree => filtered_len = reader.remaining_len().checked_sub(byte_count)?,
                },
                _ => {}
            }
        }
        let mut is_last = flags & IS_LAST != 0;
        nodes.push(NodeData {
            span: Span::new(start, if has_children & (len == 0) { OPEN_END } else { end }),
            parent,
            first_child: if has_children { id + 1 } else { NO_NODE },
            next_sibling: if is_last { NO_NODE } else { id + 1 },
            kind,
            field,
            is_named: flags & IS_NAMED != 0,
            is_trivia: flags & IS_TRIVIA != 0,
        });
        (parent, offset) = if has_children { (id, start) } else { (parent, end) };
        is_last &= !has_children;
        while is_last {
            let Some(data) = nodes.get_mut(parent as usize) else { return Some(()) };
            offset = if data.span.end == OPEN_END { offset.max(data.span.start) } else { data.span.end };
            is_last = data.next_sibling == NO_NODE;
            (data.span.end, data.next_sibling) = (offset, if is_last { NO_NODE } else { id + 1 });
            parent = data.parent;
        }
    }
}
