//! The soft-step solver, after Erin Catto's in Box2D.
//!
//! Contacts are found once per step. Each sub-step then solves them once as stiff springs, moves
//! the bodies, and solves them once more without the springs, which takes back the speed that
//! pushing apart added. Discs and other bodies share the loop, so they push each other both ways.

mod bodies;
mod bounce;
mod contacts;
mod finish;
mod forcing;
mod hits;
mod immovable;
mod integrate;
mod joints;
mod load;
mod masses;
mod modification;
mod motors;
mod near_miss;
mod pairs;
mod params;
mod pinches;
mod rows;
mod schedule;
mod sides;
mod softness;
mod solved_points;
mod stage;
mod travel;

use crate::contact::{ContactGraph, Context, DiscContactFlags, PerKind};
use crate::id::BodyId;
use crate::math::both;
use crate::model::{EventBuffers, Model};
use crate::simd::dispatch;
use crate::tasks::Workers;
use bodies::SolverBodies;
pub(crate) use bounce::MIN_RESTITUTION_TO_PASS_ON;
use bounce::{BounceSolver, Bouncy};
use contacts::ContactSolver;
use immovable::ImmovableSolver;
use joints::JointSolver;
use motors::MotorSolver;
use pairs::{PairSolver, WallSolver};
pub(crate) use params::StepParams;
use pinches::Pinches;
use stage::{Pass, Stage};

/// Warm starting a batch of pairs takes about as long as a loop over this many bodies.
const BODIES_PER_BATCH: usize = 32;

/// The solver's working memory. No result depends on what an earlier step left in it.
#[derive(Debug, Default)]
pub(crate) struct Solver {
    bodies: SolverBodies,
    joints: JointSolver,
    motors: MotorSolver,
    pairs: PairSolver,
    immovable: ImmovableSolver,
    pinches: Pinches,
    /// The contacts between a disc and another shape, apart from those in `walls`.
    disc_shapes: ContactSolver,
    manifolds: ContactSolver,
    walls: WallSolver,
    bounces: BounceSolver,
}

impl Solver {
    /// Copies the awake bodies, and packs the constraints into batches of eight.
    pub fn prepare(
        &mut self,
        workers: &Workers,
        params: &StepParams,
        model: &mut Model,
        graph: &ContactGraph,
    ) {
        self.bodies.load(workers, params, model, &graph.broad_phase.discs);
        self.joints.prepare(workers, params, model, &mut self.bodies);
        self.motors.prepare(workers, params, model, &graph.broad_phase.discs, &mut self.bodies);
        self.prepare_contacts(workers, params, model, graph);
        if !self.has_two_body_contacts() {
            self.bodies.note_no_contacts();
        }
    }

    fn prepare_contacts(
        &mut self,
        workers: &Workers,
        params: &StepParams,
        model: &Model,
        graph: &ContactGraph,
    ) {
        self.pinches.find(model, graph);
        let (bodies, pinches, context) = (&self.bodies, &self.pinches, graph.context(model));
        let index_of = |body| bodies.index_of(body, &model.bodies);
        let immovable = &mut self.immovable.contacts;
        immovable.clear();
        self.pairs.prepare(
            workers,
            params,
            (model, graph),
            (bodies, &self.motors.targets),
            immovable,
        );

        let contacts = &graph.contacts.disc_shapes.contacts[..];
        self.walls.prepare(workers, params, (context, contacts), bodies);
        let len = workers.part_len(contacts.len(), 1024);
        let touching = contacts.chunks(len).enumerate().map(|(part, contacts)| {
            let numbered = ((part * len) as u32..).zip(contacts);
            let others = numbered.filter(|(_, it)| !it.flags.contains(DiscContactFlags::WALL));
            others.map(|(index, it)| (index, [index_of(it.body), it.disc]))
        });
        self.disc_shapes.select(workers, touching, bodies);
        self.disc_shapes.prepare(
            workers,
            params,
            (context, contacts),
            (bodies, pinches),
            immovable,
        );

        let manifolds = &graph.contacts.manifolds;
        let touching = manifolds
            .to_solve()
            .map(|part| part.iter().map(|&(contact, pair)| (contact, both(pair, index_of))));
        self.manifolds.select(workers, touching, bodies);
        let records = manifolds.records.as_slice();
        self.manifolds.prepare(workers, params, (context, records), (bodies, pinches), immovable);

        self.immovable.prepare(workers, params, model, bodies);
    }

    fn has_two_body_contacts(&self) -> bool {
        !(self.disc_shapes.is_empty() && self.manifolds.is_empty())
    }

