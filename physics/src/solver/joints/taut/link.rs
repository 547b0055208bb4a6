//! One joint of a taut chain: whether it is taut, its two rows, and its place in a batch.
//!
//! The rows are in double precision, as elimination subtracts nearly equal numbers where a heavy body
//! hangs on light ones.

use std::f32::consts::TAU;

use glam::{DMat2, DVec2, DVec3, Vec2};

use crate::id::{BodyId, JointId};
use crate::math::{Rot, max, min};
use crate::model::{BodyFlags, Joint, JointDef, JointKind, JointLayout, Model, RowFlags, X, Y};
use crate::simd::{LANES, Quad, set_lanes};
use crate::solver::bodies::SolverBodies;
use crate::solver::joints::group::Group;
use crate::solver::softness::Softness;
use crate::solver::{Pass, StepParams};

/// Past its free stretch, a taut joint is this many times as stiff as its own spring. It must still
/// yield, as a chain may be pulled between two bodies that do not.
const STIFFENING: f32 = 200.0;

/// The stretch that a joint's own spring is left to give, in slops.
const FREE_STRETCH: f32 = 0.5;

/// The most that a link's swing may advance in a sub-step, in radians of its phase. Semi-implicit
/// Euler is unstable from 2 on.
const MAX_SWING_PHASE: f32 = 1.2;

/// The same for the sideways vibration of a chain, which bounds the force that may be stiffened. A
/// hinge allows twice as much, as the inertia of its links is raised.
const MAX_VIBRATION_PHASE: f32 = 1.5;

/// What holds a joint's anchors.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Hold {
    Point,
    /// Their distance is this length.
    Rod(f32),
    /// Their distance is at most this length.
    Rope(f32),
}

#[derive(Clone, Copy, Debug)]
pub(in crate::solver) struct TautJoint {
    pub id: JointId,
    /// Indices in [`SolverBodies`].
    pub bodies: [u32; 2],
    /// Which of the two leads on to the next joint of the chain.
    pub onward: usize,
    layout: JointLayout,
    /// Its index among the joints of its layout.
    index: usize,
    hold: Hold,
    /// The force that it bore in the last step.
    force: f32,
    /// The direction in which that force stretches it.
    direction: Vec2,
    /// The range of stretch in which it is stiffened.
    stiff_range: [f32; 2],
    /// The rate at which an error is corrected, in 1/s.
    rate: f32,
    /// The speed at which its own spring yields, per unit of impulse.
    compliance: f32,
    /// Its group, its batch, and a bit for each lane that holds it.
    place: (usize, usize, u64),
}

/// A joint's two rows at the bodies' present poses. The second is empty for a rod or a rope.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rows {
    directions: [Vec2; 2],
    anchors: [Vec2; 2],
    /// Each row's Jacobian for the body toward the chain's start, and then for the other body.
    jacobians: [[DVec3; 2]; 2],
    /// Those bodies' inverse masses and inertias.
    inverse_masses: [DVec3; 2],
    /// The speed at which the rows yield, per unit of impulse.
    compliance: f64,
    /// By how much each row's speed exceeds what it should be.
    pub speed_errors: DVec2,
}

/// If `body` is a link, its joint that is not `joint`.
#[inline]
pub(super) fn other_joint(joint: JointId, body: BodyId, model: &Model) -> Option<JointId> {
    let &[first, second] = model.joints.of_body(body) else { return None };
    model.bodies.motion[body].is(BodyFlags::DYNAMIC).then_some(if first == joint {
        second
    } else {
        first
    })
}

/// The frequency of a joint's own spring, as its batch limits it.
#[inline]
fn used_hertz(joint: &Joint, params: &StepParams) -> f32 {
    min(joint.tuning[0], 0.25 * params.inverse_h)
}

#[inline]
fn inverse_mass(joint: &Joint, model: &Model) -> f32 {
    joint.bodies.iter().map(|&body| model.bodies.motion[body].inverse_mass).sum()
}

/// The distance from a body's centre of mass to its anchor.
fn arm(joint: &Joint, side: usize, model: &Model) -> f32 {
    joint.frames[side].position.distance(model.bodies.poses[joint.bodies[side]].local_center)
}

impl TautJoint {
    /// Whether the last step's load would stretch a joint too far. One that was
    /// tuned to be softer than the default is meant to stretch.
    #[inline(always)]
    pub fn is_overloaded(joint: &Joint, params: &StepParams, model: &Model) -> bool {
        let omega = TAU * used_hertz(joint, params);
        let acceleration =
            joint.linear_impulse.length() * joint.inverse_h * inverse_mass(joint, model);
        acceleration > FREE_STRETCH * model.settings.tolerance.slop() * omega * omega
            && joint.tuning[0] >= JointDef::CONSTRAINT_HERTZ
    }

