//! Functions through which users decide what collides, and how.

use std::sync::Arc;

use glam::Vec2;

use super::{Mix, Model, ShapeFlags, SurfaceMaterial};
use crate::collide::{Manifold, ManifoldPoint};
use crate::id::{BodyId, ShapeId};
use crate::math::{Transform, clamp};

type CustomFilter = dyn Fn(&HookShape, &HookShape) -> bool + Send + Sync;
type PreSolveHook = dyn Fn(&PreSolve, &mut Manifold) -> bool + Send + Sync;
type Mixer = dyn Fn(&SurfaceMaterial, &SurfaceMaterial) -> f32 + Send + Sync;

/// Your own rules for contacts. Install them with [`World::set_hooks`](crate::World::set_hooks).
///
/// A step calls them any number of times, in any order. It stays deterministic as long as their
/// answers depend only on their arguments, and on state that you change between steps. A clone of
/// the world shares them.
#[derive(Clone, Default)]
pub struct Hooks {
    custom_filter: Option<Arc<CustomFilter>>,
    pre_solve: Option<Arc<PreSolveHook>>,
    friction: Option<Arc<Mixer>>,
    restitution: Option<Arc<Mixer>>,
}

/// A shape, as a hook sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HookShape {
    /// The shape.
    pub id: ShapeId,
    /// Its body.
    pub body: BodyId,
    /// The shape's user data.
    pub user_data: u64,
    /// The body's pose.
    pub transform: Transform,
    /// The velocity of the body's centre of mass, in m/s.
    pub linear_velocity: Vec2,
}

/// A contact that is about to act. `shape_a` has the lesser id.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PreSolve {
    /// The first shape.
    pub shape_a: HookShape,
    /// The second shape.
    pub shape_b: HookShape,
    /// The deepest point, in the world.
    pub point: Vec2,
    /// The unit normal, from the first shape to the second.
    pub normal: Vec2,
    /// The gap at that point: negative where the shapes overlap.
    pub separation: f32,
}

impl PreSolve {
    /// This contact with a shape whose user data passes `is_wanted` as the first, if either's does.
    /// The normal then points away from that shape.
    #[must_use]
    pub fn seen_from(self, mut is_wanted: impl FnMut(u64) -> bool) -> Option<Self> {
        let Self { shape_a, shape_b, normal, .. } = self;
        if is_wanted(shape_a.user_data) {
            return Some(self);
        }
        let swapped = Self { shape_a: shape_b, shape_b: shape_a, normal: -normal, ..self };
        is_wanted(shape_b.user_data).then_some(swapped)
    }
}

impl Hooks {
    /// Decides whether two shapes may collide, or a sensor may see a shape, once their filters and
    /// levels allow it. It is asked if either has [`custom_filter`](super::ShapeDef::custom_filter)
    /// set, with the lesser id first. A contact that it allowed lasts until the shapes part or are
    /// edited.
    #[must_use]
    #[doc(alias = "b2World_SetCustomFilterCallback")]
    pub fn custom_filter(
        mut self,
        allows: impl Fn(&HookShape, &HookShape) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.custom_filter = Some(Arc::new(allows));
        self
    }

    /// Decides whether an awake contact acts in this step, as a one-way platform needs. It is asked
    /// if either shape has [`pre_solve`](super::ShapeDef::pre_solve) set, also about a hit
    /// that continuous collision finds. Shapes whose contact is declined do not count as touching.
    #[must_use]
    #[doc(alias = "b2World_SetPreSolveCallback")]
    pub fn pre_solve(self, acts: impl Fn(&PreSolve) -> bool + Send + Sync + 'static) -> Self {
        self.pre_solve_manifold(move |contact, _| acts(contact))
    }

    /// Takes the place of [`Self::pre_solve`], for a hook that may also change the manifold: to tilt
    /// its normal, to let a body sink into snow, or to drop a point.
    ///
    /// The manifold is in the world, from `shape_a` to `shape_b`. One with no points declines the
    /// contact. The changes are ignored if they leave a normal of no length, or a number that is not
    /// finite or is beyond 10⁹. A disc's point stays on its rim. Continuous collision shows one point,
    /// and heeds only whether the contact is declined.
    #[must_use]
    pub fn pre_solve_manifold(
        mut self,
        acts: impl Fn(&PreSolve, &mut Manifold) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.pre_solve = Some(Arc::new(acts));
        self
    }

    /// Gives a contact's friction, in place of the geometric mean. The answer is held to the range
    /// of a material's, and NaN counts as 0.
    #[must_use]
    #[doc(alias = "b2World_SetFrictionCallback")]
    pub fn friction(
        mut self,
        mix: impl Fn(&SurfaceMaterial, &SurfaceMaterial) -> f32 + Send + Sync + 'static,
    ) -> Self {
        self.friction = Some(Arc::new(mix));
        self
    }

    /// Gives a contact's restitution, in place of the greater one. See [`Self::friction`].
    #[must_use]
    #[doc(alias = "b2World_SetRestitutionCallback")]
    pub fn restitution(
        mut self,
        mix: impl Fn(&SurfaceMaterial, &SurfaceMaterial) -> f32 + Send + Sync + 'static,
    ) -> Self {
        self.restitution = Some(Arc::new(mix));
        self
    }

    /// Whether the custom filter is asked about the pairs of a shape with these flags.
    #[inline]
    pub(crate) fn filter_applies_to(&self, flags: ShapeFlags) -> bool {
        self.custom_filter.is_some() && flags.contains(ShapeFlags::CUSTOM_FILTER)
    }

