//! The world: the public face of the engine.

mod body_mut;
mod body_view;
mod bulk;
mod chains;
mod contact_data;
mod continuous;
mod crowd;
mod draw;
mod edit;
mod explosion;
mod hooks;
mod invalid_bodies;
mod joints;
mod mover;
mod neighbors;
mod queries;
mod reborrow;
mod sensors;
mod settings;
mod shape_view;
mod snapshot;
mod stats;
mod steer;
mod step;
mod validate;
mod wind;
mod workers;

pub use body_view::{BodyMut, BodyRef, BodyView};
pub use bulk::BodyPose;
pub use chains::{ChainMut, ChainRef, ChainView};
pub use contact_data::{ContactData, ContactDataPoint};
pub use draw::{DebugDraw, DrawOptions, DrawRole};
pub use explosion::ExplosionDef;
pub use joints::{JointMut, JointRef, JointView};
pub use shape_view::{ShapeMut, ShapeRef, ShapeView};
pub use stats::{Counters, Profile};

use crate::avoidance::LocalAvoidance;
use crate::contact::ContactGraph;
use crate::continuous::Continuous;
use crate::error::Result;
use crate::id::{BodyId, ShapeId};
use crate::model::{BodyMove, ContactEvents, EventBuffers, Model, Settings, WorldDef};
use crate::query::TargetSearch;
use crate::sensor::Sensors;
use crate::sleep::Islands;
use crate::solver::Solver;
use crate::storage::Scratch;
use crate::tasks::Pool;

/// A simulation: bodies, their shapes, and the contacts between them.
///
/// Worlds share nothing, so any number run side by side. A clone has the same ids and, given the
/// same calls, the same future, bit for bit. For rollback use `clone_from`, which reuses memory.
///
/// | To | Use |
/// |---|---|
/// | Make and run it | [`new`](Self::new), [`step`](Self::step) |
/// | Fill it | [`create_body`](Self::create_body), [`create_shape`](Self::create_shape), [`create_chain`](Self::create_chain), [`create_joint`](Self::create_joint) |
/// | Read or change one thing | [`body`](Self::body), [`body_mut`](Self::body_mut), and so for shapes, chains and joints |
/// | Handle a crowd | [`create_bodies`](Self::create_bodies), [`poses`](Self::poses), [`steer`](Self::steer), [`set_push_rules`](Self::set_push_rules) |
/// | Learn what a step did | [`moved_bodies`](Self::moved_bodies), [`contact_events`](Self::contact_events), [`sensor_events`](Self::sensor_events), [`joint_events`](Self::joint_events), [`stopped_bodies`](Self::stopped_bodies) |
/// | Ask what is where | [`cast_ray_closest`](Self::cast_ray_closest), [`overlap_shape`](Self::overlap_shape), [`nearest`](Self::nearest), [`collide_mover`](Self::collide_mover) |
/// | Move a character | [`move_character`](Self::move_character) |
/// | Save and compare | [`snapshot`](Self::snapshot), [`restore`](Self::restore), [`state_hash`](Self::state_hash) |
/// | Look inside | [`draw`](Self::draw), [`counters`](Self::counters), [`profile`](Self::profile) |
#[doc(alias = "b2WorldId")]
pub struct World {
    model: Model,
    graph: ContactGraph,
    islands: Islands,
    sensors: Sensors,
    avoidance: LocalAvoidance,
    events: EventBuffers,
    /// The `dt` of the last step that was not zero.
    last_step: f32,
    /// The length of the last step's sub-steps, which the stored impulses belong to.
    last_sub_step: f32,
    /// The frequency that contacts had in the last step, unless it has been set since.
    last_contact_hertz: Option<f32>,
    /// Set between steps only if a hook has panicked.
    is_stepping: bool,
    profile: Profile,
    pool: Pool,
    page_hashes: snapshot::PageHashes,
    target_search: Scratch<TargetSearch>,
    solver: Scratch<Solver>,
    continuous: Scratch<Continuous>,
    steering_log: Scratch<steer::SteeringLog>,
}

impl World {
    /// Makes an empty world.
    ///
    /// # Errors
    /// A setting is out of range.
    #[doc(alias = "b2CreateWorld")]
    pub fn new(def: &WorldDef) -> Result<Self> {
        Ok(Self::of(Model::new(Settings::new(def)?)))
    }

    /// A world in which nothing of `model` has been placed yet.
    fn of(model: Model) -> Self {
        Self {
            model,
            graph: ContactGraph::default(),
            islands: Islands::default(),
            sensors: Sensors::default(),
            avoidance: LocalAvoidance::default(),
            events: EventBuffers::default(),
            last_step: 0.0,
            last_sub_step: 0.0,
            last_contact_hertz: None,
            is_stepping: false,
            profile: Profile::default(),
            pool: Pool::default(),
            page_hashes: snapshot::PageHashes::default(),
            target_search: Scratch::default(),
            solver: Scratch::default(),
            continuous: Scratch::default(),
            steering_log: Scratch::default(),
        }
    }

