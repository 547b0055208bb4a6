//! Finds the nearest open place for something that static shapes have been built over.
//!
//! The shortest way out of one shape leads, among tiles, into the next, and beside a wall into that
//! wall. So the search marches through the solid shapes along a fan of rays. Segments and chains have no
//! inside to be buried in, so they turn a ray aside, and the occupant stays on its own side of them.

use std::f32::consts::TAU;

use glam::Vec2;

use crate::broad_phase::ShapeTrees;
use crate::geometry::Geometry;
use crate::id::ShapeId;
use crate::math::{Aabb, Rot, Transform, max};
use crate::model::Model;

const RAY_COUNT: u16 = 24;

/// A stride crosses one solid shape, or as much open ground as the occupant's inner radius.
const MAX_STRIDES: usize = 96;

/// How often segments may turn one ray aside.
const MAX_DEFLECTIONS: usize = 3;

/// How often the occupant is pushed out of what it overlaps, before a place counts as too tight.
const MAX_PUSHES: usize = 3;

/// What a place is sought for. It keeps its rotation, and its *place* is that of a point inside it.
pub(crate) trait Occupant {
    /// Half of its thickness.
    fn inner_radius(&self) -> f32;

    /// Whether it collides with a static shape.
    fn is_stopped_by(&self, wall: ShapeId) -> bool;

    /// The part of a move that it is free to make.
    fn unlocked(&self, way: Vec2) -> Vec2 {
        way
    }

    /// How it overlaps the static shapes at a place, if by more than the speculative distance.
    fn overlap(&mut self, place: Vec2) -> Option<Overlap>;
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Overlap {
    /// In the shape that it is deepest in.
    pub depth: f32,
    /// The shortest move that clears the surfaces that it touches.
    pub way_out: Vec2,
}

pub(crate) struct OpenPlaceSearch<'a> {
    pub model: &'a Model,
    pub trees: &'a ShapeTrees,
    pub occupant: &'a mut dyn Occupant,
}

impl<'a> OpenPlaceSearch<'a> {
    /// Where the occupant ends up clear of everything if it is pushed out of what it overlaps at `place`.
    pub fn pushed_clear(&mut self, mut place: Vec2) -> Option<Vec2> {
        for _ in 0..=MAX_PUSHES {
            let Some(Overlap { depth, way_out }) = self.occupant.overlap(place) else {
                return Some(place);
            };
            let push = self.occupant.unlocked(way_out);
            if push.length() > 3.0 * depth || self.first_barrier(place, push).is_some() {
                return None;
            }
            place += push;
        }
        None
    }

    /// The open place with the shortest way from `start`. Of two that are equally near, that in the
    /// direction `up` is taken.
    pub fn nearest(&mut self, start: Vec2, up: Vec2) -> Option<Vec2> {
        let mut nearest: Option<(f32, Vec2)> = None;
        for ray in 0..RAY_COUNT {
            let direction = Rot::from_angle(TAU * f32::from(ray) / f32::from(RAY_COUNT)) * up;
            let limit = nearest.map_or(f32::INFINITY, |it| it.0);
            nearest = self.march(start, direction, limit).or(nearest);
        }
        nearest.map(|it| it.1)
    }

    /// Whether `place` is inside a static shape that stops the occupant.
    pub fn is_in_solid(&self, place: Vec2) -> bool {
        self.solids_at(place).next().is_some()
    }

    fn solids_at(&self, place: Vec2) -> impl Iterator<Item = (&'a Geometry, Transform)> {
        self.trees.fixed.query(Aabb::around(place, 0.0)).filter_map(move |wall| {
            let (geometry, at) = self.placed(wall);
            (geometry.contains_point(at.local_point(place)) && self.occupant.is_stopped_by(wall))
                .then_some((geometry, at))
        })
    }

    fn placed(&self, wall: ShapeId) -> (&'a Geometry, Transform) {
        let Model { bodies, shapes, .. } = self.model;
        (&shapes.geometry[wall], bodies.transform(shapes.info[wall].body))
    }

    /// The first open place along a ray and the length of the way to it, if that is below `limit`.
    fn march(&mut self, start: Vec2, mut direction: Vec2, limit: f32) -> Option<(f32, Vec2)> {
        let slop = self.model.settings.tolerance.slop();
        let stride = max(self.occupant.inner_radius(), slop);
        let (mut place, mut last_turn, mut turned_at, mut deflections) = (start, start, 0.0, 0);
        let length =
            |place: Vec2, last_turn: Vec2, turned_at| turned_at + place.distance(last_turn);
        for _ in 0..MAX_STRIDES {
            direction = self.occupant.unlocked(direction).try_normalize()?;
            if length(place, last_turn, turned_at) >= limit {
                return None;
            }
            let solid = self.distance_through_solid(place, direction);
            if solid.is_none()
                && let Some(open) = self.pushed_clear(place)
            {
                return Some((length(open, last_turn, turned_at), open)).filter(|it| it.0 < limit);
            }
            let way = solid.map_or(stride, |distance| distance + slop) * direction;
            let Some((fraction, normal)) = self.first_barrier(place, way) else {
                place += way;
                continue;
            };
            deflections += 1;
            place += max(fraction * way.length() - stride, 0.0) * direction;
            (turned_at, last_turn) = (length(place, last_turn, turned_at), place);
            direction = direction.reject_from_normalized(normal);
            if deflections > MAX_DEFLECTIONS {
                return None;
            }
        }
        None
    }

    /// If `place` is in solid shapes, how far they go on along `direction`.
    fn distance_through_solid(&self, place: Vec2, direction: Vec2) -> Option<f32> {
        let exits = self.solids_at(place).filter_map(|(geometry, at)| {
            let (point, direction) = (at.local_point(place), at.rotation.inverse() * direction);
            if let Geometry::HalfPlane(plane) = geometry {
                let rise = plane.normal().dot(direction);
                return (rise > 0.1).then(|| -plane.signed_distance(point) / rise);
            }
            // The way out is where a ray that comes back from beyond the shape enters it.
            let beyond = 2.0 * geometry.extent(point).max;
            let entry = geometry.cast_ray(point + beyond * direction, -beyond * direction, 1.0);
            Some(entry.map_or(0.0, |hit| (1.0 - hit.fraction) * beyond))
        });
        exits.max_by(f32::total_cmp)
    }

    /// The first segment, chain or half-plane on the way from `place`: its fraction and its normal.
    fn first_barrier(&self, place: Vec2, way: Vec2) -> Option<(f32, Vec2)> {
        let hits = self.trees.fixed.query(Aabb::new(place, place + way)).filter_map(|wall| {
            let (geometry, at) = self.placed(wall);
            let is_barrier = matches!(
                geometry,
                Geometry::Segment(_) | Geometry::ChainSegment(_) | Geometry::HalfPlane(_)
            );
            let hit = is_barrier.then(|| {
                geometry.cast_ray(at.local_point(place), at.rotation.inverse() * way, 1.0)
            })??;
            let normal = at.rotation * hit.normal;
            self.occupant.is_stopped_by(wall).then_some((hit.fraction, wall, normal))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map(|it| (it.0, it.2))
    }
}
