//! Behaviour tests through the public API: one binary, with a module per topic.

#![cfg(any(test, doctest))]

mod bad_input;
mod chains;
mod continuous;
mod crowds;
mod determinism;
mod drives;
mod edits;
mod events;
mod hooks;
mod interplay;
mod joints;
mod levels;
mod manual;
mod mechanics;
mod paths;
mod push_rules;
mod queries;
mod samples;
mod scenes;
mod seams;
mod sensors;
mod shapes;
mod sleep;
mod support;
mod tools;
mod tree;
