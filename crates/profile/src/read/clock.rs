//! Times of 32 bits, which wrap after 71 minutes.

const PERIOD_US: u64 = 1 << 32;
/// A step back of up to this much is jitter, and not nearly a whole period forward.
const JITTER_US: u64 = 10_000_000;
/// The longest silence of all threads across which a thread is taken to have slept through a wrap.
const SILENCE_US: u64 = 600_000_000;

/// The time that `stamp` stands for, on a thread that was last seen at `last_us`.
#[inline]
pub(super) fn after(last_us: u64, stamp: u32) -> u64 {
    let forward = u64::from(stamp.wrapping_sub(last_us as u32));
    if forward > PERIOD_US - JITTER_US && last_us + forward >= PERIOD_US {
        return last_us;
    }
    last_us + forward
}

/// Adds the wraps that a new or sleeping thread missed while other threads reached `latest_us`.
///
/// Newer runtimes write each thread's records in blocks, so an old time may also be simply old. It is
/// moved only if that lands it next to `latest_us`, and within the trace's stated length.
pub(super) fn catch_up(time_us: u64, latest_us: u64, elapsed_us: Option<u64>) -> u64 {
    let missed = latest_us.saturating_sub(time_us + JITTER_US).next_multiple_of(PERIOD_US);
    let end_us = elapsed_us.map_or(u64::MAX, |elapsed| elapsed.saturating_add(JITTER_US));
    let moved = time_us + missed;
    if moved <= end_us.min(latest_us + SILENCE_US) { moved } else { time_us }
}
