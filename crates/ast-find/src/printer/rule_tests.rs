//! Renders the results of rule tests.

use std::io::Write;

use ast_find_engine::rules::Snapshot;
use ast_find_engine::scan::{CaseFailure, FailureCause, TestResult};
use serde_json::{Value, json};

use super::{MATCH_STYLE, PATH_STYLE, safe, write_styled};

pub const FIELDS: [&str; 7] = ["type", "rule_id", "path", "status", "case_count", "updated_count", "failures"];

/// Returns the name of `cause`, and its description.
fn describe_cause(cause: &FailureCause) -> (&'static str, &str) {
    match cause {
        FailureCause::Noisy => ("noisy", "the rule matches a valid sample"),
        FailureCause::Missing => ("missing", "the rule does not match an invalid sample"),
        FailureCause::Snapshot { expected: None, .. } => ("no_snapshot", "the sample has no snapshot; -U writes it"),
        FailureCause::Snapshot { .. } => ("wrong_snapshot", "the result differs from the snapshot; -U replaces it"),
        FailureCause::Error(error) => ("error", &error.message),
    }
}

/// Builds the record of `result`, with only `fields` unless there is none.
pub fn build_test_record(result: &TestResult, fields: &[String]) -> Value {
    let build_failure = |failure: &CaseFailure| {
        let (cause, message) = describe_cause(&failure.cause);
        let mut record = json!({"cause": cause, "message": message, "code": failure.code});
        if let FailureCause::Snapshot { expected, actual } = &failure.cause {
            (record["expected"], record["actual"]) = (json!(expected), json!(actual));
        }
        record
    };
    let record = json!({
        "type": "test",
        "rule_id": result.rule_id,
        "path": safe::decode_path(&result.path),
        "status": if result.failures.is_empty() { "passed" } else { "failed" },
        "case_count": result.case_count,
        "updated_count": result.updated_count,
        "failures": Value::from_iter(result.failures.iter().map(build_failure)),
    });
    if fields.is_empty() { record } else { fields.iter().map(|field| (field.clone(), record[field].clone())).collect() }
}

pub fn render_failures(result: &TestResult, color: bool) -> Vec<u8> {
    let mut out = Vec::new();
    for failure in &result.failures {
        write_styled(&mut out, color, PATH_STYLE, &safe::escape_path(&result.path));
        out.extend_from_slice(b": ");
        write_styled(&mut out, color, MATCH_STYLE, &format!("failed[{}]", safe::escape_line(&result.rule_id)));
        let _ = writeln!(out, ": {}", safe::escape_line(describe_cause(&failure.cause).1));
        write_block(&mut out, "sample", &failure.code);
        if let FailureCause::Snapshot { expected, actual } = &failure.cause {
            expected.iter().map(Snapshot::format_yaml).for_each(|yaml| write_block(&mut out, "expected", &yaml));
            write_block(&mut out, "actual", &actual.format_yaml());
        }
        out.push(b'\n');
    }
    out
}

fn write_block(out: &mut Vec<u8>, title: &str, text: &str) {
    for (index, line) in text.lines().enumerate() {
        let _ = writeln!(out, "{:>10} | {}", if index == 0 { title } else { "" }, safe::escape_line(line));
    }
}
