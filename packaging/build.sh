#!/usr/bin/env bash
# usage: packaging/build.sh BUILD OUTPUT
#
# Writes the self-contained archive and the wheel of a configured build folder
# to OUTPUT. PYTHON (python3) must have hatchling.
set -euo pipefail

source=$(dirname "$(realpath "${BASH_SOURCE[0]}")")/..
build=$1
mkdir -p "$2"
output=$(realpath "$2")
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

cmake --build "$build" --target pooltidyStandalone pooltidyPlugin
for component in Unspecified standalone; do
  cmake --install "$build" --strip --component "$component" --prefix "$stage/tree" >/dev/null
done

cp "$source"/{packaging/wheel/*.{py,toml,md},runtime/version.txt,LICENSE} "$stage"
cd "$stage"
"${PYTHON:-python3}" -m hatchling build --target wheel --directory "$output"
chmod a+r "$output"/*.whl

name=pooltidy-$(<version.txt)-linux-$(uname -m)
mv tree "$name"
tar --create --gzip --sort=name --owner=0 --group=0 --file "$output/$name.tar.gz" "$name"
