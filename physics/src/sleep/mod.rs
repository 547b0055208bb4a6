//! Sleep. Bodies that touch or are joined form an island, which sleeps and wakes as one.
//!
//! Awake islands are not maintained, as a crowd's would change at every step. They are found when some
//! body has rested long enough, and only the sleeping ones are stored.

mod creep;
mod search;
mod sleepers;

use crate::contact::{ContactGraph, SavedContacts, ShapePair};
use crate::id::{BodyId, JointId, ShapeId};
use crate::model::{Bodies, BodyFlags, Model, Motion};
use crate::storage::{NONE, Scratch, Slab, fieldwise_clone};
use creep::CreepWatch;
pub(crate) use creep::Sample;
use sleepers::SleeperSearch;

/// Seconds for which every body of an island must have rested.
const TIME_TO_SLEEP: f32 = 0.5;

/// Sleeping bodies that touch, with the joints and contacts between them, which steps skip.
#[derive(Debug, Default)]
pub(crate) struct Island {
    pub bodies: Vec<BodyId>,
    pub joints: Vec<JointId>,
    pub contacts: SavedContacts,
    /// The pairs that have had a begin event and no end.
    pub touches: Vec<ShapePair>,
}

fieldwise_clone!(Island: bodies, joints, contacts, touches);

#[derive(Debug, Default)]
pub(crate) struct Islands {
    sleeping: Slab<Island>,
    /// How many bodies are asleep.
    sleeper_count: usize,
    /// The bodies that have been told to sleep since the last step, in any order. Some may be listed
    /// twice, or have since been woken or destroyed.
    candidates: Vec<BodyId>,
    /// While this is set, it collects the sleepers that are woken.
    pub woken: Option<Vec<BodyId>>,
    /// Seconds until islands may be looked for again.
    pub wait: f32,
    pub creep: CreepWatch,
    search: Scratch<search::Search>,
    sleepers: SleeperSearch,
}

impl Clone for Islands {
    fn clone(&self) -> Self {
        let mut clone = Self::default();
        clone.clone_from(self);
        clone
    }

    fn clone_from(&mut self, source: &Self) {
        let Self {
            sleeping,
            sleeper_count,
            candidates,
            wait,
            creep,
            woken: _,
            search: _,
            sleepers: _,
        } = source;
        self.sleepers.reset();
        self.candidates.clone_from(candidates);
        self.creep.clone_from(creep);
        self.sleeping.clone_keeping_spares(sleeping);
        (self.sleeper_count, self.wait) = (*sleeper_count, *wait);
    }
}

impl Islands {
    /// Wakes a body with its island, and restarts its rest timer. A body that cannot move stays as is.
    #[inline]
    pub fn wake(&mut self, body: BodyId, model: &mut Model, graph: &mut ContactGraph) {
        let motion = &mut model.bodies.motion[body];
        if motion.is_awake_to_user() {
            motion.rest_time = 0.0;
        } else if motion.is(BodyFlags::AWAKE) || motion.can_move() {
            self.wake_island(body, model, graph);
        }
    }

    /// Wakes the bodies in `graph.to_wake`, in an order that does not depend on how they were found.
    pub fn wake_listed(&mut self, model: &mut Model, graph: &mut ContactGraph) {
        graph.to_wake.sort_unstable_by(|a, b| b.cmp(a));
        while let Some(body) = graph.to_wake.pop() {
            self.wake(body, model, graph);
        }
    }

    pub fn wake_all(&mut self, model: &mut Model, graph: &mut ContactGraph) {
        graph.to_wake.extend(model.bodies.ids.keys());
        self.wake_listed(model, graph);
    }

    /// Wakes the sleepers that touch `shape`, or nearly do.
    pub fn wake_around(&mut self, shape: ShapeId, model: &mut Model, graph: &mut ContactGraph) {
        let body = model.shapes.info[shape].body;
        let sleeper_count = self.sleeper_count + self.candidates.len();
        if sleeper_count > 0 && model.bodies.motion[body].is(BodyFlags::ENABLED) {
            let ContactGraph { broad_phase, to_wake, .. } = graph;
            self.sleepers.find_near(shape, sleeper_count, model, broad_phase, to_wake);
            self.wake_listed(model, graph);
        }
    }

    /// Has an awake body fall asleep at the next step, unless its island then has a body that must
    /// stay awake.
    pub fn request_sleep(&mut self, body: BodyId, model: &mut Model) {
        let motion = &mut model.bodies.motion[body];
        if model.settings.enable_sleep
            && motion.flags.contains(BodyFlags::AWAKE | BodyFlags::CAN_SLEEP)
        {
            if !motion.is(BodyFlags::SLEEP_CANDIDATE) {
                motion.flags.insert(BodyFlags::SLEEP_CANDIDATE);
                self.candidates.push(body);
                self.sleepers.add(model.shapes.solids(model.bodies.poses[body].first_shape), model);
            }
            model.bodies.stop(body);
        }
    }

