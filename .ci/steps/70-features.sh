# Each crate builds with no feature and with each one alone, and the docs have no warning.
source "$(dirname "$0")/../lib.sh"
for manifest in crates/*/Cargo.toml Cargo.toml; do
  features=$(awk '/^\[/ { on = $0 == "[features]" } on && /^[a-z]/ && $1 != "default" { print $1 }' "$manifest")
  package=$(awk -F'"' '/^name = / { print $2; exit }' "$manifest")
  for feature in "" $features; do
    cargo clippy --quiet --locked -p "$package" --no-default-features --features "$feature" -- -D warnings
  done
done
RUSTDOCFLAGS="-D warnings" cargo doc --quiet --locked --workspace --all-features --no-deps
