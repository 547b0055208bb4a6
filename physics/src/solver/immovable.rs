//! Solves the contacts in which neither body may move the other.
//!
//! Each body gets a constraint of its own, in which the other counts as a wall that may move away
//! but never closer. Their overlap is divided by how hard each is pressing, so a body that only
//! stands there is not pushed out. Impulses are changes of velocity at the centre of mass.

use glam::Vec2;

use super::bodies::SolverBodies;
use super::hits::{ContactSite, hit_event};
use super::modification::STAND_ACCELERATION;
use super::rows::{self, Impact, Spring};
use super::schedule::{Access, Part, Schedule, used_lanes};
use super::{Pass, Stage, StepParams};
use crate::contact::{ContactGraph, PairId, PairImpulse};
use crate::math;
use crate::model::{HitEvent, Model};
use crate::simd::*;
use crate::tasks::Workers;

/// Where a contact's impulses are kept between steps.
#[derive(Clone, Copy, Debug)]
pub(super) enum Source {
    DiscPair(PairId),
    DiscShape(u32),
    Manifold(u32),
}

/// A contact whose push rule is [`Push::Block`](crate::Push::Block).
#[derive(Clone, Copy, Debug)]
pub(super) struct ImmovableContact {
    pub source: Source,
    /// The shapes are in the order of `impulses`.
    pub site: ContactSite,
    pub separation: f32,
    pub impulses: [f32; 2],
}

impl ImmovableContact {
    /// Whether it bears more than the deepest crowd's load, and neither body has been able to make room.
    fn is_jammed(&self, max_load: f32) -> bool {
        let [a, b] = self.impulses;
        a + b > max_load && math::min(a, b) > 0.25 * max_load
    }
}

/// One body's constraint.
#[derive(Clone, Copy, Debug, Default)]
struct OneSided {
    /// Away from the other body, less any locked axis.
    away: Vec2Lanes,
    separation: Lanes,
    impulse: Lanes,
}

#[derive(Clone, Copy, Debug, Default)]
struct ImmovableBatch {
    sides: [OneSided; 2],
    impact: Impact,
}

#[derive(Debug, Default)]
pub(super) struct ImmovableSolver {
    /// Filled by the solver of each kind of contact, as it applies the push rules.
    pub contacts: Vec<ImmovableContact>,
    body_indices: Vec<[u32; 2]>,
    /// The bodies of the [jammed](ImmovableContact::is_jammed) contacts, sorted.
    trapped: Vec<u32>,
    schedule: Schedule,
    batches: Vec<ImmovableBatch>,
}

impl ImmovableSolver {
    pub fn prepare(
        &mut self,
        workers: &Workers,
        params: &StepParams,
        model: &Model,
        bodies: &SolverBodies,
    ) {
        let Self { contacts, body_indices, trapped, schedule, batches } = self;
        let index_of = |shape| bodies.index_of(model.shapes.info[shape].body, &model.bodies);
        workers.fill(body_indices, contacts.len(), |at| contacts[at].site.shapes.map(index_of));
        schedule.build(body_indices, bodies.linear.len(), bodies.masses());
        let max_load = STAND_ACCELERATION * model.settings.length_scale * params.h;
        let warm_start_scale = params.warm_start_scale;
        let jammed = contacts
            .iter()
            .zip(&*body_indices)
            .filter(|it| it.0.is_jammed(max_load / warm_start_scale));
        trapped.clear();
        trapped.extend(jammed.flat_map(|it| it.1));
        trapped.sort_unstable();
        // All of a trapped body's neighbours make room, or the outer units of a heap would wall in the rest.
        let max_load = |body| if trapped.binary_search(&body).is_ok() { 0.0 } else { max_load };
        workers.fill(batches, schedule.len(), |index| {
            let mut batch = ImmovableBatch::default();
            for (lane, at) in schedule.lanes()[index].map(|at| at as usize).into_iter().enumerate()
            {
                batch.set(
                    lane,
                    &contacts[at],
                    body_indices[at],
                    bodies,
                    (warm_start_scale, body_indices[at].map(max_load)),
                );
            }
            batch
        });
    }

    /// Keeps the impulses for the next step, and reports the hits.
    pub fn store(&self, model: &Model, graph: &mut ContactGraph, hits: &mut Vec<HitEvent>) {
        for (batch, lanes) in self.batches.iter().zip(self.schedule.lanes()) {
            for (lane, &index) in lanes[..used_lanes(lanes)].iter().enumerate() {
                let contact = &self.contacts[index as usize];
                let impulses = batch.sides.each_ref().map(|side| side.impulse.0[lane]);
                match contact.source {
                    Source::DiscPair(pair) => {
                        *graph.contacts.disc_pairs.impulse_mut(pair) =
                            PairImpulse::of_immovable(impulses);
                    }
                    Source::DiscShape(index) => {
                        graph.contacts.disc_shapes.contacts[index as usize].impulses.immovable =
                            impulses;
                    }
                    Source::Manifold(index) => {
                        graph.contacts.manifolds.records[index].immovable_impulses = impulses;
                    }
                }
                hits.extend(hit_event(std::slice::from_ref(&batch.impact), lane, model, |_| {
                    contact.site
                }));
            }
        }
    }
}

