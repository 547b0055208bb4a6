//! A navigator as bytes, and as a hash.
//!
//! The bytes are a signature, the format's number, two parts in the wire format of `postcard`, and a
//! CRC-32 of all that. The [`Description`] is format 1, which every later release must read: never
//! change it, or the saved fields of [`Order`] and [`Unit`], without a new number and a reader for
//! the old. The [`Cache`] holds what else this release remembers, and may change freely.

use std::borrow::Cow;
use std::collections::VecDeque;

use physics::Levels;
use physics::glam::IVec2;
use serde::{Deserialize, Serialize};

use super::{Navigator, goal_key};
use crate::error::{Error, Result, SnapshotError, check};
use crate::graph::{Graph, Graphs, MAX_FOOTPRINT, Profile, SavedEntry, footprint};
use crate::math::mix;
use crate::order::{Group, Lifetime, Order, Pathfinder, Progress, Request, State, Unit};
use crate::route::Route;
use crate::terrain::{Terrain, Tile};

/// As in PNG, the first and last bytes show up a transfer that took the file for text.
const SIGNATURE: &[u8; 8] = b"\x89THRNAV\n";
const FORMAT: u32 = 1;

/// Only a cache that was written with this name is read.
const RELEASE: &str = concat!(env!("CARGO_PKG_NAME"), " ", env!("CARGO_PKG_VERSION"));

#[derive(Serialize, Deserialize)]
struct Description<'a> {
    size: [u32; 2],
    tile_size: f32,
    layers: Vec<SavedLayer>,
    work_rate: u32,
    next_order: u64,
    orders: Cow<'a, [Order]>,
    units: Cow<'a, [Unit]>,
    /// The release that wrote the cache.
    release: Cow<'a, str>,
}

#[derive(Serialize, Deserialize)]
struct SavedLayer {
    levels: u32,
    /// Row by row, how many tiles are alike, and their bits.
    runs: Vec<(u32, u16)>,
}

#[derive(Serialize, Deserialize)]
struct Cache {
    work_done: u32,
    graphs: Vec<(Profile, Vec<SavedEntry>)>,
    requests: [VecDeque<Request>; 2],
    orders: Vec<(Group, Vec<Route>)>,
    units: Vec<Progress>,
}

