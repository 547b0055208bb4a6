//! Lists the bodies that moved far enough in this step to need a sweep.
//!
//! A body is *fast* if it moved by more than its safety factor times half its thickness, and may
//! have passed through something. A slower one may still have ended the step deep in a shape that was
//! too far away for a contact when the step began.

use super::Scene;
use super::clearance::face_separation;
use super::paths::{Paths, Travel};
use crate::broad_phase::{Discs, ShapeSet};
use crate::contact::{DiscShapes, Manifolds};
use crate::geometry::Geometry;
use crate::id::{BodyId, ShapeId};
use crate::math::{Aabb, max, min};
use crate::model::{Bodies, BodyFlags, Model};
use crate::spatial::TreePart;
use crate::tasks::Workers;

/// Every search for kinematic shapes is widened by their travel, up to this many metres. One that moves
/// farther is indexed by its path, so that it costs only the bodies near it.
const LONG_PATH: f32 = 0.5;

/// How far a body moved in a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pace {
    /// Its contacts were found in time for all that it can have touched.
    Slow,
    /// It cannot have passed through a wall, but may have sunk into one.
    Moderate,
    Fast,
}

/// Whether a move of `distance` is fast, for a body whose inner radius is `extent`.
#[inline]
fn is_fast(body: BodyId, distance: f32, extent: f32, bodies: &Bodies) -> bool {
    // The least safety factor of any body is tried first. That rules out most bodies without
    // reading their own factor, which would be a cache miss.
    distance > bodies.min_safety_factor() * extent
        && distance > bodies.info[body].safety_factor * extent
}

/// Lists the fast bodies, each with the length of its path, in any order.
pub(crate) fn list_fast(
    workers: &Workers,
    paths: Paths<'_>,
    discs: &Discs,
    found: &mut Vec<(BodyId, f32)>,
) {
    let (bodies, grid) = (paths.bodies, &discs.grid);
    let if_fast = |body, distance, extent| {
        is_fast(body, distance, extent, bodies).then_some((body, distance))
    };
    found.clear();
    // Since the sort, the grid's drift is the greatest translation of a disc. In a walking crowd that
    // is below the threshold, and no disc is looked at.
    if discs.min_radius.is_some_and(|radius| grid.drift() > bodies.min_safety_factor() * radius) {
        workers.collect(workers.ranges(grid.len(), 1024), found, |indices, found| {
            found.extend(indices.filter_map(|index| {
                let distance = paths.solver.disc_translation(index).length();
                if_fast(grid.items()[index].body, distance, grid.radius(index))
            }));
        });
    }
    let parts = bodies.awake.chunks(workers.part_len(bodies.awake.len(), 512));
    workers.collect(parts, found, |part, found| {
        found.extend(part.iter().filter_map(|&body| {
            let pose = &bodies.poses[body];
            if_fast(body, paths.solved_travel(body).distance(pose.max_extent), pose.min_extent)
        }));
    });

    if !paths.changed.is_empty() {
        found.retain(|it| paths.changed.binary_search_by_key(&it.0, |entry| entry.0).is_err());
        found.extend(paths.changed.chunk_by(|a, b| a.0 == b.0).filter_map(|legs| {
            let (body, pose) = (legs[0].0, &bodies.poses[legs[0].0]);
            if_fast(body, paths.length(body, pose.max_extent), pose.min_extent)
        }));
    }
}

