//! Detects whether a shell command is a grep-style search by parsing its text, without executing or expanding it.

use std::path::{Path, PathBuf};

const SEARCH_PROGRAMS: [&str; 4] = ["rg", "grep", "egrep", "fgrep"];
const INTERPRETERS: [&str; 12] =
    ["node", "python", "ruby", "perl", "deno", "bun", "ts-node", "tsx", "npx", "sh", "bash", "zsh"];
/// Programs and shell keywords that execute another program given in their arguments.
const WRAPPERS: [&str; 12] =
    ["git", "xargs", "find", "fd", "timeout", "time", "env", "command", "nice", "do", "then", "{"];

/// Returns the base paths for the output of `command`: the `cd` directory, then the file if only one was searched.
/// Returns `None` if `command` is not a search, runs an interpreter or contains a heredoc.
pub fn find_searched_paths(command: &str) -> Option<Vec<PathBuf>> {
    let (mut directory, mut search_directory, mut files) = (PathBuf::new(), None, Vec::new());
    for words in split_simple_commands(command)? {
        let Some(first) = words.iter().position(|word| !word.contains('=')) else { continue };
        let words = &words[first..];
        let programs = if WRAPPERS.contains(&extract_program_name(&words[0])) { words } else { &words[..1] };
        let is_known_program = |word: &String| {
            SEARCH_PROGRAMS.contains(&extract_program_name(word)) || INTERPRETERS.contains(&extract_program_name(word))
        };
        let program_index = programs.iter().position(is_known_program).unwrap_or(0);
        match (extract_program_name(&words[program_index]), &words[program_index + 1..]) {
            (name, _) if INTERPRETERS.contains(&name) => return None,
            ("cd", [target]) => directory.push(target),
            // Only `cat` is accepted: any other filter before grep would change the line numbers.
            ("cat", [file]) => files.push(directory.join(file)),
            (name, arguments) if SEARCH_PROGRAMS.contains(&name) => {
                search_directory.get_or_insert_with(|| directory.clone());
                files.extend(arguments.iter().map(|word| directory.join(word)));
            }
            _ => {}
        }
    }
    files.retain(|path| path.is_file());
    files.dedup();
    if files.len() > 1 {
        files.clear();
    }
    files.insert(0, search_directory?);
    Some(files)
}

/// Strips the directory and version suffix from `word`: `/usr/bin/python3.12` becomes `python`.
fn extract_program_name(word: &str) -> &str {
    let name = Path::new(word).file_name().and_then(|name| name.to_str()).unwrap_or(word);
    name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
}

/// Splits a command list or pipeline into the unquoted words of each command. Returns `None` if `text` has a heredoc.
fn split_simple_commands(text: &str) -> Option<Vec<Vec<String>>> {
    let (mut commands, mut words, mut word) = (Vec::new(), Vec::new(), String::new());
    let (mut chars, mut quote, mut is_redirect_target) = (text.chars().chain(['\n']).peekable(), None, false);
    while let Some(c) = chars.next() {
        match (quote, c) {
            (None | Some('"'), '\\') => word.extend(chars.next().filter(|&next| next != '\n')),
            (Some(open), _) if c == open => quote = None,
            (None, '\'' | '"') => quote = Some(c),
            (None, '<') if chars.peek() == Some(&'<') => return None,
            (None, ' ' | '\t' | '<' | '>' | '\n' | ';' | '|' | '&' | '(' | ')' | '`') => {
                if !word.is_empty() && !std::mem::take(&mut is_redirect_target) {
                    words.push(word.clone());
                }
                word.clear();
                if c == '>' {
                    is_redirect_target = true;
                    chars.next_if_eq(&'&');
                } else if !" \t<".contains(c) {
                    commands.push(std::mem::take(&mut words));
                }
            }
            _ => word.push(c),
        }
    }
    Some(commands)
}
