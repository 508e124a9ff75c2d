//! The capture names and settings of `changes.scm`, which describe a language to the code that validates changes.

/// A node property that code changes must take into account.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    /// The grammar accepts the node in this position, but the compiler rejects it.
    Invalid,
    /// Only recent versions of the language accept the node in this position.
    Unportable,
    /// The compiler requires parentheses around the node in this position.
    Ambiguous,
    /// An exception to `Invalid` and `Ambiguous`.
    Valid,
    /// A position that does not admit a `RestrictedItem` of the same `class`.
    Restricted,
    /// A node that needs parentheses if it is at the `edge` of a `Restricted` position.
    RestrictedItem,
    /// A node that only groups its contents, such as a parenthesized expression.
    Group,
    /// The root node, with `open` and `close` as grouping delimiters that are preferred to parentheses.
    GroupDelimiters,
    /// A prefix operation that is missing from the tree if its operand is a `Group`.
    MaskedBeforeGroup,
    /// A block of statements, which may have the same syntax as a literal.
    Block,
    /// A call that can have a trailing block.
    BlockReceiver,
    /// A statement that needs no semicolon after its closing brace.
    Terminated,
    /// A statement that may continue the previous line unless a semicolon precedes it.
    OptionalSemicolon,
    /// A command whose children are words, which may become arguments of another command.
    Words,
    /// A position that admits one node, although the grammar makes it an item of a list.
    Sole,
    /// A named or spread argument, which is not an expression.
    Argument,
    /// The name of a called function. With a qualifier, it becomes the receiver and name of a method call.
    Qualifiable,
    /// A call, member access or subscript whose first child is its operand.
    Postfix,
    /// A call with an argument list in parentheses, which is valid wherever another such call is.
    PostfixCall,
    /// A `Postfix` node that short-circuits the rest of its chain, such as `a?.b`.
    PostfixGuard,
    /// The body of a preprocessor macro.
    MacroBody,
    /// The parent node is invalid without this node, and is deleted with it.
    Required,
    /// The parent node is valid without this node, but has a different meaning.
    Operand,
    /// An identifier that is also a property key or an exported name.
    Shorthand,
    /// Evaluating the node may have a side effect.
    Effect,
    /// The node returns from or suspends the enclosing function.
    Exit,
    /// The node suspends the enclosing function, which must be asynchronous.
    Await,
    /// A string literal. The first matching rule specifies its [`StringSyntax`].
    String,
    /// Code inside a string literal.
    Interpolation,
    /// A word or variable that has the same meaning inside a string with interpolation.
    Expandable,
    HeredocOpener,
    HeredocBody,
    /// A markup element that is also an expression. Its children without a field name are its contents.
    MarkupElement,
    /// An attribute of a `MarkupElement`. Its children after the first are its value.
    MarkupAttribute,
    /// Code in braces, inside a `MarkupElement`.
    MarkupExpression,
    MarkupText,
}

/// The values of a mark's `#set!` directives.
#[derive(Clone, Copy, Default)]
pub struct MarkSettings {
    pub class: &'static str,
    pub edge: Edge,
    pub open: &'static str,
    pub close: &'static str,
    pub string: StringSyntax,
}

/// The part of a `Restricted` position in which a `RestrictedItem` is not admitted.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Edge {
    /// Anywhere outside brackets.
    #[default]
    Any,
    /// Anywhere outside parentheses.
    Unparenthesized,
    Start,
    /// At the start, or after nothing but prefix operators.
    AfterPrefix,
    End,
}

/// The lexical rules for the contents of one kind of string literal.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct StringSyntax {
    pub escapes: Escapes,
    /// Space-separated sequences that start an interpolation unless a backslash precedes them.
    pub sigils: &'static str,
    /// Characters that delimit an interpolation unless they are doubled.
    pub doubled: &'static str,
    pub is_multiline: bool,
    /// Whether the string's quote character is invalid inside its interpolations.
    pub has_exclusive_quotes: bool,
}