    /// Whether a hook gives contacts their friction, and whether one gives their restitution.
    #[inline]
    pub(crate) fn mixers(&self) -> [bool; 2] {
        [self.friction.is_some(), self.restitution.is_some()]
    }

    /// The surface of a contact. `radius` is the greater of the shapes' radii.
    #[inline]
    pub(crate) fn mix(&self, a: &SurfaceMaterial, b: &SurfaceMaterial, radius: f32) -> Mix {
        let mut mix = Mix::new(a, b, radius);
        if let Some(friction) = &self.friction {
            mix.friction = clamp(friction(a, b), 0.0, SurfaceMaterial::MAX_COEFFICIENT);
        }
        if let Some(restitution) = &self.restitution {
            mix.restitution = clamp(restitution(a, b), 0.0, SurfaceMaterial::MAX_RESTITUTION);
        }
        mix
    }

    /// Whether a hook is set that is shown shapes, with their user data.
    pub(crate) fn see_shapes(&self) -> bool {
        self.custom_filter.is_some() || self.pre_solve.is_some()
    }

    /// Which hooks are set.
    pub(crate) fn installed(&self) -> [(&'static str, bool); 4] {
        [
            ("custom_filter", self.custom_filter.is_some()),
            ("pre_solve", self.pre_solve.is_some()),
            ("friction", self.friction.is_some()),
            ("restitution", self.restitution.is_some()),
        ]
    }
}

impl std::fmt::Debug for Hooks {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_map().entries(self.installed()).finish()
    }
}

impl Model {
    #[inline]
    pub fn passes_custom_filter(&self, a: ShapeId, b: ShapeId) -> bool {
        let Some(allows) = &self.hooks.custom_filter else { return true };
        !self.either_has(ShapeFlags::CUSTOM_FILTER, [a, b])
            || allows(&self.hook_shape(a.min(b)), &self.hook_shape(a.max(b)))
    }

    /// Whether a contact may act. `normal` points from the first shape given to the second.
    pub fn passes_pre_solve(
        &self,
        shapes: [ShapeId; 2],
        point: Vec2,
        normal: Vec2,
        separation: f32,
    ) -> bool {
        let poses = || shapes.map(|shape| self.bodies.transform(self.shapes.info[shape].body));
        self.passes_pre_solve_at(shapes, poses, point, normal, separation)
    }

    /// Like [`Self::passes_pre_solve`], for bodies that meet at `poses` within a step.
    pub fn passes_pre_solve_at(
        &self,
        shapes: [ShapeId; 2],
        poses: impl FnOnce() -> [Transform; 2],
        point: Vec2,
        normal: Vec2,
        separation: f32,
    ) -> bool {
        let point = ManifoldPoint { point, separation, id: 0 };
        let manifold = Manifold::from_point(normal, point, f32::INFINITY);
        self.after_pre_solve(shapes, poses, Vec2::ZERO, manifold).is_some()
    }

    /// What the pre-solve hook makes of a manifold whose points are relative to `origin`: `None` if it
    /// declines the contact. The normal points from the first shape given to the second.
    pub fn after_pre_solve(
        &self,
        [a, b]: [ShapeId; 2],
        poses: impl FnOnce() -> [Transform; 2],
        origin: Vec2,
        manifold: Manifold,
    ) -> Option<Manifold> {
        let hook = self.hooks.pre_solve.as_ref();
        let Some(acts) = hook.filter(|_| self.either_has(ShapeFlags::PRE_SOLVE, [a, b])) else {
            return Some(manifold);
        };
        let [at_a, at_b] = poses();
        let [first, second] = [(a, at_a), (b, at_b)]
            .map(|(id, transform)| HookShape { transform, ..self.hook_shape(id) });
        let (shape_a, shape_b) = if a < b { (first, second) } else { (second, first) };
        let convert = |mut manifold: Manifold, shift: Vec2| {
            manifold.points_mut().iter_mut().for_each(|it| it.point += shift);
            if a < b { manifold } else { manifold.reversed() }
        };
        let shown = convert(manifold, origin);
        let (ManifoldPoint { point, separation, .. }, mut edited) = (*shown.deepest()?, shown);
        let contact = PreSolve { shape_a, shape_b, point, normal: shown.normal, separation };
        if !acts(&contact, &mut edited) || edited.is_empty() {
            return None;
        }
        // An unchanged manifold keeps the precision of its small coordinates.
        let edited = (edited != shown).then(|| usable(edited)).flatten();
        Some(edited.map_or(manifold, |it| convert(it, -origin)))
    }

    fn either_has(&self, flag: ShapeFlags, pair: [ShapeId; 2]) -> bool {
        pair.into_iter().any(|shape| self.shapes.info[shape].flags.contains(flag))
    }

    fn hook_shape(&self, id: ShapeId) -> HookShape {
        let (body, user_data) = (self.shapes.info[id].body, self.shapes.info[id].user_data);
        let linear_velocity = self.bodies.motion[body].velocity;
        HookShape { id, body, user_data, transform: self.bodies.transform(body), linear_velocity }
    }
}

/// A hook's manifold with a unit normal, unless the solver could not use its numbers.
fn usable(mut manifold: Manifold) -> Option<Manifold> {
    manifold.normal = manifold.normal.try_normalize()?;
    let mut numbers =
        manifold.points().iter().flat_map(|it| [it.point.x, it.point.y, it.separation]);
    numbers.all(|it| it.abs() <= 1e9).then_some(manifold)
}
