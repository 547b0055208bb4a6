//! Updates and delayed messages.

use serde::Serialize;
use throng_actors::{Actor, ActorDef, Context, Result};

use crate::support::Message::Number;
use crate::support::*;

#[test]
fn an_actor_is_updated_once_and_then_only_when_it_asks() {
    for (hertz, seconds, ticks) in
        [(60.0, 0.5, 30), (15.0, 0.4, 6), (60.0, 2.0, 120), (144.0, 1.0, 144)]
    {
        let mut world = world_at(hertz, ());
        let probe = world.spawn(probe()).unwrap();
        play(&mut world, 3);
        assert_eq!(world.busy_count(), 0);
        run(&mut world, probe, move |cx| {
            cx.send_after(seconds, probe, Number(1))?;
            cx.wake_after(seconds)
        });
        play(&mut world, 1);
        assert_eq!(world.busy_count(), 1);
        play(&mut world, 300);
        let notes = notes(&world, probe);
        assert_eq!((notes.updates, notes.numbers), (vec![0, 3 + ticks], vec![(3 + ticks, 1)]));
        assert_eq!(world.physics().time_step(), 1.0 / hertz);
    }
}

#[test]
fn the_earliest_wake_wins_and_zero_from_a_message_means_this_tick() {
    let mut world = world();
    let probe = world.spawn(probe()).unwrap();
    play(&mut world, 1);
    for seconds in [1.0, 0.1, 0.2] {
        run(&mut world, probe, move |cx| cx.wake_after(seconds));
    }
    play(&mut world, 99);
    run(&mut world, probe, |cx| cx.wake_after(0.0));
    play(&mut world, 99);
    assert_eq!(notes(&world, probe).updates, [0, 7, 100]);
}

#[test]
fn delayed_messages_keep_their_order_and_outlive_their_sender() {
    let mut world = world();
    let [sender, recipient] = [(); 2].map(|()| world.spawn(probe()).unwrap());
    run(&mut world, sender, move |cx| {
        cx.despawn();
        (1..=40).try_for_each(|number| cx.send_after(1.0, recipient, Number(number)))?;
        cx.send_after(0.0, recipient, Number(0))
    });
    play(&mut world, 61);
    let expected = [(1, 0)].into_iter().chain((1..=40).map(|number| (60, number)));
    assert_eq!(notes(&world, recipient).numbers, expected.collect::<Vec<_>>());
}

#[derive(Clone, Serialize)]
struct Sentry(Vec<u64>);

impl Actor for Sentry {
    fn update(&mut self, cx: &mut Context<Self>) -> Result {
        self.0.push(cx.ticks());
        cx.wake_within(0.1)
    }
}

#[test]
fn periodic_actors_keep_their_period_and_share_the_ticks_evenly() {
    let mut world = world();
    for _ in 0..960 {
        world.spawn(ActorDef::new(Sentry(Vec::new()))).unwrap();
    }
    play(&mut world, 61);
    let mut turns = [0; 61];
    for Sentry(ticks) in &mut world.entities().query::<&Sentry>() {
        assert!(ticks[1..].windows(2).all(|pair| pair[1] - pair[0] == 6), "{ticks:?}");
        ticks.iter().for_each(|&tick| turns[tick as usize] += 1);
    }
    assert_eq!(turns[1..], [160; 60]);
}