    /// For a joint that [is overloaded](Self::is_overloaded), and has `index` among those of its layout.
    /// `None` if it is not of a kind that can be stiffened.
    #[cold]
    pub fn new(
        (id, index): (JointId, usize),
        params: &StepParams,
        model: &Model,
        bodies: &SolverBodies,
    ) -> Option<Self> {
        let joint = &model.joints.records[id];
        let (omega, free_stretch) =
            (TAU * used_hertz(joint, params), FREE_STRETCH * model.settings.tolerance.slop());
        let [.., upper_limit_impulse] = joint.drive_impulses[X];
        let is_locked = joint.layout.rows[X].contains(RowFlags::LOCK);
        let hold = match joint.kind {
            JointKind::Revolute(_) | JointKind::Weld(_) if is_locked => Hold::Point,
            JointKind::Distance(it) if is_locked => Hold::Rod(it.length),
            JointKind::Distance(it) if upper_limit_impulse < 0.0 => Hold::Rope(it.max_length),
            _ => return None,
        };

        // A force F shakes links of mass m and length L sideways with ω² = 4F/mL. Past the force at which a
        // sub-step cannot follow that, the joint yields by its own spring again.
        let arms = [0, 1].map(|side| arm(joint, side, model));
        let (phase, length) = match hold {
            Hold::Point => {
                let is_link = joint.bodies.map(|body| other_joint(id, body, model).is_some());
                let arms = [0, 1].map(|side| if is_link[side] { arms[side] } else { f32::MAX });
                (2.0 * MAX_VIBRATION_PHASE, 2.0 * min(arms[0], arms[1]))
            }
            Hold::Rod(length) | Hold::Rope(length) => (MAX_VIBRATION_PHASE, length),
        };
        let vibration = phase * params.inverse_h;
        let max_soft_stretch = 0.5 * vibration * vibration * length / (omega * omega);
        if max_soft_stretch <= free_stretch {
            return None;
        }
        let softness = Softness::new(used_hertz(joint, params), joint.tuning[1], params.h);
        Some(Self {
            id,
            bodies: joint.bodies.map(|body| bodies.index_of(body, &model.bodies)),
            onward: 0,
            layout: joint.layout,
            index,
            hold,
            force: joint.linear_impulse.length() * joint.inverse_h,
            direction: -joint.linear_impulse.normalize_or_zero(),
            stiff_range: [free_stretch, free_stretch + max_soft_stretch / STIFFENING],
            rate: softness.rate,
            compliance: inverse_mass(joint, model) * softness.impulse_scale / softness.mass_scale,
            place: (0, 0, 0),
        })
    }

    pub(super) fn leading_to(self, onward: usize) -> Self {
        Self { onward, ..self }
    }

    /// Raises the inertia of a body that the tension would swing too fast for a sub-step to follow.
    ///
    /// A force `F` at each end of a link of half length `r` swings it with `ω² = 2Fr/I`.
    pub(super) fn steady_bodies(
        &self,
        params: &StepParams,
        model: &Model,
        bodies: &mut SolverBodies,
    ) {
        let joint = &model.joints.records[self.id];
        for side in 0..2 {
            let arm = arm(joint, side, model);
            let omega = MAX_SWING_PHASE * params.inverse_h;
            let Quad([.., inverse_inertia]) = &mut bodies.angular[self.bodies[side] as usize];
            *inverse_inertia = min(omega * omega / (2.0 * self.force * arm), *inverse_inertia);
        }
    }

    pub(super) fn locate(&mut self, groups: &[Group]) {
        let group = groups.partition_point(|group| group.layout < self.layout);
        let schedule = &groups[group].schedule;
        let batch = schedule.constraint_lanes()[self.index] as usize / LANES;
        // The padding of a batch repeats its first joint, and must stay equal to it.
        let lanes = (0..LANES).filter(|&lane| schedule.lanes()[batch][lane] as usize == self.index);
        self.place = (group, batch, lanes.map(|lane| 1 << lane).sum());
    }

