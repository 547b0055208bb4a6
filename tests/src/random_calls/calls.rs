//! Every call that changes a world or takes a number or an id, with random arguments.

use std::fmt::Debug;

use physics::*;

use super::generator::{Generator, Issued};
use crate::support::{DT, Shorthands};

/// A call's result as text, which must be equal for two worlds in the same state.
type Answer = Result<String, Error>;

pub struct Call {
    pub source: &'static str,
    pub weight: u32,
    pub make: fn(&mut World, &mut Generator, &Issued) -> Answer,
}

/// Picks random ids of a world.
struct Ids<'a>(&'a Issued);

impl Ids<'_> {
    fn body(&self, world: &World, generator: &mut Generator) -> BodyId {
        generator.id(world.bodies().map(|it| it.id()).collect(), &self.0.bodies)
    }

    fn shape(&self, world: &World, generator: &mut Generator) -> ShapeId {
        generator.id(world.shapes().map(|it| it.id()).collect(), &self.0.shapes)
    }

    fn chain(&self, world: &World, generator: &mut Generator) -> ChainId {
        generator.id(world.chains().map(|it| it.id()).collect(), &self.0.chains)
    }

    fn joint(&self, world: &World, generator: &mut Generator) -> JointId {
        generator.id(world.joints().map(|it| it.id()).collect(), &self.0.joints)
    }
}

/// For the queries that promise no order.
fn unordered(items: impl IntoIterator<Item = impl Debug>) -> Vec<String> {
    let mut items: Vec<_> = items.into_iter().map(|item| format!("{item:?}")).collect();
    items.sort();
    items
}

fn collected<T>(fill: impl FnOnce(&mut Vec<T>) -> Result<(), Error>) -> Result<Vec<T>, Error> {
    let mut items = Vec::new();
    fill(&mut items).map(|()| items)
}

fn joint_def(a: BodyId, b: BodyId, g: &mut Generator) -> JointDef {
    let def = JointDef::new(a, b, g.joint_kind()).collide_connected(g.flip());
    match g.rng.u32(..4) {
        0 => def.local_frame_a(g.transform()).local_frame_b(g.transform()),
        1 => def.world_anchors(g.point(), g.point()).world_axis(g.vector(1.0)),
        2 => def.force_threshold(g.amount(9.0)).constraint_hertz(g.amount(99.0)),
        _ => def.world_anchor(g.point()),
    }
}

/// Two moves of a character, which is saved and opened in between. Only the second may change the world.
fn walk(world: &mut World, body: Option<BodyId>, g: &mut Generator) -> Result<Character, Error> {
    let (mut def, mut character) = (g.character_def()?, Character::new(g.point()));
    (character.velocity, character.inherited_velocity) = (g.vector(9.0), g.vector(2.0));
    world.move_character(&mut character, &def.push_force(0.0), DT)?;
    assert_eq!(Character::from_bytes(&character.to_bytes()).ok(), Some(character));
    (def.body, character.velocity) = (body, g.vector(9.0));
    world.move_character(&mut character, &def, g.amount(0.1)).map(|()| character)
}

/// Steps a copy that lists its solved points, which must change no motion, and counts those of a shape.
fn solve_and_list(world: &World, shape: ShapeId) -> Result<usize, Error> {
    let [mut listing, mut plain] = [world.clone(), world.clone()];
    listing.enable_solved_points(true);
    listing.step(DT, 4)?;
    plain.step(DT, 4)?;
    assert_eq!(listing.state_hash(), plain.state_hash());
    Ok(listing.shape(shape)?.solved_points().count())
}

fn seeker(body: BodyId, g: &mut Generator) -> Seeker {
    Seeker::new(body, g.amount(9.0), g.query_filter()).blockers(g.bits())
}

/// The bodies' heights, as the workers read them.
fn heights(world: &mut World) -> Vec<f32> {
    let mut heights: Vec<_> = world.poses().map(|it| (it.body, f32::NAN)).collect();
    world.run_on_workers(&mut heights, |world, (body, y)| *y = world.at(*body).y);
    heights.into_iter().map(|it| it.1).collect()
}

/// Counts what is drawn.
struct ShapeCounter(usize);

