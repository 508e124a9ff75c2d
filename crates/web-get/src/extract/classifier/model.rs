//! The trained block classifier: two linear models over tokens, followed by gradient-boosted decision trees.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

/// The number of trees that are traversed together, so that their memory loads overlap.
const BATCH_SIZE: usize = 8;

#[derive(Default, Deserialize)]
pub struct Model {
    pub name_weights: FxHashMap<String, f32>,
    pub text_weights: FxHashMap<String, f32>,
    /// Absent during training, while only the token weights are known.
    #[serde(default)]
    pub ensemble: Ensemble,
}

impl Model {
    /// Returns the model that is compiled into the binary.
    pub fn get_embedded() -> &'static Self {
        static MODEL: LazyLock<Model> = LazyLock::new(|| {
            serde_json::from_str(include_str!("../../../training/model.json")).expect("a valid model")
        });
        &MODEL
    }
}

/// Complete binary trees of equal depth, concatenated. Within a tree, the children of node `i` are `2i+1` and `2i+2`.
#[derive(Default, Deserialize)]
pub struct Ensemble {
    feature_count: usize,
    depth: u32,
    features: Vec<u16>,
    /// The right child is taken if the feature is greater than the threshold.
    thresholds: Vec<f32>,
    leaves: Vec<f32>,
}

impl Ensemble {
    /// Returns the probability that the block with feature vector `row` is main content.
    pub fn predict_probability(&self, row: &[f32]) -> f32 {
        assert_eq!(row.len(), self.feature_count, "the model was trained on a different feature set");
        let leaf_count = 1 << self.depth;
        let split_count = leaf_count - 1;
        let splits =
            self.features.chunks(split_count * BATCH_SIZE).zip(self.thresholds.chunks(split_count * BATCH_SIZE));
        let mut logit = 0.0;
        for ((features, thresholds), leaves) in splits.zip(self.leaves.chunks(leaf_count * BATCH_SIZE)) {
            let mut positions = [0; BATCH_SIZE];
            for _ in 0..self.depth {
                for (tree, position) in positions.iter_mut().enumerate() {
                    let index = tree * split_count + *position;
                    *position = 2 * *position + 1 + usize::from(row[usize::from(features[index])] > thresholds[index]);
                }
            }
            for (tree, position) in positions.into_iter().enumerate() {
                logit += leaves[tree * leaf_count + position - split_count];
            }
        }
        1.0 / (1.0 + (-logit).exp())
    }
}
