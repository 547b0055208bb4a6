//! The actor layer, tried with a kind of actor that it has never heard of.

use physics::{BodyDef, BodyType, Circle, Error, ShapeDef, Vec2, World, WorldDef};

use super::{Activity, Actor, Address, Context, Me, Stage, TIME_STEP, Touch};

/// The message that kills a relay.
const POISON: u32 = 0;

/// Notes what happens to it, and passes its messages on.
#[derive(Clone, Default)]
struct Relay {
    next: Option<Address<Relay>>,
    heard: Vec<u32>,
    felt: Vec<Touch>,
    updates: u32,
}

impl Actor for Relay {
    type Shared = ();
    type Message = u32;

    fn receive(&mut self, message: u32, _: Me, cx: &mut Context<()>) -> Result<(), Error> {
        self.heard.push(message);
        if let Some(next) = self.next {
            cx.post.send(next, message);
        }
        Ok(())
    }

    fn feel(&mut self, touch: Touch, _: Me, _: &mut Context<()>) {
        self.felt.push(touch);
    }

    fn update(&mut self, _: Me, _: &mut Context<()>) -> Result<Activity, Error> {
        self.updates += 1;
        Ok(if self.heard.contains(&POISON) { Activity::Dead } else { Activity::Idle })
    }
}

struct Rig {
    stage: Stage<()>,
}

impl Rig {
    fn new() -> Self {
        let world = World::new(&WorldDef::default().gravity(Vec2::ZERO)).unwrap();
        Self { stage: Stage::new(world) }
    }

    fn spawn(&mut self, x: f32, next: Option<Address<Relay>>) -> Address<Relay> {
        let body = BodyDef::new(BodyType::Dynamic).position([x, 0.0]).fixed_rotation(true);
        let (shape, circle) =
            (ShapeDef::default().contact_events(true), Circle::new(Vec2::ZERO, 0.5));
        self.stage.spawn(Relay { next, ..Relay::default() }, body, shape, circle.unwrap()).unwrap()
    }

    fn kill(&mut self, relay: Address<Relay>) {
        self.stage.post().send(relay, POISON);
        self.play(1);
    }

    fn play(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.stage.update(&mut ()).unwrap();
            self.stage.step_physics(TIME_STEP, 4).unwrap();
        }
    }

    fn state(&self, relay: Address<Relay>) -> Relay {
        Relay::clone(&self.stage.entities().get::<&Relay>(relay.entity()).unwrap())
    }
}

#[test]
fn messages_keep_their_order_and_take_one_tick_a_hop() {
    let mut rig = Rig::new();
    let last = rig.spawn(0.0, None);
    let first = rig.spawn(5.0, Some(last));
    for message in [3, 1, 2] {
        rig.stage.post().send(first, message);
    }
    rig.play(1);
    assert_eq!((rig.state(first).heard, rig.state(last).heard), (vec![3, 1, 2], vec![]));
    rig.play(1);
    assert_eq!(rig.state(last).heard, [3, 1, 2]);
}

#[test]
fn an_idle_actor_is_left_alone_until_it_has_mail() {
    let mut rig = Rig::new();
    let relay = rig.spawn(0.0, None);
    rig.play(10);
    assert_eq!((rig.state(relay).updates, rig.stage.busy_actors()), (1, 0));
    rig.stage.post().broadcast([relay, relay], 7);
    rig.play(10);
    assert_eq!(rig.state(relay).updates, 2);
}

#[test]
fn mail_for_a_dead_actor_does_not_reach_the_heir_of_its_slot() {
    let mut rig = Rig::new();
    let dead = rig.spawn(0.0, None);
    rig.kill(dead);
    rig.stage.post().send(dead, 1);
    let heir = rig.spawn(0.0, None);
    assert_eq!(heir.entity().id(), dead.entity().id());
    rig.play(2);
    assert_eq!((rig.state(heir).heard, rig.state(heir).updates), (vec![], 1));
}

#[test]
fn contacts_reach_both_actors_and_end_when_one_dies() {
    let mut rig = Rig::new();
    let (a, b) = (rig.spawn(0.0, None), rig.spawn(0.999, None));
    rig.play(2);
    assert_eq!(rig.state(b).felt, [Touch::Began(a.entity())]);
    rig.kill(b);
    rig.play(2);
    assert_eq!(rig.state(a).felt, [Touch::Began(b.entity()), Touch::Ended(b.entity())]);
}

/// Counts its turns, and is never idle.
struct Ticker(u32);

impl Actor for Ticker {
    type Shared = ();
    type Message = ();

    const PERIOD: u32 = 3;

    fn receive(&mut self, (): (), _: Me, _: &mut Context<()>) -> Result<(), Error> {
        Ok(())
    }

    fn update(&mut self, _: Me, _: &mut Context<()>) -> Result<Activity, Error> {
        self.0 += 1;
        Ok(Activity::Busy)
    }
}

#[test]
fn actors_with_a_period_share_the_ticks_evenly() {
    let mut rig = Rig::new();
    for _ in 0..96 {
        let circle = Circle::new(Vec2::ZERO, 0.5).unwrap();
        rig.stage.spawn(Ticker(0), BodyDef::default(), ShapeDef::default(), circle).unwrap();
    }
    let turns = |rig: &Rig| -> Vec<u32> {
        rig.stage.entities().query::<&Ticker>().iter().map(|ticker| ticker.0).collect()
    };
    rig.play(1);
    assert_eq!(turns(&rig).iter().sum::<u32>(), 32);
    rig.play(11);
    assert_eq!(turns(&rig), [4; 96]);
}
