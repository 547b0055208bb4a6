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
        assert_eq!(world.busy_count(), usize::from(seconds <= 1.0));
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

#[test]
fn a_wake_that_a_message_asks_for_survives_an_update_in_the_same_tick() {
    let mut world = world();
    let probe = world.spawn(probe()).unwrap();
    run(&mut world, probe, |cx| cx.wake_after(1.0));
    play(&mut world, 100);
    run(&mut world, probe, |cx| cx.wake_after(0.5).and(cx.wake_after(0.0)));
    play(&mut world, 100);
    assert_eq!(notes(&world, probe).updates, [0, 60, 100, 130]);
}

#[test]
fn messages_that_arrive_in_one_tick_come_as_they_were_sent() {
    let mut world = world();
    let probe = world.spawn(probe()).unwrap();
    run(&mut world, probe, move |cx| cx.send_after(2.0 / 60.0, probe, Number(0)));
    play(&mut world, 1);
    run(&mut world, probe, move |cx| {
        cx.send_after(0.0, probe, Number(1))?;
        cx.send(probe, Number(2));
        Ok(())
    });
    play(&mut world, 2);
    assert_eq!(notes(&world, probe).numbers, [(2, 0), (2, 1), (2, 2)]);
}

#[test]
fn superseded_timers_do_not_pile_up() {
    for is_same_time in [false, true] {
        let mut world = world();
        let all = [(); 20].map(|()| world.spawn(probe()).unwrap());
        let sleeper = world.spawn(probe()).unwrap();
        run(&mut world, sleeper, |cx| cx.wake_after(10.0));
        let [early, late] = [100, 900].map(|ticks| {
            for _ in 0..ticks {
                for actor in all {
                    run(&mut world, actor, move |cx| {
                        let gone = if is_same_time { cx.ticks() as f32 / 60.0 } else { 0.0 };
                        cx.wake_after(0.0).and(cx.wake_after(3600.0 - gone))
                    });
                }
                play(&mut world, 1);
                all.into_iter().for_each(|it| world.get_mut(it).unwrap().updates.clear());
            }
            allocation_counter::measure(|| drop(world.clone())).bytes_total
        });
        // Two entries of 16 bytes for each actor, where every request would be 288 kB.
        assert!(late <= early + 1024, "{early} and then {late} bytes");
        assert_eq!((notes(&world, sleeper).updates, world.busy_count()), (vec![0, 600], 0));
    }
}
