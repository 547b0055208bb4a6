//! Optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha), from `dodgy_2d`.
//!
//! Units take the velocity that it gives at once, and nothing else keeps them apart.

use std::borrow::Cow;

use dodgy_2d::{Agent, AvoidanceOptions, Obstacle};
use fastrand::Rng;
use physics::{Aabb, Error, Vec2};

use crate::{Crowd, Layout, RADIUS, SPEED};

const DT: f32 = 1.0 / 60.0;

/// Each unit avoids this many of the nearest, within [`RANGE`] metres.
const NEIGHBORS: usize = 4;
const RANGE: f32 = 5.0;

/// Without noise on the wanted velocity, in m/s, symmetric meetings lock.
const NOISE: f32 = 1.0;

/// A crowd under ORCA. Holding units do not move, and every box is a fixed obstacle.
pub struct Orca {
    agents: Vec<Agent>,
    /// For the agents that can move.
    wanted: Vec<Option<Vec2>>,
    obstacles: Vec<Cow<'static, Obstacle>>,
    rng: Rng,
}

fn theirs(vector: Vec2) -> dodgy_2d::Vec2 {
    vector.to_array().into()
}

impl Orca {
    /// Places the units.
    pub fn new(layout: &Layout) -> Self {
        let agent = |position, avoidance_responsibility| Agent {
            position: theirs(position),
            velocity: theirs(Vec2::ZERO),
            radius: RADIUS,
            avoidance_responsibility,
        };
        let free = layout.movers.iter().map(|it| it.0).chain(layout.idle.iter().copied());
        let agents =
            free.map(|it| agent(it, 1.0)).chain(layout.holding.iter().map(|&it| agent(it, 1e-6)));
        let obstacle = |&Aabb { min, max }| {
            let corners = [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)];
            Cow::Owned(Obstacle::Closed { vertices: corners.map(theirs).into() })
        };
        Self {
            agents: agents.collect(),
            wanted: vec![None; layout.movers.len() + layout.idle.len()],
            obstacles: layout.walls.iter().chain(&layout.cargo).map(obstacle).collect(),
            rng: Rng::with_seed(0),
        }
    }

    fn avoiding_velocity(&self, unit: usize, wanted: Vec2) -> dodgy_2d::Vec2 {
        let agent = &self.agents[unit];
        let distance = |other: &Agent| other.position.distance_squared(agent.position);
        let others = self.agents.iter().enumerate().filter(|it| it.0 != unit).map(|it| it.1);
        let mut near: Vec<_> =
            others.filter(|it| distance(it) < RANGE * RANGE).map(Cow::Borrowed).collect();
        near.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        near.truncate(NEIGHBORS);
        let options = AvoidanceOptions {
            obstacle_margin: RADIUS,
            time_horizon: 2.0,
            obstacle_time_horizon: 0.1,
        };
        agent.compute_avoiding_velocity(&near, &self.obstacles, theirs(wanted), SPEED, DT, &options)
    }
}

impl Crowd for Orca {
    fn dt(&self) -> f32 {
        DT
    }

    fn states(&self) -> impl Iterator<Item = [Vec2; 2]> {
        self.agents.iter().map(|it| [it.position, it.velocity].map(|it| it.to_array().into()))
    }

    fn order(&mut self, unit: usize, wanted: Option<Vec2>) -> Result<(), Error> {
        let noise = NOISE * (2.0 * Vec2::new(self.rng.f32(), self.rng.f32()) - 1.0);
        self.wanted[unit] = wanted.map(|it| it + noise);
        // An idle unit does nearly all of the avoiding when it meets a mover.
        self.agents[unit].avoidance_responsibility = if wanted.is_some() { 0.01 } else { 1.0 };
        Ok(())
    }

    fn step(&mut self) -> Result<(), Error> {
        let wanted = self.wanted.iter().map(|it| it.unwrap_or_default()).enumerate();
        let velocities: Vec<_> =
            wanted.map(|(unit, it)| self.avoiding_velocity(unit, it)).collect();
        for (agent, velocity) in self.agents.iter_mut().zip(velocities) {
            (agent.position, agent.velocity) = (agent.position + DT * velocity, velocity);
        }
        Ok(())
    }
}
