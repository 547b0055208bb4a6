//! Random arguments: mostly sensible, some extreme, some wrong.

use physics::*;

const EXTREMES: [f32; 16] = [
    0.0,
    -0.0,
    1e-45,
    1e-30,
    1e-18,
    1e-9,
    1e-6,
    1e-3,
    1e3,
    999_999.0,
    1e8,
    1e9,
    1e18,
    1e30,
    f32::MAX,
    f32::INFINITY,
];

/// The ids that a world has issued, live or not.
#[derive(Clone, Default)]
pub struct Issued {
    pub bodies: Vec<BodyId>,
    pub shapes: Vec<ShapeId>,
    pub chains: Vec<ChainId>,
    pub joints: Vec<JointId>,
}

#[derive(Clone)]
pub struct Generator {
    pub rng: fastrand::Rng,
    /// The probability that a number is extreme.
    pub extreme_rate: f32,
    /// Whether a NaN or a stale id has been generated, which the call must then refuse.
    pub gave_invalid: bool,
}

impl Generator {
    /// The seed also picks how often a number is extreme.
    pub fn for_sequence(seed: u64) -> Self {
        let extreme_rate = [0.0, 0.003, 0.03, 0.2][seed as usize % 4];
        Self { rng: fastrand::Rng::with_seed(seed), extreme_rate, gave_invalid: false }
    }

