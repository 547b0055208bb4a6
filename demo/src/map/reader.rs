//! Moving AI's `.map` format: the lines `type octile`, `height H`, `width W` and `map`, then H rows
//! of W characters.

use std::path::Path;

use physics::glam::IVec2;

use super::{Map, Terrain};
use crate::text::{self, LoadError, SyntaxError, quote};

/// Several times the largest map. It keeps a wrong file from filling the memory.
const MAX_BYTES: u64 = 64 << 20;

impl Map {
    /// Loads the map in the Moving AI `.map` file at `path`.
    ///
    /// # Errors
    /// The file cannot be read or is over 64 MiB, or [`from_bytes`](Self::from_bytes) refuses it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        text::load("map", path.as_ref(), MAX_BYTES, Self::from_bytes)
    }

    /// Reads the content of a `.map` file, in UTF-8 or in UTF-16 with a byte-order mark.
    ///
    /// Line endings, a byte-order mark, blank lines, spaces round a line, and the case and order of
    /// the header make no difference.
    ///
    /// # Errors
    /// The header is faulty, a side is over [`Map::MAX_SIDE`], or the rows do not match the header.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SyntaxError> {
        parse(&text::decode(bytes))
    }
}

fn parse(text: &str) -> Result<Map, SyntaxError> {
    let (mut lines, last_line) = (text::lines(text), text::last_line(text));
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
    Ok(Map::from_rows(size, &cells))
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
    let most = Map::MAX_SIDE as usize;
    let Some(cells) = value.parse().ok().filter(|cells| (1..=most).contains(cells)) else {
        let value = quote(value);
        return Err(format!("the {name} is {value}, but must be a whole number from 1 to {most}"));
    };
    side.replace(cells).map_or(Ok(()), |_| Err(format!("the {name} is given twice")))
}

pub(crate) fn parse_row(row: &str, width: usize, cells: &mut Vec<Terrain>) -> Result<(), String> {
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
