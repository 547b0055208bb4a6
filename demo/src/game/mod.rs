//! The battle's state, and its tick.

mod inspect;
mod legs;
mod orders;
mod start;

use physics::{Levels, Vec2};
use throng_nav::{Navigator, OrderId};

pub use legs::Leg;

use crate::actors::{ActorWorld, Weight};
use crate::error::Error;
use crate::ground::Ground;
use crate::layout::Layout;
use crate::map::Map;
use crate::order::IssuedOrder;
use crate::outcome::{Ending, Outcome};
use crate::team::Team;

/// The ticks from one look at a carried box's route to the next.
const HEADING_TICKS: usize = 4;

/// A carried box begins to turn aside this many metres before the gate could touch its ring.
const GATE_MARGIN: f32 = 0.5;

/// A battle. A tick is [`update`](Self::update) and then [`step_physics`](Self::step_physics).
///
/// A clone has the same future, given the same orders.
#[derive(Clone)]
pub struct Game {
    map: Map,
    ground: Ground,
    layout: Layout,
    actors: ActorWorld,
    /// For each size of box, the navigator's orders that lead to each team's home.
    ways_home: Vec<[OrderId; 2]>,
    /// How many units each team began with.
    army_sizes: [u32; 2],
    /// The orders that wait for the next update, and those that the last update sent to the units.
    new_orders: Vec<IssuedOrder>,
    last_orders: Vec<IssuedOrder>,
    outcome: Option<(Outcome, Ending)>,
}

/// Playing.
impl Game {
    /// The game's tick: sends the pending orders to the units, runs the actors, and steers those
    /// that have routes.
    ///
    /// # Errors
    /// The engine or the navigator refused a call, which is a bug in the game.
    pub fn update(&mut self) -> Result<(), Error> {
        self.renew_routes()?;
        self.send_orders()?;
        self.find_headings()?;
        self.actors.update()?;
        if self.outcome.is_none() {
            let losses = self.actors.shared().losses;
            let is_dead =
                [0, 1].map(|team| losses[team] > 0 && losses[team] == self.army_sizes[team]);
            self.outcome =
                Outcome::decide(self.scores(), self.total_cargo(), is_dead, self.ticks());
        }
        Ok(())
    }

    /// The physics tick: moves every body on by [`TIME_STEP`](crate::TIME_STEP).
    ///
    /// # Errors
    /// The engine refused the step, which is a bug in the game.
    pub fn step_physics(&mut self) -> Result<(), Error> {
        Ok(self.actors.step_physics()?)
    }

    /// Sets the most threads that a tick may use. The results are the same with any number.
    ///
    /// # Errors
    /// [`physics::World::set_workers`] refuses the number.
    pub fn set_workers(&mut self, workers: usize) -> Result<(), Error> {
        Ok(self.actors.physics_mut().set_workers(workers)?)
    }

    fn navigator(&self) -> &Navigator {
        self.actors.navigator().expect("a game starts with a navigator")
    }

    fn navigator_mut(&mut self) -> &mut Navigator {
        self.actors.navigator_mut().expect("a game starts with a navigator")
    }

    /// Ends the routes that nobody follows, and plans again those whose box or enemy has moved on.
    fn renew_routes(&mut self) -> Result<(), Error> {
        for (id, def) in self.actors.shared().routes.outdated(self.physics()) {
            let new = def.map(|def| {
                self.navigator_mut().create_order(&def).map(|path| (path, def.goals[0]))
            });
            if let Some(old) = self.actors.shared_mut().routes.replace(id, new.transpose()?) {
                self.navigator_mut().release_order(old)?;
            }
        }
        Ok(())
    }

    /// Tells this tick's share of the carried boxes which way home is. Asking the navigator has it
    /// plan, so an actor cannot ask in its turn.
    fn find_headings(&mut self) -> Result<(), Error> {
        let first = self.ticks() as usize % HEADING_TICKS;
        for index in (first..self.layout.cargo.len()).step_by(HEADING_TICKS) {
            let address = self.actors.shared().cargo[index].address;
            let Some(body) = self.actors.body_of(address) else { continue };
            let (at, weight) = (self.physics().body(body)?.position(), self.layout.cargo[index].0);
            for team in Team::ALL {
                let mut heading = Vec2::ZERO;
                if self.actors.get(address).is_some_and(|cargo| cargo.crew_strength(team) > 0.0) {
                    // It takes the widest way that leads home.
                    let way = self.ways_home[weight as usize][team as usize];
                    for radius in weight.route_radii() {
                        let course =
                            self.navigator_mut().course(way, at, Levels::GROUND, radius)?;
                        heading = course.map_or(heading, |it| it.direction);
                        if course.is_some_and(|it| it.reaches_goal) {
                            break;
                        }
                    }
                }
                let heading = self.round_the_gate(at, heading, weight);
                self.actors.shared_mut().cargo[index].headings[team as usize] = heading;
            }
        }
        Ok(())
    }

    /// Bends a box's heading round the circle that the gate sweeps, which routes know nothing of.
    fn round_the_gate(&self, at: Vec2, heading: Vec2, weight: Weight) -> Vec2 {
        let Some((pivot, reach)) = self.layout.gate else { return heading };
        let (outward, distance) = (at - pivot).normalize_and_length();
        let depth = reach + weight.outer_radius() + GATE_MARGIN - distance;
        if depth < 0.0 || heading.dot(outward) >= 0.0 {
            return heading;
        }
        let tangent =
            if outward.perp_dot(heading) < 0.0 { -outward.perp() } else { outward.perp() };
        (tangent + outward * (depth - GATE_MARGIN).clamp(-0.5, 0.5)).normalize_or_zero()
    }
}
