//! Finds the shell commands that another command runs, as in `sudo rm a` and `trap 'rm a' EXIT`.

use std::sync::LazyLock;

use ast_find_source::Span;
use ast_find_syntax::compile_byte_regex;
use regex::bytes::Regex;

use crate::facts::{Call, Facts, Resolution, Root};

/// Each command that runs its operands: its name, its options that take a separate value, and the number of operands
/// before the nested command.
const WRAPPERS: [(&str, &str, usize); 14] = [
    ("builtin", "", 0),
    ("command", "", 0),
    ("doas", "-u -C", 0),
    ("env", "-u -C --unset --chdir", 0),
    ("eval", "", 0),
    ("exec", "-a", 0),
    ("nice", "-n --adjustment", 0),
    ("nohup", "", 0),
    ("setsid", "", 0),
    ("ssh", "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w", 1),
    ("stdbuf", "-i -o -e", 0),
    ("sudo", "-u -g -h -p -r -t -C -D -R -T -U --user --group --host --prompt --chdir", 0),
    ("timeout", "-k -s --kill-after --signal", 1),
    ("xargs", "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs", 0),
];
/// The reserved words after which a command starts.
const COMMAND_PREFIXES: &str = "if then elif else while until do time ! { } fi done esac";
/// Maximum number of commands that wrap a reported command.
const MAX_DEPTH: usize = 8;

/// Matches a word, a redirection (group 1) or a command terminator (group 2).
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    compile_byte_regex(
        r#"(\d*&?[<>]+&?[ \t]*[^\s;&|()]*)|([;&|()\n])|(?:\\.|"[^"]*"|'[^']*'|\$\([^()]*\)|[^\s;&|()<>])+"#,
    )
});

pub(super) fn add_nested_commands(facts: &mut Facts, file: &[u8]) {
    let mut level_start = 0;
    for _ in 0..MAX_DEPTH {
        let level = level_start..facts.calls.len();
        level_start = level.end;
        for index in level {
            let call = &mut facts.calls[index];
            call.name = unquote_name(call.name, file);
            if call.root.resolution == Resolution::Unbound {
                call.root.span = call.name;
            }
            let call = call.clone();
            for words in find_nested_commands(call.name.slice(file), facts.get_arguments(&call), file) {
                let (name, first_argument) = (words[0], facts.arguments.len() as u32);
                facts.arguments.extend(&words[1..]);
                facts.calls.push(Call {
                    span: name.cover(words[words.len() - 1]),
                    name,
                    root: Root { span: name, resolution: Resolution::Unbound },
                    arguments: first_argument..facts.arguments.len() as u32,
                    ..call
                });
            }
        }
    }
    facts.calls.sort_by_key(|call| call.span);
}

/// Returns the span of `name` without the quotes or the backslash that only prevent alias expansion.
fn unquote_name(name: Span, file: &[u8]) -> Span {
    let is_literal = |text: &[u8]| !text.is_empty() && !text.iter().any(|byte| b"$`\"'\\".contains(byte));
    match name.slice(file) {
        [b'"' | b'\'', inner @ .., b'"' | b'\''] if is_literal(inner) => Span::new(name.start + 1, name.end - 1),
        [b'\\', rest @ ..] if is_literal(rest) => Span::new(name.start + 1, name.end),
        _ => name,
    }
}

/// Returns the words of each command that the command `name` runs. No list is empty.
fn find_nested_commands(name: &[u8], arguments: &[Span], file: &[u8]) -> Vec<Vec<Span>> {
    let name = name.rsplit(|&byte| byte == b'/').next().unwrap_or(name);
    let texts: Vec<&[u8]> = arguments.iter().take(2).map(|argument| argument.slice(file)).collect();
    match (name, &texts[..]) {
        (b"trap", [action, _]) if !action.starts_with(b"-") => split_script(arguments[0], file),
        (b"bash" | b"sh", [[b'-', .., b'c'], _]) => split_script(arguments[1], file),
        // These options describe a command and do not run it.
        (b"command", [b"-v" | b"-V" | b"-pv", ..]) => Vec::new(),
        (b"find", _) => find_action_commands(arguments, file),
        // These join their operands, and parse the result as a script.
        (b"eval" | b"ssh", _) => {
            let Some(words) = find_wrapped_command(name, arguments, file) else { return Vec::new() };
            let is_quoted = matches!(words[0].slice(file), [b'"' | b'\'', .., b'"' | b'\'']);
            let mut commands = if is_quoted { split_script(words[0], file) } else { vec![words] };
            commands.retain(|words| !matches!(words[0].slice(file), [b'$' | b'`', ..]));
            commands
        }
        _ => Vec::from_iter(find_wrapped_command(name, arguments, file)),
    }
}

/// Returns the command of each action of `find`, as in `-exec rm {} +`.
fn find_action_commands(arguments: &[Span], file: &[u8]) -> Vec<Vec<Span>> {
    let is_terminator = |word: &Span| matches!(word.slice(file), br"\;" | b"';'" | b"\";\"" | b"+");
    let is_action = |word: &Span| matches!(word.slice(file), b"-exec" | b"-execdir" | b"-ok" | b"-okdir");
    let commands =
        arguments.split(is_terminator).filter_map(|words| words.get(words.iter().position(is_action)? + 1..));
    commands.filter(|words| !words.is_empty()).map(<[Span]>::to_vec).collect()
}

fn find_wrapped_command(name: &[u8], mut arguments: &[Span], file: &[u8]) -> Option<Vec<Span>> {
    let &(_, options, mut operand_count) = WRAPPERS.iter().find(|(wrapper, ..)| wrapper.as_bytes() == name)?;
    loop {
        let word = arguments.first()?.slice(file);
        let skipped_count = if word.starts_with(b"-") {
            1 + usize::from(options.split(' ').any(|option| option.as_bytes() == word))
        } else if is_assignment(word) {
            1
        } else if operand_count > 0 {
            operand_count -= 1;
            1
        } else {
            return Some(arguments.to_vec());
        };
        arguments = arguments.get(skipped_count..)?;
    }
}

/// Splits the code in the argument `script` into simple commands.
fn split_script(script: Span, file: &[u8]) -> Vec<Vec<Span>> {
    let script = crate::imports::strip_quotes(script, file);
    let mut commands = vec![Vec::new()];
    for token in TOKEN.captures_iter(script.slice(file)) {
        let (word, last_index) = (token.get_match(), commands.len() - 1);
        let is_prefix =
            COMMAND_PREFIXES.split(' ').any(|it| it.as_bytes() == word.as_bytes()) || is_assignment(word.as_bytes());
        if token.get(2).is_some() {
            commands.push(Vec::new());
        } else if token.get(1).is_none() && !(is_prefix && commands[last_index].is_empty()) {
            commands[last_index].push(Span::new(script.start + word.start() as u32, script.start + word.end() as u32));
        }
    }
    commands.retain(|words| words.first().is_some_and(|name| !matches!(name.slice(file), b"for" | b"case" | b"[[")));
    commands
}

fn is_assignment(word: &[u8]) -> bool {
    word.iter().position(|&byte| !ast_find_source::is_word_byte(byte)).is_some_and(|end| end > 0 && word[end] == b'=')
}
