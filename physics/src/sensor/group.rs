//! Finds the visitors of round sensors, a group at a time.
//!
//! A *group* is a run of neighbouring sensors of one kind. It searches the index once, filters what it
//! finds once, and sorts that by id. Each sensor is then tested against eight circles at a time, and its
//! visitors come out in order. Where a group finds nothing, its sensors cost nothing more.
//!
//! Groups depend on the workers and on the history of edits. So whether a pair overlaps is decided by
//! tests of that pair alone.

use std::ops::{ControlFlow, Range};

use glam::Vec2;

use super::crossings::{SensorMotion, SensorPath};
use super::overlaps::Findings;
use super::search::{add_sensors, overlaps, sees};
use super::{Scene, sort_and_dedup};
use crate::broad_phase::{Candidate, RoundSensor, SensorKind};
use crate::geometry::Geometry;
use crate::id::ShapeId;
use crate::math::Aabb;
use crate::model::{BodyFlags, Model, Shape, ShapeFlags};
use crate::simd::*;
use crate::spatial::{BandedAabb, CircleSlices};
use crate::storage::slot;

/// More sensors to a group would share its search more widely, but each would test more circles.
const MAX_GROUP_LEN: usize = 64;

/// One task's working memory.
#[derive(Debug, Default)]
pub(super) struct GroupSearch {
    /// Those of the sensor in hand.
    pub visitors: Vec<ShapeId>,
    candidates: Vec<Candidate>,
    /// The candidates' slots and indices, to sort.
    order: Vec<u64>,
    /// The circles that the group may see, in the order of their ids.
    circles: Vec<CircleLanes>,
    circle_ids: Vec<ShapeId>,
    /// Whether the custom filter must be asked about any pair of the group.
    needs_hook: bool,
    /// The other shapes that it may see.
    others: Vec<(ShapeId, BandedAabb)>,
    /// The [indexed](super::crossings::FastVisitors) fast shapes, with the boxes of their paths.
    passing: Vec<(ShapeId, Aabb)>,
    /// Indices in `circle_ids`.
    hits: Vec<u32>,
}

/// Eight circles. An unused lane has a radius of NaN.
#[derive(Clone, Copy, Debug, Default)]
struct CircleLanes {
    center: Vec2Lanes,
    radius: Lanes,
    body_slots: [u32; LANES],
    /// How the centre moved in the step, or NaN if that was not in a straight line.
    translation: Vec2Lanes,
}

/// A round sensor in this step.
#[derive(Clone, Copy)]
struct Member {
    sensor: RoundSensor,
    center: Vec2,
    radius: f32,
    motion: SensorMotion,
    /// How far from it a shape that crossed it may have ended. Zero if only indexed ones can have.
    reach: f32,
}

impl Member {
    /// Holds its whole path, and all within its reach.
    #[inline(always)]
    fn bounds(&self) -> Aabb {
        Aabb::around(self.center, self.radius + crate::math::max(self.reach, self.motion.length))
    }
}

/// The round sensors that are live, of those at `indices`, with their indices.
#[inline(always)]
fn members(
    indices: Range<usize>,
    scene: Scene<'_>,
    motions: &[SensorMotion],
) -> impl Iterator<Item = (usize, Member)> {
    let round = &scene.broad_phase.sensors.round;
    let CircleSlices { x, y, radius } = round.circles();
    let circles = x[indices.clone()].iter().zip(&y[indices.clone()]).zip(&radius[indices.clone()]);
    let sensors = round.all()[indices.clone()].iter().zip(&motions[indices.clone()]);
    let all = circles.zip(sensors).map(move |(((&x, &y), &radius), (&sensor, &motion))| {
        let reach = motion.reach(scene.fast_visitors);
        Member { sensor, center: Vec2::new(x, y), radius, motion, reach }
    });
    indices.zip(all).filter(|it| !it.1.radius.is_nan())
}

impl GroupSearch {
    /// Finds the visitors of the round sensors at `indices`.
    pub fn run(
        &mut self,
        scene: Scene<'_>,
        mut indices: Range<usize>,
        motions: &[SensorMotion],
        found: &mut Findings,
    ) {
        while let Some((group, kind, bounds)) = next_group(members(indices.clone(), scene, motions))
        {
            indices.start = group.end;
            let kind = scene.broad_phase.sensors.round.kind(kind);
            if !kind.has_events || !(self.gather(scene, kind, bounds) || any_sees_sensors(scene)) {
                continue;
            }
            if members(group.clone(), scene, motions).any(|it| it.1.reach > 0.0) {
                self.read_translations(scene);
            }
            let members = members(group, scene, motions);
            dispatch!(scene.model.settings.simd_level, simd => for (_, member) in members {
                self.find_visitors(simd, scene, &member);
                found.add(member.sensor.shape, &self.visitors, scene.last);
            });
        }
    }

