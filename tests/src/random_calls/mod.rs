//! Random sequences of all the public calls, valid and not.
//!
//! After each call the world must pass its own validation, a refused call must have changed nothing,
//! and a twin that is now and then made anew from a snapshot or a clone must agree in everything.
//! `THRONG_SEEDS=100..200` runs other games than the usual ones.

mod calls;
mod dice;
mod joints;
mod pure;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use physics::*;

use crate::melee::events;
use crate::support::*;
use calls::{CALLS, Call};
use dice::{Dice, Issued};

const CALLS_PER_GAME: u32 = 1000;

/// The pairs that have had a begin event and no end.
#[derive(Default)]
struct Ledger(BTreeSet<[ShapeId; 2]>);

impl Ledger {
    fn enter(&mut self, world: &World) {
        let (contacts, sensors) = (world.contact_events(), world.sensor_events());
        let pairs = |contacts: &[ContactEvent], sensors: &[SensorEvent]| {
            let touches = contacts.iter().map(|it| [it.shape_a, it.shape_b]);
            touches.chain(sensors.iter().map(|it| [it.sensor, it.visitor])).collect::<Vec<_>>()
        };
        for pair in pairs(contacts.end(), sensors.end()) {
            assert!(self.0.remove(&pair), "{pair:?} ended without having begun");
        }
        for pair in pairs(contacts.begin(), sensors.begin()) {
            assert!(self.0.insert(pair), "{pair:?} began twice");
        }
    }
}

struct Game {
    world: World,
    twin: World,
    dice: Dice,
    issued: Issued,
    ledger: Ledger,
    /// The world's, after the last call.
    hash: u64,
    /// Bodies are destroyed to keep to this number. The fewer, the more calls meet the same one.
    most_bodies: usize,
    /// What was done so far, for a failure's report.
    history: Vec<&'static str>,
}

impl Game {
    fn new(seed: u64) -> Self {
        let wildness = [0.0, 0.003, 0.03, 0.2][seed as usize % 4];
        let mut dice = Dice { rng: fastrand::Rng::with_seed(seed), wildness, has_cheated: false };
        let world =
            std::iter::repeat_with(|| World::new(&dice.world_def())).flatten().next().unwrap();
        let (issued, ledger, history) = Default::default();
        let (hash, most_bodies) = (world.state_hash(), dice.pick(&[4, 6, 8, 12, 24]));
        Self { hash, most_bodies, twin: world.clone(), world, dice, issued, ledger, history }
    }

    fn play(&mut self) -> Outcome {
        let deck = CALLS.iter().flat_map(|call| std::iter::repeat_n(call, call.weight as usize));
        let deck: Vec<_> = deck.collect();
        let destroy = CALLS.iter().find(|call| call.source.starts_with("w.destroy_body")).unwrap();
        for _ in 0..CALLS_PER_GAME {
            let is_full = self.world.poses().len() > self.most_bodies;
            let call = if is_full { destroy } else { self.dice.pick(&deck) };
            self.make(call)?;
            if self.dice.one_in(20) {
                self.renew_twin()?;
            }
        }
        self.history.push("destroy everything");
        for body in self.world.bodies().map(|it| it.id()).collect::<Vec<_>>() {
            self.world.destroy_body(body)?;
        }
        self.world.run(1);
        self.ledger.enter(&self.world);
        assert!(self.ledger.0.is_empty(), "{:?} never ended", self.ledger.0);
        assert_eq!(self.world.counters(), Counters::default());
        Ok(())
    }

    fn make(&mut self, call: &Call) -> Outcome {
        let Self { world, twin, dice, issued, .. } = self;
        self.history.push(call.source);
        dice.has_cheated = false;
        let mut twin_dice = dice.clone();
        let answer = (call.make)(world, dice, issued);
        world.validate()?;
        let after = world.state_hash();
        let before = std::mem::replace(&mut self.hash, after);
        match &answer {
            Ok(_) => assert!(!dice.has_cheated, "a NaN or a stale id was accepted"),
            Err(error) => assert_eq!(before, after, "{error}, yet the world changed"),
        }
        assert_eq!(answer, (call.make)(twin, &mut twin_dice, issued), "the twin answers otherwise");
        assert_eq!(after, twin.state_hash(), "the twin has drifted");

        if answer.is_ok() && call.source.starts_with("w.step") {
            assert_eq!(events(world), events(twin));
            self.ledger.enter(world);
        } else if call.source.starts_with("w.create") {
            issued.bodies.extend(world.bodies().last().map(|it| it.id()));
            issued.shapes.extend(world.shapes().last().map(|it| it.id()));
            issued.chains.extend(world.chains().last().map(|it| it.id()));
            issued.joints.extend(world.joints().last().map(|it| it.id()));
        }
        Ok(())
    }

    fn renew_twin(&mut self) -> Outcome {
        if self.dice.one_in(4) {
            self.history.push("clone_from");
            // From another state, so that a field that is not copied shows.
            self.twin.run(2);
            self.twin.clone_from(&self.world);
        } else {
            self.history.push("restore");
            let bytes = self.world.snapshot();
            self.twin.restore(&bytes)?;
            assert!(self.twin.snapshot() == bytes, "a restored world saves other bytes");
            if self.dice.one_in(4) {
                World::from_snapshot(&crate::snapshots::from_another_release(&bytes))?.run(1);
            }
        }
        Ok(())
    }
}

#[test]
fn no_sequence_of_calls_breaks_a_world() {
    let seeds = std::env::var("THRONG_SEEDS").unwrap_or("0..100".into());
    let (first, end) = seeds.split_once("..").expect("THRONG_SEEDS is a range");
    let failures = (first.parse().unwrap()..end.parse().unwrap()).filter_map(|seed| {
        let mut game = Game::new(seed);
        let outcome = catch_unwind(AssertUnwindSafe(|| game.play().unwrap()));
        let last = &game.history[game.history.len().saturating_sub(3)..];
        outcome
            .err()
            .map(|_| eprintln!("seed {seed} failed at call {}: {last:?}", game.history.len()))
    });
    assert_eq!(failures.take(20).count(), 0, "games failed");
}
