//! Finds the code that is embedded in another language: HTML's scripts and styles, and `languageInjections`.

use ast_grep_config::{DeserializeEnv, RuleCore, SerializableRuleCore};
use serde::Deserialize;

use crate::complexity::check_complexity;
use crate::document::{RuleNode, RuleRoot};
use crate::language::RuleLanguage;
use crate::locate::format_root_cause;

/// The elements of HTML that contain code, each with its default language.
const HTML_ELEMENTS: [(&str, &str); 2] = [("script_element", "js"), ("style_element", "css")];
/// The languages whose rules make a scan read HTML files.
const HTML_GUESTS: [&str; 4] = ["Css", "JavaScript", "TypeScript", "Tsx"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct InjectionConfig {
    #[serde(flatten)]
    core: SerializableRuleCore,
    host_language: RuleLanguage,
    injected: InjectedNames,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum InjectedNames {
    Fixed(String),
    /// The rule's `$LANG` selects the language.
    Captured(Vec<String>),
}

struct Injection {
    host: RuleLanguage,
    matcher: RuleCore,
    names: InjectedNames,
}

#[derive(Default)]
pub(crate) struct Injections(Vec<Injection>);

fn is_html(language: RuleLanguage) -> bool {
    language.name() == "Html"
}

impl Injections {
    pub fn compile(configs: Vec<InjectionConfig>) -> Result<Injections, String> {
        let compile = |InjectionConfig { core, host_language, injected }| {
            let host = host_language.check_supported()?;
            check_complexity(&serde_json::json!(core), &Default::default())?;
            let matcher = core.get_matcher(DeserializeEnv::new(host)).map_err(|error| format_root_cause(&error))?;
            Ok(Injection { host, matcher, names: injected })
        };
        configs.into_iter().map(compile).collect::<Result<_, _>>().map(Injections)
    }

    pub fn is_host(&self, language: RuleLanguage) -> bool {
        is_html(language) || self.0.iter().any(|injection| injection.host == language)
    }

    /// Returns whether files in `host` are declared to contain `guest`.
    pub fn declares_guest(&self, host: RuleLanguage, guest: RuleLanguage) -> bool {
        let mut names = self.0.iter().filter(|injection| injection.host == host).flat_map(|it| match &it.names {
            InjectedNames::Fixed(name) => std::slice::from_ref(name),
            InjectedNames::Captured(names) => names,
        });
        (is_html(host) && HTML_GUESTS.contains(&guest.name()))
            || names.any(|name| RuleLanguage::from_name(name) == Some(guest))
    }

    /// Returns each range of `root` that is code in a supported language.
    pub fn find_embedded_code(&self, root: &RuleRoot) -> Vec<(RuleLanguage, tree_sitter::Range)> {
        let mut embedded = Vec::new();
        let mut add_node = |name: &str, node: &RuleNode<'_>| {
            let language = RuleLanguage::from_name(name).filter(|language| language.find_language().is_some());
            embedded.extend(language.map(|language| (language, node.get_inner_node().range())));
        };
        if is_html(*root.lang()) {
            for element in root.root().dfs() {
                if let Some((_, default_name)) = HTML_ELEMENTS.iter().find(|(kind, _)| element.kind() == *kind)
                    && let Some(code) = element.children().find(|child| child.kind() == "raw_text")
                {
                    add_node(&find_lang_attribute(&element).unwrap_or_else(|| (*default_name).to_owned()), &code);
                }
            }
        }
        for injection in self.0.iter().filter(|injection| injection.host == *root.lang()) {
            for matched in root.root().find_all(&injection.matcher) {
                let variables = matched.get_env();
                match (variables.get_match("CONTENT"), variables.get_match("LANG"), &injection.names) {
                    (Some(code), Some(name), _) => add_node(&name.text(), code),
                    (Some(code), None, InjectedNames::Fixed(name)) => add_node(name, code),
                    _ => {}
                }
            }
        }
        embedded
    }
}

fn find_lang_attribute(element: &RuleNode<'_>) -> Option<String> {
    element.dfs().filter(|node| node.kind() == "attribute").find_map(|attribute| {
        let find_text = |kind: &str| Some(attribute.dfs().find(|node| node.kind() == kind)?.text().into_owned());
        if find_text("attribute_name")? == "lang" { find_text("attribute_value") } else { None }
    })
}
