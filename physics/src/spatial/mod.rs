//! Indexes that find what is near what.

mod tree;

pub use tree::{Proxy, Tree};
