//! Bounces of bodies that joints hold, against momentum and energy.

use std::f32::consts::PI;

use physics::*;

use crate::support::*;

/// The inertia of a [bar](add_bar) about the middle of its end.
const INERTIA_AT_END: f32 = 1.0 + (0.2 * 0.2 + 2.0 * 2.0) / 12.0;

/// A world, and a static body in it.
fn space() -> Result<(World, BodyId), Error> {
    let mut world = World::new(&weightless().enable_sleep(false).restitution_threshold(0.1))?;
    let frame = world.create_body(&BodyDef::default())?;
    Ok((world, frame))
}

/// An upright bar of 1 kg and 2 m.
fn add_bar(world: &mut World, def: &BodyDef) -> BodyId {
    world.add(def, &smooth().density(2.5), block(0.2, 2.0))
}

fn hinge(world: &mut World, [a, b]: [BodyId; 2], y: f32) -> Outcome {
    let def = JointDef::new(a, b, RevoluteJoint::default()).world_anchor([0.0, y]);
    world.create_joint(&def).map(drop)
}

/// A ball that comes from the left at a bar on the y axis.
#[derive(Clone, Copy, Debug)]
struct Shot {
    is_bullet: bool,
    mass: f32,
    height: f32,
    /// When in a step it arrives, from 0 to 1.
    phase: f32,
}

impl Shot {
    fn all() -> impl Iterator<Item = Self> {
        let balls = [false, true]
            .into_iter()
            .flat_map(|it| [0.004, 0.04, 0.2, 1.0, 5.0].map(|kg| (it, kg)));
        balls.flat_map(|(is_bullet, mass)| {
            [-0.9, -0.5, 0.0, 0.4, 0.7].into_iter().flat_map(move |height| {
                [0.0, 0.3, 0.7].map(|phase| Self { is_bullet, mass, height, phase })
            })
        })
    }

    /// A bullet is fast for its size, and yet spins no bar past its limit.
    fn speed(self) -> f32 {
        if self.is_bullet { 6.0 } else { 3.0 }
    }

    /// Fires it, and runs until two steps after its hit. Returns the ball and the energy before the hit.
    fn fire(self, world: &mut World, restitution: f32) -> (BodyId, f32) {
        let radius = if self.is_bullet { 0.05 } else { 0.3 };
        let at = [-0.2 - radius - self.speed() * DT * (1.0 + self.phase), self.height];
        let def = dynamic(at).linear_velocity([self.speed(), 0.0]).bullet(self.is_bullet);
        let shape = smooth().restitution(restitution).density(self.mass / (PI * radius * radius));
        let ball = world.add(&def, &shape, circle(radius));
        let energy = kinetic_energy(world);
        assert!((0..20).any(|_| {
            world.run(1);
            world.velocity(ball).x != self.speed()
        }));
        world.run(2);
        (ball, energy)
    }
}

#[test]
fn a_ball_bounces_off_a_door_as_off_the_mass_that_the_door_has_there() -> Outcome {
    for (shot, restitution) in Shot::all().flat_map(|it| [(it, 1.0), (it, 0.3)]) {
        let (mut world, frame) = space()?;
        let door = add_bar(&mut world, &dynamic([0.0, 0.0]));
        hinge(&mut world, [frame, door], 1.0)?;
        let (ball, _) = shot.fire(&mut world, restitution);
        let mass = INERTIA_AT_END / ((1.0 - shot.height) * (1.0 - shot.height));
        let expected = (shot.mass - restitution * mass) / (shot.mass + mass);
        let share = world.velocity(ball).x / shot.speed();
        assert!(
            (share - expected).abs() < 0.02,
            "{share}, not {expected}: {shot:?}, {restitution}"
        );
    }
    Ok(())
}

