//! Computes the length of the text, link text, prose and code in each subtree, in non-whitespace bytes.

use std::ops::Index;

use crate::extract::text::{count_text_bytes, ends_sentence, is_prose, is_truncated};
use crate::html::{NodeIndex, Tree};

#[derive(Clone, Copy, Default)]
pub struct Measure {
    pub text: usize,
    pub link: usize,
    pub prose: usize,
    /// The prose in this block, excluding nested blocks.
    pub own_prose: usize,
    pub code: usize,
}

pub struct Measures(Vec<Measure>);

/// The inline text of one block, excluding nested blocks.
#[derive(Clone, Copy, Default)]
struct InlineRun {
    text: usize,
    link: usize,
    has_sentence: bool,
    /// Whether the text ends with an ellipsis.
    is_truncated: bool,
}

impl Measures {
    pub fn new(tree: &Tree, omitted: &[bool]) -> Self {
        let kept: Vec<NodeIndex> = tree.walk(0, |id| omitted[id]).skip(1).collect();
        let mut in_link = vec![false; omitted.len()];
        let mut in_code = vec![false; omitted.len()];
        for &id in &kept {
            let node = &tree[id];
            in_link[id] = in_link[node.parent] || (node.tag == "a" && node.attr("href").is_some());
            in_code[id] = in_code[node.parent] || node.tag == "pre";
        }
        let mut measures = vec![Measure::default(); omitted.len()];
        let mut runs = vec![InlineRun::default(); omitted.len()];
        for &id in kept.iter().rev() {
            let (node, mut measure, mut run) = (&tree[id], measures[id], runs[id]);
            let bytes = count_text_bytes(node.text);
            measure.text += bytes;
            if in_code[id] {
                measure.code += bytes;
                measure.own_prose = bytes;
            } else if bytes > 0 {
                let link = if in_link[id] { bytes } else { 0 };
                measure.link += link;
                run = InlineRun {
                    text: bytes,
                    link,
                    has_sentence: link == 0 && ends_sentence(node.text),
                    is_truncated: link == 0 && is_truncated(node.text),
                };
            }
            if node.is_block {
                if is_prose(run.text, run.link, run.has_sentence) && node.heading_level().is_none() {
                    measure.own_prose = (run.text - run.link) / if run.is_truncated { 4 } else { 1 };
                }
            } else {
                let outer = &mut runs[node.parent];
                *outer = InlineRun {
                    text: outer.text + run.text,
                    link: outer.link + run.link,
                    has_sentence: outer.has_sentence | run.has_sentence,
                    is_truncated: if outer.text > outer.link { outer.is_truncated } else { run.is_truncated },
                };
            }
            measure.prose += measure.own_prose;
            measures[id] = measure;
            let outer = &mut measures[node.parent];
            outer.text += measure.text;
            outer.link += measure.link;
            outer.prose += measure.prose;
            outer.code += measure.code;
        }
        Self(measures)
    }
}

impl Index<NodeIndex> for Measures {
    type Output = Measure;

    fn index(&self, id: NodeIndex) -> &Measure {
        &self.0[id]
    }
}
