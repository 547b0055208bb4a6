//! A world and its navigator, kept in step. The benchmarks use this too.

use std::collections::VecDeque;
use std::f32::consts::PI;
use std::ops::Range;

use physics::*;
use throng_nav::{Navigator, Outcome, StopEvent, Terrain};

pub const SPEED: f32 = 4.0;

/// The side of the square that a soldier takes up at the start, in metres.
const PITCH: f32 = 1.15;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub hertz: u32,
    /// The world's units in a metre. The methods of [`Battle`] take and return metres.
    pub scale: f32,
    /// In metres.
    pub tile_size: f32,
    pub avoidance: bool,
}

impl Settings {
    pub const USUAL: Self = Self { hertz: 60, scale: 1.0, tile_size: 1.0, avoidance: true };
    pub const PLAIN: Self = Self { avoidance: false, ..Self::USUAL };
}

#[derive(Clone)]
pub struct Battle {
    pub world: World,
    pub navigator: Navigator,
    pub settings: Settings,
    pub ticks: u32,
    /// Every event so far.
    pub stops: Vec<StopEvent>,
}

impl Battle {
    /// A field of `width` × `height` metres with a wall round it. `is_solid` is asked about the middle
    /// of each tile.
    pub fn new(
        settings: Settings,
        [width, height]: [u32; 2],
        is_solid: impl Fn(f32, f32) -> bool,
    ) -> Self {
        let Settings { scale, tile_size, .. } = settings;
        let [width, height] = [width, height].map(|side| (side as f32 / tile_size) as usize);
        let is_solid = |x: usize, y: usize| {
            is_solid((x as f32 + 0.5) * tile_size, (y as f32 + 0.5) * tile_size)
        };
        let terrain = Terrain::from_tiles(width, height, scale * tile_size, is_solid).unwrap();
        Self::on(settings, terrain)
    }

    /// Builds the walls of the terrain's ground.
    pub fn on(settings: Settings, terrain: Terrain) -> Self {
        let def = WorldDef::default().gravity([0.0, 0.0]).length_scale(settings.scale);
        let mut world = World::new(&def).unwrap();
        world.set_push_rules(PushRules::for_teams(2));
        let tile_size = terrain.tile_size();
        let walls =
            world.create_body(&BodyDef::new(BodyType::Static).position([-tile_size; 2])).unwrap();
        let is_solid = |x: usize, y: usize| {
            terrain.tile(0, x.wrapping_sub(1), y.wrapping_sub(1)).map_or(true, |tile| tile.is_solid)
        };
        for corners in
            outline::from_tiles(terrain.width() + 2, terrain.height() + 2, tile_size, is_solid)
                .unwrap()
        {
            world.create_chain(walls, &ChainDef::closed(corners)).unwrap();
        }
        Self { world, navigator: Navigator::new(terrain), settings, ticks: 0, stops: Vec::new() }
    }

    /// A drive that gives `mass` kilograms 10 m/s².
    pub fn drive(&self, mass: f32) -> Drive {
        let drive = Drive::new(10.0 * mass * self.settings.scale);
        if self.settings.avoidance { drive.avoidance(Avoidance::default()) } else { drive }
    }

    /// An idle unit of team 0. One of radius 0.5 m weighs 1 kg.
    pub fn unit(&mut self, at: impl Into<Vec2>, radius: f32) -> BodyId {
        let scale = self.settings.scale;
        let body = BodyDef::new(BodyType::Dynamic).position(scale * at.into()).fixed_rotation(true);
        let body = body
            .drive(self.drive(4.0 * radius * radius))
            .push_class(PushClass::of_team(0, Stance::Idle));
        let shape = ShapeDef::default().density(4.0 / (PI * scale * scale)).friction(0.0);
        self.world
            .create_bodies(&[(body, shape, Circle::new([0.0, 0.0], scale * radius).unwrap())])
            .unwrap()[0]
    }

    /// `count` soldiers on the open ground that is nearest to `center` on foot.
    pub fn army(&mut self, center: impl Into<Vec2>, count: usize) -> Vec<BodyId> {
        let center = center.into();
        let (mut queue, mut seen) = (VecDeque::from([[0, 0]]), std::collections::BTreeSet::new());
        let mut army = Vec::new();
        while army.len() < count {
            let [x, y]: [i32; 2] = queue.pop_front().expect("the army has room");
            let at = center + PITCH * Vec2::new(x as f32, y as f32);
            if seen.insert([x, y]) && (self.has_room(at, 0.5) || [x, y] == [0, 0]) {
                army.extend(self.has_room(at, 0.5).then(|| self.unit(at, 0.5)));
                let around = (-1..=1).flat_map(|i| (-1..=1).map(move |j| [x + i, y + j]));
                queue.extend(around);
            }
        }
        army
    }

