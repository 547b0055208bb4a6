//! Reading what a shape touches, and how hard.

use glam::Vec2;

use super::{BodyView, ShapeView, World};
use crate::broad_phase::ShapeSet;
use crate::contact::{PlacedPair, PointImpulse, SavedContacts, island_of, ordered};
use crate::error::Result;
use crate::id::{BodyId, ShapeId};
use crate::math::{max, min};
use crate::model::{BodyFlags, Model, Push, SolvedPoint};

/// A contact, as seen from one of its two shapes.
///
/// It is a pair that the last step found touching, awake or asleep, and that touches still. That
/// includes gaps of up to 2 cm. The points are where the shapes meet now. The impulses are those of
/// the last sub-step, so they measure a load; to measure a blow, use a [hit event](crate::HitEvent).
/// For a pair that continuous collision made collide within the last step, they are the whole blow's,
/// and the contact is given even if the shapes have bounced apart.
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

    /// The points at which the last step solved the shape's contacts, even those that have parted
    /// since. There are none unless the world [lists them](World::enable_solved_points), and none
    /// for contacts that slept through the step.
    pub fn solved_points(&self) -> impl Iterator<Item = SolvedPoint> + use<'w> {
        self.world.events.solved_points.of(self.id)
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
    /// Has each step list its [solved points](ShapeView::solved_points), or not. They cost time in
    /// proportion to the awake contacts, and change no motion. It is off in a new world. A
    /// snapshot does not hold this setting, and [`Self::restore`] keeps it.
    pub fn enable_solved_points(&mut self, enable: bool) {
        self.model.settings.enable_solved_points = enable;
    }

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
        let bounds = self.model.shape_bounds(shape).expanded(reach);
        let swept = self.events.swept_partners(shape);
        (self.graph.broad_phase.shapes_near(ShapeSet::SOLID, bounds))
            .filter(move |&other| self.events.swept_contact(ordered(shape, other)).is_none())
            .chain(swept.filter(|&other| self.model.shapes.ids.contains_key(other)))
            .filter_map(move |other| self.contact_data(shape, other))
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
        // Impulses are kept in the order of the shapes' ids, and `side` is the other's index in it.
        let pair = ordered(shape, other);
        let side = usize::from(other == pair[1]);
        let solved = pair.map(|shape| shapes.info[shape].body);
        let none = SavedContacts::default();
        let asleep = island_of(solved, bodies).map_or(&none, |it| self.islands.contacts(it));
        let impulses = self.graph.impulses(pair, asleep, &self.model);
        let Some((impulses, mut data)) =
            impulses.and_then(|it| Some((it, self.unloaded_contact(shape, other)?)))
        else {
            return self.swept_contact(shape, other);
        };

        let rule = self.model.push_rule(solved);
        let (scale, points) = (rule.scales()[side], impulses.points.iter().flatten());
        if rule.push == Push::Block {
            // The body's one impulse is shared by the points, unless one is out of reach.
            let nearest = points.clone().map(|it| it.separation).fold(f32::INFINITY, min);
            let reach = max(nearest, self.model.settings.speculative_distance());
            let bearers = points.filter(|it| it.separation <= reach);
            let inverse_mass = other_motion.inverse_mass;
            let mass = if inverse_mass > 0.0 { 1.0 / inverse_mass } else { 0.0 };
            let share = impulses.immovable[side] * mass / bearers.clone().count() as f32;
            bearers.for_each(|it| data.add_impulses(it.point, share, 0.0, self.last_sub_step));
        } else {
            for &PointImpulse { point, normal, tangent, .. } in points {
                data.add_impulses(point, normal * scale, tangent * scale, self.last_sub_step);
            }
        }
        let rolling = if side == 1 { impulses.rolling } else { 0.0 - impulses.rolling };
        Some(ContactData { rolling_impulse: scale * rolling, ..data })
    }

    /// The contact of two shapes that collided within the last step.
    fn swept_contact(&self, shape: ShapeId, other: ShapeId) -> Option<ContactData> {
        let (swept, info) =
            (self.events.swept_contact(ordered(shape, other))?, &self.model.shapes.info);
        let mut data = self.unloaded_contact(shape, other).unwrap_or(ContactData {
            shape,
            other_shape: other,
            other_body: info[other].body,
            other_user_data: info[other].user_data,
            normal: if swept.shapes[0] == shape { swept.normal } else { -swept.normal },
            force: Vec2::ZERO,
            rolling_impulse: 0.0,
            points: [ContactDataPoint { point: swept.point, ..Default::default() }; 2],
            point_count: 1,
        });
        data.add_impulses(
            swept.point,
            swept.normal_impulse,
            swept.tangent_impulse,
            self.last_sub_step,
        );
        Some(data)
    }

    /// Where two shapes meet now, with no impulses.
    fn unloaded_contact(&self, shape: ShapeId, other: ShapeId) -> Option<ContactData> {
        // In the step's own order, so that both shapes see the same points.
        let (pair, info) = (ordered(shape, other), &self.model.shapes.info);
        let placed = PlacedPair::new(pair, &self.model);
        let manifold = placed.manifold(&self.model);
        let origin = self.model.bodies.position(placed.bodies[0]);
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
}
