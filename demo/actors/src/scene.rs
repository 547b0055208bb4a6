//! The part of a world that actors read.

use throng_nav::Navigator;

use crate::clock::Clock;
use crate::directory::Directory;

/// Nothing that an actor can see of this changes while the actors of a tick run.
pub(crate) struct Scene<S> {
    pub entities: hecs::World,
    pub directory: Directory,
    pub navigator: Option<Navigator>,
    pub shared: S,
    pub clock: Clock,
}
