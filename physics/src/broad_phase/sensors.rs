//! Where the sensors are. They have a tree of their own, so the search for contacts never meets one.

use crate::id::ShapeId;
use crate::math::Aabb;
use crate::model::{BodyFlags, Model};
use crate::spatial::{AabbTree, ProxyId};
use crate::storage::{Column, fieldwise_clone};

/// A moving sensor's box is padded by this share of its size. This tree is not searched for
/// pairs, so loose boxes cost little, and the sensors of a walking crowd seldom need an update.
const PADDING: f32 = 0.125;

#[derive(Clone, Copy, Debug)]
struct Leaf {
    fat: Aabb,
    proxy: ProxyId,
}

/// The sensors of enabled bodies.
#[derive(Debug, Default)]
pub(crate) struct SensorTree {
    pub tree: AabbTree<ShapeId>,
    leaves: Column<ShapeId, Option<Leaf>>,
}

fieldwise_clone!(SensorTree: tree, leaves);

impl SensorTree {
    pub fn insert(&mut self, sensor: ShapeId, model: &Model) {
        self.insert_padded(sensor, model.shape_aabb(sensor));
    }

    pub fn insert_padded(&mut self, sensor: ShapeId, fat: Aabb) {
        self.leaves.grow_to(sensor, None);
        self.leaves[sensor] = Some(Leaf { fat, proxy: self.tree.insert(fat, sensor) });
    }

    /// The padded box of a shape that is in the tree.
    pub fn fat_aabb(&self, shape: ShapeId) -> Option<Aabb> {
        self.leaves.get(shape)?.map(|leaf| leaf.fat)
    }

    /// Takes a shape out, if it is in the tree.
    pub fn remove(&mut self, shape: ShapeId) {
        if let Some(leaf) = self.leaves.get_mut(shape).and_then(Option::take) {
            self.tree.remove(leaf.proxy);
        }
    }

    /// Updates the leaves of those of `sensors` that have left their padding.
    pub fn follow_bodies(&mut self, sensors: impl Iterator<Item = ShapeId>, model: &Model) {
        for sensor in sensors {
            let Some(Some(leaf)) = self.leaves.get_mut(sensor) else { continue };
            if !model.bodies.motion[model.shapes.info[sensor].body].is(BodyFlags::AWAKE) {
                continue;
            }
            let aabb = model.shape_aabb(sensor);
            if !leaf.fat.contains(aabb) {
                leaf.fat = aabb.expanded(PADDING * aabb.size().max_element());
                self.tree.update(leaf.proxy, leaf.fat);
            }
        }
        self.tree.rebuild();
        self.tree.clear_moved();
    }
}
