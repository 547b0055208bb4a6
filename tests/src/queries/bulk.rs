//! Making and reading many bodies at once.

use physics::*;

use super::random_world::for_each_state;
use crate::support::*;

fn column() -> Vec<(BodyDef, ShapeDef, Geometry)> {
    let shapes = [circle(0.5).into(), block(1.0, 1.0).into()];
    (0..20).map(|n| (unit([0.1, n as f32]), smooth(), shapes[n % 2])).collect()
}

#[test]
fn bodies_made_at_once_are_like_those_made_one_by_one() -> Outcome {
    let mut together = World::new(&WorldDef::default())?;
    together.add_ground(&smooth());
    let mut singly = together.clone();
    let ids: Vec<_> = column().iter().map(|it| singly.add(&it.0, &it.1, it.2)).collect();
    assert_eq!(together.create_bodies(&column())?, ids);
    together.run(30);
    singly.run(30);
    assert_eq!(together.state_hash(), singly.state_hash());
    Ok(())
}

#[test]
fn one_bad_item_makes_no_bodies() -> Outcome {
    let bad_items = [
        ("position", (unit(Vec2::NAN), smooth(), circle(0.5).into())),
        ("density", (unit(Vec2::ZERO), smooth().density(-1.0), circle(0.5).into())),
        ("body_type", (unit(Vec2::ZERO), smooth(), HalfPlane::below(0.0)?.into())),
    ];
    for (name, item) in bad_items {
        let mut world = World::new(&weightless())?;
        let (mut items, before) = (column(), world.state_hash());
        items[17] = item;
        let message = world.create_bodies(&items).unwrap_err().to_string();
        assert!(message.contains(name) && message.contains("item 17"), "{message}");
        assert_eq!(world.state_hash(), before);
    }
    Ok(())
}

#[test]
fn poses_agree_with_the_views() {
    for_each_state(|scene| {
        let poses = scene.world.poses();
        let poses = poses.map(|it| (it.body, it.user_data, it.transform, it.linear_velocity));
        let views = scene.world.bodies();
        assert!(poses.eq(views.map(|it| (
            it.id(),
            it.user_data(),
            it.transform(),
            it.linear_velocity()
        ))));
    });
}
