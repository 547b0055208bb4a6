//! Reads a replay's text: first its signature and checksum, and then its lines.

use std::ops::RangeInclusive;
use std::str::{FromStr, SplitWhitespace};

use physics::Vec2;

use super::{FORMAT, RecordedOrder, Replay, SIGNATURE, checksum, format_of};
use crate::layout::Setup;
use crate::map::{Cell, Map, parse_row};
use crate::order::{CargoId, Order, UnitId};
use crate::text::{self, SyntaxError, quote};

impl Replay {
    /// Reads the content of a replay file, of this release or any earlier one.
    ///
    /// Any bytes are safe to give: time and memory are in proportion to their number.
    ///
    /// # Errors
    /// They are not a replay, are of a newer format, are cut short or damaged, or hold a value that
    /// is out of range.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SyntaxError> {
        let text = text::decode(bytes);
        let format = read_format(&text)?;
        let end = check_end(&text)?;
        let mut lines = text::lines(&text).skip(1).map(|(number, text)| Line::new(number, text));
        // The empty fallback is never reached: the last line is `end`, which either finishes the
        // loop below or is a syntax error.
        let mut next = || lines.next().unwrap_or(Line::new(end, ""));

        let mut replay = read_header(&mut next)?;
        loop {
            let mut line = next();
            match line.word() {
                "bridge" if replay.hashes.is_empty() && replay.orders.is_empty() => {
                    let (corner, size) = (line.cell("a corner")?, line.cell("a size")?);
                    let built = replay.setup.map.add_bridge(corner, size);
                    built.map_err(|error| line.error(error.to_string()))?;
                }
                word @ ("order" | "queue") => {
                    let entry = read_order(&mut line, &replay, word == "queue")?;
                    if format_of(entry.order) > format {
                        return Err(line.error(format!("format {format} has no such order")));
                    }
                    replay.orders.push(entry);
                }
                "tick" => {
                    line.keyword(&(replay.ticks() + 1).to_string())?;
                    replay.hashes.push(line.hash()?);
                }
                "end" if line.number == end => {
                    return match replay.orders.last() {
                        Some(last) if last.ticks_before == replay.ticks() => {
                            Err(line.error("the last order has no tick after it".into()))
                        }
                        _ => Ok(replay),
                    };
                }
                other => return Err(line.unexpected("`order`, `queue` or `tick`", other)),
            }
            line.finish()?;
        }
    }
}

fn read_format(text: &str) -> Result<u32, SyntaxError> {
    let (number, first) = text::lines(text).next().unwrap_or((1, ""));
    let mut line = Line::new(number, first);
    if !SIGNATURE.split(' ').all(|word| line.word() == word) {
        let found = quote(first);
        return Err(line.error(format!("a replay starts with `{SIGNATURE}`, and not {found}")));
    }
    match line.number("the number of a format", 1..=u32::MAX)? {
        format @ ..=FORMAT => line.finish().map(|()| format),
        newer => Err(line.error(format!(
            "the replay is of format {newer}, and needs a newer release: this one reads up to {FORMAT}"
        ))),
    }
}

/// Checks that the last line is `end` with the checksum of all earlier lines, and returns its
/// number.
fn check_end(text: &str) -> Result<usize, SyntaxError> {
    let (number, last) = text::lines(text).last().unwrap_or((1, ""));
    let mut line = Line::new(number, last);
    if line.word() != "end" {
        return Err(
            line.error("the replay is cut short or damaged: its last line is not `end`".into())
        );
    }
    let body = text::lines(text).take_while(|&(earlier, _)| earlier < number);
    if line.word() != format!("{:08x}", checksum(body.map(|(_, text)| text))) {
        return Err(line.error("the replay is damaged: its checksum does not match".into()));
    }
    line.finish().map(|()| number)
}

fn read_header<'a>(next: &mut impl FnMut() -> Line<'a>) -> Result<Replay, SyntaxError> {
    let is_release = |it: &&str| it.len() <= 64 && it.bytes().all(|byte| byte.is_ascii_graphic());
    let release = next()
        .field("release", |line| line.value("a release", |it| Some(it).filter(is_release)))?;
    let units = next().field("units", |line| line.count("a number of units", Setup::MAX_UNITS))?;
    let seed = next().field("seed", |line| line.number("a seed", 0..=u64::MAX))?;
    let (width, height) = next().field("map", |line| {
        Ok((line.count("a width", Map::MAX_SIDE)?, line.count("a height", Map::MAX_SIDE)?))
    })?;

    let mut cells = Vec::new();
    for _ in 0..height {
        let mut line = next();
        parse_row(line.word(), width as usize, &mut cells).map_err(|cause| line.error(cause))?;
        line.finish()?;
    }
    let map = Map::from_rows(Cell::new(width as i32, height as i32), &cells);
    Ok(Replay { release: release.into(), ..Replay::new(Setup::on_map(map, units, seed)) })
}

