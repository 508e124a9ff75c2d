#!/bin/sh
# Runs a build command with tree-sitter and the grammars optimized by a profile. Parsing is most of a first search.
# Usage: packaging/pgo.sh COMMAND...    for example `cargo build --release` or `maturin build --release`
set -eu
[ $# -gt 0 ] || { echo "usage: $0 COMMAND..." >&2 && exit 2; }

root=$(cd "$(dirname "$0")/.." && pwd)
export AST_FIND_PGO_COMPILER="${CC:-cc}"
if ! $AST_FIND_PGO_COMPILER -v 2>&1 | grep -Eq '^gcc version (1[1-9]|[2-9][0-9])\.'; then
    echo "$0: \`$AST_FIND_PGO_COMPILER\` is not GCC 11 or later; building without a profile" >&2
    exec "$@"
fi

mkdir -p "${CARGO_TARGET_DIR:-$root/target}/pgo"
target=$(cd "${CARGO_TARGET_DIR:-$root/target}/pgo" && pwd)
export AST_FIND_PGO_PROFILES="$target/profiles"
export CC="$root/packaging/pgo-cc.sh"
rm -rf "$AST_FIND_PGO_PROFILES"

# Only the C code needs optimization in this build, and only the main languages have training input.
CFLAGS="${CFLAGS:-} -fprofile-generate" cargo rustc --release --locked --manifest-path "$root/Cargo.toml" \
    --target-dir "$target" -p ast-find --bin ast-find --no-default-features \
    --config profile.release.lto=false --config profile.release.opt-level=0 -- -C link-arg=-lgcov -C link-arg=-lc
# One thread, because the counters are not atomic.
"$target/release/ast-find" --no-cache -j1 'call()' "$root/crates/syntax" "$root/benches" "$root/integrations" \
    "$root/docs/example" >/dev/null

CFLAGS="${CFLAGS:-} -fprofile-use" exec "$@"
