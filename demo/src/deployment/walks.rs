//! A fair layout for a map that has no symmetry, by walking distances.

use physics::Vec2;

use crate::grid::{Cell, Grid, cell_at, cells_between, center_of};
use crate::ground::Ground;
use crate::random::Rng;
use crate::team::Team;

/// The cost of a step to the side and of a diagonal one. Their ratio is near √2.
const STEP_COSTS: [u32; 2] = [5, 7];

/// A step counts this many times where the clearance is under [`WIDE`], so that homes and boxes lie along
/// ways that the largest box can take.
const NARROW_FACTOR: u32 = 4;
const WIDE: u8 = 4;

/// The two boxes of a pair are as far from the opposite homes to within this many metres.
const PAIR_TOLERANCE: f32 = 3.0;

/// The distance on foot from one point to every cell.
struct Distances(Grid<u32>);

impl Distances {
    /// Dijkstra's algorithm, with a list of cells for each cost modulo the dearest step.
    fn from(ground: &Ground, start: Vec2) -> Self {
        let mut costs = Grid::filled(ground.size(), u32::MAX);
        let mut lists = vec![Vec::new(); (NARROW_FACTOR * STEP_COSTS[1] + 1) as usize];
        let (count, mut waiting) = (lists.len(), 1);
        lists[0].push(cell_at(start));
        costs[cell_at(start)] = 0;
        for cost in 0.. {
            while let Some(cell) = lists[cost as usize % count].pop() {
                waiting -= 1;
                if costs[cell] < cost {
                    continue;
                }
                for next in cells_between(cell - 1, cell + 1) {
                    let factor = if ground.clearance(next) < WIDE { NARROW_FACTOR } else { 1 };
                    let total = cost + factor * STEP_COSTS[usize::from(next.cmpne(cell).all())];
                    let corners = [next, next.with_x(cell.x), next.with_y(cell.y)];
                    if corners.iter().all(|&it| ground.is_open(it)) && total < costs[next] {
                        costs[next] = total;
                        lists[total as usize % count].push(next);
                        waiting += 1;
                    }
                }
            }
            if waiting == 0 {
                break;
            }
        }
        Self(costs)
    }

    /// In metres. It is vast for a cell that only a bridge leads to.
    fn at(&self, cell: Cell) -> f32 {
        self.0[cell] as f32 / STEP_COSTS[0] as f32
    }

    fn reaches(&self, cell: Cell) -> bool {
        self.0[cell] != u32::MAX
    }
}

/// Two homes that lie far apart, and the point halfway between them on foot.
pub(super) struct Walks {
    pub homes: [Vec2; 2],
    pub center: Vec2,
    from_homes: [Distances; 2],
    from_center: Distances,
}

impl Walks {
    /// The homes are `separation` metres apart, or as far as the map allows. The seed picks them, and which
    /// is whose, so that whatever advantage remains goes to either team as often.
    pub fn new(ground: &Ground, home_radius: f32, separation: f32, rng: &mut Rng) -> Option<Self> {
        let clearance = ground.clearance_for(home_radius);
        let roomy: Vec<_> =
            ground.open_cells().filter(|&it| ground.clearance(it) >= clearance).collect();
        let mut far_from = |distances: &Distances| {
            let reached = || roomy.iter().copied().filter(|&it| distances.reaches(it));
            let within = || reached().filter(|&it| distances.at(it) <= separation);
            let most = within().map(|it| distances.at(it)).max_by(f32::total_cmp)?;
            let far: Vec<_> = within().filter(|&it| distances.at(it) >= 0.9 * most).collect();
            rng.pick(&far).map(center_of)
        };
        // The greatest clearance is likeliest to be in the main part of the map.
        let start = roomy.iter().copied().max_by_key(|&it| ground.clearance(it))?;
        let first = far_from(&Distances::from(ground, center_of(start)))?;
        let from_first = Distances::from(ground, first);
        let second = far_from(&from_first)?;
        let (mut homes, mut from_homes) =
            ([first, second], [from_first, Distances::from(ground, second)]);
        if rng.below(2) == 1 {
            homes.reverse();
            from_homes.reverse();
        }

        // Room for the battle counts for more than a slight detour.
        let center = ground.open_cells().min_by_key(|&cell| {
            let farther = from_homes[0].0[cell].max(from_homes[1].0[cell]);
            farther.saturating_add(
                2 * STEP_COSTS[0] * u32::from(12u8.saturating_sub(ground.clearance(cell))),
            )
        });
        let center = center_of(center?);
        Some(Self { homes, center, from_homes, from_center: Distances::from(ground, center) })
    }

    /// How far a point lies toward a team's home from the line that is as far from both, in metres.
    pub fn depth(&self, team: Team, point: Vec2) -> f32 {
        let [own, other] =
            [team, team.enemy()].map(|it| self.from_homes[it as usize].at(cell_at(point)));
        0.5 * (other - own)
    }

    pub fn distance_from_center(&self, point: Vec2) -> f32 {
        self.from_center.at(cell_at(point))
    }

    /// The `count` cells nearest to the centre, of those that have `clearance` and are within `front` metres
    /// of the line that is as far from both homes.
    pub fn sites(&self, ground: &Ground, clearance: u8, front: f32, count: usize) -> Vec<Cell> {
        let is_site = |&cell: &Cell| {
            ground.clearance(cell) >= clearance
                && self.from_center.reaches(cell)
                && self.depth(Team::Blue, center_of(cell)).abs() <= front
        };
        let mut sites: Vec<_> = ground.open_cells().filter(is_site).collect();
        sites.sort_by_key(|&cell| self.from_center.0[cell]);
        sites.truncate(count);
        sites
    }

    /// Two of `sites` at random, each as far from one home as the other is from the other home.
    pub fn pair(&self, sites: &[Cell], rng: &mut Rng) -> Option<[Vec2; 2]> {
        let (first, [blue, red]) = (rng.pick(sites)?, &self.from_homes);
        let mirrors = |cell: &Cell| {
            let gaps = [blue.at(*cell) - red.at(first), red.at(*cell) - blue.at(first)];
            gaps.iter().all(|gap| gap.abs() <= PAIR_TOLERANCE)
        };
        let partners: Vec<_> = sites.iter().copied().filter(mirrors).collect();
        Some([first, rng.pick(&partners)?].map(center_of))
    }
}
