//! Small scenes that are not chaotic follow the same trajectory in Throng and in Box2D.
//!
//! Every body is compared after every tick. Run with `--nocapture` to see how near the engines are.

mod joints;
mod shapes;
mod stacks;

use physics::{Filter, Transform, Vec2};
use throng_benches::Engine;
use throng_scenes::{Body, BodyKind, Outline, Scene, Shape};

/// Three seconds.
const TICKS: u32 = 180;

/// How far apart two poses are, or may be.
#[derive(Clone, Copy, Debug, Default)]
struct Deviation {
    metres: f32,
    radians: f32,
}

/// The usual tolerance: both engines solve the same equations, and differ mostly by rounding.
const CLOSE: Deviation = Deviation { metres: 0.001, radians: 0.001 };
/// For constraints in series, which the engines solve in different orders, for bodies that roll
/// through many turns, and for two rounded corners: the contact slop, and its angle at 1 m.
const SLOP: Deviation = Deviation { metres: 0.005, radians: 0.005 };
/// The extra deviation allowed for the disc path and contact recycling. A recycled contact keeps its
/// anchors through a degree of rotation.
const FAST_PATHS: Deviation = Deviation { metres: 0.01, radians: 0.01 };

impl Deviation {
    fn between(a: Transform, b: Transform) -> Self {
        let difference = a.local_transform(b);
        Self { metres: difference.position.length(), radians: difference.rotation.angle().abs() }
    }

    /// The greater of each. A NaN is greatest.
    fn max(self, other: Self) -> Self {
        let greater = |a: f32, b: f32| std::cmp::max_by(a.abs(), b.abs(), f32::total_cmp);
        Self {
            metres: greater(self.metres, other.metres),
            radians: greater(self.radians, other.radians),
        }
    }

    fn plus(self, other: Self) -> Self {
        Self { metres: self.metres + other.metres, radians: self.radians + other.radians }
    }

    fn is_within(self, limit: Self) -> bool {
        self.metres <= limit.metres && self.radians <= limit.radians
    }
}

/// Every body's pose after every tick.
fn trajectory(engine: Engine, scene: &Scene) -> Vec<Transform> {
    let mut simulation = engine.load(scene, 1).unwrap();
    let poses = (0..TICKS).flat_map(|tick| {
        simulation.tick(scene, tick).unwrap();
        simulation.transforms().unwrap()
    });
    poses.collect()
}

fn max_deviation(a: &[Transform], b: impl IntoIterator<Item = Transform>) -> Deviation {
    a.iter()
        .zip(b)
        .map(|(&a, b)| Deviation::between(a, b))
        .fold(Deviation::default(), Deviation::max)
}

#[track_caller]
fn assert_agree(scene: &Scene, tolerance: Deviation) {
    assert_alike(scene, scene, tolerance);
}

/// Plays `ours` in Throng, with and without its fast paths (the disc path and contact recycling),
/// and `theirs` in Box2D.
///
/// Box2D plays without contact recycling, with which it can miss the first tick of a slow impact:
/// its bouncing ball then sinks 14 mm into the floor.
#[track_caller]
fn assert_alike(ours: &Scene, theirs: &Scene, tolerance: Deviation) {
    let expected = trajectory(Engine::Box2d, &without_recycling(theirs));
    let travel = max_deviation(&expected, theirs.bodies.iter().map(Body::transform).cycle());
    assert!(travel.metres > 0.1 || travel.radians > 0.1, "the scene hardly moves: {travel:?}");
    for (engine, scene, tolerance) in [
        (Engine::ThrongGeneral, &without_recycling(ours), tolerance),
        (Engine::Throng, ours, tolerance.plus(FAST_PATHS)),
    ] {
        let deviation = max_deviation(&expected, trajectory(engine, scene));
        println!("{}: {deviation:.5?}", engine.name());
        assert!(
            deviation.is_within(tolerance),
            "{engine:?} is {deviation:?} from Box2D, over {tolerance:?}"
        );
    }
}

fn without_recycling(scene: &Scene) -> Scene {
    let mut scene = scene.clone();
    scene.bodies.iter_mut().for_each(|body| body.recycle_contacts = false);
    scene
}

/// An empty scene under gravity, in which nothing sleeps.
fn with_gravity() -> Scene {
    let mut scene = Scene::default();
    (scene.gravity, scene.enable_sleep) = (10.0 * Vec2::NEG_Y, false);
    scene
}

/// Box2D only estimates the mass of a rounded polygon, so a separate core polygon carries it.
fn dynamic(position: impl Into<Vec2>, shape: Shape) -> Body {
    let Outline::RoundedPolygon { corners, .. } = shape.outline.clone() else {
        return Body::new(BodyKind::Dynamic, position, [shape]);
    };
    let core = Shape::polygon(corners).filter(Filter::default().mask(0));
    Body::new(BodyKind::Dynamic, position, [core, shape.density(0.0)])
}

fn fixed(shapes: impl IntoIterator<Item = Shape>) -> Body {
    Body::new(BodyKind::Static, Vec2::ZERO, shapes)
}

/// Its top is at y = 0.
fn slab() -> Shape {
    Shape::rectangle([0.0, -1.0], [40.0, 2.0])
}

/// Makes a test of each `name: expression`.
macro_rules! cases {
    ($($name:ident: $check:expr;)*) => {
        $(#[test]
        fn $name() {
            $check;
        })*
    };
}
use cases;
