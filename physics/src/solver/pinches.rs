//! Keeps push rules from propelling an *assembly*, a set of dynamic bodies that joints connect.
//!
//! A rule that favours one body does not conserve momentum. That is harmless while the two can part. But
//! whatever is caught in an assembly closes a loop of forces, and what is left over in the loop would
//! drive the assembly along, ever faster. So its members push by mass where they press on each other, or
//! toward each other. The rules among the caught bodies stay, but no member is
//! [driven back](is_retreating) by them.

use glam::Vec2;

use super::contacts::ContactRecord;
use super::hits::ContactSite;
use super::modification::MOVING_SPEED;
use crate::contact::{ContactGraph, Context};
use crate::id::BodyId;
use crate::model::{BodyFlags, Model};
use crate::storage::UnionFind;

/// The widest gap, in metres, across which two pushes count as a pinch.
const MAX_GAP: f32 = 8.0;

/// A contact of a member of an assembly.
#[derive(Clone, Copy, Debug)]
struct Pressure {
    /// The assembly, and the row and column of the point on a lattice of [`MAX_GAP`].
    key: (u32, i64, i64),
    bodies: [BodyId; 2],
    point: Vec2,
    /// Away from the member.
    direction: Vec2,
    is_internal: bool,
}

impl Pressure {
    /// Whether the two push against each other, from either end of the gap between them.
    fn opposes(&self, other: &Self, max_gap: f32) -> bool {
        let gap = other.point - self.point;
        self.direction.dot(other.direction) < 0.0
            && self.direction.dot(gap) > 0.0
            && other.direction.dot(gap) < 0.0
            && gap.length_squared() < max_gap * max_gap
    }
}

#[derive(Debug, Default)]
pub(super) struct Pinches {
    /// By index in the list of awake bodies.
    assemblies: UnionFind,
    pressures: Vec<Pressure>,
    /// The bodies of the contacts whose rule gives way to their masses, sorted.
    by_mass: Vec<[BodyId; 2]>,
}

impl Pinches {
    #[inline]
    pub fn may_occur(model: &Model) -> bool {
        !(model.push_rules.is_empty() || model.joints.awake().is_empty())
    }

    pub fn find(&mut self, model: &Model, graph: &ContactGraph) {
        self.by_mass.clear();
        if !Self::may_occur(model) {
            return;
        }
        self.assemblies.reset(model.bodies.awake.len());
        for &joint in model.joints.awake() {
            if let [Some(a), Some(b)] =
                model.joints.records[joint].bodies.map(|it| member(it, model))
            {
                self.assemblies.join(a, b);
            }
        }
        let (context, manifolds) = (graph.context(model), &graph.contacts.manifolds);
        self.pressures.clear();
        graph.contacts.disc_shapes.contacts.iter().for_each(|it| self.note(it, context));
        for &(index, _) in manifolds.to_solve().flatten() {
            self.note(&manifolds.records[index], context);
        }
        self.pressures.sort_unstable_by_key(|it| it.key);

        let (pressures, max_gap) = (&self.pressures, MAX_GAP * model.settings.length_scale);
        let pinching = pressures.iter().filter(|own| {
            let ((assembly, row, column), [first, second]) =
                (own.key, model.push_rule(own.bodies).scales());
            let mut near = (row - 1..=row + 1).flat_map(|row| {
                let start = pressures.partition_point(|it| it.key < (assembly, row, column - 1));
                pressures[start..]
                    .iter()
                    .take_while(move |it| it.key <= (assembly, row, column + 1))
            });
            first != second && (own.is_internal || near.any(|other| own.opposes(other, max_gap)))
        });
        self.by_mass.extend(pinching.map(|it| it.bodies));
        self.by_mass.sort_unstable();
    }

    #[inline]
    fn note(&mut self, contact: &impl ContactRecord, context: Context<'_>) {
        let (bodies, model) = (contact.bodies(context), context.model);
        let assemblies =
            bodies.map(|it| member(it, model).map(|index| self.assemblies.root(index)));
        for (assembly, sign) in assemblies.into_iter().zip([1.0, -1.0]) {
            let Some(assembly) = assembly else { continue };
            let ContactSite { point, normal, .. } = contact.site(0, context);
            let side = MAX_GAP * model.settings.length_scale;
            let [x, y] = (point / side).floor().to_array().map(|it| it as i64);
            let (key, is_internal) = ((assembly, y, x), assemblies[0] == assemblies[1]);
            self.pressures.push(Pressure {
                key,
                bodies,
                point,
                direction: sign * normal,
                is_internal,
            });
        }
    }

    /// Whether the bodies of a contact, in its order, push by mass although their rule favours one.
    #[inline]
    pub fn overrides_rule(&self, bodies: [BodyId; 2]) -> bool {
        self.by_mass.binary_search(&bodies).is_ok()
    }
}

/// Whether a member of an assembly is moving `away` from another body. A favoured body feels what it
/// presses on only so that it does not sink in, which this one will not.
#[inline]
pub(super) fn is_retreating(body: BodyId, away: Vec2, model: &Model) -> bool {
    member(body, model).is_some()
        && model.bodies.motion[body].velocity.dot(away) > MOVING_SPEED * model.settings.length_scale
}

/// The index among the awake bodies of one that is dynamic and has a joint.
#[inline]
fn member(body: BodyId, model: &Model) -> Option<u32> {
    let motion = &model.bodies.motion[body];
    let flags = BodyFlags::DYNAMIC | BodyFlags::JOINTED | BodyFlags::AWAKE;
    motion.flags.contains(flags).then_some(motion.index)
}
