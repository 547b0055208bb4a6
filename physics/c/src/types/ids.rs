//! Ids. [`crate::state`] turns them into the engine's.

structs!(
    /// Names a world. All zeros is the null id.
    #[derive(Debug, PartialEq)]
    struct b2WorldId {
        index1: u16,
        generation: u16,
    }

    /// Names a body. All zeros is the null id.
    #[derive(Debug)]
    struct b2BodyId {
        index1: i32,
        world0: u16,
        generation: u16,
    }

    /// Names a shape. All zeros is the null id.
    #[derive(Debug)]
    struct b2ShapeId {
        index1: i32,
        world0: u16,
        generation: u16,
    }

    /// Names a chain. All zeros is the null id.
    #[derive(Debug)]
    struct b2ChainId {
        index1: i32,
        world0: u16,
        generation: u16,
    }

    /// Names a joint. All zeros is the null id.
    #[derive(Debug)]
    struct b2JointId {
        index1: i32,
        world0: u16,
        generation: u16,
    }
);
