//! Round sensors on every unit of a battle, which are searched in groups.

use std::collections::BTreeSet;

use physics::*;

use crate::shapes::random::Random;
use crate::support::*;

struct Battle {
    world: World,
    units: Vec<BodyId>,
    random: Random,
    /// Where each sensor is centred on its body.
    eye: Vec2,
}

impl Battle {
    /// Two armies that are mixed in the middle, among walls. The outer units rest, and fall asleep.
    fn new(def: WorldDef, count: usize, eye: Vec2) -> Result<Self, Error> {
        let mut battle =
            Self { world: World::new(&def)?, units: Vec::new(), random: Random::new(4), eye };
        battle
            .world
            .set_hooks(Hooks::default().custom_filter(|a, b| (a.user_data + b.user_data) % 3 > 0));
        let reach = (count as f32).sqrt();
        for index in 0..count / 40 {
            let place = fixed(battle.random.vector(reach)).angle(battle.random.angle());
            battle.world.add(&place, &smooth().sensor_events(index % 2 == 0), block(12.0, 0.3));
        }
        (0..count).try_for_each(|_| battle.spawn(reach))?;
        Ok(battle)
    }

    fn one_in(&mut self, count: u8) -> bool {
        self.random.range(0.0, count.into()) < 1.0
    }

    fn spawn(&mut self, reach: f32) -> Outcome {
        let place = self.random.vector(reach);
        let team = u8::from(place.x + self.random.range(-5.0, 5.0) > 0.0);
        let speed = if place.length() > 0.8 * reach {
            0.0
        } else if self.one_in(8) {
            60.0
        } else {
            10.0
        };
        let body = unit(place).linear_velocity(self.random.vector(speed));
        let levels = if self.one_in(10) { Levels::UPPER } else { Levels::GROUND };
        let group = if self.one_in(10) { i32::from(team) * 2 - 1 } else { 0 };
        let shape = smooth()
            .sensor_events(!self.one_in(20))
            .levels(levels)
            .user_data(self.units.len() as u64);
        let solid = shape.clone().filter(Filter::default().category(2 << team).group(group));
        let radius = if self.one_in(5) { 0.2 } else { 0.5 };
        let geometry: Geometry =
            if self.one_in(15) { block(1.0, 0.6).into() } else { circle(radius).into() };
        let solid = solid.custom_filter(self.one_in(50));
        let body = self.world.add(&body, &solid, geometry);

        let mask = if self.one_in(8) { u64::MAX } else { 1 | 4 >> team };
        let sensor = shape.sensor(true).filter(Filter::default().mask(mask).group(group));
        let sight = if self.one_in(4) { 0.15 } else { self.random.range(2.0, 4.5) };
        let sensor = sensor.custom_filter(self.one_in(30));
        self.world.create_shape(body, &sensor, Circle::new(self.eye, sight)?)?;
        self.units.push(body);
        Ok(())
    }

    fn edit_and_step(&mut self, dt: f32) -> Outcome {
        for edit in 0..5 {
            let index = self.random.range(0.0, self.units.len() as f32 - 1.0) as usize;
            let (body, side) = (self.units[index], usize::from(self.one_in(2)));
            let shape = self.world.body(body)?.shapes().nth(side).unwrap().id();
            let (place, is_on) = (self.random.vector(10.0), self.one_in(2));
            match edit {
                0 => self.world.destroy_body(self.units.swap_remove(index))?,
                1 => self.spawn(15.0)?,
                2 => self.world.body_mut(body)?.set_transform(place, 0.0)?,
                3 => self.world.shape_mut(shape)?.enable_sensor_events(is_on),
                _ => self.world.shape_mut(shape)?.set_filter(Filter::default().category(4)),
            }
        }
        self.world.step(dt, 4)
    }

    fn events(&self) -> [&[SensorEvent]; 2] {
        [self.world.sensor_events().begin(), self.world.sensor_events().end()]
    }
}

fn sees(sensor: &ShapeRef, it: &ShapeRef) -> bool {
    let has_hook = sensor.is_custom_filter_enabled() || it.is_custom_filter_enabled();
    (sensor.are_sensor_events_enabled() && it.are_sensor_events_enabled())
        && sensor.body() != it.body()
        && sensor.filter().allows(&it.filter())
        && sensor.levels().intersects(it.levels())
        && !(has_hook && (sensor.user_data() + it.user_data()).is_multiple_of(3))
        && collide::overlap(&sensor.geometry(), sensor.transform(), &it.geometry(), it.transform())
}

