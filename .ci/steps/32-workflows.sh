# The GitHub Actions workflows cannot run here, so they are linted.
source "$(dirname "$0")/../lib.sh"
PATH="$PATH:$TOOLS/actionlint/bin"
command -v actionlint >/dev/null || micromamba create -y -q -p "$TOOLS/actionlint" -c conda-forge actionlint
actionlint .github/workflows/*.yml
