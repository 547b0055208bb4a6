//! One contact between a disc and another shape.

use glam::Vec2;

use crate::contact::{Impulses, PointImpulse, sort_key};
use crate::id::{BodyId, ShapeId};
use crate::model::Model;
use crate::storage::NONE;

bitflags::bitflags! {
    /// What the search has learnt of a contact, so that later phases need not read its shapes.
    #[derive(Clone, Copy, Debug, Default)]
    pub(crate) struct DiscContactFlags: u8 {
        /// Either shape asks for begin and end events.
        const EVENTS = 1 << 0;
        /// The shape is static and has no restitution, rolling resistance or tangent speed, and the
        /// disc has mass. The pair solver then takes the contact, with the ground as its first
        /// disc.
        const WALL = 1 << 1;
        /// The disc is [pressed](crate::contact::ContactKind::for_each_pressed) into the shape.
        const PRESSED = 1 << 2;
        /// The shape is a circle that can move.
        const CIRCLE = 1 << 3;
    }
}

/// What a shape exerted on a disc in the last sub-step.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct DiscImpulses {
    /// In N·s.
    pub normal: f32,
    pub tangent: f32,
    /// In N·m·s.
    pub rolling: f32,
    /// While neither body may move the other, the change of velocity of the shape and of the disc.
    pub immovable: [f32; 2],
}

impl DiscImpulses {
    /// The impulses with the two shapes exchanged, if `is_swapped`. The normal and the tangent
    /// reverse too, so the impulses along them keep their signs.
    pub fn swapped_if(self, is_swapped: bool) -> Self {
        let Self { rolling, immovable: [a, b], .. } = self;
        if is_swapped { Self { rolling: 0.0 - rolling, immovable: [b, a], ..self } } else { self }
    }

    pub(super) fn numbers(self) -> [f32; 5] {
        [self.normal, self.tangent, self.rolling, self.immovable[0], self.immovable[1]]
    }
}

impl From<DiscImpulses> for Impulses {
    fn from(DiscImpulses { normal, tangent, rolling, immovable }: DiscImpulses) -> Self {
        let point = PointImpulse { normal, tangent, ..PointImpulse::default() };
        Self { points: [Some(point), None], rolling, immovable }
    }
}

impl From<Impulses> for DiscImpulses {
    /// A contact with a circle has one point.
    fn from(Impulses { points, rolling, immovable }: Impulses) -> Self {
        let PointImpulse { normal, tangent, .. } = points[0].unwrap_or_default();
        Self { normal, tangent, rolling, immovable }
    }
}

/// A contact between a disc and another shape, in one cache line. Only `shapes` and `impulses` are
/// valid after the step that found it.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct DiscContact {
    /// From the shape to the disc.
    pub normal: Vec2,
    pub separation: f32,
    pub impulses: DiscImpulses,
    /// The shape, and then the disc's circle.
    pub shapes: [ShapeId; 2],
    /// The shape's body.
    pub body: BodyId,
    /// The disc's index in the grid.
    pub disc: u32,
    pub flags: DiscContactFlags,
}

impl DiscContact {
    /// A contact that only carries impulses to a later step.
    pub fn saved(shapes: [ShapeId; 2], impulses: DiscImpulses) -> Self {
        Self {
            normal: Vec2::ZERO,
            separation: 0.0,
            impulses,
            shapes,
            body: BodyId::default(),
            disc: NONE,
            flags: DiscContactFlags::empty(),
        }
    }

    /// Whether both shapes still exist.
    #[inline]
    pub fn is_live(&self, model: &Model) -> bool {
        self.shapes.iter().all(|&shape| model.shapes.ids.contains_key(shape))
    }

    /// Orders contacts by shape, and then by disc.
    #[inline]
    pub(super) fn key(&self) -> u64 {
        sort_key(&self.shapes)
    }

    /// The impulses of `shapes`, from a list in the order of [`Self::key`].
    #[inline]
    pub(super) fn find(sorted: &[Self], shapes: [ShapeId; 2]) -> Option<DiscImpulses> {
        let found = &sorted[sorted.binary_search_by_key(&sort_key(&shapes), Self::key).ok()?];
        // The keys are also equal if a new shape has taken a destroyed one's slot.
        (found.shapes == shapes).then_some(found.impulses)
    }
}
