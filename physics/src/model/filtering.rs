//! Which shapes may touch, wherever they are, and which push rule holds between them.

use super::{BodyFlags, Filter, Levels, Model, Push, PushClass, PushRule, PushRules, Shape};
use crate::collide;
use crate::id::{BodyId, ShapeId};
use crate::math::both;

/// The settings of a shape that decide whether it touches another, packed so that they can be copied
/// to an array and compared there.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FilterKey {
    pub filter: Filter,
    pub levels: Levels,
    /// The body's class, if the body is dynamic and some rule lets bodies pass through each other.
    pub class: Option<PushClass>,
}

impl FilterKey {
    #[inline]
    pub fn allows(&self, other: &Self, rules: &PushRules) -> bool {
        let passes_through = |(a, b)| rules.get(a, b).push == Push::PassThrough;
        self.matches(other) & !self.class.zip(other.class).is_some_and(passes_through)
    }

    /// False if this key allows every other of which the same holds, so that no test is needed.
    #[inline]
    pub fn is_selective(&self) -> bool {
        self.filter.is_selective()
            || !self.levels.intersects(Levels::GROUND)
            || self.class.is_some()
    }

    #[inline]
    fn matches(&self, other: &Self) -> bool {
        self.filter.allows(&other.filter) & self.levels.intersects(other.levels)
    }
}

impl Shape {
    /// The key without the body's part.
    #[inline]
    pub fn filter_key(&self) -> FilterKey {
        FilterKey { filter: self.filter, levels: self.levels, class: None }
    }

    /// Whether the shapes' own settings let them touch.
    #[inline]
    pub fn may_touch(&self, other: &Self) -> bool {
        !(self.is_sensor() | other.is_sensor()) && self.may_meet(other)
    }

    /// Whether the shapes' bodies, levels and filters let them touch, or one sense the other.
    #[inline]
    pub fn may_meet(&self, other: &Self) -> bool {
        self.body != other.body && self.filter_key().matches(&other.filter_key())
    }
}

impl Model {
    #[inline]
    pub fn filter_key(&self, shape: ShapeId) -> FilterKey {
        let shape = &self.shapes.info[shape];
        let has_class = self.push_rules.any_pass_through()
            && self.bodies.motion[shape.body].is(BodyFlags::DYNAMIC);
        FilterKey {
            class: has_class.then(|| self.bodies.classes[shape.body]),
            ..shape.filter_key()
        }
    }

    /// Whether two shapes collide when they meet, pre-solve aside.
    pub fn can_collide(&self, a: ShapeId, b: ShapeId) -> bool {
        let [type_a, type_b] = both([a, b], |shape| self.shapes.geometry[shape].shape_type());
        collide::can_collide(type_a, type_b) && self.may_touch(a, b)
    }

    /// Whether two shapes' settings, their bodies' joints and the custom filter let them touch.
    #[inline]
    pub fn may_touch(&self, a: ShapeId, b: ShapeId) -> bool {
        let (shape_a, shape_b) = (&self.shapes.info[a], &self.shapes.info[b]);
        !(shape_a.is_sensor() | shape_b.is_sensor())
            && shape_a.body != shape_b.body
            && self.filter_key(a).allows(&self.filter_key(b), &self.push_rules)
            && !self.joints.forbid_collision(shape_a.body, shape_b.body)
            && self.passes_custom_filter(a, b)
    }

    /// False if no push rule and no right of way can apply to any contact.
    #[inline]
    pub fn modifies_contacts(&self) -> bool {
        !self.push_rules.is_empty() || self.drives.avoider_count > 0
    }

    /// The rule between two bodies, as seen from the first. Rules bind only dynamic bodies.
    pub fn push_rule(&self, bodies: [BodyId; 2]) -> PushRule {
        let [a, b] = bodies.map(|body| self.bodies.classes[body]);
        let is_dynamic = |body| self.bodies.motion[body].is(BodyFlags::DYNAMIC);
        if bodies.into_iter().all(is_dynamic) {
            self.push_rules.get(a, b)
        } else {
            PushRule::default()
        }
    }
}