    /// A view for reading a body.
    ///
    /// # Errors
    /// The id is stale.
    #[inline]
    #[doc(alias = "b2Body_IsValid")]
    pub fn body(&self, id: BodyId) -> Result<BodyRef<'_>> {
        Ok(BodyView { id: self.model.bodies.check(id)?, world: self })
    }

    /// A view for reading and changing a body.
    ///
    /// # Errors
    /// The id is stale.
    #[inline]
    pub fn body_mut(&mut self, id: BodyId) -> Result<BodyMut<'_>> {
        Ok(BodyView { id: self.model.bodies.check(id)?, world: self })
    }

    /// A view for reading a shape.
    ///
    /// # Errors
    /// The id is stale.
    #[inline]
    #[doc(alias = "b2Shape_IsValid")]
    pub fn shape(&self, id: ShapeId) -> Result<ShapeRef<'_>> {
        Ok(ShapeView { id: self.model.shapes.check(id)?, world: self })
    }

    /// A view for reading and changing a shape.
    ///
    /// # Errors
    /// The id is stale.
    #[inline]
    pub fn shape_mut(&mut self, id: ShapeId) -> Result<ShapeMut<'_>> {
        Ok(ShapeView { id: self.model.shapes.check(id)?, world: self })
    }

    /// Every body, in the order of their ids.
    pub fn bodies(&self) -> impl Iterator<Item = BodyRef<'_>> {
        self.model.bodies.ids.keys().map(move |id| BodyView { id, world: self })
    }

    /// Every shape, in the order of their ids.
    pub fn shapes(&self) -> impl Iterator<Item = ShapeRef<'_>> {
        self.model.shapes.ids.keys().map(move |id| ShapeView { id, world: self })
    }

    /// The contact events of the last step, with those caused by the edits before it.
    #[doc(alias = "b2World_GetContactEvents")]
    pub fn contact_events(&self) -> ContactEvents<'_> {
        ContactEvents(&self.events)
    }

    /// The pairs that have had a begin event and no end event, apart from those that sleep. Each has
    /// the lesser id first, and either shape may be destroyed already. It is for the C library.
    #[doc(hidden)]
    pub fn pairs_awaiting_end(&self) -> impl Iterator<Item = [ShapeId; 2]> + use<'_> {
        self.graph.touches.reported.iter().copied()
    }

    /// The bodies that the last step may have moved: those awake, and those that it put to sleep.
    /// The others cost nothing here, so this is the way to keep sprites up to date.
    #[doc(alias = "b2World_GetBodyEvents")]
    pub fn moved_bodies(&self) -> impl Iterator<Item = BodyMove> {
        let bodies = &self.model.bodies;
        let discs = self.graph.broad_phase.discs.awake(bodies).map(|disc| disc.body);
        let awake = discs.chain(bodies.awake.iter().copied()).map(|body| (body, false));
        let still_asleep =
            |&&body: &&BodyId| bodies.ids.contains_key(body) && bodies.motion[body].is_asleep();
        let asleep = self.events.fell_asleep.iter().filter(still_asleep).map(|&body| (body, true));
        awake.chain(asleep).map(|(body, fell_asleep)| BodyMove {
            body,
            user_data: bodies.info[body].user_data,
            transform: bodies.transform(body),
            fell_asleep,
        })
    }
}

impl Clone for World {
    fn clone(&self) -> Self {
        let mut clone = Self::of(Model::new(self.model.settings.clone()));
        clone.clone_from(self);
        clone
    }

    /// Makes this world a copy of `source`, hooks and worker count included. It allocates only
    /// where `source` holds more than this world ever has.
    fn clone_from(&mut self, source: &Self) {
        if self.is_stepping {
            // The unfinished step has left its work in the scratch memory.
            *self = Self::of(Model::new(source.model.settings.clone()));
        }
        self.model.clone_from(&source.model);
        self.graph.clone_from(&source.graph);
        self.islands.clone_from(&source.islands);
        self.sensors.clone_from(&source.sensors);
        self.avoidance.clone_from(&source.avoidance);
        self.events.clone_from(&source.events);
        self.pool.clone_from(&source.pool);
        (self.last_step, self.last_sub_step) = (source.last_step, source.last_sub_step);
        self.last_contact_hertz = source.last_contact_hertz;
        self.is_stepping = source.is_stepping;
        self.profile = source.profile;
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World").field("counters", &self.counters()).finish_non_exhaustive()
    }
}
