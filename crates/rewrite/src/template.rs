//! Parses the metavariables and `$$` escapes of a pattern or a template, independent of the language.

use std::ops::Range;

use ast_find_pattern::{dedent, find_metavariables};

const MAX_TEMPLATE_BYTES: usize = 16 << 10;

/// Dedented code with the positions of its placeholders.
#[derive(Default)]
pub(crate) struct Snippet {
    /// The code. In a template, each `$$` is unescaped to `$`.
    pub code: String,
    pub placeholders: Vec<Placeholder>,
}

pub(crate) struct Placeholder {
    pub range: Range<usize>,
    /// The variable name. An anonymous placeholder is named by its lexeme and occurrence index, as in `$$$#0`.
    pub name: String,
    pub is_list: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TemplateError {
    #[error("the template is longer than the limit of {MAX_TEMPLATE_BYTES} bytes")]
    TooLong,
    #[error(
        "the template uses `{variable}`, which is unbound\n\
         hint: the bound variables are {bound_variables}; write `$$` for a dollar sign"
    )]
    Unbound { variable: String, bound_variables: String },
    #[error(
        "the template and the pattern have different numbers of `{0}`\nhint: name the variables, as in `$A` or `$$$A`"
    )]
    AnonymousCountMismatch(String),
}

impl Snippet {
    pub fn from_pattern(input: &str) -> Snippet {
        let code = dedent(input);
        let mut text = Snippet::default();
        let mut copied_until = 0;
        for variable in find_metavariables(&code) {
            text.code += &code[copied_until..variable.range.start];
            text.push_placeholder(&code[variable.range.clone()], variable.is_list());
            copied_until = variable.range.end;
        }
        text.code += &code[copied_until..];
        text
    }

    /// Parses the template `input`. `bound_names` lists the variables that have a value, without dollar signs.
    pub fn from_template(input: &str, bound_names: &[String], patterns: &[Snippet]) -> Result<Snippet, TemplateError> {
        if input.len() > MAX_TEMPLATE_BYTES {
            return Err(TemplateError::TooLong);
        }
        let (code, mut text) = (dedent(input), Snippet::default());
        let mut rest = &code[..];
        while let Some(start) = rest.find('$') {
            text.code += &rest[..start];
            rest = &rest[start..];
            let after_dollars = rest.trim_start_matches('$');
            let (dollar_count, name) =
                (rest.len() - after_dollars.len(), parse_variable_name(after_dollars, bound_names));
            let occurs_in_pattern = |sigil_len: usize| {
                patterns.iter().any(|pattern| {
                    pattern.count_placeholders(&rest[dollar_count - sigil_len..dollar_count + name.len()]) > 0
                })
            };
            // The number of dollar signs that belong to the variable; the others are literal.
            let sigil_len = match dollar_count {
                _ if name.is_empty() && dollar_count != 3 => 0,
                1 => 1,
                2 if occurs_in_pattern(2) => 2,
                _ if dollar_count % 2 == 1 => 3,
                _ => 0,
            };
            text.code += &"$".repeat((dollar_count - sigil_len).div_ceil(2));
            rest = &rest[dollar_count - sigil_len..];
            if sigil_len == 0 {
                continue;
            }
            let (lexeme, after) = rest.split_at(sigil_len + name.len());
            if !is_anonymous(name) && !bound_names.iter().any(|bound_name| bound_name == name) {
                return Err(TemplateError::Unbound {
                    variable: lexeme.into(),
                    bound_variables: format!("${}", bound_names.join(", $")),
                });
            }
            let is_list = patterns
                .iter()
                .flat_map(|pattern| &pattern.placeholders)
                .any(|placeholder| placeholder.name == name && placeholder.is_list);
            text.push_placeholder(lexeme, sigil_len == 3 || is_list);
            rest = after;
        }
        text.code += rest;
        let lexemes = text
            .placeholders
            .iter()
            .filter(|placeholder| placeholder.name.contains('#'))
            .map(|placeholder| text.placeholder_text(placeholder));
        let is_ambiguous = |lexeme: &&str| {
            patterns.iter().all(|pattern| pattern.count_placeholders(lexeme) != text.count_placeholders(lexeme))
        };
        match lexemes.into_iter().find(is_ambiguous) {
            Some(lexeme) => Err(TemplateError::AnonymousCountMismatch(lexeme.to_owned())),
            None => Ok(text),
        }
    }

    pub fn placeholder_text(&self, placeholder: &Placeholder) -> &str {
        &self.code[placeholder.range.clone()]
    }

    fn count_placeholders(&self, lexeme: &str) -> usize {
        self.placeholders.iter().filter(|placeholder| self.placeholder_text(placeholder) == lexeme).count()
    }

    fn push_placeholder(&mut self, lexeme: &str, is_list: bool) {
        let name = match lexeme.trim_start_matches('$') {
            name if is_anonymous(name) => format!("{lexeme}#{}", self.count_placeholders(lexeme)),
            name => name.to_owned(),
        };
        self.placeholders.push(Placeholder { range: self.code.len()..self.code.len() + lexeme.len(), name, is_list });
        self.code += lexeme;
    }
}

fn is_anonymous(name: &str) -> bool {
    name.is_empty() || name.starts_with('_')
}

/// Returns the variable name at the start of `text`, or an empty string. `$el` and `$Foo` are identifiers of the target
/// language, but a bound name may have a suffix with lowercase letters, as in `$NAME_old` and `$NAMEAsync`.
fn parse_variable_name<'t>(text: &'t str, bound_names: &[String]) -> &'t str {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
    let uppercase_prefix = &text[..text.len() - rest.len()];
    if uppercase_prefix.is_empty() || uppercase_prefix.starts_with(|c: char| c.is_ascii_digit()) {
        return "";
    }
    if !rest.starts_with(char::is_alphanumeric) {
        return uppercase_prefix;
    }
    let stem = uppercase_prefix[..uppercase_prefix.len() - 1].trim_end_matches('_');
    let is_bound = |name: &&str| bound_names.iter().any(|bound_name| bound_name == name);
    Some(stem).filter(|stem| is_bound(stem) || stem.len() > 1).unwrap_or_default()
}
