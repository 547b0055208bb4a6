//! A replay as text.

use std::fmt::{self, Write};

use super::{RecordedOrder, Replay, SIGNATURE, checksum, format_of};
use crate::map::{Cell, Map, Terrain};
use crate::order::Order;

impl Replay {
    /// The content of its file, in the oldest format that has all its orders.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut text = String::new();
        self.write(&mut text).expect("a string takes any text");
        text.into_bytes()
    }

    fn write(&self, out: &mut String) -> fmt::Result {
        let format = self.orders.iter().map(|entry| format_of(entry.order)).max().unwrap_or(1);
        writeln!(out, "{SIGNATURE} {format}\nrelease {}", self.release)?;
        writeln!(out, "units {}\nseed {}", self.setup.units, self.setup.seed)?;
        write_map(out, &self.setup.map)?;
        let mut orders = self.orders.iter().peekable();
        for (tick, hash) in (1..).zip(&self.hashes) {
            while let Some(entry) = orders.next_if(|entry| entry.ticks_before < tick) {
                write_order(out, entry)?;
            }
            writeln!(out, "tick {tick} {hash:016x}")?;
        }
        let checksum = checksum(out.lines());
        writeln!(out, "end {checksum:08x}")
    }
}

fn write_map(out: &mut String, map: &Map) -> fmt::Result {
    let size = map.size();
    writeln!(out, "map {} {}", size.x, size.y)?;
    for y in 0..size.y {
        out.extend((0..size.x).map(|x| match map.terrain()[Cell::new(x, y)] {
            Terrain::Ground => '.',
            Terrain::Swamp => 'S',
            Terrain::Water => 'W',
            Terrain::Trees => 'T',
            Terrain::Rock => '@',
        }));
        out.push('\n');
    }
    for bounds in map.bridges().iter().map(|bridge| bridge.bounds()) {
        let (corner, size) = (bounds.min, bounds.size());
        writeln!(out, "bridge {} {} {} {}", corner.x, corner.y, size.x, size.y)?;
    }
    Ok(())
}

fn write_order(out: &mut String, entry: &RecordedOrder) -> fmt::Result {
    out.push_str(if entry.is_queued { "queue " } else { "order " });
    // Rust prints the shortest decimal that reads back as the same float.
    match entry.order {
        Order::Move(goal) => write!(out, "move {} {}", goal.x, goal.y),
        Order::AttackMove(goal) => write!(out, "attack {} {}", goal.x, goal.y),
        Order::Carry(cargo) => write!(out, "carry {}", cargo.0),
        Order::Hold => write!(out, "hold"),
        Order::Stop => write!(out, "stop"),
        Order::Attack(unit) => write!(out, "target {}", unit.0),
        Order::Push(cargo, goal) => write!(out, "push {} {} {}", cargo.0, goal.x, goal.y),
    }?;
    out.push_str(" units");
    for run in &entry.units {
        write!(out, " {}", run.start())?;
        if run.end() > run.start() {
            write!(out, "-{}", run.end())?;
        }
    }
    writeln!(out)
}
