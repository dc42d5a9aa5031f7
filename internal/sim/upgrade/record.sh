#!/bin/sh
# Records a release's scenarios again: its code runs in today's simulator, outside the repository.
set -eu
release=${1:?"usage: record.sh COMMIT, where testdata/COMMIT is a folder"}
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../../..
old=$(mktemp -d)
trap 'rm -rf "$old"' EXIT

git -C "$root" archive "$release" | tar -x -C "$old"
cd "$old"
mv internal/sim sim
cp -R "$root/internal/sim" "$root/internal/text" internal

# Only these two files of the simulator name the product's packages, and the releases call internal/handler internal/steps.
cp sim/world/handlers.go internal/sim/world
sed 's|\("[^"]*/internal\)/handler"|handler \1/steps"|' \
	"$root/internal/sim/world/install.go" >internal/sim/world/install.go

# The simulator names two templates that d9e1471 lacks.
[ "$release" != d9e1471 ] || echo 'var HubTemplate, DrainTemplate []byte' >>embed.go

go test -trimpath -vet off -mod=mod -tags record -count 1 -run TestRecord ./internal/sim/upgrade -release "$release"
cp "internal/sim/upgrade/testdata/$release"/* "$here/testdata/$release"
