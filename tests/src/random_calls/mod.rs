//! Random sequences of all the public calls, valid and not.
//!
//! After each call the world must pass its own validation, a refused call must have changed nothing,
//! and a twin world, which is rebuilt at random from a snapshot or a clone, must agree with it.
//! `THRONG_SEEDS=100..200` runs other seeds than the default ones.

mod actors;
mod calls;
mod generator;
mod joints;
mod libraries;
mod navigation;
mod pure;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use physics::*;

use crate::melee::events;
use crate::support::*;
use calls::{CALLS, Call};
use generator::{Generator, Issued};

const CALLS_PER_SEQUENCE: u32 = 1000;

/// The pairs that have had a begin event and no end.
#[derive(Default)]
struct OpenPairs(BTreeSet<[ShapeId; 2]>);

impl OpenPairs {
    fn update(&mut self, world: &World) {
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

struct Sequence {
    world: World,
    twin: World,
    generator: Generator,
    issued: Issued,
    open_pairs: OpenPairs,
    /// The world's hash after the last call.
    hash: u64,
    /// Bodies are destroyed to keep to this number. With fewer, more calls affect the same body.
    max_bodies: usize,
    /// What was done so far, for a failure's report.
    history: Vec<&'static str>,
}

impl Sequence {
    fn new(seed: u64) -> Self {
        let mut generator = Generator::for_sequence(seed);
        let world =
            std::iter::repeat_with(|| World::new(&generator.world_def())).flatten().next().unwrap();
        let (issued, open_pairs, history) = Default::default();
        let (hash, max_bodies) = (world.state_hash(), generator.pick(&[4, 6, 8, 12, 24]));
        Self {
            hash,
            max_bodies,
            twin: world.clone(),
            world,
            generator,
            issued,
            open_pairs,
            history,
        }
    }

    fn play(&mut self) -> Outcome {
        let weighted_calls =
            CALLS.iter().flat_map(|call| std::iter::repeat_n(call, call.weight as usize));
        let weighted_calls: Vec<_> = weighted_calls.collect();
        let destroy = CALLS.iter().find(|call| call.source.starts_with("w.destroy_body")).unwrap();
        for _ in 0..CALLS_PER_SEQUENCE {
            let is_full = self.world.poses().len() > self.max_bodies;
            let call = if is_full { destroy } else { self.generator.pick(&weighted_calls) };
            self.make(call)?;
            if self.generator.one_in(20) {
                self.renew_twin()?;
            }
        }
        self.history.push("destroy everything");
        for body in self.world.bodies().map(|it| it.id()).collect::<Vec<_>>() {
            self.world.destroy_body(body)?;
        }
        self.world.run(1);
        self.open_pairs.update(&self.world);
        assert!(self.open_pairs.0.is_empty(), "{:?} never ended", self.open_pairs.0);
        assert_eq!(self.world.counters(), Counters::default());
        Ok(())
    }

    fn make(&mut self, call: &Call) -> Outcome {
        let Self { world, twin, generator, issued, .. } = self;
        self.history.push(call.source);
        generator.gave_invalid = false;
        let mut twin_generator = generator.clone();
        let answer = (call.make)(world, generator, issued);
        world.validate()?;
        let after = world.state_hash();
        let before = std::mem::replace(&mut self.hash, after);
        match &answer {
            Ok(_) => assert!(!generator.gave_invalid, "a NaN or a stale id was accepted"),
            Err(error) => assert_eq!(before, after, "{error}, yet the world changed"),
        }
        assert_eq!(
            answer,
            (call.make)(twin, &mut twin_generator, issued),
            "the twin answers otherwise"
        );
        assert_eq!(after, twin.state_hash(), "the twin has drifted");

        if answer.is_ok() && call.source.starts_with("w.step") {
            assert_eq!(events(world), events(twin));
            self.open_pairs.update(world);
        } else if call.source.starts_with("w.create") {
            issued.bodies.extend(world.bodies().last().map(|it| it.id()));
            issued.shapes.extend(world.shapes().last().map(|it| it.id()));
            issued.chains.extend(world.chains().last().map(|it| it.id()));
            issued.joints.extend(world.joints().last().map(|it| it.id()));
        }
        Ok(())
    }

    fn renew_twin(&mut self) -> Outcome {
        if self.generator.one_in(4) {
            self.history.push("clone_from");
            // The twin's state is changed first, to reveal any field that is not copied.
            self.twin.run(2);
            self.twin.clone_from(&self.world);
        } else {
            self.history.push("restore");
            let bytes = self.world.snapshot();
            self.twin.restore(&bytes)?;
            assert!(self.twin.snapshot() == bytes, "a restored world saves other bytes");
            if self.generator.one_in(4) {
                World::from_snapshot(&crate::snapshots::from_another_release(&bytes))?.run(1);
            }
        }
        Ok(())
    }
}

/// Plays a sequence for each seed, and goes on after a failure, to report up to 20.
fn for_each_seed(default_seeds: impl Iterator<Item = u64>, play: impl Fn(u64)) {
    let seeds: Vec<u64> = std::env::var("THRONG_SEEDS").map_or(default_seeds.collect(), |range| {
        let (first, end) = range.split_once("..").expect("THRONG_SEEDS is a range");
        (first.parse().unwrap()..end.parse().unwrap()).collect()
    });
    let failures: Vec<u64> = (seeds.into_iter())
        .filter(|&seed| catch_unwind(AssertUnwindSafe(|| play(seed))).is_err())
        .take(20)
        .collect();
    assert!(failures.is_empty(), "seeds {failures:?} failed");
}

#[test]
fn no_sequence_of_calls_breaks_a_world() {
    // The last four reach rare states in which a restored twin must still agree: a huge cast, a bullet
    // that has bounced away, and two worlds whose least safety factor is that of a body no longer there.
    for_each_seed((0..100).chain([3571, 5350, 8152, 9331]), |seed| {
        let mut sequence = Sequence::new(seed);
        let outcome = catch_unwind(AssertUnwindSafe(|| sequence.play().unwrap()));
        let (count, last) = (sequence.history.len(), sequence.history.last_chunk::<3>());
        assert!(outcome.is_ok(), "seed {seed} failed at call {count}: {last:?}");
    });
}
