//! The capture names of the query files. An unknown capture name is a compile error.

use super::forms::{CallForm, DefForm};
use super::marks::Mark;

/// The role of a rule. Each rule has exactly one role capture, whose node is the rule's subject.
#[derive(Clone, Copy, PartialEq)]
pub enum CaptureRole {
    /// A call. If the form is `None`, it is a method call with a receiver and a function call otherwise.
    Call(Option<CallForm>),
    /// A node that parses as a call but is not a call. `includes_descendants` excludes its entire subtree.
    NoCall {
        includes_descendants: bool,
    },
    /// A name after a receiver, or after a qualifier if `is_path` is set.
    Access {
        is_path: bool,
    },
    /// A node that only wraps a name, such as parentheses or type arguments.
    Transparent,
    /// `@object` is the receiver of `@inner`, but the grammar parses them separately, as in C#'s `a?.b()`.
    Chain,
    Import,
    /// Additional names for an import that another rule matches.
    ImportNames,
    /// A nested import whose `@module` is expanded by the language adapter.
    ImportTree,
    /// A list of imported paths that `@module` qualifies.
    ImportGroup,
    /// A variable `@alias` that may hold a function that loads modules. The language adapter examines `@value`.
    LoaderAlias,
    /// The initializer of the definition `@name`, if it may evaluate to a function that it contains.
    Wrapper,
    /// The name of the package, namespace or module that the file declares.
    Namespace,
    Definition {
        form: DefForm,
        or_method: bool,
    },
    LocalDefinition(Visibility),
    /// A subpattern that declares names whenever its parent does, as in destructuring.
    BindingPattern,
    /// A prefix or binary operator that the grammar binds too tightly.
    MisboundOperator,
    /// Trailing arguments that the grammar parses as a second call, as in Swift's `f(a) { b }`.
    CallSuffix,
    /// A node that indicates a misparse. Counted as a syntax error.
    Misparse,
    /// A node that a search pattern may parse as, but that is never the intended interpretation.
    NoPattern,
    Mark(Mark),
    KindFlag(KindFlag),
}

/// The range in which a declared name is visible.
#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    /// From the end of the declaration (or of `@value`) to the end of the scope. If `@body` is captured, only in
    /// `@body`, extended back to the end of `@value`.
    AfterDeclaration,
    /// In the entire scope, except in `@value`.
    EntireScope,
    /// In the scope that encloses the declaration, which may itself be a scope.
    OuterScope,
    EntireFunction,
}

/// A property of every node of a kind.
#[derive(Clone, Copy, PartialEq)]
pub enum KindFlag {
    Comment,
    Identifier,
    /// A member name, which cannot be resolved without its receiver.
    Member,
    /// A callable keyword, such as `super`.
    Keyword,
    Scope,
    FunctionScope,
    /// A scope whose names are not visible in nested functions.
    ClassScope,
    /// A node whose contents are executed conditionally.
    Branch,
    Decorator,
    /// A string literal, in which the language adapter may find names.
    String,
    /// A node whose children are unparsed tokens.
    TokenList,
    /// The node's last bracket pair or block can be folded: its contents affect no facts outside it.
    Fold,
}

/// A set of rules that are matched together.
#[derive(Clone, Copy)]
pub enum RuleGroup {
    Call,
    NoCall,
    Name,
    Chain,
    Import,
    ImportGroup,
    LoaderAlias,
    Definition,
    LocalDefinition,
    BindingPattern,
    NoPattern,
    Mark,
    Correction,
}

#[derive(Clone, Copy, PartialEq)]
pub enum CaptureName {
    Subject,
    Name,
    Object,
    ObjectEnd,
    Callee,
    Arguments,
    Argument,
    Inner,
    Module,
    ModuleEnd,
    Member,
    Alias,
    Item,
    Body,
    Value,
    Owner,
    Declarator,
    Targets,
    Index,
    /// A capture whose name starts with `_`. Used only in predicates.
    FirstAuxiliary,
    SecondAuxiliary,
}

/// Selects the name that an import declares if it has neither `@member` nor `@alias`.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum ImportBinding {
    #[default]
    Captured,
    FirstSegment,
    LastSegment,
    Wildcard,
    /// Declares no names, not even captured names, because they are re-exported.
    ReExport,
}

