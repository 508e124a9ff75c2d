//! Moves nodes to where a browser displays them: declarative shadow roots and sections streamed by React.

use ego_tree::{NodeId, NodeRef, Tree};
use rustc_hash::FxHashMap;
use scraper::Node;

#[rustfmt::skip]
const SHADOW_HOSTS: &[&str] = &[
    "article", "aside", "blockquote", "body", "div", "footer", "h1", "h2", "h3", "h4", "h5", "h6", "header", "main",
    "nav", "p", "section", "span",
];

pub fn compose_document(tree: &mut Tree<Node>) {
    if !tree.nodes().any(is_template) {
        return;
    }
    let mut shadow_templates = Vec::new();
    let mut placeholders = FxHashMap::default();
    let mut segments = Vec::new();
    for node in tree.root().descendants() {
        let Some(element) = node.value().as_element() else { continue };
        if is_template(node) && get_attribute(node, "shadowrootmode").is_some() {
            shadow_templates.push(node.id());
        }
        // React pairs `<template id="B:1">` or `<template id="P:1">` with a later element `S:1`.
        let Some((name, number)) = element.id().and_then(|id| id.rsplit_once(':')) else { continue };
        if let Some(prefix) = name.strip_suffix(['B', 'P'])
            && is_template(node)
        {
            placeholders.insert((prefix, number), (node.id(), name.ends_with('B')));
        } else if let Some(prefix) = name.strip_suffix('S') {
            segments.extend(placeholders.remove(&(prefix, number)).map(|placeholder| (node.id(), placeholder)));
        }
    }
    for (segment, (placeholder, has_fallback)) in segments {
        if has_fallback {
            remove_fallback(tree, placeholder);
        }
        insert_segment(tree, segment, placeholder);
    }
    for template in shadow_templates {
        flatten_shadow_root(tree, template);
    }
}

fn is_template(node: NodeRef<Node>) -> bool {
    node.value().as_element().is_some_and(|element| element.name() == "template")
}

fn get_attribute<'a>(node: NodeRef<'a, Node>, name: &str) -> Option<&'a str> {
    node.value().as_element()?.attr(name)
}

/// Detaches and returns the children of `parent`.
fn take_children(tree: &mut Tree<Node>, parent: NodeId) -> Vec<NodeId> {
    let detach_first_child = || {
        let mut parent = tree.get_mut(parent)?;
        let mut child = parent.first_child()?;
        child.detach();
        Some(child.id())
    };
    std::iter::from_fn(detach_first_child).collect()
}

fn append_children(tree: &mut Tree<Node>, parent: NodeId, children: Vec<NodeId>) {
    let mut parent = tree.get_mut(parent).expect("the id is from this tree");
    for child in children {
        parent.append_id(child);
    }
}

/// Removes the siblings after `placeholder`, up to the `<!--/$-->` comment that ends its Suspense boundary.
fn remove_fallback(tree: &mut Tree<Node>, placeholder: NodeId) {
    let mut placeholder = tree.get_mut(placeholder).expect("the id is from this tree");
    let is_boundary = placeholder.prev_sibling().is_some_and(|mut node| node.value().is_comment());
    let mut depth = 0;
    while is_boundary && let Some(mut sibling) = placeholder.next_sibling() {
        match sibling.value().as_comment().map(|comment| &**comment) {
            Some("/$") if depth == 0 => break,
            Some("/$") => depth -= 1,
            Some(comment) if comment.starts_with('$') => depth += 1,
            _ => {}
        }
        sibling.detach();
    }
}

fn insert_segment(tree: &mut Tree<Node>, segment: NodeId, placeholder: NodeId) {
    let children = take_children(tree, segment);
    let mut placeholder = tree.get_mut(placeholder).expect("the id is from this tree");
    // A placeholder has no parent if it was part of a removed fallback.
    if placeholder.parent().is_some() {
        for child in children {
            placeholder.insert_id_before(child);
        }
    }
}

/// Replaces the children of the shadow host with the content of `template`, and assigns them to its slots.
fn flatten_shadow_root(tree: &mut Tree<Node>, template: NodeId) -> Option<()> {
    let template = tree.get(template)?;
    let (host, content) = (template.parent()?, template.first_child()?);
    // A shadow root can be attached only to these elements; elsewhere the template stays inert.
    let host_name = host.value().as_element()?.name();
    if !host_name.contains('-') && !SHADOW_HOSTS.contains(&host_name) {
        return None;
    }
    let mut children_by_slot: FxHashMap<&str, Vec<NodeId>> = FxHashMap::default();
    for child in host.children().filter(|child| child.id() != template.id() && !child.value().is_comment()) {
        children_by_slot.entry(get_attribute(child, "slot").unwrap_or_default()).or_default().push(child.id());
    }
    let mut assignments = Vec::new();
    let mut pending = vec![content];
    while let Some(node) = pending.pop() {
        if node.value().as_element().is_some_and(|element| element.name() == "slot") {
            let name = get_attribute(node, "name").unwrap_or_default();
            assignments.extend(children_by_slot.remove(name).map(|children| (node.id(), children)));
        }
        pending.extend(node.children().rev().filter(|&child| !is_template(child)));
    }
    let (host, content) = (host.id(), content.id());
    take_children(tree, host);
    for (slot, children) in assignments {
        take_children(tree, slot);
        append_children(tree, slot, children);
    }
    let shadow_children = take_children(tree, content);
    append_children(tree, host, shadow_children);
    Some(())
}
