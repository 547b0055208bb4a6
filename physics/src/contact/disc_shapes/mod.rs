//! The contacts between a disc and a shape that is not one: a unit against a wall or a crate.
//!
//! Each step finds them afresh, eight discs at a time, and lists them by shape and then by disc. A
//! contact inherits its impulses from the same part of the last step's list.

mod narrow_phase;
mod record;
mod search;
mod sleepers;

use glam::Vec2;

pub(crate) use record::{DiscContact, DiscContactFlags, DiscImpulses};

use super::{
    ContactKind, Context, Impulses, PlacedPair, SavedContacts, ShapePair, Touching, awake_index,
    ordered,
};
use crate::error::Result;
use crate::id::{BodyId, ShapeId};
use crate::model::invariants::{are_finite, ensure};
use crate::model::{BodyFlags, Model};
use crate::storage::{Lookup, NONE, Scratch, fieldwise_clone};
use crate::tasks::Workers;

#[derive(Debug, Default)]
pub(crate) struct DiscShapes {
    /// The awake contacts, in the order of [`DiscContact::key`].
    pub contacts: Vec<DiscContact>,
    previous: Scratch<Vec<DiscContact>>,
    /// The contacts that have woken, or come from another kind, since the last search.
    carried: Lookup<[ShapeId; 2], DiscImpulses>,
    /// How many contacts the sleeping islands hold.
    pub asleep_count: usize,
    search: Scratch<search::Search>,
}

fieldwise_clone!(DiscShapes: contacts, previous, carried, asleep_count, search);

impl DiscShapes {
    /// Takes over the impulses of a contact of another kind that has ended, if one of its two live
    /// shapes has become a disc.
    pub(super) fn adopt(&mut self, [a, b]: ShapePair, impulses: Impulses, model: &Model) {
        let is_disc =
            |shape| model.bodies.motion[model.shapes.info[shape].body].is(BodyFlags::DISC);
        if is_disc(a) != is_disc(b) {
            let shapes = if is_disc(a) { [b, a] } else { [a, b] };
            self.carried.insert(shapes, DiscImpulses::from(impulses).swapped_if(is_disc(a)));
        }
    }

    /// The contacts in `contacts` and `carried` whose shapes still exist.
    fn live(&self, model: &Model) -> impl Iterator<Item = DiscContact> {
        let carried = self.carried.iter().map(|(&shapes, &it)| DiscContact::saved(shapes, it));
        self.contacts.iter().copied().chain(carried).filter(|it| it.is_live(model))
    }
}

impl ContactKind for DiscShapes {
    type Saved = DiscContact;

    fn list_in(lists: &mut SavedContacts) -> &mut Vec<DiscContact> {
        &mut lists.disc_shapes
    }

    fn awake_count(&self) -> usize {
        self.contacts.len() + self.carried.len()
    }

    fn list_with_events(&self, _: &Workers, _: Context<'_>, found: &mut Vec<ShapePair>) {
        let contacts =
            self.contacts.iter().filter(|it| it.flags.contains(DiscContactFlags::EVENTS));
        found.extend(contacts.map(|it| ordered(it.shapes[0], it.shapes[1])));
    }

    #[inline(always)]
    fn for_each_touching(&self, context: Context<'_>, mut visit: impl FnMut(Touching)) {
        for &DiscContact { shapes: [a, b], body, disc, .. } in &self.contacts {
            visit(Touching {
                shapes: ordered(a, b),
                awake_indices: [awake_index(body, context.model, &context.broad_phase.discs), disc],
            });
        }
    }

    fn for_each_pressed(&self, context: Context<'_>, mut visit: impl FnMut(BodyId)) {
        let pressed =
            self.contacts.iter().filter(|it| it.flags.contains(DiscContactFlags::PRESSED));
        pressed.for_each(|it| visit(context.broad_phase.discs.grid.items()[it.disc as usize].body));
    }

    fn for_each_point(
        &self,
        Context { model, .. }: Context<'_>,
        mut visit: impl FnMut(Vec2, Vec2),
    ) {
        for DiscContact { shapes: [a, b], .. } in self.live(model) {
            let pair = PlacedPair::new(ordered(a, b), model);
            let (manifold, origin) = (pair.manifold(model), model.bodies.position(pair.bodies[0]));
            manifold.points().iter().for_each(|it| visit(origin + it.point, manifold.normal));
        }
    }

    fn impulses(
        &self,
        [a, b]: ShapePair,
        asleep: &[DiscContact],
        _: Context<'_>,
    ) -> Option<Impulses> {
        // Either may have been the disc in the last step, whatever it is now.
        [[a, b], [b, a]].into_iter().find_map(|shapes| {
            let found = DiscContact::find(&self.contacts, shapes)
                .or_else(|| DiscContact::find(asleep, shapes))
                .or_else(|| self.carried.get(&shapes).copied())?;
            Some(found.swapped_if(shapes[0] == b).into())
        })
    }

    fn sleep(
        &mut self,
        context: Context<'_>,
        mut keep: impl FnMut([BodyId; 2], DiscContact) -> bool,
    ) {
        let (discs, count) = (context.broad_phase.discs.grid.items(), self.contacts.len());
        self.contacts.retain(|it| !keep([it.body, discs[it.disc as usize].body], *it));
        self.asleep_count += count - self.contacts.len();
    }

    fn sort(&self, asleep: &mut [DiscContact]) {
        asleep.sort_unstable_by_key(DiscContact::key);
    }

    fn wake(&mut self, asleep: &[DiscContact]) {
        self.asleep_count -= asleep.len();
        self.carried.extend(asleep.iter().map(|it| (it.shapes, it.impulses)));
    }

    /// In the order of their keys, so that the result does not depend on which are in `carried`.
    fn save(&self, context: Context<'_>) -> impl Iterator<Item = DiscContact> {
        let mut merged = Vec::new();
        if !self.carried.is_empty() {
            merged.extend(self.live(context.model));
            self.sort(&mut merged);
        }
        let own = if self.carried.is_empty() { &self.contacts[..] } else { &[] };
        own.iter().copied().filter(move |it| it.is_live(context.model)).chain(merged)
    }

    fn restore(&mut self, awake: &[DiscContact], _: Context<'_>) {
        self.contacts.extend(awake);
        self.contacts.sort_by_key(DiscContact::key);
    }

    fn forget_invalid_impulses(&mut self, model: &Model) {
        let is_invalid =
            |&shape: &_| model.bodies.motion[model.shapes.info[shape].body].is(BodyFlags::INVALID);
        for contact in self.contacts.iter_mut().filter(|it| it.shapes.iter().any(is_invalid)) {
            contact.impulses = DiscImpulses::default();
        }
    }

    fn validate(&self, contact: &DiscContact, island: u32, model: &Model) -> Result<()> {
        ensure(are_finite(contact.impulses.numbers()), "impulses are finite")?;
        let disc = contact.shapes[1];
        let is_own = island == NONE
            || model.shapes.ids.contains_key(disc)
                && model.is_in_island(model.shapes.info[disc].body, island);
        ensure(is_own, "an island holds the contacts of its own bodies")
    }
}