/// The escape sequences of a string literal.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Escapes {
    /// The language's usual backslash sequences.
    #[default]
    Backslash,
    /// Backslash sequences for bytes, not for characters.
    Bytes,
    /// Backslash sequences, in which a backslash before another kind of quote is literal.
    LiteralUnknown,
    /// A backslash escapes only itself, the quote and the sigils.
    Minimal,
    /// The quote is doubled, and a backslash is literal.
    DoubledQuote,
    /// HTML character references.
    Entities,
    None,
    /// The rules are not modelled, so only text without special characters can be moved.
    Opaque,
}

impl Mark {
    pub(super) fn from_name(capture: &str) -> Option<Mark> {
        Some(match capture {
            "invalid" => Mark::Invalid,
            "unportable" => Mark::Unportable,
            "ambiguous" => Mark::Ambiguous,
            "valid" => Mark::Valid,
            "restricted" => Mark::Restricted,
            "restricted.item" => Mark::RestrictedItem,
            "group" => Mark::Group,
            "group.delimiters" => Mark::GroupDelimiters,
            "masked-before-group" => Mark::MaskedBeforeGroup,
            "block" => Mark::Block,
            "block.receiver" => Mark::BlockReceiver,
            "terminated" => Mark::Terminated,
            "semicolon.optional" => Mark::OptionalSemicolon,
            "words" => Mark::Words,
            "sole" => Mark::Sole,
            "special-argument" => Mark::Argument,
            "qualifiable" => Mark::Qualifiable,
            "postfix" => Mark::Postfix,
            "postfix.call" => Mark::PostfixCall,
            "postfix.guard" => Mark::PostfixGuard,
            "macro-body" => Mark::MacroBody,
            "required" => Mark::Required,
            "operand" => Mark::Operand,
            "shorthand" => Mark::Shorthand,
            "effect" => Mark::Effect,
            "exit" => Mark::Exit,
            "exit.await" => Mark::Await,
            "string" => Mark::String,
            "interpolation" => Mark::Interpolation,
            "expandable" => Mark::Expandable,
            "heredoc.opener" => Mark::HeredocOpener,
            "heredoc.body" => Mark::HeredocBody,
            "markup.element" => Mark::MarkupElement,
            "markup.attribute" => Mark::MarkupAttribute,
            "markup.expression" => Mark::MarkupExpression,
            "markup.text" => Mark::MarkupText,
            _ => return None,
        })
    }

    pub(super) const fn bit(self) -> u64 {
        1 << self as u32
    }
}

impl MarkSettings {
    pub(super) fn apply_setting(&mut self, key: &str, value: &'static str) -> Result<(), String> {
        match (key, value) {
            ("class", _) => self.class = value,
            ("edge", "start") => self.edge = Edge::Start,
            ("edge", "after-prefix") => self.edge = Edge::AfterPrefix,
            ("edge", "unparenthesized") => self.edge = Edge::Unparenthesized,
            ("edge", "end") => self.edge = Edge::End,
            ("open", _) => self.open = value,
            ("close", _) => self.close = value,
            ("escapes", "bytes") => self.string.escapes = Escapes::Bytes,
            ("escapes", "literal-unknown") => self.string.escapes = Escapes::LiteralUnknown,
            ("escapes", "minimal") => self.string.escapes = Escapes::Minimal,
            ("escapes", "doubled") => self.string.escapes = Escapes::DoubledQuote,
            ("escapes", "entities") => self.string.escapes = Escapes::Entities,
            ("escapes", "none") => self.string.escapes = Escapes::None,
            ("escapes", "opaque") => self.string.escapes = Escapes::Opaque,
            ("sigils", _) => self.string.sigils = value,
            ("doubled", _) => self.string.doubled = value,
            ("multiline", _) => self.string.is_multiline = true,
            ("exclusive-quotes", _) => self.string.has_exclusive_quotes = true,
            _ => return Err(format!("unknown setting {key} {value:?}")),
        }
        Ok(())
    }
}
