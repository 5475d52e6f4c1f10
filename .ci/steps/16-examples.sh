# The examples that need no input, run to their end.
source "$(dirname "$0")/../lib.sh"
for example in pipeline scorer replay oracle lcs crowd; do
  cargo run --quiet --example "$example" >/dev/null
done
