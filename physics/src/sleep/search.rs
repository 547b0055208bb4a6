//! Finds the islands that have come to rest, and puts them to sleep.

use super::union_find::UnionFind;
use super::{Islands, TIME_TO_SLEEP, can_keep_touch};
use crate::contact::{ContactGraph, awake_index, island_of};
use crate::id::BodyId;
use crate::model::{Bodies, BodyFlags, EventBuffers, Model};
use crate::storage::NONE;

/// Seconds between two searches for islands. A busy crowd nearly always has a body at rest.
const SEARCH_INTERVAL: f32 = 0.1;

/// What the search has learnt of an island. It is kept at the island's root in the union-find.
#[derive(Clone, Copy, Debug, Default)]
struct IslandState {
    must_stay_awake: bool,
    /// A lone body with no contact or joint needs no stored island.
    has_constraints: bool,
    island: Option<u32>,
}

/// The awake bodies as a graph, whose nodes are numbered by [`awake_index`].
#[derive(Debug, Default)]
pub(super) struct Search {
    bodies: Vec<BodyId>,
    sets: UnionFind,
    states: Vec<IslandState>,
}

impl Search {
    fn run(&mut self, model: &Model, graph: &ContactGraph) {
        let (Model { bodies, joints, .. }, discs) = (model, &graph.broad_phase.discs);
        self.bodies.clear();
        self.bodies.extend(discs.grid.items().iter().map(|disc| disc.body));
        self.bodies.extend(&bodies.awake);
        self.sets.reset(self.bodies.len());
        self.states.clear();
        self.states.resize(self.bodies.len(), IslandState::default());

        let mut join = |[a, b]: [u32; 2]| {
            // A static body joins nothing, but its contact still needs an island to be kept in.
            let [a, b] = [if a == NONE { b } else { a }, if b == NONE { a } else { b }];
            self.sets.join(a, b);
            self.states[a as usize].has_constraints = true;
        };
        graph.for_each_touching(model, |touching| join(touching.awake_indices));
        for &joint in joints.awake() {
            join(joints.records[joint].bodies.map(|body| awake_index(body, model, discs)));
        }

        for (node, &body) in self.bodies.iter().enumerate() {
            let motion = &bodies.motion[body];
            let has_constraints = self.states[node].has_constraints;
            let state = &mut self.states[self.sets.root(node as u32) as usize];
            state.has_constraints |= has_constraints;
            state.must_stay_awake |=
                motion.rest_time < TIME_TO_SLEEP && !motion.is(BodyFlags::SLEEP_CANDIDATE);
        }
    }
}

impl Islands {
    /// Puts to sleep each island whose bodies have all rested, and lists them in `events`.
    /// `longest_rest` is the greatest rest time of an awake body.
    pub fn sleep_islands(
        &mut self,
        dt: f32,
        longest_rest: f32,
        model: &mut Model,
        graph: &mut ContactGraph,
        EventBuffers { fell_asleep, .. }: &mut EventBuffers,
    ) {
        self.creep.update(dt, longest_rest, model, graph);
        self.wait = crate::math::max(self.wait - dt, 0.0);
        let is_due =
            model.settings.enable_sleep && longest_rest >= TIME_TO_SLEEP && self.wait == 0.0;
        if !std::mem::take(&mut self.has_candidates) && !is_due {
            return;
        }
        self.wait = SEARCH_INTERVAL;
        self.search.run(model, graph);
        self.assign_islands(&mut model.bodies, fell_asleep);
        if fell_asleep.is_empty() {
            return;
        }
        self.sleeper_count += fell_asleep.len();
        self.move_constraints(model, graph);
        for &body in &*fell_asleep {
            model.bodies.stop(body);
            let motion = &mut model.bodies.motion[body];
            if motion.is(BodyFlags::DISC) {
                let (disc, radius) = graph.broad_phase.discs.get(motion);
                graph.broad_phase.discs.remove(motion);
                graph.broad_phase.discs.park(disc, radius, motion);
            } else {
                model.bodies.unlist_as_awake(body);
            }
        }
        graph.broad_phase.discs.grid.trim_rows();
    }

    /// Marks the bodies of each resting island as asleep, and lists them in their stored island.
    fn assign_islands(&mut self, bodies: &mut Bodies, fell_asleep: &mut Vec<BodyId>) {
        let Search { bodies: nodes, sets, states } = &mut *self.search;
        for (node, &body) in nodes.iter().enumerate() {
            let (motion, state) =
                (&mut bodies.motion[body], &mut states[sets.root(node as u32) as usize]);
            motion.flags.remove(BodyFlags::SLEEP_CANDIDATE);
            if state.must_stay_awake {
                continue;
            }
            motion.flags.remove(BodyFlags::AWAKE);
            fell_asleep.push(body);
            if state.has_constraints {
                motion.island = *state.island.get_or_insert_with(|| self.sleeping.reuse());
                self.sleeping[motion.island].bodies.push(body);
            }
        }
    }

    /// Moves the new sleepers' joints, contacts and pairs that await an end event to their islands.
    fn move_constraints(&mut self, model: &mut Model, graph: &mut ContactGraph) {
        let bodies = &model.bodies;
        model.joints.retain_awake(|id, joint| {
            let island = island_of(joint.bodies, bodies);
            island.inspect(|&island| self.sleeping[island].joints.push(id)).is_none()
        });

        graph.sleep(model, &mut self.sleeping, |island| &mut island.contacts);
        for island in self.search.states.iter().filter_map(|state| state.island) {
            graph.sort_asleep(&mut self.sleeping[island].contacts);
        }

        graph.touches.reported.retain(|&pair| {
            let island = island_of(pair.map(|shape| model.shapes.info[shape].body), &model.bodies)
                .filter(|&island| can_keep_touch(island, pair, model));
            island.inspect(|&island| self.sleeping[island].touches.push(pair)).is_none()
        });
    }
}
