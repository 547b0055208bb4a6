//! Plays a scene, and measures it from the units' positions and velocities alone.

use physics::{Error, Vec2};

use crate::{Crowd, Layout, RADIUS, SPEED, Scene};

/// A mover that has not arrived after this many seconds never will.
const TIME_LIMIT: f32 = 120.0;

/// The seconds that bystanders get to return, after the last arrival.
const TIME_TO_RETURN: f32 = 10.0;

/// How a scene went: the worst of its cases and seeds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    /// The movers that never arrived.
    pub stranded: usize,
    /// The last arrival, over the longest walk at full speed with nothing in the way.
    pub delay: f32,
    /// The greatest speed, in m/s.
    pub speed: f32,
    /// The deepest overlap of a unit with another or with a box, in metres.
    pub overlap: f32,
    /// How far the bystanders that were ever 0.25 m off their places end from them, on average.
    pub shift: f32,
    reversals: u32,
    walking_time: f32,
}

impl Score {
    /// How often in a second a mover shakes: in one tick, its velocity turns by over 90° and changes
    /// by over 0.3 m/s.
    pub fn reversal_rate(&self) -> f32 {
        self.reversals as f32 / self.walking_time
    }

    /// Whether every mover arrived, within the scene's limits, at no more than 6 m/s, and the
    /// bystanders are back within 0.2 m.
    pub fn meets(&self, scene: &Scene) -> bool {
        let limits = [
            (self.delay, scene.max_delay),
            (self.overlap, scene.max_overlap),
            (self.speed, 6.0),
            (self.shift, 0.2),
        ];
        self.stranded == 0 && limits.iter().all(|(value, limit)| value <= limit)
    }
}

/// Plays every case of a scene with each seed, on a crowd that `build` makes.
pub fn play<C: Crowd>(
    scene: &Scene,
    seeds: impl IntoIterator<Item = u64>,
    build: impl Fn(&Layout) -> Result<C, Error>,
) -> Result<Score, Error> {
    let mut score = Score::default();
    for layout in seeds.into_iter().flat_map(|seed| scene.layouts(seed)) {
        play_case(&layout, build(&layout)?, &mut score)?;
    }
    Ok(score)
}

fn play_case(layout: &Layout, mut crowd: impl Crowd, score: &mut Score) -> Result<(), Error> {
    let Layout { movers, idle, .. } = layout;
    let mut states: Vec<_> = crowd.states().collect();
    let mut walking: Vec<_> = (0..movers.len()).collect();
    let mut was_moved = vec![false; idle.len()];
    let mut overlaps = Overlaps((0..states.len()).collect());
    let (mut time, mut last_arrival, dt) = (0.0, 0.0, crowd.dt());
    let time_to_return = if idle.is_empty() { 0.0 } else { TIME_TO_RETURN };
    while time < TIME_LIMIT && (!walking.is_empty() || time < last_arrival + time_to_return) {
        for unit in std::mem::take(&mut walking) {
            let (start, order) = movers[unit];
            let wanted = order.wanted(start, states[unit][0]);
            crowd.order(unit, wanted)?;
            walking.extend(wanted.map(|_| unit));
            last_arrival = time;
        }
        crowd.step()?;
        time += dt;

        let before = std::mem::replace(&mut states, crowd.states().collect());
        let velocities = walking.iter().map(|&unit| (before[unit][1], states[unit][1]));
        score.reversals +=
            velocities.filter(|(a, b)| a.dot(*b) < 0.0 && a.distance(*b) > 0.3).count() as u32;
        score.walking_time += dt * walking.len() as f32;
        states.iter().for_each(|it| raise(&mut score.speed, it[1].length()));
        raise(&mut score.overlap, overlaps.deepest(&states, layout));
        for ((was_moved, place), state) in
            was_moved.iter_mut().zip(idle).zip(&states[movers.len()..])
        {
            *was_moved |= place.distance(state[0]) > 0.25;
        }
    }

    score.stranded += walking.len();
    let longest = movers.iter().map(|(start, order)| order.distance(*start)).max_by(f32::total_cmp);
    raise(&mut score.delay, last_arrival * SPEED / longest.unwrap_or(f32::INFINITY));
    let moved = (0..idle.len()).filter(|&it| was_moved[it]);
    let shifts: Vec<_> = moved.map(|it| idle[it].distance(states[movers.len() + it][0])).collect();
    raise(&mut score.shift, shifts.iter().sum::<f32>() / shifts.len().max(1) as f32);
    Ok(())
}

fn raise(greatest: &mut f32, value: f32) {
    if value > *greatest {
        *greatest = value;
    }
}

/// The units in order of x. It is kept between ticks, as it is then nearly sorted.
struct Overlaps(Vec<usize>);

impl Overlaps {
    fn deepest(&mut self, states: &[[Vec2; 2]], layout: &Layout) -> f32 {
        self.0.sort_by(|&a, &b| states[a][0].x.total_cmp(&states[b][0].x));
        let sorted: Vec<_> = self.0.iter().map(|&unit| states[unit][0]).collect();
        let mut deepest = 0.0;
        for (index, &at) in sorted.iter().enumerate() {
            for other in sorted[index + 1..].iter().take_while(|it| it.x < at.x + 2.0 * RADIUS) {
                raise(&mut deepest, 2.0 * RADIUS - at.distance(*other));
            }
            for bounds in layout.walls.iter().chain(&layout.cargo) {
                raise(&mut deepest, RADIUS - at.distance(at.clamp(bounds.min, bounds.max)));
            }
        }
        deepest
    }
}
