//! A unit's size and agility, measured when it gets an order.

use std::f32::consts::PI;

use physics::{BodyRef, Geometry, Levels, Vec2};
use serde::{Deserialize, Serialize};

use crate::error::{Result, check};
use crate::graph::footprint;
use crate::math::{max, min};
use crate::terrain::Terrain;
use crate::wire;

/// The share of the ground that a group's circles cover when it stands. Circles jam at about 0.84.
const PACKING: f32 = 0.64;

/// The share of its drive's force that a unit plans to brake with.
const BRAKING: f32 = 0.5;

/// A unit that is thrown or rerouted by more than it walks in this many seconds measures its progress
/// from where it then is.
const SETBACK_TIME: f32 = 2.5;

/// The longest that a unit is given to get going, in seconds.
const MAX_START_TIME: f32 = 30.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Mover {
    /// From its centre of mass to the farthest point of its solid shapes.
    #[serde(with = "wire::amount")]
    pub radius: f32,
    /// The room that it needs on each side of its route.
    #[serde(with = "wire::amount")]
    pub half_width: f32,
    pub footprint: u8,
    #[serde(with = "wire::amount")]
    pub speed: f32,
    /// In m/s².
    #[serde(with = "wire::amount")]
    pub braking: f32,
    /// The seconds within which it makes progress on open ground, however it is moving at first.
    #[serde(with = "wire::amount")]
    pub start_time: f32,
}

impl Mover {
    /// `radius` replaces the body's own half-width.
    pub fn of(
        body: BodyRef<'_>,
        speed: f32,
        radius: Option<f32>,
        terrain: &Terrain,
    ) -> Result<Self> {
        let drive = body.drive().ok_or(physics::Error::NoDrive(body.id()))?;
        let (center, mut reach, mut side) = (body.local_center(), 0.0, 0.0);
        let mut cover = |points: &[Vec2], radius: f32| {
            for offset in points.iter().map(|&point| point - center) {
                (reach, side) =
                    (max(offset.length() + radius, reach), max(offset.y.abs() + radius, side));
            }
        };
        for shape in body.shapes().filter(|shape| !shape.is_sensor()) {
            match shape.geometry() {
                Geometry::Circle(circle) => cover(&[circle.center()], circle.radius()),
                Geometry::Capsule(capsule) => cover(&capsule.centers(), capsule.radius()),
                Geometry::Polygon(polygon) => cover(polygon.vertices(), polygon.radius()),
                Geometry::Segment(segment) => cover(&segment.points(), 0.0),
                // Half-planes and chains are for walls.
                _ => {}
            }
        }
        // A body that turns its x axis to its course goes through gaps lengthwise.
        let turn_rate = drive.turn_rate.filter(|&rate| rate > 0.0);
        // The radius and the force may be −0, which a snapshot does not hold.
        let half_width = radius.unwrap_or(if turn_rate.is_some() { side } else { reach }).abs();
        let radius = if reach > 0.0 { reach } else { 0.25 * terrain.tile_size() };

        let acceleration = min(drive.max_force.abs() / body.mass(), check::HUGE);
        let turn_time = drive.move_angle.and(turn_rate).map_or(0.0, |rate| PI / rate);
        let start_time = 0.3 + radius / speed + speed / acceleration + turn_time;
        Ok(Self {
            radius,
            half_width,
            footprint: footprint(terrain, half_width)?,
            speed,
            braking: BRAKING * acceleration,
            start_time: min(start_time, MAX_START_TIME),
        })
    }

    /// The ground that it takes up in a group, in m².
    pub fn area(&self) -> f32 {
        PI * self.radius * self.radius / PACKING
    }

    /// The loss of ground, in metres, after which it measures its progress afresh.
    #[inline]
    pub fn setback(&self) -> f32 {
        max(SETBACK_TIME * self.speed, 8.0 * self.radius)
    }

    /// Its greatest speed with `distance` left to go: √(2 · braking · distance), so that it can stop
    /// there, and at most half of that distance in a step of `dt`.
    #[inline]
    pub fn stopping_speed(&self, distance: f32, dt: f32) -> f32 {
        min((2.0 * self.braking * distance).sqrt(), 0.5 * distance / dt)
    }
}

/// The levels of a body's first solid shape.
#[inline]
pub(crate) fn levels_of(body: BodyRef<'_>) -> Levels {
    body.shapes().find(|shape| !shape.is_sensor()).map_or(Levels::GROUND, |shape| shape.levels())
}
