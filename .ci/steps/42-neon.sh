#!/usr/bin/env bash
# The LCS kernels for ARM, under qemu.
source "$(dirname "$0")/../lib.sh"
debian qemu-user

# With musl, Rust's own linker is enough.
target=aarch64-unknown-linux-musl
rustup target add "$target"
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_MUSL_LINKER=rust-lld
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_MUSL_RUNNER=qemu-aarch64
cargo clippy -p reenact-lcs --target "$target" -- -D warnings
cargo test -p reenact-lcs --target "$target" --release --tests
