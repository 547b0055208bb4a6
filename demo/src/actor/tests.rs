//! Tests of the actor layer, with kinds of actor that are not part of the game.

use physics::{BodyDef, BodyType, Circle, Error, ShapeDef, Vec2, World, WorldDef};

use super::{Activity, Actor, ActorIds, ActorWorld, Address, Context, TIME_STEP, Touch};

/// The message that kills a relay.
const POISON: u32 = 0;

/// Records its messages, touch events and updates, and forwards its messages to `next`.
#[derive(Clone, Default)]
struct Relay {
    next: Option<Address<Relay>>,
    received: Vec<u32>,
    touches: Vec<Touch>,
    updates: u32,
}

impl Actor for Relay {
    type Shared = ();
    type Message = u32;

    fn receive(&mut self, message: u32, _: ActorIds, cx: &mut Context<()>) -> Result<(), Error> {
        self.received.push(message);
        if let Some(next) = self.next {
            cx.bus.send(next, message);
        }
        Ok(())
    }

    fn on_touch(&mut self, touch: Touch, _: ActorIds, _: &mut Context<()>) {
        self.touches.push(touch);
    }

    fn update(&mut self, _: ActorIds, _: &mut Context<()>) -> Result<Activity, Error> {
        self.updates += 1;
        Ok(if self.received.contains(&POISON) { Activity::Dead } else { Activity::Idle })
    }
}

/// An actor world without gravity, with helpers to spawn relays and run ticks.
struct Rig {
    actors: ActorWorld<()>,
}

impl Rig {
    fn new() -> Self {
        let world = World::new(&WorldDef::default().gravity(Vec2::ZERO)).unwrap();
        Self { actors: ActorWorld::new(world) }
    }

    fn spawn(&mut self, x: f32, next: Option<Address<Relay>>) -> Address<Relay> {
        let body = BodyDef::new(BodyType::Dynamic).position([x, 0.0]).fixed_rotation(true);
        let (shape, circle) =
            (ShapeDef::default().contact_events(true), Circle::new(Vec2::ZERO, 0.5));
        self.actors.spawn(Relay { next, ..Relay::default() }, body, shape, circle.unwrap()).unwrap()
    }

    fn kill(&mut self, relay: Address<Relay>) {
        self.actors.bus().send(relay, POISON);
        self.play(1);
    }

    fn play(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.actors.update(&mut ()).unwrap();
            self.actors.step_physics(TIME_STEP, 4).unwrap();
        }
    }

    fn state(&self, relay: Address<Relay>) -> Relay {
        Relay::clone(&self.actors.entities().get::<&Relay>(relay.entity()).unwrap())
    }
}

#[test]
fn messages_keep_their_order_and_take_one_tick_a_hop() {
    let mut rig = Rig::new();
    let last = rig.spawn(0.0, None);
    let first = rig.spawn(5.0, Some(last));
    for message in [3, 1, 2] {
        rig.actors.bus().send(first, message);
    }
    rig.play(1);
    assert_eq!((rig.state(first).received, rig.state(last).received), (vec![3, 1, 2], vec![]));
    rig.play(1);
    assert_eq!(rig.state(last).received, [3, 1, 2]);
}

#[test]
fn an_idle_actor_is_not_updated_until_it_gets_a_message() {
    let mut rig = Rig::new();
    let relay = rig.spawn(0.0, None);
    rig.play(10);
    assert_eq!((rig.state(relay).updates, rig.actors.busy_actors()), (1, 0));
    rig.actors.bus().broadcast([relay, relay], 7);
    rig.play(10);
    assert_eq!(rig.state(relay).updates, 2);
}

#[test]
fn a_message_for_a_dead_actor_does_not_reach_one_that_reuses_its_id() {
    let mut rig = Rig::new();
    let dead = rig.spawn(0.0, None);
    rig.kill(dead);
    rig.actors.bus().send(dead, 1);
    let successor = rig.spawn(0.0, None);
    assert_eq!(successor.entity().id(), dead.entity().id());
    rig.play(2);
    assert_eq!((rig.state(successor).received, rig.state(successor).updates), (vec![], 1));
}

#[test]
fn contacts_reach_both_actors_and_end_when_one_dies() {
    let mut rig = Rig::new();
    let (a, b) = (rig.spawn(0.0, None), rig.spawn(0.999, None));
    rig.play(2);
    assert_eq!(rig.state(b).touches, [Touch::Began(a.entity())]);
    rig.kill(b);
    rig.play(2);
    assert_eq!(rig.state(a).touches, [Touch::Began(b.entity()), Touch::Ended(b.entity())]);
}

/// Counts its updates, and is never idle.
struct Ticker(u32);

impl Actor for Ticker {
    type Shared = ();
    type Message = ();

    const PERIOD: u32 = 3;

    fn receive(&mut self, (): (), _: ActorIds, _: &mut Context<()>) -> Result<(), Error> {
        Ok(())
    }

    fn update(&mut self, _: ActorIds, _: &mut Context<()>) -> Result<Activity, Error> {
        self.0 += 1;
        Ok(Activity::Busy)
    }
}

#[test]
fn actors_with_a_period_share_the_ticks_evenly() {
    let mut rig = Rig::new();
    for _ in 0..96 {
        let circle = Circle::new(Vec2::ZERO, 0.5).unwrap();
        rig.actors.spawn(Ticker(0), BodyDef::default(), ShapeDef::default(), circle).unwrap();
    }
    let updates = |rig: &Rig| -> Vec<u32> {
        rig.actors.entities().query::<&Ticker>().iter().map(|ticker| ticker.0).collect()
    };
    rig.play(1);
    assert_eq!(updates(&rig).iter().sum::<u32>(), 32);
    rig.play(11);
    assert_eq!(updates(&rig), [4; 96]);
}
