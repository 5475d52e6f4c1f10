# The libraries keep every public item of the release, and the release's examples still run.
source "$(dirname "$0")/../lib.sh"
release=0ebf48e
.ci/semver "$release"

trap 'rm -f examples/released_*.rs' EXIT
for example in $(git ls-tree --name-only "$release" examples/); do
  # The examples step has run those that are unchanged.
  git diff --quiet "$release" -- "$example" && continue
  name=released_$(basename "$example" .rs)
  git show "$release:$example" >"examples/$name.rs"
  cargo run --quiet --example "$name" <fuzz/seeds/getevent/labelled >/dev/null
done
