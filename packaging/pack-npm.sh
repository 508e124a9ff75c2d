#!/usr/bin/env bash
# Writes three npm tarballs to OUTPUT_DIRECTORY: the executables for this platform, their launcher, and the pi package.
# Usage: packaging/pack-npm.sh BINARY_DIRECTORY OUTPUT_DIRECTORY
set -euo pipefail
binary_directory=$(cd "${1:?expected the directory of ast-find and web-get}" && pwd)
mkdir -p "${2:?expected an output directory}"
output_directory=$(cd "$2" && pwd)
cd "$(dirname "$0")/.."

staging_directory=$(mktemp -d)
trap 'rm -rf "$staging_directory"' EXIT
read -r platform architecture < <(node -p 'process.platform + " " + process.arch')
read -r _ version < <("$binary_directory/ast-find" --version)
[[ $platform == win32 ]] && suffix=.exe || suffix=

mkdir "$staging_directory"/{platform,pi}
cp "$binary_directory"/{ast-find,web-get}"$suffix" "$staging_directory/platform"
cp -R integrations/npm "$staging_directory/launcher"
cp README.md "$staging_directory/launcher"
cp -R integrations/pi/{package.json,README.md,src} "$staging_directory/pi"
for package in platform launcher pi; do cp LICENSE "$staging_directory/$package"; done

cd "$staging_directory/platform"
echo '{}' >package.json
npm pkg set name="ast-find-$platform-$architecture" license=MIT "os[]=$platform" "cpu[]=$architecture" \
    description="The executables of ast-find for $platform on $architecture"
[[ $platform != linux ]] || npm pkg set "libc[]=glibc"
# Yarn's Plug'n'Play cannot run an executable inside an archive.
npm pkg set --json preferUnplugged=true

cd ../launcher
for package in $(node -p 'Object.keys(require("./package.json").optionalDependencies).join(" ")'); do
    npm pkg set "optionalDependencies.$package=$version"
done
# A checkout has no such dependency, because its version may not be published yet.
(cd ../pi && npm pkg set "dependencies.ast-find=$version")

for package in platform launcher pi; do
    (cd "../$package" && npm pkg set version="$version" && npm pack --silent --pack-destination "$output_directory")
done
