//! Where Back leads from the end of the way that a device came.

use super::notes::Notes;
use crate::graph::ScreenId;

/// The place in `trail` that Back should return to from its end.
pub(super) fn predict_back(notes: &Notes, trail: &[ScreenId]) -> Option<usize> {
    let (here, earlier) = trail.split_last()?;
    match notes.screen(*here).odd_back {
        Some(target) => earlier.iter().position(|&screen| Some(screen) == target),
        None if notes.back_undoes > 0 => undone(trail),
        None if notes.back_undoes < 0 => left(notes, trail),
        None => left(notes, trail).or(undone(trail)),
    }
}

/// Hears where Back led from the end of `trail`. `None` is out of the app.
pub(super) fn learn_back(notes: &mut Notes, trail: &[ScreenId], target: Option<ScreenId>) {
    let Some(here) = trail.last() else { return };
    let was = |place: Option<usize>| place.map(|place| trail[place]) == target;
    notes.back_undoes += i32::from(was(undone(trail))) - i32::from(was(left(notes, trail)));
    notes.screens[here.index()].odd_back = None;
    if !was(predict_back(notes, trail)) {
        notes.screens[here.index()].odd_back = Some(target);
    }
}

/// The screen before.
fn undone(trail: &[ScreenId]) -> Option<usize> {
    trail.len().checked_sub(2)
}

/// The last screen of the page before.
fn left(notes: &Notes, trail: &[ScreenId]) -> Option<usize> {
    let (here, earlier) = trail.split_last()?;
    let here = notes.screen(*here);
    earlier
        .iter()
        .map(|&screen| notes.screen(screen))
        .rposition(|below| !below.is_transient && (here.is_transient || below.page != here.page))
}
