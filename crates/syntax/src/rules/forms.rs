//! The forms of calls, definitions and imports.

macro_rules! forms {
    ($(#[$doc:meta])* $type:ident { $($(#[$attribute:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $type {
            $($(#[$attribute])* $variant,)*
        }

        impl $type {
            pub const ALL: &[$type] = &[$($type::$variant,)*];

            pub const fn name(self) -> &'static str {
                match self {
                    $($type::$variant => $name,)*
                }
            }

            pub fn from_name(name: &str) -> Option<$type> {
                Self::ALL.iter().copied().find(|form| form.name() == name)
            }
        }
    };
}

forms!(
/// `Tag` is a JSX-style element. It does not match `call()`, and is used only to find callers.
CallForm {
    Function = "function",
    Method = "method",
    New = "new",
    Macro = "macro",
    Tag = "tag",
});

forms!(
    /// `Impl` defines no name. It only contains other definitions, in scopes and outlines.
    DefForm {
        Function = "function",
        Method = "method",
        Class = "class",
        Interface = "interface",
        Struct = "struct",
        Enum = "enum",
        Trait = "trait",
        Type = "type",
        Module = "module",
        Const = "const",
        Variable = "variable",
        Field = "field",
        Macro = "macro",
        Impl = "impl",
    }
);

forms!(
    /// The base for looking up a module, as specified by the syntax of its import.
    #[derive(Default)]
    ImportBase {
        /// The language's usual lookup order.
        #[default]
        Default = "default",
        /// The directory of the importing file, as for `require_relative`.
        Directory = "directory",
        /// Only the search path, as for `#include <a.h>` and `extern crate`.
        SearchPath = "search-path",
    }
);

forms!(
    /// The form of an import that is neither the language's import syntax nor `require`.
    ImportForm {
        Runtime = "runtime",
        Resolve = "resolve",
        Mock = "mock",
        Comment = "comment",
        /// The declaration of a submodule in another file.
        Module = "module",
    }
);

impl DefForm {
    /// Returns whether the definition is a constant, variable or field.
    pub const fn is_data(self) -> bool {
        matches!(self, DefForm::Const | DefForm::Variable | DefForm::Field)
    }

    /// Returns whether a function defined directly inside this form is a method.
    pub const fn has_methods(self) -> bool {
        matches!(
            self,
            DefForm::Class | DefForm::Interface | DefForm::Struct | DefForm::Enum | DefForm::Trait | DefForm::Impl
        )
    }
}
