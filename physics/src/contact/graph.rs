//! All of a world's contacts, and the operations that span their kinds.

use glam::Vec2;

use super::{
    Contact, ContactKind, Context, DestroyedShapes, DiscContact, DiscPairs, DiscShapes, Impulses,
    Manifolds, PairTracker, PerKind, SavedPair, ShapePair, Touching, for_each_kind,
};
use crate::broad_phase::BroadPhase;
use crate::error::Result;
use crate::id::BodyId;
use crate::model::{Bodies, BodyFlags, ContactEvent, EventBuffers, Model, ShapeFlags};
use crate::storage::{NONE, Scratch, Slab, fieldwise_clone};
use crate::tasks::Workers;

/// Contacts outside the step, by kind: those of a sleeping island, or those read from a snapshot.
pub(crate) type SavedContacts = PerKind<Vec<u32>, Vec<DiscContact>, Vec<SavedPair>>;

/// Where every shape is, and what it touches.
#[derive(Debug, Default)]
pub(crate) struct ContactGraph {
    pub broad_phase: BroadPhase,
    pub contacts: PerKind<Manifolds, DiscShapes, DiscPairs>,
    /// The awake pairs that have had a begin event and no end. Islands keep the sleeping ones.
    pub touches: PairTracker,
    pub destroyed: DestroyedShapes,
    /// Sleepers that something awake was found to touch.
    pub to_wake: Scratch<Vec<BodyId>>,
}

fieldwise_clone!(ContactGraph: broad_phase, contacts, touches, destroyed, to_wake);

impl ContactGraph {
    #[inline]
    pub fn context<'a>(&'a self, model: &'a Model) -> Context<'a> {
        Context { model, broad_phase: &self.broad_phase }
    }

    /// Creates the manifolds of shapes that have come near, and lists in `to_wake` the sleepers that
    /// a contact with a disc would wake. `sleeper_count` is the number of all sleeping bodies.
    pub fn find_new_contacts(&mut self, workers: &Workers, model: &Model, sleeper_count: usize) {
        let PerKind { manifolds, disc_shapes, .. } = &mut self.contacts;
        let new = manifolds.find_new_contacts(workers, model, &mut self.broad_phase.trees);
        let context = Context { model, broad_phase: &self.broad_phase };
        for &index in &manifolds.active[new] {
            // A body that an edit has taken off the disc path keeps its impulses.
            let contact = &mut manifolds.records[index];
            if contact.bodies.iter().any(|&body| model.bodies.motion[body].is(BodyFlags::EDITED))
                && let Some(impulses) = disc_shapes.impulses(contact.shapes, &[], context)
            {
                contact.inherit(impulses);
            }
        }
        DiscShapes::find_touched_sleepers(workers, context, sleeper_count, &mut self.to_wake);
        DiscPairs::find_touched_sleepers(context, &mut self.to_wake);
    }

    /// Updates the active manifolds from `start` on, and lists in `to_wake` the sleepers that they
    /// touch. Returns how many are then active.
    pub fn update_manifolds(&mut self, workers: &Workers, start: usize, model: &Model) -> usize {
        let PerKind { manifolds, disc_shapes, .. } = &mut self.contacts;
        // A body that an edit has put on the disc path keeps its impulses.
        let on_end = |contact: &Contact| {
            if contact.is_touching() && contact.is_live(model) {
                disc_shapes.adopt(contact.shapes, contact.impulses(model), model);
            }
        };
        manifolds.update(
            workers,
            start,
            (model, &self.broad_phase.trees),
            &mut self.to_wake,
            on_end,
        );
        manifolds.active.len()
    }

    /// Within a step, visits the bodies that are [pressed](super::PRESSED_DEPTH) into a static one.
    pub fn for_each_pressed(&self, model: &Model, mut visit: impl FnMut(BodyId)) {
        let context = self.context(model);
        for_each_kind!(kind in &self.contacts => kind.for_each_pressed(context, &mut visit));
    }

    /// Within a step, visits every awake contact that touches.
    #[inline]
    pub fn for_each_touching(&self, model: &Model, mut visit: impl FnMut(Touching)) {
        let context = self.context(model);
        for_each_kind!(kind in &self.contacts => kind.for_each_touching(context, &mut visit));
    }

    /// Visits each point and normal of the awake contacts.
    pub fn for_each_point(&self, model: &Model, mut visit: impl FnMut(Vec2, Vec2)) {
        let context = self.context(model);
        for_each_kind!(kind in &self.contacts => kind.for_each_point(context, &mut visit));
    }

