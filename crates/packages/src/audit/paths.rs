//! Classifies files by naming conventions that all ecosystems share. No I/O.

use std::path::Path;

use crate::names::NameSet;

static MANIFEST_NAMES: NameSet =
    NameSet::new("package.json pyproject.toml setup.py setup.cfg Pipfile requirements.txt go.mod go.work Cargo.toml");
/// Directories of sample input, copied code and build output. No manifest has to declare what their files import.
static FIXTURE_DIRECTORIES: NameSet = NameSet::new(
    "testdata test-data test_data snapshots __snapshots__ template templates boilerplate blueprints vendor _vendor
     vendored third_party third-party thirdparty dist compiled __mocks__",
);
static TEST_DIRECTORIES: NameSet = NameSet::new("test tests __tests__ __test__ spec specs e2e");
/// Directories that hold sample input if they are below a test directory.
static SAMPLE_DIRECTORIES: NameSet =
    NameSet::new("cases samples data input inputs output outputs expected resources assets files projects baselines");
/// Words that mark a file or a directory as development code, at any depth.
static DEVELOPMENT_WORDS: NameSet = NameSet::new(
    "test tests spec specs e2e cy testing testutil testutils testhelpers setuptests conftest mock mocks stories story
     storybook bench benches benchmark benchmarks pytest vitest jest cypress playwright example examples demo demos",
);
/// Directories that hold development code if they are next to the manifest.
static DEVELOPMENT_DIRECTORIES: NameSet = NameSet::new(
    "doc docs docs_src documentation website site script scripts tool tools tooling tasks build config configs ci dev
     devtools misc perf performance playground playgrounds sandbox samples notebooks requirements release hack fuzz",
);

/// Returns whether `name` is that of a manifest that is audited.
pub fn is_manifest_name(name: &str) -> bool {
    MANIFEST_NAMES.contains(name)
}

/// Returns `path` relative to its ancestor `directory`, in lower case and with `/` separators.
pub fn to_relative_path(path: &Path, directory: &Path) -> String {
    let suffix = path.as_os_str().as_encoded_bytes().get(directory.as_os_str().len()..).unwrap_or_default();
    String::from_utf8_lossy(suffix).replace('\\', "/").trim_start_matches('/').to_ascii_lowercase()
}

fn iter_directories(relative_path: &str) -> impl Iterator<Item = &str> {
    relative_path.rsplit_once('/').into_iter().flat_map(|(directories, _)| directories.split('/'))
}

/// Returns whether the file at `path`, below `directory`, is sample input, a template or copied code.
pub fn is_fixture(path: &Path, directory: &Path) -> bool {
    is_fixture_path(&to_relative_path(path, directory))
}

pub fn is_fixture_path(relative_path: &str) -> bool {
    let (mut is_in_tests, mut parent) = (false, "");
    iter_directories(relative_path).any(|name| {
        is_in_tests |= TEST_DIRECTORIES.contains(name);
        let is_component = std::mem::replace(&mut parent, name) == "components";
        (FIXTURE_DIRECTORIES.contains(name) && !is_component)
            || name.contains("fixture")
            || name.contains("{{")
            || name.starts_with("template-")
            || (is_in_tests && SAMPLE_DIRECTORIES.contains(name))
    })
}

/// Returns whether the directory of the file at `relative_path` is strictly below a test directory.
pub fn is_below_test_directory(relative_path: &str) -> bool {
    iter_directories(relative_path).skip_while(|name| !TEST_DIRECTORIES.contains(name)).count() > 1
}

/// Returns whether the file at `relative_path` from its manifest is a test, an example, a script or a configuration.
pub fn is_development_path(relative_path: &str) -> bool {
    let is_in_directory = iter_directories(relative_path).next().is_some_and(|it| DEVELOPMENT_DIRECTORIES.contains(it));
    is_in_directory
        || relative_path.contains(".config")
        || relative_path.split('/').any(|name| name.starts_with('.'))
        || relative_path.split(['/', '.', '_', '-']).any(|word| DEVELOPMENT_WORDS.contains(word))
}
