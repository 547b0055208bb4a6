//! Reading what a shape touches, and how hard.

use glam::Vec2;

use super::{BodyView, ShapeView, World};
use crate::contact::{Contact, PairImpulse, ordered};
use crate::error::Result;
use crate::id::{BodyId, ShapeId};
use crate::math::{max, min};
use crate::model::{BodyFlags, Model, Push, PushRule};

/// A contact, as seen from one of its two shapes.
///
/// It is a pair that the last step found touching, awake or asleep, and that touches still. That
/// includes gaps of up to 2 cm. The points are where the shapes meet now. The impulses are those of
/// the last sub-step, so they measure a load; to measure a blow, use a [hit event](crate::HitEvent).
/// A wheel that rolls fast bears its load early in each step, and may report none.
///
/// Under a [push rule](crate::PushRules) the two may feel different forces, and this is what the
/// other feels. The current rule is assumed, so read it before you change a class. The sideways
/// part of a [slip](crate::PushRule::slip) is counted along the normal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "b2ContactData")]
pub struct ContactData {
    /// The shape that was asked about.
    pub shape: ShapeId,
    /// The shape that it touches.
    pub other_shape: ShapeId,
    /// The other shape's body.
    pub other_body: BodyId,
    /// The other shape's user data.
    pub other_user_data: u64,
    /// The unit normal, from this shape to the other.
    pub normal: Vec2,
    /// The force of this shape on the other in newtons, friction included.
    pub force: Vec2,
    /// The angular impulse that resisted the other's rolling, anticlockwise, in N·m·s.
    pub rolling_impulse: f32,
    points: [ContactDataPoint; 2],
    point_count: u8,
}

/// One point of a [`ContactData`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ContactDataPoint {
    /// The world point midway between the two surfaces.
    pub point: Vec2,
    /// The gap along the normal, in metres: negative where the shapes overlap.
    pub separation: f32,
    /// The impulse on the other shape along the normal, in N·s.
    pub normal_impulse: f32,
    /// The impulse of friction on the other shape, to the right of the normal, in N·s.
    pub tangent_impulse: f32,
}

impl ContactData {
    /// The points that touch: one or two.
    pub fn points(&self) -> &[ContactDataPoint] {
        &self.points[..usize::from(self.point_count)]
    }

    /// Credits impulses that were applied at `applied_at` to the point that is now nearest to it.
    fn add_impulses(&mut self, applied_at: Vec2, normal: f32, tangent: f32, sub_step: f32) {
        let [first, second] = self.points.map(|it| it.point.distance_squared(applied_at));
        let nearest = &mut self.points[usize::from(self.point_count == 2 && second < first)];
        nearest.normal_impulse += normal;
        nearest.tangent_impulse += tangent;
        self.force += (normal * self.normal - tangent * self.normal.perp()) / sub_step;
    }
}

impl<'w> ShapeView<&'w World> {
    /// The shape's contacts. It takes time in proportion to the shapes in its bounding box.
    #[doc(alias = "b2Shape_GetContactData", alias = "b2Shape_GetContactCapacity")]
    pub fn contacts(&self) -> impl Iterator<Item = ContactData> + use<'w> {
        self.world.contacts_of(self.id)
    }
}

impl<'w> BodyView<&'w World> {
    /// The contacts of all the body's shapes.
    #[doc(alias = "b2Body_GetContactData", alias = "b2Body_GetContactCapacity")]
    pub fn contacts(&self) -> impl Iterator<Item = ContactData> + use<'w> {
        self.shapes().flat_map(|shape| shape.world.contacts_of(shape.id))
    }
}

impl World {
    /// The contact of `shape` with `other`, if they have one.
    ///
    /// # Errors
    /// An id is stale.
    #[doc(alias = "b2Contact_GetData", alias = "b2Contact_IsValid")]
    pub fn contact_between(&self, shape: ShapeId, other: ShapeId) -> Result<Option<ContactData>> {
        Ok(self.contact_data(self.model.shapes.check(shape)?, self.model.shapes.check(other)?))
    }

    fn contacts_of(&self, shape: ShapeId) -> impl Iterator<Item = ContactData> {
        let reach = self.model.settings.speculative_distance();
        let aabb = ShapeView { world: self, id: shape }.aabb().expanded(reach);
        self.graph.shapes_near(aabb).filter_map(move |other| self.contact_data(shape, other))
    }

