//! Parser for the subset of tree-sitter query syntax that the query files use: no `*`, `+` or sibling groups.

use std::sync::OnceLock;

use super::{
    CaptureName, CaptureRole, ImportBase, ImportBinding, ImportForm, NodeMatcher, Predicate, QueryPattern, Rule,
    RuleSettings, TextMatcher,
};
use crate::kinds::KindTable;

type ParseResult<T> = Result<T, String>;

struct QueryParser<'g> {
    remaining: &'static str,
    ts_language: &'g tree_sitter::Language,
    kinds: &'g KindTable,
    role: Option<CaptureRole>,
    auxiliary_names: Vec<&'static str>,
    predicates: Vec<Predicate>,
    settings: RuleSettings,
}

pub(super) fn parse_rules(
    text: &'static str,
    ts_language: &tree_sitter::Language,
    kinds: &KindTable,
) -> ParseResult<Vec<Rule>> {
    let (auxiliary_names, predicates, settings) = Default::default();
    let mut parser =
        QueryParser { remaining: text, ts_language, kinds, role: None, auxiliary_names, predicates, settings };
    let mut rules = Vec::new();
    while parser.peek_byte().is_some() {
        let line_number = |remaining: &str| text[..text.len() - remaining.len()].lines().count();
        rules.push(parser.parse_rule().map_err(|error| format!("line {}: {error}", line_number(parser.remaining)))?);
    }
    Ok(rules)
}