#[test]
fn an_elastic_bounce_keeps_its_energy_whatever_joint_holds_the_target() -> Outcome {
    for (kind, shot) in (0..5).flat_map(|kind| Shot::all().map(move |it| (kind, it))) {
        let (mut world, frame) = space()?;
        let count = [1, 1, 2, 2, 5][kind];
        let bars = (0..count).map(|it| add_bar(&mut world, &dynamic([0.0, 2.0 * it as f32])));
        let bars = Vec::from_iter(bars);
        let rod = JointDef::new(frame, bars[0], DistanceJoint::rod(5.0));
        let slider = JointDef::new(frame, bars[0], PrismaticJoint::default());
        let weld = JointDef::new(bars[count - 1], bars[0], WeldJoint::default());
        match kind {
            0 => _ = world.create_joint(&rod.world_anchors([3.0, 5.0], [0.0, 1.0]))?,
            1 => _ = world.create_joint(&slider.world_anchor([0.0, 1.0]))?,
            2 => _ = world.create_joint(&weld.world_anchor([0.0, 1.0]))?,
            _ => (1..count).try_for_each(|at| {
                hinge(&mut world, [bars[at], bars[at - 1]], 2.0 * at as f32 - 1.0)
            })?,
        }
        let (_, energy) = shot.fire(&mut world, 1.0);
        let share = kinetic_energy(&world) / energy;
        assert!((0.97..1.005).contains(&share), "{share} with joint {kind}: {shot:?}");
    }
    Ok(())
}

#[test]
fn a_door_that_swings_into_a_post_comes_back_by_its_restitution() -> Outcome {
    let posts = [0.5, 1.2, 1.8].into_iter().flat_map(|it| [(it, 1.0), (it, 0.3)]);
    for (distance, restitution) in posts {
        for (spin, phase) in
            [1.5, 4.0, 10.0].into_iter().flat_map(|it| (0..8).map(move |at| (it, at)))
        {
            let (mut world, frame) = space()?;
            let angle = -0.6 - spin * DT * phase as f32 / 8.0;
            let center = Rot::from_angle(angle) * Vec2::NEG_Y;
            let def = dynamic(center).angle(angle).angular_velocity(spin);
            let door = add_bar(&mut world, &def.linear_velocity(spin * center.perp()));
            hinge(&mut world, [frame, door], 0.0)?;
            world.add(&fixed([0.2, -distance]), &smooth().restitution(restitution), circle(0.1));
            assert!((0..40).any(|_| {
                world.run(1);
                world.body(door).unwrap().angular_velocity() < 0.0
            }));
            world.run(2);
            assert_near(world.body(door)?.angular_velocity() / spin, -restitution, 0.02);
        }
    }
    Ok(())
}

#[test]
fn a_door_that_its_limit_or_its_motor_holds_is_a_wall_to_a_ball() -> Outcome {
    let holds =
        [RevoluteJoint::default().limits(-1.0, 0.0), RevoluteJoint::default().motor(0.0, 1e5)];
    let shots = Shot::all().filter(|it| it.mass <= 1.0);
    for (shot, hold) in shots.flat_map(|shot| holds.map(|it| (shot, it))) {
        let (mut world, frame) = space()?;
        let door = add_bar(&mut world, &dynamic([0.0, 0.0]));
        world.create_joint(&JointDef::new(frame, door, hold).world_anchor([0.0, 1.0]))?;
        let (ball, _) = shot.fire(&mut world, 0.8);
        let share = world.velocity(ball).x / shot.speed();
        assert!((share + 0.8).abs() < 0.03, "{share}: {shot:?}, {hold:?}");
    }
    Ok(())
}

#[test]
fn hinged_bars_that_are_thrown_about_a_pen_gain_no_energy() -> Outcome {
    for (dt, seed) in [DT, 0.05].into_iter().flat_map(|dt| (0..40).map(move |it| (dt, it))) {
        let (mut world, mut rng) = (World::new(&weightless())?, fastrand::Rng::with_seed(seed));
        for side in [-5.5, 5.5] {
            world.add(&fixed([side, 0.0]), &elastic(), block(1.0, 12.0));
            world.add(&fixed([0.0, side]), &elastic(), block(12.0, 1.0));
        }
        let velocity = 15.0 * Rot::from_angle(6.3 * rng.f32()).x_axis();
        let bars = [-1.0, 0.0, 1.0].map(|y| {
            let def = dynamic([0.0, y]).linear_velocity(velocity).angular_velocity(rng.f32());
            world.add(&def, &elastic().density(0.5 + 5.0 * rng.f32()), block(0.25, 0.95))
        });
        hinge(&mut world, [bars[0], bars[1]], -0.5)?;
        hinge(&mut world, [bars[1], bars[2]], 0.5)?;
        let start = kinetic_energy(&world);
        for _ in 0..(10.0 / dt) as u32 {
            world.step(dt, 4)?;
            let share = kinetic_energy(&world) / start;
            assert!(share < 1.02, "{share} with seed {seed} at {dt}");
        }
    }
    Ok(())
}

