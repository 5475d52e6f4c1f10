//! What the index tells of a scenario and a stack.

use super::Stack;
use super::stack::bits;
use crate::Entry;
use crate::index::Index;

pub(super) const NEVER: u32 = u32::MAX;

/// Which frames of a [`Stack`] a scenario runs, and how common each is in the library.
///
/// A `frame` is an index into [`Stack::methods`].
#[derive(Clone, Copy, Debug)]
pub struct Overlap<'a> {
    entry: &'a Entry,
    /// For each frame, the first stage in which its method ran, and any method of its class.
    pub(super) firsts: &'a [[u32; 2]],
    /// For each frame, how rare its method is, and its class.
    pub(super) rarities: &'a [[f64; 2]],
}

impl Overlap<'_> {
    /// The scenario.
    pub fn entry(&self) -> &Entry {
        self.entry
    }

    /// Whether the scenario runs the frame's method.
    pub fn runs(&self, frame: usize) -> bool {
        self.firsts.get(frame).is_some_and(|first| first[0] != NEVER)
    }

    /// How many of the frames it runs.
    pub fn shared(&self) -> usize {
        (0..self.firsts.len()).filter(|&frame| self.runs(frame)).count()
    }

    /// The inverse document frequency of the frame's method among the app's scenarios. It is above 0.
    ///
    /// # Panics
    ///
    /// If the stack has no such frame.
    pub fn rarity(&self, frame: usize) -> f64 {
        self.rarities[frame][0]
    }
}

/// The overlap of every scenario of the app.
pub(super) struct Table<'a> {
    entries: Vec<(usize, &'a Entry)>,
    firsts: Vec<[u32; 2]>,
    rarities: Vec<[f64; 2]>,
}

impl<'a> Table<'a> {
    pub(super) fn new(index: &'a Index, stack: &Stack) -> Self {
        let is_of_app =
            |entry: &Entry| stack.package.as_ref().is_none_or(|it| it == entry.package());
        let entries: Vec<_> =
            index.entries.iter().enumerate().filter(|it| is_of_app(it.1)).collect();
        let frames: Vec<_> = index.methods.iter().map(|method| stack.frames_of(method)).collect();
        let depth = stack.methods().len();
        let mut firsts = vec![[NEVER; 2]; entries.len() * depth];
        let mut counts = vec![[0u32; 2]; depth];
        for ((_, entry), firsts) in entries.iter().zip(firsts.chunks_mut(depth.max(1))) {
            for &(method, stage) in &entry.methods {
                let (same, kin) = frames[method as usize];
                for frame in bits(kin) {
                    let [own, class] = &mut firsts[frame];
                    *class = stage.min(*class);
                    if same >> frame & 1 == 1 {
                        *own = stage;
                    }
                }
            }
            for (count, first) in counts.iter_mut().zip(firsts) {
                *count = [0, 1].map(|it| count[it] + u32::from(first[it] != NEVER));
            }
        }
        // A method that nothing runs is taken as no rarer than one that a single scenario does.
        let rarity = |count: u32| (1.0 + entries.len() as f64 / f64::from(count.max(1))).ln();
        let rarities = counts.into_iter().map(|count| count.map(rarity)).collect();
        Self { entries, firsts, rarities }
    }

    /// Each with the scenario's place in the index.
    pub(super) fn overlaps(&self) -> impl Iterator<Item = (usize, Overlap<'_>)> {
        let (depth, rarities) = (self.rarities.len(), &self.rarities[..]);
        self.entries.iter().enumerate().map(move |(row, &(at, entry))| {
            (at, Overlap { entry, firsts: &self.firsts[row * depth..][..depth], rarities })
        })
    }
}
