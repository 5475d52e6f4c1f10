# Licences, bans and sources of the dependencies. Advisories need a database from the network.
source "$(dirname "$0")/../lib.sh"
PATH="$PATH:$TOOLS/cargo-deny/bin"
command -v cargo-deny >/dev/null || micromamba create -y -q -p "$TOOLS/cargo-deny" -c conda-forge cargo-deny
cargo deny --workspace --all-features check --hide-inclusion-graph licenses bans sources
