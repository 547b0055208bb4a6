//! Edits take effect at once: every kind, on awake and sleeping bodies, on both paths.

use std::collections::BTreeSet;

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use physics::*;

use crate::support::*;

/// A unit of mass 1 on the ground, with another unit, the rider, on top. A sensor covers both.
struct Fixture {
    world: World,
    ground: BodyId,
    subject: BodyId,
    rider: BodyId,
    /// Rests at x = 5.
    neighbor: BodyId,
    /// Rests far from every edit.
    distant: BodyId,
    /// A disabled static ball, in the rider's place.
    spare: BodyId,
    /// The pairs that have begun and not ended: of contacts, and of the sensor.
    open: [BTreeSet<[ShapeId; 2]>; 2],
}

const PASSING: PushClass = PushClass::new(1);
const SOLID: PushClass = PushClass::new(2);

fn with_events() -> ShapeDef {
    smooth().density(UNIT_DENSITY).contact_events(true).sensor_events(true)
}

fn passing(first: PushClass, second: PushClass) -> Result<PushRules, Error> {
    let mut rules = PushRules::default();
    rules.set(first, second, Push::PassThrough).map(|()| rules)
}

impl Fixture {
    fn new(path: bool, is_asleep: bool) -> Result<Self, Error> {
        let mut world = World::new(&WorldDef::default().enable_disc_path(path))?;
        world.set_push_rules(passing(PASSING, SOLID)?);
        let ground = world.add_ground(&with_events());
        world.add(&fixed([0.0, 1.0]), &with_events().sensor(true), block(3.0, 1.9));
        let defs = [
            soldier([0.0, 0.5]).drive(Drive::new(0.0)),
            unit([0.0, 1.5]).push_class(SOLID),
            unit([5.0, 0.5]),
            unit([-50.0, 0.5]),
            fixed([0.0, 1.2]).enabled(false),
        ];
        let [subject, rider, neighbor, distant, spare] =
            defs.map(|def| world.add(&def, &with_events(), circle(0.5)));
        let open = Default::default();
        let mut fixture = Self { world, ground, subject, rider, neighbor, distant, spare, open };
        fixture.run(if is_asleep { 60 } else { 10 });
        assert_eq!(fixture.world.counters().sleeping_bodies, if is_asleep { 4 } else { 0 });
        assert_eq!(fixture.world.counters().discs, if path { 4 } else { 0 });
        Ok(fixture)
    }

    fn body(&mut self) -> BodyMut<'_> {
        self.world.body_mut(self.subject).unwrap()
    }

    fn shape(&mut self) -> ShapeMut<'_> {
        self.world.shape_mut(self.world.shape_of(self.subject)).unwrap()
    }

    fn floor(&mut self) -> BodyMut<'_> {
        self.world.body_mut(self.ground).unwrap()
    }

    /// Steps, and checks that no pair begins twice or ends without having begun.
    fn run(&mut self, steps: u32) {
        for _ in 0..steps {
            self.world.run(1);
            let (contacts, sensors) = (self.world.contact_events(), self.world.sensor_events());
            let [touching, sensed] = &mut self.open;
            assert!(contacts.end().iter().all(|it| touching.remove(&[it.shape_a, it.shape_b])));
            assert!(contacts.begin().iter().all(|it| touching.insert([it.shape_a, it.shape_b])));
            assert!(sensors.end().iter().all(|it| sensed.remove(&[it.sensor, it.visitor])));
            assert!(sensors.begin().iter().all(|it| sensed.insert([it.sensor, it.visitor])));
        }
    }

    /// Point queries must find exactly the shapes whose views contain the point.
    fn check_queries(&self) -> Outcome {
        let (world, filter) = (&self.world, QueryFilter::default());
        let is_seen = |shape: &ShapeRef| {
            world.body(shape.body()).unwrap().is_enabled()
                && !shape.is_sensor()
                && shape.filter().mask != 0
                && shape.levels() == Levels::GROUND
        };
        for x in [0.0, 0.45, 5.0] {
            for point in [-1.5, -0.5, 0.3, 0.9, 1.5, 2.5].map(|y| Vec2::new(x, y)) {
                let there = world.shapes().filter(|it| is_seen(it) && it.contains_point(point));
                let there: BTreeSet<_> = there.map(|it| it.id()).collect();
                assert_eq!(there, world.overlap_point(point, &filter)?.map(|it| it.id()).collect());
                let near = world.within_radius(point, 0.0, &filter)?;
                assert_eq!(there, near.map(|it| it.shape).collect());
            }
        }
        Ok(())
    }
}

