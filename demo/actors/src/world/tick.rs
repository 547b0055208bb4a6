//! A tick: the actors' update, and the physics step.

use std::mem;

use hecs::Entity;
use physics::{BodyId, ShapeId, Transform};

use super::ActorWorld;
use crate::actor::State;
use crate::directory::Directory;
use crate::error::{Failures, Result};
use crate::event::{Event, Hit, Touch};
use crate::pool::Pool;
use crate::pose::Pose;

/// Once one body in this many is awake, poses are read in one parallel sweep over all of them. The
/// engine's list of moved bodies is in no useful order, and costs several cache misses for each.
const SWEEP_RATIO: usize = 4;

const POSES_PER_PART: usize = 4096;

/// Running.
impl<S: State> ActorWorld<S> {
    /// [`Self::update`], and then [`Self::step_physics`].
    ///
    /// # Errors
    /// As for those. The tick is completed regardless.
    pub fn tick(&mut self) -> Result {
        let mut errors = Failures::default();
        errors.note(self.update());
        errors.note(self.step_physics());
        errors.take()
    }

    /// Gives the actors their turns, applies their commands, and updates the navigator.
    ///
    /// Kinds run in the order in which each was first spawned. Within a kind come all events, then
    /// all messages, then all updates, each in the order of the entities' ids. Commands are applied in
    /// the order of those turns, and despawns last.
    ///
    /// # Errors
    /// A turn or a command failed. All the others still take effect, as do the commands that a turn gave
    /// before it failed. More than one failure is an [`Error::Several`](crate::Error::Several).
    pub fn update(&mut self) -> Result {
        let mut requests = mem::take(&mut self.requests);
        requests.errors.note(self.find_targets());
        for pool in &mut self.pools {
            pool.run(&mut self.physics, &mut self.scene, &mut requests);
        }
        self.scene.clock.update += 1;

        requests.apply_commands(self);
        requests.despawns.drain(..).for_each(|entity| _ = self.despawn(entity));
        requests.errors.note(self.navigate());
        self.requests = requests;
        self.requests.errors.take()
    }

    /// Steps the physics world by one tick, brings the poses up to date, and queues the actors'
    /// events.
    ///
    /// # Errors
    /// The engine refused the step.
    pub fn step_physics(&mut self) -> Result {
        if mem::take(&mut self.poses_are_stale) {
            // A body that is not where the last step left it has been teleported.
            self.sweep_poses(|pose, transform| {
                if transform != pose.current() {
                    *pose = Pose::new(pose.body(), transform);
                }
            });
        }
        self.physics.step(self.scene.clock.time_step(), self.scene.clock.sub_steps)?;
        self.scene.clock.steps += 1;
        self.record_poses();
        self.route_events();
        Ok(())
    }

    fn find_targets(&mut self) -> Result {
        let Self { physics, scene, pools, searches, .. } = self;
        if !scene.clock.update.is_multiple_of(scene.clock.search_period) {
            return Ok(());
        }
        searches.answer(physics, |body, it| post(&scene.directory, pools, body, Event::Target(it)))
    }

    fn navigate(&mut self) -> Result {
        let Some(navigator) = &mut self.scene.navigator else { return Ok(()) };
        navigator.update(&mut self.physics)?;
        for &stop in navigator.events() {
            post(&self.scene.directory, &mut self.pools, stop.body, Event::Stopped(stop));
        }
        Ok(())
    }

    fn record_poses(&mut self) {
        let (step, scene) = (self.scene.clock.steps, &mut self.scene);
        let counters = self.physics.counters();
        if SWEEP_RATIO * counters.awake_bodies < counters.bodies {
            let mut poses = scene.entities.view_mut::<&mut Pose>();
            let moved = self.physics.moved_bodies().map(|it| (it.body, it.transform));
            // A body that the step has stopped may have moved first, and is no longer awake.
            let stopped = self.physics.stopped_bodies().iter().filter_map(|it| {
                let body = self.physics.body(it.body).ok().filter(|body| !body.is_enabled())?;
                Some((it.body, body.transform()))
            });
            for (body, transform) in moved.chain(stopped) {
                if let Some(pose) = scene.directory.owner(body).and_then(|it| poses.get_mut(it)) {
                    pose.advance(transform, step);
                }
            }
        } else {
            self.sweep_poses(|pose, transform| pose.advance(transform, step));
        }
    }

    /// Calls `visit` on every pose, with its body's transform, on all workers.
    fn sweep_poses(&mut self, visit: impl Fn(&mut Pose, Transform) + Sync) {
        for mut poses in self.scene.entities.archetypes().filter_map(|it| it.get::<&mut Pose>()) {
            self.physics.run_on_workers(poses.chunks_mut(POSES_PER_PART), |physics, poses| {
                for pose in poses {
                    if let Ok(body) = physics.body(pose.body()) {
                        visit(pose, body.transform());
                    }
                }
            });
        }
    }

    /// Puts an actor's pose where its body is, with no motion to interpolate.
    pub(crate) fn reset_pose(&mut self, entity: Entity) {
        if let Ok(pose) = self.scene.entities.query_one_mut::<&mut Pose>(entity)
            && let Ok(body) = self.physics.body(pose.body())
        {
            *pose = Pose::new(body.id(), body.transform());
        }
    }

    /// Queues each contact and hit for both actors, and each sensor event for the sensor's.
    fn route_events(&mut self) {
        let Self { physics, scene, pools, shape_bodies, .. } = self;
        let body_of = |shape| physics.shape(shape).ok().map(|shape| shape.body());
        let mut route = |shape: ShapeId, other_shape, event: &dyn Fn(Touch) -> Event| {
            let other_body = body_of(other_shape).unwrap_or_default();
            let event = event(Touch { shape, other_shape, other_body });
            let Some(body) = body_of(shape).or_else(|| shape_bodies.get(shape.to_bits())) else {
                return;
            };
            if matches!(event, Event::ContactBegin(_) | Event::SensorBegin(_)) {
                shape_bodies.insert(shape.to_bits(), body);
            }
            post(&scene.directory, pools, body, event);
        };
        // Ends go first: an edit can end a contact that begins again in the same step, and a new
        // shape can take a destroyed one's place in `shape_bodies`.
        let (contacts, sensors) = (physics.contact_events(), physics.sensor_events());
        for contact in contacts.end() {
            route(contact.shape_a, contact.shape_b, &Event::ContactEnd);
            route(contact.shape_b, contact.shape_a, &Event::ContactEnd);
        }
        sensors.end().iter().for_each(|it| route(it.sensor, it.visitor, &Event::SensorEnd));
        for contact in contacts.begin() {
            route(contact.shape_a, contact.shape_b, &Event::ContactBegin);
            route(contact.shape_b, contact.shape_a, &Event::ContactBegin);
        }
        sensors.begin().iter().for_each(|it| route(it.sensor, it.visitor, &Event::SensorBegin));
        for hit in contacts.hit() {
            let (point, approach_speed) = (hit.point, hit.approach_speed);
            let event =
                |normal| move |touch| Event::Hit(Hit { touch, point, normal, approach_speed });
            route(hit.shape_a, hit.shape_b, &event(hit.normal));
            route(hit.shape_b, hit.shape_a, &event(-hit.normal));
        }
    }
}

/// Queues an event for the actor that has `body`, if there is one.
#[inline]
fn post<S>(directory: &Directory, pools: &mut [Pool<S>], body: BodyId, event: Event) {
    if let Some(record) = directory.get(body) {
        pools[usize::from(record.kind)].events.post(record.entity, event);
    }
}
