use physics::Vec2;

/// What a player can tell a group of units to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    /// Drop all orders, and gather round the open ground nearest to a point.
    Move(Vec2),
    /// Go there after the orders already given.
    QueueMove(Vec2),
    /// Drop all orders, and stand still.
    Stop,
}
