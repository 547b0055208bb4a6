//! Where the discs are. The awake ones are in a grid that each step sorts. Sleepers, and discs
//! placed since the last step, are parked in buckets, where they cost nothing until approached.

use crate::geometry::Geometry;
use crate::id::{BodyId, ShapeId};
use crate::math::Aabb;
use crate::model::{Bodies, BodyFlags, Levels, Model, Motion, ShapeFlags};
use crate::spatial::{Buckets, Grid, Member};

/// A dynamic body of fixed rotation whose only solid shape is a centred circle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Disc {
    pub body: BodyId,
    pub shape: ShapeId,
}

impl Disc {
    /// The disc and its radius, if the body qualifies.
    pub fn of(body: BodyId, model: &Model) -> Option<(Self, f32)> {
        use BodyFlags as F;
        let (motion, frame) = (&model.bodies.motion[body], &model.bodies.frame[body]);
        if !model.settings.enable_disc_path
            || !motion.flags.contains(F::DYNAMIC | F::ENABLED | F::LOCK_ANGLE)
            || motion.is(F::LOCK_X | F::LOCK_Y | F::BULLET | F::JOINTED)
            || frame.local_center != glam::Vec2::ZERO
        {
            return None;
        }
        let mut shapes = model.shapes.solids(frame.first_shape);
        let (Some(shape), None) = (shapes.next(), shapes.next()) else { return None };
        if model.hooks.bar_disc_path(model.shapes.info[shape].flags) {
            return None;
        }
        let Geometry::Circle(circle) = &model.shapes.geometry[shape] else { return None };
        let is_plain = model.shapes.info[shape].material.tangent_speed == 0.0;
        (is_plain && circle.center() == glam::Vec2::ZERO)
            .then_some((Self { body, shape }, circle.radius()))
    }

    /// Copies to the body's flags what its pairs need beyond the bare push.
    pub fn note_needs(self, model: &mut Model) {
        let (shape, flags) =
            (&model.shapes.info[self.shape], &mut model.bodies.motion[self.body].flags);
        let has_surface = shape.material.friction > 0.0 || shape.material.restitution > 0.0;
        flags.set(
            BodyFlags::FILTERED,
            shape.filter.is_selective() || !shape.levels.intersects(Levels::GROUND),
        );
        flags.set(BodyFlags::ROUGH_OR_BOUNCY, has_surface);
        flags.set(BodyFlags::CONTACT_EVENTS, shape.flags.contains(ShapeFlags::CONTACT_EVENTS));
        flags.set(BodyFlags::HIT_EVENTS, shape.flags.contains(ShapeFlags::HIT_EVENTS));
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Discs {
    pub grid: Grid<Disc>,
    pub parked: Buckets<Disc>,
    /// Holds every parked disc that is awake, and some that no longer are.
    joining: Vec<BodyId>,
    /// The union of the flags of the discs in the grid, as of the last sort.
    pub needs: BodyFlags,
    /// The least radius that a disc has ever had.
    pub least_radius: Option<f32>,
}

impl Discs {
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
        self.least_radius = self.least_radius.filter(|&least| least < radius).or(Some(radius));
        motion.index = self.parked.insert(motion.center, radius, disc);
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
    pub fn join(&mut self, body: BodyId, motion: &mut Motion) {
        if !motion.is(BodyFlags::JOINING) {
            motion.flags.insert(BodyFlags::JOINING);
            self.joining.push(body);
        }
    }

    /// The awake discs that are not yet in the grid.
    pub fn joining(&self, bodies: &Bodies) -> impl Iterator<Item = &Member<Disc>> {
        let motions = self.joining.iter().filter(|&&body| bodies.ids.contains_key(body));
        let motions = motions.map(|&body| &bodies.motion[body]);
        motions.filter(|motion| is_awake_disc(motion)).map(|motion| self.parked.get(motion.index))
    }

    pub fn awake(&self, bodies: &Bodies) -> impl Iterator<Item = Disc> {
        self.grid.live_items().chain(self.joining(bodies).map(|member| member.item))
    }

    /// The discs, awake or not, whose bounding squares overlap `aabb`.
    pub fn query(&self, aabb: Aabb) -> impl Iterator<Item = Disc> {
        let in_grid = self.grid.query(aabb).map(|index| self.grid.items()[index]);
        in_grid.chain(self.parked.query(aabb).map(|member| member.item))
    }

    /// Brings all the awake discs into the grid, in order, and tells each body its place.
    pub fn sort(&mut self, Model { settings, bodies, .. }: &mut Model) {
        let newcomers = self.joining.drain(..).filter_map(|body| {
            let motion = bodies.ids.contains_key(body).then(|| &mut bodies.motion[body])?;
            motion.flags.remove(BodyFlags::JOINING);
            is_awake_disc(motion).then(|| {
                motion.flags.insert(BodyFlags::IN_GRID);
                let member = self.parked.remove(motion.index);
                (member.center, member.radius, member.item)
            })
        });
        self.grid.sort(settings.simd_level, settings.speculative_distance(), newcomers);

        let mut needs = BodyFlags::empty();
        for (index, disc) in self.grid.items().iter().enumerate() {
            let motion = &mut bodies.motion[disc.body];
            motion.index = index as u32;
            needs |= motion.flags;
        }
        self.needs = needs;
    }
}

fn is_awake_disc(motion: &Motion) -> bool {
    motion.flags.contains(BodyFlags::DISC | BodyFlags::AWAKE)
}
