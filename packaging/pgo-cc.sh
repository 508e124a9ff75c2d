#!/bin/sh
# The C compiler of pgo.sh. GCC names a profile after the object file, whose path differs between the two builds, so
# this names it after the source file. A file without a profile is compiled as usual.
set -eu

key=
for argument; do
    case $argument in
    *.c) key=$(realpath "$argument" | cksum | cut -d' ' -f1) ;;
    esac
done

for argument; do
    shift
    case $argument in
    -fprofile-generate)
        case ${CARGO_PKG_NAME:-} in
        tree-sitter*) set -- "$@" -O3 "$argument" -dumpdir "$AST_FIND_PGO_PROFILES/" -dumpbase "${key:-none}" ;;
        esac
        ;;
    -fprofile-use)
        profile=$AST_FIND_PGO_PROFILES/$key.gcda
        # Partial training keeps the code that the training did not reach optimized for speed.
        [ ! -f "$profile" ] || set -- "$@" "$argument=$profile" -fprofile-partial-training
        ;;
    *) set -- "$@" "$argument" ;;
    esac
done
# shellcheck disable=SC2086 # The compiler may be a command with arguments.
exec $AST_FIND_PGO_COMPILER "$@"
