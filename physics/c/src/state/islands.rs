//! Awake islands, which Box2D keeps and the engine does not.

use std::collections::BTreeSet;

use physics::{BodyId, BodyType};

use super::World;
use crate::error::Result;

impl World {
    /// The awake bodies that contacts and joints link to an awake body, with that body.
    pub fn awake_island(&self, start: BodyId) -> Result<BTreeSet<BodyId>> {
        let (mut island, mut open) = (BTreeSet::from([start]), vec![start]);
        while let Some(key) = open.pop() {
            let body = self.engine.body(key)?;
            let touched = body.contacts().map(|contact| contact.other_body);
            let joined = body.joints().flat_map(|joint| [joint.body_a(), joint.body_b()]);
            for other in touched.chain(joined) {
                let view = self.engine.body(other)?;
                if view.body_type() != BodyType::Static && view.is_awake() && island.insert(other) {
                    open.push(other);
                }
            }
        }
        Ok(island)
    }
}
