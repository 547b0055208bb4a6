//! How far the bodies went in the step that has just been solved.

use glam::Vec2;

use super::Solver;
use crate::collide::Sweep;
use crate::id::BodyId;
use crate::math::Rot;
use crate::model::{Bodies, BodyFlags};
use crate::simd::Quad;

impl Solver {
    /// The displacement of the disc at a place in the grid.
    #[inline]
    pub fn disc_shift(&self, place: usize) -> Vec2 {
        let Quad([_, _, dx, dy]) = self.bodies.linear[place];
        Vec2::new(dx, dy)
    }

    /// The displacement of a body's centre, and its turn.
    #[inline]
    pub fn travel(&self, body: BodyId, bodies: &Bodies) -> (Vec2, Rot) {
        if bodies.motion[body].is(BodyFlags::SLEEP_CANDIDATE | BodyFlags::INVALID) {
            return (Vec2::ZERO, Rot::IDENTITY);
        }
        let row = self.bodies.index_of(body, bodies) as usize;
        let (Quad([_, _, dx, dy]), Quad([_, cos, sin, _])) =
            (self.bodies.linear[row], self.bodies.angular[row]);
        (Vec2::new(dx, dy), Rot { cos, sin })
    }

    /// The way that led a body to where the solver has put it.
    pub fn sweep(&self, body: BodyId, bodies: &Bodies) -> Sweep {
        let (shift, turn) = self.travel(body, bodies);
        let (end_center, end_rotation) = (bodies.motion[body].center, bodies.rotation(body));
        Sweep {
            local_center: bodies.frame[body].local_center,
            start_center: end_center - shift,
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
