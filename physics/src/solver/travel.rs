//! How far the bodies went in the step that has just been solved.

use glam::Vec2;

use super::Solver;
use crate::collide::Sweep;
use crate::id::BodyId;
use crate::math::Rot;
use crate::model::{Bodies, BodyFlags};
use crate::simd::Quad;

impl Solver {
    /// The displacement of the disc at an index in the grid.
    #[inline]
    pub fn disc_translation(&self, index: usize) -> Vec2 {
        let Quad([_, _, dx, dy]) = self.bodies.linear[index];
        Vec2::new(dx, dy)
    }

    /// The displacement of a body's centre, and its turn.
    #[inline]
    pub fn travel(&self, body: BodyId, bodies: &Bodies) -> (Vec2, Rot) {
        if bodies.motion[body].is(BodyFlags::SLEEP_CANDIDATE | BodyFlags::INVALID) {
            return (Vec2::ZERO, Rot::IDENTITY);
        }
        let index = self.bodies.index_of(body, bodies) as usize;
        let (Quad([_, _, dx, dy]), Quad([_, cos, sin, _])) =
            (self.bodies.linear[index], self.bodies.angular[index]);
        (Vec2::new(dx, dy), Rot { cos, sin })
    }

    /// A body's sweep through the step, from its old pose to the one that the solver gave it.
    pub fn sweep(&self, body: BodyId, bodies: &Bodies) -> Sweep {
        let (translation, turn) = self.travel(body, bodies);
        let (end_center, end_rotation) = (bodies.motion[body].center, bodies.rotation(body));
        Sweep {
            local_center: bodies.poses[body].local_center,
            start_center: end_center - translation,
            end_center,
            start_rotation: if turn.sin == 0.0 {
                end_rotation
            } else {
                (turn.inverse() * end_rotation).normalized()
            },
            end_rotation,
        }
    }
}
