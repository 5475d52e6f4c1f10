//! Experiments over crash-reproduction suites: baselines and statistics.
