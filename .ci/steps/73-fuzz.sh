# The fuzz targets still build. fuzz/run runs them.
source "$(dirname "$0")/../lib.sh"
cargo fmt --check --manifest-path fuzz/Cargo.toml
cp Cargo.lock fuzz/
RUSTFLAGS="--cfg fuzzing" cargo clippy --quiet --manifest-path fuzz/Cargo.toml -- -D warnings
