#!/bin/sh
# Builds ast-find and web-get, and installs them with their man pages and shell completions.
set -eu

print_usage() {
    echo "usage: $0 [--prefix DIR] [--destdir DIR] [--pgo]"
    echo "  --prefix DIR   installation prefix (default: /usr/local)"
    echo "  --destdir DIR  staging directory prepended to the prefix, for packaging"
    echo "  --pgo          profile-guided build: parses faster, takes longer to build; requires GCC"
}

prefix=${PREFIX:-/usr/local}
destdir=${DESTDIR:-}
wrapper=
while [ $# -gt 0 ]; do
    case $1 in
    --prefix=*) prefix=${1#*=} ;;
    --destdir=*) destdir=${1#*=} ;;
    --prefix) prefix=${2:?--prefix requires a directory} && shift ;;
    --destdir) destdir=${2:?--destdir requires a directory} && shift ;;
    --pgo) wrapper=$(dirname "$0")/packaging/pgo.sh ;;
    -h | --help) print_usage && exit 0 ;;
    *) print_usage >&2 && exit 2 ;;
    esac
    shift
done

command -v cargo >/dev/null || {
    echo "$0: cargo not found; install Rust from https://rustup.rs" >&2
    exit 1
}

# Create the directories before building, to fail early if the prefix is not writable.
root=${destdir:+$destdir/}$prefix
share=$root/share
mkdir -p "$root/bin" "$share/man/man1" "$share/bash-completion/completions" "$share/zsh/site-functions" \
    "$share/fish/vendor_completions.d" || {
    echo "$0: cannot write to $root; choose another --prefix, such as ~/.local" >&2
    exit 1
}

source=$(dirname "$0")
target=${CARGO_TARGET_DIR:-$source/target}
# Selecting packages would change the features of their dependencies, and so rebuild an existing release build.
${wrapper:+"$wrapper"} cargo build --release --locked --manifest-path "$source/Cargo.toml" --target-dir "$target" --bins
install -m 755 "$target/release/ast-find" "$target/release/web-get" "$root/bin"

umask 022
"$root/bin/ast-find" manpages "$share/man/man1"
"$root/bin/web-get" --generate man >"$share/man/man1/web-get.1"
install_completions() { # $1: shell, $2: directory under $share, $3: file name prefix, $4: file name suffix
    "$root/bin/ast-find" completions "$1" >"$share/$2/${3}ast-find$4"
    "$root/bin/web-get" --generate "$1" >"$share/$2/${3}web-get$4"
}
install_completions bash bash-completion/completions "" ""
install_completions zsh zsh/site-functions _ ""
install_completions fish fish/vendor_completions.d "" .fish
echo "installed ast-find and web-get in $root/bin"
