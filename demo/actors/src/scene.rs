//! The part of a world that actors read.

use physics::World;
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

/// Calls `work` on every part, on as many threads as the world has workers.
pub(crate) fn run_parts<T: Send>(
    physics: &mut World,
    parts: impl Iterator<Item = T> + Send,
    is_large: bool,
    work: impl Fn(&World, T) + Sync,
) {
    let (physics, parts) = (&*physics, std::sync::Mutex::new(parts));
    let next = || parts.lock().ok()?.next();
    let take_parts = || std::iter::from_fn(next).for_each(|part| work(physics, part));
    if !is_large || physics.workers() == 1 {
        return take_parts();
    }
    std::thread::scope(|scope| {
        for _ in 1..physics.workers() {
            // If no thread can be started, the caller takes all the parts.
            _ = std::thread::Builder::new().spawn_scoped(scope, take_parts);
        }
        take_parts();
    });
}
