//! What a scene is played on, and Throng as that.

use std::f32::consts::PI;

use physics::*;

use crate::{Layout, RADIUS};

/// The units of a [`Layout`], numbered with the movers first, then the idle, then the holding.
pub trait Crowd {
    /// The length of a tick, in seconds.
    fn dt(&self) -> f32;
    /// Each unit's position and velocity, in metres and m/s.
    fn states(&self) -> impl Iterator<Item = [Vec2; 2]>;
    /// Gives a mover the velocity that it wants. With `None` it becomes idle.
    fn order(&mut self, unit: usize, wanted: Option<Vec2>) -> Result<(), Error>;
    /// Advances by a tick.
    fn step(&mut self) -> Result<(), Error>;
}

/// The ways in which a game may run the same scene.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    /// Ticks per second. Together they have 240 sub-steps.
    pub tick_rate: u16,
    /// The world's units of length in a metre.
    pub length_scale: f32,
    /// For every drive.
    pub avoidance: Option<Avoidance>,
    /// Whether units are solved as discs or as any other body.
    pub disc_path: bool,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            tick_rate: 60,
            length_scale: 1.0,
            avoidance: Some(Avoidance::default()),
            disc_path: true,
        }
    }
}

/// Allied units of 1 kg and 10 N, with no friction.
#[derive(Debug)]
pub struct Throng {
    world: World,
    units: Vec<BodyId>,
    setup: Setup,
}

impl Throng {
    /// Builds the world.
    pub fn new(layout: &Layout, setup: Setup) -> Result<Self, Error> {
        let scale = setup.length_scale;
        let def = WorldDef::default().gravity(Vec2::ZERO).length_scale(scale);
        let mut world = World::new(&def.enable_disc_path(setup.disc_path))?;
        world.set_push_rules(PushRules::for_teams(1));
        let with_density =
            |per_m2: f32| ShapeDef::default().friction(0.0).density(per_m2 / (scale * scale));

        let friction = GroundFriction::new(95.0 * scale, 110.0 * scale * scale);
        let cargo = BodyDef::new(BodyType::Dynamic).ground_friction(friction);
        for (def, boxes) in [(BodyDef::default(), &layout.walls), (cargo, &layout.cargo)] {
            for bounds in boxes {
                let body = world.create_body(&def.clone().position(scale * bounds.center()))?;
                let half = 0.5 * scale * (bounds.max - bounds.min);
                world.create_shape(body, &with_density(1.0), Polygon::make_box(half.x, half.y)?)?;
            }
        }

        let mut drive = Drive::new(10.0 * scale);
        drive.avoidance = setup.avoidance;
        let body = BodyDef::new(BodyType::Dynamic).fixed_rotation(true).drive(drive);
        let circle = Circle::new(Vec2::ZERO, scale * RADIUS)?;
        let units = layout.movers.iter().map(|it| (it.0, Stance::Moving));
        let units = units.chain(layout.idle.iter().map(|&it| (it, Stance::Idle)));
        let units = units.chain(layout.holding.iter().map(|&it| (it, Stance::Holding)));
        let units = units.map(|(position, stance)| {
            let body =
                body.clone().position(scale * position).push_class(PushClass::of_team(0, stance));
            (body, with_density(1.0 / (PI * RADIUS * RADIUS)), circle)
        });
        let units = world.create_bodies(&units.collect::<Vec<_>>())?;
        Ok(Self { world, units, setup })
    }
}

impl Crowd for Throng {
    fn dt(&self) -> f32 {
        1.0 / f32::from(self.setup.tick_rate)
    }

    fn states(&self) -> impl Iterator<Item = [Vec2; 2]> {
        let bodies = self.units.iter().flat_map(|&it| self.world.body(it));
        bodies
            .map(|it| [it.position(), it.linear_velocity()].map(|it| it / self.setup.length_scale))
    }

    fn order(&mut self, unit: usize, wanted: Option<Vec2>) -> Result<(), Error> {
        let mut body = self.world.body_mut(self.units[unit])?;
        if wanted.is_none() {
            body.set_push_class(PushClass::of_team(0, Stance::Idle));
        }
        body.set_target_velocity(self.setup.length_scale * wanted.unwrap_or_default())
    }

    fn step(&mut self) -> Result<(), Error> {
        self.world.step(self.dt(), (240 / self.setup.tick_rate).into())
    }
}
