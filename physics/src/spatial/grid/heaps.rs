//! Groups the circles of crowded cells by kind, so that a search for pairs can skip those that its
//! filter refuses.
//!
//! Circles that pass through each other can share one cell in any number, and for good. A test of each
//! against each would take quadratic time, and a cap on the tests would lose the pairs that do touch.

use std::ops::Range;

use super::Grid;

/// A cell is looked at if it has circles this far apart in the grid's order.
const MIN_SPAN: usize = 32;

/// A crowded cell.
#[derive(Debug)]
pub(super) struct Heap {
    pub circles: Range<usize>,
    /// Its range of [`Heaps::groups`].
    groups: Range<usize>,
}

/// The crowded cells of a grid.
#[derive(Debug, Default)]
pub(crate) struct Heaps {
    heaps: Vec<Heap>,
    /// Each heap's circles of one kind, as a range of `members`.
    groups: Vec<Range<usize>>,
    /// The heaps' circles, by heap, kind and index.
    members: Vec<u32>,
}

impl Heaps {
    /// Finds the heaps of a freshly sorted grid. The filter must treat circles of one `kind` alike.
    pub fn find<T: Copy + Default, K: Ord>(&mut self, grid: &Grid<T>, kind: impl Fn(u32) -> K) {
        self.heaps.clear();
        self.groups.clear();
        self.members.clear();
        let (circles, mut probe) = (&grid.circles, 0);
        while probe + MIN_SPAN < grid.len() {
            let is_outside = |&index: &usize| circles.key(index) != circles.key(probe);
            if is_outside(&(probe + MIN_SPAN)) {
                probe += MIN_SPAN;
                continue;
            }
            let start = (0..probe).rfind(is_outside).map_or(0, |before| before + 1);
            probe = (probe..grid.len()).find(is_outside).unwrap_or(grid.len());
            self.add(start..probe, &kind);
        }
    }

    fn add<K: Ord>(&mut self, circles: Range<usize>, kind: impl Fn(u32) -> K) {
        let (mut start, first_group) = (self.members.len(), self.groups.len());
        self.members.extend(circles.start as u32..circles.end as u32);
        let members = &mut self.members[start..];
        members.sort_unstable_by_key(|&index| (kind(index), index));
        for group in members.chunk_by(|&a, &b| kind(a) == kind(b)) {
            self.groups.push(start..start + group.len());
            start += group.len();
        }
        self.heaps.push(Heap { circles, groups: first_group..self.groups.len() });
    }

    /// The heap that holds the circle at `index`.
    #[inline]
    pub(super) fn holding(&self, index: usize) -> Option<&Heap> {
        let heap = self.heaps.get(self.heaps.partition_point(|it| it.circles.end <= index));
        heap.filter(|it| it.circles.start <= index)
    }

    /// The circles of `heap` from index `start` on, without the kinds of which `allows` refuses one.
    pub(super) fn allowed<'a>(
        &'a self,
        heap: &Heap,
        start: usize,
        allows: impl Fn(u32) -> bool + 'a,
    ) -> impl Iterator<Item = u32> + 'a {
        let groups = self.groups[heap.groups.clone()].iter().map(|it| &self.members[it.clone()]);
        let groups = groups.filter(move |members| allows(members[0]));
        groups.flat_map(move |it| &it[it.partition_point(|&at| (at as usize) < start)..]).copied()
    }
}
