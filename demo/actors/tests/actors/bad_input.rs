//! Errors.

use physics::{BodyId, JointDef, MotorJoint, QueryFilter, ShapeDef, World, WorldDef};
use serde::{Serialize, Serializer};
use throng_actors::{Actor, ActorDef, ActorWorld, Context, Error, Result, SearchDef};

use crate::support::Message::Number;
use crate::support::*;

#[test]
fn a_failed_turn_or_command_is_reported_with_its_actor_and_stops_no_other() {
    type Script = fn(&mut Context<Probe>) -> Result;
    let nowhere = BodyId::default;
    let cases: [(bool, Script, &str); 9] = [
        (false, |cx| cx.set_target_velocity([1.0, 0.0]), "has no body"),
        (true, |cx| cx.set_target_velocity([f32::NAN, 0.0]), "velocity"),
        (true, |cx| cx.wake_after(-1.0), "seconds is -1"),
        (true, |cx| cx.wake_within(f32::NAN), "seconds is NaN"),
        (true, |cx| cx.send_after(f32::INFINITY, cx.me(), Number(0)), "seconds is inf"),
        (
            true,
            |cx| cx.find_target(SearchDef::new(f32::NAN, QueryFilter::default())),
            "range is NaN",
        ),
        (true, |cx| cx.move_to([1.0, 1.0], 1.0), "no navigator"),
        (
            true,
            |cx| {
                cx.join(JointDef::new(BodyId::default(), BodyId::default(), MotorJoint::default()))
            },
            "only its own",
        ),
        (true, |_| Err(Error::Game("out of arrows".into())), "out of arrows"),
    ];
    for (has_body, script, cause) in cases {
        let mut world = world();
        let culprit = if has_body { probe().body(unit_at([0.0; 2])) } else { probe() };
        let (culprit, other) = (world.spawn(culprit).unwrap(), world.spawn(probe()).unwrap());
        run(&mut world, culprit, script);
        run(&mut world, other, move |cx| {
            cx.send(other, Number(1));
            Ok(())
        });
        let error = world.tick().unwrap_err();
        assert!(matches!(error, Error::Actor { entity, .. } if entity == culprit.entity()));
        assert!(
            error.to_string().contains("Probe") && error.to_string().contains(cause),
            "{error}"
        );
        play(&mut world, 1);
        assert_eq!((notes(&world, other).numbers, world.body_of(nowhere())), (vec![(1, 1)], None));
    }
}

#[test]
fn a_refused_spawn_leaves_nothing_behind() {
    let (mut world, mut untouched) = (world(), world());
    let (good, bad) = (ShapeDef::default(), ShapeDef::default().density(-1.0));
    let body = || probe().body(unit_at([0.0; 2]));
    assert!(matches!(world.spawn(probe().shape(good.clone(), circle())), Err(Error::NoBody)));
    assert!(matches!(world.spawn(probe().body(unit_at([f32::NAN; 2]))), Err(Error::Physics(_))));
    let two_shapes = body().shape(good, circle()).shape(bad, circle());
    assert!(matches!(world.spawn(two_shapes), Err(Error::Physics(_))));
    assert!(matches!(world.spawn(body().with(Probe::default())), Err(Error::MixedRoles(_))));
    assert_eq!((world.entities().len(), world.physics().bodies().count()), (0, 0));
    assert_eq!(hash(&world), hash(&untouched));

    // No id has been used up, and `Probe` is still free to be a component.
    #[derive(Clone, Serialize)]
    struct Rock;
    impl Actor for Rock {}
    let [next, expected] = [&mut world, &mut untouched].map(|world| {
        let rock = ActorDef::new(Rock).body(unit_at([0.0; 2])).with(Probe::default());
        let rock = world.spawn(rock.shape(ShapeDef::default(), circle())).unwrap();
        (rock, world.body_of(rock), hash(world))
    });
    assert_eq!(next, expected);
}

#[test]
fn bad_settings_and_dead_actors_are_refused() {
    for rate in [0.0, -60.0, f32::NAN, 1e9] {
        let refused = ActorWorld::new(World::new(&WorldDef::default()).unwrap(), (), rate);
        assert!(matches!(refused, Err(Error::InvalidValue { name: "tick_rate", .. })));
    }
    let mut world = world();
    assert!(world.set_sub_steps(0).is_err() && world.set_sub_steps(8).is_ok());
    assert!(world.set_sub_steps(u32::MAX).unwrap_err().to_string().contains("is 4294967295,"));
    let dead = world.spawn(probe()).unwrap();
    world.despawn(dead);
    assert!(matches!(world.insert(dead, 1u8), Err(Error::NoSuchActor)));
}

#[test]
fn a_value_that_cannot_be_serialized_gives_no_hash() {
    #[derive(Clone)]
    struct Opaque;
    impl Serialize for Opaque {
        fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
            Err(serde::ser::Error::custom("no"))
        }
    }
    let error = world_at(60.0, Opaque).state_hash().unwrap_err();
    assert!(error.to_string().contains("Opaque"), "{error}");
}

#[test]
fn a_failed_update_keeps_its_commands_and_comes_again_and_every_failure_is_reported() {
    /// Fails in its first two updates, having asked for the next if it has a delay.
    #[derive(Clone, Serialize)]
    struct Flaky(Option<f32>, Vec<u64>);
    impl Actor<u32> for Flaky {
        fn update(&mut self, cx: &mut Context<Self, u32>) -> Result {
            self.1.push(cx.ticks());
            cx.edit_shared(|count| *count += 1);
            if self.1.len() > 2 {
                return Ok(());
            }
            self.0.map_or(Ok(()), |seconds| cx.wake_after(seconds))?;
            Err(Error::Game("jammed".into()))
        }
    }
    let mut world = world_at(60.0, 0);
    let all =
        [Some(0.1), None, None].map(|it| world.spawn(ActorDef::new(Flaky(it, vec![]))).unwrap());
    let error = world.tick().unwrap_err();
    assert!(error.to_string().starts_with("3 errors") && error.to_string().ends_with("jammed"));
    let Error::Several(errors) = error else { panic!("{error}") };
    for (error, actor) in errors.iter().zip(all) {
        assert!(matches!(error, Error::Actor { entity, .. } if *entity == actor.entity()));
    }
    (0..30).for_each(|_| _ = world.tick());
    assert_eq!(all.map(|it| world.get(it).unwrap().1.clone()), [[0, 6, 12], [0, 1, 2], [0, 1, 2]]);
    assert_eq!(*world.shared(), 9);
}
