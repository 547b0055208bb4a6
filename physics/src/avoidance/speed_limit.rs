//! Keeps a unit from being shot out of a jam.
//!
//! A unit that is pinched between two others can leave far faster than either moves. So contacts may
//! not make it faster than its neighbours want to go, unless something near it was that fast already.

use crate::broad_phase::ShapeSet;
use crate::contact::Context;
use crate::id::BodyId;
use crate::math::{Aabb, max};
use crate::model::BodyFlags;

/// The greatest speed that a body with avoidance may have at the end of a step of `dt`. The world must
/// still have the velocities from the start of that step.
pub(crate) fn speed_limit(
    body: BodyId,
    dt: f32,
    Context { model, broad_phase }: Context<'_>,
) -> f32 {
    let (bodies, motion) = (&model.bodies, &model.bodies.motion[body]);
    if motion.is(BodyFlags::JOINTED) {
        return f32::INFINITY;
    }
    let acceleration =
        motion.force * motion.inverse_mass + model.settings.gravity * motion.gravity_scale;
    let wanted = model.drives.motors[body].speed_limit;
    let allowed = if wanted > 0.0 { wanted } else { model.settings.contact_tuning.push_speed };
    let own = max((motion.velocity + dt * acceleration).length(), allowed);

    // Far enough for a blow that passes through a neighbour within the step.
    let around = Aabb::around(motion.center, 3.0 * bodies.poses[body].max_extent);
    let Some(shape) = model.shapes.solids(bodies.poses[body].first_shape).next() else {
        return own;
    };
    let near = broad_phase.shapes_near(ShapeSet::MOVING, around.into());
    near.filter(|&other| model.may_touch(shape, other)).fold(own, |limit, other| {
        let other = model.shapes.info[other].body;
        let (motion, pose) = (&bodies.motion[other], &bodies.poses[other]);
        let speed = motion.velocity.length();
        if motion.is(BodyFlags::AVOIDS) {
            max(max(speed, model.drives.motors[other].speed_limit), limit)
        } else {
            // An elastic blow from a heavy body gives twice its speed.
            max(2.0 * (speed + pose.angular_velocity.abs() * pose.max_extent), limit)
        }
    })
}
