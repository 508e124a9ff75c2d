#!/usr/bin/env bash
# Extracts Debian's rust-analyzer and the source of the standard library into ./usr. Does not need root.
set -euo pipefail

find_dependency() { # $1: package, $2: name of the dependency, without its version suffix
  apt-cache depends "$1" | grep -om1 "$2[0-9.]*$"
}

std_package=$(find_dependency rust-web-analyzer libstd-rust-web-)
apt-get -qq download rust-web-analyzer rust-web-src "$std_package" "$(find_dependency "$std_package" libllvm)" libz3-4
for deb in *.deb; do dpkg -x "$deb" .; done
mv usr/src/rustc-*/library usr/library
rm -r ./*.deb usr/src
