//! The element types of [`crate::Symbols`].

use serde::{Deserialize, Serialize};

/// Names of synthetic members, through which types declare how the language's operators apply to them.
pub mod protocol {
    /// The element of an iteration.
    pub const ELEMENT: &str = "@element";
    /// The key of an iteration, in languages that iterate over pairs.
    pub const KEY: &str = "@key";
    /// The result of indexing.
    pub const INDEX: &str = "@index";
    /// The result of awaiting.
    pub const AWAIT: &str = "@await";
    /// The value to which a missing member is forwarded.
    pub const DEREF: &str = "@deref";
    /// The success value of an optional or a result.
    pub const SUCCESS: &str = "@success";
    /// The error value of a result.
    pub const ERROR: &str = "@error";
    /// The function that calling the value invokes.
    pub const CALL: &str = "@call";
    /// The constructor of a type in a library description.
    pub const CONSTRUCT: &str = "@construct";
    /// Marks an interface that a type satisfies by having its methods, in a library description.
    pub const INTERFACE: &str = "@interface";
    /// The value that replaces a module as a whole, as in `module.exports = value`.
    pub const EXPORT: &str = "@export";
}

/// An interned string. The default is the empty string.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Name(pub(crate) u32);

/// The default is the file's top-level scope.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ScopeId(pub(crate) u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct DeclarationId(pub(crate) u32);

/// The default is [`ExpressionId::UNKNOWN`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ExpressionId(pub(crate) u32);

impl DeclarationId {
    /// Returns the position in [`crate::Symbols::iter_declarations`].
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl ExpressionId {
    pub const UNKNOWN: ExpressionId = ExpressionId(0);
    pub const NULL: ExpressionId = ExpressionId(1);

    /// Returns the position in [`crate::Symbols::iter_expressions`].
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn is_known(self) -> bool {
        self != ExpressionId::UNKNOWN
    }
}

/// A range of expressions or of declarations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct List {
    pub(crate) start: u32,
    pub(crate) len: u32,
}

