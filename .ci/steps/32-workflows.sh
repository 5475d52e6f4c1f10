# The GitHub Actions workflows cannot run here, so they are linted, and the app that they need is built.
source "$(dirname "$0")/../lib.sh"
PATH="$PATH:$TOOLS/actionlint/bin"
command -v actionlint >/dev/null || micromamba create -y -q -p "$TOOLS/actionlint" -c conda-forge actionlint
debian shellcheck
actionlint .github/workflows/*.yml
shellcheck .github/action/*.sh

build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT
bash .ci/signed-app "$build"