    pub(super) fn rows(&self, pass: Pass, groups: &[Group], bodies: &SolverBodies) -> Rows {
        let (group, index, lane) =
            (&groups[self.place.0], self.place.1, self.place.2.trailing_zeros() as usize);
        let (geometry, locks) = (&group.batches[index].geometry, &group.batches[index].locks);
        let [(velocity_a, shift_a, anchor_a), (velocity_b, shift_b, anchor_b)] =
            [0, 1].map(|side| {
                let body = self.bodies[side] as usize;
                let (Quad([x, y, dx, dy]), Quad([spin, cos, sin, _])) =
                    (bodies.linear[body], bodies.angular[body]);
                let anchor = Rot { cos, sin } * geometry.anchors[side].get(lane);
                (Vec2::new(x, y) + spin * anchor.perp(), Vec2::new(dx, dy), anchor)
            });
        let separation = (geometry.offset.get(lane) + (anchor_b - anchor_a)) + (shift_b - shift_a);
        let (along, length) = separation.normalize_and_length();
        let (directions, error, impulses) = match self.hold {
            Hold::Point => ([Vec2::X, Vec2::Y], separation, [locks[X].0[lane], locks[Y].0[lane]]),
            Hold::Rod(rest) => {
                ([along, Vec2::ZERO], (length - rest) * along, [locks[X].0[lane], 0.0])
            }
            Hold::Rope(rest) => (
                [along, Vec2::ZERO],
                (length - rest) * along,
                [group.drives[index][X].upper.0[lane], 0.0],
            ),
        };
        // Past its stiff range the force grows as that of its own spring. The stiffness is the secant
        // of that curve, as the tangent would throw the bodies far back into the range.
        let [low, high] = self.stiff_range;
        let excess = max(error.dot(self.direction) - high, 0.0);
        let stiffening = ((high - low) * STIFFENING + excess) / (high - low + excess);
        let compliance = self.compliance / stiffening;
        let speed_errors = [0, 1].map(|row| {
            let spring = self.rate * directions[row].dot(error - low * self.direction)
                + compliance * impulses[row];
            directions[row].dot(velocity_b - velocity_a)
                + if pass == Pass::Biased { spring } else { 0.0 }
        });

        let (anchors, sides) = ([anchor_a, anchor_b], [1 - self.onward, self.onward]);
        let jacobian = |side: usize, direction: Vec2| {
            [-1.0, 1.0][side] * direction.extend(anchors[side].perp_dot(direction)).as_dvec3()
        };
        Rows {
            directions,
            anchors,
            compliance: compliance.into(),
            jacobians: sides.map(|side| directions.map(|direction| jacobian(side, direction))),
            inverse_masses: sides.map(|side| {
                let side = &geometry.sides[side];
                side.inverse_mass.get(lane).extend(side.inverse_inertia.0[lane]).as_dvec3()
            }),
            speed_errors: Vec2::from(speed_errors).as_dvec2(),
        }
    }

    /// Adds `impulses` to those that the joint has accumulated, and applies them to its bodies.
    pub(super) fn apply(
        &self,
        rows: &Rows,
        impulses: DVec2,
        groups: &mut [Group],
        bodies: &mut SolverBodies,
    ) {
        let (Group { batches, drives, .. }, (_, index, lanes)) =
            (&mut groups[self.place.0], self.place);
        let (batch, first, mut impulses) =
            (&mut batches[index], lanes.trailing_zeros() as usize, impulses.as_vec2());
        if let Hold::Rope(_) = self.hold {
            impulses.x = min(impulses.x, -drives[index][X].upper.0[first]);
        }
        let linear = impulses.x * rows.directions[0] + impulses.y * rows.directions[1];
        let angular = rows.anchors.map(|anchor| anchor.perp_dot(linear));
        for lane in set_lanes(lanes) {
            match self.hold {
                Hold::Rope(_) => drives[index][X].upper.0[lane] += impulses.x,
                _ => batch.locks[X].0[lane] += impulses.x,
            }
            batch.locks[Y].0[lane] += impulses.y;
            batch.applied.linear.set(lane, batch.applied.linear.get(lane) + linear);
            (0..2).for_each(|side| batch.applied.angular[side].0[lane] += angular[side]);
        }
        for (side, sign) in [-1.0, 1.0].into_iter().enumerate() {
            let (body, masses) = (self.bodies[side] as usize, &batch.geometry.sides[side]);
            let change = sign * linear * masses.inverse_mass.get(first);
            bodies.linear[body].0[0] += change.x;
            bodies.linear[body].0[1] += change.y;
            bodies.angular[body].0[0] += sign * angular[side] * masses.inverse_inertia.0[first];
        }
    }
}

impl Rows {
    /// How these rows' speeds change with the impulses of `other`, through the body that is on the side
    /// `own` of these and on the side `theirs` of those.
    pub fn response(&self, own: usize, other: &Self, theirs: usize) -> DMat2 {
        let [first, second] = other.jacobians[theirs].map(|column| {
            DVec2::from(self.jacobians[own].map(|row| row.dot(self.inverse_masses[own] * column)))
        });
        DMat2::from_cols(first, second)
    }

    /// How their speeds change with their own impulses. The compliance keeps an empty row solvable.
    pub fn diagonal(&self) -> DMat2 {
        self.response(0, self, 0) + self.response(1, self, 1) + DMat2::IDENTITY * self.compliance
    }
}
