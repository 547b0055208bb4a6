//! Lists the solved points of the two-body contacts.

use super::{ContactRecord, ContactSolver};
use crate::contact::Context;
use crate::model::{SolvedPoint, SolvedPoints};
use crate::simd::LANES;
use crate::solver::hits::ContactSite;

impl ContactSolver {
    pub fn list_points<R: ContactRecord>(
        &self,
        (context, records): (Context<'_>, &[R]),
        list: &mut SolvedPoints,
    ) {
        for group in [&self.dynamic, &self.fixed] {
            let places = group.schedule.constraint_lanes().iter().map(|&it| it as usize);
            for (&record, place) in group.members.contacts.iter().zip(places) {
                let impacts = &group.impacts[place / LANES].normal;
                for (point, impact) in points_of(&records[record as usize], context).zip(impacts) {
                    list.push(impact.added_to(point, place % LANES, 1.0));
                }
            }
        }
    }
}

/// The points of a contact, with no speed or impulse.
#[inline]
pub(in crate::solver) fn points_of(
    record: &impl ContactRecord,
    context: Context<'_>,
) -> impl Iterator<Item = SolvedPoint> {
    let centers = record.bodies(context).map(|body| context.model.bodies.motion[body].center);
    record.gaps().enumerate().map(move |(index, (id, separation))| {
        let ContactSite { shapes, point, normal } = record.site(index, context);
        SolvedPoint { id, separation, ..SolvedPoint::new(shapes, point, normal, centers) }
    })
}
