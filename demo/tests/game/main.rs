//! Plays the game through its library and its command line, with no window.

mod actors;
mod battle;
mod command_line;
mod maps;
mod navigation;
mod support;
