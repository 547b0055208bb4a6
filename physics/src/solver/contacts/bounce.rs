//! Describes the two-body contacts to the solver of bounces.

use super::batch::{BatchImpacts, ContactBatch, Rows};
use super::group::Group;
use crate::simd::set_lanes;
use crate::solver::bodies::SolverBodies;
use crate::solver::bounce::{BouncePoint, Bouncy, FrictionWork, Place, Selection};
use crate::solver::schedule::used_lanes;

impl Bouncy for Group {
    fn list(&self, selection: Selection, _: &SolverBodies, points: &mut Vec<BouncePoint>) {
        for (index, batch) in self.batches.iter().enumerate().filter(|(_, it)| it.is_bouncy) {
            let (indices, lanes) = (&self.schedule.indices()[index], &self.schedule.lanes()[index]);
            let impacts = &self.impacts[index];
            for (point, impact) in (0..).zip(&impacts.normal[..batch.point_count]) {
                let selected = selection.lanes(impact, &batch.restitution);
                if selected == 0 {
                    continue;
                }
                let selected = set_lanes(selected)
                    .filter(|&lane| batch.has_touched(impacts, point.into(), lane, selection.slop));
                points.extend(selected.take_while(|&lane| lane < used_lanes(lanes)).map(|lane| {
                    let place = Place { strip: 0, batch: index as u32, lane: lane as u8, point };
                    batch.bounce_point(
                        impacts,
                        place,
                        [0, 1].map(|side| indices.bodies(side)[lane]),
                    )
                }));
            }
        }
    }

    fn forget_impact(&mut self, Place { batch, lane, point, .. }: Place) {
        let (batch, point) = (batch as usize, usize::from(point));
        let impulses = &mut self.batches[batch].normal_rows.impulses[point];
        self.impacts[batch].normal[point].forget(lane.into(), impulses);
    }
}

impl ContactBatch {
    /// Whether a point's gap closed, or that of the other point of a face that lies flat. The sub-steps
    /// may stop a face by one point alone, and a bounce off that would spin it.
    fn has_touched(&self, impacts: &BatchImpacts, point: usize, lane: usize, slop: f32) -> bool {
        let carried = |point: usize| impacts.normal[point].peak_impulse.0[lane] > 0.0;
        let gap = |point: usize| {
            let [a, b] = &self.tangent_rows.levers[point];
            self.base_separations[point].0[lane] + (a.0[lane] - b.0[lane])
        };
        let has_two = self.point_count == 2 && self.normal_rows.masses[1].0[lane] > 0.0;
        carried(point) || has_two && carried(1 - point) && (gap(0) - gap(1)).abs() < slop
    }

    fn bounce_point(&self, impacts: &BatchImpacts, place: Place, bodies: [u32; 2]) -> BouncePoint {
        let (lane, point) = (usize::from(place.lane), usize::from(place.point));
        let (impact, sliding) = (&impacts.normal[point], &impacts.sliding[point]);
        let levers = |rows: &Rows| rows.levers[point].each_ref().map(|it| it.0[lane]);
        BouncePoint {
            place,
            bodies,
            normal: self.normal.get(lane),
            levers: levers(&self.normal_rows),
            inverse_masses: self.sides.each_ref().map(|side| side.inverse_mass.get(lane)),
            inverse_inertias: self.sides.each_ref().map(|side| side.inverse_inertia.0[lane]),
            restitution: self.restitution.0[lane],
            initial_speed: impact.initial_speed.0[lane],
            initial_impulse: impact.initial_impulse.0[lane],
            total_impulse: impact.total_impulse.0[lane],
            friction: FrictionWork {
                levers: levers(&self.tangent_rows),
                initial_speed: sliding.initial_speed.0[lane],
                tangent_speed: self.tangent_speed.0[lane],
                total_impulse: sliding.total_impulse.0[lane],
            },
            ..BouncePoint::default()
        }
    }
}
