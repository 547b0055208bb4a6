//! The table of worlds, and what each keeps beside its engine to behave as Box2D does.

mod access;
mod callbacks;
mod contacts;
mod events;
mod ids;
mod islands;
mod joints;
pub(crate) mod mass;
mod pre_solve;
mod records;
pub(crate) mod registry;
mod step;
mod touches;

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

pub(crate) use callbacks::Callbacks;
pub(crate) use contacts::{in_box2d_order, to_manifold};
pub(crate) use joints::{JointRecord, Motor, MotorGoal, Servo};
pub(crate) use records::{BodyRecord, ChainRecord, Form, Records, ShapeRecord};
pub(crate) use step::step;

use crate::types::b2WorldId;

/// A world of C's.
pub(crate) struct World {
    pub id: b2WorldId,
    pub engine: physics::World,
    pub records: Records,
    pub callbacks: Callbacks,
    /// Getters convert events on demand, and may be called from several threads.
    events: Mutex<events::Events>,
    /// Set once C has asked for contact data. The engine then lists its solved points.
    reads_contacts: AtomicBool,
    /// The memory of the copy that callbacks read during a step.
    spare_engine: Option<Box<physics::World>>,
}

impl World {
    pub fn new(id: b2WorldId, engine: physics::World) -> Self {
        Self {
            id,
            engine,
            records: Records::new(id.generation),
            callbacks: Callbacks::default(),
            events: Mutex::default(),
            reads_contacts: AtomicBool::new(false),
            spare_engine: None,
        }
    }

    /// Its place in the table of worlds.
    #[inline]
    pub fn index(&self) -> u16 {
        self.id.index1 - 1
    }
}
