//! Crowd queries: what is near a point.

use glam::Vec2;

use super::World;
use crate::error::{Result, check};
use crate::query::{Neighbor, QueryFilter, Seeker};
use crate::spatial::SearchRegion;
use crate::tasks::Workers;

/// With fewer seekers than this, waking a second thread takes longer than it saves.
const MIN_SEEKERS_FOR_THREADS: usize = 1024;

/// Crowd queries. Like casts and overlaps, they are current, allocate nothing and share the world.
///
/// Distances run from the point to a shape's surface, so a large unit is in range as soon as its
/// edge is. A body with several shapes can be found once for each. Of two shapes that are equally
/// near, the lesser id comes first.
///
/// # Errors
/// Each refuses a point that is not finite or is beyond 10¹⁸, and a radius or range that is negative
/// or NaN. Infinity sets no limit.
impl World {
    /// The shapes that are within `radius` of a point, in no promised order.
    pub fn within_radius<P: Into<Vec2>>(
        &self,
        point: P,
        radius: f32,
        filter: &QueryFilter,
    ) -> Result<impl Iterator<Item = Neighbor> + use<'_, P>> {
        let SearchRegion { center, reach, .. } = check_vicinity(point.into(), "radius", radius)?;
        Ok(self.query(filter).within_radius(center, reach))
    }

    /// The nearest point of any shape within `range`.
    pub fn closest_point(
        &self,
        point: impl Into<Vec2>,
        range: f32,
        filter: &QueryFilter,
    ) -> Result<Option<Neighbor>> {
        self.nearest(point, range, filter, |_| true)
    }

    /// The nearest shape within `range` that passes `filter` and `accept`.
    ///
    /// Tell teams apart by category: the filter skips whole regions, while `accept` is asked shape
    /// by shape, in no promised order.
    ///
    /// ```
    /// # use physics::*;
    /// # let mut world = World::new(&WorldDef::default())?;
    /// const RED: u64 = 2;
    /// let red = ShapeDef::default().filter(Filter::default().category(RED));
    /// let circle = Circle::new([0.0, 0.0], 0.5)?;
    /// let unit = |x| (BodyDef::new(BodyType::Dynamic).position([x, 0.0]), red.clone(), circle);
    /// let units = world.create_bodies(&[unit(2.0), unit(4.0), unit(6.0)])?;
    /// let cloaked = units[0];
    ///
    /// let enemies = QueryFilter::default().mask(RED);
    /// let target = world.nearest([0.0, 0.0], 8.0, &enemies, |it| it.body != cloaked)?;
    /// assert_eq!(target.map(|it| (it.body, it.distance)), Some((units[1], 3.5)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn nearest(
        &self,
        point: impl Into<Vec2>,
        range: f32,
        filter: &QueryFilter,
        accept: impl FnMut(&Neighbor) -> bool,
    ) -> Result<Option<Neighbor>> {
        let region = check_vicinity(point.into(), "range", range)?;
        Ok(self.query(filter).nearest(region, accept))
    }

    /// Replaces the contents of `found` with the `count` nearest shapes within `range` that pass
    /// `filter` and `accept`, nearest first. There may be fewer. See [`Self::nearest`].
    pub fn k_nearest(
        &self,
        point: impl Into<Vec2>,
        range: f32,
        count: usize,
        filter: &QueryFilter,
        accept: impl FnMut(&Neighbor) -> bool,
        found: &mut Vec<Neighbor>,
    ) -> Result<()> {
        let region = check_vicinity(point.into(), "range", range)?;
        found.clear();
        self.query(filter).k_nearest(region, count, accept, found);
        Ok(())
    }
}

impl World {
    /// Replaces the contents of `targets` with the nearest shape that each seeker can find, in the
    /// seekers' order.
    ///
    /// A seeker looks from its body's position, as [`Self::nearest`] would, and skips that body's own
    /// shapes. The work is shared among the [workers](Self::workers), which is why the call takes
    /// `&mut self`. It changes nothing that is simulated.
    ///
    /// ```
    /// # use physics::*;
    /// # let mut world = World::new(&WorldDef::default())?;
    /// const RED: u64 = 2;
    /// const WALL: u64 = 4;
    /// let of = |category| ShapeDef::default().filter(Filter::default().category(category));
    /// let circle = Circle::new([0.0, 0.0], 0.5)?;
    /// let at = |x, category| (BodyDef::default().position([x, 0.0]), of(category), circle);
    /// let bodies = world.create_bodies(&[at(0.0, 1), at(2.0, WALL), at(4.0, RED), at(-6.0, RED)])?;
    ///
    /// let mortar = Seeker::new(bodies[0], 10.0, QueryFilter::default().mask(RED));
    /// let mut targets = Vec::new();
    /// world.find_targets(&[mortar, mortar.blockers(WALL)], &mut targets)?;
    /// assert!(targets.iter().flatten().map(|it| it.body).eq([bodies[2], bodies[3]]));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// A seeker's body is stale, or its range is negative or NaN. `targets` is then left as it was.
    pub fn find_targets(
        &mut self,
        seekers: &[Seeker],
        targets: &mut Vec<Option<Neighbor>>,
    ) -> Result<()> {
        let workers = match seekers.len() {
            ..MIN_SEEKERS_FOR_THREADS => Workers::default(),
            _ => self.pool.start(self.model.settings.workers),
        };
        self.target_search.run(&workers, (&self.model, &self.graph.broad_phase), seekers, targets)
    }
}

#[inline]
fn check_vicinity(point: Vec2, name: &'static str, reach: f32) -> Result<SearchRegion<'static>> {
    let reach = check::range(name, reach, 0.0, f32::INFINITY)?;
    Ok(SearchRegion::new(check::vector("point", point)?, reach))
}
