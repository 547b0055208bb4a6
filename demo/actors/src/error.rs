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
    /// More than one turn or command of a tick failed. Here are all their errors, in the order in
    /// which they happened.
    #[error("{}", summary(.0))]
    Several(Vec<Error>),
    /// A number is out of range.
    #[error("{name} is {value}, but must be {allowed}")]
    #[non_exhaustive]
    InvalidValue {
        /// The argument.
        name: &'static str,
        /// What was given.
        value: String,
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
    /// A value's `Serialize` failed.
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

impl Error {
    #[cold]
    pub(crate) fn invalid(name: &'static str, value: impl ToString, allowed: &'static str) -> Self {
        Self::InvalidValue { name, value: value.to_string(), allowed }
    }
}

fn summary(errors: &[Error]) -> String {
    let first = errors.first().map(Error::to_string).unwrap_or_default();
    format!("{} errors, of which the first is: {first}", errors.len())
}

/// The failures of work that goes on regardless.
#[derive(Debug, Default)]
pub(crate) struct Failures(Vec<Error>);

impl Failures {
    #[inline]
    pub fn note(&mut self, result: Result) {
        match result {
            Ok(()) => {}
            Err(Error::Several(errors)) => self.0.extend(errors),
            Err(error) => self.0.push(error),
        }
    }

    pub fn take(&mut self) -> Result {
        match self.0.len() {
            0 | 1 => self.0.pop().map_or(Ok(()), Err),
            _ => Err(Error::Several(std::mem::take(&mut self.0))),
        }
    }
}
