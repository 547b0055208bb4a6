//! What the hash sees and what it leaves out, and addresses across a rollback.

use physics::{BodyDef, BodyType, ShapeDef};
use serde::Serialize;
use throng_actors::{Actor, ActorDef, ActorWorld, Error, Local, Public, State};

use crate::support::*;

#[derive(Clone, Serialize)]
struct Red;
impl Actor for Red {}

#[derive(Clone, Serialize)]
struct Blue;
impl Actor for Blue {}

#[derive(Clone, Serialize)]
struct Frozen;

#[derive(Clone, Serialize)]
struct Burning;

fn hash_with(component: impl State) -> u64 {
    let mut world = world();
    world.spawn(ActorDef::new(Red).with(component)).unwrap();
    hash(&world)
}

#[test]
fn pending_hits_differ_by_their_speed_even_once_the_shot_is_gone() {
    let [slow, fast] = [5.0, 9.0].map(|speed| {
        let (mut world, shape) = (world(), ShapeDef::default().hit_events(true));
        world.spawn(probe().body(BodyDef::default()).shape(shape.clone(), circle())).unwrap();
        let shot =
            BodyDef::new(BodyType::Dynamic).position([-1.0, 0.0]).linear_velocity([speed, 0.0]);
        let shot = world.spawn(ActorDef::new(Red).body(shot).shape(shape, circle())).unwrap();
        play(&mut world, 1);
        world.despawn(shot);
        world
    });
    assert_eq!(slow.physics().state_hash(), fast.physics().state_hash());
    assert_ne!(hash(&slow), hash(&fast));
}

#[test]
fn types_with_equal_contents_differ() {
    assert_ne!(hash_with(Public(Frozen)), hash_with(Public(Burning)));
    assert_ne!(hash_with(Public(Frozen)), hash_with(Frozen));
    assert_ne!(hash_with(1u8), hash_with(1u16));
    assert_ne!(hash_with([vec![1], vec![]]), hash_with([vec![], vec![1]]));

    // The first kind runs first, even if none of it is alive now.
    let [mut red, mut blue] = [world(), world()];
    let first = (red.spawn(ActorDef::new(Red)).unwrap(), blue.spawn(ActorDef::new(Blue)).unwrap());
    assert_ne!(hash(&red), hash(&blue));
    assert!(red.despawn(first.0) && blue.despawn(first.1));
    assert_ne!(hash(&red), hash(&blue));
}

#[test]
fn flattened_and_optional_fields_are_hashed() {
    #[derive(Clone, Serialize)]
    struct Stats {
        #[serde(skip_serializing_if = "Option::is_none")]
        health: Option<u32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        armour: Option<u32>,
    }
    #[derive(Clone, Serialize)]
    struct Unit {
        #[serde(flatten)]
        stats: Stats,
    }
    let [a, b] =
        [(Some(1), None), (None, Some(1))].map(|(health, armour)| Stats { health, armour });
    assert_ne!(hash_with(a.clone()), hash_with(b.clone()));
    assert_ne!(hash_with(Unit { stats: a }), hash_with(Unit { stats: b }));
}

#[test]
fn local_components_on_one_peer_change_neither_the_hash_nor_the_order_of_turns() {
    #[derive(Clone, Debug, PartialEq)]
    struct Selected;

    let mut here = world();
    let all = [(); 6].map(|()| here.spawn(probe().body(unit_at([0.0; 2]))).unwrap());
    let mut there = here.clone();
    [all[4], all[1]].into_iter().for_each(|it| here.insert(it, Local(Selected)).unwrap());
    here = here.clone();
    for world in [&mut here, &mut there] {
        for (number, sender) in (0..).zip(all) {
            run(world, sender, move |cx| {
                cx.send(all[0], Message::Number(number));
                cx.publish(number);
                cx.spawn(ActorDef::new(Blue));
                cx.set_target_velocity([number as f32, 0.0])
            });
        }
        world.despawn(all[4]);
    }
    for _ in 0..3 {
        [&mut here, &mut there].into_iter().for_each(|world| play(world, 1));
        assert_eq!(hash(&here), hash(&there));
    }
    assert_eq!(notes(&here, all[0]).numbers, [0, 1, 2, 3, 5].map(|number| (1, number)));
    assert_eq!(here.remove(all[1]), Some(Local(Selected)));
    assert_eq!(hash(&here), hash(&there));
}

#[test]
fn a_component_that_came_and_went_leaves_no_trace() {
    let mut here = world();
    let red = here.spawn(ActorDef::new(Red)).unwrap();
    let mut there = here.clone();
    here.insert(red, Frozen).unwrap();
    here.remove::<Frozen>(red).unwrap();
    for world in [&mut here, &mut there] {
        world.spawn(ActorDef::new(Blue)).unwrap();
    }
    assert_eq!(hash(&here), hash(&there));
}

#[test]
fn an_address_from_an_undone_future_names_no_actor_of_another_kind() {
    let mut world = world();
    let saved = world.clone();
    let red = world.spawn(ActorDef::new(Red).body(unit_at([0.0; 2]))).unwrap();
    world.clone_from(&saved);
    let blue = world.spawn(ActorDef::new(Blue).body(unit_at([0.0; 2])).with(1u8)).unwrap();
    assert_eq!(red.entity(), blue.entity());
    assert_eq!((world.body_of(red), world.address_of::<Blue>(red)), (None, None));
    assert!(matches!(world.insert(red, Frozen), Err(Error::NoSuchActor)));
    assert!(world.remove::<u8>(red).is_none() && !world.despawn(red) && world.get(blue).is_some());
}

#[test]
fn reserved_entities_change_no_address() {
    for is_flushed in [false, true] {
        let mut world = world();
        let [kept, dead, doomed] = [(); 3].map(|()| world.spawn(ActorDef::new(Red)).unwrap());
        world.despawn(dead);
        let untouched = world.clone();
        world.entities().reserve_entities(3).for_each(drop);
        let futures = [world.clone(), world, untouched].map(|mut world: ActorWorld| {
            if is_flushed {
                world.insert(kept, Frozen).unwrap();
                world.despawn(doomed);
            }
            let before = hash(&world);
            let born = [(); 4].map(|()| world.spawn(ActorDef::new(Red)).unwrap());
            assert!(!born.contains(&dead) && !born.contains(&doomed));
            (before, born, hash(&world), world.entities().len())
        });
        assert_eq!([futures[0], futures[1]], [futures[2]; 2]);
    }
}
