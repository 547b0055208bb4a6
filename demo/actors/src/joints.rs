//! Which actor made each joint.

use std::mem::discriminant;

use physics::{BodyId, JointDef, JointId, JointRef, World};

use crate::digest::{Digest, Section};
use crate::error::Result;
use crate::slots::SlotTable;

#[derive(Clone, Copy)]
struct Origin {
    /// The body of the actor that asked for it first.
    maker: BodyId,
    /// Whether the actor at the other end asked for it too.
    is_mutual: bool,
    update: u64,
}

/// The main loop's joints have no entry.
#[derive(Default)]
pub(crate) struct Joints {
    origins: SlotTable<Origin>,
    /// Working memory.
    found: Vec<JointId>,
}

/// It reads the shorter of the two bodies' lists, so a hub with many joints costs no more.
fn between(physics: &World, a: BodyId, b: BodyId) -> impl Iterator<Item = JointRef<'_>> {
    let bodies = physics.body(a).ok().zip(physics.body(b).ok());
    let shorter = bodies.map(|(a, b)| std::cmp::min_by_key(a.joints(), b.joints(), |it| it.len()));
    let joins_them =
        move |it: &JointRef<'_>| [[a, b], [b, a]].contains(&[it.body_a(), it.body_b()]);
    shorter.into_iter().flatten().filter(joins_them)
}

impl Joints {
    /// Makes a joint for the actor that has body `own`, or shares the one of the same type that the
    /// actor with body `other` has made in this update.
    pub fn join(
        &mut self,
        physics: &mut World,
        [own, other]: [BodyId; 2],
        def: &JointDef,
        update: u64,
    ) -> Result {
        let twin = between(physics, own, other).find_map(|joint| {
            let origin = self.origins.get(joint.id().to_bits())?;
            let is_twin = (origin.maker, origin.is_mutual, origin.update) == (other, false, update)
                && discriminant(&joint.kind()) == discriminant(&def.kind);
            is_twin.then_some((joint.id(), Origin { is_mutual: true, ..origin }))
        });
        let (joint, origin) = match twin {
            Some(twin) => twin,
            None => (physics.create_joint(def)?, Origin { maker: own, is_mutual: false, update }),
        };
        self.origins.insert(joint.to_bits(), origin);
        Ok(())
    }

    /// Calls `visit` on each joint to `other` that the actor with body `maker` asked for.
    pub fn for_each(
        &mut self,
        physics: &mut World,
        [maker, other]: [BodyId; 2],
        mut visit: impl FnMut(&mut World, JointId) -> Result<(), physics::Error>,
    ) -> Result {
        self.found.clear();
        self.found.extend(between(physics, maker, other).map(|it| it.id()).filter(|id| {
            self.origins.get(id.to_bits()).is_some_and(|it| it.maker == maker || it.is_mutual)
        }));
        Ok(self.found.iter().try_for_each(|&joint| visit(physics, joint))?)
    }

    /// An origin's update is left out, as it matters only during that update.
    pub fn hash(&self, physics: &World, digest: &mut Digest) -> Result {
        physics.joints().map(|joint| joint.id().to_bits()).try_for_each(|id| {
            let origin = self.origins.get(id).map(|it| (it.maker, it.is_mutual));
            digest.add(Section::Joint, id, &origin)
        })
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.origins.copy_from(&source.origins);
    }
}
