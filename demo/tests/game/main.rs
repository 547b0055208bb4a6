//! Plays the game through its library and its command line, with no window.

mod battle;
mod bridge;
mod cargo;
mod combat;
#[cfg(feature = "program")]
mod command_line;
mod maps;
mod marching;
mod replays;
mod support;
