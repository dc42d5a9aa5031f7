#!/bin/sh
# Records the scenarios in testdata again: the code of d9e1471 runs in today's simulator, outside the repository.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../../..
old=$(mktemp -d)
trap 'rm -rf "$old"' EXIT

git -C "$root" archive d9e1471 | tar -x -C "$old"
rm -r "$old/internal/sim"
cp -R "$root/internal/sim" "$root/internal/plain" "$old/internal"
(cd "$old" && go test -mod=mod -tags record -count 1 -run TestRecord ./internal/sim/upgrade)
cp "$old"/internal/sim/upgrade/testdata/*.json* "$here/testdata"
