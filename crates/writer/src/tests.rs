//! Tests writes in temporary directories, injecting a fault at each step. Valid for root and unprivileged users.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

use ast_find_source::Diagnostic;
use tempfile::{TempDir, tempdir};

use crate::error::ErrorCause;
use crate::transaction::write_in_steps;
use crate::{Change, ExpectedContent, Root, check_changes, read_file, signals, write_changes};

/// The target paths in write order. `b` has a hard link, `c-link` is a symlink and `d/e/new` does not exist yet.
const FILE_NAMES: [&str; 5] = ["a", "b", "c-link", "d/e/new", "f"];
const STEP_COUNT: usize = 2 * FILE_NAMES.len();
const NEW_CONTENT: &[u8] = b"new and longer";

fn create_fixture() -> TempDir {
    let dir = tempdir().unwrap();
    for name in ["a", "b", "c", "f"] {
        fs::write(dir.path().join(name), "old").unwrap();
    }
    fs::set_permissions(dir.path().join("a"), Permissions::from_mode(0o751)).unwrap();
    // Only root can change a file's owner, so an error is ignored.
    let _ = chown(dir.path().join("a"), Some(1234), Some(1234));
    fs::hard_link(dir.path().join("b"), dir.path().join("b-twin")).unwrap();
    symlink("c", dir.path().join("c-link")).unwrap();
    dir
}

/// Returns the contents, mode, owner and link count of every entry under `dir`, recursively.
fn take_snapshot(dir: &Path) -> BTreeMap<PathBuf, (Vec<u8>, [u64; 3])> {
    let mut entries = BTreeMap::new();
    for path in fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path()) {
        let meta = path.symlink_metadata().unwrap();
        if meta.is_dir() {
            entries.extend(take_snapshot(&path));
        }
        let bytes = fs::read(&path).unwrap_or_default();
        entries.insert(path, (bytes, [meta.mode().into(), meta.uid().into(), meta.nlink()]));
    }
    entries
}

fn write_fixture_with_fault(
    dir: &Path,
    step: usize,
    mut fault: impl FnMut() -> Result<(), ErrorCause>,
) -> Result<(), Diagnostic> {
    let paths = FILE_NAMES.map(|name| dir.join(name));
    let before =
        |path: &Path| if path.ends_with("new") { ExpectedContent::Absent } else { ExpectedContent::Bytes(b"old") };
    let changes: Vec<_> = paths.iter().map(|path| Change { path, before: before(path), after: NEW_CONTENT }).collect();
    let mut steps = 0..;
    write_in_steps(&changes, &mut || if steps.next() == Some(step) { fault() } else { signals::check_pending() })
}

fn build_change<'a>(path: &'a Path, after: &'a [u8]) -> Change<'a> {
    Change { path, before: ExpectedContent::Hash(blake3::hash(b"old")), after }
}

#[test]
fn preserves_modes_owners_symlinks_and_other_hard_links() {
    let dir = create_fixture();
    let has_attributes = xattr::set(dir.path().join("f"), "user.note", b"kept").is_ok();
    let before = take_snapshot(dir.path());
    write_fixture_with_fault(dir.path(), STEP_COUNT, || unreachable!()).unwrap();
    let after = take_snapshot(dir.path());
    for (path, (_, [mode, owner, _])) in &before {
        let expected_content = if path.ends_with("b-twin") { b"old" } else { NEW_CONTENT };
        assert_eq!(after[path], (expected_content.to_vec(), [*mode, *owner, 1]), "{path:?}");
    }
    assert_eq!(after.len(), before.len() + 3);
    assert_eq!(after[&dir.path().join("d/e/new")], after[&dir.path().join("f")]);
    assert_eq!(xattr::get(dir.path().join("f"), "user.note").is_ok_and(|value| value.is_some()), has_attributes);
}

#[test]
fn rolls_back_after_failure_at_any_step() {
    for (kind, code) in [(ErrorKind::StorageFull, "disk_full"), (ErrorKind::PermissionDenied, "permission_denied")] {
        for step in 0..STEP_COUNT {
            let dir = create_fixture();
            let before = take_snapshot(dir.path());
            let error = write_fixture_with_fault(dir.path(), step, || Err(io::Error::from(kind).into())).unwrap_err();
            assert_eq!((error.code.name(), take_snapshot(dir.path())), (code, before), "step {step}");
        }
    }
}

