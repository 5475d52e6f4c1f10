# The oracle's experiment on the demo app, with one training set.
source "$(dirname "$0")/../lib.sh"
ignored experiment_at_fifty_runs
