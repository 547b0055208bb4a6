//! Shapes in their local frames: construction, mass, bounds, and point and ray tests.

mod any;
mod capsule;
mod cast_control;
mod chain_segment;
mod circle;
mod convex;
mod half_plane;
mod hull;
pub(crate) mod limits;
mod mass;
mod polygon;
mod ray;
mod segment;

pub use any::{Geometry, ShapeType};
pub use capsule::Capsule;
pub use cast_control::CastControl;
pub use chain_segment::ChainSegment;
pub use circle::Circle;
pub use half_plane::HalfPlane;
pub use mass::MassData;
pub use polygon::Polygon;
pub use ray::CastHit;
pub use segment::Segment;

pub(crate) use any::CollisionForm;
pub(crate) use convex::{Convex, Extent, SurfaceOffset, greatest};
pub(crate) use hull::{drop_flat_corners, orient2d, weld_distance};
