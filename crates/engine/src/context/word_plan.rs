//! Selects the files that contain one of several names.

use ast_find_grammars::Language;
use ast_find_project::LoadPlan;
use ast_find_query::Needle;
use ast_find_semantic::Demand;

use crate::search::NeedleSet;

pub(crate) struct WordPlan {
    pub needles: NeedleSet,
}

impl WordPlan {
    pub fn new(names: impl IntoIterator<Item = String>) -> WordPlan {
        let to_needle = |name: String| {
            let longest_word = Needle::split_words(&name, true, true).into_iter().max_by_key(|word| word.text.len());
            longest_word.unwrap_or_else(|| Needle::from_substring(&name))
        };
        WordPlan { needles: NeedleSet::new(names.into_iter().filter(|name| !name.is_empty()).map(to_needle).collect()) }
    }
}

impl LoadPlan for WordPlan {
    fn may_need_file(&self, language: &'static Language, word_filter: Option<&[u8]>) -> bool {
        language.modules.resolver.is_some() && word_filter.is_none_or(|filter| self.needles.is_possibly_in(filter))
    }

    fn select_demand(&self, language: &'static Language, code: &[u8]) -> Option<Demand<'_>> {
        (self.may_need_file(language, None) && self.needles.is_in(code)).then_some(Demand::ALL_FACTS)
    }

    fn needs_tree(&self) -> bool {
        false
    }

    fn retains_source_bytes(&self) -> bool {
        false
    }
}