    /// Takes note of a solid shape that has been given to a body that is to fall asleep.
    pub fn add_to_candidate(&mut self, shape: ShapeId, model: &Model) {
        self.sleepers.add([shape], model);
    }

    /// The sleeping islands, in any order.
    pub fn iter(&self) -> impl Iterator<Item = &Island> {
        self.sleeping.as_slice().iter().filter(|island| !island.bodies.is_empty())
    }

    /// The sleeping islands, in the order of their first bodies' ids.
    pub fn in_order(&self, bodies: &Bodies) -> impl Iterator<Item = &Island> {
        bodies.ids.keys().filter_map(|body| {
            let index = bodies.motion[body].island;
            (index != NONE).then(|| &self.sleeping[index]).filter(|island| island.bodies[0] == body)
        })
    }

    /// The sleeping islands of a snapshot. A sleeper with no contact or joint is in none.
    pub fn restored(islands: Vec<Island>, bodies: &mut Bodies) -> Self {
        let mut sleeping = Slab::default();
        for island in islands {
            let index = sleeping.insert(island);
            sleeping[index].bodies.iter().for_each(|&body| bodies.motion[body].island = index);
        }
        let sleeper_count = bodies.ids.keys().filter(|&it| bodies.motion[it].is_asleep()).count();
        let is_candidate = |&body: &BodyId| bodies.motion[body].is(BodyFlags::SLEEP_CANDIDATE);
        let candidates = bodies.ids.keys().filter(is_candidate).collect();
        Self { sleeping, sleeper_count, candidates, ..Self::default() }
    }

    /// After a restore, moves the pairs that fail [`can_keep_touch`] back to the awake list.
    pub fn release_loose_touches(&mut self, model: &Model, graph: &mut ContactGraph) {
        let firsts: Vec<_> = self.in_order(&model.bodies).map(|it| it.bodies[0]).collect();
        for index in firsts.into_iter().map(|body| model.bodies.motion[body].island) {
            let must_be_awake = |pair: &mut ShapePair| !can_keep_touch(index, *pair, model);
            graph
                .touches
                .reported
                .extend(self.sleeping[index].touches.extract_if(.., must_be_awake));
        }
    }

    /// The contacts of a sleeping island.
    pub fn contacts(&self, island: u32) -> &SavedContacts {
        &self.sleeping[island].contacts
    }

    pub fn sleeper_count(&self) -> usize {
        self.sleeper_count
    }

    #[cold]
    fn wake_island(&mut self, body: BodyId, model: &mut Model, graph: &mut ContactGraph) {
        let motion = &mut model.bodies.motion[body];
        let index = motion.island;
        if let Some(woken) = &mut self.woken {
            match index {
                NONE => woken.push(body),
                _ => woken.extend(&self.sleeping[index].bodies),
            }
        }
        if motion.is(BodyFlags::SLEEP_CANDIDATE) {
            motion.flags.remove(BodyFlags::SLEEP_CANDIDATE);
            motion.rest_time = 0.0;
            return;
        }
        if index == NONE {
            self.sleeper_count -= 1;
            return wake_body(body, model, graph);
        }
        let island = &mut self.sleeping[index];
        self.sleeper_count -= island.bodies.len();
        for body in island.bodies.drain(..) {
            wake_body(body, model, graph);
        }
        island.joints.drain(..).for_each(|joint| model.joints.set_awake(joint, true));
        graph.wake(&mut island.contacts);
        graph.touches.reported.append(&mut island.touches);
        self.sleeping.remove(index);
    }
}

/// Whether `island` may store a pair that awaits its end event. It may only if destroying either
/// shape would wake it, as the event would otherwise be late. Destroying a static shape wakes only
/// what is near, and a body may have moved away from it in the step in which it fell asleep.
fn can_keep_touch(island: u32, pair: ShapePair, model: &Model) -> bool {
    let [a, b] = pair.map(|shape| &model.shapes.info[shape]);
    let motions = [a, b].map(|info| &model.bodies.motion[info.body]);
    let is_near = || {
        let reach = 2.0 * model.settings.speculative_distance();
        model.shape_bounds(pair[0]).expanded(reach).overlaps(model.shape_bounds(pair[1]))
    };
    let is_static = |it: &&Motion| it.is(BodyFlags::ENABLED) && !it.can_move();
    motions.iter().all(|it| it.island == island)
        || motions.iter().any(is_static) && a.may_touch(b) && is_near()
}

fn wake_body(body: BodyId, Model { bodies, shapes, .. }: &mut Model, graph: &mut ContactGraph) {
    let motion = &mut bodies.motion[body];
    motion.flags.insert(BodyFlags::AWAKE);
    (motion.island, motion.rest_time) = (NONE, 0.0);
    if motion.is(BodyFlags::DISC) {
        graph.broad_phase.discs.enter_grid(body, motion);
    } else {
        bodies.list_as_awake(body);
        // Its contacts that were not touching were dropped, and must be found again.
        graph.broad_phase.trees.mark(shapes, bodies.poses[body].first_shape);
    }
}
