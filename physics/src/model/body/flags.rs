//! What a body is and does, in one word.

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
        /// Told to sleep, and asleep to the user. It takes part in one more step, without moving,
        /// to learn what it touches.
        const SLEEP_CANDIDATE = 1 << 11;
        /// Changed since the last step in a way that its contacts must be checked for.
        const EDITED = 1 << 12;

        /// On the disc path.
        const DISC = 1 << 13;
        /// A disc that is in the grid, and not parked.
        const IN_GRID = 1 << 14;
        /// On the list of discs that enter the grid at the next step.
        const JOINING = 1 << 15;

        // What a disc's pairs need beyond the bare push. A step skips what no awake disc needs.
        const FILTERED = 1 << 16;
        const ROUGH = 1 << 17;
        const CONTACT_EVENTS = 1 << 18;
        const HIT_EVENTS = 1 << 19;
        const BOUNCY = 1 << 21;
        const SPINS = 1 << 22;
        const DISC_NEEDS = 0b110_1111 << 16;
        /// Only in a step's copy of a disc's flags: a force or damping acts on it.
        const FORCED = 1 << 23;

        /// Has a joint.
        const JOINTED = 1 << 20;
        const DRIVEN = 1 << 24;
        /// Has ground friction.
        const GROUNDED = 1 << 25;
        /// Has a drive that turns it, or that minds which way it faces.
        const HAS_HEADING_CONTROL = 1 << 26;
        /// Its helm has work to do.
        const AIMING = 1 << 27;

        // Within a step, why the body has been halted.
        const OUT_OF_BOUNDS = 1 << 30;
        const OVERFLOWED = 1 << 31;
        const INVALID = 0b11 << 30;
    }
}
