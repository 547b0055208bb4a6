//! What differs between a desktop and a web page. Each module has the same items.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;

#[cfg(target_family = "wasm")]
pub use browser::*;
#[cfg(not(target_family = "wasm"))]
pub use desktop::*;

/// A page cannot quit, and has no threads.
pub const IS_BROWSER: bool = cfg!(target_family = "wasm");

/// A file that the user has dropped on the page.
pub struct DroppedFile {
    pub name: String,
    pub bytes: Vec<u8>,
}
