//! Keeps the middle of a crushed shape on its own side of a static wall.
//!
//! Contacts are springs, so enough load sinks a shape past its middle, however slowly. A thin wall
//! would then push it out of the far side. The guard moves it back along the wall's normal only,
//! which leaves it free to slide.

use glam::Vec2;

use super::impact::{CORE_SHARE, core};
use crate::broad_phase::{BroadPhase, ShapeSet};
use crate::collide::Sweep;
use crate::geometry::Geometry;
use crate::id::{BodyId, ShapeId};
use crate::math::Aabb;
use crate::model::Model;

/// Moves the end of a sweep so that each shape's core circle is clear of the static shapes. Returns
/// `None` if it is clear already. `walls` is working memory.
pub(super) fn keep_out_of_walls(
    body: BodyId,
    wanted: Sweep,
    model: &Model,
    broad_phase: &BroadPhase,
    walls: &mut Vec<ShapeId>,
) -> Option<Sweep> {
    let Model { bodies, shapes, .. } = model;
    let mut sweep = wanted;
    for shape in shapes.solids(bodies.poses[body].first_shape) {
        let Some(core) = core(&shapes.geometry[shape]) else { continue };
        let arm = core.center() - sweep.local_center;
        let path_of = |sweep: &Sweep| CorePath {
            shape,
            start: sweep.start_center + sweep.start_rotation * arm,
            end: sweep.end_center + sweep.end_rotation * arm,
            radius: core.radius(),
        };

        let path = path_of(&sweep);
        // Twice the radius, to hold the walls that a correction may bring the core to.
        let near = broad_phase.shapes_near(
            ShapeSet::STATIC,
            Aabb::new(path.start, path.end).expanded(2.0 * path.radius).into(),
        );
        walls.clear();
        walls.extend(near.filter(|&wall| model.can_collide(shape, wall)));
        walls.sort_unstable();
        for &wall in &*walls {
            if let Some(penetration) = path_of(&sweep).penetration(wall, model) {
                sweep.end_center += bodies.motion[body].unlocked(penetration.correction);
            }
        }

        // In a sharp corner, the way out of one wall can lead through the other.
        let path = path_of(&sweep);
        if walls.iter().any(|&wall| path.penetration(wall, model).is_some_and(|it| it.has_crossed))
        {
            return Some(Sweep {
                end_center: sweep.start_center,
                end_rotation: sweep.start_rotation,
                ..sweep
            });
        }
    }
    (sweep != wanted).then_some(sweep)
}

/// The straight path of a shape's core circle through the step, in world coordinates.
struct CorePath {
    shape: ShapeId,
    start: Vec2,
    end: Vec2,
    radius: f32,
}

struct Penetration {
    /// The move that takes the core's end clear of the wall.
    correction: Vec2,
    /// Whether the core's centre went through the surface.
    has_crossed: bool,
}

impl CorePath {
    /// How far the core circle ends in or beyond a wall, if it does. A wall that its centre began
    /// inside or behind does not count.
    fn penetration(&self, wall: ShapeId, model: &Model) -> Option<Penetration> {
        let geometry = &model.shapes.geometry[wall];
        let at = model.bodies.transform(model.shapes.info[wall].body);
        let [start, end] = [self.start, self.end].map(|point| at.local_point(point));
        if geometry.contains_point(start)
            || matches!(geometry, Geometry::ChainSegment(link) if link.is_behind(start))
        {
            return None;
        }
        let crossing = geometry.cast_ray(start, end - start, 1.0);
        let (point, normal) = match crossing {
            Some(hit) => (hit.point, hit.normal),
            None => {
                let nearest = geometry.closest_point(end);
                (nearest, (end - nearest).try_normalize()?)
            }
        };
        let depth = self.radius - normal.dot(end - point);
        let (point, normal) = (at.world_point(point), at.rotation * normal);
        let separation = self.radius - depth - self.radius / CORE_SHARE;
        (depth > 0.0 && model.passes_pre_solve([wall, self.shape], point, normal, separation))
            .then_some(Penetration { correction: depth * normal, has_crossed: crossing.is_some() })
    }
}
