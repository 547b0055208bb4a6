//! Eight contacts laid out in lanes, and how they get there.

use super::Entry;
use crate::contact::{Contact, ContactPoint, Contacts};
use crate::simd::*;
use crate::solver::bodies::{Handle, SolverBodies};
use crate::solver::rows::Impact;
use crate::solver::ruling::NO_LIMIT;
use crate::storage::NONE;

/// One of the two bodies of each contact.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::solver) struct Side {
    pub linear: Indices,
    pub angular: Indices,
    pub inverse_mass: Vec2Lanes,
    pub inverse_inertia: Lanes,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PointLanes {
    pub anchors: [Vec2Lanes; 2],
    /// The separation, less the part that the anchors account for.
    pub base_separation: Lanes,
    /// Zero in a lane that lacks this point, which then does nothing.
    pub normal_mass: Lanes,
    pub tangent_mass: Lanes,
    pub normal_impulse: Lanes,
    pub tangent_impulse: Lanes,
    pub impact: Impact,
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(super) struct ContactBatch {
    /// The most points that a lane has.
    pub point_count: usize,
    pub resists_rolling: bool,
    pub sides: [Side; 2],
    pub normal: Vec2Lanes,
    /// The greatest change of relative velocity that a point may make in a sub-step.
    pub limit: Lanes,
    pub friction: Lanes,
    pub tangent_speed: Lanes,
    pub points: [PointLanes; 2],
    pub restitution: Lanes,
    pub rolling_arm: Lanes,
    pub rolling_impulse: Lanes,
    /// [`NONE`] in the empty lanes, which come last.
    pub contacts: Indices,
}

impl ContactBatch {
    #[inline(always)]
    pub fn points(&self) -> &[PointLanes] {
        &self.points[..self.point_count]
    }

    /// Copies the contacts in. Until [`Self::prepare`], a point's normal mass says if it exists.
    #[inline(always)]
    pub fn fill(
        &mut self,
        entries: [Option<&Entry>; LANES],
        contacts: &Contacts,
        bodies: &SolverBodies,
    ) {
        if entries[LANES - 1].is_none() {
            *self = Self { contacts: [NONE; LANES], ..Self::default() };
            self.sides.iter_mut().for_each(|side| side.linear = [bodies.ground; LANES]);
        }
        self.limit = Lanes([NO_LIMIT; LANES]);
        let records = entries.map(|entry| entry.map(|entry| &contacts.records[entry.contact]));
        let most_points = records.iter().flatten().map(|contact| contact.point_count).max();
        self.point_count = most_points.map_or(0, usize::from);
        for (lane, (entry, contact)) in entries.into_iter().zip(records).enumerate() {
            if let Some((entry, contact)) = entry.zip(contact) {
                self.contacts[lane] = entry.contact;
                self.sides[0].set(lane, &entry.bodies[0]);
                self.sides[1].set(lane, &entry.bodies[1]);
                self.set(lane, contact);
            }
        }
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, contact: &Contact) {
        self.normal.set(lane, contact.normal);
        self.friction.0[lane] = contact.mix.friction;
        self.restitution.0[lane] = contact.mix.restitution;
        self.tangent_speed.0[lane] = contact.mix.tangent_speed;
        self.rolling_arm.0[lane] = contact.mix.rolling_arm;
        self.rolling_impulse.0[lane] = contact.rolling_impulse;
        self.points[0].set(lane, &contact.points[0], true);
        if self.point_count == 2 {
            self.points[1].set(lane, &contact.points[1], contact.point_count == 2);
        }
    }
}

impl Side {
    #[inline(always)]
    pub fn set(&mut self, lane: usize, body: &Handle) {
        self.linear[lane] = body.linear;
        self.angular[lane] = body.angular;
        self.inverse_mass.set(lane, body.inverse_mass);
        self.inverse_inertia.0[lane] = body.inverse_inertia;
    }
}

impl PointLanes {
    #[inline(always)]
    fn set(&mut self, lane: usize, point: &ContactPoint, exists: bool) {
        self.anchors[0].set(lane, point.anchors[0]);
        self.anchors[1].set(lane, point.anchors[1]);
        self.base_separation.0[lane] = point.separation;
        self.normal_mass.0[lane] = f32::from(exists);
        self.normal_impulse.0[lane] = point.normal_impulse;
        self.tangent_impulse.0[lane] = point.tangent_impulse;
    }
}