/// An edit, and what must follow from it.
#[derive(Clone, Copy)]
struct Case {
    name: &'static str,
    edit: fn(&mut Fixture) -> Outcome,
    /// The subject's mass right after the edit, if it still exists.
    mass: f32,
    /// Whether a query right after the edit finds the subject at its old position.
    is_found: bool,
    /// If not, the rider must at once stop reporting its contact with the subject.
    touches_rider: bool,
    /// Whether the rider, the neighbour and the distant unit wake, at once.
    wakes: [bool; 3],
    /// The rider's height a second later.
    height: f32,
}

/// Where the rider gets in a second of free fall.
const FALLEN: f32 = 1.5 - 5.0;
const NOBODY: [bool; 3] = [false; 3];
const RIDER: [bool; 3] = [true, false, false];
const EVERYBODY: [bool; 3] = [true; 3];

/// A case whose edit wakes the stack and leaves it standing.
fn case(name: &'static str, edit: fn(&mut Fixture) -> Outcome) -> Case {
    Case { name, edit, mass: 1.0, is_found: true, touches_rider: true, wakes: RIDER, height: 1.5 }
}

impl Case {
    fn mass(self, mass: f32) -> Self {
        Self { mass, ..self }
    }

    fn wakes(self, wakes: [bool; 3]) -> Self {
        Self { wakes, ..self }
    }

    fn height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    /// The rider drops to the ground.
    fn unseats(self) -> Self {
        Self { touches_rider: false, height: 0.5, ..self }
    }

    fn removes(self) -> Self {
        Self { is_found: false, ..self.unseats() }
    }
}