impl Scene<'_> {
    /// Lists the discs that may have hit a static or kinematic shape by their own motion.
    pub fn list_discs(&self, workers: &Workers, contacts: &DiscShapes, found: &mut Vec<BodyId>) {
        let (Self { model, paths, .. }, discs) = (self, &self.broad_phase.discs);
        let (grid, least_factor) = (&discs.grid, model.bodies.min_safety_factor());
        let reach = model.settings.speculative_distance();
        if !self.has_walls() {
            return;
        }

        // The search for contacts has noted the shapes that each disc could reach at a usual speed.
        if grid.drift() > 2.0 * reach {
            contacts.for_each_near_miss(|wall, index| {
                if paths.solver.disc_translation(index).length_squared() > 4.0 * reach * reach
                    && self.disc_may_end_deep(index, wall)
                {
                    found.push(grid.items()[index].body);
                }
            });
        }

        // The discs that went farther than that, or are fast, look for themselves.
        let usual = contacts.near_miss_margin() + 2.0 * reach;
        let least = min(least_factor * discs.min_radius.unwrap_or(0.0), usual);
        if grid.drift() <= least {
            return;
        }
        workers.collect(workers.ranges(grid.len(), 1024), found, |indices, found| {
            paths.solver.for_each_disc_beyond(least, indices, self.params, |index, translation| {
                let (end, radius, distance) =
                    (grid.center(index), grid.radius(index), translation.length());
                let body = grid.items()[index].body;
                let needs_sweep = if is_fast(body, distance, radius, &model.bodies) {
                    self.is_near_wall(Aabb::new(end - translation, end).expanded(radius))
                } else {
                    // The walls' bounds are padded by the speculative distance.
                    let inner = Aabb::around(end, max(radius - reach, 0.0));
                    distance > usual
                        && self.walls_near(inner).any(|it| self.disc_may_end_deep(index, it))
                };
                if needs_sweep {
                    found.push(body);
                }
            });
        });
    }

    /// Like [`Self::may_end_deep`], for the disc at an index in the grid.
    #[inline]
    fn disc_may_end_deep(&self, index: usize, wall: ShapeId) -> bool {
        let (Model { bodies, shapes, .. }, grid) = (self.model, &self.broad_phase.discs.grid);
        let center = bodies.transform(shapes.info[wall].body).local_point(grid.center(index));
        let distance = match &shapes.geometry[wall] {
            // The disc may have ended over the next segment, which has no near miss of its own.
            Geometry::ChainSegment(chain_segment) => {
                let segment = chain_segment.segment();
                segment.normal().dot(center - segment.points()[0]).abs()
            }
            other => other.closest_point(center).distance(center),
        };
        distance < grid.radius(index) - self.harmless_depth()
    }

    /// A little less than the depth from which a sweep acts, so that rounding hides no such pair.
    fn harmless_depth(&self) -> f32 {
        0.95 * self.model.settings.speculative_distance()
    }

    /// How fast an awake body that is not a disc went, given its index in the list of those.
    #[inline(always)]
    pub fn pace(&self, body: BodyId, index: usize) -> Pace {
        let (bodies, reach) = (&self.model.bodies, self.model.settings.speculative_distance());
        let ((translation, turn), pose) =
            (self.paths.solver.awake_travel(index), &bodies.poses[body]);
        let distance = Travel::new(translation, turn).distance(pose.max_extent);
        if is_fast(body, distance, pose.min_extent, bodies) {
            Pace::Fast
        } else if distance > 2.0 * reach {
            Pace::Moderate
        } else {
            Pace::Slow
        }
    }

    /// [`Self::pace`] for any body, or `None` for a disc or one that is not awake.
    #[inline]
    pub fn pace_of(&self, body: BodyId) -> Option<Pace> {
        let motion = &self.model.bodies.motion[body];
        (motion.flags & (BodyFlags::AWAKE | BodyFlags::DISC) == BodyFlags::AWAKE)
            .then(|| self.pace(body, motion.index as usize))
    }

    /// Lists the bodies of [moderate](Pace::Moderate) pace that may have ended the step deep in a static
    /// shape. Such a pair either has a contact with no points yet, or has left its padded bounds.
    pub fn list_landing(&self, workers: &Workers, contacts: &Manifolds, found: &mut Vec<BodyId>) {
        let if_landing = |pair: [ShapeId; 2]| {
            let body = self.model.shapes.info[pair[0]].body;
            (self.pace_of(body) == Some(Pace::Moderate) && self.may_end_deep(pair)).then_some(body)
        };
        found.extend(contacts.near_misses().filter_map(if_landing));
        workers.collect(TreePart::all(workers.part_count()), found, |part, found| {
            let trees = &self.broad_phase.trees;
            trees.moved_pairs_with_static(part, |shape, wall| {
                found.extend(if_landing([shape, wall]))
            });
        });
    }

    /// False if a shape certainly ends no deeper in a wall than a contact may leave it.
    fn may_end_deep(&self, pair: [ShapeId; 2]) -> bool {
        let Model { bodies, shapes, .. } = self.model;
        let [pose, at] = pair.map(|shape| bodies.transform(shapes.info[shape].body));
        let [moving, wall] = pair.map(|shape| shapes.geometry[shape].form());
        face_separation(moving, at.local_transform(pose), wall) < -self.harmless_depth()
    }

    /// Lists the dynamic bodies, asleep or not, that a kinematic body may have moved into. Also lists the
    /// long paths of kinematic shapes, and returns the farthest that a point of any other moved.
    pub fn list_struck(
        &self,
        found: &mut Vec<BodyId>,
        long_paths: &mut Vec<(ShapeId, Aabb)>,
    ) -> f32 {
        long_paths.clear();
        let Self { model, broad_phase, paths, .. } = *self;
        let (bodies, shapes) = (&model.bodies, &model.shapes);
        let mut farthest = 0.0;
        if broad_phase.trees.kinematic.is_empty() {
            return farthest;
        }
        for &body in bodies.awake.iter().filter(|&&it| bodies.motion[it].is(BodyFlags::KINEMATIC)) {
            let distance = paths.solved_travel(body).distance(bodies.poses[body].max_extent);
            let is_long = distance > LONG_PATH * model.settings.length_scale;
            for shape in shapes.solids(bodies.poses[body].first_shape) {
                farthest = if is_long { farthest } else { max(distance, farthest) };
                if distance > 2.0 * model.settings.tolerance.slop() {
                    let path = paths.bounds(body, &shapes.geometry[shape]);
                    long_paths.extend(is_long.then_some((shape, path)));
                    let near = broad_phase.shapes_near(ShapeSet::MOVING, path.into());
                    let near = near.map(|other| shapes.info[other].body);
                    found.extend(near.filter(|&it| bodies.motion[it].is(BodyFlags::DYNAMIC)));
                }
            }
        }
        farthest
    }
}
