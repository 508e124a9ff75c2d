//! Converts formulas to TeX, from an embedded TeX source or else from presentation MathML.

use crate::html::{NodeIndex, Tree, collapse_whitespace};

/// Returns the TeX for the formula at `id`, or `None` if the element contains no formula.
pub fn convert_formula(tree: &Tree, id: NodeIndex) -> Option<String> {
    let collect_text = |id| tree.collect_text(id, |_| false);
    if tree[id].tag != "math" {
        // The source of a formula that is typeset client-side.
        let text = collect_text(id);
        let strip_delimiters = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
        return [(r"\(", r"\)"), (r"\[", r"\]")].into_iter().find_map(strip_delimiters).map(collapse_whitespace);
    }
    let annotation = tree.subtree(id).find(|&inner| tree[inner].has_attr_token("encoding", "application/x-tex"));
    let source = annotation.map(collect_text).or_else(|| tree[id].attr("alttext").map(collapse_whitespace));
    source.filter(|tex| !tex.is_empty()).or_else(|| Some(convert_mathml(tree, id)).filter(|tex| !tex.is_empty()))
}

fn convert_mathml(tree: &Tree, id: NodeIndex) -> String {
    let node = &tree[id];
    match node.tag {
        "" => return escape_tex(node.text),
        "annotation" | "annotation-xml" | "mphantom" => return String::new(),
        _ => {}
    }
    let children =
        tree.children(id).filter(|&child| !tree[child].tag.is_empty() || !tree[child].text.trim().is_empty());
    let arguments: Vec<String> = children.map(|child| convert_mathml(tree, child)).collect();
    let group = |base: &str| {
        if base.chars().all(char::is_alphanumeric) || base.chars().count() == 1 {
            base.to_owned()
        } else {
            format!("{{{base}}}")
        }
    };
    match (node.tag, arguments.as_slice()) {
        ("msup" | "mover", [base, above]) => format!("{}^{{{above}}}", group(base)),
        ("msub" | "munder", [base, below]) => format!("{}_{{{below}}}", group(base)),
        ("msubsup" | "munderover", [base, below, above]) => format!("{}_{{{below}}}^{{{above}}}", group(base)),
        ("mfrac", [above, below])
            if node.attr("linethickness").is_some_and(|width| matches!(width, "0" | "0px" | "0em" | "0pt")) =>
        {
            format!(r"{{{above} \atop {below}}}")
        }
        ("mfrac", [numerator, denominator]) => format!(r"\frac{{{numerator}}}{{{denominator}}}"),
        ("mroot", [radicand, index]) => format!(r"\sqrt[{index}]{{{radicand}}}"),
        ("msqrt", _) => format!(r"\sqrt{{{}}}", join_terms(&arguments)),
        ("mtext", _) => format!(r"\text{{{}}}", arguments.concat()),
        ("mfenced", _) => {
            let [open, close] =
                [("open", "("), ("close", ")")].map(|(name, default)| escape_tex(node.attr(name).unwrap_or(default)));
            format!("{open}{}{close}", arguments.join(", "))
        }
        ("mmultiscripts", [base, ..]) => {
            let prescripts_index = tree
                .children(id)
                .filter(|&child| !tree[child].tag.is_empty())
                .position(|child| tree[child].tag == "mprescripts");
            let (postscripts, prescripts) = arguments.split_at(prescripts_index.unwrap_or(arguments.len()));
            format!("{}{base}{}", format_script_pairs(prescripts), format_script_pairs(postscripts))
        }
        ("mtable", _) => format!(r"\begin{{matrix}}{}\end{{matrix}}", arguments.join(r" \\ ")),
        ("mtr", _) => arguments.join(" & "),
        _ => join_terms(&arguments),
    }
}

/// Formats the subscript and superscript pairs that follow the first of `arguments`.
fn format_script_pairs(arguments: &[String]) -> String {
    let (pairs, _) = arguments.get(1..).unwrap_or_default().as_chunks();
    pairs.iter().map(|[below, above]| format!("{{}}_{{{below}}}^{{{above}}}")).collect()
}

/// Concatenates `terms`, with a thin space between adjacent numbers.
fn join_terms(terms: &[String]) -> String {
    let mut tex = String::new();
    for term in terms {
        if tex.ends_with(char::is_numeric) && term.starts_with(char::is_numeric) {
            tex.push_str(r"\,");
        }
        tex.push_str(term);
    }
    tex
}

/// Escapes the characters that are syntax in TeX, or in Markdown without math support.
fn escape_tex(text: &str) -> String {
    let mut tex = String::new();
    for c in collapse_whitespace(text).chars() {
        match c {
            '{' | '}' | '$' | '%' | '&' | '#' | '_' => tex.extend(['\\', c]),
            '\\' => tex.push_str(r"\backslash{}"),
            '<' => tex.push_str(r"\lt{}"),
            '*' => tex.push_str(r"\ast{}"),
            '[' => tex.push_str(r"\lbrack{}"),
            ']' => tex.push_str(r"\rbrack{}"),
            '`' => tex.push('‘'),
            // Invisible operators, such as function application.
            '\u{2061}'..='\u{2064}' => tex.push(' '),
            _ => tex.push(c),
        }
    }
    tex
}
