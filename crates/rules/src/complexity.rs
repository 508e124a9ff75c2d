//! Limits the size of a rule with its utilities expanded. ast-grep compiles and evaluates rules recursively.

use rustc_hash::FxHashMap;
use serde_json::Value;

const MAX_DEPTH: usize = 256;
const MAX_OBJECT_COUNT: usize = 100_000;
const MAX_PATTERN_BYTES: usize = 16 << 10;

/// The keys whose rule applies to another node.
pub(crate) const RELATION_KEYS: [&str; 4] = ["has", "inside", "follows", "precedes"];

/// The global utility rules as JSON, by ID.
pub(crate) type GlobalUtils = FxHashMap<String, Value>;

#[derive(Clone, Copy)]
enum Measurement {
    /// The rule is being measured, below this many relations.
    Open {
        relation_count: usize,
    },
    Done {
        object_count: usize,
        height: usize,
    },
}

struct Measurer<'a> {
    globals: &'a GlobalUtils,
    measurements: FxHashMap<*const Value, Measurement>,
}

/// Returns an error message if `core`, which has the keys `rule`, `utils` and `constraints`, exceeds a limit.
pub(crate) fn check_complexity(core: &Value, globals: &GlobalUtils) -> Result<(), String> {
    let mut measurer = Measurer { globals, measurements: FxHashMap::default() };
    let rules = iter_core_rules(core).chain(iter_map_values(&core["utils"]));
    rules.into_iter().try_for_each(|rule| measurer.measure_rule(rule, core, 1, 0).map(drop))
}

fn iter_map_values(map: &Value) -> impl Iterator<Item = &Value> {
    map.as_object().into_iter().flat_map(|map| map.values())
}

fn iter_core_rules(core: &Value) -> impl Iterator<Item = &Value> {
    std::iter::once(&core["rule"]).chain(iter_map_values(&core["constraints"]))
}

/// Returns the IDs of the utilities that `matches` names.
pub(crate) fn collect_util_ids(matches: &Value) -> Vec<&str> {
    let called_ids = matches.as_object().into_iter().flat_map(|calls| calls.keys().map(String::as_str));
    called_ids.chain(matches.as_str()).collect()
}

impl<'a> Measurer<'a> {
    /// Returns the number of rule objects in the expansion of `rule`, which is a part of `core`, and its height.
    fn measure_rule(
        &mut self,
        rule: &'a Value,
        core: &'a Value,
        depth: usize,
        relation_count: usize,
    ) -> Result<(usize, usize), String> {
        let depth_error = || Err(format!("rules and utilities are nested more than {MAX_DEPTH} deep"));
        match self.measurements.get(&std::ptr::from_ref(rule)) {
            Some(Measurement::Open { relation_count: count }) if *count == relation_count => {
                return Err("a utility rule refers to itself at the same node".to_owned());
            }
            Some(Measurement::Open { .. }) => return Ok((1, 1)),
            Some(&Measurement::Done { object_count, height }) => return Ok((object_count, height)),
            None if depth > MAX_DEPTH => return depth_error(),
            None => self.measurements.insert(rule, Measurement::Open { relation_count }),
        };
        let texts = [&rule["pattern"], &rule["pattern"]["context"], &rule["kind"]];
        if texts.iter().filter_map(|text| text.as_str()).any(|text| text.len() > MAX_PATTERN_BYTES) {
            return Err(format!("a pattern or a kind exceeds the limit of {} KiB", MAX_PATTERN_BYTES >> 10));
        }
        let (mut object_count, mut height) = (1, 1);
        for (part, part_core, is_relation) in self.collect_parts(rule, core) {
            let measured = self.measure_rule(part, part_core, depth + 1, relation_count + usize::from(is_relation))?;
            (object_count, height) = (object_count + measured.0, height.max(measured.1 + 1));
            if object_count > MAX_OBJECT_COUNT {
                return Err(format!("the utilities expand to more than {MAX_OBJECT_COUNT} rule objects"));
            }
        }
        self.measurements.insert(rule, Measurement::Done { object_count, height });
        if height > MAX_DEPTH { depth_error() } else { Ok((object_count, height)) }
    }

    /// Returns the rules that `rule` evaluates, each with its core and whether it applies to another node.
    fn collect_parts(&self, rule: &'a Value, core: &'a Value) -> Vec<(&'a Value, &'a Value, bool)> {
        let lists = [&rule["all"], &rule["any"]].into_iter().filter_map(Value::as_array).flatten();
        let arguments = iter_map_values(&rule["matches"]).flat_map(iter_map_values);
        let same_node_rules =
            lists.chain(arguments).chain([&rule["not"], &rule["nthChild"]["ofRule"], &rule["stopBy"]]);
        let mut parts: Vec<_> = same_node_rules.map(|part| (part, core, false)).collect();
        parts.extend(RELATION_KEYS.map(|key| (&rule[key], core, true)));
        for id in collect_util_ids(&rule["matches"]) {
            let is_parameter = core["arguments"].as_array().is_some_and(|names| names.iter().any(|name| name == id));
            match (core["utils"].get(id), self.globals.get(id)) {
                _ if is_parameter => {}
                (Some(util), _) => parts.push((util, core, false)),
                (None, Some(global)) => {
                    parts.extend(iter_core_rules(global).enumerate().map(|(index, part)| (part, global, index > 0)));
                }
                (None, None) => {}
            }
        }
        parts.retain(|(part, ..)| part.is_object());
        parts
    }
}
