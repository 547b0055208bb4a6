//! Every call that changes a world or takes a number or an id, with random arguments.

use std::fmt::Debug;

use physics::*;

use super::dice::{Dice, Issued};
use crate::support::DT;

/// The call's answer, in words that two worlds of the same state must agree on.
type Answer = Result<String, Error>;

pub struct Call {
    pub source: &'static str,
    pub weight: u32,
    pub make: fn(&mut World, &mut Dice, &Issued) -> Answer,
}

/// Draws a world's ids.
struct Ids<'a>(&'a Issued);

impl Ids<'_> {
    fn body(&self, world: &World, dice: &mut Dice) -> BodyId {
        dice.id(world.bodies().map(|it| it.id()).collect(), &self.0.bodies)
    }

    fn shape(&self, world: &World, dice: &mut Dice) -> ShapeId {
        dice.id(world.shapes().map(|it| it.id()).collect(), &self.0.shapes)
    }

    fn chain(&self, world: &World, dice: &mut Dice) -> ChainId {
        dice.id(world.chains().map(|it| it.id()).collect(), &self.0.chains)
    }

    fn joint(&self, world: &World, dice: &mut Dice) -> JointId {
        dice.id(world.joints().map(|it| it.id()).collect(), &self.0.joints)
    }
}

/// For the queries that promise no order.
fn unordered(items: impl IntoIterator<Item = impl Debug>) -> Vec<String> {
    let mut items: Vec<_> = items.into_iter().map(|item| format!("{item:?}")).collect();
    items.sort();
    items
}

fn all() -> QueryFilter {
    QueryFilter::default()
}

fn collected<T>(fill: impl FnOnce(&mut Vec<T>) -> Result<(), Error>) -> Result<Vec<T>, Error> {
    let mut items = Vec::new();
    fill(&mut items).map(|()| items)
}

fn joint_def(a: BodyId, b: BodyId, d: &mut Dice) -> JointDef {
    let def = JointDef::new(a, b, d.joint_kind()).collide_connected(d.flip());
    match d.rng.u32(..4) {
        0 => def.local_frame_a(d.transform()).local_frame_b(d.transform()),
        1 => def.world_anchors(d.point(), d.point()).world_axis(d.vector(1.0)),
        2 => def.force_threshold(d.amount(9.0)).constraint_hertz(d.amount(99.0)),
        _ => def.world_anchor(d.point()),
    }
}

/// Counts what is drawn.
struct Tally(usize);

impl DebugDraw for Tally {
    fn circle(&mut self, _: Vec2, _: f32, _: DrawRole) {
        self.0 += 1;
    }

    fn polygon(&mut self, _: &[Vec2], _: f32, _: DrawRole) {
        self.0 += 1;
    }

    fn segment(&mut self, _: Vec2, _: Vec2, _: DrawRole) {
        self.0 += 1;
    }

    fn point(&mut self, _: Vec2, _: DrawRole) {}
}

fn drawn(world: &World) -> usize {
    let mut tally = Tally(0);
    world.draw(&mut tally, &DrawOptions::default());
    tally.0
}

/// A line is a weight, the ids to draw, and the call.
macro_rules! calls {
    (|$w:ident, $d:ident| $($weight:literal $($id:ident: $kind:ident),* => $call:expr;)*) => {
        &[$(Call {
            source: stringify!($call),
            weight: $weight,
            #[allow(unused_variables)]
            make: |$w, $d, issued| {
                $(let $id = Ids(issued).$kind($w, $d);)*
                Ok(format!("{:?}", $call))
            },
        }),*]
    };
}

