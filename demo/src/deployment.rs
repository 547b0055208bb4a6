//! Lays out a battle on any map: a gate in the middle, an army and its home on each side, and
//! boxes between.

use std::f32::consts::{SQRT_2, TAU};

use fastrand::Rng;
use physics::{Aabb, Transform, Vec2};

use crate::actors::{UnitKind, Weight};
use crate::error::Error;
use crate::grid::{Cell, Grid, cell_at, cells_between, center_of};
use crate::layout::Layout;
use crate::map::Bridge;
use crate::nav::{Ground, Place};
use crate::team::Team;

/// The side of a plot, in metres. A plot holds one brute, or four smaller units.
const PLOT: f32 = 2.25;

/// Without it, ranks meet exactly head-on and never buckle. In metres.
const JITTER: f32 = 0.05;

/// The boxes from the lightest on, with the commoner ones repeated.
const WEIGHTS: [Weight; 8] = {
    use Weight::{Heavy, Huge, Light, Medium};
    [Light, Light, Light, Medium, Medium, Heavy, Heavy, Huge]
};

/// The room between the gate's tips and a wall, in metres, so that it crushes nobody.
const GATE_MARGIN: f32 = 4.0;

pub(crate) fn deploy(
    ground: &Ground,
    bridges: &[Bridge],
    units: u32,
    seed: u64,
) -> Result<Layout, Error> {
    let span = (units as f32).sqrt();
    let gate_reach = 3.0 + 0.08 * span;
    let center = find_arena(ground, gate_reach + GATE_MARGIN);
    let (front, home_radius) = (8.0 + 0.09 * span, 4.0 + 0.04 * span);
    let homes = Team::ALL.map(|team| {
        let behind_army =
            center + Vec2::X * team.side() * (front + 0.66 * span + 2.0 * home_radius);
        find_room(ground, behind_army, home_radius)
    });
    let mut field = Field {
        layout: Layout { home_radius, ..Layout::new(homes) },
        ground,
        free: Grid::from_fn(ground.size(), |cell| ground.is_open(cell)),
        rng: Rng::with_seed(seed),
        center,
        front,
        span,
    };

    let room = f32::from(ground.clearance(cell_at(center))) - GATE_MARGIN;
    if room >= 2.0 {
        field.place_gate(gate_reach.clamp(0.0, room));
    }
    bridges.iter().for_each(|bridge| field.claim(bridge.bounds()));
    field.place_armies(units)?;
    homes.into_iter().for_each(|home| field.claim(Aabb::around(home, home_radius)));
    field.place_cargo(4 + (0.25 * span) as usize);
    Ok(field.layout)
}

/// The place nearest to the middle of the open ground that has `radius` of room, or the most room.
fn find_arena(ground: &Ground, radius: f32) -> Vec2 {
    let bounds = ground.open_cells().map(|cell| Aabb::around(center_of(cell), 0.5));
    let middle = bounds.fold(Aabb::EMPTY, Aabb::union).center();
    find_room(ground, middle, radius)
}

fn find_room(ground: &Ground, near: Vec2, radius: f32) -> Vec2 {
    let place = ground.nearest_with(ground.clearance_for(radius), Place::low(near));
    place.map_or(Vec2::ZERO, |place| place.point)
}

/// A battlefield while it is being filled.
struct Field<'a> {
    layout: Layout,
    ground: &'a Ground,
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
    fn place_gate(&mut self, reach: f32) {
        self.layout.gate = Some((self.center, reach));
        self.claim(Aabb::around(self.center, reach));
    }

    fn place_armies(&mut self, units: u32) -> Result<(), Error> {
        let mut plots = self.free_plots();
        let (mut placed, muster) = (0, self.rng.fork());
        for (team, total) in Team::ALL.into_iter().zip([units.div_ceil(2), units]) {
            plots.sort_by_cached_key(|&plot| std::cmp::Reverse(self.remoteness(team, plot)));
            // Both armies draw the same kinds.
            let (mut army, mut muster) = (Vec::new(), muster.clone());
            while placed + army.len() < total as usize {
                let room = placed + army.len();
                let plot = plots.pop().ok_or(Error::NoRoom { units, room })?;
                self.fill_plot(plot, muster.u32(0..100), &mut army);
            }
            army.truncate(total as usize - placed);
            placed += army.len();
            // Neighbours on the field become neighbours in memory.
            army.sort_by_key(|&(_, position)| (cell_at(position).y, cell_at(position).x));
            self.layout.units.extend(army.into_iter().map(|(kind, at)| (team, kind, at)));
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

    fn fill_plot(&mut self, plot: Vec2, percentile: u32, army: &mut Vec<(UnitKind, Vec2)>) {
        self.claim(Aabb::around(plot, 0.5 * PLOT));
        let kind = match percentile {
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

    /// Drops boxes at random between the fronts, each with a twin half a turn away, so that neither
    /// side is favoured. A cramped map gets lighter ones, or fewer.
    fn place_cargo(&mut self, pairs: usize) {
        const TRIES: usize = 80;
        let strip = Vec2::new(self.front, 12.0 + 0.5 * self.span);
        for _ in 0..pairs {
            let drawn = usize::from(self.rng.u8(..WEIGHTS.len() as u8));
            for weight in WEIGHTS[..=drawn].iter().rev().flat_map(|&weight| [weight; TRIES]) {
                let room = self.ground.clearance_for(weight.outer_radius());
                let (offset, angle) = (self.scatter(strip), TAU * self.rng.f32());
                let twins = [self.center + offset, self.center - offset];
                let [a, b] = twins.map(|at| Aabb::around(at, SQRT_2 * weight.half_side()));
                let has_room = twins.iter().all(|&at| self.ground.clearance(cell_at(at)) >= room);
                if has_room && !a.overlaps(b) && self.is_free(a) && self.is_free(b) {
                    self.claim(a);
                    self.claim(b);
                    self.layout.cargo.extend(twins.map(|at| (weight, Transform::new(at, angle))));
                    break;
                }
            }
        }
    }

    /// A random offset of up to `reach` either way on each axis.
    fn scatter(&mut self, reach: Vec2) -> Vec2 {
        reach * (2.0 * Vec2::new(self.rng.f32(), self.rng.f32()) - 1.0)
    }

    fn is_free(&self, bounds: Aabb) -> bool {
        cells_under(bounds).all(|cell| self.free.get(cell) == Some(true))
    }

    fn claim(&mut self, bounds: Aabb) {
        let on_map =
            Aabb::new(bounds.min.max(Vec2::ZERO), bounds.max.min(self.free.size().as_vec2()));
        cells_under(on_map).for_each(|cell| self.free[cell] = false);
    }
}

fn cells_under(bounds: Aabb) -> impl Iterator<Item = Cell> {
    cells_between(cell_at(bounds.min), bounds.max.ceil().as_ivec2() - 1)
}
