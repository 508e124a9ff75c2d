//! Reads the requirements that a `setup.py` lists as literals, without running it.

/// Returns the strings in the value of `keyword`. That value may be a variable that holds a literal.
pub fn extract_requirements<'a>(script: &'a str, keyword: &'static str) -> Vec<&'a str> {
    let values = || iter_assigned_values(script, keyword);
    let variables = values().filter_map(|value| value.split(|c| !ast_find_source::is_word_char(c)).next());
    let indirect =
        variables.filter(|name| !name.is_empty()).flat_map(|name| iter_assigned_values(script, name)).take(1);
    values().chain(indirect).find(|value| value.starts_with(['[', '(', '{'])).map(collect_strings).unwrap_or_default()
}

/// Returns the text after each `name =` in `script`.
fn iter_assigned_values<'a>(script: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    let suffixes = script.match_indices(name).map(move |(offset, _)| &script[offset + name.len()..]);
    suffixes.filter_map(|suffix| Some(suffix.trim_start().strip_prefix('=')?.trim_start()))
}

/// Returns the strings in the bracketed literal that starts `text`, except the keys of a dictionary.
fn collect_strings(mut text: &str) -> Vec<&str> {
    let (mut strings, mut depth) = (Vec::new(), 0);
    while let Some(token) = text.chars().next() {
        text = &text[token.len_utf8()..];
        match token {
            '[' | '(' | '{' => depth += 1,
            ']' | ')' | '}' if depth == 1 => break,
            ']' | ')' | '}' => depth -= 1,
            '#' => text = text.split_once('\n').unwrap_or_default().1,
            '"' | '\'' => {
                let string;
                (string, text) = text.split_once(token).unwrap_or_default();
                strings.extend((!text.trim_start().starts_with(':')).then_some(string));
            }
            _ => {}
        }
    }
    strings
}
