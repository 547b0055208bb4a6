//! Workers, rollback, the hash and allocation, in a game that uses most of the library.

use physics::{BodyDef, BodyType, QueryFilter, ShapeDef, Vec2};
use serde::Serialize;
use throng_actors::{
    Actor, ActorDef, ActorWorld, Address, Context, Event, Parts, Public, Receive, Result, SearchDef,
};
use throng_nav::{Navigator, Terrain};

use crate::support::*;

/// Walks about, hurts its neighbours, and is replaced when it dies. Its state depends on the order
/// of everything that it is told.
#[derive(Clone, Serialize)]
struct Brawler {
    memory: u64,
    wounds: u8,
}

fn brawler(at: Vec2, memory: u64) -> ActorDef<Brawler, impl Parts> {
    ActorDef::new(Brawler { memory, wounds: 0 })
        .body(unit_at(at.into()))
        .shape(ShapeDef::default().contact_events(true), circle())
}

impl Brawler {
    fn remember(&mut self, fact: u64) {
        self.memory = (self.memory ^ fact).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    }
}

impl Actor<u64> for Brawler {
    fn update(&mut self, cx: &mut Context<Self, u64>) -> Result {
        self.remember(*cx.shared());
        let memory = self.memory;
        cx.edit_shared(move |shared| *shared = shared.rotate_left(1) ^ memory);
        cx.publish(memory);
        if memory.is_multiple_of(16) {
            cx.move_to(Vec2::splat((memory / 16 % 4 * 20) as f32), 4.0)?;
        }
        cx.find_target(SearchDef::new(3.0, QueryFilter::default()))?;
        cx.wake_after(if memory.is_multiple_of(7) { 0.7 } else { 0.02 })
    }

    fn on_event(&mut self, event: Event, cx: &mut Context<Self, u64>) -> Result {
        let other = match event {
            Event::ContactBegin(touch) => touch.other_body,
            Event::Target(throng_actors::SearchResult { target: Some(target), .. }) => target.body,
            _ => return Ok(()),
        };
        self.remember(cx.read::<u64>(other).map_or(0, |it| *it));
        let delay = (self.memory % 3) as f32 * 0.1;
        cx.address_of::<Self>(other).map_or(Ok(()), |to| cx.send_after(delay, to, self.memory))
    }
}

impl Receive<u64> for Brawler {
    type Message = u64;

    fn receive(&mut self, blow: u64, cx: &mut Context<Self, u64>) -> Result {
        self.remember(blow);
        self.wounds += 1;
        if self.wounds == 9 {
            cx.despawn();
            if !self.memory.is_multiple_of(8) {
                cx.spawn(brawler(cx.body()?.position(), self.memory));
            }
        }
        Ok(())
    }
}

fn brawl(side: u32, workers: usize) -> ActorWorld<u64> {
    let mut world = world_at(60.0, 0);
    world.physics_mut().set_workers(workers).unwrap();
    world.set_navigator(Navigator::new(Terrain::from_tiles(80, 80, 1.0, |_, _| false).unwrap()));
    for index in 0..side * side {
        let at = 5.0 + 1.05 * Vec2::new((index % side) as f32, (index / side) as f32);
        world.spawn(brawler(at, index.into())).unwrap();
    }
    world
}

fn hashes(world: &mut ActorWorld<u64>, ticks: u32) -> Vec<u64> {
    (0..ticks).map(|_| world.tick().and_then(|()| world.state_hash()).unwrap()).collect()
}

#[test]
fn any_number_of_workers_gives_the_same_bits() {
    let [one, two, seven] = [1, 2, 7].map(|workers| hashes(&mut brawl(66, workers), 45));
    assert!(one == two && one == seven);
}

#[test]
fn a_clone_and_a_rolled_back_world_have_the_same_future() {
    let mut world = brawl(20, 1);
    for _ in 0..4 {
        play(&mut world, 23);
        let saved = world.clone();
        let order = |world: &ActorWorld<u64>| {
            world.entities().iter().map(|it| it.entity()).collect::<Vec<_>>()
        };
        assert_eq!(order(&saved), order(&world));
        assert_eq!(saved.state_hash().unwrap(), world.state_hash().unwrap());

        let future = hashes(&mut world, 50);
        assert_eq!(hashes(&mut saved.clone(), 50), future);
        world.clone_from(&saved);
        assert_eq!(hashes(&mut world, 50), future);
        world.clone_from(&saved);
    }
    assert!((1..400).contains(&world.entities().len()), "some died for good, and some live");
}