    /// Lists the shapes in `bounds` that sensors of a kind may see. Returns whether there are any.
    fn gather(&mut self, scene: Scene<'_>, kind: &SensorKind, bounds: Aabb) -> bool {
        let Scene { model, broad_phase, .. } = scene;
        let rounding = 8.0 * f32::EPSILON * (bounds.min.abs() + bounds.max.abs()).element_sum();
        let (bounds, selection) =
            (bounds.expanded(rounding), broad_phase.select_visitors(kind.filter, kind.levels));
        self.passing.clear();
        self.passing.extend(scene.fast_visitors.indexed_near(bounds, selection.wanted));
        self.candidates.clear();
        _ = broad_phase.visit_unordered(selection, bounds, |candidate| {
            model.shapes.info.prefetch(Some(candidate.shape));
            self.candidates.push(candidate);
            ControlFlow::Continue(())
        });

        self.order.clear();
        self.others.clear();
        self.needs_hook = kind.has_custom_filter;
        for (index, Candidate { shape, circle }) in self.candidates.iter_mut().enumerate() {
            let info = &model.shapes.info[*shape];
            if !may_see(kind, info) {
                continue;
            }
            self.needs_hook |= info.flags.contains(ShapeFlags::CUSTOM_FILTER);
            if circle.is_none() {
                let Geometry::Circle(own) = &model.shapes.geometry[*shape] else {
                    self.others.push((*shape, model.shape_bounds(*shape)));
                    continue;
                };
                let center = model.bodies.transform(info.body).world_point(own.center());
                *circle = Some((center, own.radius()));
            }
            self.order.push(u64::from(slot(*shape)) << 32 | index as u64);
        }
        self.order.sort_unstable();
        self.pack_circles(scene);
        !(self.order.is_empty() && self.others.is_empty() && self.passing.is_empty())
    }

    fn pack_circles(&mut self, scene: Scene<'_>) {
        self.circles.clear();
        self.circle_ids.clear();
        for keys in self.order.chunks(LANES) {
            let mut lanes = CircleLanes { radius: Lanes([f32::NAN; LANES]), ..Default::default() };
            for (lane, &key) in keys.iter().enumerate() {
                let Candidate { shape, circle } = self.candidates[key as u32 as usize];
                let (center, radius) = circle.unwrap_or((Vec2::NAN, f32::NAN));
                lanes.center.set(lane, center);
                lanes.radius.0[lane] = radius;
                lanes.body_slots[lane] = slot(scene.model.shapes.info[shape].body);
                self.circle_ids.push(shape);
            }
            self.circles.push(lanes);
        }
        self.hits.resize(self.hits.len().max(LANES * (self.circles.len() + 1)), 0);
    }

    fn read_translations(&mut self, scene: Scene<'_>) {
        for (index, &shape) in self.circle_ids.iter().enumerate() {
            let Model { bodies, shapes, .. } = scene.model;
            let body = shapes.info[shape].body;
            let is_centered = bodies.motion[body].is(BodyFlags::DISC)
                || shapes.geometry[shape].centroid() == bodies.poses[body].local_center;
            let translation = scene.paths.straight_translation(body).filter(|_| is_centered);
            let lanes = &mut self.circles[index / LANES].translation;
            lanes.set(index % LANES, translation.unwrap_or(Vec2::NAN));
        }
    }

    /// Sets `self.visitors`.
    #[inline(always)]
    fn find_visitors<S: Simd>(&mut self, simd: S, scene: Scene<'_>, member: &Member) {
        let (RoundSensor { shape: sensor, body, .. }, mut count) = (member.sensor, 0);
        let (center, hits) = (Vec2x8::splat(simd, member.center), &mut self.hits[..]);
        for (chunk, circles) in self.circles.iter().enumerate() {
            let offset = circles.center.load(simd) - center;
            let radii = circles.radius.load(simd) + member.radius;
            let is_own = u32x8::simd_from(simd, circles.body_slots).simd_eq(slot(body));
            let inside = (offset.dot(offset).simd_le(radii * radii) & !is_own).to_bitmask() as u8;
            let indices = Indices::from(set_bits(simd, inside) + (LANES * chunk) as u32);
            hits[count..count + LANES].copy_from_slice(&indices);
            count += inside.count_ones() as usize;
        }
        let ids = &self.circle_ids[..];
        self.visitors.clear();
        self.visitors.extend(hits[..count].iter().map(|&index| ids[index as usize]));
        if self.needs_hook {
            self.visitors.retain(|&visitor| scene.model.passes_custom_filter(sensor, visitor));
        }

        let in_order = self.visitors.len();
        if member.reach > 0.0 {
            self.add_crossed_circles(simd, scene, member);
        }
        if !(self.others.is_empty() && self.passing.is_empty()) {
            self.add_other_shapes(scene, member);
        }
        if any_sees_sensors(scene) {
            add_sensors(sensor, scene, &mut self.visitors);
        }
        if self.visitors.len() > in_order {
            sort_and_dedup(&mut self.visitors);
        }
    }