#[rustfmt::skip]
#[expect(clippy::unit_arg, reason = "some edits cannot fail")]
fn cases() -> Vec<Case> {
    vec![
        case("create a body", |it| Ok(_ = it.world.add(&unit([0.0, 2.5]), &with_events(), circle(0.5)))),
        case("create a shape", |it| it.world.create_shape(it.subject, &with_events(), circle(0.25)).map(drop))
            .mass(1.25),
        case("create a sensor", |it| {
            it.world.create_shape(it.subject, &with_events().sensor(true), circle(9.0)).map(drop)
        }).wakes(NOBODY),
        case("create a chain", |it| {
            it.world.create_chain(it.ground, &ChainDef::open([[1.0, 1.7], [-1.0, 1.7]])).map(drop)
        }).height(1.7),
        case("destroy the body", |it| it.world.destroy_body(it.subject)).removes(),
        case("destroy the shape", |it| it.world.destroy_shape(it.world.shape_of(it.subject)))
            .removes().mass(0.0),
        case("destroy the ground", |it| it.world.destroy_body(it.ground))
            .wakes(EVERYBODY).height(FALLEN),
        case("move", |it| it.body().set_transform([5.0, 1.5], 1.0))
            .removes().wakes([true, true, false]),
        case("move the ground", |it| it.floor().set_transform([0.0, -1.5], 0.0))
            .wakes(EVERYBODY).height(0.5),
        case("shrink", |it| it.shape().set_geometry(circle(0.25))).unseats().height(1.0).mass(0.25),
        case("reshape", |it| it.shape().set_geometry(block(1.0, 1.0))).mass(UNIT_DENSITY),
        case("reshape the ground", |it| {
            it.world.shape_mut(it.world.shape_of(it.ground))?.set_geometry(block(200.0, 0.2))
        }).wakes(EVERYBODY).height(1.1),
        case("density", |it| it.shape().set_density(3.0 * UNIT_DENSITY)).mass(3.0),
        case("mass data", |it| {
            let mut data = it.body().mass_data();
            data.mass = 7.0;
            it.body().set_mass_data(data)
        }).mass(7.0),
        case("material", |it| it.shape().set_friction(0.5)),
        case("refilter", |it| Ok(it.shape().set_filter(Filter::default().mask(0)))).removes(),
        case("levels", |it| Ok(it.shape().set_levels(Levels::UPPER))).removes(),
        case("make static", |it| it.body().set_type(BodyType::Static)).mass(0.0),
        case("make kinematic", |it| it.body().set_type(BodyType::Kinematic)).mass(0.0),
        case("make the ground dynamic", |it| it.floor().set_type(BodyType::Dynamic))
            .wakes(EVERYBODY).height(FALLEN),
        case("disable", |it| Ok(it.body().set_enabled(false))).removes(),
        case("disable the ground", |it| Ok(it.floor().set_enabled(false)))
            .wakes(EVERYBODY).height(FALLEN),
        case("enable", |it| Ok(it.world.body_mut(it.spare)?.set_enabled(true))).height(2.2),
        case("bullet", |it| Ok(it.body().set_bullet(true))),
        case("unlock", |it| Ok(it.body().set_motion_locks(MotionLocks::default()))),
        // Both leave the ground at 6 m/s, so the rider gains 6 − 5 m.
        case("velocity", |it| it.body().set_linear_velocity([0.0, 12.0])).height(2.5),
        case("impulse", |it| it.body().apply_linear_impulse_to_center([0.0, 12.0])).height(2.5),
        case("force", |it| it.body().apply_force_to_center([0.0, 12.0 / DT])).height(2.5),
        case("blast", |it| {
            let blast = ExplosionDef::default().position([0.0, -0.1]).radius(0.5);
            it.world.explode(&blast.impulse_per_length(12.0))
        }).height(2.5),
        // Two kilograms under 20 N of weight and 24 N of lift gain 1 m.
        case("drive", |it| {
            it.body().set_drive(Drive::new(24.0))?;
            it.body().set_target_velocity([0.0, 9.0])
        }).height(2.5),
        case("gravity scale", |it| it.body().set_gravity_scale(-1.4)).height(2.5),
        case("gravity", |it| it.world.set_gravity([0.0, 2.0])).wakes(EVERYBODY).height(2.5),
        case("ground friction", |it| it.body().set_ground_friction(GroundFriction::new(1.0, 1.0))),
        case("join", |it| {
            it.world.create_joint(&JointDef::new(it.subject, it.rider, JointKind::Filter)).map(drop)
        }).unseats(),
        case("push class", |it| Ok(it.body().set_push_class(PASSING))).unseats(),
        case("push rules", |it| Ok(it.world.set_push_rules(passing(PushClass::NEUTRAL, SOLID)?)))
            .unseats().wakes(EVERYBODY),
        case("hooks", |it| {
            it.world.set_hooks(Hooks::default().custom_filter(|_, _| false));
            Ok(it.shape().enable_custom_filter(true))
        }).unseats().wakes(EVERYBODY),
        case("silence", |it| Ok(it.shape().enable_contact_events(false))),
        case("hide from sensors", |it| Ok(it.shape().enable_sensor_events(false))).wakes(NOBODY),
        case("wake", |it| Ok(it.body().set_awake(true))),
        case("user data", |it| Ok(it.shape().set_user_data(7))).wakes(NOBODY),
    ]
}

