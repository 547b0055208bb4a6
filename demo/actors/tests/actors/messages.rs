//! Messages, addresses and published state.

use serde::Serialize;
use throng_actors::{Actor, ActorDef, Context, Public, Result};

use crate::support::Message::Number;
use crate::support::*;

#[test]
fn messages_arrive_in_the_next_tick_by_sender_and_then_as_sent() {
    let mut world = world();
    let [first, recipient, last] = [(); 3].map(|()| world.spawn(probe()).unwrap());
    for (sender, base) in [(last, 20), (first, 10)] {
        run(&mut world, sender, move |cx| {
            (base..base + 2).for_each(|number| cx.send(recipient, Number(number)));
            Ok(())
        });
    }
    play(&mut world, 1);
    world.send(recipient, Number(30));
    play(&mut world, 2);
    assert_eq!(notes(&world, recipient).numbers, [10, 11, 20, 21, 30].map(|number| (1, number)));
}

#[test]
fn mail_to_the_dead_does_not_reach_the_actor_that_takes_their_slot() {
    let mut world = world();
    let [dead, sender] = [(); 2].map(|()| world.spawn(probe()).unwrap());
    run(&mut world, sender, move |cx| cx.send_after(0.1, dead, Number(1)));
    play(&mut world, 1);
    world.send(dead, Number(2));
    assert!(world.despawn(dead) && !world.despawn(dead));

    let heir = world.spawn(probe()).unwrap();
    assert_eq!(heir.entity().id(), dead.entity().id());
    world.send(dead, Number(3));
    world.send(heir, Number(4));
    play(&mut world, 10);
    assert_eq!(notes(&world, heir).numbers, [(1, 4)]);
    assert!(world.get(dead).is_none());
}

#[test]
fn an_actor_that_despawns_gets_no_more_turns_but_its_commands_hold() {
    let mut world = world();
    let [dying, witness] = [(); 2].map(|()| world.spawn(probe()).unwrap());
    for number in [1, 2] {
        run(&mut world, dying, move |cx| {
            cx.despawn();
            cx.send(witness, Number(number));
            cx.wake_after(1.0)
        });
    }
    play(&mut world, 2);
    assert_eq!(notes(&world, witness).numbers, [(1, 1)]);
    assert_eq!((world.entities().len(), world.busy_count()), (1, 0));
}

#[test]
fn what_is_published_is_read_from_the_next_tick_on_by_actors_of_the_same_kind() {
    let mut world = world();
    let early = world.spawn(probe()).unwrap();
    let author = world.spawn(probe().with(Public(1u32))).unwrap();
    let late = world.spawn(probe()).unwrap();
    run(&mut world, author, |cx| {
        cx.publish(2u32);
        Ok(())
    });
    for _ in 0..2 {
        for reader in [early, late] {
            run(&mut world, reader, move |cx| {
                assert!(cx.read::<Probe>(author).is_none() && cx.read::<u32>(early).is_none());
                cx.send(cx.me(), Number(*cx.read::<u32>(author).unwrap()));
                Ok(())
            });
        }
        play(&mut world, 1);
    }
    play(&mut world, 1);
    assert_eq!([early, late].map(|it| notes(&world, it).numbers), [[(1, 1), (2, 2)]; 2]);
}

#[derive(Clone, Serialize)]
struct Signer(char);

impl Actor<String> for Signer {
    fn update(&mut self, cx: &mut Context<Self, String>) -> Result {
        let (letter, seen) = (self.0, cx.shared().len());
        cx.edit_shared(move |text| text.extend([letter, char::from(b'0' + seen as u8)]));
        if letter == 'a' {
            cx.spawn(ActorDef::new(Self('c')));
        }
        Ok(())
    }
}

#[test]
fn shared_data_is_read_as_of_the_start_of_the_tick_and_edited_in_order() {
    let mut world = world_at(60.0, String::new());
    for letter in ['a', 'b'] {
        world.spawn(ActorDef::new(Signer(letter))).unwrap();
    }
    play(&mut world, 3);
    assert_eq!(world.shared(), "a0b0c4");
}

#[test]
fn an_address_is_given_only_for_a_living_actor_of_that_kind() {
    #[derive(Clone, Serialize)]
    struct Rock;
    impl Actor for Rock {}

    let mut world = world();
    let rock = world.spawn(ActorDef::new(Rock).body(unit_at([0.0; 2]))).unwrap();
    let body = world.body_of(rock).unwrap();
    assert_eq!(world.address_of::<Rock>(body), Some(rock));
    assert_eq!(world.address_of::<Probe>(body), None);
    assert_eq!(world.address_of::<Probe>(rock.entity()), None);
    world.despawn(body);
    assert_eq!((world.address_of::<Rock>(body), world.physics().bodies().count()), (None, 0));
}

#[test]
fn ordinary_components_come_and_go_beside_an_actor() {
    let mut world = world();
    let [plain, named] = [(); 2].map(|()| world.spawn(probe()).unwrap());
    world.insert(named, "Ada").unwrap();
    [plain, named].into_iter().for_each(|probe| world.send(probe, Number(7)));
    play(&mut world, 1);
    let mut query = world.entities().query::<(&Probe, &&str)>();
    let found: Vec<_> = query.iter().map(|(probe, &name)| (probe.numbers.clone(), name)).collect();
    drop(query);
    assert_eq!(found, [(vec![(0, 7)], "Ada")]);
    assert_eq!([plain, named].map(|it| world.remove::<&str>(it)), [None, Some("Ada")]);
    assert!(world.remove::<Probe>(named).is_none() && world.get(named).is_some());
}