impl DebugDraw for ShapeCounter {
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
    let mut counter = ShapeCounter(0);
    world.draw(&mut counter, &DrawOptions::default());
    counter.0
}

/// Each line has the call's relative frequency, the random ids that it needs, and the call.
macro_rules! calls {
    (|$w:ident, $g:ident| $($weight:literal $($id:ident: $kind:ident),* => $call:expr;)*) => {
        &[$(Call {
            source: stringify!($call),
            weight: $weight,
            #[allow(unused_variables)]
            make: |$w, $g, issued| {
                $(let $id = Ids(issued).$kind($w, $g);)*
                Ok(format!("{:?}", $call))
            },
        }),*]
    };
}

pub const CALLS: &[Call] = calls! { |w, g|
    150 => w.step(DT, 4)?;
    30 => w.step(g.amount(0.3), g.rng.u32(..6))?;
    3 => w.step_with_clock(DT, 4, &Default::default)?;
    1 => g.shape_def().validate(&g.geometry()?, g.body_type())?;
    3 s: shape => solve_and_list(w, s)?;
    25 => w.create_bodies(&[(g.body_def(), g.shape_def(), g.geometry()?)])?;
    3 => w.create_bodies(&[(g.body_def(), g.shape_def(), g.capsule()?), (g.body_def(), g.shape_def(), g.capsule()?)])?;
    3 => w.create_body(&g.body_def())?;
    4 b: body => w.destroy_body(b)?;
    8 b: body => w.create_shape(b, &g.shape_def(), g.geometry()?)?;
    6 s: shape => w.destroy_shape(s)?;
    2 b: body => w.create_chain(b, &ChainDef::open(g.points(3.0)).looped(g.flip()).material(g.material()).sensor_events(g.flip()))?;
    1 c: chain => w.destroy_chain(c)?;
    8 a: body, b: body => w.create_joint(&joint_def(a, b, g))?;
    2 j: joint => w.destroy_joint(j)?;

    1 => w.set_gravity(g.vector(10.0))?;
    2 => w.set_gravity([0.0, 0.0])?;
    1 => w.enable_sleep(!g.one_in(4));
    1 => w.enable_continuous(g.flip());
    1 => w.enable_warm_starting(g.flip());
    1 => w.set_restitution_threshold(g.amount(2.0))?;
    1 => w.set_hit_event_threshold(g.amount(2.0))?;
    1 => w.set_maximum_linear_speed(g.number(1.0, 500.0))?;
    1 => w.set_contact_tuning(g.tuning(w.contact_tuning()))?;
    1 => w.set_contact_recycle_distance(g.amount(0.2))?;
    1 => w.set_workers(g.rng.usize(..4))?;
    1 => w.set_user_data(g.rng.u64(..));
    1 => w.set_hooks(g.hooks());
    1 => w.set_push_rules(g.rules()?);
    1 => w.rebuild_static_tree();
    1 s: shape => w.keep_asleep(|w| w.destroy_shape(s))?;
    2 b: body => w.keep_asleep(|w| w.body_mut(b)?.set_transform(g.point(), g.signed(4.0)))?;
    2 => w.explode(&ExplosionDef::default().position(g.point()).radius(g.amount(2.0)).falloff(g.amount(2.0)).impulse_per_length(g.signed(5.0)))?;
    2 => w.steer(|_| Some(g.vector(3.0)))?;
    1 a: body, b: body => w.set_target_velocities(&[(a, g.vector(3.0)), (b, g.vector(3.0))])?;

    3 b: body => w.body_mut(b)?.set_linear_velocity(g.vector(90.0))?;
    1 b: body => w.body_mut(b)?.set_angular_velocity(g.signed(20.0))?;
    1 b: body => w.body_mut(b)?.set_target_transform(g.point(), g.signed(4.0), g.amount(1.0))?;
    1 b: body => w.body_mut(b)?.apply_force_to_center(g.vector(50.0))?;
    1 b: body => w.body_mut(b)?.apply_force(g.vector(50.0), g.point())?;
    1 b: body => w.body_mut(b)?.apply_torque(g.signed(9.0))?;
    1 b: body => w.body_mut(b)?.clear_forces();
    1 b: body => w.body_mut(b)?.apply_linear_impulse_to_center(g.vector(5.0))?;
    1 b: body => w.body_mut(b)?.apply_linear_impulse(g.vector(5.0), g.point())?;
    1 b: body => w.body_mut(b)?.apply_angular_impulse(g.signed(2.0))?;
    8 b: body => w.body_mut(b)?.set_transform(g.point(), g.signed(4.0))?;
    4 b: body => w.body_mut(b)?.set_type(g.body_type())?;
    4 b: body => w.body_mut(b)?.set_enabled(!g.one_in(3));
    1 b: body => w.body_mut(b)?.set_bullet(g.flip());
    1 b: body => w.body_mut(b)?.enable_contact_recycling(g.flip());
    2 b: body => w.body_mut(b)?.set_motion_locks(g.locks());
    1 b: body => w.body_mut(b)?.set_mass_data(MassData { mass: g.amount(5.0), center: g.vector(0.6), rotational_inertia: g.amount(2.0) })?;
    1 b: body => w.body_mut(b)?.apply_mass_from_shapes();
    1 b: body => w.body_mut(b)?.set_linear_damping(g.amount(20.0))?;
    1 b: body => w.body_mut(b)?.set_angular_damping(g.amount(20.0))?;
    1 b: body => w.body_mut(b)?.set_gravity_scale(g.signed(2.0))?;
    1 b: body => w.body_mut(b)?.set_safety_factor(g.amount(1.0))?;
    8 b: body => w.body_mut(b)?.set_awake(g.one_in(4));
    6 => w.poses().map(|it| it.body).collect::<Vec<_>>().into_iter().try_for_each(|it| w.body_mut(it).map(|mut it| it.set_awake(false)))?;
    1 b: body => w.body_mut(b)?.wake_touching();
    1 b: body => w.body_mut(b)?.enable_sleep(!g.one_in(4));
    1 b: body => w.body_mut(b)?.set_sleep_threshold(g.amount(9.0))?;
    1 b: body => w.body_mut(b)?.enable_contact_events(g.flip());
    1 b: body => w.body_mut(b)?.enable_hit_events(g.flip());
    1 b: body => w.body_mut(b)?.set_name(g.pick(&["", "Ælfred"]));
    1 b: body => w.body_mut(b)?.set_user_data(g.rng.u64(..));
    2 b: body => w.body_mut(b)?.set_drive(g.flip().then(|| g.drive()))?;
    2 b: body => w.body_mut(b)?.set_target_velocity(g.vector(3.0))?;
    1 b: body => w.body_mut(b)?.set_target_facing(g.vector(1.0))?;
    1 b: body => w.body_mut(b)?.clear_target_facing()?;
    1 b: body => w.body_mut(b)?.set_remaining_distance(g.amount(5.0))?;
    1 a: body, b: body => w.body_mut(a)?.set_target_body(Some(b))?;
    1 b: body => w.body_mut(b)?.set_target_body(None)?;
    1 b: body => w.body_mut(b)?.set_ground_friction(g.ground_friction())?;
    3 b: body => w.body_mut(b)?.set_push_class(g.class());

    3 s: shape => w.shape_mut(s)?.set_geometry(g.geometry()?)?;
    1 s: shape => w.shape_mut(s)?.set_density(g.amount(5.0))?;
    1 s: shape => w.shape_mut(s)?.set_material(g.material())?;
    1 s: shape => w.shape_mut(s)?.set_friction(g.amount(1.0))?;
    1 s: shape => w.shape_mut(s)?.set_restitution(g.amount(1.0))?;
    2 s: shape => w.shape_mut(s)?.set_filter(g.filter());
    1 s: shape => w.shape_mut(s)?.set_levels(g.levels());
    2 s: shape => w.shape_mut(s)?.enable_contact_events(g.flip());
    1 s: shape => w.shape_mut(s)?.enable_hit_events(g.flip());
    1 s: shape => w.shape_mut(s)?.enable_sensor_events(g.flip());
    1 s: shape => w.shape_mut(s)?.enable_custom_filter(g.flip());
    1 s: shape => w.shape_mut(s)?.enable_pre_solve(g.flip());
    1 s: shape => w.shape_mut(s)?.set_user_data(g.rng.u64(..));
    1 s: shape => w.shape_mut(s)?.apply_wind(g.vector(9.0), g.amount(1.0), g.amount(1.0))?;
    1 c: chain => w.chain_mut(c)?.set_material(g.material())?;
    1 c: chain => w.chain_mut(c)?.set_filter(g.filter());
    1 c: chain => w.chain_mut(c)?.set_levels(g.levels());

    1 j: joint => w.joint_mut(j)?.set_local_frame_a(g.transform())?;
    1 j: joint => w.joint_mut(j)?.set_local_frame_b(g.transform())?;
    1 j: joint => w.joint_mut(j)?.set_collide_connected(g.flip());
    1 j: joint => w.joint_mut(j)?.set_user_data(g.rng.u64(..));
    1 j: joint => w.joint_mut(j)?.wake_bodies();
    1 j: joint => w.joint_mut(j)?.set_constraint_tuning(g.amount(99.0), g.amount(4.0))?;
    1 j: joint => w.joint_mut(j)?.set_force_threshold(g.amount(9.0))?;
    1 j: joint => w.joint_mut(j)?.set_torque_threshold(g.amount(9.0))?;
    12 j: joint => super::joints::tune(w.joint_mut(j)?, g)?;

    2 => w.cast_ray_closest(g.point(), g.vector(9.0), &g.query_filter())?;
    1 => collected(|hits| w.cast_ray_all(g.point(), g.vector(9.0), &g.query_filter(), hits))?;
    1 => w.cast_ray(g.point(), g.vector(9.0), &g.query_filter(), |_| CastControl::Clip)?;
    2 => w.cast_shape_closest(g.geometry()?, g.transform(), g.vector(9.0), &g.query_filter())?;
    1 => w.cast_shape(g.geometry()?, g.transform(), g.vector(9.0), &g.query_filter(), |_| CastControl::Clip)?;
    1 => unordered(w.overlap_point(g.point(), &g.query_filter())?);
    1 => unordered(w.overlap_aabb(Aabb { min: g.point(), max: g.point() + 3.0 }, &g.query_filter())?);
    1 => unordered(w.overlap_shape(g.geometry()?, g.transform(), &g.query_filter())?);
    1 => unordered(w.within_radius(g.point(), g.amount(3.0), &g.query_filter())?);
    1 => w.closest_point(g.point(), g.amount(3.0), &g.query_filter())?;
    1 => w.nearest(g.point(), g.amount(3.0), &g.query_filter(), |it| it.distance > 0.0)?;
    1 => collected(|found| w.k_nearest(g.point(), g.amount(3.0), g.pick(&[0, 3, usize::MAX]), &g.query_filter(), |_| true, found))?;
    1 => unordered(w.collide_mover(g.capsule()?, g.point(), &g.query_filter())?);
    1 => w.cast_mover(g.capsule()?, g.point(), g.vector(9.0), &g.query_filter())?;
    3 => walk(w, None, g)?;
    2 b: body => walk(w, Some(b), g)?;
    2 a: body, b: body => collected(|targets| w.find_targets(&[seeker(a, g), seeker(b, g)], targets))?;
    1 => heights(w);
    1 b: body => w.body(b).map(|it| (it.target_velocity(), it.target_body(), it.remaining_distance()))?;
    1 s: shape => w.shape(s)?.cast_ray(g.point(), g.vector(9.0))?;
    1 a: shape, b: shape => w.contact_between(a, b)?;
    2 b: body => unordered(w.body(b)?.contacts());
    1 b: body => w.body(b).map(|it| (it.name().to_owned(), it.user_data(), it.aabb(), it.mass_data(), it.drive(), it.joints().map(|it| it.id()).collect::<Vec<_>>()))?;
    1 s: shape => w.shape(s).map(|it| (it.geometry(), it.user_data(), it.parent_chain(), it.sensor_overlaps().collect::<Vec<_>>()))?;
    1 c: chain => w.chain(c).map(|it| (it.body(), it.is_looped(), it.segments().to_vec()))?;
    1 j: joint => w.joint(j).map(|it| (it.kind(), it.user_data(), it.constraint_force(), it.constraint_torque(), it.linear_separation()))?;
    1 => (w.user_data(), w.time_step(), w.pairs_awaiting_end().count(), drawn(w), w.counters().awake_bodies, w.counters().sleeping_bodies);
};