#[test]
fn every_edit_takes_effect_at_once() -> Outcome {
    for case in cases() {
        for (path, is_asleep) in PATHS.into_iter().flat_map(|path| [(path, false), (path, true)]) {
            println!("{}: disc path {path}, asleep {is_asleep}", case.name);
            let mut fixture = Fixture::new(path, is_asleep)?;
            (case.edit)(&mut fixture)?;

            let world = &fixture.world;
            fixture.check_queries()?;
            let mut found = world.overlap_point([0.0, 0.5], &QueryFilter::default())?;
            assert_eq!(found.any(|shape| shape.body() == fixture.subject), case.is_found);
            drop(found);
            if let Ok(subject) = world.body(fixture.subject) {
                assert_near(subject.mass(), case.mass, 1e-5);
            }
            let touches_rider =
                world.body(fixture.rider)?.contacts().any(|it| it.other_body == fixture.subject);
            assert!(case.touches_rider || !touches_rider);
            for (body, wakes) in
                [fixture.rider, fixture.neighbor, fixture.distant].into_iter().zip(case.wakes)
            {
                assert_eq!(world.awake(body), wakes || !is_asleep);
            }

            fixture.run(60);
            fixture.check_queries()?;
            assert_near(fixture.world.at(fixture.rider), [0.0, case.height], 0.06);

            let bodies: Vec<_> = fixture.world.bodies().map(|body| body.id()).collect();
            bodies.into_iter().try_for_each(|body| fixture.world.destroy_body(body))?;
            fixture.run(1);
            assert!(fixture.open.iter().all(BTreeSet::is_empty), "every begin gets its end");
        }
    }
    Ok(())
}

/// Boxes rest on the tiles of one static body, with their manifolds recycled.
#[test]
fn an_edit_to_one_tile_acts_at_once_and_asks_about_no_far_contact() -> Outcome {
    static ASKED: AtomicU32 = AtomicU32::new(0);
    let mut world = World::new(&WorldDef::default().enable_sleep(false))?;
    world.set_hooks(Hooks::default().custom_filter(|_, _| ASKED.fetch_add(1, Relaxed) < u32::MAX));
    let map = world.create_body(&BodyDef::default())?;
    let tile = |x| Polygon::make_offset_box(1.0, 0.5, [x, -0.5], 0.0);
    let (mut tiles, mut boxes) = (Vec::new(), Vec::new());
    for x in (0..100).map(|index| 5.0 * index as f32) {
        tiles.push(world.create_shape(map, &ShapeDef::default().custom_filter(true), tile(x)?)?);
        boxes.push(world.add(&dynamic([x, 0.5]), &ShapeDef::default(), block(1.0, 1.0)));
    }
    world.run(60);
    // A new tile takes the first one's slot.
    world.destroy_shape(tiles[0])?;
    world.create_shape(map, &ShapeDef::default(), tile(-50.0)?)?;
    world.shape_mut(tiles[1])?.set_filter(Filter::default().mask(0));
    world.shape_mut(tiles[2])?.set_geometry(tile(-60.0)?)?;
    world.shape_mut(tiles[3])?.set_friction(0.0)?;
    world.body_mut(boxes[3])?.set_linear_velocity([0.1, 0.0])?;
    let mut restored = world.clone();
    restored.restore(&world.snapshot())?;
    ASKED.store(0, Relaxed);
    world.run(1);
    assert!(ASKED.load(Relaxed) <= 3, "{ASKED:?} contacts were checked");
    for &body in &boxes[..3] {
        assert_near(world.velocity(body).y, -10.0 * DT, 1e-4);
    }
    assert_near(world.velocity(boxes[3]), [0.1, 0.0], 1e-3);
    assert_near(world.velocity(boxes[4]), Vec2::ZERO, 1e-3);
    restored.run(1);
    assert!(boxes.iter().all(|&body| restored.velocity(body) == world.velocity(body)));
    Ok(())
}
