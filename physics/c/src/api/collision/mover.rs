//! The plane solver of a character mover.

use physics::{CollisionPlane, Vec2, solve_planes};

use crate::error::Result;
use crate::pointers::{In, InOut};
use crate::types::*;

functions!(
    /// Returns the move nearest to `targetDelta` that leaves a mover no more than 5 mm deep in any
    /// plane, as far as their push limits allow. Sets each plane's `push`.
    fn b2SolvePlanes(
        targetDelta: b2Vec2,
        planes: InOut<b2CollisionPlane>,
        count: i32,
    ) -> b2PlaneSolverResult {
        let (planes, slop) = (planes.into_slice("planes", count)?, tolerance().slop());
        let convert = |it: &b2CollisionPlane| {
            Ok(CollisionPlane::new(it.plane.normal, slop - it.plane.offset)?
                .with_push_limit(it.pushLimit)?)
        };
        let mut solved = planes.iter().map(convert).collect::<Result<Few<_>>>()?;
        let solution = solve_planes(targetDelta.checked("targetDelta")?, &mut solved, tolerance());
        planes.iter_mut().zip(solved).for_each(|(plane, solved)| plane.push = solved.push());
        Ok(b2PlaneSolverResult {
            translation: solution.translation.into(),
            iterationCount: solution.iterations as i32,
        })
    }

    /// Removes from a velocity what points into each plane that pushed and has `clipVelocity`, in
    /// their order.
    fn b2ClipVector(vector: b2Vec2, planes: In<b2CollisionPlane>, count: i32) -> b2Vec2 {
        let mut vector = vector.checked("vector")?;
        for plane in planes.slice("planes", count)? {
            let normal: Vec2 = plane.plane.normal.checked("normal")?;
            if plane.push != 0.0 && plane.clipVelocity {
                vector -= at_most(vector.dot(normal), 0.0) * normal;
            }
        }
        Ok(vector.into())
    }
);
