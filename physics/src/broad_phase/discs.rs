//! Where the discs are. The awake ones are in a grid that each step sorts. Sleepers, and discs
//! placed since the last step, are *parked*: kept in buckets, which a step searches only near
//! awake bodies.

use super::tagged_grid::DiscTags;
use crate::geometry::Geometry;
use crate::id::{BodyId, ShapeId};
use crate::model::{Bodies, BodyFlags, BodyState, Model, Motion, ShapeFlags};
use crate::simd::LANES;
use crate::spatial::{Buckets, Grid, Member, Tags};
use crate::storage::{Scratch, Versioned, fieldwise_clone};
use crate::tasks::{DisjointMut, Slotted, Workers};

/// When more discs than this enter the grid at once and none is left parked, the memory in which they
/// waited is freed. Below this it is kept, so that a game that spawns in waves does not allocate.
const LARGE_SPAWN: usize = 16_384;

/// A dynamic body whose only solid shape is a centred circle. Rotation does not change the space
/// that it covers, so its contacts are found from its centre and radius alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Disc {
    pub body: BodyId,
    pub shape: ShapeId,
}

impl Disc {
    /// The disc and its radius, if the body qualifies.
    pub fn of(body: BodyId, model: &Model) -> Option<(Self, f32)> {
        use BodyFlags as F;
        let (motion, pose) = (&model.bodies.motion[body], &model.bodies.poses[body]);
        if !model.settings.enable_disc_path
            || !motion.flags.contains(F::DYNAMIC | F::ENABLED)
            || motion.is(F::LOCK_X | F::LOCK_Y | F::BULLET | F::JOINTED)
            || pose.local_center != glam::Vec2::ZERO
        {
            return None;
        }
        let mut shapes = model.shapes.solids(pose.first_shape);
        let (Some(shape), None) = (shapes.next(), shapes.next()) else { return None };
        if model.shapes.info[shape].flags.contains(ShapeFlags::PRE_SOLVE) {
            return None;
        }
        let Geometry::Circle(circle) = &model.shapes.geometry[shape] else { return None };
        let material = &model.shapes.info[shape].material;
        let is_plain = material.tangent_speed == 0.0 && material.rolling_resistance == 0.0;
        (is_plain && circle.center() == glam::Vec2::ZERO)
            .then_some((Self { body, shape }, circle.radius()))
    }

    /// Sets the body's flags for the optional features that its contacts need.
    pub fn update_features(self, model: &mut Model) {
        let (shape, flags) =
            (&model.shapes.info[self.shape], &mut model.bodies.motion[self.body].flags);
        let is_hooked = model.hooks.filter_applies_to(shape.flags);
        let [mixes_friction, mixes_restitution] = model.hooks.mixers();
        flags.set(BodyFlags::FILTERED, is_hooked || shape.filter_key().is_selective());
        flags.set(BodyFlags::HAS_FRICTION, mixes_friction || shape.material.friction > 0.0);
        flags
            .set(BodyFlags::HAS_RESTITUTION, mixes_restitution || shape.material.restitution > 0.0);
        flags.set(BodyFlags::SPINS, !flags.contains(BodyFlags::LOCK_ANGLE));
        flags.set(BodyFlags::CONTACT_EVENTS, shape.flags.contains(ShapeFlags::CONTACT_EVENTS));
        flags.set(BodyFlags::HIT_EVENTS, shape.flags.contains(ShapeFlags::HIT_EVENTS));
        if flags.intersects(BodyFlags::HAS_FRICTION | BodyFlags::HAS_RESTITUTION) {
            let surface = [shape.material.friction, shape.material.restitution];
            model.bodies.surfaces.set(self.body, surface);
        }
    }
}

