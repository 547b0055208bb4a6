//! How far the bodies went in the step that has just been solved.

use glam::Vec2;

use super::Solver;
use crate::collide::Sweep;
use crate::id::BodyId;
use crate::math::Rot;
use crate::model::{Bodies, BodyFlags};
use crate::simd::Row;

impl Solver {
    /// Each disc's displacement, in grid order, and then other rows.
    pub fn shifts(&self) -> impl Iterator<Item = Vec2> {
        self.bodies.linear.iter().map(|&Row([_, _, dx, dy])| Vec2::new(dx, dy))
    }

    /// The displacement of a body's centre, and its turn.
    #[inline]
    pub fn travel(&self, body: BodyId, bodies: &Bodies) -> (Vec2, Rot) {
        if bodies.motion[body].is(BodyFlags::DROWSY) {
            return (Vec2::ZERO, Rot::IDENTITY);
        }
        let handle = self.bodies.handle(body, bodies);
        let Row([_, _, dx, dy]) = self.bodies.linear[handle.linear as usize];
        let Row([_, cos, sin, _]) = self.bodies.angular[handle.angular as usize];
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
