//! One contact between two shapes, and the updating of its manifold.

use glam::Vec2;

use crate::broad_phase::{Isolation, ShapeTrees};
use crate::contact::{Impulses, PRESSED_DEPTH, PlacedPair, PointImpulse, ShapePair};
use crate::geometry::Geometry;
use crate::id::BodyId;
use crate::math::{Transform, both, max, min};
use crate::model::{Bodies, BodyFlags, Mix, Model, ShapeFlags};
use crate::simd::prefetch;

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct ContactPoint {
    /// From each body's centre of mass to the point, along the world's axes.
    pub anchors: [Vec2; 2],
    pub separation: f32,
    /// Accumulated over the last sub-step, in N·s.
    pub normal_impulse: f32,
    pub tangent_impulse: f32,
    /// Identifies the features that meet, to match the point with the next step's.
    pub id: u32,
}

/// The last full update of a manifold, in the bodies' own frames.
///
/// While the bodies hardly move relative to each other, the manifold is carried along with them and
/// not computed again. This is Erin Catto's contact recycling, from Box2D. It also stops jitter.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct ManifoldCache {
    /// The second body's centre and rotation, as seen from the first's.
    pub pose: Transform,
    /// How far the bodies may move relative to each other. Zero turns recycling off.
    pub allowance: f32,
    /// The greatest distance from a moving body's centre to its surface.
    pub reach: f32,
    pub normal: Vec2,
    pub anchors: [[Vec2; 2]; 2],
    pub separations: [f32; 2],
}

/// A contact between two shapes that are not discs. What the solver needs comes first, in two cache
/// lines, and what else recycling needs in a third.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct Contact {
    pub points: [ContactPoint; 2],
    pub mix: Mix,
    /// From the first shape to the second.
    pub normal: Vec2,
    pub rolling_impulse: f32,
    pub point_count: u8,
    /// Set if the shapes may have been edited while the contact slept.
    pub needs_check: bool,
    /// The union of the shapes' flags.
    pub flags: ShapeFlags,
    /// The radius of each shape that is a circle, and zero for any other.
    pub radii: [f32; 2],
    pub bodies: [BodyId; 2],
    pub cached: ManifoldCache,
    pub shapes: ShapePair,
    pub isolation: Isolation,
    /// While neither body may move the other, the change of velocity that each got in a sub-step.
    pub immovable_impulses: [f32; 2],
}

const _: () = assert!(std::mem::offset_of!(Contact, shapes) == 3 * 64);

impl Contact {
    pub fn new(shapes: ShapePair, model: &Model) -> Self {
        let mut contact = Self {
            shapes,
            bodies: both(shapes, |shape| model.shapes.info[shape].body),
            flags: ShapeFlags::empty(),
            needs_check: false,
            point_count: 0,
            mix: Mix::default(),
            radii: [0.0; 2],
            normal: Vec2::ZERO,
            points: Default::default(),
            rolling_impulse: 0.0,
            immovable_impulses: [0.0; 2],
            cached: ManifoldCache::default(),
            isolation: Isolation::default(),
        };
        contact.read_shapes(model);
        contact
    }

    /// Whether two live shapes may have a contact, wherever they are.
    pub fn is_allowed([a, b]: ShapePair, model: &Model) -> bool {
        let Model { bodies, shapes, .. } = model;
        let (shape_a, shape_b) = (&shapes.info[a], &shapes.info[b]);
        let (flags_a, flags_b) =
            (bodies.motion[shape_a.body].flags, bodies.motion[shape_b.body].flags);
        (flags_a | flags_b).contains(BodyFlags::DYNAMIC | BodyFlags::AWAKE)
            && (flags_a & flags_b).contains(BodyFlags::ENABLED)
            && !(flags_a | flags_b).contains(BodyFlags::DISC)
            && model.can_collide(a, b)
    }

    /// Whether both shapes still exist. If not, the next step drops the contact.
    #[inline]
    pub fn is_live(&self, model: &Model) -> bool {
        self.shapes.iter().all(|&shape| model.shapes.ids.contains_key(shape))
    }

    /// Starts to load one of the record's cache lines.
    #[inline(always)]
    pub fn prefetch_line(&self, line: usize) {
        prefetch(std::ptr::from_ref(self).cast::<[u8; 64]>().wrapping_add(line));
    }

    /// Starts to load what a full update reads.
    #[inline(always)]
    pub fn prefetch_shapes(&self, model: &Model, trees: &ShapeTrees) {
        for shape in self.shapes {
            model.shapes.geometry.prefetch(Some(shape));
            trees.prefetch_leaf(shape);
        }
    }

    #[inline]
    pub fn is_touching(&self) -> bool {
        self.point_count > 0
    }

    #[inline]
    pub fn points(&self) -> &[ContactPoint] {
        &self.points[..usize::from(self.point_count)]
    }

    /// The body that is [pressed](PRESSED_DEPTH) into a static one, if either is.
    #[inline]
    pub fn pressed_body(&self, bodies: &Bodies) -> Option<BodyId> {
        let body = match both(self.bodies, |body| bodies.motion[body].can_move()) {
            [true, false] => self.bodies[0],
            [false, true] => self.bodies[1],
            _ => return None,
        };
        let is_deep = |point: &ContactPoint| {
            point.separation < -PRESSED_DEPTH * bodies.poses[body].min_extent
        };
        (self.points().iter().any(is_deep) && bodies.motion[body].inverse_mass > 0.0)
            .then_some(body)
    }

