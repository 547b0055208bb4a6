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
    /// A number of yours, which comes back in the answer to tell searches apart. By default 0.
    pub user_data: u64,
}

impl SearchDef {
    /// A search that sees through everything.
    pub fn new(range: f32, filter: QueryFilter) -> Self {
        Self { range, filter, blockers: 0, user_data: 0 }
    }

    /// Sets the categories that block the line of sight.
    pub fn blockers(self, blockers: u64) -> Self {
        Self { blockers, ..self }
    }

    /// Sets the number that comes back in the answer.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }
}

/// The answer to [`Context::find_target`](crate::Context::find_target).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SearchResult {
    /// The nearest shape that is in range and in sight, if there is one.
    pub target: Option<Neighbor>,
    /// That of the [search](SearchDef::user_data).
    pub user_data: u64,
}

#[derive(Clone, Copy)]
pub(crate) struct Search {
    pub seeker: Seeker,
    pub user_data: u64,
    /// The update in which it was asked for.
    pub update: u64,
}

#[derive(Default)]
pub(crate) struct Searches {
    /// Oldest first.
    waiting: Vec<Search>,

    // Working memory.
    /// For each body, the last update in which it asked.
    latest: SlotTable<u64>,
    seekers: Vec<Seeker>,
    targets: Vec<Option<Neighbor>>,
}

impl Searches {
    #[inline]
    pub fn push(&mut self, search: Search) {
        self.waiting.push(search);
    }

    /// Answers the searches of each body's latest update, and drops its earlier ones.
    pub fn answer(
        &mut self,
        physics: &mut World,
        mut reply: impl FnMut(BodyId, SearchResult),
    ) -> Result {
        let Self { waiting, latest, seekers, targets } = self;
        waiting.retain(|it| physics.body(it.seeker.body).is_ok());
        waiting.iter().for_each(|it| latest.insert(it.seeker.body.to_bits(), it.update));
        waiting.retain(|it| latest.get(it.seeker.body.to_bits()) == Some(it.update));
        seekers.clear();
        seekers.extend(waiting.iter().map(|it| it.seeker));
        let searches = waiting.drain(..);
        if !seekers.is_empty() {
            physics.find_targets(seekers, targets)?;
        }
        for (Search { seeker, user_data, .. }, &target) in searches.zip(&*targets) {
            reply(seeker.body, SearchResult { target, user_data });
        }
        Ok(())
    }

    pub fn hash(&self, digest: &mut Digest) -> Result {
        self.waiting.iter().enumerate().try_for_each(|(place, search)| {
            let Seeker { body, range, filter, blockers, .. } = search.seeker;
            let options = (filter.sensors, filter.seamless, filter.ignore_masks);
            let filter = (filter.category, filter.mask, filter.levels.bits(), options);
            let fields = (search.update, search.user_data, body, range, filter, blockers);
            digest.add(Section::Search, place, &fields)
        })
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.waiting.clone_from(&source.waiting);
    }
}
