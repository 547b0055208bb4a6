//! Tests a shape against the discs near it, eight at a time.

use glam::Vec2;

use super::search::Candidates;
use super::{DiscContact, DiscContactFlags as Flags, DiscImpulses};
use crate::collide::{Manifold, SurfaceOffsetLanes};
use crate::contact::{Context, PRESSED_DEPTH, PlacedPair};
use crate::geometry::Geometry;
use crate::id::ShapeId;
use crate::math::Transform;
use crate::model::{BodyFlags, Model, ShapeFlags};
use crate::simd::*;
use crate::storage::{Lookup, slot};

/// The contacts that new ones inherit their impulses from.
#[derive(Clone, Copy)]
pub(super) struct Previous<'a> {
    /// The last step's, in the order of [`DiscContact::key`].
    pub contacts: &'a [DiscContact],
    pub carried: &'a Lookup<[ShapeId; 2], DiscImpulses>,
}

impl Previous<'_> {
    fn contains(self, shapes: [ShapeId; 2]) -> bool {
        DiscContact::find(self.contacts, shapes).is_some() || self.carried.contains_key(&shapes)
    }

    /// Sets the impulses of `found`, which is in the same order, by merging the two lists.
    pub fn pass_impulses_to(self, found: &mut [DiscContact]) {
        let Some(first) = found.first().map(DiscContact::key) else { return };
        let mut old = &self.contacts[self.contacts.partition_point(|it| it.key() < first)..];
        for contact in found {
            old = &old[old.iter().take_while(|it| it.key() < contact.key()).count()..];
            if let [same, later @ ..] = old
                && same.shapes == contact.shapes
            {
                (contact.impulses, old) = (same.impulses, later);
            } else if let Some(&impulses) = self.carried.get(&contact.shapes) {
                contact.impulses = impulses;
            }
        }
    }
}

/// Where eight discs meet one shape.
struct TouchingLanes {
    /// A bit for each lane that touches.
    mask: u64,
    /// A bit for each lane that is within the search's margin of touching.
    near_mask: u64,
    /// From the shape to the disc.
    normals: Vec2Lanes,
    separations: Lanes,
    /// A bit for each lane whose nearest point on the shape is a vertex.
    at_vertex: u64,
    /// A bit for each lane whose centre is on the shape's core, which gives no normal.
    on_core: u64,
}

impl TouchingLanes {
    /// Replaces a lane with a circle's manifold, which has one point or none.
    fn set(&mut self, lane: usize, manifold: &Manifold) {
        if let [point] = manifold.points() {
            self.normals.set(lane, manifold.normal);
            self.separations.0[lane] = point.separation;
        } else {
            self.mask &= !(1 << lane);
        }
    }
}

impl Candidates {
    /// Starts to load the body that [`Self::collide`] reads.
    #[inline(always)]
    pub fn prefetch_body(&self, Model { bodies, shapes, .. }: &Model) {
        let body = Some(shapes.info[self.shape].body);
        bodies.motion.prefetch(body);
        bodies.poses.prefetch(body);
    }

    /// Appends the contacts of these discs to `found`, in the order of their slots and with no impulses.
    /// Returns a bit for each near miss: a disc within `margin` of touching a shape that is not dynamic.
    #[inline(always)]
    pub fn collide<S: Simd>(
        &self,
        simd: S,
        context: Context<'_>,
        previous: Previous<'_>,
        margin: f32,
        found: &mut Vec<DiscContact>,
    ) -> u8 {
        let (model, discs) = (context.model, &context.broad_phase.discs);
        let info = &model.shapes.info[self.shape];
        let motion = &model.bodies.motion[info.body];
        // The sleepers that a disc touches have been woken.
        let wall_mask = if motion.is(BodyFlags::DYNAMIC) { 0 } else { (1 << self.count) - 1 };
        if motion.is_asleep() {
            return wall_mask as u8;
        }
        let mut touching = self.test(simd, model.bodies.transform(info.body), margin, context);
        if discs.features.contains(BodyFlags::FILTERED)
            || model.filter_key(self.shape).is_selective()
            || info.flags.contains(ShapeFlags::CUSTOM_FILTER)
        {
            touching.mask = self.filtered(touching.mask, context, previous);
        }
        let is_hooked = info.flags.contains(ShapeFlags::PRE_SOLVE);
        let scalar_lanes = if is_hooked { u64::MAX } else { touching.on_core };
        if scalar_lanes & touching.mask != 0 {
            self.test_one_by_one(scalar_lanes, &mut touching, context);
        }
        let seam_lanes = if self.may_have_seams { touching.at_vertex & !scalar_lanes } else { 0 };
        if seam_lanes & touching.mask != 0 {
            self.smooth_seams(seam_lanes, &mut touching, context);
        }

        let (items, first) = (discs.grid.items(), found.len());
        let slots =
            map_lanes(self.discs, |it| items.get(it as usize).map_or(0, |it| slot(it.shape)));
        let slots = u32x8::simd_from(simd, slots);
        let (is_static, material) = (!motion.can_move(), &info.material);
        let is_plain =
            [material.restitution, material.rolling_resistance, material.tangent_speed] == [0.0; 3];
        let is_circle =
            !is_static && context.model.shapes.geometry[self.shape].circle_radius() > 0.0;
        let blank = DiscContact::saved([self.shape; 2], DiscImpulses::default());
        let count = touching.mask.count_ones() as usize;
        found.resize(first + count, DiscContact { body: info.body, ..blank });
        for lane in set_lanes(touching.mask) {
            let (disc, separation) = (self.discs[lane] as usize, touching.separations.0[lane]);
            let state = &discs.states[disc];
            let is_against_static = is_static & (state.inverse_mass > 0.0);
            let is_deep = separation < -PRESSED_DEPTH * discs.grid.radius(disc);
            let has_events = info.flags.contains(ShapeFlags::CONTACT_EVENTS)
                | state.flags.contains(BodyFlags::CONTACT_EVENTS);

            let earlier = slots.simd_lt(slots[lane]).to_bitmask() & touching.mask;
            let contact = &mut found[first + earlier.count_ones() as usize];
            (contact.normal, contact.separation) = (touching.normals.get(lane), separation);
            (contact.shapes[1], contact.disc) = (items[disc].shape, disc as u32);
            contact.flags.set(Flags::WALL, is_against_static & is_plain);
            contact.flags.set(Flags::PRESSED, is_against_static & is_deep);
            contact.flags.set(Flags::EVENTS, has_events);
            contact.flags.set(Flags::CIRCLE, is_circle);
        }
        (touching.near_mask & !touching.mask & wall_mask) as u8
    }

