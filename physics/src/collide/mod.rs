//! Collision detection between two shapes, as pure functions that need no world.
//!
//! [`manifold`] finds the contact points of any two shapes. The routines that it chooses from are
//! public too, and are named after their shapes. [`distance`] and [`overlap`] compare shapes at
//! rest; [`cast_shape`] and [`time_of_impact`] follow them as they move.
//!
//! ```
//! use physics::{Circle, Polygon, Tolerance, Transform, Vec2, collide};
//!
//! let unit = Circle::new([0.0, 0.0], 1.0)?.into();
//! let cargo = Polygon::make_square(0.5)?.into();
//! let [at_unit, at_cargo] = [[2.0, 5.0], [3.0, 5.0]].map(Transform::from_position);
//!
//! let manifold = collide::manifold(&unit, at_unit, &cargo, at_cargo, Tolerance::DEFAULT);
//! assert_eq!(manifold.normal, Vec2::X);
//! assert_eq!(manifold.points()[0].separation, -0.5);
//! # Ok::<(), physics::Error>(())
//! ```

mod box_box;
mod box_circle;
mod chain;
mod circle_circle;
mod circle_lanes;
mod clip;
mod contact_points;
mod convex_convex;
mod distance;
mod gjk;
mod half_plane;
mod local_circle;
mod polygon_circle;
mod segment_circle;
mod segment_distance;
mod shape_cast;
mod sweep;
mod table;
mod time_of_impact;
mod tolerance;

pub use box_box::boxes;
pub use box_circle::box_and_circle;
pub use chain::{chain_segment_and_capsule, chain_segment_and_circle, chain_segment_and_polygon};
pub use circle_circle::circles;
pub(crate) use circle_lanes::SurfaceOffsetLanes;
pub use contact_points::{Manifold, ManifoldPoint};
pub use convex_convex::{
    capsules, polygon_and_capsule, polygons, segment_and_capsule, segment_and_polygon,
};
pub(crate) use distance::SignedDistance;
pub use distance::{Distance, distance, overlap};
pub use half_plane::{
    half_plane_and_capsule, half_plane_and_circle, half_plane_and_polygon, half_plane_and_segment,
};
pub use polygon_circle::polygon_and_circle;
pub use segment_circle::{capsule_and_circle, segment_and_circle};
pub use segment_distance::{SegmentDistance, segment_distance};
pub(crate) use shape_cast::MIN_APPROACH_SINE;
pub use shape_cast::cast_shape;
pub use sweep::Sweep;
pub use table::{can_collide, manifold};
pub(crate) use time_of_impact::time_at_separation;
pub use time_of_impact::{Impact, time_of_impact};
pub use tolerance::Tolerance;