impl CaptureRole {
    pub fn from_name(capture: &str) -> Option<CaptureRole> {
        if let Some(form) = capture.strip_prefix("definition.") {
            let base_form = form.strip_suffix(".or-method");
            return Some(CaptureRole::Definition {
                form: DefForm::from_name(base_form.unwrap_or(form))?,
                or_method: base_form.is_some(),
            });
        }
        if let Some(form) = capture.strip_prefix("call.") {
            return Some(CaptureRole::Call(Some(CallForm::from_name(form)?)));
        }
        Some(match capture {
            "call" => CaptureRole::Call(None),
            "no-call" => CaptureRole::NoCall { includes_descendants: false },
            "no-call.within" => CaptureRole::NoCall { includes_descendants: true },
            "access" => CaptureRole::Access { is_path: false },
            "access.path" => CaptureRole::Access { is_path: true },
            "transparent" => CaptureRole::Transparent,
            "chain" => CaptureRole::Chain,
            "import" => CaptureRole::Import,
            "import.names" => CaptureRole::ImportNames,
            "import.tree" => CaptureRole::ImportTree,
            "namespace" => CaptureRole::Namespace,
            "import.group" => CaptureRole::ImportGroup,
            "import.loader" => CaptureRole::LoaderAlias,
            "wrapper" => CaptureRole::Wrapper,
            "quoted-code" => CaptureRole::KindFlag(KindFlag::String),
            "token-list" => CaptureRole::KindFlag(KindFlag::TokenList),
            "local.definition" => CaptureRole::LocalDefinition(Visibility::AfterDeclaration),
            "local.definition.hoisted" => CaptureRole::LocalDefinition(Visibility::EntireScope),
            "local.definition.outer" => CaptureRole::LocalDefinition(Visibility::OuterScope),
            "local.definition.function" => CaptureRole::LocalDefinition(Visibility::EntireFunction),
            "binding.pattern" => CaptureRole::BindingPattern,
            "misbound-operator" => CaptureRole::MisboundOperator,
            "call-suffix" => CaptureRole::CallSuffix,
            "error.misparse" => CaptureRole::Misparse,
            "no-pattern" => CaptureRole::NoPattern,
            "comment" => CaptureRole::KindFlag(KindFlag::Comment),
            "identifier" => CaptureRole::KindFlag(KindFlag::Identifier),
            "identifier.member" => CaptureRole::KindFlag(KindFlag::Member),
            "identifier.keyword" => CaptureRole::KindFlag(KindFlag::Keyword),
            "scope" => CaptureRole::KindFlag(KindFlag::Scope),
            "scope.function" => CaptureRole::KindFlag(KindFlag::FunctionScope),
            "scope.class" => CaptureRole::KindFlag(KindFlag::ClassScope),
            "branch" => CaptureRole::KindFlag(KindFlag::Branch),
            "decorator" => CaptureRole::KindFlag(KindFlag::Decorator),
            "fold" => CaptureRole::KindFlag(KindFlag::Fold),
            _ => CaptureRole::Mark(Mark::from_name(capture)?),
        })
    }

    pub fn group(self) -> RuleGroup {
        match self {
            CaptureRole::Call(_) => RuleGroup::Call,
            CaptureRole::NoCall { .. } => RuleGroup::NoCall,
            CaptureRole::Access { .. } | CaptureRole::Transparent | CaptureRole::KindFlag(_) => RuleGroup::Name,
            CaptureRole::Chain => RuleGroup::Chain,
            CaptureRole::Import | CaptureRole::ImportNames | CaptureRole::ImportTree | CaptureRole::Namespace => {
                RuleGroup::Import
            }
            CaptureRole::ImportGroup => RuleGroup::ImportGroup,
            CaptureRole::LoaderAlias => RuleGroup::LoaderAlias,
            CaptureRole::Definition { .. } | CaptureRole::Wrapper => RuleGroup::Definition,
            CaptureRole::LocalDefinition(_) => RuleGroup::LocalDefinition,
            CaptureRole::BindingPattern => RuleGroup::BindingPattern,
            CaptureRole::MisboundOperator | CaptureRole::CallSuffix | CaptureRole::Misparse => RuleGroup::Correction,
            CaptureRole::NoPattern => RuleGroup::NoPattern,
            CaptureRole::Mark(_) => RuleGroup::Mark,
        }
    }
}

impl KindFlag {
    pub const fn bit(self) -> u32 {
        1 << self as u32
    }
}

impl RuleGroup {
    pub const COUNT: usize = RuleGroup::Correction as usize + 1;

    pub const fn bit(self) -> u32 {
        1 << (16 + self as u32)
    }
}

impl CaptureName {
    pub const COUNT: usize = CaptureName::SecondAuxiliary as usize + 1;

    pub fn from_name(capture: &str) -> Option<CaptureName> {
        Some(match capture {
            "name" => CaptureName::Name,
            "object" => CaptureName::Object,
            "object.end" => CaptureName::ObjectEnd,
            "callee" => CaptureName::Callee,
            "arguments" => CaptureName::Arguments,
            "argument" => CaptureName::Argument,
            "inner" => CaptureName::Inner,
            "module" => CaptureName::Module,
            "module.end" => CaptureName::ModuleEnd,
            "member" => CaptureName::Member,
            "alias" => CaptureName::Alias,
            "item" => CaptureName::Item,
            "body" => CaptureName::Body,
            "value" => CaptureName::Value,
            "owner" => CaptureName::Owner,
            "targets" => CaptureName::Targets,
            "index" => CaptureName::Index,
            "declarator" => CaptureName::Declarator,
            _ => return None,
        })
    }
}

impl ImportBinding {
    pub fn from_name(value: &str) -> Option<ImportBinding> {
        Some(match value {
            "first" => ImportBinding::FirstSegment,
            "last" => ImportBinding::LastSegment,
            "all" => ImportBinding::Wildcard,
            "none" => ImportBinding::ReExport,
            _ => return None,
        })
    }
}
