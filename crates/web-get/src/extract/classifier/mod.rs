//! Classifies the text blocks of a page with a trained model. `training/train.py` produces the model.

mod blocks;
mod decode;
mod exclusions;
mod features;
mod model;
mod overlap;
mod page;
mod tokens;

use serde_json::{Value, json};

use decode::Prediction;
use features::FeatureExtractor;
pub use model::Model;
pub use page::Page;

pub fn classify_blocks<'p, 'a>(page: &'p Page<'p, 'a>, model: &Model) -> Prediction<'p, 'a> {
    let extractor = FeatureExtractor::new(page, model);
    let mut row = Vec::new();
    let predict_block = |index| {
        row.clear();
        extractor.append_features(index, &mut row);
        model.ensemble.predict_probability(&row)
    };
    Prediction::new(page, (0..page.blocks.len()).map(predict_block).collect())
}

impl Page<'_, '_> {
    /// Returns the feature vectors of all blocks as a row-major matrix. Uses only the token weights of `model`.
    pub fn export_features(&self, model: &Model) -> Vec<f32> {
        let extractor = FeatureExtractor::new(self, model);
        let mut matrix = Vec::new();
        for index in 0..self.blocks.len() {
            extractor.append_features(index, &mut matrix);
        }
        matrix
    }

    /// Returns the text and tokens of each block, and the tokens of each element.
    pub fn export_tokens(&self) -> Value {
        let blocks = self.blocks.iter().map(|block| {
            let mut tokens = Vec::new();
            let value = tokens::visit_text_tokens(block, |token| tokens.push(token.to_owned()));
            json!({"element": block.element, "text": block.text, "tokens": tokens, "value": value})
        });
        let elements = self.iterate_elements().map(|id| {
            let mut tokens = Vec::new();
            let value = tokens::visit_name_tokens(self, id, |token| tokens.push(token.to_owned()));
            json!({"index": id, "parent": self.tree[id].parent, "tokens": tokens, "value": value})
        });
        json!({"blocks": Value::from_iter(blocks), "elements": Value::from_iter(elements)})
    }
}