bitflags::bitflags! {
    /// A use finds a declaration only if they have a namespace in common.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Namespaces: u8 {
        const TYPE = 1;
        const VALUE = 2;
        const METHOD = 4;
        const FIELD = 8;
    }

    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Flags: u16 {
        /// A member of the type, not of its instances.
        const STATIC = 1;
        /// A function that is invoked by reading it.
        const GETTER = 1 << 1;
        /// A function without a body.
        const ABSTRACT = 1 << 2;
        /// A variable that is another name for its initializer, if that is a function, a type or a module.
        const ALIAS = 1 << 3;
        /// A parameter that accepts any number of arguments.
        const VARIADIC = 1 << 4;
        /// A parameter that may be omitted.
        const OPTIONAL = 1 << 5;
        /// Not compiled in a default Linux build, so any other declaration of the name takes precedence.
        const INACTIVE = 1 << 6;
        /// Invisible to a wildcard import from outside the declaring module.
        const PRIVATE = 1 << 7;
        /// A field that an assignment declares. Its type is the union over all such assignments.
        const ASSIGNED = 1 << 8;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScopeKind {
    Module,
    /// The members of a type.
    Members,
    Function,
    Block,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Scope {
    pub kind: ScopeKind,
    /// The next scope that a name lookup searches.
    pub parent: Option<ScopeId>,
    /// The innermost declaration that contains the scope.
    pub owner: Option<DeclarationId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DeclarationKind {
    /// A namespace. `value` evaluates to the module.
    Module,
    Class,
    /// An object literal, which is the only instance of its type.
    Object,
    Interface,
    /// An enum variant with its own fields.
    Variant,
    /// Members added to the type `declared_type` from outside its declaration. `name` is the last segment of that type.
    Extension,
    /// `declared_type` is the aliased type.
    TypeAlias,
    /// `declared_type` is the bound.
    TypeParameter,
    /// `declared_type` is the return type, and `value` the union of the returned expressions.
    Function,
    /// A variable, a constant or a field.
    Variable,
    Parameter,
    /// Another name for `value`.
    Import,
    /// The variable `value`, in a range where a type test shows that its type is `declared_type`.
    Narrowing,
}

/// The offsets in its scope at which a declaration applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Visibility {
    Everywhere,
    /// In `start..end`. Hides earlier declarations only before `definite_end`, the end of the enclosing branch.
    Within {
        start: u32,
        definite_end: u32,
        end: u32,
    },
    /// Outside `start..end`, which is the declaration's own statement.
    Except {
        start: u32,
        end: u32,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Declaration {
    /// Empty for an anonymous function or type.
    pub name: Name,
    pub kind: DeclarationKind,
    pub flags: Flags,
    pub namespaces: Namespaces,
    pub scope: ScopeId,
    pub visibility: Visibility,
    /// The start offset of the name.
    pub offset: u32,
    /// The line of the name, from 1.
    pub line: u32,
    pub declared_type: ExpressionId,
    pub value: ExpressionId,
    /// For an anonymous function or an object literal, the type that its context requires.
    pub expected_type: ExpressionId,
    /// For an anonymous declaration, the variable or field that it initializes.
    pub variable: Option<DeclarationId>,
    /// The scope of the members.
    pub body: Option<ScopeId>,
    /// A list of declarations.
    pub type_parameters: List,
    /// A list of declarations, without the receiver.
    pub parameters: List,
    /// A list of expressions: the types whose members are inherited.
    pub supertypes: List,
    /// A list of expressions: the types that are implemented without inheriting their members.
    pub interfaces: List,
}

/// An expression or a type. A type evaluates to an instance of that type.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Expression {
    Unknown,
    Null,
    /// `arguments` is set if the name is called.
    Name {
        name: Name,
        namespaces: Namespaces,
        scope: ScopeId,
        offset: u32,
        arguments: Option<List>,
    },
    Member {
        object: ExpressionId,
        name: Name,
        namespaces: Namespaces,
        scope: ScopeId,
        arguments: Option<List>,
    },
    Call {
        callee: ExpressionId,
        arguments: List,
        type_arguments: List,
        is_new: bool,
    },
    /// An instance of the type that `path` names.
    Type {
        path: ExpressionId,
        arguments: List,
    },
    /// The class of an instance.
    ClassOf(ExpressionId),
    /// Like `ClassOf`, but also refers to the declaration of that class.
    NamedClassOf(ExpressionId),
    /// The members with which `class` implements `interface`, as in Rust's `<A as B>`.
    Implementation {
        class: ExpressionId,
        interface: ExpressionId,
    },
    /// A name in the description of the standard library.
    Standard(Name),
    /// The module with this specifier.
    Module(Name),
    /// A module within this file.
    Namespace(ScopeId),
    Declaration(DeclarationId),
    /// The receiver in a member of this type.
    This(DeclarationId),
    /// The receiver, without the members that the given type or instance declares itself.
    Super(ExpressionId),
    Tuple(List),
    Union(List),
    Intersection(List),
    /// An element of a tuple, or else of an iteration.
    Item {
        tuple: ExpressionId,
        index: u32,
    },
    /// The first expression if it can be resolved, else the second.
    Fallback(ExpressionId, ExpressionId),
    /// A declared type whose omitted arguments are inferred from the second expression.
    Refine(ExpressionId, ExpressionId),
    /// The [`Declaration::expected_type`] of an object literal.
    Expected(DeclarationId),
    /// The type that `call` requires of one argument.
    Argument {
        call: ExpressionId,
        index: u32,
    },
    /// The type that the context of the anonymous `function` gives to one parameter.
    Parameter {
        function: DeclarationId,
        index: u32,
    },
    /// A field of `value`, bound by a pattern for the type or variant `constructor`.
    Destructure {
        value: ExpressionId,
        constructor: ExpressionId,
        field: Name,
    },
}
