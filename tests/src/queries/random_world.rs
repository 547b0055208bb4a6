//! Random worlds that keep shapes in every index, through steps and edits.

use physics::*;

use crate::shapes::random::{Random, SOLID_TYPES, TYPES};
use crate::support::*;

/// Half the width of the ground that the bodies start on.
const REACH: f32 = 20.0;

pub struct RandomWorld {
    pub world: World,
    pub random: Random,
    middle: Vec2,
}

/// Calls `check` on fresh, stepped and edited worlds, on both paths, near the origin and far from it.
pub fn for_each_state(mut check: impl FnMut(&mut RandomWorld)) {
    for (seed, disc_path) in (0..6).flat_map(|seed| PATHS.map(|path| (seed, path))) {
        let mut scene = RandomWorld {
            world: World::new(&weightless().enable_disc_path(disc_path)).unwrap(),
            random: Random::new(seed),
            middle: if seed % 3 == 2 { Vec2::new(-3000.0, 2000.0) } else { Vec2::ZERO },
        };
        check(&mut scene);
        (0..300).for_each(|_| scene.spawn());
        if seed % 2 == 1 {
            let edge = HalfPlane::from_points([-REACH, -REACH], [-2.0 * REACH, -0.5 * REACH]);
            let edge = edge.unwrap();
            scene.world.add(&fixed(scene.middle), &smooth(), edge);
        }
        check(&mut scene);
        for steps in [1, 45] {
            scene.world.run(steps);
            check(&mut scene);
            (0..60).for_each(|_| scene.edit());
            check(&mut scene);
        }
        scene.world.rebuild_static_tree();
        scene.world.run(1);
        assert!(scene.world.counters().sleeping_bodies > 0);
        assert_eq!(scene.world.counters().discs > 0, disc_path);
        check(&mut scene);
    }
}

impl RandomWorld {
    /// A point among the bodies, or a little outside them.
    pub fn point(&mut self) -> Vec2 {
        self.middle + self.random.vector(1.2 * REACH)
    }

    /// Short or long, and often along an axis.
    pub fn translation(&mut self) -> Vec2 {
        let reach = self.pick(&[0.0, 2.0, 15.0, 60.0, 60.0, 1e4]);
        self.random.vector(reach) * self.pick(&[Vec2::ONE, Vec2::ONE, Vec2::X, Vec2::Y])
    }

    pub fn probe(&mut self) -> (Geometry, Transform) {
        let shape_type = self.pick(&TYPES[..5]);
        (self.random.shape(shape_type), Transform::new(self.point(), self.random.angle()))
    }

    pub fn query_filter(&mut self) -> QueryFilter {
        QueryFilter::default()
            .category(self.pick(&[1, 2]))
            .mask(self.pick(&[u64::MAX, 1, 2, 1 << 33, 2 | 1 << 40]))
            .levels(self.pick(&[Levels::GROUND, Levels::GROUND, Levels::UPPER, Levels::ALL]))
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.range(0.0, choices.len() as f32) as usize % choices.len()]
    }

    /// The shapes that a query with this filter should see, in the order of their ids.
    pub fn visible(&self, filter: QueryFilter) -> impl Iterator<Item = ShapeRef<'_>> {
        self.world.shapes().filter(move |shape| {
            self.world.body(shape.body()).unwrap().is_enabled()
                && shape.filter().category & filter.mask != 0
                && shape.filter().mask & filter.category != 0
                && shape.levels().bits() & filter.levels.bits() != 0
        })
    }

    /// The two common categories keep to their own sides, as armies do.
    fn filter(&mut self, position: Vec2) -> Filter {
        let side = if position.x < self.middle.x { 1 } else { 2 };
        let category = self.pick(&[side, side, side, side, side, side, 1 << 33, 1 << 40]);
        Filter::default().category(category).mask(self.pick(&[u64::MAX, u64::MAX, !2]))
    }

    fn spawn(&mut self) {
        let position = self.middle + self.random.vector(REACH);
        let speed = self.pick(&[0.0, 0.0, 0.0, 0.0, 1.0, 40.0]);
        let (kind, shape_type) = (self.pick(&[0, 0, 0, 0, 1, 2]), self.pick(&SOLID_TYPES));
        let (body, geometry) = match kind {
            0 => (unit(position), circle(self.pick(&[0.1, 0.3, 0.3, 0.5, 0.5, 1.3])).into()),
            1 => (dynamic(position), self.random.shape(shape_type)),
            _ => (fixed(position), self.probe().0),
        };
        let body = body.angle(self.random.angle()).linear_velocity(self.random.vector(speed));
        let shape = smooth()
            .filter(self.filter(position))
            .levels(self.pick(&[Levels::GROUND, Levels::GROUND, Levels::UPPER, Levels::ALL]))
            .user_data(self.random.range(0.0, 1e6) as u64);
        self.world.add(&body, &shape, geometry);
    }

    fn edit(&mut self) {
        let shapes =
            self.world.shapes().filter(|it| !matches!(it.geometry(), Geometry::HalfPlane(_)));
        let ids: Vec<_> = shapes.map(|shape| (shape.body(), shape.id())).collect();
        let ((body, shape), point, elsewhere) = (self.pick(&ids), self.point(), self.point());
        let (filter, geometry) = (self.filter(elsewhere), self.probe().0);
        match self.pick(&[0, 1, 2, 3, 4, 5, 6, 7]) {
            0 => self.spawn(),
            1 => self.world.destroy_body(body).unwrap(),
            2 => self.world.body_mut(body).unwrap().set_transform(point, 1.0).unwrap(),
            3 => self.world.body_mut(body).unwrap().set_enabled(false),
            4 => self.world.body_mut(body).unwrap().set_type(BodyType::Kinematic).unwrap(),
            5 => self.world.shape_mut(shape).unwrap().set_filter(filter),
            6 => self.world.shape_mut(shape).unwrap().set_geometry(geometry).unwrap(),
            _ => _ = self.world.create_shape(body, &smooth(), geometry).unwrap(),
        }
    }
}
