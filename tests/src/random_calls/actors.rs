//! Every call of `throng-actors`, with random arguments: the main loop's, and those of a turn.

use physics::*;
use serde::Serialize;
use throng_actors::{Actor, ActorDef, ActorWorld, Address, Context, Event, Parts, Pose};
use throng_actors::{Public, Receive, Result, SearchDef};
use throng_nav::{Navigator, OrderDef};

use super::generator::Generator;
use super::libraries::{Answer, Game, play_sequences};
use super::navigation::terrain;

const MAX_ACTORS: u32 = 16;

/// Makes one random call in each of its turns. Its seed takes in all that it is told.
#[derive(Clone, Serialize)]
struct Caller {
    seed: u64,
}

#[derive(Clone, Serialize)]
struct Mark(u64);

type Turn<'a> = Context<'a, Caller, u64>;

fn caller(g: &mut Generator) -> Result<ActorDef<Caller, impl Parts + use<>>, Error> {
    let def = ActorDef::new(Caller { seed: g.rng.u64(..) }).with(Public(Mark(0)));
    let body = g.body_def();
    let def = def.body(if body.drive.is_none() && g.flip() { body.drive(g.drive()) } else { body });
    let shapes = (0..g.rng.u32(..3)).map(|_| Ok((g.shape_def(), g.geometry()?)));
    Ok(def.shapes(shapes.collect::<Result<Vec<_>, Error>>()?))
}

impl Caller {
    fn act(&mut self, news: u64, cx: &mut Turn<'_>) -> Result {
        let g = &mut Generator::for_sequence(self.seed ^ news);
        self.seed = g.rng.u64(..);
        let bodies: Vec<_> = cx.physics().bodies().map(|it| it.id()).collect();
        let other = g.id(bodies, &[]);
        let address = cx.address_of::<Self>(other).unwrap_or(cx.me());
        let (vector, amount) = (g.vector(5.0), g.amount(5.0));
        match g.rng.u32(..20) {
            0 => cx.set_target_velocity(vector)?,
            1 => cx.edit_body(move |body| body.set_transform(vector, amount))?,
            2 => cx.edit_shapes(move |shape| shape.set_friction(amount))?,
            3 => cx.explode(
                ExplosionDef::default().position(vector).radius(amount).impulse_per_length(3.0),
            ),
            4 => cx.find_target(SearchDef::new(amount, g.query_filter()).blockers(g.bits()))?,
            5 => cx.join(JointDef::new(cx.body()?.id(), other, g.joint_kind()))?,
            6 => cx.edit_joints(other, move |mut joint| joint.set_force_threshold(amount))?,
            7 => cx.unjoin(other)?,
            8 => cx.break_free(other)?,
            9 => cx.move_to(vector, amount)?,
            10 => cx.stop()?,
            11 => cx.set_paused(g.flip())?,
            12 => cx.send(address, self.seed),
            13 => cx.send_after(amount, address, self.seed)?,
            14 => cx.publish(Mark(self.seed)),
            15 => self.seed ^= cx.shared() ^ cx.read::<Mark>(other).map_or(0, |it| it.0),
            16 => cx.edit_shared(move |shared| *shared = shared.rotate_left(7) ^ news),
            17 if cx.physics().poses().len() < MAX_ACTORS as usize => cx.spawn(caller(g)?),
            18 if g.one_in(4) => cx.despawn(),
            _ => cx.wake_after(amount)?,
        }
        Ok(())
    }
}

impl Actor<u64> for Caller {
    fn update(&mut self, cx: &mut Turn<'_>) -> Result {
        cx.wake_within(0.1)?;
        self.act(cx.ticks(), cx)
    }

    fn on_event(&mut self, event: Event, cx: &mut Turn<'_>) -> Result {
        self.act(crc32fast::hash(format!("{event:?}").as_bytes()).into(), cx)
    }
}

impl Receive<u64> for Caller {
    type Message = u64;

    fn receive(&mut self, message: u64, cx: &mut Turn<'_>) -> Result {
        self.act(message, cx)
    }
}

#[derive(Clone)]
struct Callers {
    world: ActorWorld<u64>,
    /// All that were ever issued to the main loop.
    addresses: Vec<Address<Caller>>,
}

impl Game for Callers {
    fn new(g: &mut Generator) -> Self {
        let physics = World::new(&WorldDef::default().gravity([0.0, 0.0])).unwrap();
        let mut world = ActorWorld::new(physics, 0, g.pick(&[10.0, 20.0, 60.0])).unwrap();
        world.set_sub_steps(2).unwrap();
        if !g.one_in(4) {
            world.set_navigator(Navigator::new(terrain(g)));
        }
        let first = world.spawn(ActorDef::new(Caller { seed: 0 })).unwrap();
        Self { world, addresses: vec![first] }
    }

    fn call(&mut self, g: &mut Generator) -> Answer {
        let Self { world, addresses } = self;
        let actor = g.pick(&addresses[addresses.len().saturating_sub(8)..]);
        match g.rng.u32(..16) {
            0..3 if world.entities().len() < MAX_ACTORS => addresses.push(world.spawn(caller(g)?)?),
            0..4 => return Ok(world.despawn(actor).to_string()),
            4 => world.send(actor, g.rng.u64(..)),
            5 if g.one_in(9) => world.set_navigator(Navigator::new(terrain(g))),
            5 => world.insert(actor, Mark(g.rng.u64(..)))?,
            6 => return Ok(format!("{:?}", world.remove::<Mark>(actor).map(|it| it.0))),
            7 if g.flip() => world.set_search_period(g.amount(0.3))?,
            7 => world.set_sub_steps(g.rng.u32(..4))?,
            8 if g.one_in(4) => {
                let body = world.body_of(actor).unwrap_or_default();
                world.physics_mut().destroy_body(body)?;
            }
            8 => {
                let navigator = world.navigator_mut().ok_or("there is no navigator")?;
                let order = navigator.create_order(&OrderDef::new(g.point()))?;
                navigator.release_order(order)?;
            }
            _ => {
                // A tick goes on past a turn that fails, so its error is no refusal.
                let outcome = world.tick().map_err(|error| error.to_string());
                for pose in &mut world.entities().query::<&Pose>() {
                    let body = world.physics().body(pose.body());
                    assert!(body.is_err() || body?.transform() == pose.current());
                }
                return Ok(format!("{outcome:?} {}", world.busy_count()));
            }
        }
        Ok(String::new())
    }

    fn hashes(&self) -> Vec<u64> {
        self.world.physics().validate().unwrap();
        vec![self.world.state_hash().unwrap()]
    }

    fn renew(&mut self, original: &Self, _: &mut Generator) {
        // The twin's state is changed first, to reveal any field that is not copied.
        _ = self.world.tick();
        self.world.clone_from(&original.world);
    }
}

#[test]
fn no_sequence_of_calls_breaks_a_world_of_actors() {
    // In seed 759 a body moves in the step that stops it.
    play_sequences::<Callers>((0..20).chain([759]));
}
