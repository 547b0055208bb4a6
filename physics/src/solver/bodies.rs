//! The solver's copy of the awake bodies.
//!
//! It holds velocities and this step's displacement, never positions, so that it keeps its
//! precision far from the origin. Discs come first, in grid order; then the ground, which stands
//! for every static body and every empty lane; then the other bodies.

use glam::Vec2;

use super::StepParams;
use crate::contact::Disc;
use crate::id::BodyId;
use crate::math::clamp;
use crate::model::{Bodies, BodyDef, BodyFlags, Model, Motion, Settings};
use crate::simd::{LANES, Lanes, Row, Vec2Lanes};
use crate::spatial::Grid;

/// A body may turn by this many radians in a step, unless it allows fast rotation.
const MAX_TURN: f32 = std::f32::consts::FRAC_PI_4;

/// What gravity, forces and damping do to eight bodies' velocities in a sub-step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LinearForcing {
    pub gain: Vec2Lanes,
    /// The factor that damping leaves.
    pub keep: Lanes,
    /// The velocity before the constraints of the current sub-step.
    pub unconstrained: Vec2Lanes,
}

/// The same for spin.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct AngularForcing {
    pub gain: Lanes,
    pub keep: Lanes,
    pub unconstrained: Lanes,
    pub max_spin: Lanes,
}

/// A body as a constraint sees it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Handle {
    pub linear: u32,
    pub angular: u32,
    /// Per axis, as one may be locked.
    pub inverse_mass: Vec2,
    pub inverse_inertia: f32,
    pub is_dynamic: bool,
}

#[derive(Debug, Default)]
pub(super) struct SolverBodies {
    /// Velocity and displacement.
    pub linear: Vec<Row>,
    /// Spin, then the cosine and sine of the turn so far. It starts at the ground, whose row the
    /// discs share.
    pub angular: Vec<Row>,
    /// Each disc's centre, radius and inverse mass, up to the ground.
    pub discs: Vec<Row>,
    pub linear_forcing: Vec<LinearForcing>,
    pub angular_forcing: Vec<AngularForcing>,
    /// False if only constraints can change a velocity.
    pub are_forced: bool,
    /// The ground's row in `linear`.
    pub ground: u32,
}

impl SolverBodies {
    pub fn load(&mut self, params: &StepParams, model: &Model, grid: &Grid<Disc>) {
        let ground = grid.len().next_multiple_of(LANES);
        let others = (1 + model.bodies.awake.len()).next_multiple_of(LANES);
        self.ground = ground as u32;
        self.are_forced = false;
        self.linear.resize(ground + others, Row::default());
        self.linear[grid.len()..].fill(Row::default());
        self.linear_forcing.clear();
        self.linear_forcing.resize(self.linear.len() / LANES, LinearForcing::UNFORCED);
        self.load_discs(params.h, model, grid);
        self.load_others(params, model, others);
    }

    fn load_discs(&mut self, h: f32, Model { settings, bodies, .. }: &Model, grid: &Grid<Disc>) {
        self.discs.resize(self.ground as usize + 1, Row::default());
        self.discs[self.ground as usize] = Row::default();
        let has_gravity = settings.gravity != Vec2::ZERO;
        let rows = self.linear.iter_mut().zip(&mut self.discs);
        let discs = grid.items().iter().zip(grid.radii());
        for (index, ((linear, row), (disc, &radius))) in rows.zip(discs).enumerate() {
            let motion = &bodies.motion[disc.body];
            *linear = Row([motion.velocity.x, motion.velocity.y, 0.0, 0.0]);
            *row = Row([motion.center.x, motion.center.y, radius, motion.inverse_mass]);
            if has_gravity | motion.is_forced() {
                self.linear_forcing[index / LANES].set(index % LANES, motion, settings, h);
                self.are_forced = true;
            }
        }
    }

    fn load_others(&mut self, params: &StepParams, model: &Model, rows: usize) {
        let Model { settings, bodies, .. } = model;
        self.angular.clear();
        self.angular.resize(rows, Row([0.0, 1.0, 0.0, 0.0]));
        self.angular_forcing.clear();
        self.angular_forcing.resize(rows / LANES, AngularForcing::default());
        self.are_forced |= !bodies.awake.is_empty();

        for (angular, &body) in (1..).zip(&bodies.awake) {
            let (motion, frame) = (&bodies.motion[body], &bodies.frame[body]);
            let (linear, lane) = (self.ground as usize + angular, angular % LANES);
            self.linear[linear] = Row([motion.velocity.x, motion.velocity.y, 0.0, 0.0]);
            self.angular[angular].0[0] = frame.angular_velocity;

            let forcing = &mut self.angular_forcing[angular / LANES];
            let is_fast = motion.is(BodyFlags::FAST_ROTATION);
            forcing.max_spin.0[lane] =
                if is_fast { BodyDef::MAX_SPIN } else { MAX_TURN / params.dt };
            forcing.keep.0[lane] = 1.0;
            if motion.is(BodyFlags::DYNAMIC) {
                let gain = params.h * frame.torque * frame.inverse_inertia;
                forcing.gain.0[lane] = clamp(gain, -BodyDef::MAX_SPIN, BodyDef::MAX_SPIN);
                forcing.keep.0[lane] = damping_factor(frame.angular_damping, params.h);
                self.linear_forcing[linear / LANES].set(lane, motion, settings, params.h);
            }
        }
    }

    /// A body that is awake or static.
    #[inline]
    pub fn handle(&self, body: BodyId, bodies: &Bodies) -> Handle {
        let motion = &bodies.motion[body];
        let inverse_mass = motion.unlocked(Vec2::splat(motion.inverse_mass));
        let is_dynamic = motion.is(BodyFlags::DYNAMIC);
        if motion.is(BodyFlags::DISC) {
            Handle { linear: motion.index, inverse_mass, is_dynamic, ..Handle::default() }
        } else if motion.is(BodyFlags::AWAKE) {
            let (angular, inverse_inertia) = (motion.index + 1, bodies.frame[body].inverse_inertia);
            Handle {
                linear: self.ground + angular,
                angular,
                inverse_mass,
                inverse_inertia,
                is_dynamic,
            }
        } else {
            self.ground_handle()
        }
    }

    #[inline]
    pub fn ground_handle(&self) -> Handle {
        Handle { linear: self.ground, ..Handle::default() }
    }
}

impl LinearForcing {
    const UNFORCED: Self = {
        let zero = Vec2Lanes { x: Lanes([0.0; LANES]), y: Lanes([0.0; LANES]) };
        Self { gain: zero, keep: Lanes([1.0; LANES]), unconstrained: zero }
    };

    #[inline]
    fn set(&mut self, lane: usize, motion: &Motion, settings: &Settings, h: f32) {
        let gravity_scale = if motion.inverse_mass > 0.0 { motion.gravity_scale } else { 0.0 };
        let acceleration = motion.force * motion.inverse_mass + settings.gravity * gravity_scale;
        self.gain.set(lane, settings.limit_speed(motion.unlocked(h * acceleration)));
        self.keep.0[lane] = damping_factor(motion.linear_damping, h);
    }
}

/// One implicit step of `v' = −damping · v`, which never overshoots.
#[inline]
fn damping_factor(damping: f32, h: f32) -> f32 {
    1.0 / (1.0 + h * damping)
}
