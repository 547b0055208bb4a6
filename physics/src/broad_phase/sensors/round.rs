//! The round sensors, in arrays that a step reads straight through.
//!
//! The arrays are sorted by kind and then along a Hilbert curve. Units keep their neighbours for many
//! steps, so the sort is repeated only when the time lost to disorder would have paid for it. New sensors
//! wait at the end until then, and removed ones leave gaps.

use glam::Vec2;

use crate::geometry::Geometry;
use crate::id::{BodyId, ShapeId};
use crate::math::{Aabb, max};
use crate::model::{Bodies, Filter, Levels, Model, ShapeFlags};
use crate::spatial::{CircleSlices, CurveSorter, Lattice, PackedTree, Tags};
use crate::storage::{Lookup, Scratch, Slab, Versioned, fieldwise_clone};
use crate::tasks::Workers;

/// Kinds share layers beyond this many. One more holds the unsorted sensors.
const LAYER_COUNT: u32 = 255;

/// The sort is repeated when more than one sensor in this many is new or has been removed.
const SENSORS_PER_EDIT: usize = 8;

/// It is also repeated when the leaves' relative growth, summed over the steps, comes to this.
const MAX_DISORDER: f32 = 0.5;

/// What sensors must share to be tested against one list of visitors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SensorKind {
    pub filter: Filter,
    pub levels: Levels,
    pub has_events: bool,
    pub has_custom_filter: bool,
    /// The float exponent of the radius, so that their sizes are within a factor of two.
    size: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RoundSensor {
    pub shape: ShapeId,
    pub body: BodyId,
    /// For [`RoundSensors::kind`].
    pub kind: u32,
}

/// What changes only when sensors are added, removed or sorted.
#[derive(Debug, Default)]
struct Members {
    sensors: Vec<RoundSensor>,
    /// NaN for a removed sensor.
    radii: Vec<f32>,
    tags: Vec<Tags>,
    removed_count: usize,
    /// The length of each layer at the last sort, and then the number of sensors added since.
    layer_lens: Vec<usize>,
    /// Each kind in use, and how many sensors have it.
    kinds: Slab<(SensorKind, u32)>,
    kind_numbers: Lookup<SensorKind, u32>,
}

fieldwise_clone!(Members: sensors, radii, tags, removed_count, layer_lens, kinds, kind_numbers);

#[derive(Debug, Default)]
struct SortBuffers {
    sorter: CurveSorter,
    order: Vec<u32>,
    unsorted: Vec<(RoundSensor, f32, Tags)>,
}

/// Round sensors, where they were at the end of the last step.
#[derive(Debug, Default)]
pub(crate) struct RoundSensors {
    members: Versioned<Members>,
    x: Vec<f32>,
    y: Vec<f32>,
    tree: PackedTree,
    /// The tree's [leaf sizes](PackedTree::leaf_sizes) after the last sort, once they are known.
    sorted_sizes: Option<f32>,
    disorder: f32,
    buffers: Scratch<SortBuffers>,
}

fieldwise_clone!(RoundSensors: members, x, y, tree, sorted_sizes, disorder, buffers);

impl RoundSensors {
    /// The sensors by index, removed ones included.
    #[inline]
    pub fn all(&self) -> &[RoundSensor] {
        &self.members.sensors
    }

    pub fn live_count(&self) -> usize {
        self.all().len() - self.members.removed_count
    }

    #[inline]
    pub fn is_live(&self, index: usize) -> bool {
        !self.members.radii[index].is_nan()
    }

    pub fn kind(&self, number: u32) -> &SensorKind {
        &self.members.kinds[number].0
    }

