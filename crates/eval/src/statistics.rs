//! The few statistics that comparing strategies takes. Each is `None` for an empty sample.

/// The result of [`mann_whitney`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RankTest {
    /// How many pairs have the first sample's value above the second's, a tie counting half.
    pub u: f64,
    /// Two-sided, by the normal approximation with corrections for ties and continuity.
    pub p: f64,
    /// Cliff's δ: the share of pairs above, less the share below.
    pub delta: f64,
}

/// Tests whether the values of one sample tend to be larger than those of another.
///
/// ```
/// let test = reenact_eval::statistics::mann_whitney(&[1.0, 2.0, 3.0], &[4.0, 5.0]).unwrap();
/// assert_eq!((test.u, test.delta), (0.0, -1.0));
/// ```
pub fn mann_whitney(first: &[f64], second: &[f64]) -> Option<RankTest> {
    let (m, n) = (first.len() as f64, second.len() as f64);
    if first.is_empty() || second.is_empty() {
        return None;
    }
    let mut all: Vec<(f64, bool)> =
        first.iter().map(|&v| (v, true)).chain(second.iter().map(|&v| (v, false))).collect();
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut u, mut below, mut ties) = (0.0, 0.0, 0.0);
    for tied in all.chunk_by(|a, b| a.0 == b.0) {
        let (size, firsts) =
            (tied.len() as f64, tied.iter().filter(|(_, first)| *first).count() as f64);
        u += firsts * (below + (size - firsts) / 2.0);
        below += size - firsts;
        ties += size.powi(3) - size;
    }
    let variance = m * n / 12.0 * (m + n + 1.0 - ties / ((m + n) * (m + n - 1.0)));
    let distance = ((u - m * n / 2.0).abs() - 0.5).max(0.0);
    let p = if variance > 0.0 { libm::erfc(distance / (2.0 * variance).sqrt()) } else { 1.0 };
    Some(RankTest { u, p, delta: 2.0 * u / (m * n) - 1.0 })
}

/// Of positive values.
pub fn geometric_mean(values: &[f64]) -> Option<f64> {
    let logarithms: f64 = values.iter().map(|value| value.ln()).sum();
    (!values.is_empty()).then(|| (logarithms / values.len() as f64).exp())
}

/// The middle value, or the mean of the two in the middle.
pub fn median(values: &[f64]) -> Option<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    Some(sorted.get(sorted.len() / 2)?.midpoint(sorted[(sorted.len() - 1) / 2]))
}
