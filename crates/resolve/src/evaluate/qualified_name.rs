//! Formats the symbol of a declaration.

use ast_find_symbols::{DeclarationKind, ScopeKind};

use super::Evaluator;
use crate::value::{DeclarationRef, Module, Value};

impl Evaluator<'_> {
    /// Returns whether `declaration` is a parameter, a type parameter, or a variable inside a function or a block.
    pub fn is_local(&self, declaration: DeclarationRef) -> bool {
        let (kind, scope) =
            (self.store[declaration].kind, self.get_symbols(declaration.file)[self.store[declaration].scope]);
        match kind {
            DeclarationKind::Parameter | DeclarationKind::TypeParameter => true,
            DeclarationKind::Variable => matches!(scope.kind, ScopeKind::Function | ScopeKind::Block),
            _ => false,
        }
    }

    pub fn format_symbol(&mut self, declaration: DeclarationRef) -> String {
        let (file, mut segments, mut next) = (&self.store[declaration.file], Vec::new(), Some(declaration));
        let mut prefix = None;
        while let Some(current) = next {
            let current = self.store[current].variable.map_or(current, |id| DeclarationRef { id, ..current });
            if self.store[current].kind == DeclarationKind::Extension {
                // The members of an extension are named after the extended type, wherever the extension is.
                prefix = match self.evaluate_value(current.file, self.store[current].declared_type) {
                    Value::Instance(class) => {
                        Some(self.run_nested(|evaluator| evaluator.format_symbol(class.declaration)))
                    }
                    Value::ExternalInstance(symbol) => Some(symbol.to_string()),
                    _ => None,
                };
                if prefix.is_some() {
                    break;
                }
            }
            let name = self.store.get_name(current);
            let is_implicit = file.is_library() && matches!(name, "globalThis" | "builtin");
            segments.extend((!name.is_empty() && !name.starts_with('@') && !is_implicit).then_some(name));
            next = self.store.find_owner(current);
        }
        segments.extend(prefix.as_deref());
        segments.reverse();
        let path = segments.join(file.language.names.separator);
        if prefix.is_some() || file.is_library() {
            return path;
        }
        let file_prefix = self.get_system(declaration.file).format_symbol_prefix(self.store, declaration.file);
        file_prefix + if path.is_empty() { "default" } else { &path }
    }

    /// `language_file` is any file in the language of `module`.
    pub fn format_module_symbol(&mut self, module: &Module, language_file: crate::value::FileIndex) -> String {
        match *module {
            Module::Directory(ref directory) => {
                self.get_system(language_file).format_directory_symbol(self.store, directory)
            }
            Module::Scope(file, scope) => match self.get_symbols(file)[scope].owner {
                Some(id) => self.format_symbol(DeclarationRef { file, id }),
                None => self
                    .get_system(file)
                    .format_symbol_prefix(self.store, file)
                    .trim_end_matches(['.', ':', '#'])
                    .to_owned(),
            },
        }
    }
}
