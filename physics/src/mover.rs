//! The maths of a character mover: sliding along the surfaces that a character touches.
//!
//! The scheme is Erin Catto's, from Box2D: gather planes, solve for a translation, cast along it.

use glam::Vec2;

use crate::collide::Tolerance;
use crate::error::{Error, Result, check};
use crate::math::{clamp, max};

/// The worst case is a narrow wedge, whose planes push the character back and forth between them.
const MAX_ITERATIONS: u32 = 64;

/// A surface near a character, relative to where the character is now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "b2CollisionPlane")]
pub struct CollisionPlane {
    normal: Vec2,
    separation: f32,
    push_limit: f32,
    clips_velocity: bool,
    push: f32,
}

impl CollisionPlane {
    /// A rigid surface whose `normal` points at the character. `separation` is the gap between
    /// them, which is negative if they overlap.
    ///
    /// # Errors
    /// If `normal` has no direction, or a value is not finite.
    pub fn new(normal: impl Into<Vec2>, separation: f32) -> Result<Self> {
        let normal = check::vector("normal", normal)?;
        let unit = normal.try_normalize();
        Ok(Self {
            normal: unit.ok_or_else(|| Error::invalid("normal", normal, "longer than zero"))?,
            separation: check::finite("separation", separation)?,
            push_limit: f32::INFINITY,
            clips_velocity: true,
            push: 0.0,
        })
    }

    /// Makes the surface soft, like another character: it pushes no farther than `limit` metres.
    ///
    /// # Errors
    /// If `limit` is negative or NaN.
    pub fn with_push_limit(self, limit: f32) -> Result<Self> {
        Ok(Self { push_limit: check::range("push_limit", limit, 0.0, f32::INFINITY)?, ..self })
    }

    /// Sets whether [`clip_vector`] heeds this surface. It does by default; soft ones should not.
    #[must_use]
    pub fn with_clips_velocity(self, clips: bool) -> Self {
        Self { clips_velocity: clips, ..self }
    }

    /// The unit normal, which points at the character.
    pub fn normal(&self) -> Vec2 {
        self.normal
    }

    /// The gap before the character moves, in metres.
    pub fn separation(&self) -> f32 {
        self.separation
    }

    /// The farthest that this surface pushes, in metres: infinite unless it is soft.
    pub fn push_limit(&self) -> f32 {
        self.push_limit
    }

    /// Whether [`clip_vector`] heeds this surface.
    pub fn clips_velocity(&self) -> bool {
        self.clips_velocity
    }

    /// How far this surface pushed the character in the last [`solve_planes`].
    pub fn push(&self) -> f32 {
        self.push
    }

    fn gap(&self, translation: Vec2) -> f32 {
        self.separation + self.normal.dot(translation)
    }

    /// Adds `change` to the accumulated push, clamped to its range, moves `translation` to match,
    /// and returns the change applied. Clamping the total, not the change, lets a plane take back a
    /// push that it no longer needs.
    fn add_push(&mut self, change: f32, translation: &mut Vec2) -> f32 {
        let push = clamp(self.push + change, 0.0, self.push_limit);
        let change = push - std::mem::replace(&mut self.push, push);
        *translation += change * self.normal;
        change
    }
}

/// What [`solve_planes`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "b2PlaneSolverResult")]
pub struct PlaneSolution {
    /// The move to make.
    pub translation: Vec2,
    /// How many passes over the planes it took.
    pub iterations: u32,
}

/// The translation nearest to `target` that leaves the character outside every plane, as far as
/// their push limits allow. Records each plane's [push](CollisionPlane::push).
///
/// ```
/// use physics::{CollisionPlane, Tolerance, Vec2, clip_vector, solve_planes};
///
/// // The ground is 0.25 below a character who runs and falls.
/// let mut planes = [CollisionPlane::new([0.0, 1.0], 0.25)?];
/// let solution = solve_planes([1.0, -1.0], &mut planes, Tolerance::DEFAULT);
/// assert_eq!(solution.translation, Vec2::new(1.0, -0.25));
/// assert_eq!(clip_vector([60.0, -60.0], &planes), Vec2::new(60.0, 0.0));
/// # Ok::<(), physics::Error>(())
/// ```
#[doc(alias = "b2SolvePlanes")]
pub fn solve_planes(
    target: impl Into<Vec2>,
    planes: &mut [CollisionPlane],
    tolerance: Tolerance,
) -> PlaneSolution {
    for plane in planes.iter_mut() {
        plane.push = 0.0;
    }
    let mut solution = PlaneSolution { translation: target.into(), iterations: 0 };
    while solution.iterations < MAX_ITERATIONS {
        solution.iterations += 1;
        let translation = &mut solution.translation;
        let mut largest_change = 0.0;
        for index in 0..planes.len() {
            let (earlier, rest) = planes.split_at_mut(index);
            let plane = &mut rest[0];
            let change = plane.add_push(-plane.gap(*translation), translation);
            largest_change = max(change.abs(), largest_change);
            for other in earlier {
                if other.normal.dot(plane.normal) > 0.5 {
                    let change = transfer_push(other, plane, translation);
                    largest_change = max(change.abs(), largest_change);
                }
            }
        }
        if largest_change <= 0.01 * tolerance.slop() {
            break;
        }
    }
    solution
}

/// Transfers accumulated push between two planes until their gaps are equal, and returns how much.
/// Nearly parallel planes would otherwise take hundreds of iterations to converge.
fn transfer_push(
    from: &mut CollisionPlane,
    to: &mut CollisionPlane,
    translation: &mut Vec2,
) -> f32 {
    let excess = from.gap(*translation) - to.gap(*translation);
    let wanted = excess / max(from.normal.distance_squared(to.normal), f32::EPSILON);
    let allowed = clamp(wanted, -to.push, to.push_limit - to.push);
    let released = -from.add_push(-allowed, translation);
    to.add_push(released, translation)
}

/// The vector nearest to `vector`, usually a velocity, that points into none of the planes that
/// pushed in the last [`solve_planes`].
#[must_use]
#[doc(alias = "b2ClipVector")]
pub fn clip_vector(vector: impl Into<Vec2>, planes: &[CollisionPlane]) -> Vec2 {
    let vector = vector.into();
    let active = planes.iter().filter(|plane| plane.clips_velocity && plane.push > 0.0);
    let normals = active.map(|plane| plane.normal);
    let noise = 8.0 * f32::EPSILON * vector.abs().element_sum();
    let is_free = |candidate: &Vec2| normals.clone().all(|normal| normal.dot(*candidate) >= -noise);

    // The free directions form a wedge. Its nearest point is inside it, on a side, or at its tip.
    let opposed = normals.clone().filter(|normal| normal.dot(vector) < 0.0);
    let slides = opposed.map(|normal| vector.reject_from_normalized(normal));
    std::iter::once(vector).chain(slides).find(is_free).unwrap_or(Vec2::ZERO)
}