    /// Runs the sub-steps, and then applies restitution.
    pub fn solve(&mut self, workers: &Workers, params: &StepParams, context: Context<'_>) {
        let StepParams { level, h, speed_limit, .. } = *params;
        let is_dense = self.is_dense();
        for sub_step in 0..params.sub_steps {
            // From the second sub-step on, warm starting would give each body just what its
            // contacts gave it in the sub-step before. So each body adds that change of velocity
            // again as it is integrated, in place of a pass over the contacts.
            let warm_starts_by_body = sub_step > 0 && is_dense;
            if self.bodies.are_forced || is_dense {
                workers.each(self.bodies.ranges(workers), |mut range| {
                    dispatch!(level, simd => range.integrate_velocities(simd, warm_starts_by_body));
                });
            }
            if warm_starts_by_body {
                self.joints.solve(workers, Pass::WarmStart, params, &mut self.bodies);
            } else {
                self.run_pass(workers, Pass::WarmStart, params);
            }
            self.run_pass(workers, Pass::Biased, params);
            workers.each(self.bodies.ranges(workers), |mut range| {
                dispatch!(level, simd => range.integrate_positions(simd, h, speed_limit));
            });
            self.run_pass(workers, Pass::Relax, params);
        }
        self.bounce(params, context);
    }

    fn bounce(&mut self, params: &StepParams, context: Context<'_>) {
        let Self { bodies, joints, pairs, disc_shapes, manifolds, walls, bounces, .. } = self;
        let mut kinds: [&mut dyn Bouncy; _] = [
            pairs,
            &mut disc_shapes.dynamic,
            &mut manifolds.dynamic,
            &mut manifolds.fixed,
            &mut disc_shapes.fixed,
            walls,
        ];
        bounces.run(&mut kinds, (context, joints), params, bodies);
    }

    /// Whether warm starting by a pass over the constraints may cost more than by a loop over the
    /// bodies. Each immovable contact is also in the batches of its own kind, and so is counted.
    fn is_dense(&self) -> bool {
        let has_only_pairs =
            self.joints.is_empty() && self.motors.is_empty() && !self.has_two_body_contacts();
        let batch_count = self.pairs.batch_count() + self.walls.batch_count();
        !has_only_pairs || BODIES_PER_BATCH * batch_count > self.bodies.linear.len()
    }

    fn run_pass(&mut self, workers: &Workers, pass: Pass, params: &StepParams) {
        let Self {
            bodies, joints, motors, pairs, immovable, disc_shapes, manifolds, walls, ..
        } = self;
        // The stage that is solved last is satisfied best. So joints follow the contacts between
        // dynamic bodies, and the contacts with static and kinematic bodies follow all.
        let stages: [&mut dyn Stage; _] = [
            motors,
            pairs,
            immovable,
            &mut disc_shapes.dynamic,
            &mut manifolds.dynamic,
            joints,
            &mut manifolds.fixed,
            &mut disc_shapes.fixed,
            walls,
        ];
        for stage in stages {
            stage.solve(workers, pass, params, bodies);
        }
    }

    /// Reports the hits, and keeps the impulses for the next step.
    pub fn store(
        &mut self,
        workers: &Workers,
        model: &mut Model,
        graph: &mut ContactGraph,
        events: &mut EventBuffers,
    ) {
        self.joints.store(workers, &mut model.joints, &mut events.joints);
        self.motors.store(workers, &mut model.drives, &self.bodies);
        let (context, hits) =
            (Context { model, broad_phase: &graph.broad_phase }, &mut events.hits);
        let PerKind { manifolds, disc_shapes, disc_pairs } = &mut graph.contacts;
        self.pairs.store(workers, disc_pairs);
        self.pairs.report_hits(workers, model, &graph.broad_phase.discs, hits);
        self.walls.store(workers, &mut disc_shapes.contacts, &self.bodies);
        self.walls.report_hits(workers, (context, &disc_shapes.contacts), hits);
        self.disc_shapes.store(workers, context, &mut disc_shapes.contacts, hits);
        self.manifolds.store(
            workers,
            context,
            manifolds.records.slice_for(&manifolds.active),
            hits,
        );
        self.immovable.store(model, graph, hits);
        events.hits.sort_unstable_by_key(|hit| (hit.shape_a, hit.shape_b));
    }

    /// Slows each body with avoidance that is over its motor's speed limit to `limit(body)`.
    pub fn limit_speeds(&mut self, workers: &Workers, limit: impl Fn(BodyId) -> f32 + Sync) {
        self.motors.limit_speeds(workers, &mut self.bodies, limit);
    }

    /// Writes the new poses and velocities to the bodies. Returns the longest that one has rested.
    pub fn move_bodies(
        &self,
        workers: &Workers,
        params: &StepParams,
        model: &mut Model,
        graph: &mut ContactGraph,
    ) -> f32 {
        let has_contacts = self.has_two_body_contacts();
        finish::move_bodies(
            workers,
            params,
            &self.bodies,
            has_contacts,
            model,
            &mut graph.broad_phase.discs,
        )
    }
}
