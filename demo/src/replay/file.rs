//! Replays on disk.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::Replay;
use crate::text::{self, LoadError};

/// Enough for days of play.
const MAX_BYTES: u64 = 1 << 30;

/// Why a replay could not be saved. Any earlier file of that name is unchanged.
#[derive(Debug, thiserror::Error)]
#[error("cannot save the replay {}: {cause}", path.display())]
#[non_exhaustive]
pub struct SaveError {
    /// The file.
    pub path: PathBuf,
    /// What the system said.
    pub cause: io::Error,
}

impl Replay {
    /// Loads the replay in the file at `path`.
    ///
    /// # Errors
    /// The file cannot be read or is over 1 GiB, or [`from_bytes`](Self::from_bytes) refuses it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        text::load("replay", path.as_ref(), MAX_BYTES, Self::from_bytes)
    }

    /// Writes a new file beside `path`, flushes it to the disk, and only then renames it. A crash
    /// at any moment leaves either the earlier file or the whole new one.
    ///
    /// # Errors
    /// The folder cannot be written, or `path` is read-only or not a plain file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        let path = path.as_ref();
        let write = || {
            let (mut temp_file, target) = create_temp_file(path)?;
            temp_file.write_all(&self.to_bytes())?;
            temp_file.as_file().sync_all()?;
            temp_file.persist(target)?;
            Ok(())
        };
        write().map_err(|cause| SaveError { path: path.into(), cause })
    }

    /// Tells before a game is played whether it could be saved at `path`. Changes nothing.
    ///
    /// # Errors
    /// As for [`save`](Self::save).
    pub fn check_destination(path: impl AsRef<Path>) -> Result<(), SaveError> {
        let path = path.as_ref();
        create_temp_file(path).map(drop).map_err(|cause| SaveError { path: path.into(), cause })
    }
}

/// Creates an empty temporary file beside `path`, which is deleted on drop unless it is persisted.
/// Also returns the path to rename it to.
fn create_temp_file(path: &Path) -> io::Result<(NamedTempFile, PathBuf)> {
    // Resolve symbolic links, so that the link is kept and its target is replaced.
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let earlier = fs::metadata(&target).ok();
    let names_folder = path.as_os_str().to_string_lossy().ends_with(std::path::is_separator);
    if names_folder || earlier.as_ref().is_some_and(|it| !it.is_file()) {
        return Err(io::Error::other("it is not a plain file"));
    }
    if earlier.as_ref().is_some_and(|it| it.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    // `File::create_new` gives default permissions, where `tempfile` would restrict it to its
    // owner.
    let temp_file = tempfile::Builder::new()
        .prefix(".replay-")
        .make_in(target.parent().unwrap_or(&target), |path| fs::File::create_new(path))?;
    if let Some(earlier) = earlier {
        temp_file.as_file().set_permissions(earlier.permissions())?;
    }
    Ok((temp_file, target))
}