impl Navigator {
    /// The navigator as portable, checksummed bytes, which this and every later release can open.
    /// Save them beside the world's [snapshot](physics::World::snapshot).
    ///
    /// They hold everything but the last update's events. For rollback, `clone` is far faster.
    #[must_use]
    pub fn snapshot(&self) -> Vec<u8> {
        let Pathfinder { terrain, graphs, requests, .. } = &self.pathfinder;
        let description = Description {
            size: terrain.size().as_uvec2().to_array(),
            tile_size: terrain.tile_size(),
            layers: (0..terrain.layers().len())
                .map(|layer| SavedLayer::of(terrain, layer))
                .collect(),
            work_rate: self.work_rate,
            next_order: self.next_order,
            orders: Cow::Borrowed(&self.orders),
            units: Cow::Borrowed(&self.units.list),
            release: RELEASE.into(),
        };
        let cache = Cache {
            work_done: self.work_done,
            graphs: graphs.0.iter().map(|graph| (graph.profile, graph.save().collect())).collect(),
            requests: requests.clone(),
            orders: self.orders.iter().map(|it| (it.group.clone(), it.routes.clone())).collect(),
            units: self.units.list.iter().map(|unit| unit.progress).collect(),
        };
        let mut bytes =
            encode(&(description, cache), [&SIGNATURE[..], &FORMAT.to_le_bytes()].concat());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Opens a [snapshot](Self::snapshot). Ids stay valid.
    ///
    /// In the release that wrote the bytes, the navigator has the original's hash and its future, bit
    /// for bit. In a later one, every unit keeps its order, and the routes are planned afresh.
    ///
    /// # Errors
    /// [`Error::Snapshot`], if the bytes are foreign, newer, cut short, damaged or invalid.
    pub fn from_snapshot(bytes: &[u8]) -> Result<Self> {
        use SnapshotError::{Damaged, Foreign, Newer};
        let unsigned = if SIGNATURE.starts_with(bytes) { Damaged } else { Foreign };
        let (&format, rest) =
            bytes.strip_prefix(SIGNATURE).ok_or(unsigned)?.split_first_chunk().ok_or(Damaged)?;
        let format = u32::from_le_bytes(format);
        if format > FORMAT {
            return Err(Newer(format).into());
        }
        let (contents, &checksum) = rest.split_last_chunk().ok_or(Damaged)?;
        if format != FORMAT
            || crc32fast::hash(&bytes[..bytes.len() - 4]) != u32::from_le_bytes(checksum)
        {
            return Err(Damaged.into());
        }
        Self::read(contents).map_err(|error| match error {
            Error::Snapshot(_) => error,
            _ => invalid(error),
        })
    }

    fn read(contents: &[u8]) -> Result<Self> {
        let (saved, rest) =
            postcard::take_from_bytes::<Description<'_>>(contents).map_err(invalid)?;
        let [width, height] = saved.size.map(|side| side as usize);
        let mut terrain = Terrain::without_layers(width, height, saved.tile_size)?;
        require(!saved.layers.is_empty(), "the terrain has no layer")?;
        saved.layers.iter().try_for_each(|layer| layer.add_to(&mut terrain))?;
        let mut this = Self::of(Pathfinder::new(terrain, Graphs::default()));
        this.set_work_rate(saved.work_rate)?;
        this.next_order = check::range("next order", saved.next_order, 1..=u64::MAX / 2)?;

        for order in saved.orders.into_owned() {
            order.def.validate(this.terrain())?;
            let least = this.orders.last().map_or(1, |last| last.id + 1);
            check::range("order", order.id, least..=this.next_order - 1)?;
            if order.lifetime == Lifetime::Shared {
                let twin = this.shared_orders.insert(goal_key(order.def.goals[0]), order.id);
                require(twin.is_none(), "two shared orders have one goal")?;
            }
            this.orders.push(order);
        }
        for &unit in saved.units.iter() {
            check::positive("speed", unit.mover.speed)?;
            check::range("radius", unit.mover.radius, 0.0..=1e9)?;
            check::range("order", unit.order, 1..=this.next_order - 1)?;
            let is_sized =
                footprint(this.terrain(), unit.mover.half_width)? == unit.mover.footprint;
            require(is_sized, "a unit's footprint is not that of its width")?;
            require(this.units.insert(unit).1.is_none(), "a body has two orders")?;
            match this.find_order(unit.order) {
                Some(order) => this.orders[order].add(&unit),
                None => require(unit.state == State::Stopped, "a moving unit's order has ended")?,
            }
        }
        if saved.release == RELEASE {
            let (cache, excess) = postcard::take_from_bytes(rest).map_err(invalid)?;
            require(excess.is_empty(), "it goes on after its end")?;
            this.restore(cache)?;
        }
        Ok(this)
    }

    fn restore(&mut self, cache: Cache) -> Result<()> {
        let is_footprint = |footprint| (1..=MAX_FOOTPRINT).contains(&footprint);
        let Pathfinder { terrain, graphs, requests, .. } = &mut self.pathfinder;
        for (profile, entries) in cache.graphs {
            let is_new = graphs.0.iter().all(|graph| graph.profile != profile);
            let fits = is_footprint(profile.footprint) && entries.len() == terrain.sector_count();
            require(is_new && fits, "a graph does not fit the terrain")?;
            graphs.0.push(Graph::restore(terrain, profile, &entries));
        }
        require(
            cache.requests.iter().flatten().all(|it| is_footprint(it.footprint)),
            "a request has no size",
        )?;
        (*requests, self.work_done) = (cache.requests, cache.work_done);

        let counts = [cache.orders.len(), cache.units.len()];
        require(counts == [self.orders.len(), self.units.list.len()], "its two parts disagree")?;
        for (order, (mut group, mut routes)) in self.orders.iter_mut().zip(cache.orders) {
            require(routes.iter_mut().all(Route::restore), "a route is malformed")?;
            (group.moving, group.stopped) = (order.group.moving, order.group.stopped);
            (order.group, order.routes) = (group, routes);
        }
        self.units
            .list
            .iter_mut()
            .zip(cache.units)
            .for_each(|(unit, progress)| unit.progress = progress);
        Ok(())
    }

    /// A hash of the terrain, the orders, each unit's progress, and how far each route is planned.
    ///
    /// Navigators that were given the same calls have the same hash, on any machine. Peers in lockstep
    /// compare it, with the world's, to notice that they have drifted apart. It may differ between
    /// releases.
    #[must_use]
    pub fn state_hash(&self) -> u64 {
        let Pathfinder { terrain, graphs, requests, .. } = &self.pathfinder;
        let groups: Vec<_> = self.orders.iter().map(|order| &order.group).collect();
        let settings = (self.work_rate, self.work_done, self.next_order);
        let bytes =
            encode(&(settings, &self.orders, groups, &self.units.list, requests), Vec::new());
        let routes = self.orders.iter().flat_map(|order| &order.routes).flat_map(Route::summary);
        let progress = self.units.list.iter().flat_map(|unit| unit.progress.summary());
        let built = graphs.0.iter().map(|graph| graph.built_count() as u64);
        routes
            .chain(progress)
            .chain(built)
            .fold(mix(terrain.hash(), crc32fast::hash(&bytes).into()), mix)
    }
}

impl SavedLayer {
    fn of(terrain: &Terrain, layer: usize) -> Self {
        let (mut runs, size) = (Vec::<(u32, u16)>::new(), terrain.size());
        for at in (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y))) {
            let bits = terrain.tile_at(layer, at).to_bits();
            match runs.last_mut() {
                Some((count, last)) if *last == bits => *count += 1,
                _ => runs.push((1, bits)),
            }
        }
        Self { levels: terrain.layers()[layer].bits(), runs }
    }

    fn add_to(&self, terrain: &mut Terrain) -> Result<()> {
        let count: u64 = self.runs.iter().map(|run| u64::from(run.0)).sum();
        require(
            count == (terrain.width() * terrain.height()) as u64,
            "a layer has the wrong number of tiles",
        )?;
        let mut tiles = self
            .runs
            .iter()
            .flat_map(|&(count, bits)| (0..count).map(move |_| Tile::from_bits(bits)));
        terrain
            .add_layer(Levels::from_bits(self.levels), |_, _| tiles.next().unwrap_or(Tile::SOLID))
            .map(drop)
    }
}

fn encode(value: &impl Serialize, bytes: Vec<u8>) -> Vec<u8> {
    postcard::to_extend(value, bytes).expect("a vector can grow, and every list has a length")
}

fn invalid(reason: impl ToString) -> Error {
    SnapshotError::Invalid(reason.to_string()).into()
}

fn require(condition: bool, fault: &str) -> Result<()> {
    if condition { Ok(()) } else { Err(invalid(fault)) }
}
