//! `ast-find languages`: lists each language and its supported features.

use ast_find_engine::{Diagnostic, LANGUAGES, Language};
use clap::Args;
use serde_json::json;

use super::Run;
use super::console::{Console, Format};
use super::exit_status::ExitStatus;

#[derive(Args)]
pub struct LanguagesArgs {
    /// [default: text on a terminal, else ndjson]
    #[arg(long, value_enum)]
    format: Option<Format>,
}

impl Run for LanguagesArgs {
    fn create_console(&self) -> Console {
        Console::from_format(self.format)
    }

    fn run(&self, console: &mut Console) -> Result<ExitStatus, Diagnostic> {
        let mut languages: Vec<&'static Language> = LANGUAGES.to_vec();
        languages.sort_by_key(|language| language.dialect);
        for language in languages {
            let features = ast_find_engine::list_supported_features(language);
            let _ = if console.ndjson {
                console.write_record(&json!({
                    "type": "language",
                    "name": language.dialect,
                    "aliases": language.detection.aliases,
                    "extensions": language.detection.extensions,
                    "supports": features,
                }))
            } else {
                let row = format!(
                    "{:<11} {:<44} .{}\n",
                    language.dialect,
                    features.join(" "),
                    language.detection.extensions.join(" .")
                );
                console.write(row.as_bytes())
            };
        }
        Ok(ExitStatus::Success)
    }
}
