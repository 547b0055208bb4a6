//! Lays out a battle on any map: a gate in the middle, an army on each side, and boxes between.

use std::f32::consts::TAU;

use fastrand::Rng;
use physics::{Aabb, Transform, Vec2};

use crate::actor::Stage;
use crate::actors::{Cargo, Gate, Unit, UnitKind};
use crate::error::Error;
use crate::grid::{Cell, Grid, cell_at, cells_between, center_of};
use crate::nav::Ground;
use crate::team::Team;

/// The side of a plot, in metres. A plot holds one brute, or four smaller units.
const PLOT: f32 = 2.25;

/// Without it, ranks meet exactly head-on and never buckle. In metres.
const JITTER: f32 = 0.05;

/// The half sizes of the boxes in metres, with the commoner ones repeated.
const CARGO_SIZES: [[f32; 2]; 7] =
    [[0.8, 0.8], [0.8, 0.8], [1.2, 1.2], [1.2, 1.2], [2.0, 1.0], [1.6, 1.6], [2.2, 2.2]];

/// The room between the gate's tips and a wall, in metres, so that it crushes nobody.
const GATE_MARGIN: f32 = 4.0;

/// Fills `stage`, and returns the centre of the battle.
pub(crate) fn deploy(
    stage: &mut Stage,
    ground: &Ground,
    units: u32,
    seed: u64,
) -> Result<Vec2, Error> {
    let span = (units as f32).sqrt();
    let gate_reach = 3.0 + 0.08 * span;
    let center = find_arena(ground, gate_reach + GATE_MARGIN);
    let mut field = Field {
        stage,
        free: Grid::from_fn(ground.size(), |cell| ground.is_open(cell)),
        rng: Rng::with_seed(seed),
        center,
        front: 8.0 + 0.09 * span,
        span,
    };

    let room = f32::from(ground.clearance(cell_at(center))) - GATE_MARGIN;
    if room >= 2.0 {
        field.place_gate(gate_reach.clamp(0.0, room))?;
    }
    field.place_armies(units)?;
    field.place_cargo(8 + (0.7 * span) as usize)?;
    Ok(center)
}

/// The place nearest to the middle of the open ground that has `radius` of room, or the most room.
fn find_arena(ground: &Ground, radius: f32) -> Vec2 {
    let bounds = ground.open_cells().map(|cell| Aabb::around(center_of(cell), 0.5));
    let middle = bounds.fold(Aabb::EMPTY, Aabb::union).center();
    ground.nearest_with(ground.clearance_for(radius), middle).unwrap_or_default()
}

/// A battlefield while it is being filled.
struct Field<'a> {
    stage: &'a mut Stage,
    /// The open cells on which nothing stands yet.
    free: Grid<bool>,
    rng: Rng,
    center: Vec2,
    /// The distance from the centre to each army's first rank.
    front: f32,
    /// The side of a square that would hold all units, which sets the scale of the layout.
    span: f32,
}

impl Field<'_> {
    fn place_gate(&mut self, reach: f32) -> Result<(), Error> {
        Gate::spawn(self.stage, self.center, reach)?;
        self.claim(Aabb::around(self.center, reach));
        Ok(())
    }

    fn place_armies(&mut self, units: u32) -> Result<(), Error> {
        let mut plots = self.free_plots();
        let mut placed = 0;
        for (team, total) in Team::ALL.into_iter().zip([units.div_ceil(2), units]) {
            plots.sort_by_cached_key(|&plot| std::cmp::Reverse(self.remoteness(team, plot)));
            let mut army = Vec::new();
            while placed + army.len() < total as usize {
                let room = placed + army.len();
                let plot = plots.pop().ok_or(Error::NoRoom { units, room })?;
                self.fill_plot(plot, &mut army);
            }
            army.truncate(total as usize - placed);
            placed += army.len();
            // Neighbours on the field become neighbours in memory.
            army.sort_by_key(|&(_, position)| (cell_at(position).y, cell_at(position).x));
            for (kind, position) in army {
                Unit::spawn(self.stage, team, kind, position)?;
            }
        }
        Ok(())
    }

    fn free_plots(&self) -> Vec<Vec2> {
        let count = (self.free.size().as_vec2() / PLOT).as_ivec2();
        let plots = cells_between(Cell::ZERO, count - 1).map(|plot| center_of(plot) * PLOT);
        plots.filter(|&plot| self.is_free(Aabb::around(plot, 0.5 * PLOT))).collect()
    }

    /// Ranks the plots for a team: a half ellipse behind its front first, and then anywhere.
    fn remoteness(&self, team: Team, plot: Vec2) -> (bool, u32) {
        let offset = plot - self.center;
        let depth = offset.x * team.side() - self.front;
        (depth < 0.0, Vec2::new(depth, 1.1 * offset.y).length_squared().to_bits())
    }

    fn fill_plot(&mut self, plot: Vec2, army: &mut Vec<(UnitKind, Vec2)>) {
        self.claim(Aabb::around(plot, 0.5 * PLOT));
        let kind = match self.rng.u32(0..100) {
            0..6 => return army.push((UnitKind::Brute, plot)),
            6..24 => UnitKind::Scout,
            _ => UnitKind::Soldier,
        };
        for quarter in cells_between(Cell::ZERO, Cell::ONE) {
            let offset =
                (quarter.as_vec2() - 0.5) * (0.5 * PLOT) + self.scatter(Vec2::splat(JITTER));
            army.push((kind, plot + offset));
        }
    }

    /// Drops boxes at random between the fronts. A cramped map gets fewer.
    fn place_cargo(&mut self, count: usize) -> Result<(), Error> {
        const TRIES: usize = 40;
        let strip = Vec2::new(self.front, 12.0 + 0.45 * self.span);
        for _ in 0..count {
            let half_size =
                Vec2::from(CARGO_SIZES[self.rng.u8(..CARGO_SIZES.len() as u8) as usize]);
            for _ in 0..TRIES {
                let position = self.center + self.scatter(strip);
                let bounds = Aabb::around(position, half_size.length());
                if self.is_free(bounds) {
                    self.claim(bounds);
                    let pose = Transform::new(position, TAU * self.rng.f32());
                    Cargo::spawn(self.stage, pose, half_size)?;
                    break;
                }
            }
        }
        Ok(())
    }

    /// A random offset of up to `reach` either way on each axis.
    fn scatter(&mut self, reach: Vec2) -> Vec2 {
        reach * (2.0 * Vec2::new(self.rng.f32(), self.rng.f32()) - 1.0)
    }

    fn is_free(&self, bounds: Aabb) -> bool {
        cells_under(bounds).all(|cell| self.free.get(cell) == Some(true))
    }

    fn claim(&mut self, bounds: Aabb) {
        cells_under(bounds).for_each(|cell| self.free[cell] = false);
    }
}

fn cells_under(bounds: Aabb) -> impl Iterator<Item = Cell> {
    cells_between(cell_at(bounds.min), bounds.max.ceil().as_ivec2() - 1)
}
