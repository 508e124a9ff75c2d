//! What a rename must know about a name beyond [`crate::Symbols`]: which names are valid, what each occurrence is in the
//! syntax tree, and which declarations have a name that other code depends on. Only [`get_naming_rules`] branches on the
//! language.

mod ecma;
mod go;
mod java;
mod python;
mod rust;
mod tokens;

use ast_find_grammars::{Language, Resolver};
use ast_find_source::is_word_char;
pub use tokens::{NameConstraint, NameToken, Overriding, TokenRole, classify_tokens, find_name_offsets};

use self::tokens::Occurrence;

/// The rules of one language. Each list is separated by whitespace.
pub struct NamingRules {
    keywords: &'static str,
    /// The characters other than letters, digits and `_` that an identifier may contain.
    extra_characters: &'static str,
    /// The prefix that is part of some identifiers.
    sigil: &'static str,
    /// The prefixes by which a test runner finds a function.
    test_prefixes: &'static str,
    /// The types outside the project that declare no member for a subtype to override, by their last segment.
    closed_types: &'static str,
    /// The methods that common types outside the project declare for their subtypes.
    overridable_names: &'static str,
    /// The methods that standard functions call on any object that has them.
    protocol_names: &'static str,
    /// The methods of standard types that a project often repeats in an interface, in order to substitute those types.
    external_method_names: &'static str,
    /// The standard interfaces that a type satisfies without naming them, separated by `;`. A method may have `/` and its
    /// parameter count. `@text` requires that text in a file that contains the method's name.
    implicit_interfaces: &'static str,
    /// The languages without resolution whose code can use the declarations of this one.
    pub client_languages: &'static [&'static str],
    /// The files that name a function as `module:name`.
    pub entry_point_manifests: &'static [&'static str],
    /// Returns whether the language gives `name` a meaning of its own, for a member if `is_member` is set.
    pub is_reserved: fn(name: &str, is_member: bool) -> bool,
    /// Returns whether `name` is by its spelling invisible outside the directory of its declaration.
    pub is_package_private: fn(name: &str) -> bool,
    /// Adjusts the default classification of an occurrence.
    classify: fn(&Occurrence<'_>, &mut NameToken),
}

/// Returns `None` if `language` has no resolution.
pub fn get_naming_rules(language: &Language) -> Option<&'static NamingRules> {
    Some(match language.modules.resolver? {
        Resolver::Ecma => &ecma::RULES,
        Resolver::Go => &go::RULES,
        Resolver::Java => &java::RULES,
        Resolver::Python => &python::RULES,
        Resolver::Rust => &rust::RULES,
    })
}

/// Returns whether `language` is among the [`NamingRules::client_languages`] of another.
pub fn is_client_language(language: &Language) -> bool {
    java::RULES.client_languages.contains(&language.name)
}

fn contains_word(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|entry| entry == word)
}

impl NamingRules {
    const DEFAULT: NamingRules = NamingRules {
        keywords: "",
        extra_characters: "",
        sigil: "",
        test_prefixes: "",
        closed_types: "",
        overridable_names: "",
        protocol_names: "",
        external_method_names: "",
        implicit_interfaces: "",
        client_languages: &[],
        entry_point_manifests: &[],
        is_reserved: |_, _| false,
        is_package_private: |_| false,
        classify: |_, _| {},
    };

    /// Returns the reason for which `new_name` cannot replace `old_name`.
    pub fn check_new_name(&self, old_name: &str, new_name: &str, is_member: bool) -> Result<(), &'static str> {
        let word = new_name.strip_prefix(self.sigil).unwrap_or(new_name);
        let is_valid_character = |c: char| is_word_char(c) || self.extra_characters.contains(c);
        // Where a sigil marks private members, members are properties, which may be named like a keyword.
        let allows_keywords = is_member && self.sigil == "#";
        if word.is_empty() || word.starts_with(char::is_numeric) || !word.chars().all(is_valid_character) {
            Err("it is not an identifier")
        } else if contains_word(self.keywords, new_name) && !allows_keywords {
            Err("it is a keyword")
        } else if (self.is_reserved)(new_name, is_member) {
            Err("the language gives that name a meaning of its own")
        } else if old_name.starts_with('#') != new_name.starts_with('#') {
            Err("either both names or neither must start with `#`")
        } else {
            Ok(())
        }
    }

    /// Returns the prefix of `name` by which a test runner finds a function.
    pub fn find_test_prefix(&self, name: &str) -> Option<&'static str> {
        self.test_prefixes.split_whitespace().find(|prefix| name.starts_with(prefix))
    }

    /// Returns whether a subtype of the external type `symbol` overrides only the members in the library description.
    pub fn is_closed_type(&self, symbol: &str) -> bool {
        let name = symbol.rsplit('.').next().unwrap_or(symbol);
        contains_word(self.closed_types, name) || name.ends_with("Error") || name.ends_with("Exception")
    }

    /// Returns whether common external types declare a method `name` for their subtypes.
    pub fn is_overridable_name(&self, name: &str) -> bool {
        contains_word(self.overridable_names, name)
    }

    /// Returns whether standard functions call a method `name` on any object that has it.
    pub fn is_protocol_name(&self, name: &str) -> bool {
        contains_word(self.protocol_names, name)
    }

    /// Returns whether an interface with a method `name` is often implemented by a standard type.
    pub fn is_external_method_name(&self, name: &str) -> bool {
        contains_word(self.external_method_names, name)
    }

    /// Returns the requirements of each standard interface with a method `name` that a type can satisfy implicitly.
    pub fn iter_implicit_interfaces(&self, name: &str) -> impl Iterator<Item = Vec<(&'static str, Option<usize>)>> {
        let parse_method = |text: &'static str| match text.split_once('/') {
            Some((name, count)) => (name, count.parse().ok()),
            None => (text, None),
        };
        let lists = self.implicit_interfaces.split(';').filter(move |list| list.contains(name));
        let interfaces = lists.map(move |list| list.split_whitespace().map(parse_method).collect::<Vec<_>>());
        interfaces.filter(move |methods| methods.iter().any(|(method, _)| *method == name))
    }

    /// Returns the `@` requirements of the implicit interfaces with a method `name` that `code` satisfies, without `@`.
    pub fn collect_markers(&self, name: &str, code: &[u8]) -> Vec<&'static str> {
        let markers = self.iter_implicit_interfaces(name).flatten().filter_map(|(text, _)| text.strip_prefix('@'));
        markers.filter(|marker| memchr::memmem::find(code, marker.as_bytes()).is_some()).collect()
    }
}
