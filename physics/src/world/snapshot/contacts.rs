//! Format 1 of a group's contacts: a list of contacts between two shapes, and a list of disc pairs.
//!
//! A contact in the first list has its shapes in the order of their ids, a rolling impulse, and up to
//! two points, each an id and two impulses. The ids mean nothing to the format, and a reader that does
//! not know one loses only a warm start.

use glam::Vec2;

use super::wire::{Reader, Sink, Wire, invalid};
use crate::contact::{
    Contact, DiscContact, DiscImpulses, Manifolds, PairImpulse, PerKind, SavedContacts, SavedPair,
    ShapePair, ordered,
};
use crate::error::Result;
use crate::model::Model;
use crate::storage::slot;

impl Wire for PairImpulse {
    #[inline(always)]
    fn write(self, out: &mut impl Sink) {
        out.vector([self.normal, self.tangent].into());
    }

    fn read(input: &mut Reader) -> Result<Self> {
        input.get().map(|[normal, tangent]: [f32; 2]| Self { normal, tangent })
    }
}

/// The id of the one point of a [`DiscContact`], if the disc is the first shape or the second. A
/// manifold's ids have only 16 bits.
const DISC_POINT_IDS: [u32; 2] = [1 << 16, 1 << 16 | 1];

/// The id of a second point, which holds a [`DiscContact`]'s immovable impulses if it has any.
const IMMOVABLE_ID: u32 = 1 << 16 | 2;

/// A contact as the format has it.
struct Entry {
    shapes: ShapePair,
    rolling_impulse: f32,
    points: [(u32, [f32; 2]); 2],
    point_count: usize,
}

impl From<&Contact> for Entry {
    #[inline]
    fn from(contact: &Contact) -> Self {
        Self {
            shapes: contact.shapes,
            rolling_impulse: contact.rolling_impulse,
            points: contact.points.map(|it| (it.id, [it.normal_impulse, it.tangent_impulse])),
            point_count: contact.point_count.into(),
        }
    }
}

impl From<DiscContact> for Entry {
    #[inline]
    fn from(DiscContact { shapes: [shape, disc], impulses, .. }: DiscContact) -> Self {
        let shapes = ordered(shape, disc);
        let side = usize::from(shapes[1] == disc);
        let DiscImpulses { normal, tangent, rolling, immovable } = impulses.swapped_if(side == 0);
        Self {
            shapes,
            rolling_impulse: rolling,
            points: [(DISC_POINT_IDS[side], [normal, tangent]), (IMMOVABLE_ID, immovable)],
            point_count: 1 + usize::from(immovable != [0.0; 2]),
        }
    }
}

impl Entry {
    #[inline(always)]
    fn write(&self, out: &mut impl Sink) {
        out.two_words(self.shapes.map(slot));
        out.put(self.rolling_impulse);
        out.list(&self.points[..self.point_count], |out, &(id, impulses)| {
            out.put((id, Vec2::from(impulses)));
        });
    }

    fn read(input: &mut Reader, model: &Model) -> Result<Self> {
        let shapes = [input.id(&model.shapes.ids)?, input.id(&model.shapes.ids)?];
        let (rolling_impulse, listed) = (input.get()?, input.list(Reader::get)?);
        let mut points = [Default::default(); 2];
        let used = points.get_mut(..listed.len());
        used.ok_or_else(|| invalid("a contact has too many points"))?.copy_from_slice(&listed);
        Ok(Self { shapes, rolling_impulse, points, point_count: listed.len() })
    }

    fn to_disc_contact(&self) -> Option<DiscContact> {
        let [(id, [normal, tangent]), (_, immovable)] = self.points;
        let side = DISC_POINT_IDS.iter().position(|&it| it == id)?;
        let impulses = DiscImpulses { normal, tangent, rolling: self.rolling_impulse, immovable };
        let shapes = [self.shapes[1 - side], self.shapes[side]];
        Some(DiscContact::saved(shapes, impulses.swapped_if(side == 0)))
    }

    fn to_manifold(&self, model: &Model) -> Contact {
        let mut contact = Contact::new(self.shapes, model);
        (contact.rolling_impulse, contact.point_count) =
            (self.rolling_impulse, self.point_count as u8);
        for (point, saved) in contact.points.iter_mut().zip(self.points) {
            (point.id, [point.normal_impulse, point.tangent_impulse]) = saved;
        }
        contact
    }
}

/// Leaves out the contacts whose shapes no longer exist.
pub(super) fn write(
    contacts: PerKind<
        impl Iterator<Item = u32>,
        impl Iterator<Item = DiscContact>,
        impl Iterator<Item = SavedPair>,
    >,
    store: &Manifolds,
    model: &Model,
    out: &mut impl Sink,
) {
    let records = contacts.manifolds.map(|index| &store.records[index]);
    let manifolds = records.filter(|it| it.is_live(model)).map(Entry::from);
    let disc_shapes = contacts.disc_shapes.filter(|it| it.is_live(model)).map(Entry::from);
    out.list(manifolds.chain(disc_shapes), |out, entry| entry.write(out));
    out.list(contacts.disc_pairs, |out, ([a, b], impulse)| {
        out.two_words([slot(a), slot(b)]);
        out.put(impulse);
    });
}

/// Puts the manifolds' records in `store`.
///
/// Release 0.1.0 kept a disc's contacts as manifolds. They are read as such, and the step that next
/// updates them passes their impulses on, as it does for any body that has become a disc.
pub(super) fn read(
    input: &mut Reader,
    model: &Model,
    store: &mut Manifolds,
) -> Result<SavedContacts> {
    let mut contacts = SavedContacts::default();
    for entry in input.list(|input| Entry::read(input, model))? {
        if let Some(contact) = entry.to_disc_contact() {
            contacts.disc_shapes.push(contact);
        } else if store.contains(&entry.shapes) {
            return Err(invalid("a contact is listed twice"));
        } else {
            contacts.manifolds.push(store.insert(entry.to_manifold(model)));
        }
    }
    contacts.disc_pairs = input.list(|input| {
        Ok(([input.id(&model.bodies.ids)?, input.id(&model.bodies.ids)?], input.get()?))
    })?;
    Ok(contacts)
}