    /// Whether a square that reaches `reach` from a point covers only open tiles.
    pub fn has_room(&self, at: Vec2, reach: f32) -> bool {
        let [first, last] = [-reach, reach]
            .map(|it| ((at + 0.99 * it) / self.settings.tile_size).floor().as_ivec2());
        let is_open = |x, y| {
            self.navigator.terrain().tile(0, x as usize, y as usize).is_ok_and(|it| !it.is_solid)
        };
        (first.y..=last.y).all(|y| (first.x..=last.x).all(|x| is_open(x, y)))
    }

    /// Puts up a building on some tiles, in the world and in the terrain.
    pub fn build(&mut self, xs: Range<usize>, ys: Range<usize>) -> BodyId {
        self.set_solid(xs.clone(), ys.clone(), true);
        let corner = |x, y| self.navigator.terrain().tile_size() * Vec2::new(x as f32, y as f32);
        let bounds = Aabb::new(corner(xs.start, ys.start), corner(xs.end, ys.end));
        let block = Polygon::make_box(0.5 * bounds.size().x, 0.5 * bounds.size().y).unwrap();
        let body = BodyDef::new(BodyType::Static).position(bounds.center());
        self.world.create_bodies(&[(body, ShapeDef::default(), block)]).unwrap()[0]
    }

    pub fn set_solid(&mut self, xs: Range<usize>, ys: Range<usize>, solid: bool) {
        for (x, y) in ys.flat_map(|y| xs.clone().map(move |x| (x, y))) {
            self.navigator.set_solid(x, y, solid).unwrap();
        }
    }

    pub fn send(&mut self, units: &[BodyId], goal: impl Into<Vec2>) {
        let scale = self.settings.scale;
        self.navigator.move_to(&self.world, units, scale * goal.into(), scale * SPEED).unwrap();
    }

    pub fn tick(&mut self) {
        self.navigator.update(&mut self.world).unwrap();
        self.stops.extend(self.navigator.events());
        self.world.step(1.0 / self.settings.hertz as f32, 240 / self.settings.hertz).unwrap();
        self.ticks += 1;
    }

    pub fn seconds(&self) -> f32 {
        self.ticks as f32 / self.settings.hertz as f32
    }

    pub fn play(&mut self, seconds: f32) {
        self.play_until(seconds, |_| false);
    }

    /// The seconds that pass until `is_done`, if that is within `limit`.
    pub fn play_until(
        &mut self,
        limit: f32,
        mut is_done: impl FnMut(&mut Self) -> bool,
    ) -> Option<f32> {
        let start = self.seconds();
        while self.seconds() - start < limit {
            self.tick();
            if is_done(self) {
                return Some(self.seconds() - start);
            }
        }
        None
    }

    /// Plays until all of `units` have stopped, and returns the seconds that it took.
    #[track_caller]
    pub fn finish(&mut self, units: &[BodyId], limit: f32) -> f32 {
        let time = self.play_until(limit, |battle| battle.moving(units).next().is_none());
        let late: Vec<_> =
            self.moving(units).map(|it| (self.position(it), self.navigator.status(it))).collect();
        assert!(
            time.is_some(),
            "{} are still moving after {limit} s: {:?}",
            late.len(),
            &late[..late.len().min(5)]
        );
        time.unwrap()
    }

    pub fn moving(&self, units: &[BodyId]) -> impl Iterator<Item = BodyId> {
        units.iter().copied().filter(|&unit| self.navigator.is_moving(unit))
    }

    pub fn is_asleep(&self) -> bool {
        self.world.counters().awake_bodies == 0
    }

    pub fn position(&self, unit: BodyId) -> Vec2 {
        self.world.body(unit).unwrap().position() / self.settings.scale
    }

    /// The greatest distance of any of `units` from a point.
    pub fn spread(&self, units: &[BodyId], from: impl Into<Vec2>) -> f32 {
        let from = from.into();
        units.iter().map(|&unit| self.position(unit).distance(from)).max_by(f32::total_cmp).unwrap()
    }

    pub fn count(&self, outcome: Outcome) -> usize {
        self.stops.iter().filter(|stop| stop.outcome == outcome).count()
    }
}

/// Hills of about `size` metres that cover a quarter of the ground: smoothed random values, cut at a
/// height.
pub fn hills(seed: u64, size: f32) -> impl Fn(f32, f32) -> bool {
    let octave = move |point: Vec2, salt: u64| {
        let (cell, t) = (point.floor(), point - point.floor());
        let t = t * t * (3.0 - 2.0 * t);
        let at = |x: u64, y: u64| {
            let place = (cell.x as u64 + x) << 32 | (cell.y as u64 + y) << 8 | salt;
            fastrand::Rng::with_seed((place ^ seed << 52).wrapping_mul(0x9e37_79b9_7f4a_7c15)).f32()
        };
        let row = |y| at(0, y) + t.x * (at(1, y) - at(0, y));
        row(0) + t.y * (row(1) - row(0))
    };
    move |x, y| {
        0.8 * octave(Vec2::new(x, y) / size, 0) + 0.2 * octave(Vec2::new(x, y) * 3.0 / size, 1)
            > 0.62
    }
}
