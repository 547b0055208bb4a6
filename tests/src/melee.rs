//! A chaotic scene that uses every feature. The probe of other platforms includes this file too, so
//! it needs nothing from the other tests.

use fastrand::Rng;
use physics::*;

const FILTERED: u64 = 1 << 40;
const LEDGE: u64 = 1 << 41;

/// Two armies meet in a pen among crates, machines and sensors, while units die, spawn and change.
/// The scene keeps nothing outside the world, so it plays on from a clone or a snapshot.
pub struct Melee {
    half_width: f32,
    units: u32,
}

impl Melee {
    pub fn new(units: u32) -> Self {
        Self { half_width: 6.0 + 0.6 * (units as f32).sqrt(), units }
    }

    pub fn hooks() -> Hooks {
        Hooks::default()
            .custom_filter(|a, b| (a.user_data ^ b.user_data) & 1 == 0)
            .pre_solve(|contact| contact.normal.y > 0.0)
    }

    pub fn build(&self, def: WorldDef) -> Result<World, Error> {
        let mut world = World::new(&def.gravity([0.0, -0.5]).user_data(7))?;
        let mut rules = PushRules::for_teams(2);
        let [left, right] = [0, 1].map(|team| PushClass::of_team(team, Stance::Idle));
        rules.set(left, right, Push::PassThrough)?;
        rules.set(left, PushClass::NEUTRAL, PushRule::default().weight(3.0))?;
        world.set_push_rules(rules);
        let ground = self.build_pen(&mut world)?;
        self.build_machines(&mut world, ground)?;
        self.build_sleepers(&mut world)?;
        let mut rng = Rng::with_seed(1);
        (0..self.units).try_for_each(|number| self.spawn(&mut world, number, &mut rng))?;
        Ok(world)
    }

    /// The orders and the edits of a tick, without its step.
    pub fn edit(&self, world: &mut World, tick: u32) -> Result<(), Error> {
        let mut rng = Rng::with_seed(tick.into());
        if tick.is_multiple_of(8) {
            let goal = 0.3 * self.random_point(&mut rng);
            world.steer(|unit| Some((goal - unit.position()).clamp_length_max(3.0)))?;
        }
        let units = world.bodies().filter(|it| it.drive().is_some()).map(|it| it.id());
        let units: Vec<_> = units.collect();
        let unit = units[rng.u32(..units.len() as u32) as usize];
        match rng.u32(..16) {
            0..4 => {
                world.destroy_body(unit)?;
                self.spawn(world, self.units + tick, &mut rng)?;
            }
            4 => world.body_mut(unit)?.set_transform(self.random_point(&mut rng), rng.f32())?,
            5 => world.body_mut(unit)?.set_enabled(rng.bool()),
            6 => world.body_mut(unit)?.set_bullet(rng.bool()),
            7 => world.body_mut(unit)?.set_linear_velocity(10.0 * self.random_point(&mut rng))?,
            8 => world.body_mut(unit)?.set_target_facing([1.0, rng.f32()])?,
            9 => world.body_mut(unit)?.apply_force([20.0, 0.0], self.random_point(&mut rng))?,
            10 => world.body_mut(unit)?.set_awake(false),
            11 => {
                let blast =
                    ExplosionDef::default().radius(2.0).falloff(1.0).impulse_per_length(3.0);
                world.explode(&blast.position(self.random_point(&mut rng)))?;
            }
            12 if tick > 60 => {
                let blast = ExplosionDef::default().position(self.sleepers_origin()).radius(1.0);
                world
                    .explode(&blast.impulse_per_length(0.01 * f32::from(tick.is_multiple_of(3))))?;
            }
            13 if unit != units[0] => world.body_mut(unit)?.set_target_body(units[0])?,
            14 => world.body_mut(unit)?.set_target_velocity(Vec2::ZERO)?,
            _ => {}
        }
        Ok(())
    }

    pub fn play(&self, world: &mut World, ticks: std::ops::Range<u32>) -> Result<(), Error> {
        ticks.into_iter().try_for_each(|tick| {
            self.edit(world, tick)?;
            world.step(1.0 / 60.0, 4)
        })
    }

