//! Finding widgets by place without looking at each: a hierarchy of bounding boxes.

use crate::{Point, Rect};

/// Rectangles, each with the index of its widget.
pub(crate) struct Boxes {
    /// A binary tree in preorder. A group of n rectangles takes 2n - 1 entries.
    groups: Vec<Group>,
}

/// Some rectangles: the box around them, and their lowest and highest index.
#[derive(Clone, Copy)]
struct Group {
    bounds: Rect,
    first: usize,
    last: usize,
}

impl Boxes {
    pub(crate) fn new(rectangles: impl Iterator<Item = (usize, Rect)>) -> Self {
        let mut leaves: Vec<_> =
            rectangles.map(|(index, bounds)| Group { bounds, first: index, last: index }).collect();
        let mut groups = Vec::with_capacity(2 * leaves.len());
        split(&mut leaves, &mut groups);
        Self { groups }
    }

    /// The highest index whose rectangle holds the point.
    pub(crate) fn last_at(&self, point: Point) -> Option<usize> {
        let rank = |group: &Group| group.bounds.contains(point).then_some(!group.last);
        least(&self.groups, &rank, None).map(|inverted| !inverted)
    }

    /// The index whose rectangle is at the least `distance`, and of several the lowest. That
    /// function takes the gaps across and down, and must grow with both.
    pub(crate) fn nearest(&self, to: Point, distance: fn(u32, u32) -> u64) -> Option<usize> {
        let rank = |&Group { bounds, first, .. }: &Group| {
            let across = to.x.abs_diff(to.x.clamp(bounds.left, bounds.right));
            let down = to.y.abs_diff(to.y.clamp(bounds.top, bounds.bottom));
            Some((distance(across, down), first))
        };
        least(&self.groups, &rank, None).map(|(_, index)| index)
    }
}

/// Appends the tree of `leaves`, halving them along the axis on which their centres spread most.
fn split(leaves: &mut [Group], groups: &mut Vec<Group>) {
    let join = |a: Group, b: Group| Group {
        bounds: a.bounds.union(b.bounds),
        first: a.first.min(b.first),
        last: a.last.max(b.last),
    };
    groups.extend(leaves.iter().copied().reduce(join));
    if leaves.len() < 2 {
        return;
    }
    let centres = leaves.iter().map(|leaf| Rect::at(leaf.bounds.centre()));
    let spread = centres.reduce(Rect::union).unwrap_or_default();
    let half = leaves.len() / 2;
    leaves.select_nth_unstable_by_key(half, |leaf| {
        let Point { x, y } = leaf.bounds.centre();
        (if spread.width() > spread.height() { x } else { y }, leaf.first)
    });
    let (low, high) = leaves.split_at_mut(half);
    split(low, groups);
    split(high, groups);
}

/// The least rank of a leaf of `tree`, or `best` if that is less. No leaf ranks below its group.
fn least<K: Ord + Copy>(
    tree: &[Group],
    rank: &impl Fn(&Group) -> Option<K>,
    best: Option<K>,
) -> Option<K> {
    let Some(bound) = tree.first().and_then(rank) else { return best };
    if best.is_some_and(|best| best <= bound) {
        return best;
    }
    if tree.len() == 1 {
        return Some(bound);
    }
    let low_leaves = tree.len().div_ceil(2) / 2;
    let (mut sooner, mut later) = tree[1..].split_at(2 * low_leaves - 1);
    if rank(&later[0]) < rank(&sooner[0]) {
        std::mem::swap(&mut sooner, &mut later);
    }
    least(later, rank, least(sooner, rank, best))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(3),
            ..Default::default()
        })]

        #[test]
        fn agrees_with_looking_at_each(
            sides in prop::collection::vec([0..20, 0..20, 0..8, 0..8], 0..40),
            x in 0..25,
            y in 0..25,
        ) {
            let all: Vec<_> = sides.iter().map(|&[x, y, w, h]| Rect::new(x, y, x + w, y + h)).collect();
            let point = Point::new(x, y);
            let boxes = Boxes::new(all.iter().copied().enumerate());
            prop_assert_eq!(boxes.last_at(point), all.iter().rposition(|one| one.contains(point)));

            let distance = |across: u32, down: u32| u64::from(across + 8 * down);
            let centres = Boxes::new(all.iter().map(|one| Rect::at(one.centre())).enumerate());
            let nearest = (0..all.len()).min_by_key(|&index| {
                let centre = all[index].centre();
                distance(centre.x.abs_diff(x), centre.y.abs_diff(y))
            });
            prop_assert_eq!(centres.nearest(point, distance), nearest);
        }
    }
}
