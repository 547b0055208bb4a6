//! Shows a manifold to the pre-solve callback, and takes back its changes.

use physics::{Manifold, PreSolve, Vec2};

use super::{World, in_box2d_order, to_manifold};
use crate::error::{Error, Result, finite, guard};
use crate::types::b2Manifold;

impl World {
    /// Returns whether the contact acts.
    pub(super) fn pre_solve(&self, contact: &PreSolve, manifold: &mut Manifold) -> Result<bool> {
        let (Some(acts), context) = self.callbacks.pre_solve else { return Ok(true) };
        let [first, second] = [contact.shape_a, contact.shape_b];
        let pair = in_box2d_order((first.id, first.user_data), (second.id, second.user_data));
        let (shapes, sign) =
            if pair[0] == first.id { ([first, second], 1.0) } else { ([second, first], -1.0) };
        let mut shown = to_manifold(manifold, shapes.map(|it| it.transform.position));
        shown.normal = (sign * manifold.normal).into();
        self.add_impulses(&mut shown, pair)?;

        let mut edited = shown;
        let answer = acts(self.shape_id(pair[0]), self.shape_id(pair[1]), &mut edited, context);
        if answer {
            guard("b2PreSolveFcn\0", || {
                *manifold = with_edits(*manifold, &shown, &edited, sign)?;
                Ok(())
            });
        }
        Ok(answer)
    }
}

/// `sign` turns C's normal into the engine's.
fn with_edits(
    mut manifold: Manifold,
    shown: &b2Manifold,
    edited: &b2Manifold,
    sign: f32,
) -> Result<Manifold> {
    if !(0..=shown.pointCount).contains(&edited.pointCount) {
        return Err(Error::invalid("pointCount", edited.pointCount, "from 0 to what it was"));
    }
    manifold.truncate(edited.pointCount as usize);
    manifold.normal = sign * edited.normal.checked("normal")?;
    if !manifold.is_empty() && manifold.normal.try_normalize().is_none() {
        return Err(Error::invalid("normal", manifold.normal, "a direction"));
    }
    for (point, (old, new)) in
        manifold.points_mut().iter_mut().zip(shown.points.iter().zip(&edited.points))
    {
        // Box2D solves at the anchors, and ignores the world point. The engine has one place for both.
        let on_a = new.anchorA.checked("anchorA")? - Vec2::from(old.anchorA);
        let on_b = new.anchorB.checked("anchorB")? - Vec2::from(old.anchorB);
        point.point += if on_b == Vec2::ZERO { on_a } else { on_b };
        (point.separation, point.id) = (finite("separation", new.separation)?, new.id);
    }
    Ok(manifold)
}