impl QueryParser<'_> {
    fn peek_byte(&mut self) -> Option<u8> {
        self.remaining = self.remaining.trim_ascii_start();
        while self.remaining.starts_with(';') {
            self.remaining = self.remaining.split_once('\n').map_or("", |(_, after)| after.trim_ascii_start());
        }
        self.remaining.bytes().next()
    }

    fn consume_token(&mut self, token: &str) -> bool {
        self.peek_byte();
        self.remaining.strip_prefix(token).map(|remaining| self.remaining = remaining).is_some()
    }

    fn parse_identifier(&mut self) -> ParseResult<&'static str> {
        self.peek_byte();
        let len =
            self.remaining.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(byte)).count();
        let (identifier, remaining) = self.remaining.split_at(len);
        self.remaining = remaining;
        if identifier.is_empty() { Err("expected an identifier".into()) } else { Ok(identifier) }
    }

    /// Parses a string literal after its opening quote. Returns the body with escape sequences undecoded.
    fn parse_string_body(&mut self) -> ParseResult<&'static str> {
        let mut escaped = false;
        let is_end = |byte: u8| {
            !std::mem::replace(&mut escaped, false) && {
                escaped = byte == b'\\';
                byte == b'"'
            }
        };
        let end = self.remaining.bytes().position(is_end).ok_or("unterminated string literal")?;
        let body = &self.remaining[..end];
        self.remaining = &self.remaining[end + 1..];
        Ok(body)
    }

    fn parse_rule(&mut self) -> ParseResult<Rule> {
        let pattern = self.parse_pattern()?;
        self.auxiliary_names.clear();
        let role = self.role.take().ok_or("rule has no role capture, such as `@call`")?;
        let (settings, predicates) = (std::mem::take(&mut self.settings), std::mem::take(&mut self.predicates));
        Ok(Rule { rank: 0, role, settings, pattern, predicates })
    }

    fn parse_pattern(&mut self) -> ParseResult<QueryPattern> {
        let mut field_id = 0;
        if self.peek_byte().is_some_and(|byte| byte.is_ascii_alphabetic()) {
            field_id = self.parse_field_name()?;
            self.consume_token(":");
        }
        let new_pattern =
            |matcher| QueryPattern { matcher, field_id: 0, capture_mask: 0, optional: false, anchored: false };
        let new_leaf_matcher =
            |kind| NodeMatcher::Node { kind, children: Vec::new(), absent_fields: Vec::new(), anchored_end: false };
        let mut pattern = if self.consume_token("_") {
            new_pattern(NodeMatcher::Any)
        } else if self.consume_token("\"") {
            let token = unescape_string(self.parse_string_body()?);
            new_pattern(new_leaf_matcher(Some(
                self.kinds.find_id(&token, false).ok_or_else(|| format!("unknown token {token:?}"))?,
            )))
        } else if self.consume_token("[") {
            let mut patterns = Vec::new();
            while !self.consume_token("]") {
                patterns.push(self.parse_pattern()?);
            }
            new_pattern(NodeMatcher::Alternatives(patterns))
        } else if !self.consume_token("(") {
            return Err("expected a node pattern".into());
        } else if matches!(self.peek_byte(), Some(b'(' | b'[' | b'"')) {
            let pattern = self.parse_pattern()?;
            while !self.consume_token(")") {
                self.consume_token("(#")
                    .then_some(())
                    .ok_or("expected a predicate or `)` after the node of a group")?;
                self.parse_predicate()?;
            }
            pattern
        } else {
            new_pattern(self.parse_node()?)
        };
        pattern.field_id = field_id;
        pattern.optional = self.consume_token("?");
        while self.consume_token("@") {
            pattern.capture_mask |= 1 << self.parse_capture()? as u32;
        }
        Ok(pattern)
    }

    fn parse_node(&mut self) -> ParseResult<NodeMatcher> {
        let kind = match self.parse_identifier()? {
            "_" => None,
            name => Some(self.kinds.find_id(name, true).ok_or_else(|| format!("unknown node kind {name}"))?),
        };
        let (mut children, mut absent_fields, mut anchored) = (Vec::new(), Vec::new(), false);
        while !self.consume_token(")") {
            if self.consume_token("(#") {
                self.parse_predicate()?;
            } else if self.consume_token("!") {
                absent_fields.push(self.parse_field_name()?);
            } else if self.consume_token(".") {
                anchored = true;
            } else {
                children.push(QueryPattern { anchored: std::mem::take(&mut anchored), ..self.parse_pattern()? });
            }
        }
        Ok(NodeMatcher::Node { kind, children, absent_fields, anchored_end: anchored })
    }

    fn parse_field_name(&mut self) -> ParseResult<u16> {
        let name = self.parse_identifier()?;
        self.ts_language.field_id_for_name(name).map(u16::from).ok_or_else(|| format!("unknown field {name}"))
    }

    fn parse_capture(&mut self) -> ParseResult<CaptureName> {
        let name = self.parse_identifier()?;
        if name.starts_with('_') {
            if !self.auxiliary_names.contains(&name) {
                self.auxiliary_names.push(name);
            }
            let capture_name = self
                .auxiliary_names
                .iter()
                .zip([CaptureName::FirstAuxiliary, CaptureName::SecondAuxiliary])
                .find(|(declared_name, _)| **declared_name == name);
            return capture_name
                .map(|(_, capture_name)| capture_name)
                .ok_or_else(|| "rule has more than two `@_` captures".into());
        }
        if let Some(capture_name) = CaptureName::from_name(name) {
            return Ok(capture_name);
        }
        let role = CaptureRole::from_name(name).ok_or_else(|| format!("unknown capture @{name}"))?;
        if *self.role.get_or_insert(role) == role {
            Ok(CaptureName::Subject)
        } else {
            Err(format!("@{name} conflicts with an earlier role capture of the rule"))
        }
    }

    fn parse_predicate(&mut self) -> ParseResult<()> {
        let name = self.parse_identifier()?;
        if self.consume_token("!") {
            let key = self.parse_identifier()?;
            return self
                .parse_string_arguments()
                .and_then(|values| self.apply_setting(key, values.first().copied().unwrap_or_default()));
        }
        (self.consume_token("?") && self.consume_token("@"))
            .then_some(())
            .ok_or("expected `?` and a capture after the predicate name")?;
        let (capture_name, values) = (self.parse_capture()?, self.parse_string_arguments()?);
        let matcher = match (name.strip_prefix("not-").unwrap_or(name), &values[..]) {
            ("eq", [_]) | ("any-of", _) => TextMatcher::OneOf(values.into_iter().map(unescape_string).collect()),
            ("match", [regex_source]) => TextMatcher::Regex(unescape_string(regex_source), OnceLock::new()),
            ("upper-case", []) => TextMatcher::UpperCase,
            _ => return Err(format!("unknown predicate #{name}?")),
        };
        self.predicates.push(Predicate { capture_name, negated: name.starts_with("not-"), matcher });
        Ok(())
    }

    /// Parses the string arguments of a predicate, and its closing parenthesis.
    fn parse_string_arguments(&mut self) -> ParseResult<Vec<&'static str>> {
        let mut values = Vec::new();
        while self.consume_token("\"") {
            values.push(self.parse_string_body()?);
        }
        self.consume_token(")").then_some(values).ok_or_else(|| "expected a string literal or `)`".into())
    }

    fn apply_setting(&mut self, key: &str, value: &'static str) -> ParseResult<()> {
        match key {
            "binds" => {
                self.settings.binds =
                    ImportBinding::from_name(value).ok_or(format!("unknown `binds` value {value:?}"))?
            }
            "base" => {
                self.settings.base = ImportBase::from_name(value).ok_or(format!("unknown `base` value {value:?}"))?
            }
            "form" => {
                let form = ImportForm::from_name(value).ok_or(format!("unknown `form` value {value:?}"))?;
                self.settings.import_form = Some(form)
            }
            "default-export" => self.settings.default_export = Some(value),
            "namespace" => self.settings.namespace = value,
            "hoisted" => self.settings.hoisted = true,
            "curried" => self.settings.curried = true,
            "undeclared" => self.settings.undeclared = true,
            "clause" => self.settings.clause = true,
            "alias-only" => self.settings.alias_only = true,
            "angle-quotes" => self.settings.angle_quotes = true,
            "decorators-follow" => self.settings.decorators_follow = true,
            "conditional" => self.settings.conditional = true,
            "repeated" => self.settings.repeated = true,
            "upper-case-const" => self.settings.upper_case_const = true,
            "named-groups" => self.settings.named_groups = true,
            "outside-functions" => self.settings.outside_functions = true,
            _ => self.settings.mark.apply_setting(key, value)?,
        }
        Ok(())
    }
}

fn unescape_string(body: &str) -> String {
    body.split("\\\\").map(|segment| segment.replace("\\\"", "\"").replace("\\n", "\n")).collect::<Vec<_>>().join("\\")
}
