//! Finds the islands that have come to rest, and puts them to sleep.

use super::{Islands, TIME_TO_SLEEP, can_keep_touch};
use crate::contact::{ContactGraph, awake_index, island_of};
use crate::id::BodyId;
use crate::model::{Bodies, BodyFlags, EventBuffers, Model, Motion};
use crate::storage::NONE;
use crate::storage::UnionFind;

/// Seconds between two searches for islands. A busy crowd nearly always has a body at rest.
const SEARCH_INTERVAL: f32 = 0.1;

/// What the search has learnt of an island. It is kept at the island's root in the union-find.
#[derive(Clone, Copy, Debug, Default)]
struct IslandState {
    must_stay_awake: bool,
    /// Whether it touches a resting body that the search has left out, and so may be larger.
    is_incomplete: bool,
    /// A lone body with no contact or joint needs no stored island.
    has_constraints: bool,
    island: Option<u32>,
}

/// Some or all of the awake bodies, as the nodes of a graph.
#[derive(Debug, Default)]
pub(super) struct Search {
    /// In the order of their [`awake_index`].
    bodies: Vec<BodyId>,
    /// The node of each awake index, or [`NONE`].
    nodes: Vec<u32>,
    sets: UnionFind,
    states: Vec<IslandState>,
}

impl Search {
    fn run_on_all(&mut self, model: &Model, graph: &ContactGraph) {
        self.bodies.clear();
        self.bodies.extend(graph.broad_phase.discs.grid.items().iter().map(|disc| disc.body));
        self.bodies.extend(&model.bodies.awake);
        self.nodes.clear();
        self.nodes.extend(0..self.bodies.len() as u32);
        self.run(model, graph);
    }

    /// Searches only among the bodies that have been told to sleep. Returns whether that has settled
    /// the fate of each.
    fn run_on_candidates(
        &mut self,
        candidates: &[BodyId],
        model: &Model,
        graph: &ContactGraph,
    ) -> bool {
        let index_of = |&body: &BodyId| awake_index(body, model, &graph.broad_phase.discs);
        self.bodies.clear();
        self.bodies.extend(candidates);
        self.bodies.sort_unstable_by_key(index_of);
        self.bodies.dedup();
        self.nodes.clear();
        self.nodes.resize(graph.broad_phase.discs.grid.len() + model.bodies.awake.len(), NONE);
        for (node, body) in (0..).zip(&self.bodies) {
            self.nodes[index_of(body) as usize] = node;
        }
        self.run(model, graph);
        (0..self.states.len() as u32).all(|node| {
            let state = self.states[self.sets.root(node) as usize];
            state.must_stay_awake || !state.is_incomplete
        })
    }

    fn run(&mut self, model: &Model, graph: &ContactGraph) {
        let (Model { bodies, joints, .. }, discs) = (model, &graph.broad_phase.discs);
        let Self { nodes, sets, states, .. } = self;
        sets.reset(self.bodies.len());
        states.clear();
        states.resize(self.bodies.len(), IslandState::default());

        let (nodes, discs_first) = (&nodes[..], discs.grid.items());
        let node_at = |index: u32| nodes.get(index as usize).copied().unwrap_or(NONE);
        let note_outsider = |state: &mut IslandState, index: usize| {
            let disc = discs_first.get(index).map(|disc| disc.body);
            let body = disc.unwrap_or_else(|| bodies.awake[index - discs_first.len()]);
            state.must_stay_awake |= must_stay_awake(&bodies.motion[body]);
            state.is_incomplete = true;
        };
        let mut join = |indices: [u32; 2]| {
            let [a, b] = indices.map(node_at);
            if let Some(state) = states.get_mut(a.min(b) as usize) {
                // A static body joins nothing, but its contact still needs an island to be kept in.
                state.has_constraints = true;
                let other = indices[usize::from(a < b)];
                if a.max(b) != NONE {
                    sets.join(a, b);
                } else if other != NONE {
                    note_outsider(state, other as usize);
                }
            }
        };
        graph.for_each_touching(model, |touching| join(touching.awake_indices));
        for &joint in joints.awake() {
            join(joints.records[joint].bodies.map(|body| awake_index(body, model, discs)));
        }

        for (node, &body) in self.bodies.iter().enumerate() {
            let own = states[node];
            let state = &mut states[sets.root(node as u32) as usize];
            state.has_constraints |= own.has_constraints;
            state.is_incomplete |= own.is_incomplete;
            state.must_stay_awake |= own.must_stay_awake | must_stay_awake(&bodies.motion[body]);
        }
    }
}

fn must_stay_awake(motion: &Motion) -> bool {
    motion.rest_time < TIME_TO_SLEEP && !motion.is(BodyFlags::SLEEP_CANDIDATE)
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
        self.sleepers.reset();
        self.creep.update(dt, longest_rest, model, graph);
        self.wait = crate::math::max(self.wait - dt, 0.0);
        let is_due =
            model.settings.enable_sleep && longest_rest >= TIME_TO_SLEEP && self.wait == 0.0;
        let bodies = &model.bodies;
        self.candidates.retain(|&body| {
            bodies.ids.contains_key(body) && bodies.motion[body].is(BodyFlags::SLEEP_CANDIDATE)
        });
        if self.candidates.is_empty() && !is_due {
            return;
        }
        if is_due || !self.search.run_on_candidates(&self.candidates, model, graph) {
            self.wait = SEARCH_INTERVAL;
            self.search.run_on_all(model, graph);
        }
        self.candidates.clear();
        self.assign_islands(&mut model.bodies, fell_asleep);
        if fell_asleep.is_empty() {
            return;
        }
        self.sleeper_count += fell_asleep.len();
        // A disc that touches nothing has no contact to put away or to drop.
        let is_lone_disc = |motion: &Motion| motion.is(BodyFlags::DISC) && motion.island == NONE;
        if !fell_asleep.iter().all(|&body| is_lone_disc(&model.bodies.motion[body])) {
            self.move_constraints(model, graph);
        }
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
        let Search { bodies: nodes, sets, states, .. } = &mut *self.search;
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
