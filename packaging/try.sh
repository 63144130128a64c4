#!/usr/bin/env bash
# usage: packaging/try.sh PACKAGES
#
# Tries the archive and the wheel in the folder PACKAGES as a new user would.
# Run it as root in a bare Debian 12 that can be thrown away.
set -euo pipefail

example=$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../docs/example
packages=$(realpath "$1")
cd "$(mktemp -d)"

install() {
  DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends "$@" >/dev/null
}

finds_three_faults() {
  local status=0
  "$1" check "$example"/*.cpp -- -std=c++20 >findings || status=$?
  ((status == 1 && $(grep -c ': warning: ' findings) == 3))
}

apt-get -qq update
install libstdc++-12-dev
if command -v python3 || compgen -G '/usr/lib/llvm-*'; then
  echo "this system is not bare" >&2
  exit 1
fi
tar xf "$packages"/pooltidy-*.tar.gz
finds_three_faults pooltidy-*/bin/pooltidy

install python3-venv
python3 -m venv environment
environment/bin/pip install --quiet --no-index --find-links "$packages" pooltidy
finds_three_faults environment/bin/pooltidy
echo "The archive and the wheel each find the example's three faults."
