//! Shorthands for creating the bodies and shapes of the samples.

use std::f32::consts::{PI, TAU};

use physics::*;

pub(super) use super::{Build, Mark, Parameter, Sample, Script};

/// The user data of a shape whose body no script needs, so that the user may erase it.
pub const ERASABLE: u64 = u64::MAX;

pub fn fixed(position: impl Into<Vec2>) -> BodyDef {
    BodyDef::new(BodyType::Static).position(position)
}

pub fn dynamic(position: impl Into<Vec2>) -> BodyDef {
    BodyDef::new(BodyType::Dynamic).position(position)
}

pub fn circle(radius: f32) -> Result<Circle, Error> {
    Circle::new(Vec2::ZERO, radius)
}

/// A box, by its full width and height.
pub fn rectangle(width: f32, height: f32) -> Result<Polygon, Error> {
    Polygon::make_box(0.5 * width, 0.5 * height)
}

/// A body with one shape.
pub fn add_with(
    world: &mut World,
    body: BodyDef,
    shape: &ShapeDef,
    geometry: impl Into<Geometry>,
) -> Result<BodyId, Error> {
    let body = world.create_body(&body)?;
    world.create_shape(body, shape, geometry)?;
    Ok(body)
}

/// A body with one shape, of density 1 and friction 0.6.
pub fn add(
    world: &mut World,
    body: BodyDef,
    geometry: impl Into<Geometry>,
) -> Result<BodyId, Error> {
    add_with(world, body, &ShapeDef::default(), geometry)
}

/// A body with no shape, which the gallery shows as its name.
pub fn add_label(
    world: &mut World,
    position: impl Into<Vec2>,
    text: &str,
) -> Result<BodyId, Error> {
    world.create_body(&fixed(position).name(text))
}

/// A floor whose top is at y = 0, with a kerb at each end. Its origin is the world's.
pub fn add_floor(world: &mut World, half_width: f32) -> Result<BodyId, Error> {
    let slab = Polygon::make_offset_box(half_width + 0.4, 0.25, [0.0, -0.25], 0.0)?;
    let floor = add(world, fixed(Vec2::ZERO), slab)?;
    for side in [-1.0, 1.0] {
        let kerb = Polygon::make_offset_box(0.2, 0.75, [side * (half_width + 0.2), 0.75], 0.0)?;
        world.create_shape(floor, &ShapeDef::default(), kerb)?;
    }
    Ok(floor)
}

/// Four walls round the origin.
pub fn add_room(world: &mut World, half_size: Vec2) -> Result<BodyId, Error> {
    let walls = world.create_body(&BodyDef::default())?;
    let Vec2 { x, y } = half_size;
    for side in [-1.0, 1.0] {
        let upright = Polygon::make_offset_box(0.2, y, [side * (x + 0.2), 0.0], 0.0)?;
        let level = Polygon::make_offset_box(x + 0.4, 0.2, [0.0, side * (y + 0.2)], 0.0)?;
        world.create_shape(walls, &ShapeDef::default(), upright)?;
        world.create_shape(walls, &ShapeDef::default(), level)?;
    }
    Ok(walls)
}

/// A wall 0.5 m thick, with round ends.
pub fn add_wall(
    world: &mut World,
    from: impl Into<Vec2>,
    to: impl Into<Vec2>,
    shape: &ShapeDef,
) -> Result<BodyId, Error> {
    let (from, to) = (from.into(), to.into());
    let geometry: Geometry = match from.distance(to) < 0.05 {
        true => circle(0.25)?.into(),
        false => Capsule::new(Vec2::ZERO, to - from, 0.25)?.into(),
    };
    add_with(world, fixed(from), shape, geometry)
}

/// A wall on every level, which the user may erase.
pub fn add_erasable_wall(world: &mut World, from: Vec2, to: Vec2) -> Result<BodyId, Error> {
    add_wall(world, from, to, &ShapeDef::default().levels(Levels::ALL).user_data(ERASABLE))
}

/// 10 N, a turn a second, and avoidance.
pub fn unit_drive() -> Drive {
    Drive::new(10.0).turn_rate(TAU).avoidance(Avoidance::default())
}

/// A frictionless circle of 1 kg that is 1 m wide, with a [`unit_drive`].
pub fn add_unit(
    world: &mut World,
    position: impl Into<Vec2>,
    team: u8,
    stance: Stance,
) -> Result<BodyId, Error> {
    let body = dynamic(position).fixed_rotation(true).drive(unit_drive());
    let body = body.push_class(PushClass::of_team(team, stance));
    add_with(world, body, &ShapeDef::default().density(4.0 / PI).friction(0.0), circle(0.5)?)
}

/// The direction, 1 or −1, of a patrol between `-limit` and `limit`. Reverses `heading` once `x` has
/// passed the end that it points to.
pub fn patrol_heading(heading: &mut f32, x: f32, limit: f32) -> f32 {
    if x * *heading > limit {
        *heading = -*heading;
    }
    *heading
}

/// The state of the dynamic bodies at the start, so that a sample can repeat.
pub struct Start(Vec<(BodyId, Vec2, f32, Vec2)>);

impl Start {
    pub fn of(world: &World) -> Self {
        let moving = world.bodies().filter(|body| body.body_type() == BodyType::Dynamic);
        Self(moving.map(|it| (it.id(), it.position(), it.angle(), it.linear_velocity())).collect())
    }

    /// Puts them back, awake and with no spin.
    pub fn restore(&self, world: &mut World) -> Result<(), Error> {
        self.0.iter().try_for_each(|&(body, position, angle, velocity)| {
            let mut body = world.body_mut(body)?;
            body.set_transform(position, angle)?;
            body.set_awake(true);
            body.set_angular_velocity(0.0)?;
            body.set_linear_velocity(velocity)
        })
    }
}