    /// Where the discs meet the shape at `pose`, by their geometry alone.
    #[inline(always)]
    fn test<S: Simd>(
        &self,
        simd: S,
        pose: Transform,
        margin: f32,
        context: Context<'_>,
    ) -> TouchingLanes {
        let Context { model, broad_phase } = context;
        let geometry = &model.shapes.geometry[self.shape];
        let [x, y, radius] = broad_phase.discs.grid.gather_circles(simd, &self.discs);
        let rotation = Vec2x8::splat(simd, Vec2::new(pose.rotation.cos, pose.rotation.sin));
        let inverse = Vec2x8 { x: rotation.x, y: -rotation.y };
        let centers = (Vec2x8 { x, y } - Vec2x8::splat(simd, pose.position)).rotated(inverse);
        let offset = SurfaceOffsetLanes::new(geometry, centers);

        let separation = offset.distance - (radius + offset.radius);
        let reach = model.settings.speculative_distance();
        let is_touching = separation.simd_le(reach) & !offset.passes;
        let mut near_mask = separation.simd_le(reach + margin).to_bitmask();
        // A disc over the next segment of a chain meets that one first, unless the chain is concave.
        if matches!(geometry, Geometry::ChainSegment(it) if !it.has_concave_end()) {
            near_mask &= !offset.passes.to_bitmask();
        }
        let mut touching = TouchingLanes {
            mask: is_touching.to_bitmask() & ((1 << self.count) - 1),
            near_mask,
            normals: Vec2Lanes::default(),
            separations: Lanes::default(),
            at_vertex: offset.is_at_vertex.to_bitmask(),
            on_core: offset.distance.simd_eq(0.0).to_bitmask(),
        };
        touching.normals.store(offset.normal.rotated(rotation));
        touching.separations.store(separation);
        touching
    }

    /// Computes `lanes` again with the routines for one pair, which also call the pre-solve hook.
    #[inline(never)]
    fn test_one_by_one(&self, lanes: u64, touching: &mut TouchingLanes, context: Context<'_>) {
        let Context { model, broad_phase } = context;
        for lane in set_lanes(lanes & touching.mask) {
            touching
                .set(lane, &self.pair(lane, context).solver_manifold(model, &broad_phase.trees));
        }
    }

    /// Replaces those of `lanes` that are at a seam. The others must keep their bits, though the
    /// routines for one pair round differently: `may_have_seams` comes from a cache, which can be
    /// true in one world and false in its restored snapshot.
    #[inline(never)]
    fn smooth_seams(&self, lanes: u64, touching: &mut TouchingLanes, context: Context<'_>) {
        let Context { model, broad_phase } = context;
        for lane in set_lanes(lanes & touching.mask) {
            let pair = self.pair(lane, context);
            let smoothed =
                pair.smoothed(&pair.manifold(model), model, &broad_phase.trees, |_| false);
            if let Some(manifold) = smoothed {
                touching.set(lane, &manifold);
            }
        }
    }

    /// The shape and the disc of one lane.
    fn pair(&self, lane: usize, Context { model, broad_phase }: Context<'_>) -> PlacedPair {
        let disc = broad_phase.discs.grid.items()[self.discs[lane] as usize];
        PlacedPair::new([self.shape, disc.shape], model)
    }

    /// Those of `lanes` that the filters allow.
    #[inline(never)]
    fn filtered(&self, lanes: u64, context: Context<'_>, previous: Previous<'_>) -> u64 {
        let (model, discs) = (context.model, &context.broad_phase.discs);
        let (key, info) = (model.filter_key(self.shape), &model.shapes.info[self.shape]);
        let is_edited = |body| model.bodies.motion[body].is(BodyFlags::EDITED);
        let allowed = set_lanes(lanes).filter(|&lane| {
            let disc = discs.grid.items()[self.discs[lane] as usize];
            // A contact that the custom filter has allowed lasts until the shapes part or are edited.
            let was_allowed = || {
                !is_edited(info.body)
                    && !is_edited(disc.body)
                    && !model.shapes.is_edited(self.shape)
                    && previous.contains([self.shape, disc.shape])
            };
            key.allows(&model.filter_key(disc.shape), &model.push_rules)
                && (!model
                    .hooks
                    .filter_applies_to(info.flags | model.shapes.info[disc.shape].flags)
                    || was_allowed()
                    || model.passes_custom_filter(self.shape, disc.shape))
        });
        allowed.fold(0, |mask, lane| mask | 1 << lane)
    }
}
