//! The contacts that continuous collision resolves within a step, and their events.

use glam::Vec2;

use super::{EventBuffers, HitEvent, JointEvent, Model, ShapeFlags, StopCause, StoppedBody};
use crate::id::{BodyId, ShapeId};
use crate::math::max;

/// A point at which two shapes collided within a step. They count as touching in that step, though
/// they may have parted by its end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SweptContact {
    pub shapes: [ShapeId; 2],
    pub point: Vec2,
    /// From the first shape to the second.
    pub normal: Vec2,
    pub approach_speed: f32,
    /// On the second shape, along the normal and to the right of it.
    pub normal_impulse: f32,
    pub tangent_impulse: f32,
}

impl SweptContact {
    /// This contact with the lesser id first.
    pub fn ordered(self) -> Self {
        let [a, b] = self.shapes;
        if a < b { self } else { Self { shapes: [b, a], normal: -self.normal, ..self } }
    }

    /// Whether either shape has `flag`.
    pub fn asks_for(&self, flag: ShapeFlags, model: &Model) -> bool {
        self.shapes.iter().any(|&shape| model.shapes.info[shape].flags.contains(flag))
    }
}

impl EventBuffers {
    /// Moves the joint events of swept hits to the solver's. A joint keeps one, with its greatest loads.
    pub fn merge_joint_events(&mut self, swept: &mut Vec<JointEvent>) {
        if swept.is_empty() {
            return;
        }
        self.joints.append(swept);
        self.joints.sort_unstable_by_key(|event| event.joint);
        self.joints.dedup_by(|later, kept| {
            let is_same = later.joint == kept.joint;
            if is_same {
                (kept.force, kept.torque) =
                    (max(later.force, kept.force), max(later.torque, kept.torque));
            }
            is_same
        });
    }

    /// Keeps the fastest of each pair's swept contacts, in order, and adds their hit events to the
    /// solver's.
    pub fn report_swept_hits(&mut self, model: &Model) {
        self.swept_contacts.sort_unstable_by(|a, b| {
            let key = |it: &SweptContact| (it.shapes, it.point.to_array().map(f32::to_bits));
            (a.shapes.cmp(&b.shapes))
                .then(b.approach_speed.total_cmp(&a.approach_speed))
                .then(key(a).cmp(&key(b)))
        });
        self.swept_contacts.dedup_by(|slower, kept| {
            let is_same_pair = slower.shapes == kept.shapes;
            if is_same_pair {
                kept.normal_impulse += slower.normal_impulse;
                kept.tangent_impulse += slower.tangent_impulse;
            }
            is_same_pair
        });

        self.index_swept_contacts();
        if model.settings.enable_solved_points {
            self.swept_contacts.iter().for_each(|it| self.solved_points.add_swept(it, model));
        }

        let solved_count = self.hits.len();
        for contact in &self.swept_contacts {
            let SweptContact { shapes, point, normal, approach_speed, .. } = *contact;
            if approach_speed > model.settings.hit_event_threshold
                && contact.asks_for(ShapeFlags::HIT_EVENTS, model)
                && (self.hits[..solved_count])
                    .binary_search_by_key(&shapes, |hit| [hit.shape_a, hit.shape_b])
                    .is_err()
            {
                self.hits.push(HitEvent::new(shapes, &model.shapes, point, normal, approach_speed));
            }
        }
        if self.hits.len() > solved_count {
            self.hits.sort_unstable_by_key(|hit| (hit.shape_a, hit.shape_b));
        }
    }

    /// Lists the pairs for [`Self::swept_partners`].
    pub fn index_swept_contacts(&mut self) {
        let pairs = self.swept_contacts.iter().map(|contact| contact.shapes);
        self.swept_pairs.extend(pairs.flat_map(|[a, b]| [[a, b], [b, a]]));
        self.swept_pairs.sort_unstable();
    }

    /// The last step's swept contact between two shapes, the lesser id first.
    pub fn swept_contact(&self, shapes: [ShapeId; 2]) -> Option<&SweptContact> {
        let index = self.swept_contacts.binary_search_by_key(&shapes, |it| it.shapes).ok()?;
        Some(&self.swept_contacts[index])
    }

    /// The shapes with which `shape` had a swept contact in the last step. Some may be destroyed.
    pub fn swept_partners(&self, shape: ShapeId) -> impl Iterator<Item = ShapeId> {
        let from_shape = &self.swept_pairs[self.swept_pairs.partition_point(|it| it[0] < shape)..];
        from_shape.iter().take_while(move |it| it[0] == shape).map(|it| it[1])
    }

    pub fn report_buried(&mut self, body: BodyId, model: &Model) {
        let user_data = model.bodies.info[body].user_data;
        self.stopped.push(StoppedBody { body, user_data, cause: StopCause::Buried });
    }
}
