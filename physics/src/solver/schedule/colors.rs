//! Batches in colours, which workers solve one colour at a time.

#![expect(unsafe_code)]

use std::ops::{Deref, Range};

use super::access::{Run, Table};
use super::batches::{Batches, are_apart};
use crate::simd::{LANES, Quad};
use crate::solver::masses::Masses;
use crate::tasks::Workers;

/// Fewer batches than this are solved before another worker could start on them.
const LEAST_PART: usize = 24;

#[derive(Debug, Default)]
pub(crate) struct Schedule {
    batches: Batches,
    places: Vec<u32>,
    /// What the batches follow from: the length of the colouring's table, and the constraints' rows,
    /// with the top bit set in those that are fixed.
    built_for: (usize, Vec<u32>),
    table: Vec<u32>,
}

impl Deref for Schedule {
    type Target = Batches;

    #[inline]
    fn deref(&self) -> &Batches {
        &self.batches
    }
}

impl Schedule {
    /// Batches the constraints between some `rows`. `body_count` only sizes a table.
    pub(in crate::solver) fn build(
        &mut self,
        rows: &[[u32; 2]],
        body_count: usize,
        masses: Masses<'_>,
    ) {
        let table_len = body_count.min(8 * rows.len()).next_power_of_two();
        if masses.are_all_dynamic() {
            self.build_with(rows, |_| false, table_len);
        } else {
            self.build_with(rows, |row| masses.is_fixed(row), table_len);
        }
    }

    #[inline(always)]
    fn build_with(&mut self, rows: &[[u32; 2]], is_fixed: impl Fn(u32) -> bool, table_len: usize) {
        // In a stack or a machine they seldom change.
        let bodies = rows.as_flattened().iter().map(|&row| row | u32::from(is_fixed(row)) << 31);
        let (old_table_len, old_bodies) = &mut self.built_for;
        if (*old_table_len, old_bodies.len()) == (table_len, bodies.len())
            && bodies.clone().zip(&*old_bodies).fold(0, |bits, (new, old)| bits | new ^ old) == 0
        {
            return;
        }
        *old_table_len = table_len;
        old_bodies.clear();
        old_bodies.extend(bodies);
        self.table.clear();
        self.table.resize(table_len, 0);
        self.batches.color(rows, is_fixed, &mut self.table);

        self.places.resize(rows.len(), 0);
        for (first, &lanes) in (0..).step_by(LANES).zip(self.batches.lanes()) {
            for (place, constraint) in (first..).zip(lanes) {
                self.places[constraint as usize] = place;
            }
        }
    }

    /// A lane of each constraint, counting through all batches.
    #[inline]
    pub fn places(&self) -> &[u32] {
        &self.places
    }

    /// Cuts all the batches into stages, and those into ranges that workers can solve at once. Work
    /// that follows these cuts finds a sweep's data in the right worker's cache.
    pub fn stages(
        &self,
        workers: &Workers,
    ) -> impl Iterator<Item = impl Iterator<Item = Range<usize>> + use<>> {
        let part_len = |color: &Range<usize>| workers.part_len(color.len(), LEAST_PART);
        let shared = self.colors().filter(move |color| part_len(color) < color.len());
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
    pub fn solve<D: Send>(
        &self,
        workers: &Workers,
        rows: [&mut [Quad]; 2],
        mut take: impl FnMut(usize) -> D,
        solve: impl Fn(D, Run<'_>) + Sync,
    ) {
        debug_assert!(
            workers.part_count() == 1
                || self.stages(workers).all(|parts| are_apart(parts.map(|it| &self.indices()[it])))
        );
        let table = Table::new(rows);
        for parts in self.stages(workers) {
            workers.each(parts.map(|part| (take(part.len()), part)), |(data, part)| {
                // SAFETY: a stage of several parts is one colour, in which no body that can be written
                // appears twice.
                solve(data, unsafe { self.run(part, &table) });
            });
        }
    }
}
