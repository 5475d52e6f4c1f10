//! Longest common subsequences: length, shortest span, and an index over many sequences.