#[expect(unsafe_code)]
// SAFETY: the slot is that of a plain `Copy` field, so every call gives the same one.
unsafe impl Slotted for Disc {
    #[inline(always)]
    fn slot(self) -> usize {
        self.body.slot()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Discs {
    pub grid: Grid<Disc>,
    pub parked: Versioned<Buckets<Disc>>,
    pub tags: DiscTags,
    /// The discs that enter the grid at the next sort. Some may since have been destroyed or put
    /// to sleep.
    pub entering: Vec<BodyId>,
    /// The union of the flags of the discs in the grid, as of the last sort.
    pub features: BodyFlags,
    /// The same for each [strip](Self::PER_STRIP), so that a feature costs only near the discs that
    /// have it.
    pub strip_features: Scratch<Vec<BodyFlags>>,
    /// One per disc in the grid, padded to a multiple of eight. They are copied while the sort has the
    /// bodies in the cache.
    pub states: Scratch<Vec<BodyState>>,
    /// The least radius that a disc has ever had.
    pub min_radius: Option<f32>,
}

fieldwise_clone!(Discs: grid, parked, tags, entering, features, strip_features, states, min_radius);

impl Discs {
    /// The grid's discs are divided into *strips* of this many consecutive indices.
    pub const PER_STRIP: usize = 512;

    pub fn len(&self) -> usize {
        self.grid.live_count() + self.parked.len()
    }

    /// The disc of a body that is on the disc path, and its radius.
    pub fn get(&self, motion: &Motion) -> (Disc, f32) {
        if motion.is(BodyFlags::IN_GRID) {
            (self.grid.items()[motion.index as usize], self.grid.radius(motion.index as usize))
        } else {
            let member = self.parked.get(motion.index);
            (member.item, member.radius)
        }
    }

    pub fn park(&mut self, disc: Disc, radius: f32, motion: &mut Motion) {
        self.min_radius = self.min_radius.filter(|&least| least < radius).or(Some(radius));
        motion.index = self.parked.insert(motion.center, radius, disc, self.tags.get(disc.body));
    }

    pub fn set_tags(&mut self, body: BodyId, motion: &Motion, tags: Tags) {
        if self.tags.get(body) != tags {
            self.tags.set(body, tags);
            if motion.is(BodyFlags::IN_GRID) {
                self.tags.update_tree(&self.grid, motion.index as usize);
            } else {
                self.parked.set_tags(motion.index, tags);
            }
        }
    }

    /// Takes a disc out of the grid or the buckets.
    pub fn remove(&mut self, motion: &mut Motion) {
        if motion.is(BodyFlags::IN_GRID) {
            self.grid.remove(motion.index as usize);
            motion.flags.remove(BodyFlags::IN_GRID);
        } else {
            self.parked.remove(motion.index);
        }
    }

    /// Has a parked disc enter the grid at the next sort.
    pub fn enter_grid(&mut self, body: BodyId, motion: &mut Motion) {
        if !motion.is(BodyFlags::ENTERING_GRID) {
            motion.flags.insert(BodyFlags::ENTERING_GRID);
            self.entering.push(body);
        }
    }

    /// The awake discs that are not yet in the grid.
    pub fn entering(&self, bodies: &Bodies) -> impl Iterator<Item = &Member<Disc>> {
        let motions = self.entering.iter().filter(|&&body| bodies.ids.contains_key(body));
        let motions = motions.map(|&body| &bodies.motion[body]);
        motions.filter(|motion| is_awake_disc(motion)).map(|motion| self.parked.get(motion.index))
    }

    pub fn awake(&self, bodies: &Bodies) -> impl Iterator<Item = Disc> {
        self.grid.live_items().chain(self.entering(bodies).map(|member| member.item))
    }

    #[inline(always)]
    pub fn state_chunks(&self) -> &[[BodyState; LANES]] {
        self.states.as_chunks().0
    }

    /// The disc whose data to prefetch, for a loop over the grid that is now at `index`.
    #[inline(always)]
    pub fn upcoming(&self, index: usize) -> Option<Disc> {
        self.grid.items().get(index + 24).copied()
    }

    /// Restores the grid from a snapshot, once every awake disc has been inserted. The first
    /// `in_grid` of them enter the grid now, in that order, and `entering` at the next step.
    pub fn restore(&mut self, in_grid: usize, entering: &[BodyId], model: &mut Model) {
        for body in self.entering.drain(in_grid..) {
            model.bodies.motion[body].flags.remove(BodyFlags::ENTERING_GRID);
        }
        self.sort(&Workers::default(), model);
        self.grid.keep_insertion_order();
        entering.iter().for_each(|&body| self.enter_grid(body, &mut model.bodies.motion[body]));
    }

    /// Brings all the awake discs into the grid, in order, and stores each body's index.
    pub fn sort(&mut self, workers: &Workers, Model { settings, bodies, .. }: &mut Model) {
        self.tags.expire_tree();
        let is_large_spawn = self.entering.len() > LARGE_SPAWN;
        let newcomers = self.entering.drain(..).filter_map(|body| {
            let motion = bodies.ids.contains_key(body).then(|| &mut bodies.motion[body])?;
            motion.flags.remove(BodyFlags::ENTERING_GRID);
            is_awake_disc(motion).then(|| {
                motion.flags.insert(BodyFlags::IN_GRID);
                let member = self.parked.remove(motion.index);
                (member.center, member.radius, member.item)
            })
        });
        self.grid.sort(workers, settings.simd_level, settings.speculative_distance(), newcomers);
        if is_large_spawn && self.parked.len() == 0 {
            (self.parked, self.entering) = Default::default();
        }

        self.states.truncate(self.grid.len());
        self.states.resize(self.grid.len().next_multiple_of(LANES), BodyState::default());
        self.strip_features.clear();
        self.strip_features.resize(self.grid.len().div_ceil(Self::PER_STRIP), BodyFlags::empty());
        let len = workers.part_len(self.grid.len(), 1024).next_multiple_of(Self::PER_STRIP);
        let motions = DisjointMut::split_column(workers, &mut bodies.motion, self.grid.keys(), len);
        let outputs =
            self.states.chunks_mut(len).zip(self.strip_features.chunks_mut(len / Self::PER_STRIP));
        workers.each(
            (0..).step_by(len).zip(motions.zip(outputs)),
            |(start, (motions, outputs))| {
                assign_indices(start, motions, outputs);
            },
        );
        self.features = self.strip_features.iter().copied().collect();
    }
}

/// Stores the grid indices of the discs from `start` on, copies their states, and finds the union of
/// the flags in each strip.
fn assign_indices(
    start: u32,
    mut motions: DisjointMut<'_, Disc, Motion>,
    (states, strip_features): (&mut [BodyState], &mut [BodyFlags]),
) {
    let strips = states[..motions.keys().len()].chunks_mut(Discs::PER_STRIP);
    for (strip, (states, strip_features)) in
        (0..).step_by(Discs::PER_STRIP).zip(strips.zip(strip_features))
    {
        let mut features = BodyFlags::empty();
        let mut assign = |index: usize, motion: &mut Motion| {
            motion.index = start + index as u32;
            let state = BodyState::of(motion);
            features |= state.flags;
            state
        };
        let (chunks, rest) = states.as_chunks_mut::<LANES>();
        for (first, states) in (strip..).step_by(LANES).zip(&mut *chunks) {
            motions.prefetch_eight(first + 3 * LANES);
            motions.change_eight(first, |lane, motion| states[lane] = assign(first + lane, motion));
        }
        for (index, state) in (strip + chunks.len() * LANES..).zip(rest) {
            *state = assign(index, &mut motions[index]);
        }
        *strip_features = features;
    }
}

fn is_awake_disc(motion: &Motion) -> bool {
    motion.flags.contains(BodyFlags::DISC | BodyFlags::AWAKE)
}
