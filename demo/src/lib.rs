//! The game behind the demo, with no graphics in it.
