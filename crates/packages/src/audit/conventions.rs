//! Finds the evidence for packages that no code imports: mentions in other files, and tables of conventions.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::ledger::{Ledger, Scope};
use super::words::{WordSource, Words, hash_word};
use crate::names::NameSet;

/// Package names that are also ordinary words. They are evidence only in a manifest, or as a configured plugin's name.
static ORDINARY_WORDS: NameSet = NameSet::new(
    "archiver arg args arrow async attrs base64 bytes cache canvas click color colors commander config cookie cors cron
     crypto csv debug decorator diff docker emoji events express fs future github glob got hex history html http https
     image ini json jwt log markdown marked mime mock moment ms node once open packaging parse path ping process progress
     prompts python qs random react regex request requests resolve retry rich schedule schema send six slug stream
     string table tar temp time tmp toml url util uuid validator version ws xml yaml zip",
);

/// Returns whether `name` matches `pattern`, in which each `*` stands for any text.
pub fn matches_wildcard(pattern: &str, name: &str) -> bool {
    let Some((prefix, rest)) = pattern.split_once('*') else { return pattern == name };
    let (infixes, suffix) = rest.rsplit_once('*').unwrap_or(("", rest));
    let middle = name.strip_prefix(prefix).and_then(|name| name.strip_suffix(suffix));
    middle.and_then(|middle| infixes.split('*').try_fold(middle, |it, infix| Some(it.split_once(infix)?.1))).is_some()
}

/// A table of packages that are needed without an import. Each row is `PATTERN... <- CONDITION...`, and applies if any
/// condition holds: `always`, `=WORD` for a mention of that word, or a pattern for another declared package.
pub struct Conventions(Vec<(Vec<&'static str>, Vec<&'static str>)>);

impl Conventions {
    /// Parses `table`, in which a semicolon ends each row.
    pub fn parse(table: &'static str) -> Conventions {
        let split = |text: &'static str| text.split_ascii_whitespace().collect();
        let rows = table.split(';').filter_map(|row| row.split_once("<-"));
        Conventions(rows.map(|(patterns, conditions)| (split(patterns), split(conditions))).collect())
    }

    fn iter_conditions(&self, key: &str) -> impl Iterator<Item = &'static str> {
        let rows = self.0.iter().filter(move |(patterns, _)| patterns.iter().any(|it| matches_wildcard(it, key)));
        rows.flat_map(|(_, conditions)| conditions.iter().copied())
    }
}

/// The inputs of [`Ledger::find_references`] that differ between ecosystems.
pub struct ReferenceRules<'r> {
    pub conventions: &'r Conventions,
    /// Returns the words, other than its key, that name the package `key` of a member.
    pub list_names: &'r dyn Fn(usize, &str) -> Vec<String>,
    /// Returns the words of a member's manifest, outside its lists of dependencies.
    pub collect_manifest_words: &'r dyn Fn(usize) -> Words,
    /// Returns whether the words of a file count.
    pub is_evidence: &'r dyn Fn(&Path) -> bool,
}

/// A declaration for which a word is evidence.
struct Candidate {
    member: usize,
    key: String,
    word: String,
}

impl Ledger<'_> {
    /// Returns whether one of the two members is an ancestor of the other, or they are equal.
    pub fn are_related(&self, first: usize, second: usize) -> bool {
        self.iter_lineage(first).any(|it| it == second) || self.iter_lineage(second).any(|it| it == first)
    }

    /// Returns the keys that `member`, its ancestors and its audited descendants declare, in a stable order.
    pub fn collect_related_keys(&self, member: usize) -> Vec<String> {
        let related = (0..self.members.len()).filter(|&it| self.members[it].is_audited && self.are_related(member, it));
        let mut keys: Vec<&String> = related.flat_map(|index| self.members[index].declarations.keys()).collect();
        keys.sort_unstable();
        keys.dedup();
        keys.into_iter().cloned().collect()
    }

    /// Adds a reason to each unimported declaration that a convention or a mention accounts for.
    pub fn find_references(&mut self, rules: &ReferenceRules<'_>) {
        let mut candidates: FxHashMap<u64, Vec<Candidate>> = FxHashMap::default();
        for member in 0..self.members.len() {
            let keys = self.members[member].collect_unneeded_keys();
            if keys.is_empty() || !self.members[member].is_audited {
                continue;
            }
            let related_keys = self.collect_related_keys(member);
            for key in keys {
                let mut words = (rules.list_names)(member, &key);
                words.push(key.clone());
                for condition in rules.conventions.iter_conditions(&key) {
                    let is_host = |host: &&String| **host != key && matches_wildcard(condition, host);
                    if let Some(word) = condition.strip_prefix('=') {
                        words.push(word.to_owned());
                    } else if condition == "always" {
                        self.members[member].add_reason(&key, "takes effect without an import", None);
                    } else if let Some(host) = related_keys.iter().find(is_host) {
                        self.members[member].add_reason(&key, &format!("loaded by {host}"), None);
                    }
                }
                for word in words {
                    candidates.entry(hash_word(&word)).or_default().push(Candidate { member, key: key.clone(), word });
                }
            }
        }
        if candidates.is_empty() {
            return;
        }
        for member in 0..self.members.len() {
            let (words, manifest) = ((rules.collect_manifest_words)(member), self.members[member].manifest.clone());
            for candidate in words.hashes.iter().filter_map(|hash| candidates.get(hash)).flatten() {
                self.record_mention(candidate, Some(member), WordSource::Config, &manifest);
            }
        }
        candidates.retain(|_, candidates| {
            candidates.retain(|Candidate { member, key, word }| {
                let is_plugin_name = key.contains("-plugin-") || key.contains("-config-") || key.contains("preset-");
                (is_plugin_name || !ORDINARY_WORDS.contains(word))
                    && !self.members[*member].declarations[key].is_needed()
            });
            !candidates.is_empty()
        });
        for (index, file) in self.files.iter().enumerate() {
            for candidate in file.usage.words.hashes.iter().filter_map(|hash| candidates.get(hash)).flatten() {
                if (rules.is_evidence)(&file.path) {
                    self.record_mention(candidate, self.owners[index], file.usage.words.source, &file.path);
                }
            }
        }
    }

    /// Records that the file at `path`, whose nearest member is `owner`, names `candidate`, if the file can see it.
    fn record_mention(&mut self, candidate: &Candidate, owner: Option<usize>, source: WordSource, path: &Path) {
        let Candidate { member, key, word } = candidate;
        let declaration = &self.members[*member].declarations[key];
        let is_too_weak = match source {
            WordSource::Config => false,
            WordSource::Code => ORDINARY_WORDS.contains(word),
            WordSource::Documentation => declaration.scope == Scope::Production || ORDINARY_WORDS.contains(word),
        };
        if declaration.is_needed() || is_too_weak {
            return;
        }
        let is_visible = match owner.and_then(|owner| self.find_declaring_member(owner, key)) {
            Some(declaring_member) => declaring_member == *member,
            // A configuration higher up, such as a CI workflow, can run a command in the member's directory.
            None => {
                source == WordSource::Config
                    && owner.is_none_or(|it| self.iter_lineage(*member).any(|index| index == it))
            }
        };
        if is_visible {
            self.members[*member].add_reason(key, "named in", Some(path));
        }
    }
}
