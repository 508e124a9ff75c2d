//! Computes features for `training/train.py`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    web_get::serve_features()
}