#[test]
fn the_hash_sees_each_part_of_the_state() {
    let mut world = world();
    let [first, second] =
        [0.0, 5.0].map(|x| world.spawn(probe().body(unit_at([x, 0.0])).with(0u8)).unwrap());
    play(&mut world, 1);
    type Change = fn(&mut ActorWorld, Address<Probe>);
    fn after(
        world: &mut ActorWorld,
        actor: Address<Probe>,
        script: fn(&mut Context<Probe>) -> Result,
    ) {
        run(world, actor, script);
        world.update().unwrap();
    }
    let changes: [Change; 8] = [
        |world, it| world.get_mut(it).unwrap().updates.push(1),
        |world, it| world.insert(it, 1u8).unwrap(),
        |world, it| world.insert(it, Public(1u8)).unwrap(),
        |world, it| world.send(it, Message::Number(1)),
        |world, it| after(world, it, |cx| cx.wake_after(9.0)),
        |world, it| after(world, it, |cx| cx.send_after(9.0, cx.me(), Message::Number(1))),
        |world, it| {
            after(world, it, |cx| cx.find_target(SearchDef::new(1.0, QueryFilter::default())))
        },
        |world, it| after(world, it, |cx| cx.set_target_velocity([1.0, 0.0])),
    ];
    let mut seen = std::collections::BTreeSet::from([world.state_hash().unwrap()]);
    for (index, change) in changes.into_iter().enumerate() {
        for actor in [first, second] {
            let mut changed = world.clone();
            change(&mut changed, actor);
            assert!(seen.insert(changed.state_hash().unwrap()), "change {index}");
        }
    }
    assert_ne!(world_at(60.0, 1).state_hash().unwrap(), world_at(60.0, 2).state_hash().unwrap());
}

#[test]
fn the_hash_does_not_depend_on_the_order_of_queries() {
    let mut world = world();
    let [first, _, _] = [1u8, 2, 3].map(|number| world.spawn(probe().with(number)).unwrap());
    let numbers =
        |world: &ActorWorld| world.entities().query::<&u8>().iter().copied().collect::<Vec<_>>();
    let (before, hash) = (numbers(&world), world.state_hash().unwrap());
    world.remove::<u8>(first);
    world.insert(first, 1u8).unwrap();
    assert_ne!(numbers(&world), before);
    assert_eq!(world.state_hash().unwrap(), hash);
}

/// In each tick it writes to itself twice, and fires a spark that lives for one tick.
#[derive(Clone, Serialize)]
struct Gun(u32);

#[derive(Clone, Serialize)]
struct Spark;

impl Actor for Gun {
    fn update(&mut self, cx: &mut Context<Self>) -> Result {
        cx.send(cx.me(), 1);
        cx.send_after(0.1, cx.me(), 1)?;
        cx.publish(self.0);
        let body =
            BodyDef::new(BodyType::Kinematic).position([3.0 * cx.me().entity().id() as f32, 0.0]);
        cx.spawn(ActorDef::new(Spark).body(body).shape(ShapeDef::default(), circle()).with(7u8));
        cx.wake_after(0.0)
    }
}

impl Receive for Gun {
    type Message = u32;

    fn receive(&mut self, count: u32, _: &mut Context<Self>) -> Result {
        self.0 += count;
        Ok(())
    }
}

impl Actor for Spark {
    fn update(&mut self, cx: &mut Context<Self>) -> Result {
        cx.despawn();
        Ok(())
    }
}

#[test]
fn once_warm_a_thousand_messages_and_spawns_allocate_no_more_than_one() {
    let allocations = [1, 1000].map(|guns| {
        let mut world = world();
        (0..guns).for_each(|_| _ = world.spawn(ActorDef::new(Gun(0))).unwrap());
        play(&mut world, 70);
        let allocations = allocation_counter::measure(|| world.update().unwrap()).count_total;
        assert_eq!(world.entities().len(), 2 * guns);
        assert!(world.entities().query::<&Gun>().iter().all(|gun| gun.0 == 70 + 65));
        allocations
    });
    // `hecs` allocates a table for each pass.
    assert_eq!(allocations, [3, 3]);
}

#[test]
fn spawning_for_a_long_time_takes_no_more_memory() {
    let mut world = world();
    (0..20).for_each(|_| _ = world.spawn(ActorDef::new(Gun(0))).unwrap());
    play(&mut world, 100);
    assert_eq!(allocation_counter::measure(|| play(&mut world, 500)).bytes_current, 0);
}