    fn random_point(&self, rng: &mut Rng) -> Vec2 {
        (2.0 * Vec2::new(rng.f32(), rng.f32()) - 1.0) * (self.half_width - 1.0)
    }

    fn sleepers_origin(&self) -> Vec2 {
        Vec2::new(self.half_width + 10.0, -self.half_width)
    }

    fn build_pen(&self, world: &mut World) -> Result<BodyId, Error> {
        let (ground, w) = (world.create_body(&BodyDef::default().name("ground"))?, self.half_width);
        let wall = ShapeDef::default().levels(Levels::ALL);
        world.create_shape(ground, &wall, HalfPlane::below(-w)?)?;
        world.create_shape(ground, &wall, HalfPlane::from_points([-w - 1.0, -w], [-w, w])?)?;
        let fence = ChainDef::open([[-w - 1.0, w], [w, w], [w, -w]]).levels(Levels::ALL);
        world.create_chain(ground, &fence)?;
        world.create_chain(ground, &ChainDef::closed([[2.0, 2.0], [3.0, 2.0], [2.0, 3.0]]))?;
        let belt = wall.clone().material(SurfaceMaterial::default().tangent_speed(1.0));
        for x in [-3.0, -2.0, -1.0] {
            world.create_shape(
                ground,
                &belt,
                Polygon::make_offset_box(0.5, 0.5, [x, -2.0], 0.0)?,
            )?;
        }
        let ledge = wall.pre_solve(true).user_data(LEDGE);
        world.create_shape(ground, &ledge, Segment::new([-3.0, 1.0], [0.0, 1.0])?)?;
        let zone = ShapeDef::default().sensor(true).sensor_events(true);
        world.create_shape(ground, &zone, Polygon::make_offset_box(3.0, 1.0, [1.0, 0.0], 0.4)?)?;
        let paddle = BodyDef::new(BodyType::Kinematic).position([1.5, -1.5]).angular_velocity(2.0);
        let paddle = world.create_body(&paddle)?;
        world.create_shape(paddle, &ShapeDef::default(), Polygon::make_box(1.0, 0.1)?)?;
        Ok(ground)
    }

    /// A chain of bodies with a joint of every kind.
    fn build_machines(&self, world: &mut World, ground: BodyId) -> Result<(), Error> {
        let kinds: [JointKind; 9] = [
            RevoluteJoint::default().limits(-1.0, 1.0).motor(1.0, 5.0).into(),
            DistanceJoint::default().spring(3.0, 0.3).limits(0.0, 1.5).into(),
            PrismaticJoint::default().limits(-0.3, 0.3).motor(0.5, 2.0).into(),
            WheelJoint::default().motor(4.0, 1.0).into(),
            WeldJoint::default().angular_hertz(4.0).into(),
            MotorJoint::default().linear_hertz(2.0).max_spring_force(30.0).into(),
            MoverJoint::default().linear_velocity([0.5, 0.0]).max_velocity_force([1.0, 1.0]).into(),
            PogoJoint::default().rest_length(0.5).hertz(2.0).into(),
            JointKind::Filter,
        ];
        let (mut last, mut at) = (ground, Vec2::new(-5.0, 4.0));
        for kind in kinds {
            let link = world.create_body(&BodyDef::new(BodyType::Dynamic).position(at))?;
            world.create_shape(link, &ShapeDef::default(), Polygon::make_box(0.4, 0.2)?)?;
            let joint = JointDef::new(last, link, kind).world_anchor(at - 0.5 * Vec2::X);
            world.create_joint(&joint.force_threshold(5.0).user_data(3))?;
            (last, at) = (link, at + Vec2::X);
        }
        Ok(())
    }

