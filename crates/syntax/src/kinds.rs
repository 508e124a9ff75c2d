//! The node kinds of a grammar.

use rustc_hash::FxHashMap;

/// Maps node kind names to ids and back. Tree-sitter's own lookup by name is a linear search.
pub struct KindTable {
    names: Vec<(Box<str>, bool)>,
    ids: FxHashMap<(Box<str>, bool), u16>,
}

impl KindTable {
    /// Tree-sitter's kind id for `ERROR` nodes, which is outside the grammar's id range.
    pub const ERROR: u16 = u16::MAX;

    pub(crate) fn from_ts_language(ts_language: &tree_sitter::Language) -> KindTable {
        let describe_kind =
            |id| (Box::from(ts_language.node_kind_for_id(id).unwrap_or_default()), ts_language.node_kind_is_named(id));
        let names: Vec<(Box<str>, bool)> = (0..ts_language.node_kind_count() as u16).map(describe_kind).collect();
        let mut ids = FxHashMap::default();
        ids.insert((Box::from("ERROR"), true), KindTable::ERROR);
        for id in (0..names.len() as u16).filter(|&id| ts_language.node_kind_is_visible(id)) {
            let (name, named) = &names[id as usize];
            // If several symbols share a name, use the id that tree-sitter reports for nodes of that kind.
            ids.entry((name.clone(), *named))
                .and_modify(|id| *id = ts_language.id_for_node_kind(name, *named))
                .or_insert(id);
        }
        KindTable { names, ids }
    }

    pub(crate) fn iter_named_kinds(&self) -> impl Iterator<Item = &str> {
        self.ids.keys().filter(|(_, named)| *named).map(|(name, _)| &**name)
    }

    pub fn kind_count(&self) -> usize {
        self.names.len()
    }

    pub fn find_id(&self, name: &str, named: bool) -> Option<u16> {
        self.ids.get(&(Box::from(name), named)).copied()
    }

    #[inline]
    pub fn get_name(&self, id: u16) -> &str {
        self.names.get(id as usize).map_or("ERROR", |(name, _)| name)
    }

    #[inline]
    pub fn is_named(&self, id: u16) -> bool {
        self.names.get(id as usize).is_none_or(|(_, named)| *named)
    }
}