#[test]
fn preserves_concurrent_change_and_rolls_back_other_files() {
    for step in 0..STEP_COUNT {
        let dir = create_fixture();
        let (last, mut expected) = (dir.path().join("f"), take_snapshot(dir.path()));
        expected.get_mut(&last).unwrap().0 = b"odd".to_vec();
        let error = write_fixture_with_fault(dir.path(), step, || Ok(fs::write(&last, "odd")?)).unwrap_err();
        assert_eq!((error.code.name(), take_snapshot(dir.path())), ("stale", expected), "step {step}");
    }
}

#[test]
fn preserves_later_edit_during_rollback() {
    let dir = create_fixture();
    let first = dir.path().join("a");
    let error = write_fixture_with_fault(dir.path(), STEP_COUNT - 1, || {
        fs::write(&first, "theirs")?;
        Err(ErrorCause::Locked)
    });
    let error = error.unwrap_err();
    assert_eq!(error.code.name(), "partly_written");
    assert!(error.message.ends_with(&format!("; {} could not be restored", first.display())), "{error}");
    assert_eq!(fs::read(&first).unwrap(), b"theirs");
}

/// Runs `test` in a subprocess after the shell command `setup`, passing `dir` in the `CHILD_DIR` environment variable.
fn run_in_subprocess(test: &str, setup: &str, dir: &Path) -> ExitStatus {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{setup}; exec \"$0\" --exact tests::{test}")]).arg(std::env::current_exe().unwrap());
    shell.env("CHILD_DIR", dir).stdin(Stdio::null()).output().unwrap().status
}

fn get_subprocess_directory() -> Option<PathBuf> {
    std::env::var_os("CHILD_DIR").map(PathBuf::from)
}

#[test]
#[allow(unsafe_code)]
fn avoids_partial_files_after_signal_at_any_step() {
    if let Some(dir) = get_subprocess_directory() {
        let [step, signal] = ["STEP", "SIGNAL"].map(|name| std::env::var(name).unwrap().parse::<i32>().unwrap());
        let _ = write_fixture_with_fault(&dir, step as usize, || {
            // SAFETY: `raise` takes no pointers.
            unsafe { libc::raise(signal) };
            signals::check_pending()
        });
        return;
    }
    for (signal, step) in [libc::SIGTERM, libc::SIGKILL].into_iter().flat_map(|s| (0..STEP_COUNT).map(move |n| (s, n)))
    {
        let dir = create_fixture();
        let before = take_snapshot(dir.path());
        let setup = format!("export STEP={step} SIGNAL={signal}");
        assert_eq!(
            run_in_subprocess("avoids_partial_files_after_signal_at_any_step", &setup, dir.path()).signal(),
            Some(signal)
        );
        let after = take_snapshot(dir.path());
        assert!(before.keys().all(|path| [b"old", NEW_CONTENT].contains(&&after[path].0[..])));
        assert!(signal == libc::SIGKILL || after == before, "step {step}");
    }
}

#[test]
fn rolls_back_write_exceeding_file_size_limit() {
    if let Some(dir) = get_subprocess_directory() {
        for name in ["b", "f"] {
            let error = write_changes(&[
                build_change(&dir.join("a"), NEW_CONTENT),
                build_change(&dir.join(name), &[b'x'; 1 << 20]),
            ])
            .unwrap_err();
            assert!(error.message.starts_with("File too large"), "{error}");
        }
        return;
    }
    let dir = create_fixture();
    let before = take_snapshot(dir.path());
    assert!(run_in_subprocess("rolls_back_write_exceeding_file_size_limit", "ulimit -f 256", dir.path()).success());
    assert_eq!(take_snapshot(dir.path()), before);
}

#[test]
fn writes_many_files_under_descriptor_limit() {
    if let Some(dir) = get_subprocess_directory() {
        let paths: Vec<_> = (0..2000).map(|n| dir.join(n.to_string())).collect();
        for (before, after) in [(ExpectedContent::Absent, &b"old"[..]), (ExpectedContent::Bytes(b"old"), NEW_CONTENT)] {
            write_changes(&paths.iter().map(|path| Change { path, before, after }).collect::<Vec<_>>()).unwrap();
        }
        return;
    }
    let dir = tempdir().unwrap();
    assert!(run_in_subprocess("writes_many_files_under_descriptor_limit", "ulimit -n 32", dir.path()).success());
    assert_eq!(
        take_snapshot(dir.path()).into_values().map(|entry| entry.0).collect::<Vec<_>>(),
        vec![NEW_CONTENT; 2000]
    );
}

