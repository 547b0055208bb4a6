//! Moving AI's `.map` format: the lines `type octile`, `height H`, `width W` and `map`, then H rows
//! of W characters.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use physics::glam::IVec2;

use super::{Map, Terrain};

/// The greatest width and height of a map, in cells.
pub const MAX_SIDE: usize = 4096;

/// Several times the largest map. It keeps a wrong file from filling the memory.
const MAX_BYTES: usize = 64 << 20;

/// Why a map file could not be loaded.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The file could not be read.
    #[error("cannot read the map {}: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
    /// The file is not a map.
    #[error("{}: {}", .0.display(), .1)]
    Syntax(PathBuf, SyntaxError),
}

/// What is wrong with a map's text, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct SyntaxError {
    /// The line, counted from 1.
    pub line: usize,
    /// What was found, and what is allowed.
    pub cause: String,
}

/// Loads the map in the file at `path`.
pub fn read(path: &Path) -> Result<Map, ReadError> {
    let text = read_text(path).map_err(|error| ReadError::Io(path.into(), error))?;
    parse(&text).map_err(|error| ReadError::Syntax(path.into(), error))
}

/// Reads a map from its text.
///
/// Line endings, a byte-order mark, blank lines, spaces round a line, and the case and order of
/// the header make no difference.
pub fn parse(text: &str) -> Result<Map, SyntaxError> {
    let text = text.trim_start_matches('\u{feff}');
    let newline = if text.contains('\n') { '\n' } else { '\r' };
    let last_line = text.trim_end().split(newline).count();
    let mut lines = (1..).zip(text.split(newline).map(str::trim)).filter(|(_, s)| !s.is_empty());

    let (width, height) = parse_header(&mut lines, last_line)?;
    let mut cells = Vec::new();
    for rows_read in 0..height {
        let Some((line, row)) = lines.next() else {
            let cause = format!("the map ends after {rows_read} rows, but its height is {height}");
            return Err(SyntaxError { line: last_line, cause });
        };
        parse_row(row, width, &mut cells).map_err(|cause| SyntaxError { line, cause })?;
    }
    if let Some((line, _)) = lines.next() {
        let cause = format!("the map has more rows than its height of {height}");
        return Err(SyntaxError { line, cause });
    }
    let size = IVec2::new(width as i32, height as i32);
    Ok(Map::from_fn(size, |cell| cells[cell.y as usize * width + cell.x as usize]))
}

fn read_text(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_BYTES {
        let limit = format!("it is too large for a map of at most {MAX_SIDE}×{MAX_SIDE} cells");
        return Err(io::Error::other(limit));
    }
    // Windows tools write UTF-16, and always mark it.
    let code_unit = match bytes[..] {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => return Ok(String::from_utf8_lossy(&bytes).into_owned()),
    };
    let code_units: Vec<_> = bytes.chunks_exact(2).map(|b| code_unit([b[0], b[1]])).collect();
    Ok(String::from_utf16_lossy(&code_units))
}

/// Reads up to and including the line `map`, and returns the width and height.
fn parse_header<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
    last_line: usize,
) -> Result<(usize, usize), SyntaxError> {
    let (mut width, mut height) = (None, None);
    for (line, text) in lines {
        let at_line = |cause| SyntaxError { line, cause };
        let lowercase = text.to_ascii_lowercase();
        match lowercase.split_whitespace().take(3).collect::<Vec<_>>()[..] {
            ["type", "octile"] => {}
            ["width", value] => parse_side("width", value, &mut width).map_err(at_line)?,
            ["height", value] => parse_side("height", value, &mut height).map_err(at_line)?,
            ["map"] => {
                let missing = if width.is_none() { "width" } else { "height" };
                let cause = format!("the header has no `{missing}` before `map`");
                return width.zip(height).ok_or(at_line(cause));
            }
            _ => {
                let expected = "`type octile`, `height N`, `width N` or `map`";
                return Err(at_line(format!("expected {expected}, but found {}", quote(text))));
            }
        }
    }
    Err(SyntaxError { line: last_line, cause: "the file ends before the line `map`".into() })
}

fn parse_side(name: &str, value: &str, side: &mut Option<usize>) -> Result<(), String> {
    let Some(cells) = value.parse().ok().filter(|cells| (1..=MAX_SIDE).contains(cells)) else {
        let value = quote(value);
        return Err(format!(
            "the {name} is {value}, but must be a whole number from 1 to {MAX_SIDE}"
        ));
    };
    side.replace(cells).map_or(Ok(()), |_| Err(format!("the {name} is given twice")))
}

fn parse_row(row: &str, width: usize, cells: &mut Vec<Terrain>) -> Result<(), String> {
    for (column, symbol) in (1..).zip(row.chars()) {
        cells.push(match symbol {
            '.' | 'G' => Terrain::Ground,
            'S' => Terrain::Swamp,
            'W' => Terrain::Water,
            'T' => Terrain::Trees,
            '@' | 'O' => Terrain::Rock,
            _ => return Err(format!("{symbol:?} in column {column} is none of . G S W T @ O")),
        });
    }
    // Every symbol is one byte.
    match row.len() {
        length if length == width => Ok(()),
        length => Err(format!("the row has {length} cells, but the width is {width}")),
    }
}

/// The start of `text`, safe to print.
fn quote(text: &str) -> String {
    format!("{:?}", text.chars().take(40).collect::<String>())
}
