//! Queries, and what is built on them.

mod brute_force;
mod bulk;
mod cases;
mod contact_data;
mod forces;
mod masks;
mod mover;
mod random_world;
mod targets;
mod tiles;