#[test]
fn preserves_all_edits_from_concurrent_processes() {
    if let Some(dir) = get_subprocess_directory() {
        for path in ["b", "f"].repeat(50).into_iter().map(|name| dir.join(name)) {
            loop {
                let old = fs::read(&path).unwrap();
                match write_changes(&[Change {
                    path: &path,
                    before: ExpectedContent::Bytes(&old),
                    after: &[&old[..], b"+"].concat(),
                }]) {
                    Ok(()) => break,
                    Err(error) => assert_eq!(error.code.name(), "stale"),
                }
            }
        }
        return;
    }
    let dir = create_fixture();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                assert!(run_in_subprocess("preserves_all_edits_from_concurrent_processes", ":", dir.path()).success())
            });
        }
    });
    assert_eq!(["b", "b-twin", "f"].map(|name| fs::read(dir.path().join(name)).unwrap().len()), [203, 3, 203]);
}

#[test]
fn reports_error_code_for_each_rejected_change() {
    let dir = create_fixture();
    let [a, b, hard_link, c, link, f] = ["a", "b", "b-twin", "c", "c-link", "f"].map(|name| dir.path().join(name));
    fs::set_permissions(&f, Permissions::from_mode(0o444)).unwrap();
    let before = take_snapshot(dir.path());
    let missing = dir.path().join("missing");
    let cases = [
        ([build_change(&c, b"1"), build_change(&link, b"2")], "same_file"),
        ([build_change(&a, NEW_CONTENT), build_change(&f, NEW_CONTENT)], "read_only"),
        ([build_change(&a, NEW_CONTENT), build_change(dir.path(), NEW_CONTENT)], "not_a_file"),
        ([build_change(&a, NEW_CONTENT), build_change(&missing, NEW_CONTENT)], "stale"),
        (
            [
                build_change(&a, NEW_CONTENT),
                Change { before: ExpectedContent::Absent, ..build_change(&b, NEW_CONTENT) },
            ],
            "file_exists",
        ),
    ];
    for (changes, code) in cases {
        assert_eq!(
            [check_changes(&changes), write_changes(&changes)].map(|result| result.unwrap_err().code.name()),
            [code; 2]
        );
        assert_eq!(take_snapshot(dir.path()), before);
    }
    write_changes(&[build_change(&b, b"1"), build_change(&hard_link, b"2")]).unwrap();
    assert_eq!([b, hard_link].map(|path| fs::read(path).unwrap()), [b"1", b"2"]);
}

#[test]
fn rejects_paths_outside_root() {
    let dir = tempdir().unwrap();
    let root_directory = dir.path().join("root");
    fs::create_dir_all(root_directory.join("sub")).unwrap();
    for (target, link) in [("..", "up"), ("../gone", "dangling"), ("sub/later", "pending"), ("loop", "loop")] {
        symlink(target, root_directory.join(link)).unwrap();
    }
    assert!(Command::new("mkfifo").arg(root_directory.join("fifo")).status().unwrap().success());
    let root = Root::new(&root_directory).unwrap();
    let resolve = |path: &str| root.resolve_path(Path::new(path)).map_err(|error| error.code.name());
    for path in ["../x", "../root2/x", "up/x", "dangling", "dangling/", "dangling/x", dir.path().to_str().unwrap()] {
        assert_eq!(resolve(path), Err("outside_root"), "{path}");
    }
    for (path, canonical_path) in [("./x/y", "x/y"), ("pending", "sub/later"), ("up/root/sub/../x", "x"), (".", "")] {
        assert_eq!(resolve(path), Ok(root.path().join(canonical_path)));
    }
    assert_eq!(["loop", "gone/../../x", "fifo"].map(resolve), [Err("io"), Err("io"), Err("not_a_file")]);
    assert_eq!(read_file(&root_directory.join("fifo"), 9).unwrap_err().code.name(), "not_a_file");
}
