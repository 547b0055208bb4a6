//! The cost of a turn and of a message, beside plain `hecs` loops that do the same work. Each
//! iteration is one update of 10,000 actors that have no bodies.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use physics::{World, WorldDef};
use serde::Serialize;
use throng_actors::{Actor, ActorDef, ActorWorld, Address, Context, Receive, Result};

const ACTORS: usize = 10_000;

#[derive(Clone, Serialize)]
struct Counter {
    count: u64,
    is_busy: bool,
    /// Whom it passes each message on to.
    next: Option<Address<Self>>,
}

impl Actor for Counter {
    fn update(&mut self, cx: &mut Context<Self>) -> Result {
        self.count += 1;
        if self.is_busy { cx.wake_after(0.0) } else { Ok(()) }
    }
}

impl Receive for Counter {
    type Message = u64;

    fn receive(&mut self, amount: u64, cx: &mut Context<Self>) -> Result {
        self.count += amount;
        self.next.inspect(|&next| cx.send(next, amount));
        Ok(())
    }
}

fn counters(count: usize, is_busy: bool) -> (ActorWorld, Vec<Address<Counter>>) {
    let mut world = ActorWorld::new(World::new(&WorldDef::default()).unwrap(), (), 60.0).unwrap();
    let counter = ActorDef::new(Counter { count: 0, is_busy, next: None });
    let addresses = (0..count).map(|_| world.spawn(counter.clone()).unwrap()).collect();
    world.update().unwrap();
    (world, addresses)
}

/// A permutation that scatters neighbours.
fn partner(index: usize) -> usize {
    index * 7919 % ACTORS
}

fn turns(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("turn");
    group.throughput(Throughput::Elements(ACTORS as u64));

    let mut plain = hecs::World::new();
    plain.extend((0..ACTORS).map(|_| (Counter { count: 0, is_busy: true, next: None },)));
    group.bench_function("hecs", |bencher| {
        bencher.iter(|| plain.query_mut::<&mut Counter>().into_iter().for_each(|it| it.count += 1));
    });
    for (name, is_busy) in [("busy", true), ("idle", false)] {
        let (mut world, _) = counters(ACTORS, is_busy);
        group.bench_function(name, |bencher| bencher.iter(|| world.update().unwrap()));
    }
}

fn messages(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("message");
    group.throughput(Throughput::Elements(ACTORS as u64));

    let mut plain = hecs::World::new();
    let entities: Vec<_> = plain.spawn_batch((0..ACTORS).map(|_| (0u64,))).collect();
    for (index, &entity) in entities.iter().enumerate() {
        plain.insert_one(entity, entities[partner(index)]).unwrap();
    }
    let mut queue = Vec::new();
    group.bench_function("hecs", |bencher| {
        bencher.iter(|| {
            queue.extend(plain.query_mut::<&hecs::Entity>().into_iter().map(|&to| (to, 1)));
            let mut counts = plain.view_mut::<&mut u64>();
            queue.drain(..).for_each(|(to, amount)| *counts.get_mut(to).unwrap() += amount);
        });
    });

    let (mut world, addresses) = counters(ACTORS, false);
    for (index, &address) in addresses.iter().enumerate() {
        let next = Some(addresses[partner(index)]);
        world.get_mut(address).unwrap().next = next;
        world.send(address, 1);
    }
    group.bench_function("actors", |bencher| bencher.iter(|| world.update().unwrap()));
}

fn rollback(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("rollback");
    group.throughput(Throughput::Elements(ACTORS as u64));
    let (world, _) = counters(ACTORS, true);
    group.bench_function("clone", |bencher| bencher.iter(|| world.clone()));
    group.bench_function("hash", |bencher| bencher.iter(|| world.state_hash().unwrap()));
}

criterion_group!(benches, turns, messages, rollback);
criterion_main!(benches);