    fn contact_data(&self, shape: ShapeId, other: ShapeId) -> Option<ContactData> {
        let Model { bodies, shapes, .. } = &self.model;
        let pair = [shape, other].map(|shape| shapes.info[shape].body);
        let [motion, other_motion] = pair.map(|body| &bodies.motion[body]);
        let shared_flags = motion.flags & other_motion.flags;
        if !shared_flags.contains(BodyFlags::ENABLED)
            || !(motion.flags | other_motion.flags).contains(BodyFlags::DYNAMIC)
            || !self.model.may_touch(shape, other)
        {
            return None;
        }
        // Impulses are kept in the step's own order, in which `side` is the place of the other.
        let [first, second] = ordered(shape, other);
        let side = usize::from(other == second);
        let solved = [first, second].map(|shape| shapes.info[shape].body);
        let rule = match shared_flags.contains(BodyFlags::DYNAMIC) {
            true => self.model.push_rules.get(bodies.classes[solved[0]], bodies.classes[solved[1]]),
            false => PushRule::default(),
        };
        let (scales, is_block) = (rule.scales(), rule.push == Push::Block);
        let inverse_masses = solved.map(|body| bodies.motion[body].inverse_mass);
        let inverse = |value: f32| if value > 0.0 { 1.0 / value } else { 0.0 };

        if shared_flags.contains(BodyFlags::DISC) {
            let change = self.disc_impulse(ordered(pair[0], pair[1]))?;
            let mut data = self.unloaded_contact(shape, other)?;
            let [normal, tangent] = if is_block {
                [[change.normal, change.tangent][side] * inverse(inverse_masses[side]), 0.0]
            } else {
                // A pair of discs keeps the change of their relative velocity.
                let mass = inverse(inverse_masses[0] * scales[0] + inverse_masses[1] * scales[1]);
                [change.normal, change.tangent].map(|change| change * mass * scales[side])
            };
            data.add_impulses(motion.center, normal, tangent, self.last_sub_step);
            return Some(data);
        }

        let contact = self.graph.contacts.get(&[first, second]).filter(|it| it.is_touching())?;
        let mut data = self.unloaded_contact(shape, other)?;
        let center = bodies.motion[solved[0]].center;
        // A blocked body's impulse is shared by the points, unless one is out of reach.
        let separations = contact.points().iter().map(|point| point.separation);
        let nearest = separations.clone().fold(f32::INFINITY, min);
        let reach = max(nearest, self.model.settings.speculative_distance());
        let bearers = separations.filter(|&separation| separation <= reach).count();
        for point in contact.points().iter().filter(|it| !is_block || it.separation <= reach) {
            let [normal, tangent] = if is_block {
                let impulse = contact.block_impulses[side] * inverse(inverse_masses[side]);
                [impulse / bearers as f32, 0.0]
            } else {
                [point.normal_impulse, point.tangent_impulse].map(|it| it * scales[side])
            };
            data.add_impulses(center + point.anchors[0], normal, tangent, self.last_sub_step);
        }
        let share = if shape == first { scales[side] } else { -scales[side] };
        Some(ContactData { rolling_impulse: share * contact.rolling_impulse, ..data })
    }

    /// Where two shapes meet now, with no impulses.
    fn unloaded_contact(&self, shape: ShapeId, other: ShapeId) -> Option<ContactData> {
        // In the step's own order, so that both shapes see the same points.
        let (pair, info) = (ordered(shape, other), &self.model.shapes.info);
        let bodies = pair.map(|shape| info[shape].body);
        let manifold = Contact::manifold(pair, bodies, &self.model);
        let origin = self.model.bodies.position(bodies[0]);
        let mut points = [ContactDataPoint::default(); 2];
        // A manifold also holds the far end of a shape that might tip over, which touches nothing.
        let nearest = manifold.points().iter().map(|it| it.separation).fold(f32::INFINITY, min);
        let reach = max(nearest, self.model.settings.speculative_distance());
        let touching = manifold.points().iter().filter(|it| it.separation <= reach);
        for (point, found) in points.iter_mut().zip(touching.clone()) {
            (point.point, point.separation) = (origin + found.point, found.separation);
        }
        (!manifold.is_empty()).then(|| ContactData {
            shape,
            other_shape: other,
            other_body: info[other].body,
            other_user_data: info[other].user_data,
            normal: if pair[0] == shape { manifold.normal } else { -manifold.normal },
            force: Vec2::ZERO,
            rolling_impulse: 0.0,
            points,
            point_count: touching.count() as u8,
        })
    }

    /// What two discs exerted on each other, unless the last step cannot have seen them touch.
    fn disc_impulse(&self, pair: [BodyId; 2]) -> Option<PairImpulse> {
        let [a, b] = pair.map(|body| &self.model.bodies.motion[body]);
        if (a.flags & b.flags).contains(BodyFlags::IN_GRID) {
            return self.graph.disc_pairs.impulse_between(a.index, b.index);
        }
        // Of the pairs that are asleep or have just woken, only those that bear a load are kept.
        let woken = self.graph.disc_pairs.woken.get(&pair).copied();
        let is_settled = !(a.flags | b.flags).contains(BodyFlags::EDITED);
        woken
            .or(self.islands.impulse_between(a.island, pair))
            .or(is_settled.then(PairImpulse::default))
    }
}
