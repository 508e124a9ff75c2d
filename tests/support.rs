//! Test helpers: a temporary directory tree with its own cache, and functions that run the binary in it.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_ast-find");

pub fn get_repository_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap()
}

pub fn create_seeded_config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 8, ..Config::default() }
}

pub struct TempTree {
    home: TempDir,
}

#[derive(Debug, PartialEq)]
pub struct RunOutput {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl TempTree {
    pub fn new(files: &[(&str, &str)]) -> TempTree {
        let tree = TempTree { home: TempDir::new().unwrap() };
        std::fs::create_dir(tree.root()).unwrap();
        files.iter().for_each(|(name, text)| tree.write(name, text));
        tree
    }

    pub fn root(&self) -> PathBuf {
        self.home.path().join("tree")
    }

    pub fn cache_directory(&self) -> PathBuf {
        self.home.path().join("cache")
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.root().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    pub fn write_preserving_mtime(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.root().join(name);
        let modified = path.metadata().unwrap().modified().unwrap();
        self.write(&path, bytes);
        std::fs::File::options().write(true).open(path).unwrap().set_modified(modified).unwrap();
    }

    /// Builds a command that runs `program` in the tree's root, isolated from the user's configuration.
    pub fn build_program_command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.root())
            .env("HOME", self.home.path())
            .env("AST_FIND_CACHE_DIR", self.cache_directory());
        for name in ["XDG_CONFIG_HOME", "NO_COLOR", "CLICOLOR_FORCE", "AST_FIND_CACHE_MAX_BYTES"] {
            command.env_remove(name);
        }
        command
    }

    pub fn build_command(&self, args: &[&str]) -> Command {
        let mut command = self.build_program_command(BINARY);
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> RunOutput {
        self.run_with_input(args, "")
    }

    pub fn run_with_input(&self, args: &[&str], input: impl AsRef<[u8]>) -> RunOutput {
        RunOutput::from_command(&mut self.build_command(args), input.as_ref())
    }

    /// Returns `field` (such as `capture.callee`) of each match of `query`. Asserts success and no diagnostics but
    /// hints.
    pub fn search_field(&self, query: &str, field: &str) -> Vec<String> {
        let run = self.run(&[query, "--fields", field]);
        assert_eq!((run.status, run.extract_non_hint_codes()), (0, Vec::new()), "{query}: {}", run.stderr);
        run.extract_field(field)
    }
}

impl RunOutput {
    pub fn from_command(command: &mut Command, input: &[u8]) -> RunOutput {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // Ignore write errors: the child may exit before reading all of `input`.
            scope.spawn(move || stdin.write_all(input).ok());
            child.wait_with_output().unwrap()
        });
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        RunOutput { status: output.status.code().unwrap(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    pub fn parse_records(&self) -> Vec<Value> {
        parse_json_lines(&self.stdout)
    }

    pub fn parse_diagnostics(&self) -> Vec<Value> {
        parse_json_lines(&self.stderr)
    }

    /// Returns the value of `field` in each record, or `-` if it is absent.
    pub fn extract_field(&self, field: &str) -> Vec<String> {
        let pointer = format!("/{}", field.replace('.', "/"));
        self.parse_records()
            .iter()
            .map(|record| record.pointer(&pointer).map_or("-".to_owned(), format_value))
            .collect()
    }

    pub fn extract_codes(&self) -> Vec<String> {
        self.parse_diagnostics().iter().filter_map(|diagnostic| diagnostic.get("code")).map(format_value).collect()
    }

    pub fn extract_non_hint_codes(&self) -> Vec<String> {
        self.extract_codes().into_iter().filter(|code| code != "hint").collect()
    }
}

pub fn format_value(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn parse_json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap_or_else(|_| panic!("not JSON: {line}"))).collect()
}
