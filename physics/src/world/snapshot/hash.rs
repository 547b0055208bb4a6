//! A hash of a world's state, the same on every platform.

use glam::Vec2;

use super::wire::Sink;
use super::{World, cache};

impl World {
    /// A hash of all that decides the world's future, the ids that it will issue included.
    ///
    /// Worlds that were given the same calls have the same hash, on any machine. Peers in lockstep
    /// compare it to notice that they have drifted apart. It leaves out names and user data, apart
    /// from that which an installed hook can read. It may differ between releases, and is no defence
    /// against a cheat.
    #[doc(alias = "b2World_GetStateHash")]
    #[must_use]
    pub fn state_hash(&self) -> u64 {
        let mut hasher = Hasher([0; 4]);
        self.describe(&mut hasher);
        cache::write(self, &mut hasher);
        hasher.0.into_iter().fold(0, mix)
    }
}

/// Mixes a word into a state. It is a bijection in each argument, so changing one word always changes
/// the result.
#[inline(always)]
fn mix(state: u64, word: u64) -> u64 {
    let mixed = (state ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ mixed >> 32
}

/// Four hash states that take the words in turn, so that the processor can overlap their
/// multiplications.
struct Hasher([u64; 4]);

impl Sink for Hasher {
    #[inline(always)]
    fn word(&mut self, word: u64) {
        let [a, b, c, d] = self.0;
        self.0 = [b, c, d, mix(a, word)];
    }

    #[inline(always)]
    fn float(&mut self, value: f32) {
        self.word(value.to_bits().into());
    }

    #[inline(always)]
    fn vector(&mut self, Vec2 { x, y }: Vec2) {
        self.word(u64::from(x.to_bits()) << 32 | u64::from(y.to_bits()));
    }

    #[inline(always)]
    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        let mut count = 0;
        items.into_iter().for_each(|item| {
            write(self, item);
            count += 1;
        });
        self.word(count);
    }

    fn label(&mut self, _: u64) {}

    fn text(&mut self, _: &str) {}
}
