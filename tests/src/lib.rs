//! Behaviour tests through the public API: one binary, with a module per topic.

#![cfg(test)]

mod shapes;
mod tree;