    pub fn flip(&mut self) -> bool {
        self.rng.bool()
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub fn number(&mut self, low: f32, high: f32) -> f32 {
        if self.one_in(200) {
            self.gave_invalid = true;
            f32::NAN
        } else if self.rng.f32() < self.extreme_rate {
            self.pick(&EXTREMES) * self.pick(&[1.0, 1.0, -1.0])
        } else if self.one_in(4) {
            // Whole numbers make exact ties likely.
            (low + (high - low) * self.rng.f32()).round().clamp(low, high)
        } else {
            low + (high - low) * self.rng.f32()
        }
    }

    pub fn amount(&mut self, high: f32) -> f32 {
        self.number(0.0, high)
    }

    pub fn signed(&mut self, size: f32) -> f32 {
        self.number(-size, size)
    }

    pub fn vector(&mut self, size: f32) -> Vec2 {
        Vec2::new(self.signed(size), self.signed(size))
    }

    pub fn point(&mut self) -> Vec2 {
        self.vector(3.0)
    }

    pub fn transform(&mut self) -> Transform {
        Transform::new(self.point(), self.signed(4.0))
    }

    /// Mostly one of `live`, and otherwise any that was ever issued.
    pub fn id<K: Copy + Default + PartialEq>(&mut self, live: Vec<K>, issued: &[K]) -> K {
        let pool = if self.one_in(30) { issued } else { &live };
        let id = if pool.is_empty() { K::default() } else { self.pick(pool) };
        self.gave_invalid |= !live.contains(&id);
        id
    }

    /// Changes each part of a definition now and then.
    pub fn vary<T>(&mut self, value: T, changes: &[fn(T, &mut Self) -> T]) -> T {
        changes.iter().fold(value, |it, change| if self.one_in(6) { change(it, self) } else { it })
    }

    pub fn world_def(&mut self) -> WorldDef {
        self.vary(
            WorldDef::default(),
            &[
                |it, _| it.gravity([0.0, 0.0]),
                |it, g| it.enable_sleep(g.flip()),
                |it, g| it.enable_continuous(g.flip()),
                |it, g| it.enable_disc_path(g.flip()),
                |it, g| it.length_scale(g.number(0.5, 2.0)),
                |it, g| it.restitution_threshold(g.amount(2.0)),
                |it, g| it.hit_event_threshold(g.amount(2.0)),
                |it, g| it.maximum_linear_speed(g.number(10.0, 1000.0)),
                |it, g| it.contact_hertz(g.amount(100.0)).contact_damping_ratio(g.amount(20.0)),
                |it, g| it.contact_push_speed(g.amount(5.0)),
            ],
        )
    }

    pub fn tuning(&mut self, tuning: ContactTuning) -> ContactTuning {
        let tuning = tuning.hertz(self.amount(100.0));
        tuning.damping_ratio(self.amount(20.0)).push_speed(self.amount(5.0))
    }

    pub fn body_type(&mut self) -> BodyType {
        use BodyType::*;
        self.pick(&[Static, Kinematic, Dynamic, Dynamic, Dynamic, Dynamic])
    }

    pub fn locks(&mut self) -> MotionLocks {
        MotionLocks::default()
            .linear_x(self.one_in(5))
            .linear_y(self.one_in(5))
            .angular(self.flip())
    }

    pub fn body_def(&mut self) -> BodyDef {
        let def = BodyDef::new(self.body_type()).position(self.point()).fixed_rotation(self.flip());
        let def = def.user_data(self.rng.u64(..));
        self.vary(
            def,
            &[
                |it, g| it.angle(g.signed(4.0)),
                |it, g| it.linear_velocity(g.vector(5.0)).angular_velocity(g.signed(5.0)),
                |it, g| it.linear_damping(g.amount(9.0)).angular_damping(g.amount(9.0)),
                |it, g| it.gravity_scale(g.signed(2.0)).safety_factor(g.amount(1.0)),
                |it, g| it.motion_locks(g.locks()),
                |it, g| it.enable_sleep(g.flip()).sleep_threshold(g.amount(2.0)),
                |it, g| it.awake(g.flip()).enabled(!g.one_in(4)).name("name"),
                |it, g| it.bullet(g.flip()).allow_fast_rotation(g.flip()),
                |it, g| it.enable_contact_recycling(g.flip()),
                |it, g| it.drive(g.drive()),
                |it, g| it.ground_friction(g.ground_friction()),
                |it, g| it.push_class(g.class()),
            ],
        )
    }

    pub fn drive(&mut self) -> Drive {
        let drive = Drive::new(self.amount(30.0));
        self.vary(
            drive,
            &[
                |it, g| it.turn_rate(g.amount(9.0)),
                |it, g| it.max_torque(g.amount(9.0)),
                |it, g| it.move_angle(g.amount(3.0)),
                |it, _| it.avoidance(Avoidance::default()),
                |it, g| it.avoidance(Avoidance::default().look_ahead(g.amount(5.0))),
            ],
        )
    }

    pub fn ground_friction(&mut self) -> GroundFriction {
        GroundFriction::new(self.amount(20.0), self.amount(5.0))
    }

    pub fn class(&mut self) -> PushClass {
        let stance = self.pick(&[Stance::Moving, Stance::Idle, Stance::Holding]);
        let classes =
            [PushClass::new(self.rng.u8(..3)), PushClass::of_team(self.rng.u8(..2), stance)];
        self.pick(&classes)
    }

    pub fn rules(&mut self) -> Result<PushRules, Error> {
        let mut rules = PushRules::for_teams(self.rng.u8(..3));
        let pushes = [Push::ByMass, Push::Yield, Push::Shove, Push::Block, Push::PassThrough];
        for _ in 0..self.rng.u32(..4) {
            let rule = PushRule::from(self.pick(&pushes)).slip(self.amount(1.0));
            rules.set(self.class(), self.class(), rule.weight(self.number(0.1, 1.9)))?;
        }
        Ok(rules)
    }

    pub fn hooks(&mut self) -> Hooks {
        self.vary(
            Hooks::default(),
            &[
                |it, _| it.custom_filter(|a, b| (a.user_data ^ b.user_data) & 3 != 0),
                |it, _| it.pre_solve(|contact| contact.normal.y > -0.5),
                |it, _| {
                    it.pre_solve_manifold(|contact, manifold| {
                        manifold.normal += 0.3 * contact.normal.perp();
                        manifold.points_mut()[0].separation += 0.05;
                        manifold.truncate(1 + (contact.shape_a.user_data & 1) as usize);
                        true
                    })
                },
                |it, _| it.friction(|a, b| a.friction / b.friction),
                |it, _| it.restitution(|a, b| a.restitution - b.restitution),
            ],
        )
    }

    pub fn material(&mut self) -> SurfaceMaterial {
        self.vary(
            SurfaceMaterial::default(),
            &[
                |it, g| it.friction(g.amount(1.0)),
                |it, g| it.restitution(g.amount(1.0)),
                |it, g| it.rolling_resistance(g.amount(1.0)),
                |it, g| it.tangent_speed(g.signed(2.0)).user_material(g.rng.u64(..)),
            ],
        )
    }

    pub fn filter(&mut self) -> Filter {
        Filter::default().category(self.bits()).mask(self.bits()).group(self.rng.i32(-1..2))
    }

    /// Some of the two lowest bits, now and then with another, or all but those.
    pub fn bits(&mut self) -> u64 {
        let bits = self.rng.u64(..4) | u64::from(self.one_in(4)) << self.rng.u32(..64);
        if self.one_in(4) { !bits } else { bits }
    }

    pub fn query_filter(&mut self) -> QueryFilter {
        self.vary(
            QueryFilter::default(),
            &[
                |it, g| it.category(g.bits()),
                |it, g| it.mask(g.bits()),
                |it, g| it.levels(g.levels()),
                |it, _| it.sensors(true),
                |it, g| it.ignore_masks(g.flip()).seamless(g.flip()),
            ],
        )
    }

    pub fn character_def(&mut self) -> Result<CharacterDef, Error> {
        let def = CharacterDef::default().filter(self.query_filter());
        let def = if self.flip() { def.capsule(self.capsule()?) } else { def };
        Ok(self.vary(
            def,
            &[
                |it, g| it.up(g.vector(1.0)),
                |it, g| it.max_slope(g.amount(1.5)),
                |it, g| it.step_height(g.amount(1.0)).snap_distance(g.amount(1.0)),
                |it, g| it.push_force(g.amount(900.0)),
                |it, g| it.one_way(g.bits()),
            ],
        ))
    }

    pub fn levels(&mut self) -> Levels {
        Levels::from_bits(self.bits() as u32)
    }

    pub fn shape_def(&mut self) -> ShapeDef {
        let def = ShapeDef::default().material(self.material()).user_data(self.rng.u64(..));
        let def =
            def.contact_events(self.flip()).hit_events(self.flip()).sensor_events(self.flip());
        self.vary(
            def,
            &[
                |it, g| it.density(g.amount(5.0)),
                |it, g| it.filter(g.filter()),
                |it, g| it.levels(g.levels()),
                |it, _| it.sensor(true).sensor_events(true),
                |it, g| it.custom_filter(g.flip()).pre_solve(g.flip()),
            ],
        )
    }

    fn size(&mut self) -> f32 {
        let greatest = if self.one_in(8) { 3.0 } else { 1.0 };
        self.number(0.1, greatest)
    }

    pub fn capsule(&mut self) -> Result<Capsule, Error> {
        Capsule::new(self.vector(1.0), self.vector(1.0), self.size())
    }

    pub fn points(&mut self, size: f32) -> Vec<Vec2> {
        (0..self.rng.u32(..8)).map(|_| self.vector(size)).collect()
    }

    pub fn geometry(&mut self) -> Result<Geometry, Error> {
        Ok(match self.rng.u32(..16) {
            0 => Circle::new(self.vector(1.0), self.size())?.into(),
            1 => self.capsule()?.into(),
            2 => Segment::new(self.point(), self.point())?.into(),
            3 | 4 => Polygon::make_box(self.size(), self.size())?.into(),
            5 => Polygon::make_offset_box(
                self.size(),
                self.size(),
                self.vector(1.0),
                self.signed(4.0),
            )?
            .into(),
            6 => Polygon::from_points(&self.points(1.0))?.rounded(self.amount(0.2))?.into(),
            7 => Polygon::from_points(&self.points(1.0))?.transformed(self.transform())?.into(),
            8 => HalfPlane::from_points(self.point(), self.point())?.into(),
            9 => ChainSegment::new(self.point(), self.point(), self.point(), self.point())?.into(),
            _ => Circle::new([0.0, 0.0], self.size())?.into(),
        })
    }

    pub fn joint_kind(&mut self) -> JointKind {
        macro_rules! driven {
            ($kind:ident, $lower:expr) => {
                self.vary(
                    $kind::default(),
                    &[
                        |it, g| it.spring(g.amount(9.0), g.amount(2.0)),
                        |it, g| it.limits(g.number($lower, 1.0), g.number(1.0, 3.0)),
                        |it, g| it.motor(g.signed(3.0), g.amount(50.0)),
                    ],
                )
            };
        }
        match self.rng.u32(..9) {
            0 => driven!(DistanceJoint, 0.0).length(self.amount(3.0)).into(),
            1 => driven!(PrismaticJoint, -1.0).target_translation(self.signed(1.0)).into(),
            2 => driven!(RevoluteJoint, -1.0).target_angle(self.signed(4.0)).into(),
            3 => driven!(WheelJoint, -1.0).into(),
            4 => WeldJoint::default()
                .linear_hertz(self.amount(2.0))
                .angular_hertz(self.amount(2.0))
                .into(),
            5 => {
                let motor = MotorJoint::default().linear_hertz(self.amount(5.0));
                let motor =
                    motor.max_spring_force(self.amount(50.0)).angular_velocity(self.signed(3.0));
                motor.max_velocity_torque(self.amount(9.0)).into()
            }
            6 => {
                let mover = MoverJoint::default().linear_velocity(self.vector(3.0));
                mover.max_velocity_force([self.amount(50.0), self.amount(50.0)]).into()
            }
            7 => {
                let pogo = PogoJoint::default().normal(self.vector(1.0)).hertz(self.amount(9.0));
                pogo.rest_length(self.amount(2.0)).max_tension_force(self.amount(9.0)).into()
            }
            _ => JointKind::Filter,
        }
    }
}
