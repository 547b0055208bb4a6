//! What C can ask about a body, shape, chain or joint, and the engine does not keep.

use std::ffi::{CStr, CString};
use std::sync::Arc;

use physics::{BodyId, ChainId, Geometry, JointId, ShapeId};
use serde::{Deserialize, Serialize};

use super::JointRecord;
use super::ids::Table;
use super::touches::Touches;
use crate::error::Result;
use crate::types::*;

/// All of a world that is not in its engine, apart from callbacks and events.
///
/// Snapshots hold these types as they are laid out here, so a change needs a new format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Records {
    /// The generation of the first id in each slot.
    pub first_generation: u16,
    pub bodies: Table<BodyId, BodyRecord>,
    pub shapes: Table<ShapeId, ShapeRecord>,
    pub chains: Table<ChainId, ChainRecord>,
    pub joints: Table<JointId, JointRecord>,
    /// The bits of the ids of the joints that have a [`Servo`](super::Servo), oldest first. Some
    /// may be stale.
    pub servos: Vec<u64>,
    /// How many sub-steps the last step had.
    pub sub_steps: u32,
    pub touches: Touches,
    /// Set once a shape has asked for contact or hit events. The engine then lists its solved points,
    /// for the manifolds that a program reads when it gets one.
    pub lists_points: bool,
}

impl Records {
    pub fn new(world_generation: u16) -> Self {
        // Worlds that take the same slot in turn start their generations far apart, so that an id
        // that outlives its world is stale in the next. This is 2¹⁶ over the golden ratio.
        const STRIDE: u16 = 40_503;
        let first_generation = world_generation.wrapping_mul(STRIDE).wrapping_add(1);
        Self { first_generation, ..Self::default() }
    }

    /// Whether everything in `engine` has its record, and C can safely be given those.
    pub fn cover(&self, engine: &physics::World) -> bool {
        let is_known = |pair: &[ShapeId; 2]| pair.iter().all(|&it| self.shapes.has_slot(it));
        // C indexes a polygon's corners by its count.
        let is_sound = |shape: ShapeId| match &self.shapes[shape].form {
            Form::Polygon(polygon) => polygon.corners().is_ok(),
            _ => true,
        };
        engine.pairs_awaiting_end().all(|pair| is_known(&pair))
            && engine.bodies().all(|it| self.bodies.contains(it.id()))
            && engine.shapes().all(|it| self.shapes.contains(it.id()) && is_sound(it.id()))
            && engine.chains().all(|it| self.chains.contains(it.id()))
            && engine.joints().all(|it| self.joints.contains(it.id()))
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct BodyRecord {
    /// Shared, so that its address survives a copy of the records.
    name: Option<Arc<CString>>,
    /// What `b2Body_SetMassData` was given, until the mass is next taken from the shapes.
    pub given_mass: Option<b2MassData>,
    /// False unless it has had a shape that Box2D weighs otherwise than the engine does.
    pub may_weigh_differently: bool,
}

impl BodyRecord {
    const MAX_NAME_LEN: usize = 31;

    pub fn name(&self) -> &CStr {
        self.name.as_deref().map_or(c"", CString::as_c_str)
    }

    pub fn set_name(&mut self, name: Option<&CStr>) {
        let bytes = name.map(CStr::to_bytes).map(|it| &it[..it.len().min(Self::MAX_NAME_LEN)]);
        self.name = bytes.and_then(|it| CString::new(it).ok()).map(Arc::new);
    }
}

/// The engine's own user data for a shape is its [`Form::rank`]. The caller's is kept here, as the
/// engine hashes user data that hooks can see, and pointers differ between peers.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct ShapeRecord {
    pub form: Form,
    pub user_data: u64,
    /// As it was given. The engine has no colour, and holds the numbers to its ranges.
    pub material: b2SurfaceMaterial,
}

/// A shape's geometry, bit for bit as it was given.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Form {
    Circle(b2Circle),
    Capsule(b2Capsule),
    Polygon(Arc<b2Polygon>),
    Segment(b2Segment),
    ChainSegment(b2ChainSegment),
}

impl Default for Form {
    fn default() -> Self {
        Self::Circle(b2Circle::default())
    }
}

impl Form {
    /// Sensors touch nothing, so their rank only tells them apart.
    pub const SENSOR_RANK: u64 = 5;

    pub fn shape_type(&self) -> b2ShapeType {
        match self {
            Self::Circle(_) => b2_circleShape,
            Self::Capsule(_) => b2_capsuleShape,
            Self::Polygon(_) => b2_polygonShape,
            Self::Segment(_) => b2_segmentShape,
            Self::ChainSegment(_) => b2_chainSegmentShape,
        }
    }

    /// How far the surface lies outside the shape's points.
    pub fn radius(&self) -> f32 {
        match self {
            Self::Circle(it) => it.radius,
            Self::Capsule(it) => it.radius,
            Self::Polygon(it) => it.radius,
            Self::Segment(_) | Self::ChainSegment(_) => 0.0,
        }
    }

    /// Of two shapes that touch, Box2D calls that of the higher rank A.
    pub fn rank(&self, is_sensor: bool) -> u64 {
        match self {
            _ if is_sensor => Self::SENSOR_RANK,
            Self::Circle(_) => 0,
            Self::Capsule(_) => 1,
            Self::Polygon(_) => 2,
            Self::Segment(_) => 3,
            Self::ChainSegment(_) => 4,
        }
    }
}

impl ToGeometry for Form {
    fn to_geometry(&self) -> Result<Geometry> {
        match self {
            Self::Circle(it) => it.to_geometry(),
            Self::Capsule(it) => it.to_geometry(),
            Self::Polygon(it) => it.to_geometry(),
            Self::Segment(it) => it.to_geometry(),
            Self::ChainSegment(it) => it.to_geometry(),
        }
    }
}

/// A chain's getters give its first material, which on an open chain belongs to no segment.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct ChainRecord {
    pub material: b2SurfaceMaterial,
}
