//! A hash of a world's state, the same on every platform.
//!
//! It covers the values that a snapshot writes. Those that are kept by id are hashed column by column
//! and page by page, so a page that has not changed since the last call is not read again.

use std::sync::{Mutex, PoisonError};

use glam::Vec2;
use slotmap::Key;

use super::hasher::{Hasher, PageCache, hash_set};
use super::wire::Sink;
use super::{World, avoidance, cache, drives, groups, hooks_set, model};
use crate::id::BodyId;
use crate::model::{BodyFlags, Model, Motion, PoseData};
use crate::simd::prefetch_next_page;
use crate::storage::{Ids, page_range, slot};

/// The flags that follow from other state, or that say where a body is stored.
const DERIVED_FLAGS: BodyFlags = BodyFlags::DISC
    .union(BodyFlags::IN_GRID)
    .union(BodyFlags::ENTERING_GRID)
    .union(BodyFlags::DISC_FEATURES);

const MOTOR_FLAGS: BodyFlags = BodyFlags::DRIVEN.union(BodyFlags::HAS_GROUND_FRICTION);

/// The hashes of the pages as the last call found them.
#[derive(Debug, Default)]
pub(in crate::world) struct PageHashes(Mutex<Pages>);

#[derive(Debug, Default)]
struct Pages {
    /// The two parts of each table of ids.
    ids: [[PageCache<1>; 2]; 4],
    /// With the union of the page's flags.
    motions: PageCache<2, (u64, BodyFlags)>,
    poses: PageCache<2>,
    body_infos: PageCache<4>,
    /// Without and with their user data.
    shapes: [PageCache<3>; 2],
    leaves: PageCache<2>,
    chains: PageCache<2>,
    joints: PageCache<2>,
}

impl World {
    /// A hash of all that decides the world's future, the ids that it will issue included.
    ///
    /// Worlds that were given the same calls have the same hash, on any machine. Peers in lockstep
    /// compare it to notice that they have drifted apart. It leaves out names and user data, apart
    /// from that which an installed hook can read. It may differ between releases, and is no defence
    /// against a cheat.
    ///
    /// A world's first hash reads all of it. Later ones skip most of what has not changed, such as
    /// the map.
    #[doc(alias = "b2World_GetStateHash")]
    #[must_use]
    pub fn state_hash(&self) -> u64 {
        let mut pages = self.page_hashes.0.lock().unwrap_or_else(PoisonError::into_inner);
        Hasher::of(|out| {
            out.put(hooks_set(self.hooks()));
            model::write_settings(&self.model, out);
            out.put(pages.hash_ids(&self.model));
            out.put(pages.hash_bodies(&self.model));
            out.put(pages.hash_shapes(self));
            out.put(pages.hash_joints(&self.model));
            out.put(hash_groups(self));
            cache::write_common(self, out);
        })
    }
}

impl Pages {
    fn hash_ids(&mut self, model: &Model) -> [[u64; 2]; 4] {
        let tables = model::id_tables(model);
        [0, 1, 2, 3].map(|table| {
            [0, 1].map(|part| {
                let words = tables[table][part];
                self.ids[table][part].sum([words.revisions()], |page| {
                    let entries = page_range(page, words.len()).map(|at| [at as u32, words[at]]);
                    hash_set(entries, Sink::two_words)
                })
            })
        })
    }

    fn hash_bodies(&mut self, model: &Model) -> [u64; 4] {
        let (bodies, ids) = (&model.bodies, model.bodies.ids.revisions());
        let (mut motions, mut drives) = (0_u64, 0_u64);
        let columns = [ids, bodies.motion.revisions()];
        let pages = self.motions.values(columns, |page| hash_motions(page, model));
        for (page, (hash, flags)) in pages.enumerate() {
            motions = motions.wrapping_add(hash);
            // A drive's state depends on its target body too, so it is not cached.
            if flags.intersects(MOTOR_FLAGS) {
                drives = drives.wrapping_add(hash_drives(page, model));
            }
        }
        let poses = self.poses.sum([ids, bodies.poses.revisions()], |page| {
            hash_page(&bodies.ids, page, |out, body| write_pose(&bodies.poses[body], out))
        });
        let drive_infos = model.drives.info.revisions();
        let columns = [ids, bodies.info.revisions(), bodies.classes.revisions(), drive_infos];
        let infos = self.body_infos.sum(columns, |page| {
            hash_page(&bodies.ids, page, |out, body| {
                let info = &bodies.info[body];
                out.put([info.mass, info.rotational_inertia, info.safety_factor]);
                out.put(bodies.classes[body]);
                drives::write_definition(body, model, out);
            })
        });
        [motions, drives, poses, infos]
    }

