//! What locating the target of an import needs besides its specifier.

use ast_find_source::Span;
use ast_find_syntax::DefForm;

use crate::facts::{Facts, Import, ImportedName};

impl Import {
    /// Returns the members that the import takes from its module, as opposed to names for the module itself.
    pub fn collect_member_names(&self) -> Vec<&str> {
        let is_member = |name: &&ImportedName| self.module.as_ref().is_some_and(|it| name.target.len() > it.len());
        self.names.iter().filter(is_member).map(|name| &*name.name).collect()
    }
}

impl Facts {
    /// Returns the names of the modules in `text` that contain `span`, outermost first.
    pub fn collect_enclosing_modules<'t>(&self, span: Span, text: &'t [u8]) -> Vec<&'t str> {
        let previous_def = self.defs.partition_point(|def| def.span.start < span.start).checked_sub(1);
        let modules = (self.iter_enclosing_defs(previous_def.map(|index| index as u32)))
            .filter(|def| def.form == DefForm::Module && def.span.contains(span) && def.signature_end < def.span.end);
        let mut names: Vec<_> = modules.filter_map(|def| str::from_utf8(def.name.slice(text)).ok()).collect();
        names.reverse();
        names
    }
}
