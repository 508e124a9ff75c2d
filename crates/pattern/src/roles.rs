//! The [`NodeRole`] selectors of a language, resolved to the kind and field IDs of its grammar.

use std::sync::{LazyLock, OnceLock};

use ast_find_grammars::{COMMON_ROLES, LANGUAGES, NodeRole};
use ast_find_syntax::{Grammar, Node};

/// Bit mask with one bit per `NodeRole`.
type RoleMask = u64;

pub(crate) struct RoleTable {
    /// The roles that do not depend on the parent's kind.
    unconditional: RoleMasks,
    /// The roles of the children of each kind.
    by_parent_kind: Vec<(u16, RoleMasks)>,
    /// The union of the roles in `by_parent_kind`.
    conditional_roles: RoleMask,
    /// The roles that depend on a field, and the roles that any selector assigns.
    field_roles: RoleMask,
    used_roles: RoleMask,
    pub optional_sequences: Vec<OptionalSequence>,
    pub equivalent_kinds: Vec<(u16, u16)>,
    pub alternative_kinds: Vec<AlternativeKind>,
    /// For each kind, a bit mask of the alternative contexts whose parse can match a node of that kind.
    alternative_contexts: Vec<u64>,
}

/// A node kind that a pattern may parse as in an alternative context.
pub(crate) struct AlternativeKind {
    /// An index into `PatternSyntax::alternative_parses`.
    pub context_index: usize,
    pub kind: u16,
    /// A field that the parse must have.
    pub required_field: Option<u16>,
    /// See `PatternSyntax::required_tokens`.
    pub required_tokens: Option<&'static str>,
}

#[derive(Default)]
struct RoleMasks {
    by_kind: Vec<RoleMask>,
    by_field: Vec<RoleMask>,
}

/// Optional syntax without a dedicated node: `token` and up to `sibling_count` following siblings.
pub(crate) struct OptionalSequence {
    pub token: &'static str,
    pub sibling_count: usize,
}

fn compute_mask(role: NodeRole) -> RoleMask {
    1 << role as u32
}

fn get_mask(masks: &[RoleMask], id: u16) -> RoleMask {
    masks.get(usize::from(id)).copied().unwrap_or(0)
}

fn add_role(masks: &mut Vec<RoleMask>, id: u16, role: NodeRole) {
    masks.resize(masks.len().max(usize::from(id) + 1), 0);
    masks[usize::from(id)] |= compute_mask(role);
}

/// Returns the IDs of the kinds that `selector`, a kind name, wildcard or quoted token, denotes.
fn resolve_kinds(grammar: &Grammar, selector: &str) -> Vec<u16> {
    let kinds = &grammar.kinds;
    if let Some(token) = selector.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        return kinds.find_id(token, false).into_iter().collect();
    }
    let text = selector.trim_matches('*');
    let is_selected = match (selector.starts_with('*'), selector.ends_with('*')) {
        (false, false) => return kinds.find_id(selector, true).into_iter().collect(),
        (true, false) => |name: &str, text: &str| name.ends_with(text),
        (false, true) => |name: &str, text: &str| name.starts_with(text),
        (true, true) => |name: &str, text: &str| name.contains(text),
    };
    (0..kinds.kind_count() as u16).filter(|&id| kinds.is_named(id) && is_selected(kinds.get_name(id), text)).collect()
}

impl RoleMasks {
    fn add_selector(&mut self, grammar: &Grammar, selector: &str, role: NodeRole) {
        match selector.strip_suffix(':') {
            Some(field) => {
                grammar.find_field_id(field).into_iter().for_each(|id| add_role(&mut self.by_field, id, role))
            }
            None => resolve_kinds(grammar, selector).into_iter().for_each(|id| add_role(&mut self.by_kind, id, role)),
        }
    }

    fn has_role(&self, node: Node<'_>, role: NodeRole) -> bool {
        (get_mask(&self.by_kind, node.kind_id()) | get_mask(&self.by_field, node.field_id())) & compute_mask(role) != 0
    }
}