    /// Adds the circles that ended the step outside the sensor, having crossed it.
    #[inline(always)]
    fn add_crossed_circles<S: Simd>(&mut self, simd: S, scene: Scene<'_>, member: &Member) {
        let slop = scene.model.settings.tolerance.slop();
        let [center, own_move] = [member.center, member.motion.translation];
        for (first, circles) in (0..).step_by(LANES).zip(&self.circles) {
            let end = circles.center.load(simd) - Vec2x8::splat(simd, center);
            let radii = circles.radius.load(simd) + member.radius;
            let (squared, farthest, grazing) =
                (end.dot(end), radii + member.reach, radii + 2.0 * slop);
            let is_near = squared.simd_gt(radii * radii) & squared.simd_le(farthest * farthest);
            // On a straight path, such a circle came nearest within the step, and near enough. A path
            // that is not straight is NaN, which rules nothing out.
            let way = circles.translation.load(simd) - Vec2x8::splat(simd, own_move);
            let (along, across, length_squared) = (end.dot(way), end.cross(way), way.dot(way));
            let has_missed = along.simd_le(0.0)
                | along.simd_ge(length_squared)
                | (across * across).simd_gt(grazing * grazing * length_squared);
            for lane in set_lanes((is_near & !has_missed).to_bitmask()) {
                let visitor = self.circle_ids[first + lane];
                let path = SensorPath::new(member.sensor.shape, member.motion, scene);
                if path.has_met(visitor, squared[lane].sqrt() - radii[lane]) {
                    self.visitors.push(visitor);
                }
            }
        }
    }

    #[inline(never)]
    fn add_other_shapes(&mut self, scene: Scene<'_>, member: &Member) {
        let (sensor, bounds) = (member.sensor.shape, member.bounds());
        let path = SensorPath::new(sensor, member.motion, scene);
        for &(shape, _) in self.others.iter().filter(|it| it.1.overlaps(bounds)) {
            if overlaps(sensor, shape, scene.model) && sees(sensor, shape, scene.model)
                || member.reach > 0.0 && path.has_met(shape, 0.0)
            {
                self.visitors.push(shape);
            }
        }
        let passing = self.passing.iter().filter(|it| it.1.overlaps(bounds)).map(|it| it.0);
        self.visitors.extend(passing.filter(|&shape| path.has_met(shape, 0.0)));
    }
}

/// The indices of the group that `members` start with, its kind, and a box that holds all that it may
/// see. The box stays small enough that one search of it costs no more than a search for each would.
#[inline(always)]
fn next_group(
    mut members: impl Iterator<Item = (usize, Member)>,
) -> Option<(Range<usize>, u32, Aabb)> {
    let area = |aabb: Aabb| aabb.size().element_product();
    let (start, first) = members.next()?;
    let (mut last, mut bounds, mut own_areas) = (start, first.bounds(), area(first.bounds()));
    for (index, member) in members.take(MAX_GROUP_LEN - 1) {
        let joined = bounds.union(member.bounds());
        own_areas += area(member.bounds());
        // A sensor far from the last one begins a new group, even if the box could afford it.
        let has_jumped = area(joined) > area(bounds) + 4.0 * area(member.bounds());
        if (member.sensor.kind != first.sensor.kind) | (area(joined) > 2.0 * own_areas) | has_jumped
        {
            break;
        }
        (last, bounds) = (index, joined);
    }
    Some((start..last + 1, first.sensor.kind, bounds))
}

#[inline(always)]
fn any_sees_sensors(scene: Scene<'_>) -> bool {
    scene.model.shapes.flags_in_use.contains(ShapeFlags::SEES_SENSORS)
}

/// The part of [`sees`] that is the same for every sensor of a kind.
#[inline]
fn may_see(kind: &SensorKind, visitor: &Shape) -> bool {
    visitor.flags.contains(ShapeFlags::SENSOR_EVENTS)
        && kind.filter.allows(&visitor.filter)
        && kind.levels.intersects(visitor.levels)
}
