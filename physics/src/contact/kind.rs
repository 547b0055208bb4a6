//! The interface that every kind of contact has, and the list of the kinds.

use glam::Vec2;

use super::{SavedContacts, ShapePair};
use crate::broad_phase::{BroadPhase, Discs};
use crate::error::Result;
use crate::id::BodyId;
use crate::model::{BodyFlags, Model};
use crate::storage::NONE;
use crate::tasks::Workers;

/// A store for the contacts of one class of pairs of shapes.
///
/// Kinds differ in how they find their contacts and lay them out for the solver. Events, sleep,
/// snapshots, contact data and drawing are written once, against this trait.
pub(crate) trait ContactKind {
    /// A contact outside the step: in a sleeping island, or on its way to or from a snapshot.
    type Saved: Copy;

    /// Picks this kind's list out of `lists`.
    fn list_in(lists: &mut SavedContacts) -> &mut Vec<Self::Saved>;

    /// How many contacts have an awake body.
    fn awake_count(&self) -> usize;

    /// Appends the awake contacts that touch and have a shape that asks for begin and end events. It is
    /// called only within a step, after the update.
    fn list_with_events(&self, workers: &Workers, context: Context<'_>, found: &mut Vec<ShapePair>);

    /// Visits the awake contacts that touch. It is called only within a step, after the update.
    fn for_each_touching(&self, context: Context<'_>, visit: impl FnMut(Touching));

    /// Visits the bodies that this step found [pressed](super::PRESSED_DEPTH) into a static one, some
    /// more than once.
    fn for_each_pressed(&self, _context: Context<'_>, _visit: impl FnMut(BodyId)) {}

    /// Visits each point and normal of the awake contacts, for drawing.
    fn for_each_point(&self, context: Context<'_>, visit: impl FnMut(Vec2, Vec2));

    /// What two live shapes exerted on each other, if the last step found them touching and they are
    /// of this kind. `asleep` is this kind's list in their island.
    fn impulses(
        &self,
        shapes: ShapePair,
        asleep: &[Self::Saved],
        context: Context<'_>,
    ) -> Option<Impulses>;

    /// Takes the contacts whose bodies have just fallen asleep out of the step. Those worth keeping
    /// go to `keep`, which returns whether an island stored them.
    fn sleep(&mut self, context: Context<'_>, keep: impl FnMut([BodyId; 2], Self::Saved) -> bool);

    /// Puts an island's list in the order that [`Self::impulses`] needs.
    fn sort(&self, _asleep: &mut [Self::Saved]) {}

    /// Brings an island's contacts back into the step.
    fn wake(&mut self, asleep: &[Self::Saved]);

    /// The awake contacts between shapes that still exist, for a snapshot or a hash.
    fn save(&self, context: Context<'_>) -> impl Iterator<Item = Self::Saved>;

    /// Undoes [`Self::save`], once every body is in the spatial index.
    fn restore(&mut self, awake: &[Self::Saved], context: Context<'_>);

    /// Zeroes the impulses that may have overflowed with a body that is [`BodyFlags::INVALID`].
    fn forget_invalid_impulses(&mut self, model: &Model);

    /// Checks a contact that sleeps in `island`. For an awake contact, `island` is [`NONE`].
    fn validate(&self, contact: &Self::Saved, island: u32, model: &Model) -> Result<()>;
}

/// One value for each kind of contact.
#[derive(Debug, Default)]
pub(crate) struct PerKind<M, S, P> {
    pub manifolds: M,
    pub disc_shapes: S,
    pub disc_pairs: P,
}

impl<M: Clone, S: Clone, P: Clone> Clone for PerKind<M, S, P> {
    fn clone(&self) -> Self {
        Self {
            manifolds: self.manifolds.clone(),
            disc_shapes: self.disc_shapes.clone(),
            disc_pairs: self.disc_pairs.clone(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        for_each_kind!(copy in &mut *self, original in source => copy.clone_from(original));
    }
}

/// Runs an expression once for each kind, with each name bound to that kind's part of a [`PerKind`].
/// It is a macro because a closure cannot be generic.
macro_rules! for_each_kind {
    ($($name:ident in $parts:expr),+ => $body:expr) => {{
        for_each_kind!(@one manifolds, $($name = $parts),+ => $body);
        for_each_kind!(@one disc_shapes, $($name = $parts),+ => $body);
        for_each_kind!(@one disc_pairs, $($name = $parts),+ => $body);
    }};
    (@one $kind:ident, $($name:ident = $parts:expr),+ => $body:expr) => {{
        $(let $crate::contact::PerKind { $kind: $name, .. } = $parts;)+
        $body
    }};
}
pub(crate) use for_each_kind;

/// The read-only parts of the world that contacts are computed from.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub model: &'a Model,
    pub broad_phase: &'a BroadPhase,
}

/// Two shapes that touch in this step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touching {
    pub shapes: ShapePair,
    /// Each body's [`awake_index`], in any order.
    pub awake_indices: [u32; 2],
}

/// Numbers the awake bodies within a step: the discs in the grid's order, then the others. A body that
/// is not awake gets [`NONE`].
#[inline(always)]
pub(crate) fn awake_index(body: BodyId, model: &Model, discs: &Discs) -> u32 {
    let motion = &model.bodies.motion[body];
    let first = if motion.is(BodyFlags::DISC) { 0 } else { discs.grid.len() as u32 };
    if motion.is(BodyFlags::AWAKE) { first + motion.index } else { NONE }
}

/// What a contact exerted in the last sub-step on the shape with the greater id, before a push rule
/// scaled it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Impulses {
    pub points: [Option<PointImpulse>; 2],
    /// In N·m·s.
    pub rolling: f32,
    /// While neither body may move the other, the change of velocity that each got, in m/s.
    pub immovable: [f32; 2],
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PointImpulse {
    /// Where it acted, and the gap there. They only serve to tell two points apart, so a contact that
    /// never has two leaves them at zero.
    pub point: Vec2,
    pub separation: f32,
    /// In N·s.
    pub normal: f32,
    pub tangent: f32,
}
