//! Editing a scene in play.

use physics::{BodyId, Error, ExplosionDef, GroundFriction, Levels, QueryFilter, Stance, Vec2};

use super::Show;
use super::settings::with_avoidance;
use crate::samples::helpers::{
    ERASABLE, add, add_erasable_wall, add_unit, circle, dynamic, rectangle, unit_drive,
};

/// The distance between the pieces that one call spawns, in metres. Each is 1 m wide.
const PITCH: f32 = 1.1;
/// The most rows of pieces on each side of the middle one.
const MAX_ROWS: f32 = 100.0;

/// Something that can be [spawned](Show::spawn).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Piece {
    /// A unit of this team. A crowd sample steers it with the others.
    Unit(u8),
    /// A square. Where there is no gravity, it has ground friction that two units overcome.
    Box,
    /// A circle that is free to roll.
    Ball,
}

/// The laboratory's tools. Lengths are in metres.
///
/// # Errors
/// Each returns the engine's error for a point or a length that it refuses.
impl Show {
    /// Fills the free places within `radius` of `center`, and returns how many there were.
    pub fn spawn(&mut self, piece: Piece, center: Vec2, radius: f32) -> Result<usize, Error> {
        let rows = (radius / PITCH).clamp(0.0, MAX_ROWS) as i32;
        let cells = (-rows..=rows).flat_map(|y| (-rows..=rows).map(move |x| [x, y]));
        let mut count = 0;
        for [x, y] in cells.filter(|[x, y]| x * x + y * y <= rows * rows) {
            let place = center + PITCH * Vec2::new(x as f32, y as f32);
            if self.world().within_radius(place, 0.55, &anything())?.next().is_none() {
                self.add_piece(piece, place)?;
                count += 1;
            }
        }
        Ok(count)
    }

    fn add_piece(&mut self, piece: Piece, place: Vec2) -> Result<(), Error> {
        let avoids = self.settings().avoidance.unwrap_or(true);
        let world = self.world_mut();
        let is_top_down = world.gravity() == Vec2::ZERO;
        let force = if is_top_down { 15.0 } else { 0.0 };
        let body = match piece {
            Piece::Unit(team) => {
                let unit = add_unit(world, place, team, Stance::Idle)?;
                // Under gravity, a drive that brakes would hold the unit up in the air.
                let drive = is_top_down.then(|| with_avoidance(unit_drive(), avoids));
                world.body_mut(unit)?.set_drive(drive)?;
                unit
            }
            Piece::Box => {
                let friction = GroundFriction::new(force, 0.38 * force);
                add(world, dynamic(place).ground_friction(friction), rectangle(1.0, 1.0)?)?
            }
            Piece::Ball => add(world, dynamic(place), circle(0.5)?)?,
        };
        let shapes: Vec<_> = world.body(body)?.shapes().map(|shape| shape.id()).collect();
        shapes
            .into_iter()
            .try_for_each(|it| world.shape_mut(it).map(|mut it| it.set_user_data(ERASABLE)))
    }

    /// Builds a straight wall, on every level.
    pub fn build_wall(&mut self, from: Vec2, to: Vec2) -> Result<(), Error> {
        add_erasable_wall(self.world_mut(), from, to)?;
        self.context.have_walls_changed = true;
        Ok(())
    }

    /// Removes what was spawned or built within `radius` of `center`, and a maze's inner walls.
    pub fn erase(&mut self, center: Vec2, radius: f32) -> Result<(), Error> {
        let world = self.world_mut();
        let is_erasable = |shape| world.shape(shape).is_ok_and(|it| it.user_data() == ERASABLE);
        let near = world.within_radius(center, radius, &anything())?;
        let bodies: Vec<BodyId> =
            near.filter(|it| is_erasable(it.shape)).map(|it| it.body).collect();
        bodies.iter().try_for_each(|&body| world.destroy_body(body))?;
        self.context.have_walls_changed |= !bodies.is_empty();
        Ok(())
    }

    /// Sets off a blast that fades to nothing at `radius`. Near its centre, it throws a unit of 1 kg
    /// at `speed` m/s.
    pub fn blast(&mut self, center: Vec2, radius: f32, speed: f32) -> Result<(), Error> {
        let blast = ExplosionDef::default().position(center).filter(anything());
        let blast = blast.radius(0.5 * radius).falloff(0.5 * radius).impulse_per_length(speed);
        self.world_mut().explode(&blast)
    }
}

fn anything() -> QueryFilter {
    QueryFilter::default().category(u64::MAX).levels(Levels::ALL)
}
