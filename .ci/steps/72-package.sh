# Every crate packages, and the binary installs from those packages and from git.
source "$(dirname "$0")/../lib.sh"
# Installing builds every package, in a third of the time that verifying each takes.
cargo package --quiet --workspace --locked --allow-dirty --no-verify

target=${CARGO_TARGET_DIR:-$PWD/target}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
install() {
  # With the workspace's profile and folder, its dependencies are not built again.
  CARGO_PROFILE_DEV_DEBUG=line-tables-only \
    cargo install --quiet --debug --locked --force --target-dir "$target" --root "$scratch" "$@"
  (cd "$(mktemp -d -p "$scratch")" && "$scratch/bin/reenact" demo >/dev/null && test -s reenact-out/report.html)
}

version=$(awk -F'"' '/^version = / { print $2; exit }' Cargo.toml)
patches=()
for archive in "$target"/package/reenact-*"$version".crate; do
  tar -xf "$archive" -C "$scratch"
  name=$(basename "$archive" "-$version.crate")
  readme=$(awk -F'"' '/^readme = / { print $2 }' "$scratch/$name-$version/Cargo.toml")
  test -s "$scratch/$name-$version/LICENSE-MIT" -a -s "$scratch/$name-$version/$readme"
  [[ $name == reenact-cli ]] || patches+=(--config "patch.crates-io.$name.path='$scratch/$name-$version'")
done
install --path "$scratch/reenact-cli-$version" "${patches[@]}"

# A repository of its own, since the checkout may be shallow or hold changes.
mkdir "$scratch/repository"
cp -R Cargo.* LICENSE-* README.md benches crates examples src tests "$scratch/repository"
git -C "$scratch/repository" init --quiet
git -C "$scratch/repository" add .
git -C "$scratch/repository" -c user.name=ci -c user.email=ci@example.org commit --quiet --message "The sources"
# Cargo takes a git checkout for unchanging, and would reuse the crates that an earlier run built.
cargo clean --quiet --workspace
install --git "file://$scratch/repository" reenact-cli
