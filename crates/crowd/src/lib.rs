//! Review tasks for people, and aggregation of their votes.
