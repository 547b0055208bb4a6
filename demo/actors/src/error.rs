use hecs::Entity;

/// What this library's calls, and an actor's turns, return.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Why a call or a turn failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An actor's turn, or a command that it gave, failed.
    #[error("{kind} {entity:?}: {cause}")]
    #[non_exhaustive]
    Actor {
        /// The name of its type.
        kind: &'static str,
        /// Its entity.
        entity: Entity,
        /// What went wrong.
        cause: Box<Error>,
    },
    /// A number is out of range.
    #[error("{name} is {value}, but must be {allowed}")]
    #[non_exhaustive]
    OutOfRange {
        /// The argument.
        name: &'static str,
        /// What was given.
        value: f32,
        /// What is allowed.
        allowed: &'static str,
    },
    /// The actor has no body, and the call needs one.
    #[error("the actor has no body: give it one with `ActorDef::body`")]
    NoBody,
    /// The world has no navigator, and the call needs one.
    #[error("the world has no navigator: give it one with `ActorWorld::set_navigator`")]
    NoNavigator,
    /// The actor is dead.
    #[error("there is no such actor: it has been despawned")]
    NoSuchActor,
    /// An actor asked for a joint between two other bodies.
    #[error("an actor can join only its own body to another")]
    ForeignJoint,
    /// A type was used both as an actor and as an ordinary component.
    #[error("{0} cannot be both an actor and an ordinary component")]
    MixedRoles(&'static str),
    /// A value's `Serialize` failed, or began a sequence without giving its length.
    #[error("a value of type {0} cannot be hashed, as it could not be serialized")]
    Unhashable(&'static str),
    /// The engine refused a call.
    #[error(transparent)]
    Physics(#[from] physics::Error),
    /// The navigator refused a call.
    #[error(transparent)]
    Navigation(#[from] throng_nav::Error),
    /// An error of the game's own, for an actor to return.
    #[error(transparent)]
    Game(#[from] Box<dyn std::error::Error + Send + Sync>),
}

/// The first of several failures, in work that goes on regardless.
#[derive(Debug, Default)]
pub(crate) struct FirstError(Option<Error>);

impl FirstError {
    #[inline]
    pub fn note(&mut self, result: Result) {
        if let Err(error) = result {
            self.0.get_or_insert(error);
        }
    }

    pub fn take(&mut self) -> Result {
        self.0.take().map_or(Ok(()), Err)
    }
}