    /// Bodies outside the pen, which fall asleep: a stack, a hinged pair and two units.
    fn build_sleepers(&self, world: &mut World) -> Result<(), Error> {
        let shape = ShapeDef::default().contact_events(true);
        let at = |x, y| {
            BodyDef::new(BodyType::Dynamic).position(self.sleepers_origin() + Vec2::new(x, y))
        };
        let boxes = [at(0.0, 0.5), at(0.0, 1.5), at(3.0, 0.5), at(4.0, 0.5)];
        let square = Polygon::make_square(0.5)?;
        let boxes = world.create_bodies(&boxes.map(|def| (def, shape.clone(), square)))?;
        let hinge = JointDef::new(boxes[2], boxes[3], RevoluteJoint::default());
        world.create_joint(&hinge.world_anchor(self.sleepers_origin() + Vec2::new(3.5, 0.5)))?;
        let (units, circle) = ([at(-1.0, 0.5), at(-1.0, 1.5)], Circle::new([0.0, 0.0], 0.5)?);
        world.create_bodies(&units.map(|def| (def.fixed_rotation(true), shape.clone(), circle)))?;
        Ok(())
    }

    fn spawn(&self, world: &mut World, number: u32, rng: &mut Rng) -> Result<(), Error> {
        let stances = [Stance::Moving, Stance::Moving, Stance::Idle, Stance::Holding];
        let mut drive = Drive::new(8.0).turn_rate(4.0);
        drive.avoidance = number.is_multiple_of(3).then(Avoidance::default);
        let mut body = BodyDef::new(BodyType::Dynamic)
            .position(self.random_point(rng))
            .fixed_rotation(true)
            .drive(if rng.bool() { drive } else { drive.move_angle(1.0).max_torque(3.0) })
            .push_class(PushClass::of_team(rng.u8(..2), stances[rng.u32(..4) as usize]))
            .user_data(number.into());
        let mut shape = ShapeDef::default()
            .friction(0.5 * rng.f32())
            .restitution(if rng.bool() { 0.4 } else { 0.0 })
            .contact_events(rng.bool())
            .hit_events(rng.bool())
            .sensor_events(true)
            .user_data(number.into());
        let mut geometry = Geometry::from(Circle::new([0.0, 0.0], 0.25 + 0.25 * rng.f32())?);
        let triangle = [Vec2::ZERO, Vec2::X, Vec2::Y];
        match number % 16 {
            0 => geometry = Polygon::make_box(0.6, 0.4)?.into(),
            1 => geometry = Capsule::new([-0.3, 0.0], [0.3, 0.0], 0.2)?.into(),
            2 => geometry = Polygon::from_points(&triangle)?.rounded(0.1)?.into(),
            3 => shape.material.rolling_resistance = 0.2,
            4 => shape = shape.custom_filter(true).user_data(FILTERED | u64::from(rng.u8(..2))),
            5 => shape.levels = Levels::UPPER,
            6 => shape.filter = Filter::default().category(2).mask(!2).group(-1),
            7 if number % 64 == 7 => geometry = Circle::new([0.0, 0.0], 1.6)?.into(),
            _ => {}
        }
        if number % 16 < 4 {
            body = body.fixed_rotation(false).ground_friction(GroundFriction::new(1.0, 0.3));
            body = body.linear_damping(0.1).angular_damping(0.2).push_class(PushClass::NEUTRAL);
        }
        let body = world.create_body(&body)?;
        world.create_shape(body, &shape, geometry)?;
        if number % 16 == 8 {
            world.create_shape(body, &shape.sensor(true), Circle::new([0.0, 0.0], 1.5)?)?;
        }
        Ok(())
    }
}

/// All that the last step reported.
#[derive(Debug, PartialEq)]
pub struct Events {
    contacts: [Vec<ContactEvent>; 2],
    sensors: [Vec<SensorEvent>; 2],
    hits: Vec<HitEvent>,
    joints: Vec<JointEvent>,
    stopped: Vec<StoppedBody>,
    moves: Vec<BodyMove>,
}

pub fn events(world: &World) -> Events {
    let (contacts, sensors) = (world.contact_events(), world.sensor_events());
    Events {
        contacts: [contacts.begin().into(), contacts.end().into()],
        sensors: [sensors.begin().into(), sensors.end().into()],
        hits: contacts.hit().into(),
        joints: world.joint_events().into(),
        stopped: world.stopped_bodies().into(),
        moves: world.moved_bodies().collect(),
    }
}