    #[inline]
    pub fn circles(&self) -> CircleSlices<'_> {
        CircleSlices { x: &self.x, y: &self.y, radius: &self.members.radii }
    }

    #[inline]
    pub(super) fn tree(&self) -> &PackedTree {
        &self.tree
    }

    /// Adds a sensor if it is round, and returns its index. Searches miss it until [`Self::update`].
    pub(super) fn try_insert(
        &mut self,
        shape: ShapeId,
        own_tags: Tags,
        model: &Model,
    ) -> Option<u32> {
        let Geometry::Circle(circle) = &model.shapes.geometry[shape] else { return None };
        if circle.center() != Vec2::ZERO {
            return None;
        }
        let info = &model.shapes.info[shape];
        let kind = SensorKind {
            filter: info.filter,
            levels: info.levels,
            has_events: info.flags.contains(ShapeFlags::SENSOR_EVENTS),
            has_custom_filter: info.flags.contains(ShapeFlags::CUSTOM_FILTER),
            size: circle.radius().to_bits() >> 23,
        };
        let Members { sensors, radii, tags, layer_lens, kinds, kind_numbers, .. } =
            &mut *self.members;
        let kind = *kind_numbers.entry(kind).or_insert_with(|| kinds.insert((kind, 0)));
        kinds[kind].1 += 1;
        sensors.push(RoundSensor { shape, body: info.body, kind });
        radii.push(circle.radius());
        tags.push(own_tags);
        match layer_lens.last_mut() {
            Some(added) => *added += 1,
            None => layer_lens.push(1),
        }
        Some(sensors.len() as u32 - 1)
    }

    pub(super) fn remove(&mut self, index: usize) {
        let Members { sensors, radii, removed_count, kinds, kind_numbers, .. } = &mut *self.members;
        let kind = sensors[index].kind;
        kinds[kind].1 -= 1;
        if kinds[kind].1 == 0 {
            kind_numbers.remove(&kinds[kind].0);
            kinds.remove(kind);
        }
        (radii[index], *removed_count) = (f32::NAN, *removed_count + 1);
    }

    /// Sorts the sensors if that is due, and returns whether it was. [`Self::update`] must follow.
    pub(super) fn sort_if_due(&mut self, bodies: &Bodies) -> bool {
        let edit_count = self.members.removed_count + self.members.layer_lens.last().unwrap_or(&0);
        if SENSORS_PER_EDIT * edit_count <= self.all().len() && self.disorder <= MAX_DISORDER {
            return false;
        }
        let Members { sensors, radii, tags, removed_count, layer_lens, .. } = &mut *self.members;
        let SortBuffers { sorter, order, unsorted } = &mut *self.buffers;
        // The others are sorted by where they were a step ago.
        for sensor in &sensors[self.x.len()..] {
            let Vec2 { x, y } = bodies.position(sensor.body);
            self.x.push(x);
            self.y.push(y);
        }
        let live = || (0..sensors.len()).filter(|&index| !radii[index].is_nan());
        let (mut bounds, mut bits_sum) = (Aabb::EMPTY, 0);
        for index in live() {
            bounds = bounds.union(Aabb::around([self.x[index], self.y[index]], 0.0));
            bits_sum += u64::from(radii[index].to_bits());
        }
        // The mean of the floats' bits is near their geometric mean.
        let live_count = (sensors.len() - *removed_count).max(1) as u64;
        let lattice = Lattice::new(bounds, 0.5 * f32::from_bits((bits_sum / live_count) as u32));
        let members = live().map(|index| (index as u32, sensors[index].kind % LAYER_COUNT));
        sorter.sort([&self.x, &self.y], lattice, members, order);

        layer_lens.clear();
        layer_lens.extend(sorter.layer_lens(order).chain([0]));
        unsorted.clear();
        unsorted.extend((0..sensors.len()).map(|it| (sensors[it], radii[it], tags[it])));
        sensors.truncate(order.len());
        radii.truncate(order.len());
        tags.truncate(order.len());
        for (index, &old) in order.iter().enumerate() {
            (sensors[index], radii[index], tags[index]) = unsorted[old as usize];
        }
        (*removed_count, self.sorted_sizes, self.disorder) = (0, None, 0.0);
        true
    }

    /// Moves each sensor to its body, and indexes them all. While the body is in the cache, it also
    /// sets the sensor's entry in `notes` to what `note` makes of the body and the radius.
    #[inline]
    pub fn update<T: Clone + Default + Send>(
        &mut self,
        workers: &Workers,
        bodies: &Bodies,
        notes: &mut Vec<T>,
        note: impl Fn(BodyId, f32) -> T + Sync,
    ) {
        let Members { sensors, radii, tags, layer_lens, .. } = &*self.members;
        [&mut self.x, &mut self.y].into_iter().for_each(|it| it.resize(radii.len(), 0.0));
        notes.resize(radii.len(), T::default());
        let len = workers.part_len(radii.len(), 1024);
        let inputs = sensors.chunks(len).zip(radii.chunks(len));
        let outputs = self.x.chunks_mut(len).zip(self.y.chunks_mut(len)).zip(notes.chunks_mut(len));
        workers.each(inputs.zip(outputs), |((sensors, radii), ((x, y), notes))| {
            for (index, (sensor, &radius)) in sensors.iter().zip(radii).enumerate() {
                bodies.motion.prefetch(sensors.get(index + 24).map(|upcoming| upcoming.body));
                if !radius.is_nan() {
                    [x[index], y[index]] = bodies.position(sensor.body).into();
                    notes[index] = note(sensor.body, radius);
                }
            }
        });

        let circles = CircleSlices { x: &self.x, y: &self.y, radius: radii };
        self.tree.build_in_order(circles, tags, layer_lens);
        let sizes = self.tree.leaf_sizes();
        self.disorder += max(sizes / *self.sorted_sizes.get_or_insert(sizes) - 1.0, 0.0);
    }
}
