//! Laws, arranged as in Daikon's output.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::Law;

/// Each point that has laws, with their lines [in Daikon's notation](Law::daikon_notation).
///
/// As in Daikon's output, the only exit of a procedure has no number, and one of several has only
/// what does not hold at them all.
pub fn listing(mined: impl IntoIterator<Item = (String, Vec<Law>)>) -> Vec<(String, Vec<String>)> {
    let mut at_all_exits = FxHashMap::<String, FxHashSet<String>>::default();
    let mut points = Vec::new();
    for (mut name, laws) in mined {
        let written: Vec<String> = laws.iter().filter_map(Law::daikon_notation).collect();
        let mut lines: Vec<String> =
            written.iter().flat_map(|it| it.lines()).map(Into::into).collect();
        let unnumbered = name.trim_end_matches(|c: char| c.is_ascii_digit());
        match at_all_exits.get(unnumbered) {
            _ if !unnumbered.ends_with(":::EXIT") => {}
            Some(common) => lines.retain(|line| !common.contains(line)),
            None if unnumbered == name => {
                at_all_exits.insert(name.clone(), lines.iter().cloned().collect());
            }
            None => name.truncate(unnumbered.len()),
        }
        if !lines.is_empty() {
            points.push((name, lines));
        }
    }
    points
}