impl Stage for ImmovableSolver {
    fn solve(
        &mut self,
        workers: &Workers,
        pass: Pass,
        params: &StepParams,
        bodies: &mut SolverBodies,
    ) {
        let StepParams { level, inverse_h, fixed_spring: spring, .. } = *params;
        let mut left = &mut self.batches[..];
        let take = |len| left.split_off_mut(..len).unwrap_or_default();
        self.schedule.solve(workers, bodies.states(), take, |batches, run| {
            dispatch!(level, simd => for (batch, access) in batches.iter_mut().zip(run) {
                batch.solve(simd, access, pass, &spring, inverse_h);
            });
        });
    }
}

impl ImmovableBatch {
    fn set(
        &mut self,
        lane: usize,
        contact: &ImmovableContact,
        body_indices: [u32; 2],
        bodies: &SolverBodies,
        (warm_start_scale, max_loads): (f32, [f32; 2]),
    ) {
        let away = [-contact.site.normal, contact.site.normal];
        let speeds = [0, 1].map(|own| {
            let Quad([x, y, ..]) = bodies.linear[body_indices[own] as usize];
            Vec2::new(x, y).dot(away[own])
        });
        let impulses = contact.impulses.map(|impulse| math::max(impulse, 0.0) * warm_start_scale);
        // A spring's depth is proportional to its load, so the loads tell how much of the overlap
        // each body caused. The part of a load that is above the body's limit is charged to the other,
        // which then makes room.
        let pressing = [0, 1].map(|own| {
            let excess = math::max(impulses[1 - own] - max_loads[1 - own], 0.0);
            impulses[own] + math::max(-speeds[own], 0.0) + excess
        });
        let total = pressing[0] + pressing[1];
        self.impact.initial_speed.0[lane] = speeds[0] + speeds[1];

        for (own, side) in self.sides.iter_mut().enumerate() {
            let share = if total > 1e-6 { pressing[own] / total } else { 0.5 };
            let yields = bodies.inverse_mass(body_indices[own]).cmpgt(Vec2::ZERO);
            side.away.set(lane, Vec2::select(yields, away[own], Vec2::ZERO));
            side.separation.0[lane] = share * contact.separation;
            side.impulse.0[lane] = impulses[own];
        }
    }

    /// The other body's motion counts only where it opens the gap.
    #[inline(always)]
    fn solve<S: Simd>(
        &mut self,
        simd: S,
        access: Access<'_>,
        pass: Pass,
        spring: &Spring,
        inverse_h: f32,
    ) {
        let bodies = [access.load(simd, Part::Linear, 0), access.load(simd, Part::Linear, 1)];
        let retreats = [
            self.sides[0].retreat(bodies[0].columns()),
            self.sides[1].retreat(bodies[1].columns()),
        ];
        for (own, side) in self.sides.iter_mut().enumerate() {
            let ((own_speed, own_shift), (other_speed, other_shift)) =
                (retreats[own], retreats[1 - own]);
            let speed = own_speed + max(other_speed, 0.0);
            let separation = side.separation.load(simd) + own_shift + max(other_shift, 0.0);
            let (old, mass) = (side.impulse.load(simd), f32x8::splat(simd, 1.0));
            let (new, change);
            if pass == Pass::WarmStart {
                (new, change) = (old, old);
            } else if pass == Pass::Biased {
                change = spring.biased(old, mass, speed, separation);
                new = old + change;
            } else {
                change = rows::relax(old, mass, speed, separation, inverse_h);
                new = old + change;
                self.impact.note(old, new);
            }
            side.impulse.store(new);
            let Vec2x8 { x, y } = side.away.load(simd) * change;
            access.store(Part::Linear, own, bodies[own] + QuadLanes::from_two_columns(x, y));
        }
    }
}

impl OneSided {
    /// How fast the body is moving away from the other, and how far it has in this step.
    #[inline(always)]
    fn retreat<S: Simd>(&self, [x, y, dx, dy]: [f32x8<S>; 4]) -> (f32x8<S>, f32x8<S>) {
        let away = self.away.load(x.simd);
        (Vec2x8 { x, y }.dot(away), Vec2x8 { x: dx, y: dy }.dot(away))
    }
}
