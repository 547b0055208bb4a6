//! One unit's search for its nearest enemy, or for the nearest that it can see.

use super::occluders::Occluders;
use super::sight::Sight;
use crate::id::BodyId;
use crate::math::Aabb;
use crate::query::{Neighbor, Query, QueryFilter};
use crate::spatial::{SearchRegion, Shadows};

/// A body that looks for a target, in [`World::find_targets`](crate::World::find_targets).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Seeker {
    /// The body, which looks from its position.
    pub body: BodyId,
    /// How far off a target's surface may be. Infinity sets no limit.
    pub range: f32,
    /// Which shapes are targets.
    pub filter: QueryFilter,
    /// The categories of the solid shapes that block its line of sight, on the filter's levels. By
    /// default none.
    ///
    /// The line runs to the target's nearest point. A shape blocks it if the line enters the shape, or
    /// passes within a slop of a corner, so that none slips between tiles. The seeker's own shapes do
    /// not, nor does one that it is inside, nor a chain from behind.
    pub blockers: u64,
}

impl Seeker {
    /// A seeker that sees through everything.
    pub fn new(body: BodyId, range: f32, filter: QueryFilter) -> Self {
        Self { body, range, filter, blockers: 0 }
    }

    /// Sets the categories that [block](Self::blockers) its line of sight.
    #[must_use]
    pub fn blockers(mut self, blockers: u64) -> Self {
        self.blockers = blockers;
        self
    }

    /// Its nearest target, seen or not. `query` has its filter.
    pub(super) fn nearest(&self, query: Query<'_>) -> Option<Neighbor> {
        let eye = query.model.bodies.position(self.body);
        query.nearest(SearchRegion::new(eye, self.range), |it| it.body != self.body)
    }

    /// Its nearest target in sight. That is usually the `nearest` of all, which then costs one ray.
    pub(super) fn nearest_in_sight(
        &self,
        query: Query<'_>,
        nearest: Neighbor,
        occluders: &mut Occluders,
    ) -> Option<Neighbor> {
        let sight = self.sight(query);
        let Some(blocker) = sight.blocker_of(&nearest) else { return Some(nearest) };
        occluders.add(sight.blockers, blocker, sight.eye, self.range);
        self.search_in_sight(query, occluders)
    }

    /// The same, for a seeker whose nearest target is likely to be hidden.
    pub(super) fn search_in_sight(
        &self,
        query: Query<'_>,
        occluders: &Occluders,
    ) -> Option<Neighbor> {
        let (sight, mut best) = (self.sight(query), None);
        // An occluder may be made of the seeker's own shapes, which do not block it.
        let mut shadows = match sight.has_own_blocker() {
            true => Shadows::new(sight.eye),
            false => occluders.shadows(sight.blockers, sight.eye, self.range),
        };
        // Each blocker that a ray finds casts a shadow, and the search skips all that lies in it.
        let mut region = SearchRegion::new(sight.eye, self.range);
        region.shadows = Some(&mut shadows);
        query.search(&mut region, |found, region| {
            if found.body == self.body
                || best.is_some_and(|best| !found.is_before(&best))
                || region.hides(|| Aabb::around(found.point, 0.0))
            {
                return;
            }
            match (sight.blocker_of(&found), &mut region.shadows) {
                (None, _) => (best, region.reach) = (Some(found), found.distance),
                (Some(blocker), Some(shadows)) => sight.cast_shadow(blocker, shadows),
                (Some(_), None) => {}
            }
        });
        best
    }

    fn sight<'w>(&self, query: Query<'w>) -> Sight<'w> {
        let blockers = Query { filter: self.blocker_filter(), ..query };
        Sight { blockers, body: self.body, eye: query.model.bodies.position(self.body) }
    }

    pub(super) fn blocker_filter(&self) -> QueryFilter {
        self.filter.mask(self.blockers).sensors(false).seamless(true)
    }
}
