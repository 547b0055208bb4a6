//! The events, messages or updates that the actors of one kind are to handle.

use hecs::Entity;

#[derive(Clone, Debug)]
pub(crate) struct Envelope<T> {
    pub to: Entity,
    /// Its place in the order of posting.
    place: u32,
    /// Taken on delivery.
    pub content: Option<T>,
}

#[derive(Clone, Debug)]
pub(crate) struct Inbox<T>(Vec<Envelope<T>>);

impl<T> Default for Inbox<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Inbox<T> {
    #[inline]
    pub fn post(&mut self, to: Entity, content: T) {
        self.0.push(Envelope { to, place: self.0.len() as u32, content: Some(content) });
    }

    /// Sorts by recipient, and for each keeps the order of posting. A stable sort would allocate.
    pub fn sorted(&mut self) -> &mut [Envelope<T>] {
        self.0.sort_unstable_by_key(|it| u64::from(it.to.id()) << 32 | u64::from(it.place));
        &mut self.0
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Each content with its place and recipient, for the hash.
    pub fn contents(&self) -> impl Iterator<Item = ((u32, u64), &T)> {
        self.0
            .iter()
            .filter_map(|it| Some(((it.place, it.to.to_bits().get()), it.content.as_ref()?)))
    }
}
