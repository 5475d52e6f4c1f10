# Every example, run to its end. The one that reads its input gets a getevent log.
source "$(dirname "$0")/../lib.sh"
for example in examples/*.rs; do
  cargo run --quiet --example "$(basename "$example" .rs)" <fuzz/seeds/getevent/labelled >/dev/null
done
