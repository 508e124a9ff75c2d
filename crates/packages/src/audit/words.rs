//! The words by which a file can name a package without importing it. Stored as hashes, to keep the cache small.

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

const MAX_TOKEN_BYTES: usize = 200;
/// Commands whose first argument is the name of a package or of its executable.
const RUNNERS: [&[u8]; 10] = [
    b"npx ",
    b"bunx ",
    b"pnpx ",
    b"pnpm exec ",
    b"pnpm ",
    b"yarn ",
    b"uvx ",
    b"uv run ",
    b"poetry run ",
    b"python -m ",
];

/// The kind of text that words come from, which determines how far they count as evidence.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum WordSource {
    /// The string literals of code. Counts for the manifests above the file.
    #[default]
    Code,
    /// A configuration or a script. Also counts for the manifests below the file.
    Config,
    /// Code samples in documentation. Counts only for development dependencies.
    Documentation,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Words {
    pub source: WordSource,
    pub hashes: Vec<u64>,
}

/// Hashes `word` with FNV-1a, ignoring case and the difference between `-` and `_`.
pub fn hash_word(word: impl AsRef<[u8]>) -> u64 {
    let bytes = word.as_ref().iter().map(|&byte| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() });
    let hash =
        bytes.fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    // 49 bits fit in a varint of 7 bytes.
    (hash ^ (hash >> 49)) & ((1 << 49) - 1)
}

fn is_token_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.' | b'/' | b'@')
}

/// Splits `text` after its first token, which may be empty.
pub fn split_token(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take(MAX_TOKEN_BYTES).take_while(|&&byte| is_token_byte(byte)).count())
}

/// Returns the package that starts the path `token`, without a version: `@a/b` for `@a/b@1/c`.
fn extract_package(token: &[u8]) -> &[u8] {
    let name_start = if token.starts_with(b"@") { token.find_byte(b'/').map_or(1, |offset| offset + 1) } else { 0 };
    &token[..token[name_start..].find_byteset(b"/@").map_or(token.len(), |len| name_start + len)]
}

impl Words {
    pub fn new(source: WordSource) -> Words {
        Words { source, hashes: Vec::new() }
    }

    pub fn add_word(&mut self, word: impl AsRef<[u8]>) {
        if word.as_ref().len() > 1 {
            self.hashes.push(hash_word(word));
        }
    }

    /// Adds the package or the top-level module that `token` starts with, or that it names below `node_modules`.
    fn add_specifier(&mut self, token: &[u8]) {
        let installed = token.rsplit_once_str("node_modules/").map_or(token, |(_, path)| path);
        let package = extract_package(installed.strip_prefix(b".bin/").unwrap_or(installed));
        self.add_word(package);
        if let Some((module, _)) = package.split_once_str(".") {
            self.add_word(module);
        }
    }

    /// Adds each token of `text`, and its segments. Skips lines that are comments.
    pub fn add_tokens(&mut self, text: &[u8]) {
        let is_comment = |line: &&[u8]| line.starts_with(b"# ") || line.starts_with(b"// ");
        for line in text.lines().map(<[u8]>::trim_ascii_start).filter(|line| !is_comment(line)) {
            for token in line.split(|&byte| !is_token_byte(byte)).filter(|it| (2..MAX_TOKEN_BYTES).contains(&it.len()))
            {
                self.add_specifier(token);
                if let Some(option) = token.strip_prefix(b"--") {
                    self.add_word(option);
                } else if token.starts_with(b"@") {
                    // A Makefile silences a command with `@`.
                    self.add_word(&token[1..]);
                } else if !token.starts_with(b"//") && token.find_byteset(b"./").is_some() {
                    token.split(|byte| b"./".contains(byte)).for_each(|segment| self.add_word(segment));
                }
            }
        }
    }

    /// Adds the names that start the string literals of `text`. Treats every quote as an opening one, because a token
    /// rarely follows a closing quote.
    pub fn add_string_literals(&mut self, text: &[u8]) {
        for offset in memchr::memchr3_iter(b'"', b'\'', b'`', text) {
            let content = &text[offset + 1..];
            if !content.first().is_some_and(|&byte| is_token_byte(byte) || byte == b'~') {
                continue;
            }
            let argument = RUNNERS.iter().find_map(|runner| content.strip_prefix(*runner));
            let (token, rest) = split_token(argument.or(content.strip_prefix(b"~")).unwrap_or(content));
            // A token before a space starts a sentence, unless an option or a path follows, as in a command.
            let is_prose = matches!(rest, [b' ', next, ..] if !b"-.${".contains(next));
            if argument.is_some() || !is_prose || token.contains(&b'-') {
                self.add_specifier(token);
            }
            // A database URL names its driver, as in `postgresql+asyncpg://`, and webpack chains loaders with `!`.
            if let [b'+' | b'!', rest @ ..] = rest {
                self.add_specifier(split_token(rest).0);
            }
        }
    }

    /// Adds the token after each occurrence of `prefix`.
    pub fn add_tokens_after(&mut self, text: &[u8], prefix: &str) {
        for offset in memchr::memmem::find_iter(text, prefix) {
            self.add_specifier(split_token(&text[offset + prefix.len()..]).0);
        }
    }

    pub fn remove_duplicates(&mut self) {
        self.hashes.sort_unstable();
        self.hashes.dedup();
    }
}