#[test]
fn a_hinged_bar_that_is_struck_past_its_limit_on_spin_slows_down() -> Outcome {
    for (dt, excess) in [DT, 0.05].into_iter().flat_map(|dt| [1.2, 2.0, 4.0].map(|it| (dt, it))) {
        let ((mut world, frame), limit) = (space()?, 0.25 * PI / dt);
        let def = dynamic([0.0, 0.0]).linear_velocity([excess * limit, 0.0]);
        let bar = add_bar(&mut world, &def.angular_velocity(limit));
        hinge(&mut world, [frame, bar], 1.0)?;
        let start = kinetic_energy(&world);
        for _ in 0..100 {
            world.step(dt, 4)?;
            assert!(kinetic_energy(&world) <= start, "{excess} times the limit at {dt}");
        }
        assert_near(world.body(bar)?.world_point([0.0, 1.0]), [0.0, 1.0], 0.05);
    }
    Ok(())
}

#[test]
fn a_wheel_that_bounces_a_little_stays_on_its_axle() -> Outcome {
    for seed in 0..10 {
        let (mut world, mut rng) =
            (World::new(&WorldDef::default())?, fastrand::Rng::with_seed(seed));
        let road = world.create_body(&BodyDef::default())?;
        let bumps =
            (-5..100).map(|at| [2.0 * at as f32, if at < 5 { 0.0 } else { 0.12 * rng.f32() }]);
        for ends in Vec::from_iter(bumps).windows(2) {
            world.create_shape(road, &ShapeDef::default(), Segment::new(ends[0], ends[1])?)?;
        }
        let moving = |at: [f32; 2]| dynamic(at).linear_velocity([30.0, 0.0]);
        let car =
            world.add(&moving([0.0, 0.9]), &ShapeDef::default().density(3.0), block(3.0, 0.4));
        let mut wheels = Vec::new();
        for x in [-1.2, 1.2] {
            let def = moving([x, 0.4]).angular_velocity(-75.0);
            let wheel = world.add(&def, &ShapeDef::default().restitution(0.1), circle(0.4));
            let axle = JointDef::new(car, wheel, WheelJoint::default().spring(4.0, 0.7));
            world.create_joint(&axle.world_anchor([x, 0.4]).world_axis([0.0, 1.0]))?;
            wheels.push((wheel, x));
        }
        for _ in 0..300 {
            world.run(1);
            for &(wheel, x) in &wheels {
                assert_near(world.body(car)?.local_point(world.at(wheel)).x, x, 0.1);
            }
        }
    }
    Ok(())
}

#[test]
fn a_joint_reports_the_blow_of_a_bullet_that_passes_its_threshold() -> Outcome {
    for (threshold, sleeps) in [400.0, 600.0].into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let mut world = World::new(&weightless().enable_sleep(sleeps))?;
        let frame = world.create_body(&BodyDef::default())?;
        let bar = add_bar(&mut world, &dynamic([0.0, 0.0]));
        let weld = JointDef::new(frame, bar, WeldJoint::default()).world_anchor([0.0, 1.0]);
        world.create_joint(&weld.force_threshold(threshold))?;
        world.run(60);
        let def = dynamic([-1.0, 0.5]).linear_velocity([40.0, 0.0]).bullet(true);
        world.add(&def, &smooth().density(5.0 * UNIT_DENSITY), circle(0.05));
        let mut forces = Vec::new();
        for _ in 0..5 {
            world.run(1);
            forces.extend(world.joint_events().iter().map(|it| it.force));
        }
        // The weld stops 0.05 kg at 40 m/s in a sub-step of 1/240 s.
        assert_eq!(forces.len(), usize::from(threshold < 480.0));
        forces.into_iter().for_each(|force| assert_near(force, 480.0, 5.0));
    }
    Ok(())
}
