//! The actors' searches for targets, which are answered in bulk.

use physics::{BodyId, Neighbor, QueryFilter, Seeker, World};

use crate::digest::{Digest, Section};
use crate::error::Result;
use crate::slots::SlotTable;

/// What [`Context::find_target`](crate::Context::find_target) looks for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct SearchDef {
    /// How far from the actor's position a target's surface may be. Infinity sets no limit.
    pub range: f32,
    /// Which shapes are targets.
    pub filter: QueryFilter,
    /// The categories that [block](Seeker::blockers) the line of sight. By default none.
    pub blockers: u64,
}

impl SearchDef {
    /// A search that sees through everything.
    pub fn new(range: f32, filter: QueryFilter) -> Self {
        Self { range, filter, blockers: 0 }
    }

    /// Sets the categories that block the line of sight.
    pub fn blockers(self, blockers: u64) -> Self {
        Self { blockers, ..self }
    }
}

#[derive(Default)]
pub(crate) struct Searches {
    /// Each with the update in which it was asked for, oldest first.
    waiting: Vec<(Seeker, u64)>,

    // Working memory.
    /// For each body, the last update in which it asked.
    latest: SlotTable<u64>,
    seekers: Vec<Seeker>,
    targets: Vec<Option<Neighbor>>,
}

impl Searches {
    #[inline]
    pub fn push(&mut self, seeker: Seeker, update: u64) {
        self.waiting.push((seeker, update));
    }

    /// Answers the searches of each body's latest update, and drops its earlier ones.
    pub fn answer(
        &mut self,
        physics: &mut World,
        mut reply: impl FnMut(BodyId, Option<Neighbor>),
    ) -> Result {
        let Self { waiting, latest, seekers, targets } = self;
        waiting.retain(|(seeker, _)| physics.body(seeker.body).is_ok());
        waiting.iter().for_each(|&(seeker, update)| latest.insert(seeker.body.to_bits(), update));
        let current = waiting.drain(..).filter(|it| latest.get(it.0.body.to_bits()) == Some(it.1));
        seekers.clear();
        seekers.extend(current.map(|it| it.0));
        if !seekers.is_empty() {
            physics.find_targets(seekers, targets)?;
        }
        seekers.iter().zip(targets).for_each(|(seeker, target)| reply(seeker.body, *target));
        Ok(())
    }

    pub fn hash(&self, digest: &mut Digest) -> Result {
        self.waiting.iter().enumerate().try_for_each(|(place, (seeker, update))| {
            let filter = seeker.filter;
            let filter = (filter.category, filter.mask, filter.levels.bits(), filter.sensors);
            let fields = (update, seeker.body, seeker.range, filter, seeker.blockers);
            digest.add(Section::Search, place, &fields)
        })
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.waiting.clone_from(&source.waiting);
    }
}
