//! What surrounds a snapshot's contents: a signature, the format, the length and a checksum.

use crate::error::SnapshotError;

/// As in PNG, the first and last bytes show up a transfer that took the file for text.
const SIGNATURE: &[u8; 8] = b"\x89THRONG\n";
/// The format that is written. Every earlier one is read too.
const FORMAT: u32 = 2;

/// Wraps what `write` appends.
pub(super) fn seal(write: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = [&SIGNATURE[..], &FORMAT.to_le_bytes(), &0_u64.to_le_bytes()].concat();
    let start = bytes.len();
    write(&mut bytes);
    let length = (bytes.len() - start) as u64;
    bytes[start - size_of::<u64>()..start].copy_from_slice(&length.to_le_bytes());
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The format and the contents, if they are whole.
pub(super) fn open(bytes: &[u8]) -> Result<(u32, &[u8]), SnapshotError> {
    use SnapshotError::{Damaged, Foreign, Newer, Truncated};
    let unsigned = if SIGNATURE.starts_with(bytes) { Truncated } else { Foreign };
    let rest = bytes.strip_prefix(SIGNATURE).ok_or(unsigned)?;
    let (&format, rest) = rest.split_first_chunk().ok_or(Truncated)?;
    let format = u32::from_le_bytes(format);
    match format {
        1..=FORMAT => {}
        0 => return Err(Damaged),
        newer => return Err(Newer(newer)),
    }
    let (&length, rest) = rest.split_first_chunk().ok_or(Truncated)?;
    let length = usize::try_from(u64::from_le_bytes(length)).map_err(|_| Truncated)?;
    let (contents, rest) = rest.split_at_checked(length).ok_or(Truncated)?;
    let (&checksum, excess) = rest.split_first_chunk().ok_or(Truncated)?;
    let covered = &bytes[..bytes.len() - rest.len()];
    let is_whole = excess.is_empty() && crc32fast::hash(covered) == u32::from_le_bytes(checksum);
    if is_whole { Ok((format, contents)) } else { Err(Damaged) }
}