    fn hash_shapes(&mut self, World { model, graph, .. }: &World) -> [u64; 4] {
        let (shapes, trees) = (&model.shapes, &graph.broad_phase.trees);
        let (ids, chains) = (shapes.ids.revisions(), &shapes.chains);
        let columns = [ids, shapes.info.revisions(), shapes.geometry.revisions()];
        let records = self.shapes[usize::from(model.hooks.see_shapes())].sum(columns, |page| {
            hash_page(&shapes.ids, page, |out, shape| {
                model::write_shape(shape, model, out);
                out.id(shapes.info[shape].body);
                out.put(shapes.after(shape, None).map(slot));
            })
        });
        let leaves = self.leaves.sum([ids, trees.leaf_revisions()], |page| {
            hash_page(&shapes.ids, page, |out, shape| out.put(trees.fat_bounds(shape).aabb))
        });
        let columns = [chains.ids.revisions(), chains.records.revisions()];
        let chains = self.chains.sum(columns, |page| {
            hash_page(&chains.ids, page, |out, id| model::write_chain(&chains.records[id], out))
        });
        [records, leaves, hash_set(trees.marked(), Sink::id), chains]
    }

    fn hash_joints(&mut self, Model { joints, .. }: &Model) -> u64 {
        self.joints.sum([joints.ids.revisions(), joints.records.revisions()], |page| {
            hash_page(&joints.ids, page, |out, joint| {
                model::write_joint(&joints.records[joint], out);
                out.two_words(joints.records[joint].body_indices);
            })
        })
    }
}

/// The hash of the records of a page's live ids.
#[inline(always)]
fn hash_page<K: Key>(ids: &Ids<K>, page: usize, mut write: impl FnMut(&mut Hasher, K)) -> u64 {
    hash_set(
        ids.in_page(page),
        #[inline(always)]
        |out, id| {
            out.id(id);
            write(out, id);
        },
    )
}

/// Also returns the union of the flags.
fn hash_motions(page: usize, Model { bodies, .. }: &Model) -> (u64, BodyFlags) {
    let mut all_flags = BodyFlags::empty();
    let hash = hash_set(bodies.ids.in_page(page), |out, body| {
        let motion = &bodies.motion[body];
        prefetch_next_page(motion);
        all_flags |= motion.flags;
        write_motion(body, motion, out);
    });
    (hash, all_flags)
}

fn hash_drives(page: usize, model: &Model) -> u64 {
    let bodies = model.bodies.ids.in_page(page);
    hash_set(bodies.filter(|&it| model.bodies.motion[it].is(MOTOR_FLAGS)), |out, body| {
        out.id(body);
        drives::write_state(body, model, out);
        avoidance::write_body(body, model, out);
    })
}

#[inline(always)]
fn write_motion(body: BodyId, motion: &Motion, out: &mut impl Sink) {
    let Motion {
        center,
        remainder,
        velocity,
        force,
        inverse_mass: _,
        linear_damping,
        gravity_scale,
        sleep_threshold,
        rest_time,
        flags,
        index: _,
        island: _,
    } = *motion;
    out.two_words([slot(body), flags.difference(DERIVED_FLAGS).bits()]);
    out.put([center, remainder, velocity, force]);
    out.put([Vec2::new(linear_damping, gravity_scale), Vec2::new(sleep_threshold, rest_time)]);
}

#[inline(always)]
fn write_pose(pose: &PoseData, out: &mut impl Sink) {
    prefetch_next_page(pose);
    let PoseData {
        transform,
        local_center,
        angular_velocity,
        torque,
        inverse_inertia: _,
        angular_damping,
        min_extent: _,
        max_extent: _,
        first_shape,
    } = *pose;
    out.put([transform.rotation.x_axis(), Vec2::new(angular_velocity, torque)]);
    out.two_words([angular_damping.to_bits(), first_shape.map_or(u32::MAX, slot)]);
    // Otherwise the origin is the centre, and a disc does not keep it up to date.
    if local_center != Vec2::ZERO {
        out.put([local_center, transform.position]);
    }
}

/// The awake group, and the set of sleeping islands.
fn hash_groups(world: &World) -> [u64; 2] {
    let destroyed = groups::destroyed_shapes(world);
    let awake = Hasher::of(|out| {
        groups::write_awake(world, &destroyed, out);
        cache::write_contacts(world, &world.graph.contacts.manifolds.active, out);
    });
    let asleep = hash_set(world.islands.iter(), |out, island| {
        groups::write_island(world, island, &destroyed, out);
        cache::write_contacts(world, &island.contacts.manifolds, out);
    });
    [awake, asleep]
}
