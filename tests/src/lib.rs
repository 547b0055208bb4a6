//! Behaviour tests through the public API: one binary, with a module per topic.

#![cfg(test)]

mod mechanics;
mod scenes;
mod shapes;
mod support;
mod tree;
