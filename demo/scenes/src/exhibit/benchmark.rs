//! A benchmark scene in the gallery: at any tick rate, with or without avoidance, and framed.

use physics::{Aabb, BodyRef, BodyType, Drive, Error, Transform, Vec2, WorldDef};

use super::settings::with_avoidance;
use crate::body::{Body, BodyKind};
use crate::control::{ACCELERATION, Goal, Unit};
use crate::joint::Joint;
use crate::samples::ScriptContext;
use crate::scene::Scene;
use crate::simulation::{EventCounts, Simulation};
use crate::stage::Stage;

/// Bodies farther than this from the first that moves are left out of the view, in metres.
const MAX_VIEW_RADIUS: f32 = 1500.0;

pub(super) struct Benchmark {
    pub stage: Stage,
    scene: Scene,
}

impl Benchmark {
    pub fn new(scene: Scene) -> Result<Self, Error> {
        let mut stage = Stage::new(&scene, WorldDef::default())?;
        // Units that are never steered belong to the first team.
        for (body, &id) in scene.bodies.iter().zip(&stage.bodies) {
            stage.world.body_mut(id)?.set_user_data(u64::from(body.fixed_rotation));
        }
        for unit in &scene.units {
            let is_second_team = matches!(unit.goal, Goal::Velocity(it) if it.x < 0.0);
            let mut body = stage.world.body_mut(stage.bodies[unit.body])?;
            body.set_user_data(1 + u64::from(is_second_team));
        }
        Ok(Self { stage, scene })
    }

    /// The team of a unit. Most benchmarks have no push classes, so user data holds it, plus one.
    pub fn team(body: BodyRef) -> Option<u8> {
        body.user_data().checked_sub(1).map(|team| team as u8)
    }

    /// Does the game's part of a tick.
    pub fn control(
        &mut self,
        context: &ScriptContext,
        avoidance: Option<bool>,
    ) -> Result<(), Error> {
        let Self { stage, scene } = self;
        let mut player = Player { stage, scene, avoidance, destroyed: Vec::new() };
        context.standard_ticks().try_for_each(|tick| player.control(scene, tick))?;
        for mover in &scene.movers {
            let target = mover.position_after(context.end() as f32);
            let mut body = stage.world.body_mut(stage.bodies[mover.body])?;
            body.set_target_transform(target, 0.0, context.dt)?;
        }
        Ok(())
    }

    /// The region round the bodies that move, or will.
    pub fn view(&self) -> Aabb {
        let Self { stage, scene } = self;
        let has_units = !scene.units.is_empty();
        let in_play = |body: &BodyRef| {
            body.body_type() != BodyType::Static && (body.is_awake() || !has_units)
        };
        let present = stage.world.bodies().filter(in_play).map(|body| body.aabb());
        let later = scene.bodies[stage.bodies.len()..].iter();
        let later = later.filter(|body| body.kind == BodyKind::Dynamic);
        let mut boxes = present.chain(later.map(|body| Aabb::around(body.position, 1.0)));
        let first = boxes.next().unwrap_or(Aabb::around(Vec2::ZERO, 1.0));
        let is_near = |it: &Aabb| it.center().distance(first.center()) < MAX_VIEW_RADIUS;
        let moving = boxes.filter(is_near).fold(first, Aabb::union);

        // A crowd spreads a little, and bodies that fall go as far as the walls let them.
        let reach = if scene.gravity == Vec2::ZERO { 0.12 } else { 0.6 };
        let (near, all) =
            (moving.expanded(reach * moving.size().max_element()), stage.world.bounds());
        // A drum that turns and a net that sags leave the bounds that they start in.
        let swing = if scene.joints.is_empty() { 0.0 } else { 0.2 * moving.size().min_element() };
        let all = all.union(moving.expanded(swing));
        let view = Aabb::new(all.min.max(near.min), all.max.min(near.max));
        view.expanded(1.0 + 0.04 * view.size().min_element())
    }

    /// How far an army that marches in the open has come.
    pub fn distance_marched(&self) -> Vec2 {
        match self.scene.units.first() {
            Some(&Unit { body, goal: Goal::Velocity(_) }) if self.scene.enclosure.is_none() => {
                let start = self.scene.bodies[body].position;
                self.stage.position(body).map_or(Vec2::ZERO, |now| now - start)
            }
            _ => Vec2::ZERO,
        }
    }
}

/// A [`Stage`] whose units can have avoidance, and keep their teams when they are replaced.
struct Player<'a> {
    stage: &'a mut Stage,
    scene: &'a Scene,
    avoidance: Option<bool>,
    /// The user data of the bodies that this tick has destroyed, by index.
    destroyed: Vec<u64>,
}

impl Simulation for Player<'_> {
    fn create_body(&mut self, index: usize, body: &Body) -> Result<(), Error> {
        self.stage.create_body(index, body)?;
        let user_data = self.destroyed.get(index).copied().unwrap_or(0);
        self.stage.world.body_mut(self.stage.bodies[index])?.set_user_data(user_data);
        Ok(())
    }

    fn destroy_body(&mut self, body: usize) -> Result<(), Error> {
        self.destroyed.resize(self.scene.bodies.len(), 0);
        self.destroyed[body] = self.stage.world.body(self.stage.bodies[body])?.user_data();
        self.stage.destroy_body(body)
    }

    fn steer(&mut self, unit: &Unit) -> Result<(), Error> {
        let Some(avoids) = self.avoidance else { return self.stage.steer(unit) };
        let mut body = self.stage.world.body_mut(self.stage.bodies[unit.body])?;
        if body.drive().is_none() {
            body.set_drive(with_avoidance(Drive::new(ACCELERATION * body.mass()), avoids))?;
        }
        if let Goal::Point { target, .. } = unit.goal {
            body.set_remaining_distance(target.distance(body.position()))?;
        }
        body.set_target_velocity(unit.desired_velocity(|| body.position()))
    }

    /// [`Benchmark::control`] moves them, as it knows the length of the tick.
    fn move_to(&mut self, _: usize, _: Vec2) -> Result<(), Error> {
        Ok(())
    }

    fn create_joint(&mut self, joint: &Joint) -> Result<(), Error> {
        self.stage.create_joint(joint)
    }

    fn body_count(&self) -> usize {
        self.stage.body_count()
    }

    fn step(&mut self) -> Result<(), Error> {
        self.stage.step()
    }

    fn transform(&self, body: usize) -> Result<Transform, Error> {
        self.stage.transform(body)
    }

    fn linear_velocity(&self, body: usize) -> Result<Vec2, Error> {
        self.stage.linear_velocity(body)
    }

    fn read_contact_events(&mut self) -> EventCounts {
        self.stage.read_contact_events()
    }
}
