//! The interface that an engine implements to play a scene.

use std::hint::black_box;
use std::ops::Range;

use physics::{Error, Transform, Vec2};

use crate::body::Body;
use crate::control::Unit;
use crate::joint::Joint;
use crate::scene::Scene;

/// A scene being played in some engine. Bodies are named by their index in the scene.
///
/// # Errors
/// Each method returns the engine's error if the engine rejects a value.
///
/// # Panics
/// A method may panic on an index, given or in the scene, that names no body or joint.
pub trait Simulation {
    /// Creates a body with its shapes. `index` is that of a destroyed body, or the next unused one.
    fn create_body(&mut self, index: usize, body: &Body) -> Result<(), Error>;

    /// Destroys a body with its shapes and joints. It must be created again before the next step.
    fn destroy_body(&mut self, body: usize) -> Result<(), Error>;

    /// Creates a joint.
    fn create_joint(&mut self, joint: &Joint) -> Result<(), Error>;

    /// How many of the scene's bodies have appeared. They are the first ones.
    fn body_count(&self) -> usize;

    /// Reads a unit's velocity, and sets the one that [`Unit::steered`] gives.
    fn steer(&mut self, unit: &Unit) -> Result<(), Error>;

    /// Makes a kinematic body reach `target`, unrotated, at the end of the next step.
    fn move_to(&mut self, body: usize, target: Vec2) -> Result<(), Error>;

    /// Advances by [`TIME_STEP`](crate::TIME_STEP) in [`SUB_STEPS`](crate::SUB_STEPS) sub-steps.
    fn step(&mut self) -> Result<(), Error>;

    /// Where a body is now.
    fn transform(&self, body: usize) -> Result<Transform, Error>;

    /// How fast a body's centre of mass moves now, in m/s.
    fn linear_velocity(&self, body: usize) -> Result<Vec2, Error>;

    /// A body's origin now. Override it if that is cheaper to read than the whole transform.
    fn position(&self, body: usize) -> Result<Vec2, Error> {
        Ok(self.transform(body)?.position)
    }

    /// Reads each contact event of the last step. The default is for an engine that reports none.
    fn read_contact_events(&mut self) -> EventCounts {
        EventCounts::default()
    }

    /// Creates the bodies and joints that exist before the first tick.
    fn populate(&mut self, scene: &Scene) -> Result<(), Error> {
        let (bodies, joints) = match scene.waves.first() {
            Some(wave) => (wave.bodies.start, wave.joints.start),
            None => (scene.bodies.len(), scene.joints.len()),
        };
        create(self, scene, 0..bodies, 0..joints)
    }

    /// Does the game's part of `tick`, which counts from zero.
    fn control(&mut self, scene: &Scene, tick: u32) -> Result<(), Error> {
        if scene.reads_contact_events {
            black_box(self.read_contact_events());
        }
        for wave in scene.waves.iter().filter(|wave| wave.is_due(tick)) {
            if tick > wave.first_tick {
                wave.bodies.clone().try_for_each(|body| self.destroy_body(body))?;
            }
            create(self, scene, wave.bodies.clone(), wave.joints.clone())?;
        }
        churn(self, scene, tick)?;
        match &scene.flow_field {
            None => scene.units.iter().try_for_each(|unit| self.steer(unit))?,
            Some(field) => scene.units.iter().try_for_each(|unit| {
                let position = self.position(unit.body)?;
                self.steer(&unit.following(field, position))
            })?,
        }
        scene.movers.iter().try_for_each(|mover| self.move_to(mover.body, mover.target(tick)))
    }

    /// Plays a whole tick: control, then the step.
    fn tick(&mut self, scene: &Scene, tick: u32) -> Result<(), Error> {
        self.control(scene, tick)?;
        self.step()
    }

    /// Where every body that has appeared is now.
    fn transforms(&self) -> Result<Vec<Transform>, Error> {
        (0..self.body_count()).map(|body| self.transform(body)).collect()
    }
}

/// The numbers of contact events in a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct EventCounts {
    /// The pairs of shapes that began touching.
    pub begin: usize,
    /// The pairs of shapes that stopped touching.
    pub end: usize,
}

impl EventCounts {
    /// Counts the events, and passes each to [`black_box`] so that it is really read.
    pub fn read(begin: impl IntoIterator, end: impl IntoIterator) -> Self {
        fn count(events: impl IntoIterator) -> usize {
            events.into_iter().map(black_box).fold(0, |count, _| count + 1)
        }
        Self { begin: count(begin), end: count(end) }
    }
}

/// Keeps an engine's id for the body at `index`, as [`Simulation::create_body`] must.
///
/// # Panics
/// `index` is beyond the next unused one.
pub fn keep_id<Id>(ids: &mut Vec<Id>, index: usize, id: Id) {
    if index == ids.len() { ids.push(id) } else { ids[index] = id }
}

fn create(
    simulation: &mut (impl Simulation + ?Sized),
    scene: &Scene,
    mut bodies: Range<usize>,
    joints: Range<usize>,
) -> Result<(), Error> {
    bodies.try_for_each(|index| simulation.create_body(index, &scene.bodies[index]))?;
    scene.joints[joints].iter().try_for_each(|joint| simulation.create_joint(joint))
}

/// Replaces the units whose lifetime ends in `tick`. All are destroyed before any is created, so that
/// a replacement does not simply reuse the slot of the unit that it replaces.
fn churn(
    simulation: &mut (impl Simulation + ?Sized),
    scene: &Scene,
    tick: u32,
) -> Result<(), Error> {
    let Some(lifetime) = scene.unit_lifetime else { return Ok(()) };
    let due = scene.units.iter().skip((tick % lifetime) as usize).step_by(lifetime.get() as usize);
    let mut replacements = Vec::with_capacity(due.len());
    for &Unit { body, .. } in due {
        let position = simulation.transform(body)?.position;
        let linear_velocity = simulation.linear_velocity(body)?;
        replacements.push((body, Body { position, linear_velocity, ..scene.bodies[body].clone() }));
        simulation.destroy_body(body)?;
    }
    replacements.iter().try_for_each(|(index, body)| simulation.create_body(*index, body))
}
