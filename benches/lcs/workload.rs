//! Synthetic traces and stacks: 5,000 ids, of which id r occurs in proportion to 1/(r + 1).

use fastrand::Rng;

const IDS: u32 = 5000;
/// Occurs once in each trace, in its last 1%.
const LATE: u32 = IDS;
/// Occurs in no trace.
const ABSENT: u32 = IDS + 1;

pub(crate) struct Workload {
    rng: Rng,
    /// Each id as often as its share of a million draws.
    urn: Vec<u16>,
}

impl Workload {
    pub(crate) fn new() -> Self {
        let total: f64 = (1..=IDS).map(|rank| 1.0 / f64::from(rank)).sum();
        let copies = |id: u32| (1e6 / total / f64::from(id + 1)).round() as usize;
        let urn = (0..IDS).flat_map(|id| std::iter::repeat_n(id as u16, copies(id))).collect();
        Self { rng: Rng::with_seed(7), urn }
    }

    fn zipf(&mut self, len: usize) -> Vec<u32> {
        (0..len).map(|_| self.urn[self.rng.usize(..self.urn.len())].into()).collect()
    }

    pub(crate) fn trace(&mut self, len: usize) -> Vec<u32> {
        let mut trace = self.zipf(len);
        trace[self.rng.usize(len - len / 100..len)] = LATE;
        trace
    }

    pub(crate) fn traces(&mut self, count: usize, len: usize) -> Vec<Vec<u32>> {
        (0..count).map(|_| self.trace(len)).collect()
    }

    /// Four queries of frequent ids, then four drawn uniformly. The frequent ones come from the 16,
    /// 50 and 100 commonest ids, and from the distribution of the traces.
    pub(crate) fn queries(&mut self, len: usize) -> Vec<Vec<u32>> {
        [Some(16), Some(50), Some(100), None, Some(IDS), Some(IDS), Some(IDS), Some(IDS)]
            .map(|commonest| self.query(len, commonest))
            .into()
    }

    /// One query distributed like the traces, and one drawn uniformly.
    pub(crate) fn query_pair(&mut self, len: usize) -> [Vec<u32>; 2] {
        [self.query(len, None), self.query(len, Some(IDS))]
    }

    /// The late and the absent id rule out any early exit. Neither is the innermost frame, which
    /// Algorithm 2 requires of a trace.
    fn query(&mut self, len: usize, commonest: Option<u32>) -> Vec<u32> {
        let mut query = match commonest {
            Some(ids) => (0..len - 2).map(|_| self.rng.u32(..ids)).collect(),
            None => self.zipf(len - 2),
        };
        for id in [LATE, ABSENT] {
            query.insert(self.rng.usize(..query.len()), id);
        }
        query
    }
}
