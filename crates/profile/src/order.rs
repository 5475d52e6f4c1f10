//! Ordering calls of which only coarse times are known.

/// Orders `(time slice, method)` pairs by CrashDroid's window of three slices.
///
/// Within a slice, calls that match the last one of the slice before go first, and calls that match
/// the only method of the slice after go last. The paper does this for windows of (1, 2, 1) and
/// (1, 3, 1) calls, and shuffles the rest. Here it holds for any window, and the rest keep their order.
///
/// A [`Reader`](crate::Reader) orders its own calls. This is for those of a coarser profiler.
///
/// ```
/// let mut calls = [(1, "open"), (2, "close"), (2, "read"), (2, "open"), (3, "close")];
/// reenact_profile::order_slices(&mut calls);
/// assert_eq!(calls.map(|call| call.1), ["open", "open", "read", "close", "close"]);
/// ```
pub fn order_slices<S: Ord, T: PartialEq>(calls: &mut [(S, T)]) {
    calls.sort_by(|a, b| a.0.cmp(&b.0));
    slide_window(calls, |a, b| a.0 == b.0, |a, b| a.1 == b.1);
}

/// Orders each slice of `calls`, which are sorted by time. Calls that match keep their order.
pub(crate) fn slide_window<T>(
    calls: &mut [T],
    same_slice: impl Fn(&T, &T) -> bool,
    matches: impl Fn(&T, &T) -> bool,
) {
    let mut slices = calls.chunk_by_mut(same_slice).peekable();
    let mut before: Option<&T> = None;
    while let Some(slice) = slices.next() {
        if slice.len() > 1 {
            let after = slices.peek().and_then(|after| {
                after.first().filter(|first| after.iter().all(|call| matches(first, call)))
            });
            slice.sort_by_key(|call| match (before, after) {
                (Some(before), _) if matches(before, call) => 0,
                (_, Some(after)) if matches(after, call) => 2,
                _ => 1,
            });
        }
        before = slice.last();
    }
}
