//! What the readers of maps and replays share: encodings, lines and errors.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Why a map or a replay could not be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The file could not be read.
    #[error("cannot read the {kind} {}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// "map" or "replay".
        kind: &'static str,
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The file's content is faulty.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Syntax {
        /// The file.
        path: PathBuf,
        /// What is wrong, and where.
        cause: SyntaxError,
    },
}

/// What is wrong with the text of a map or a replay, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct SyntaxError {
    /// The line, counted from 1.
    pub line: usize,
    /// What was found, and what is allowed.
    pub cause: String,
}

/// Reads a file and passes its bytes to `parse`. `max_bytes` keeps a wrong file from exhausting
/// memory.
pub(crate) fn load<T>(
    kind: &'static str,
    path: &Path,
    max_bytes: u64,
    parse: fn(&[u8]) -> Result<T, SyntaxError>,
) -> Result<T, LoadError> {
    let failure = |cause| LoadError::Io { kind, path: path.into(), cause };
    let mut bytes = Vec::new();
    let file = File::open(path).map_err(failure)?;
    if file.take(max_bytes + 1).read_to_end(&mut bytes).map_err(failure)? as u64 > max_bytes {
        return Err(failure(io::Error::other(format!("it is over {} MiB", max_bytes >> 20))));
    }
    parse(&bytes).map_err(|cause| LoadError::Syntax { path: path.into(), cause })
}

/// Decodes UTF-8, or UTF-16 that has a byte-order mark. Invalid sequences are replaced.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The lines that are not blank, trimmed, with their numbers.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let newline = if text.contains('\n') { '\n' } else { '\r' };
    (1..).zip(text.split(newline).map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// The number of the last line that is not blank.
pub(crate) fn last_line(text: &str) -> usize {
    lines(text).last().map_or(1, |(number, _)| number)
}

/// The first 40 characters of `text`, quoted and escaped for an error message.
pub(crate) fn quote(text: &str) -> String {
    format!("{:?}", text.chars().take(40).collect::<String>())
}