pub const CALLS: &[Call] = calls! { |w, d|
    150 => w.step(DT, 4)?;
    30 => w.step(d.amount(0.3), d.rng.u32(..6))?;
    25 => w.create_bodies(&[(d.body_def(), d.shape_def(), d.geometry()?)])?;
    3 => w.create_bodies(&[(d.body_def(), d.shape_def(), d.capsule()?), (d.body_def(), d.shape_def(), d.capsule()?)])?;
    3 => w.create_body(&d.body_def())?;
    4 b: body => w.destroy_body(b)?;
    8 b: body => w.create_shape(b, &d.shape_def(), d.geometry()?)?;
    6 s: shape => w.destroy_shape(s)?;
    2 b: body => w.create_chain(b, &ChainDef::open(d.points(3.0)).looped(d.flip()).material(d.material()).sensor_events(d.flip()))?;
    1 c: chain => w.destroy_chain(c)?;
    8 a: body, b: body => w.create_joint(&joint_def(a, b, d))?;
    2 j: joint => w.destroy_joint(j)?;

    1 => w.set_gravity(d.vector(10.0))?;
    2 => w.set_gravity([0.0, 0.0])?;
    1 => w.enable_sleep(!d.one_in(4));
    1 => w.enable_continuous(d.flip());
    1 => w.enable_warm_starting(d.flip());
    1 => w.set_restitution_threshold(d.amount(2.0))?;
    1 => w.set_hit_event_threshold(d.amount(2.0))?;
    1 => w.set_maximum_linear_speed(d.number(1.0, 500.0))?;
    1 => w.set_contact_tuning(d.tuning(w.contact_tuning()))?;
    1 => w.set_contact_recycle_distance(d.amount(0.2))?;
    1 => w.set_workers(d.rng.usize(..4))?;
    1 => w.set_user_data(d.rng.u64(..));
    1 => w.set_hooks(d.hooks());
    1 => w.set_push_rules(d.rules()?);
    1 => w.rebuild_static_tree();
    2 => w.explode(&ExplosionDef::default().position(d.point()).radius(d.amount(2.0)).falloff(d.amount(2.0)).impulse_per_length(d.signed(5.0)))?;
    2 => w.steer(|_| Some(d.vector(3.0)))?;
    1 a: body, b: body => w.set_target_velocities(&[(a, d.vector(3.0)), (b, d.vector(3.0))])?;

    3 b: body => w.body_mut(b)?.set_linear_velocity(d.vector(90.0))?;
    1 b: body => w.body_mut(b)?.set_angular_velocity(d.signed(20.0))?;
    1 b: body => w.body_mut(b)?.set_target_transform(d.point(), d.signed(4.0), d.amount(1.0))?;
    1 b: body => w.body_mut(b)?.apply_force_to_center(d.vector(50.0))?;
    1 b: body => w.body_mut(b)?.apply_force(d.vector(50.0), d.point())?;
    1 b: body => w.body_mut(b)?.apply_torque(d.signed(9.0))?;
    1 b: body => w.body_mut(b)?.clear_forces();
    1 b: body => w.body_mut(b)?.apply_linear_impulse_to_center(d.vector(5.0))?;
    1 b: body => w.body_mut(b)?.apply_linear_impulse(d.vector(5.0), d.point())?;
    1 b: body => w.body_mut(b)?.apply_angular_impulse(d.signed(2.0))?;
    8 b: body => w.body_mut(b)?.set_transform(d.point(), d.signed(4.0))?;
    4 b: body => w.body_mut(b)?.set_type(d.body_type())?;
    4 b: body => w.body_mut(b)?.set_enabled(!d.one_in(3));
    1 b: body => w.body_mut(b)?.set_bullet(d.flip());
    1 b: body => w.body_mut(b)?.enable_contact_recycling(d.flip());
    2 b: body => w.body_mut(b)?.set_motion_locks(d.locks());
    1 b: body => w.body_mut(b)?.set_mass_data(MassData { mass: d.amount(5.0), center: d.vector(0.6), rotational_inertia: d.amount(2.0) })?;
    1 b: body => w.body_mut(b)?.apply_mass_from_shapes();
    1 b: body => w.body_mut(b)?.set_linear_damping(d.amount(20.0))?;
    1 b: body => w.body_mut(b)?.set_angular_damping(d.amount(20.0))?;
    1 b: body => w.body_mut(b)?.set_gravity_scale(d.signed(2.0))?;
    1 b: body => w.body_mut(b)?.set_safety_factor(d.amount(1.0))?;
    8 b: body => w.body_mut(b)?.set_awake(d.one_in(4));
    6 => w.poses().map(|it| it.body).collect::<Vec<_>>().into_iter().try_for_each(|it| w.body_mut(it).map(|mut it| it.set_awake(false)))?;
    1 b: body => w.body_mut(b)?.wake_touching();
    1 b: body => w.body_mut(b)?.enable_sleep(!d.one_in(4));
    1 b: body => w.body_mut(b)?.set_sleep_threshold(d.amount(9.0))?;
    1 b: body => w.body_mut(b)?.enable_contact_events(d.flip());
    1 b: body => w.body_mut(b)?.enable_hit_events(d.flip());
    1 b: body => w.body_mut(b)?.set_name(d.pick(&["", "Ælfred"]));
    1 b: body => w.body_mut(b)?.set_user_data(d.rng.u64(..));
    2 b: body => w.body_mut(b)?.set_drive(d.flip().then(|| d.drive()))?;
    2 b: body => w.body_mut(b)?.set_target_velocity(d.vector(3.0))?;
    1 b: body => w.body_mut(b)?.set_target_facing(d.vector(1.0))?;
    1 b: body => w.body_mut(b)?.clear_target_facing()?;
    1 b: body => w.body_mut(b)?.set_ground_friction(d.ground_friction())?;
    3 b: body => w.body_mut(b)?.set_push_class(d.class());

    3 s: shape => w.shape_mut(s)?.set_geometry(d.geometry()?)?;
    1 s: shape => w.shape_mut(s)?.set_density(d.amount(5.0))?;
    1 s: shape => w.shape_mut(s)?.set_material(d.material())?;
    1 s: shape => w.shape_mut(s)?.set_friction(d.amount(1.0))?;
    1 s: shape => w.shape_mut(s)?.set_restitution(d.amount(1.0))?;
    2 s: shape => w.shape_mut(s)?.set_filter(d.filter());
    1 s: shape => w.shape_mut(s)?.set_levels(d.levels());
    2 s: shape => w.shape_mut(s)?.enable_contact_events(d.flip());
    1 s: shape => w.shape_mut(s)?.enable_hit_events(d.flip());
    1 s: shape => w.shape_mut(s)?.enable_sensor_events(d.flip());
    1 s: shape => w.shape_mut(s)?.enable_custom_filter(d.flip());
    1 s: shape => w.shape_mut(s)?.enable_pre_solve(d.flip());
    1 s: shape => w.shape_mut(s)?.set_user_data(d.rng.u64(..));
    1 s: shape => w.shape_mut(s)?.apply_wind(d.vector(9.0), d.amount(1.0), d.amount(1.0))?;
    1 c: chain => w.chain_mut(c)?.set_material(d.material())?;
    1 c: chain => w.chain_mut(c)?.set_filter(d.filter());
    1 c: chain => w.chain_mut(c)?.set_levels(d.levels());

    1 j: joint => w.joint_mut(j)?.set_local_frame_a(d.transform())?;
    1 j: joint => w.joint_mut(j)?.set_local_frame_b(d.transform())?;
    1 j: joint => w.joint_mut(j)?.set_collide_connected(d.flip());
    1 j: joint => w.joint_mut(j)?.set_user_data(d.rng.u64(..));
    1 j: joint => w.joint_mut(j)?.wake_bodies();
    1 j: joint => w.joint_mut(j)?.set_constraint_tuning(d.amount(99.0), d.amount(4.0))?;
    1 j: joint => w.joint_mut(j)?.set_force_threshold(d.amount(9.0))?;
    1 j: joint => w.joint_mut(j)?.set_torque_threshold(d.amount(9.0))?;
    12 j: joint => super::joints::tune(w.joint_mut(j)?, d)?;

    2 => w.cast_ray_closest(d.point(), d.vector(9.0), &all())?;
    1 => collected(|hits| w.cast_ray_all(d.point(), d.vector(9.0), &all(), hits))?;
    1 => w.cast_ray(d.point(), d.vector(9.0), &all(), |_| CastControl::Clip)?;
    2 => w.cast_shape_closest(d.geometry()?, d.transform(), d.vector(9.0), &all())?;
    1 => w.cast_shape(d.geometry()?, d.transform(), d.vector(9.0), &all(), |_| CastControl::Clip)?;
    1 => unordered(w.overlap_point(d.point(), &all())?);
    1 => unordered(w.overlap_aabb(Aabb { min: d.point(), max: d.point() + 3.0 }, &all())?);
    1 => unordered(w.overlap_shape(d.geometry()?, d.transform(), &all())?);
    1 => unordered(w.within_radius(d.point(), d.amount(3.0), &all())?);
    1 => w.closest_point(d.point(), d.amount(3.0), &all())?;
    1 => w.nearest(d.point(), d.amount(3.0), &all(), |it| it.distance > 0.0)?;
    1 => collected(|found| w.k_nearest(d.point(), d.amount(3.0), d.pick(&[0, 3, usize::MAX]), &all(), |_| true, found))?;
    1 => unordered(w.collide_mover(d.capsule()?, d.point(), &all())?);
    1 => w.cast_mover(d.capsule()?, d.point(), d.vector(9.0), &all())?;
    1 s: shape => w.shape(s)?.cast_ray(d.point(), d.vector(9.0))?;
    1 a: shape, b: shape => w.contact_between(a, b)?;
    2 b: body => unordered(w.body(b)?.contacts());
    1 b: body => w.body(b).map(|it| (it.name().to_owned(), it.user_data(), it.aabb(), it.mass_data(), it.drive(), it.joints().map(|it| it.id()).collect::<Vec<_>>()))?;
    1 s: shape => w.shape(s).map(|it| (it.geometry(), it.user_data(), it.parent_chain(), it.sensor_overlaps().collect::<Vec<_>>()))?;
    1 c: chain => w.chain(c).map(|it| (it.body(), it.is_looped(), it.segments().to_vec()))?;
    1 j: joint => w.joint(j).map(|it| (it.kind(), it.user_data(), it.constraint_force(), it.constraint_torque(), it.linear_separation()))?;
    1 => (w.user_data(), drawn(w), w.counters().awake_bodies, w.counters().sleeping_bodies);
};
