//! Behaviour tests through the public API: one binary, with a module per topic.

#![cfg(any(test, doctest))]

mod allocation;
mod bad_input;
mod chains;
mod continuous;
mod crowds;
mod determinism;
mod drives;
mod edits;
mod events;
mod hash;
mod hooks;
mod interplay;
mod joints;
mod layers;
mod levels;
mod limits;
mod manual;
mod mechanics;
mod melee;
mod paths;
mod push_rules;
mod queries;
mod random_calls;
mod rolling;
mod samples;
mod scenes;
mod seams;
mod sensors;
mod shapes;
mod sleep;
mod snapshots;
mod support;
mod tools;
mod tree;