impl RoleTable {
    /// Returns the table of `grammar`, which is built on first use.
    pub fn from_grammar(grammar: &'static Grammar) -> &'static RoleTable {
        static TABLES: LazyLock<Vec<OnceLock<RoleTable>>> =
            LazyLock::new(|| LANGUAGES.iter().map(|_| OnceLock::new()).collect());
        TABLES[grammar.language.find_index()].get_or_init(|| RoleTable::build(grammar))
    }

    fn build(grammar: &Grammar) -> RoleTable {
        let syntax = &grammar.language.patterns;
        let find_kind = |name| grammar.kinds.find_id(name, true);
        let mut table = RoleTable {
            unconditional: RoleMasks::default(),
            by_parent_kind: Vec::new(),
            conditional_roles: 0,
            field_roles: 0,
            used_roles: 0,
            optional_sequences: Vec::new(),
            equivalent_kinds: syntax
                .equivalent_kinds
                .iter()
                .filter_map(|(a, b)| find_kind(a).zip(find_kind(b)))
                .collect(),
            alternative_kinds: Vec::new(),
            alternative_contexts: vec![0; grammar.kinds.kind_count()],
        };
        for (context_index, (_, _, selectors)) in syntax.alternative_parses.iter().enumerate() {
            table.alternative_kinds.extend(selectors.iter().filter_map(|selector| {
                let (name, required_field) = match selector.split_once('>') {
                    Some((name, field)) => (name, Some(grammar.find_field_id(field.trim_end_matches(':'))?)),
                    None => (*selector, None),
                };
                let has_name = |(kinds, _): &&(&str, &str)| kinds.split(' ').any(|kind| kind == name);
                let required_tokens = syntax.required_tokens.iter().find(has_name).map(|(_, tokens)| *tokens);
                Some(AlternativeKind { context_index, kind: find_kind(name)?, required_field, required_tokens })
            }));
        }
        for &AlternativeKind { context_index, kind, .. } in &table.alternative_kinds {
            let equivalents = table.equivalent_kinds.iter().filter(|pair| pair.0 == kind).map(|pair| pair.1);
            for code_kind in equivalents.chain([kind]) {
                table.alternative_contexts[usize::from(code_kind)] |= 1 << context_index;
            }
        }
        for entry in syntax.optional {
            match entry.split_once(' ') {
                Some((token, rest)) => table
                    .optional_sequences
                    .push(OptionalSequence { token, sibling_count: if rest == "_" { 1 } else { usize::MAX } }),
                None => table.add_selector(grammar, entry, NodeRole::Optional),
            }
        }
        for (role, selectors) in COMMON_ROLES.iter().chain(syntax.roles) {
            selectors.split(' ').for_each(|selector| table.add_selector(grammar, selector, *role));
        }
        table
    }

    fn add_selector(&mut self, grammar: &Grammar, selector: &str, role: NodeRole) {
        self.used_roles |= compute_mask(role);
        if selector.ends_with(':') {
            self.field_roles |= compute_mask(role);
        }
        let (parent, child) = match selector.split_once('>') {
            Some(parts) if !selector.starts_with('\'') => parts,
            _ => return self.unconditional.add_selector(grammar, selector, role),
        };
        for parent_kind in resolve_kinds(grammar, parent) {
            let mut masks = RoleMasks::default();
            masks.add_selector(grammar, child, role);
            self.by_parent_kind.push((parent_kind, masks));
            self.conditional_roles |= compute_mask(role);
        }
    }

    /// Returns whether any selector with a parent kind assigns `role`.
    pub fn has_conditional_selectors(&self, role: NodeRole) -> bool {
        self.conditional_roles & compute_mask(role) != 0
    }

    pub fn is_role_used(&self, role: NodeRole) -> bool {
        self.used_roles & compute_mask(role) != 0
    }

    /// Returns whether a node of `kind` has `role` in some field or parent.
    #[inline]
    pub fn may_have_role(&self, kind: u16, role: NodeRole) -> bool {
        (get_mask(&self.unconditional.by_kind, kind) | self.field_roles | self.conditional_roles) & compute_mask(role)
            != 0
    }

    #[inline]
    pub fn has_role(&self, node: Node<'_>, role: NodeRole) -> bool {
        self.unconditional.has_role(node, role) || self.has_conditional_role(node, role)
    }

    /// Returns whether `node` has `role` for a reason other than its field alone.
    pub fn has_role_by_kind(&self, node: Node<'_>, role: NodeRole) -> bool {
        self.has_kind_role(node.kind_id(), role) || self.has_conditional_role(node, role)
    }

    pub fn has_kind_role(&self, kind: u16, role: NodeRole) -> bool {
        get_mask(&self.unconditional.by_kind, kind) & compute_mask(role) != 0
    }

    /// Iterates over the indexes of the alternative contexts whose parse can match a node of `kind`.
    #[inline]
    pub fn iter_alternative_contexts(&self, kind: u16) -> impl Iterator<Item = usize> {
        let masks = std::iter::successors(Some(get_mask(&self.alternative_contexts, kind)), |mask| {
            Some(mask & mask.wrapping_sub(1))
        });
        masks.take_while(|&mask| mask != 0).map(|mask| mask.trailing_zeros() as usize)
    }

    pub fn has_field_role(&self, field: u16, role: NodeRole) -> bool {
        get_mask(&self.unconditional.by_field, field) & compute_mask(role) != 0
    }

    fn has_conditional_role(&self, node: Node<'_>, role: NodeRole) -> bool {
        self.conditional_roles & compute_mask(role) != 0
            && node.parent().is_some_and(|parent| {
                self.by_parent_kind.iter().any(|(kind, masks)| *kind == parent.kind_id() && masks.has_role(node, role))
            })
    }
}
