//! A body's type, options and state, as bit flags.

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct BodyFlags: u32 {
        const DYNAMIC = 1 << 0;
        const KINEMATIC = 1 << 1;
        const ENABLED = 1 << 2;
        const LOCK_X = 1 << 3;
        const LOCK_Y = 1 << 4;
        const LOCK_ANGLE = 1 << 5;
        const CAN_SLEEP = 1 << 6;
        const BULLET = 1 << 7;
        const FAST_ROTATION = 1 << 8;
        const RECYCLES_CONTACTS = 1 << 9;

        /// Takes part in the next step.
        const AWAKE = 1 << 10;
        /// The user has put it to sleep, and it is reported as asleep. It takes part in one more
        /// step, without moving, so that its contacts are found.
        const SLEEP_CANDIDATE = 1 << 11;
        /// Edited since the last step, so its contacts must be checked again.
        const EDITED = 1 << 12;

        /// On the disc path.
        const DISC = 1 << 13;
        /// A disc that is in the grid, and not parked in the buckets of sleeping discs.
        const IN_GRID = 1 << 14;
        /// On the list of discs that enter the grid at the next step.
        const ENTERING_GRID = 1 << 15;

        // The features that a disc's pairs need besides the normal constraint. A step skips the
        // work for any that no awake disc has.
        /// Its filter, its levels or the custom filter may reject another disc.
        const FILTERED = 1 << 16;
        /// Has friction, or a hook may give it some.
        const HAS_FRICTION = 1 << 17;
        const CONTACT_EVENTS = 1 << 18;
        const HIT_EVENTS = 1 << 19;
        /// Has restitution, or a hook may give it some.
        const HAS_RESTITUTION = 1 << 21;
        /// Its rotation is not locked.
        const SPINS = 1 << 22;
        /// The six flags above.
        const DISC_FEATURES = 0b110_1111 << 16;
        /// Only in a step's copy of a disc's flags: a force or damping acts on it.
        const FORCED = 1 << 23;

        /// Has a joint.
        const JOINTED = 1 << 20;
        /// Has a drive.
        const DRIVEN = 1 << 24;
        /// Has ground friction.
        const HAS_GROUND_FRICTION = 1 << 25;
        /// Has a drive with a `turn_rate` or a `move_angle`.
        const HAS_HEADING_CONTROL = 1 << 26;
        /// Its heading control must run in the next step.
        const NEEDS_HEADING_UPDATE = 1 << 27;
        /// Has a drive with avoidance.
        const AVOIDS = 1 << 28;
        /// At the last update of avoidance it was a mover with no target body. Two such bodies slip
        /// past each other whatever their rule's `slip`.
        const SLIPS = 1 << 29;

        // Set within a step on a body that was halted, to record why.
        const OUT_OF_BOUNDS = 1 << 30;
        const OVERFLOWED = 1 << 31;
        const INVALID = 0b11 << 30;
    }
}
