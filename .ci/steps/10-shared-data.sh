# Tests on the real files in ../shared.
source "$(dirname "$0")/../lib.sh"
ignored shared_
