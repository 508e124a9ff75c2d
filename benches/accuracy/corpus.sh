#!/usr/bin/env bash
# Extracts real projects into DIR/LANGUAGE/NAME, each in its original layout.
# Usage: corpus.sh DIR    Needs pip, npm, cargo, unzip and the apt of Debian 12.
set -euo pipefail
corpus=$(realpath -m "${1:?usage: corpus.sh DIR}")

# The download functions extract into the directory $1.

download_npm_package() { # $2: package and version, $3...: members
  local output_directory=$1 package=$2
  shift 2
  mkdir -p "$output_directory"
  tar xzf "$(npm pack --silent "$package")" -C "$output_directory" --strip-components=1 \
    package/package.json "${@/#/package/}"
}

download_wheel() { # $2: name, $3: version
  python3 -m pip -q download --no-deps --only-binary :all: --python-version 3.12 -d "$2" "$2==$3"
  unzip -qo "$2"/*.whl "$2/*.py" -d "$1"
}

download_crate() { # $2: name, $3: version
  cargo info -q "$2@$3" >/dev/null
  local archives=("${CARGO_HOME:-$HOME/.cargo}"/registry/cache/*/"$2-$3.crate")
  # A toolchain file would make rustup download that toolchain.
  tar xzf "${archives[0]}" -C "$1" --strip-components=1 --exclude 'rust-toolchain*'
}

# Uses private package lists, so that the system needs no deb-src entry and root is not required.
run_apt_get() {
  apt-get -qq -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=- -o Dir::State::Lists="$PWD/lists" \
    -o Dir::Cache="$PWD/lists" -o APT::Sandbox::User="$(id -un)" "$@"
}

download_debian_source() { # $2: source package, $3...: tar options
  local output_directory=$1 package=$2
  shift 2
  if [[ ! -e sources.list ]]; then
    mkdir -p lists/partial
    # shellcheck disable=SC2016 # apt-get expands these fields.
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Release: bookworm' |
      sort -u >sources.list
    run_apt_get update
  fi
  run_apt_get source --download-only "$package"
  tar xf "$package"_*.orig.tar.?z -C "$output_directory" --strip-components=1 --wildcards "$@"
}

download_tldraw() {
  local name paths='"tldraw": ["./packages/tldraw/src"]'
  download_npm_package "$1/packages/tldraw" tldraw@2.4.6 src
  for name in editor state state-react store tlschema utils validate; do
    download_npm_package "$1/packages/$name" "@tldraw/$name@2.4.6" src
    paths+=", \"@tldraw/$name\": [\"./packages/$name/src\"]"
  done
  # `paths` replaces the symbolic links of an installed workspace.
  echo "{\"compilerOptions\": {\"strict\": true, \"paths\": {$paths}}}" >"$1/tsconfig.json"
}

download_lighthouse() {
  download_npm_package "$1" lighthouse@12.2.1 cli core report shared
  find "$1" \( -name '*.d.ts' -o -name '*.d.cts' -o -path '*/locales/*.json' \) -delete
}

add_project() { # $1: LANGUAGE/NAME, $2: download function, $3...: its other arguments
  [[ ! -e $corpus/$1.complete ]] || return 0
  mkdir -p "$corpus/$1"
  "$2" "$corpus/$1" "${@:3}" >&2
  touch "$corpus/$1.complete"
}

temp_directory=$(mktemp -d)
trap 'rm -rf "$temp_directory"' EXIT
cd "$temp_directory"

add_project go/restic download_debian_source restic '*.go' '*/go.mod'
add_project go/syncthing download_debian_source syncthing --exclude '*/vendor' '*.go' '*/go.mod'
add_project java/zookeeper download_debian_source zookeeper \
  '*/zookeeper-server/src/main/java/*.java' '*/zookeeper-jute/src/main/java/*.java'
add_project java/junit5 download_debian_source junit5 --exclude '*/documentation' '*/src/main/java/*.java'
add_project typescript/hls.js download_npm_package hls.js@1.5.17 src
add_project typescript/tldraw download_tldraw
add_project javascript/webpack download_npm_package webpack@5.97.1 lib
add_project javascript/lighthouse download_lighthouse
add_project python/mitmproxy download_wheel mitmproxy 11.0.2
add_project python/django download_wheel django 5.1.4
add_project rust/tantivy download_crate tantivy 0.22.1
add_project rust/jj-lib download_crate jj-lib 0.24.0
add_project rust/redb download_crate redb 3.1.0
