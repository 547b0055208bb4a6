//! Finds the islands that have come to rest, and puts them to sleep.

use super::union_find::UnionFind;
use super::{Islands, can_keep_touch};
use crate::contact::{ContactGraph, PairImpulse, ordered};
use crate::id::BodyId;
use crate::model::{Bodies, BodyFlags, EventBuffers, Model};
use crate::storage::NONE;

/// Seconds for which every body of an island must have rested.
const TIME_TO_SLEEP: f32 = 0.5;

/// Seconds between two searches for islands. A busy crowd nearly always has a body at rest.
const SEARCH_INTERVAL: f32 = 0.1;

/// What is known of an island, kept at its root.
#[derive(Clone, Copy, Debug, Default)]
struct Verdict {
    is_restless: bool,
    /// A lone body with no contact or joint needs no record.
    has_links: bool,
    island: Option<u32>,
}

/// The awake bodies as a graph: the discs in grid order, then the others.
#[derive(Debug, Default)]
pub(super) struct Search {
    bodies: Vec<BodyId>,
    sets: UnionFind,
    verdicts: Vec<Verdict>,
}

impl Search {
    fn run(&mut self, Model { bodies, joints, .. }: &Model, graph: &ContactGraph) {
        self.bodies.clear();
        self.bodies.extend(graph.discs.grid.items().iter().map(|disc| disc.body));
        self.bodies.extend(&bodies.awake);
        self.sets.reset(self.bodies.len());
        self.verdicts.clear();
        self.verdicts.resize(self.bodies.len(), Verdict::default());

        let first_other = graph.discs.grid.len() as u32;
        let node = |body: BodyId| {
            let motion = &bodies.motion[body];
            let offset = if motion.is(BodyFlags::DISC) { 0 } else { first_other };
            motion.is(BodyFlags::AWAKE).then(|| offset + motion.index)
        };
        let touching = graph.contacts.touching().map(|(_, contact)| contact.bodies);
        let joined = joints.awake().iter().map(|&joint| joints.records[joint].bodies);
        let others = touching.chain(joined).filter_map(|pair| {
            let [a, b] = pair.map(node);
            Some([a.or(b)?, b.or(a)?])
        });
        for [a, b] in graph.disc_pairs.iter().map(|(places, _)| places).chain(others) {
            self.sets.join(a, b);
            self.verdicts[a as usize].has_links = true;
        }

        for (node, &body) in self.bodies.iter().enumerate() {
            let motion = &bodies.motion[body];
            let has_links = self.verdicts[node].has_links;
            let verdict = &mut self.verdicts[self.sets.root(node as u32) as usize];
            verdict.has_links |= has_links;
            verdict.is_restless |=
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
        self.wait = crate::math::max(self.wait - dt, 0.0);
        let is_due =
            model.settings.enable_sleep && longest_rest >= TIME_TO_SLEEP && self.wait == 0.0;
        if !std::mem::take(&mut self.any_drowsy) && !is_due {
            return;
        }
        self.wait = SEARCH_INTERVAL;
        self.search.run(model, graph);
        self.assign_islands(&mut model.bodies, fell_asleep);
        if fell_asleep.is_empty() {
            return;
        }
        self.sleeper_count += fell_asleep.len();
        self.file_links(model, graph);
        for &body in &*fell_asleep {
            model.bodies.stop(body);
            let motion = &mut model.bodies.motion[body];
            if motion.is(BodyFlags::DISC) {
                let (disc, radius) = graph.discs.get(motion);
                graph.discs.remove(motion);
                graph.discs.park(disc, radius, motion);
            } else {
                model.bodies.unlist_as_awake(body);
            }
        }
        graph.discs.grid.trim_rows();
    }

    fn assign_islands(&mut self, bodies: &mut Bodies, fell_asleep: &mut Vec<BodyId>) {
        let Search { bodies: nodes, sets, verdicts } = &mut *self.search;
        for (node, &body) in nodes.iter().enumerate() {
            let (motion, verdict) =
                (&mut bodies.motion[body], &mut verdicts[sets.root(node as u32) as usize]);
            motion.flags.remove(BodyFlags::SLEEP_CANDIDATE);
            if verdict.is_restless {
                continue;
            }
            motion.flags.remove(BodyFlags::AWAKE);
            fell_asleep.push(body);
            if verdict.has_links {
                motion.island = *verdict.island.get_or_insert_with(|| self.sleeping.reuse());
                self.sleeping[motion.island].bodies.push(body);
            }
        }
    }

    /// Moves what the new sleepers share out of the way of later steps.
    fn file_links(&mut self, model: &mut Model, graph: &mut ContactGraph) {
        let bodies = &model.bodies;
        let island_of = |pair: [BodyId; 2]| {
            pair.into_iter().map(|body| bodies.motion[body].island).find(|&island| island != NONE)
        };

        model.joints.retain_awake(|id, joint| {
            island_of(joint.bodies)
                .inspect(|&island| self.sleeping[island].joints.push(id))
                .is_none()
        });

        let pairs = graph.disc_pairs.iter();
        for (places, impulse) in pairs.filter(|(_, impulse)| *impulse != PairImpulse::default()) {
            let [a, b] = places.map(|place| graph.discs.grid.items()[place as usize].body);
            if let Some(island) = island_of([a, b]) {
                self.sleeping[island].impulses.push((ordered(a, b), impulse));
            }
        }
        for island in self.search.verdicts.iter().filter_map(|verdict| verdict.island) {
            self.sleeping[island].impulses.sort_unstable_by_key(|entry| entry.0);
        }

        let mut active = std::mem::take(&mut graph.contacts.active);
        active.retain(|&index| {
            let contact = &graph.contacts.records[index];
            if contact.bodies.iter().any(|&body| bodies.motion[body].is(BodyFlags::AWAKE)) {
                return true;
            }
            match island_of(contact.bodies).filter(|_| contact.is_touching()) {
                Some(island) => self.sleeping[island].contacts.push(index),
                None => graph.contacts.destroy(index),
            }
            false
        });
        graph.contacts.active = active;

        graph.touches.reported.retain(|&pair| {
            let island = island_of(pair.map(|shape| model.shapes.info[shape].body))
                .filter(|&island| can_keep_touch(island, pair, model));
            island.inspect(|&island| self.sleeping[island].touches.push(pair)).is_none()
        });
    }
}
