//! Where the sensors are. They have an index of their own, so the search for contacts never meets one.
//!
//! A *round* sensor is a circle about its body's origin, as a unit's sight is. Those are kept in
//! [arrays](round), and indexed all at once in each step. Other sensors, and round ones placed since the last step, are in a tree of
//! padded boxes.

mod round;

use crate::id::ShapeId;
use crate::math::Aabb;
use crate::model::{BodyFlags, Model};
use crate::spatial::{AabbTree, BandedAabb, ProxyId, SearchRegion, SweptBounds, Tags};
use crate::storage::{Column, fieldwise_clone};
pub(crate) use round::{RoundSensor, RoundSensors, SensorKind};

/// A moving sensor's box is padded by this share of its size. This tree is not searched for
/// pairs, so loose boxes cost little, and the sensors of walking bodies seldom need an update.
const PADDING: f32 = 0.125;

/// A sensor in the tree.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SensorLeaf {
    pub sensor: ShapeId,
    fat: Aabb,
    tags: Tags,
    proxy: ProxyId,
}

#[derive(Clone, Copy, Debug)]
enum Place {
    Nowhere,
    /// An index in `SensorIndex::leaves`.
    Leaf(u32),
    /// An index in `SensorIndex::round`.
    Round(u32),
}

/// The sensors of enabled bodies.
#[derive(Debug, Default)]
pub(crate) struct SensorIndex {
    pub round: RoundSensors,
    tree: AabbTree<ShapeId>,
    leaves: Vec<SensorLeaf>,
    places: Column<ShapeId, Place>,
}

fieldwise_clone!(SensorIndex: round, tree, leaves, places);

impl SensorIndex {
    pub fn len(&self) -> usize {
        self.leaves.len() + self.round.live_count()
    }

    pub fn leaves(&self) -> &[SensorLeaf] {
        &self.leaves
    }

    pub fn insert(&mut self, sensor: ShapeId, tags: Tags, model: &Model) {
        let fat = model.shape_aabb(sensor);
        let proxy = self.tree.insert_tagged(fat, sensor, tags);
        self.places.grow_to(sensor, Place::Nowhere);
        self.places[sensor] = Place::Leaf(self.leaves.len() as u32);
        self.leaves.push(SensorLeaf { sensor, fat, tags, proxy });
    }

    /// The box in which searches find a shape, if it is in the index.
    pub fn bounds_of(&self, shape: ShapeId) -> Option<Aabb> {
        match *self.places.get(shape)? {
            Place::Nowhere => None,
            Place::Leaf(index) => Some(self.leaves[index as usize].fat),
            Place::Round(index) => Some(self.round.circles().aabb(index as usize)),
        }
    }

    /// Takes a shape out, if it is in the index.
    pub fn remove(&mut self, shape: ShapeId) {
        match self.places.get(shape) {
            None | Some(Place::Nowhere) => return,
            Some(&Place::Round(index)) => self.round.remove(index as usize),
            Some(&Place::Leaf(index)) => {
                self.tree.remove(self.leaves.swap_remove(index as usize).proxy);
                if let Some(moved) = self.leaves.get(index as usize) {
                    self.places[moved.sensor] = Place::Leaf(index);
                }
            }
        }
        self.places[shape] = Place::Nowhere;
    }

    /// Moves the round sensors out of the tree, and updates the other leaves that have left their
    /// padding. The caller must then [update](RoundSensors::update) the round sensors.
    pub fn update_leaves(&mut self, model: &Model) {
        let mut kept = 0;
        for index in 0..self.leaves.len() {
            let mut leaf = self.leaves[index];
            if let Some(round) = self.round.try_insert(leaf.sensor, leaf.tags, model) {
                self.tree.remove(leaf.proxy);
                self.places[leaf.sensor] = Place::Round(round);
                continue;
            }
            if model.bodies.motion[model.shapes.info[leaf.sensor].body].is(BodyFlags::AWAKE) {
                let aabb = model.shape_aabb(leaf.sensor);
                if !leaf.fat.contains(aabb) {
                    leaf.fat = aabb.expanded(PADDING * aabb.size().max_element());
                    self.tree.update(leaf.proxy, leaf.fat);
                }
            }
            if kept < index {
                self.places[leaf.sensor] = Place::Leaf(kept as u32);
            }
            (self.leaves[kept], kept) = (leaf, kept + 1);
        }
        self.leaves.truncate(kept);
        if kept == 0 {
            // A rollback would otherwise copy the nodes that the round sensors have left vacant.
            self.tree.clone_from(&AabbTree::default());
        }
        self.tree.rebuild();
        self.tree.clear_moved();

        if self.round.sort_if_due(&model.bodies) {
            let places = &mut self.places;
            (0..)
                .zip(self.round.all())
                .for_each(|(index, it)| places[it.shape] = Place::Round(index));
        }
    }

    #[inline]
    pub(super) fn query(&self, region: BandedAabb, wanted: Tags) -> impl Iterator<Item = ShapeId> {
        let round = self.round.tree().query(region.aabb, wanted);
        let round = round.filter(move |&index| region.overlaps(self.round.circles().aabb(index)));
        self.tree
            .query_tagged(region, wanted)
            .chain(round.map(|index| self.round.all()[index].shape))
    }

    pub(super) fn cast(
        &self,
        swept: &SweptBounds,
        wanted: Tags,
        limit: &mut f32,
        visit: &mut dyn FnMut(ShapeId, &mut f32),
    ) {
        self.round.tree().cast(swept, wanted, limit, &mut |indices, _, limit| {
            for index in indices.iter().map(|&it| it as usize).filter(|&it| self.round.is_live(it))
            {
                visit(self.round.all()[index].shape, limit);
            }
        });
        self.tree.cast_tagged(swept, wanted, limit, |sensor, _, limit| visit(sensor, limit));
    }

    pub(super) fn search(
        &self,
        wanted: Tags,
        region: &mut SearchRegion<'_>,
        visit: &mut dyn FnMut(ShapeId, &mut SearchRegion<'_>),
    ) {
        self.round.tree().search(self.round.circles(), wanted, region, &mut |index, region| {
            visit(self.round.all()[index].shape, region);
        });
        self.tree.search(wanted, region, visit);
    }
}
