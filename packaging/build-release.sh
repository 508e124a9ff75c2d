#!/usr/bin/env bash
# Builds an archive, a wheel and the npm tarballs for this platform. Requires maturin and npm.
# Usage: packaging/build-release.sh OUTPUT_DIRECTORY
set -euo pipefail
mkdir -p "${1:?expected an output directory}"
output_directory=$(cd "$1" && pwd)
cd "$(dirname "$0")/.."
binary_directory=${CARGO_TARGET_DIR:-target}/release

cargo build --release --locked -p web-get
if [[ $OSTYPE == linux* ]]; then wrapper=packaging/pgo.sh; else wrapper="env"; fi
"$wrapper" maturin build --release --out "$output_directory"
packaging/pack-npm.sh "$binary_directory" "$output_directory"

read -r _ version < <("$binary_directory/ast-find" --version)
name=ast-find-$version-$(rustc --print host-tuple)
[[ -e $binary_directory/ast-find.exe ]] && suffix=.exe || suffix=
staging_directory=$(mktemp -d)
trap 'rm -rf "$staging_directory"' EXIT
mkdir "$staging_directory/$name"
cp "$binary_directory"/{ast-find,web-get}"$suffix" LICENSE README.md "$staging_directory/$name"
tar -czf - -C "$staging_directory" "$name" >"$output_directory/$name.tar.gz"