    /// Reports the pairs that have begun or ended touching since the last call.
    ///
    /// The tracker holds shape ids, and nothing of how a pair was found. So there is no event when
    /// a body enters or leaves the disc path.
    pub fn report_touches(&mut self, workers: &Workers, model: &Model, events: &mut EventBuffers) {
        let context = Context { model, broad_phase: &self.broad_phase };
        let current = self.touches.start_listing();
        if model.shapes.flags_in_use.contains(ShapeFlags::CONTACT_EVENTS) {
            for_each_kind!(kind in &self.contacts => kind.list_with_events(workers, context, current));
        }
        let swept = events.swept_contacts.iter();
        let swept = swept.filter(|it| it.asks_for(ShapeFlags::CONTACT_EVENTS, model));
        current.extend(swept.map(|it| it.shapes));
        self.touches.sort();

        let user_data = self.destroyed.user_data(&model.shapes);
        let (begins, ends) = (&mut events.contact_begin, &mut events.contact_end);
        self.touches.report_changes(begins, ends, |[shape_a, shape_b]| ContactEvent {
            shape_a,
            shape_b,
            user_data_a: user_data(shape_a),
            user_data_b: user_data(shape_b),
        });
    }

    /// What two live shapes exerted on each other, if the last step found them touching. `asleep`
    /// holds the contacts of their island.
    pub fn impulses(
        &self,
        shapes: ShapePair,
        asleep: &SavedContacts,
        model: &Model,
    ) -> Option<Impulses> {
        let mut found = None;
        for_each_kind!(kind in &self.contacts, asleep in asleep => {
            found = found.or_else(|| kind.impulses(shapes, asleep, self.context(model)));
        });
        found
    }

    /// Moves the contacts of the bodies that have just fallen asleep to their islands' lists, which
    /// `contacts_of` picks out. Call [`Self::sort_asleep`] on each afterwards.
    pub fn sleep<I>(
        &mut self,
        model: &Model,
        islands: &mut Slab<I>,
        contacts_of: impl Fn(&mut I) -> &mut SavedContacts,
    ) {
        let context = Context { model, broad_phase: &self.broad_phase };
        for_each_kind!(kind in &mut self.contacts => sleep_kind(kind, context, islands, &contacts_of));
    }

    /// Puts an island's lists in the order that look-ups need.
    pub fn sort_asleep(&self, asleep: &mut SavedContacts) {
        for_each_kind!(kind in &self.contacts, asleep in &mut *asleep => kind.sort(asleep));
    }

    /// Brings an island's contacts back into the step, and empties its lists.
    pub fn wake(&mut self, asleep: &mut SavedContacts) {
        for_each_kind!(kind in &mut self.contacts, asleep in &mut *asleep => {
            kind.wake(asleep);
            asleep.clear();
        });
    }

    /// Puts back the awake contacts of a snapshot, once every body is in the spatial index.
    pub fn restore(&mut self, awake: &SavedContacts, model: &Model) {
        let context = Context { model, broad_phase: &self.broad_phase };
        for_each_kind!(kind in &mut self.contacts, awake in awake => kind.restore(awake, context));
    }

    pub fn forget_invalid_impulses(&mut self, model: &Model) {
        for_each_kind!(kind in &mut self.contacts => kind.forget_invalid_impulses(model));
    }

    pub fn validate_awake(&self, model: &Model) -> Result<()> {
        for_each_kind!(kind in &self.contacts => {
            kind.save(self.context(model)).try_for_each(|it| kind.validate(&it, NONE, model))?;
        });
        Ok(())
    }

    pub fn validate_asleep(
        &self,
        asleep: &SavedContacts,
        island: u32,
        model: &Model,
    ) -> Result<()> {
        for_each_kind!(kind in &self.contacts, asleep in asleep => {
            asleep.iter().try_for_each(|it| kind.validate(it, island, model))?;
        });
        Ok(())
    }
}

fn sleep_kind<K: ContactKind, I>(
    kind: &mut K,
    context: Context<'_>,
    islands: &mut Slab<I>,
    contacts_of: impl Fn(&mut I) -> &mut SavedContacts,
) {
    kind.sleep(context, |bodies, contact| {
        let island = island_of(bodies, &context.model.bodies);
        island.inspect(|&it| K::list_in(contacts_of(&mut islands[it])).push(contact)).is_some()
    });
}

/// The sleeping island that either body is in.
#[inline]
pub(crate) fn island_of(pair: [BodyId; 2], bodies: &Bodies) -> Option<u32> {
    pair.into_iter().map(|body| bodies.motion[body].island).find(|&island| island != NONE)
}