    /// Copies what the contact keeps of its shapes' settings.
    pub fn read_shapes(&mut self, model: &Model) {
        let [a, b] = both(self.shapes, |shape| &model.shapes.info[shape]);
        let [radius_a, radius_b] =
            both(self.shapes, |shape| model.shapes.geometry[shape].form().radius());
        self.flags = (a.flags | b.flags) - ShapeFlags::EDITED;
        self.radii = both(self.shapes, |shape| model.shapes.geometry[shape].circle_radius());
        self.mix = model.hooks.mix(&a.material, &b.material, max(radius_a, radius_b));
        if self.mix.rolling_arm == 0.0 {
            self.rolling_impulse = 0.0;
        }
        self.cached.allowance = 0.0;
        self.needs_check = false;
    }

    /// What it exerted in the last sub-step.
    pub(in crate::contact) fn impulses(&self, model: &Model) -> Impulses {
        let center = model.bodies.motion[self.bodies[0]].center;
        let point = |index| {
            self.points().get(index).map(|it: &ContactPoint| PointImpulse {
                point: center + it.anchors[0],
                separation: it.separation,
                normal: it.normal_impulse,
                tangent: it.tangent_impulse,
            })
        };
        let (rolling, immovable) = (self.rolling_impulse, self.immovable_impulses);
        Impulses { points: [point(0), point(1)], rolling, immovable }
    }

    /// Warm starts a new contact from the impulses that its shapes had while one of them was a
    /// disc.
    pub(in crate::contact) fn inherit(
        &mut self,
        Impulses { points, rolling, immovable }: Impulses,
    ) {
        let PointImpulse { normal, tangent, .. } = points[0].unwrap_or_default();
        // A circle's one point always has the id 0, which the default has.
        (self.points[0].normal_impulse, self.points[0].tangent_impulse) = (normal, tangent);
        (self.point_count, self.rolling_impulse, self.immovable_impulses) = (1, rolling, immovable);
    }

    /// Computes the manifold, and passes each point the impulses of its match in the old one.
    pub fn collide(&mut self, model: &Model, trees: &ShapeTrees) {
        let pair = PlacedPair { shapes: self.shapes, bodies: self.bodies };
        let geometric = pair.manifold(model);
        let is_isolated = |wall| trees.is_isolated(wall, &mut self.isolation);
        let smoothed = pair.smoothed(&geometric, model, trees, is_isolated);
        let mut manifold = smoothed.unwrap_or(geometric);
        let is_hooked = self.flags.contains(ShapeFlags::PRE_SOLVE);
        if is_hooked {
            manifold = pair.after_pre_solve(manifold, model);
        }
        let origin = model.bodies.position(self.bodies[0]);
        let centers = both(self.bodies, |body| model.bodies.motion[body].center - origin);
        let (old_points, old_count) = (self.points, usize::from(self.point_count));
        for (point, found) in self.points.iter_mut().zip(manifold.points()) {
            let old = old_points[..old_count].iter().find(|old| old.id == found.id.into());
            *point = ContactPoint {
                anchors: both(centers, |center| found.point - center),
                separation: found.separation,
                id: found.id.into(),
                ..old.copied().unwrap_or_default()
            };
        }
        self.normal = manifold.normal;
        self.point_count = manifold.points().len() as u8;
        if manifold.is_empty() {
            (self.rolling_impulse, self.immovable_impulses) = (0.0, [0.0; 2]);
        }
        // A hook's answer and a neighbouring tile can change while these two bodies stay put.
        self.cached.allowance = 0.0;
        if !is_hooked && smoothed.is_none() {
            self.fill_cache(model);
        }
    }

    fn fill_cache(&mut self, Model { settings, bodies, shapes, .. }: &Model) {
        // A circle's manifold costs no more than the check that would skip it.
        let is_circle = |shape| matches!(shapes.geometry[shape], Geometry::Circle(_));
        let recycles = |body| bodies.motion[body].is(BodyFlags::RECYCLES_CONTACTS);
        if self.shapes.into_iter().any(is_circle) || !self.bodies.into_iter().all(recycles) {
            return;
        }
        let [a, b] = both(self.bodies, |body| &bodies.poses[body]);
        let inverses = both([a, b], |pose| pose.transform.rotation.inverse());
        // With one point, a second may be just beyond the speculative distance, and about to touch.
        let gap = if self.point_count == 2 { f32::MAX } else { settings.speculative_distance() };
        // A thin shape, such as a card, may shift by a share of its length.
        let [size_a, size_b] = both([a, b], |it| max(0.5 * it.min_extent, 0.25 * it.max_extent));
        let size = min(size_a, size_b);
        let [at_a, at_b] = self.centers(bodies);
        self.cached = ManifoldCache {
            pose: at_a.local_transform(at_b),
            allowance: min(settings.contact_recycle_distance, min(gap, size)),
            reach: max(a.max_extent, b.max_extent),
            normal: inverses[0] * self.normal,
            anchors: both(self.points, |p| {
                [inverses[0] * p.anchors[0], inverses[1] * p.anchors[1]]
            }),
            separations: both(self.points, |point| point.separation),
        };
    }

    /// Each body's centre of mass and rotation.
    #[inline]
    fn centers(&self, bodies: &Bodies) -> [Transform; 2] {
        both(self.bodies, |body| Transform {
            position: bodies.motion[body].center,
            rotation: bodies.rotation(body),
        })
    }
}