#[test]
fn every_unit_sees_what_a_test_of_every_shape_finds() -> Outcome {
    for path in PATHS {
        let def = weightless().enable_disc_path(path).enable_continuous(false);
        let (mut battle, mut reported) = (Battle::new(def, 400, Vec2::ZERO)?, BTreeSet::new());
        for tick in 0..24 {
            battle.edit_and_step(0.05)?;
            let [begins, ends] =
                battle.events().map(|list| list.iter().map(|it| (it.sensor, it.visitor)));
            assert!(begins.clone().is_sorted() && ends.clone().is_sorted());
            assert!(ends.clone().all(|it| reported.remove(&it)));
            assert!(begins.clone().all(|it| reported.insert(it)));
            if tick % 4 == 3 {
                let (sensors, solids): (Vec<_>, Vec<_>) =
                    battle.world.shapes().partition(|it| it.is_sensor());
                let mut expected = BTreeSet::new();
                for sensor in &sensors {
                    let seen = solids.iter().filter(|it| sees(sensor, it)).map(|it| it.id());
                    assert!(sensor.sensor_overlaps().eq(seen));
                    expected.extend(sensor.sensor_overlaps().map(|it| (sensor.id(), it)));
                }
                assert_eq!(reported, expected);
                battle.world.validate()?;
            }
        }
        assert!(reported.len() > 500 && battle.world.counters().sleeping_bodies > 20);
    }
    Ok(())
}

#[test]
fn groups_see_the_crossings_that_single_sensors_do() -> Outcome {
    // A sensor that is off centre by any amount is searched by itself.
    let [grouped, single] = [0.0, 1e-20].map(|x| Battle::new(weightless(), 500, Vec2::new(x, 0.0)));
    let (mut grouped, mut single, mut crossings) = (grouped?, single?, 0);
    for _ in 0..80 {
        grouped.edit_and_step(1.0 / 15.0)?;
        single.edit_and_step(1.0 / 15.0)?;
        assert_eq!(grouped.events(), single.events());
        let shape = |id| grouped.world.shape(id).unwrap();
        let begins = grouped.events()[0].iter();
        crossings += begins.filter(|it| !sees(&shape(it.sensor), &shape(it.visitor))).count();
    }
    assert!(crossings > 20, "only {crossings} crossings");
    Ok(())
}

#[test]
fn sight_is_the_same_on_any_workers_and_after_a_restore() -> Outcome {
    let mut alone = Battle::new(weightless(), 2200, Vec2::ZERO)?;
    let mut shared = Battle::new(weightless().workers(4), 2200, Vec2::ZERO)?;
    shared.world.set_thread_pool(Some(pool(3)));
    for tick in 0..8 {
        alone.edit_and_step(1.0 / 15.0)?;
        shared.edit_and_step(1.0 / 15.0)?;
        assert_eq!(alone.events(), shared.events());
        match tick {
            1 => assert!(next_step_uses_threads(&shared.world)),
            3 => shared.world.restore(&alone.world.snapshot())?,
            5 => alone.world.clone_from(&shared.world),
            _ => {}
        }
        alone.world.set_workers(1)?;
    }
    assert_eq!(alone.world.state_hash(), shared.world.state_hash());
    Ok(())
}

#[test]
fn queries_find_the_sensors_of_a_battle_between_its_edits() -> Outcome {
    let mut battle = Battle::new(weightless(), 300, Vec2::ZERO)?;
    for _ in 0..10 {
        battle.edit_and_step(DT)?;
        battle.edit_and_step(0.0)?;
        let (point, way) = (battle.random.vector(15.0), battle.random.vector(20.0));
        let (world, filter) = (&battle.world, QueryFilter::default().category(!0).sensors(true));
        let seen = || world.shapes().filter(|it| it.levels() == Levels::GROUND);
        let found: Vec<_> = world.overlap_point(point, &filter)?.map(|it| it.id()).collect();
        assert_eq!(found.len(), seen().filter(|it| it.contains_point(point)).count());

        let (mut hits, mut nearest) = (Vec::new(), Vec::new());
        world.cast_ray_all(point, way, &filter, &mut hits)?;
        assert_eq!(hits.len(), seen().filter_map(|it| it.cast_ray(point, way).unwrap()).count());
        world.k_nearest(point, 3.0, usize::MAX, &filter, |_| true, &mut nearest)?;
        let within = seen().filter(|it| it.closest_point(point).distance(point) <= 3.0);
        assert_eq!(nearest.len(), within.count());
    }
    Ok(())
}
