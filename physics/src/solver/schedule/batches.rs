//! A list of constraints as batches, which workers solve one colour at a time.

#![expect(unsafe_code)]

use std::ops::Range;

use super::access::{Link, Run, Table};
use super::coloring::Coloring;
use crate::simd::{Indices, LANES, Row};
use crate::solver::masses::Masses;
use crate::tasks::Team;

/// Fewer batches than this are solved before another worker could start on them.
const LEAST_PART: usize = 24;

#[derive(Debug, Default)]
pub(crate) struct Batches {
    coloring: Coloring,
    links: Vec<Link>,
    /// Every link's rows are below this.
    row_count: usize,
    table: Vec<u32>,
}

impl Batches {
    /// Batches constraints, each between two of `row_count` bodies.
    pub(in crate::solver) fn build(
        &mut self,
        rows: &[[u32; 2]],
        row_count: usize,
        masses: Masses<'_>,
    ) {
        let mut table = std::mem::take(&mut self.table);
        table.resize(row_count.min(8 * rows.len()).next_power_of_two(), 0);
        if masses.masses.is_empty() {
            self.build_with(rows.len(), |index| rows[index], |_| false, &mut table);
        } else {
            self.build_with(
                rows.len(),
                |index| rows[index],
                |row| masses.is_fixed(row),
                &mut table,
            );
        }
        self.table = table;
    }

    /// Batches the constraints between `first[i]` and `second[i]`, which can all yield.
    #[inline(always)]
    pub(super) fn build_free(&mut self, first: &[u32], second: &[u32], table: &mut [u32]) {
        self.build_with(first.len(), |index| [first[index], second[index]], |_| false, table);
    }

    /// The sweeps rely on both closures to give the same answer each time.
    #[inline(always)]
    fn build_with(
        &mut self,
        count: usize,
        rows: impl Fn(usize) -> [u32; 2],
        is_fixed: impl Fn(u32) -> bool,
        table: &mut [u32],
    ) {
        self.links.clear();
        let changed_rows = |index| {
            let [a, b] = rows(index);
            [if is_fixed(a) { b } else { a }, if is_fixed(b) { a } else { b }]
        };
        self.coloring.color(count, changed_rows, table);

        let mut last_rows = [0; LANES];
        self.links.reserve(self.coloring.lanes.len());
        for lanes in &self.coloring.lanes {
            let mut sides = [Indices::default(); 2];
            for lane in 0..LANES {
                [sides[0][lane], sides[1][lane]] = rows(lanes[lane] as usize);
            }
            for lane in 0..LANES {
                last_rows[lane] = sides[0][lane].max(sides[1][lane]).max(last_rows[lane]);
            }
            self.links.push(Link::new(sides, &is_fixed));
        }
        self.row_count = last_rows.into_iter().fold(0, u32::max) as usize + 1;
        assert!(self.row_count <= Link::MAX_ROWS, "too many awake bodies");
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.links.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.links.is_empty()
    }

    /// The constraint in each lane of each batch. A short batch repeats its first.
    #[inline]
    pub fn lanes(&self) -> &[Indices] {
        &self.coloring.lanes
    }

    #[inline]
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// Fills `seats` with a lane of each of the `count` constraints, counting through all batches.
    pub fn find_seats(&self, count: usize, seats: &mut Vec<u32>) {
        seats.resize(count, 0);
        for (seat, &constraint) in (0..).zip(self.lanes().as_flattened()) {
            seats[constraint as usize] = seat;
        }
    }

    /// Cuts all the batches into stages, and those into ranges that workers can solve at once. Work
    /// that follows these cuts finds a sweep's data in the right worker's cache.
    pub fn stages(
        &self,
        team: &Team,
    ) -> impl Iterator<Item = impl Iterator<Item = Range<usize>> + use<>> {
        let part_len = |color: &Range<usize>| team.part_len(color.len(), LEAST_PART);
        let shared = self.coloring.colors().filter(move |color| part_len(color) < color.len());
        let mut done = 0;
        let stages = shared.chain(std::iter::once(self.len()..self.len())).flat_map(move |color| {
            let alone = std::mem::replace(&mut done, color.end)..color.start;
            [(alone.len(), alone), (part_len(&color), color)]
        });
        stages.filter(|(_, stage)| !stage.is_empty()).map(|(len, Range { start, end })| {
            (start..end).step_by(len).map(move |start| start..end.min(start + len))
        })
    }

    /// Has `solve` pass over every batch, with the result of doing so in order. `take` hands out the
    /// caller's data for the next so many batches.
    pub fn sweep<D: Send>(
        &self,
        team: &Team,
        rows: [&mut [Row]; 2],
        mut take: impl FnMut(usize) -> D,
        solve: impl Fn(D, Run<'_>) + Sync,
    ) {
        debug_assert!(
            team.part_count() == 1
                || self.stages(team).all(|parts| are_apart(parts.map(|it| &self.links[it])))
        );
        let table = Table::new(rows);
        for parts in self.stages(team) {
            team.each(parts.map(|part| (take(part.len()), &self.links[part])), |(data, links)| {
                // SAFETY: `row_count` was measured from the links. A stage of several parts is one
                // colour, in which no body that can be written appears twice.
                solve(data, unsafe { table.run(links, self.row_count) });
            });
        }
    }

    /// # Safety
    /// While the run lives, no other may change a body of these batches.
    pub(super) unsafe fn run<'a>(&'a self, table: &Table<'a>) -> Run<'a> {
        // SAFETY: `row_count` was measured from the links, and the caller promises the rest.
        unsafe { table.run(&self.links, self.row_count) }
    }
}

/// Whether no row is changed by two of the groups.
pub(super) fn are_apart<'a>(groups: impl Iterator<Item = &'a [Link]>) -> bool {
    let mut owners = Vec::new();
    groups.enumerate().all(|(group, links)| {
        links.iter().flat_map(Link::changed_rows).all(|row| {
            owners.resize(owners.len().max(row as usize + 1), None);
            *owners[row as usize].get_or_insert(group) == group
        })
    })
}
