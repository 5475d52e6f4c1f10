//! The `crowd.*` comparisons.

use crate::harness::Ratios;

pub(crate) fn run(_ratios: &Ratios) {}
