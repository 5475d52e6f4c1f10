//! Explore a build to learn an oracle, or to check it against one.
