//! The node kinds and fields of the query language, and the fields that are valid for each kind.

/// The kind of a matched node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Call,
    Import,
    Def,
    Ref,
    Pattern,
    Node,
}

/// The property that a predicate tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Callee,
    Prop,
    Object,
    Arg,
    Name,
    Form,
    Target,
    Module,
    Names,
    Package,
    Origin,
    Decorator,
    Kind,
    Text,
    Path,
    Symbol,
    Definition,
    Resolution,
    Extends,
    ResolvedPath,
    TypeOnly,
    Distribution,
}

impl Kind {
    pub const ALL: [Kind; 6] = [Kind::Call, Kind::Import, Kind::Def, Kind::Ref, Kind::Pattern, Kind::Node];

    pub const fn name(self) -> &'static str {
        match self {
            Kind::Call => "call",
            Kind::Import => "import",
            Kind::Def => "def",
            Kind::Ref => "ref",
            Kind::Pattern => "pattern",
            Kind::Node => "node",
        }
    }

    pub const fn fields(self) -> &'static [Field] {
        use Field::*;
        match self {
            Self::Call => {
                &[Callee, Prop, Object, Form, Target, Module, Package, Symbol, Definition, Resolution, Arg, Text]
            }
            Self::Import => &[Module, Names, Package, Origin, Form, ResolvedPath, TypeOnly, Distribution, Text],
            Self::Def => &[Name, Form, Symbol, Extends, Decorator, Text],
            Self::Ref => &[Name, Target, Module, Package, Symbol, Definition, Resolution, Text],
            Self::Pattern => &[Text],
            Self::Node => &[Kind, Text],
        }
    }

    /// Returns the fields included in every output record of this kind.
    pub fn iter_captured_fields(self) -> impl Iterator<Item = Field> {
        self.iter_selectable_fields().filter(|field| !field.is_on_demand())
    }

    /// Returns the fields that an output record of this kind can include.
    pub fn iter_selectable_fields(self) -> impl Iterator<Item = Field> {
        self.fields().iter().copied().filter(|field| !matches!(field, Field::Arg | Field::Decorator | Field::Text))
    }

    /// Returns the allowed values of `field`, or `None` if the field is not an enumeration.
    pub const fn get_allowed_values(self, field: Field) -> Option<&'static [&'static str]> {
        match (self, field) {
            (Kind::Call, Field::Form) => Some(&["function", "method", "new", "macro"]),
            (Kind::Import, Field::Form) => Some(&["runtime", "resolve", "mock", "comment", "module"]),
            (Kind::Def, Field::Form) => Some(&[
                "function",
                "method",
                "class",
                "interface",
                "struct",
                "enum",
                "trait",
                "type",
                "module",
                "const",
                "variable",
                "field",
                "macro",
            ]),
            (_, Field::Origin) => Some(&["relative", "stdlib", "local", "external"]),
            (_, Field::TypeOnly) => Some(&["true", "false"]),
            (_, Field::Resolution) => Some(&["project", "external", "local", "unknown"]),
            _ => None,
        }
    }

    /// Returns whether one node can have both kinds. `Pattern` and `Node` are compatible with every kind; the other
    /// kinds are mutually exclusive.
    pub const fn is_compatible_with(self, other: Kind) -> bool {
        self as u8 == other as u8
            || matches!(self, Kind::Pattern | Kind::Node)
            || matches!(other, Kind::Pattern | Kind::Node)
    }
}

impl Field {
    pub const fn name(self) -> &'static str {
        match self {
            Field::Callee => "callee",
            Field::Prop => "prop",
            Field::Object => "object",
            Field::Arg => "arg",
            Field::Name => "name",
            Field::Form => "form",
            Field::Target => "target",
            Field::Module => "module",
            Field::Names => "names",
            Field::Package => "package",
            Field::Origin => "origin",
            Field::Decorator => "decorator",
            Field::Kind => "kind",
            Field::Text => "text",
            Field::Path => "path",
            Field::Symbol => "symbol",
            Field::Definition => "definition",
            Field::Resolution => "resolution",
            Field::Extends => "extends",
            Field::ResolvedPath => "resolved_path",
            Field::TypeOnly => "type_only",
            Field::Distribution => "distribution",
        }
    }

    /// Returns whether the field is computed only for a request that names it.
    pub const fn is_on_demand(self) -> bool {
        matches!(
            self,
            Field::Symbol
                | Field::Definition
                | Field::Resolution
                | Field::Extends
                | Field::ResolvedPath
                | Field::TypeOnly
                | Field::Distribution
        )
    }

    /// Returns whether `name` is the field's name or its alias.
    pub fn matches_name(self, name: &str) -> bool {
        name == self.name() || matches!((self, name), (Field::Text, "code") | (Field::Extends, "implements"))
    }
}
