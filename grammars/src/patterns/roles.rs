//! The roles of syntax nodes in pattern matching.
//!
//! Nodes are assigned to a role by selectors, separated by spaces. A selector is a node kind, in which a leading or
//! trailing `*` is a wildcard; a field name followed by a colon; or an anonymous token in single quotes. The prefix
//! `KIND>` restricts a selector to the children of that kind. Selectors that a grammar does not define are ignored.

/// A property of a node that affects how patterns are compiled or matched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NodeRole {
    /// May be present in the code although the pattern omits it. Includes [`super::PatternSyntax::optional`].
    Optional,
    /// A punctuation token that a pattern may omit, unless it is an `Operator`.
    OptionalToken,
    Operator,
    /// A node whose meaning depends on every token, so that a pattern cannot omit a keyword: `yield from`.
    RequiresAllTokens,
    /// A block that a pattern which ends in a colon may omit.
    ColonBlock,
    /// A node that only contains the statements of a block.
    StatementList,
    /// A list in which a semicolon is only a separator.
    List,
    /// Unparsed tokens, among which a semicolon is significant.
    TokenTree,
    /// A keyword such as `usize` or `private`, which parses as an identifier in isolation.
    Keyword,
    /// The type in a declaration. `$$$ f();` must not be parsed as a declaration of `f`.
    DeclaredType,
    /// The first clause of a `for` loop, if it includes its semicolon.
    LoopInitializer,
    /// The parameter of `x => y`, in a field other than that of a parenthesized list.
    SoleParameter,
    /// A parameter list, which may be a single name without parentheses.
    Parameters,
    /// The arguments of a call, which may be a generator expression that includes the parentheses.
    Arguments,
    /// An argument list whose parentheses may be omitted.
    ArgumentList,
    /// A name that may be wrapped in a node with type arguments.
    GenericName,
    /// A member access operator with a one-byte null check as its prefix, such as `?.`.
    NullSafeOperator,
    /// A `NullSafeOperator` in a field that the plain operator does not have.
    NullSafeField,
    StringContent,
    EscapeSequence,
    /// A statement, expression, member or clause. It matches any pattern that has its tokens, however that parses.
    Construct,
    /// A `Construct` that has the tokens of a call but is not one. A call pattern with no name excludes it.
    Signature,
    /// The first token of a `Construct`, if a pattern may omit it.
    OptionalPrefix,
    /// The value of a declaration. A pattern that is only a name and a `DeclaredType` may omit it.
    Initializer,
    /// A node that is not what its kind says, and is therefore never a match.
    Misparsed,
    /// A node in which whitespace is significant.
    Literal,
    /// Code in a string. A metavariable that is otherwise plain text in that string also matches it.
    Interpolation,
    /// A string that means the same with single and with double quotes.
    InterchangeableQuotes,
    /// Brackets that contain clauses instead of a list of elements.
    Comprehension,
    /// A modifier or annotation, whose order among its siblings is insignificant.
    Modifier,
    /// A node whose children are all optional and have the `Modifier` role.
    ModifierList,
    /// A type with type arguments, in a position where its name alone matches it.
    GenericType,
    /// A node whose children include the segments of a dotted path. A metavariable can match several segments.
    FlatPath,
    /// An argument list that a call omits if it is empty. The selector must have a parent kind.
    OptionalArguments,
    /// A node that parses as a call without arguments but is assigned to.
    AssignmentTarget,
}

/// Selectors for the naming conventions that tree-sitter grammars share.
pub const COMMON_ROLES: &[(NodeRole, &str)] = &[
    (NodeRole::Optional, "body:"),
    (NodeRole::OptionalToken, "'?.' '*'"),
    (NodeRole::Operator, "operator:"),
    (NodeRole::RequiresAllTokens, "yield*"),
    (NodeRole::ColonBlock, "block"),
    (
        NodeRole::StatementList,
        "statement_list statements block body_statement block_mapping block_sequence binding_set declarations imports",
    ),
    (NodeRole::List, "*_list"),
    (NodeRole::TokenTree, "token_tree"),
    (
        NodeRole::Keyword,
        "primitive_type cast_type auto variable_name label_name modifier mutable_specifier type_qualifier \
         storage_class_specifier virtual_specifier access_specifier visibility accessibility_modifier \
         visibility_modifier member_modifier property_modifier class_modifier function_modifier inheritance_modifier",
    ),
    (NodeRole::DeclaredType, "type: returns:"),
    (NodeRole::LoopInitializer, "initial:"),
    (NodeRole::SoleParameter, "parameter:"),
    (NodeRole::Parameters, "parameter: parameters:"),
    (NodeRole::Arguments, "arguments:"),
    (NodeRole::ArgumentList, "argument_list arguments"),
    (NodeRole::GenericName, "function: path: name:"),
    (NodeRole::NullSafeOperator, "'?.' '&.' '?->' optional_chain"),
    (NodeRole::NullSafeField, "optional_chain:"),
    (NodeRole::StringContent, "string_content"),
    (NodeRole::EscapeSequence, "escape_sequence"),
    (
        NodeRole::Construct,
        "*_statement *_expression *_declaration *_definition *_clause *_item *_directive *_case *_invocation *_literal \
         *_signature *_assignment statement expression declaration assignment call spread_element",
    ),
    (
        NodeRole::Literal,
        "string template_string encapsed_string interpolated_string* *string_literal heredoc_body regex",
    ),
    (NodeRole::ModifierList, "modifiers"),
];