fn read_order(
    line: &mut Line,
    replay: &Replay,
    is_queued: bool,
) -> Result<RecordedOrder, SyntaxError> {
    let order = match line.word() {
        "move" => Order::Move(line.point()?),
        "attack" => Order::AttackMove(line.point()?),
        "carry" => Order::Carry(line.cargo()?),
        "hold" => Order::Hold,
        "stop" => Order::Stop,
        "target" => {
            let last = replay.setup.units - 1;
            Order::Attack(UnitId(line.number(&format!("a unit from 0 to {last}"), 0..=last)?))
        }
        "push" => Order::Push(line.cargo()?, line.point()?),
        other => {
            let expected = "`move`, `attack`, `carry`, `hold`, `stop`, `target` or `push`";
            return Err(line.unexpected(expected, other));
        }
    };
    line.keyword("units")?;
    let (mut units, mut least, count) = (Vec::new(), 0, replay.setup.units);
    let expected = format!("a unit or a run of units, in ascending order and below {count}");
    while units.is_empty() || !line.is_finished() {
        let run = line.value(&expected, |word| {
            let (first, last) = word.split_once('-').unwrap_or((word, word));
            let (first, last) = (first.parse().ok()?, last.parse().ok()?);
            (least <= first && first <= last && last < count).then_some(first..=last)
        })?;
        least = run.end() + 1;
        units.push(run);
    }
    Ok(RecordedOrder { ticks_before: replay.ticks(), units, order, is_queued })
}

/// The words of a line that are still to be read.
struct Line<'a> {
    number: usize,
    words: SplitWhitespace<'a>,
}

impl<'a> Line<'a> {
    fn new(number: usize, text: &'a str) -> Self {
        Self { number, words: text.split_whitespace() }
    }

    /// The next word, or an empty one.
    fn word(&mut self) -> &'a str {
        self.words.next().unwrap_or_default()
    }

    fn value<T>(
        &mut self,
        expected: &str,
        parse: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<T, SyntaxError> {
        let word = self.word();
        parse(word).filter(|_| !word.is_empty()).ok_or_else(|| self.unexpected(expected, word))
    }

    fn keyword(&mut self, keyword: &str) -> Result<(), SyntaxError> {
        self.value(&format!("`{keyword}`"), |word| (word == keyword).then_some(()))
    }

    fn number<T: FromStr + PartialOrd>(
        &mut self,
        expected: &str,
        range: RangeInclusive<T>,
    ) -> Result<T, SyntaxError> {
        self.value(expected, |word| word.parse().ok().filter(|number| range.contains(number)))
    }

    fn count(&mut self, expected: &str, most: u32) -> Result<u32, SyntaxError> {
        self.number(&format!("{expected} from 1 to {most}"), 1..=most)
    }

    fn cell(&mut self, expected: &str) -> Result<Cell, SyntaxError> {
        Ok(Cell::new(self.number(expected, 0..=i32::MAX)?, self.number(expected, 0..=i32::MAX)?))
    }

    fn cargo(&mut self) -> Result<CargoId, SyntaxError> {
        self.number("the number of a box", 0..=u32::MAX).map(CargoId)
    }

    fn point(&mut self) -> Result<Vec2, SyntaxError> {
        let expected = format!("a coordinate from -{0} to {0}", Order::MAX_COORDINATE);
        let parse = |word: &str| word.parse().ok().filter(|&it| Order::allows(it));
        let mut coordinate = || self.value(&expected, parse);
        Ok(Vec2::new(coordinate()?, coordinate()?))
    }

    fn hash(&mut self) -> Result<u64, SyntaxError> {
        self.value("a hash of 16 hexadecimal digits", |word| {
            let is_whole = word.len() == 16 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
            u64::from_str_radix(word, 16).ok().filter(|_| is_whole)
        })
    }

    /// Reads a whole line that starts with `name`.
    fn field<T>(
        mut self,
        name: &str,
        read: impl FnOnce(&mut Self) -> Result<T, SyntaxError>,
    ) -> Result<T, SyntaxError> {
        self.keyword(name)?;
        let value = read(&mut self)?;
        self.finish().map(|()| value)
    }

    fn is_finished(&self) -> bool {
        self.words.clone().next().is_none()
    }

    fn finish(&mut self) -> Result<(), SyntaxError> {
        self.words.next().map_or(Ok(()), |word| Err(self.unexpected("the end of the line", word)))
    }

    fn unexpected(&self, expected: &str, found: &str) -> SyntaxError {
        self.error(format!("expected {expected}, but found {}", quote(found)))
    }

    fn error(&self, cause: String) -> SyntaxError {
        SyntaxError { line: self.number, cause }
    }
}
