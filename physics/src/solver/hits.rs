//! Hit events, for every kind of contact.

use glam::Vec2;

use super::rows::Impact;
use crate::id::ShapeId;
use crate::model::{HitEvent, Model, ShapeFlags};

/// Where two shapes touched at the start of the step, in the world.
#[derive(Clone, Copy, Debug)]
pub(super) struct ContactSite {
    pub shapes: [ShapeId; 2],
    pub point: Vec2,
    /// From the first shape to the second.
    pub normal: Vec2,
}

/// The hit event of the contact in one lane, if it collided fast enough and a shape asks for one.
///
/// `impacts` has an entry for each point of the contact, and the fastest point counts. `site` is
/// given that point's index. It is called only for a fast collision, as it reads uncached memory.
#[inline]
pub(super) fn hit_event(
    impacts: &[Impact],
    lane: usize,
    model: &Model,
    site: impl FnOnce(usize) -> ContactSite,
) -> Option<HitEvent> {
    let threshold = model.settings.hit_event_threshold;
    let speeds = impacts.iter().enumerate().filter_map(|(index, impact)| {
        let speed = -impact.initial_speed.0[lane];
        (speed > threshold && impact.peak_impulse.0[lane] > 0.0).then_some((index, speed))
    });
    let (index, speed) = speeds.max_by(|a, b| a.1.total_cmp(&b.1))?;
    let ContactSite { shapes, point, normal } = site(index);
    let wants_hits = |shape| model.shapes.info[shape].flags.contains(ShapeFlags::HIT_EVENTS);
    shapes
        .into_iter()
        .any(wants_hits)
        .then(|| HitEvent::new(shapes, &model.shapes, point, normal, speed))
}
