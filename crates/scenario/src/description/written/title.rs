//! The steps in a sentence that says when the app crashes, as titles do.

use super::{WrittenStep, clause, has, spaced};

const CRASH: &str =
    "crash|crashes|crashed|crashing|fc|fcs|force|stops|stopped|freezes|hangs|anr|dies|npe";
/// Words that only go with those.
const IDLE: &str = "app|application|the app|bug|close|closes|quit|will|immediately|instantly|always|trying|try|\
    attempting|viewing|using|being";
const JOINTS: &str = "when|whenever|if|on|upon|after|while|during";
const LONGEST_TITLE: usize = 200;

/// What comes later in such a sentence was done earlier: “rotating after deleting a note”.
pub(super) fn steps(sentence: &str) -> Vec<WrittenStep> {
    if !has(&spaced(sentence), CRASH)
        || sentence.len() > LONGEST_TITLE
        || has(&spaced(sentence), "no more|not crash|anymore")
    {
        return Vec::new();
    }
    let mut pieces = vec![String::new()];
    let (mut is_outcome, mut in_quotes) = (false, false);
    for word in sentence.split_whitespace() {
        let plain = spaced(word);
        let piece = pieces.last_mut().expect("there is always one");
        let is_object = has(&plain, "on")
            && has(&spaced(piece), "click|clicking|tap|tapping|press|pressing|turn|turning");
        let is_place = has(&plain, "in") && (is_outcome || !piece.is_empty());
        if in_quotes {
            piece.extend([word, " "].into_iter().filter(|_| !is_outcome));
        } else if has(&plain, CRASH) {
            is_outcome = true;
        } else if has(&plain, JOINTS) && !is_object || is_place {
            is_outcome = false;
            pieces.push(String::new());
        } else if !is_outcome && !has(&plain, IDLE) && (word != "to" || !piece.is_empty()) {
            piece.extend([word, " "]);
        }
        in_quotes ^= word.matches(['"', '“', '”', '`']).count() % 2 == 1;
    }
    let pieces = pieces.iter().rev().map(|piece| piece.trim_matches([' ', '-', ':', ',', '.']));
    let pieces = pieces.map(|piece| {
        piece.trim_end_matches(" the").trim_start_matches("the ").trim_start_matches("The ")
    });
    pieces.flat_map(|piece| clause::steps(piece, true)).collect()
}
