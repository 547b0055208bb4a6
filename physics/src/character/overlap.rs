//! How a character gets out of what has moved into it, or has been built over it.

use glam::Vec2;

use super::Ground;
use super::def::Abilities;
use super::probe::Probe;
use crate::geometry::Geometry;
use crate::id::{BodyId, ShapeId};
use crate::math::{Rot, Transform, max};
use crate::mover::{CollisionPlane, solve_planes};
use crate::query::{MoverContact, Occupant, OpenPlaceSearch, Overlap};

/// A character that touches more shapes than this is pushed out of those that it is deepest in.
const MAX_PLANES: usize = 16;

impl Probe<'_> {
    /// How the character overlaps what has moved into it in the last `dt` seconds, if anything has. It
    /// goes at `velocity` through the world, and began on the ground `ridden`.
    pub fn intrusion(
        &self,
        position: Vec2,
        velocity: Vec2,
        ridden: Option<Ground>,
        dt: f32,
    ) -> Option<Overlap> {
        let pushes = |&MoverContact { shape, body, point, plane, .. }: &MoverContact| {
            let (normal, depth) = (plane.normal(), -plane.separation());
            let is_ground = self.abilities.can_stand_on(normal);
            let rise = normal.dot(self.point_velocity(body, point));
            let was_below = depth <= max(rise, 0.0) * dt + 2.0 * self.slop();
            if self.is_one_way(shape) {
                is_ground && was_below && rise >= velocity.dot(normal)
            } else if self.is_dynamic(body) {
                // It gives way itself, unless it bears the character or comes from under its feet.
                let is_passing = |it: Ground| self.moves_sideways(body, normal, it.velocity);
                is_ground
                    && (ridden.is_some_and(|it| it.body == body)
                        || was_below && !ridden.is_some_and(is_passing))
            } else {
                true
            }
        };
        self.overlap_with(position, 0.25 * self.slop(), pushes)
    }

    /// How the character overlaps the shapes that `pushes` accepts, if by more than `allowed`.
    fn overlap_with(
        &self,
        position: Vec2,
        allowed: f32,
        pushes: impl Fn(&MoverContact) -> bool,
    ) -> Option<Overlap> {
        let Abilities { capsule, body, .. } = self.abilities;
        // Kept in order, so that the layout of the trees has no effect.
        let mut deepest = [None::<MoverContact>; MAX_PLANES];
        let rank = |contact: &MoverContact| (contact.plane.separation(), contact.shape);
        for contact in self.query.collide_mover(capsule, position) {
            let is_before = |it: &Option<_>| it.as_ref().is_none_or(|it| rank(&contact) < rank(it));
            if Some(contact.body) != body
                && pushes(&contact)
                && let Some(index) = deepest.iter().position(is_before)
            {
                deepest[index..].rotate_right(1);
                deepest[index] = Some(contact);
            }
        }

        let first = deepest[0].filter(|it| it.plane.separation() < -allowed)?;
        let (mut planes, mut count) = ([first.plane; MAX_PLANES], 0);
        for MoverContact { plane, .. } in deepest.into_iter().flatten() {
            let (normal, factor) = self.push_direction(plane.normal());
            planes[count] =
                CollisionPlane::new(normal, factor * plane.separation()).unwrap_or(plane);
            count += 1;
        }
        let tolerance = self.query.model.settings.tolerance;
        let way_out = solve_planes(Vec2::ZERO, &mut planes[..count], tolerance).translation;
        Some(Overlap { depth: -first.plane.separation(), way_out })
    }

    /// The direction in which a surface pushes, and how far for each unit of depth. The ground pushes
    /// straight up, or the character would creep down every slope.
    fn push_direction(&self, normal: Vec2) -> (Vec2, f32) {
        let up = self.abilities.up;
        if self.abilities.can_stand_on(normal) { (up, 1.0 / normal.dot(up)) } else { (normal, 1.0) }
    }

    /// Of the kinematic bodies that have run into the character by more than half its radius in the
    /// last `dt` seconds, the one that pushes it farthest, and that move. The character goes at
    /// `velocity` through the world, and has already gone with the body `ridden`.
    pub fn swept_by(
        &self,
        position: Vec2,
        velocity: Vec2,
        ridden: Option<BodyId>,
        dt: f32,
    ) -> Option<(BodyId, Vec2)> {
        let (model, capsule) = (self.query.model, self.abilities.capsule);
        let (middle, least) = (position + capsule.centroid(), 0.5 * capsule.radius());
        let bounds = Geometry::from(capsule).aabb(Transform::from_position(position));
        let region = bounds.expanded(model.settings.maximum_linear_speed * dt);
        let pushes = self.query.broad_phase.trees.kinematic.query(region).filter_map(|shape| {
            let body = model.shapes.info[shape].body;
            let (motion, spin) =
                (&model.bodies.motion[body], model.bodies.poses[body].angular_velocity);
            let arm = middle - (motion.center - dt * motion.velocity);
            // Seen from the body, the character has come from this far away.
            let mut travel = dt * motion.velocity;
            if spin != 0.0 {
                travel += Rot::from_angle(spin * dt) * arm - arm;
            }
            if travel.length() <= least || Some(body) == ridden {
                return None;
            }
            // The cast begins a little earlier, as the two may have been in touch already.
            let way = travel + least * travel.normalize();
            let hit = self.advance_past(&mut (position + way), -way, |hit| {
                hit.shape != shape || hit.initial_overlap
            })?;
            let (closing, (direction, factor)) =
                (travel.dot(hit.normal), self.push_direction(hit.normal));
            let depth = (1.0 - hit.fraction) * way.dot(hit.normal);
            let is_outrun = self.is_one_way(shape) && dt * velocity.dot(hit.normal) > closing;
            (depth > least && !is_outrun).then_some((
                depth,
                shape,
                body,
                depth * factor * direction,
            ))
        });
        pushes.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1))).map(|it| (it.2, it.3))
    }

    /// If the character's middle is inside a static shape, the nearest open position.
    pub fn way_out_of_burial(mut self, position: Vec2) -> Option<Vec2> {
        let (Abilities { capsule, up, .. }, query) = (self.abilities, self.query);
        let (model, trees) = (query.model, &query.broad_phase.trees);
        let mut search = OpenPlaceSearch { model, trees, occupant: &mut self };
        let middle = position + capsule.centroid();
        let open = search.is_in_solid(middle).then(|| search.nearest(middle, up))??;
        Some(open - capsule.centroid())
    }
}

/// Its place is that of the capsule's middle.
impl Occupant for Probe<'_> {
    fn inner_radius(&self) -> f32 {
        self.abilities.capsule.radius()
    }

    fn is_stopped_by(&self, wall: ShapeId) -> bool {
        self.query.accepts(wall) && !self.is_one_way(wall)
    }

    fn overlap(&mut self, place: Vec2) -> Option<Overlap> {
        let model = self.query.model;
        let position = place - self.abilities.capsule.centroid();
        self.overlap_with(position, model.settings.speculative_distance(), |contact| {
            !model.bodies.motion[contact.body].can_move() && !self.is_one_way(contact.shape)
        })
    }
}
