//! Circles that do not move, in a tree whose leaves are square tiles.
//!
//! A tile holds some sixteen circles of a crowd, so adding or removing one seldom touches the tree.

use glam::{I64Vec2, Vec2};

use super::grid::octave;
use super::{AabbTree, BandedAabb, ProxyId, SearchRegion, SweptBounds};
use crate::math::Aabb;
use crate::storage::{Lookup, NONE, Slab, fieldwise_clone};

/// The side of a tile, as a multiple of the largest radius that it holds.
const TILE_RADII: f32 = 8.0;

/// A circle in a bucket.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Member<T> {
    pub center: Vec2,
    pub radius: f32,
    pub item: T,
    previous: u32,
    next: u32,
    bucket: u32,
}

impl<T> Member<T> {
    #[inline]
    pub fn aabb(&self) -> Aabb {
        Aabb::around(self.center, self.radius)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Tile {
    octave: u8,
    cell: I64Vec2,
}

#[derive(Clone, Debug)]
struct Bucket {
    tile: Tile,
    proxy: ProxyId,
    first: u32,
}

/// Circles that carry a `T`, added and removed one at a time.
#[derive(Debug, Default)]
pub(crate) struct Buckets<T> {
    members: Slab<Member<T>>,
    buckets: Slab<Bucket>,
    by_tile: Lookup<Tile, u32>,
    tree: AabbTree<u32>,
}

fieldwise_clone!(Buckets<T>: members, buckets, by_tile, tree);

impl<T: Copy> Buckets<T> {
    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn get(&self, handle: u32) -> &Member<T> {
        &self.members[handle]
    }

    /// Returns the circle's handle.
    pub fn insert(&mut self, center: Vec2, radius: f32, item: T) -> u32 {
        let bucket = self.bucket_for(center, radius);
        let next = self.buckets[bucket].first;
        let member = Member { center, radius, item, previous: NONE, next, bucket };
        let handle = self.members.insert(member);
        self.buckets[bucket].first = handle;
        if next != NONE {
            self.members[next].previous = handle;
        }
        handle
    }

    pub fn remove(&mut self, handle: u32) -> Member<T> {
        let member = self.members[handle];
        self.members.remove(handle);
        if member.next != NONE {
            self.members[member.next].previous = member.previous;
        }
        let bucket = &mut self.buckets[member.bucket];
        match member.previous {
            NONE => bucket.first = member.next,
            previous => self.members[previous].next = member.next,
        }
        if bucket.first == NONE {
            self.tree.remove(bucket.proxy);
            self.by_tile.remove(&bucket.tile);
            self.buckets.remove(member.bucket);
        }
        member
    }

    /// The circles whose bounding squares overlap `region`.
    pub fn query(&self, region: BandedAabb) -> impl Iterator<Item = &Member<T>> {
        let near = self.tree.query_banded(region).flat_map(|bucket| self.members_of(bucket));
        near.filter(move |member| region.overlaps(member.aabb()))
    }

    /// Visits the circles of every tile whose box, and whose ancestors' boxes, `enter` accepts.
    pub fn traverse(&self, enter: impl FnMut(Aabb) -> bool, mut visit: impl FnMut(&Member<T>)) {
        self.tree.traverse(enter, |_, bucket| self.members_of(bucket).for_each(&mut visit));
    }

    /// Visits the circles that a cast may meet by the fraction `limit`, which `visit` may lower.
    pub fn cast(&self, swept: &SweptBounds, limit: &mut f32, mut visit: impl FnMut(T, &mut f32)) {
        let (may_meet, SweptBounds { origin, translation, half_extent }) =
            (swept.circle_test(), *swept);
        self.tree.cast_with_limit(origin, translation, half_extent, *limit, |bucket, _, _| {
            for member in self.members_of(bucket) {
                if may_meet(member.center, member.radius, *limit) {
                    visit(member.item, limit);
                }
            }
            *limit
        });
    }

    /// Visits the item, centre and radius of the circles in `region`, which `visit` may shrink.
    #[inline]
    pub fn search(
        &self,
        region: &mut SearchRegion,
        mut visit: impl FnMut(T, Vec2, f32, &mut SearchRegion),
    ) {
        self.tree.search(region, |bucket, region| {
            for member in self.members_of(bucket) {
                if region.reaches(member.center.distance_squared(region.center), member.radius) {
                    visit(member.item, member.center, member.radius, region);
                }
            }
        });
    }

    fn members_of(&self, bucket: u32) -> impl Iterator<Item = &Member<T>> {
        let member = |handle| (handle != NONE).then(|| &self.members[handle]);
        std::iter::successors(member(self.buckets[bucket].first), move |last| member(last.next))
    }

    fn bucket_for(&mut self, center: Vec2, radius: f32) -> u32 {
        // Powers of two, so that the tile's corners are exact.
        let octave = octave(radius);
        let largest = f32::from_bits((u32::from(octave) + 1) << 23);
        let side = TILE_RADII * largest;
        let cell = (center / side).floor();
        let tile = Tile { octave, cell: cell.as_i64vec2() };
        *self.by_tile.entry(tile).or_insert_with(|| {
            let bucket = self.buckets.insert(Bucket { tile, proxy: ProxyId::NONE, first: NONE });
            let aabb = Aabb::new(cell * side, cell * side + side).expanded(largest);
            self.buckets[bucket].proxy = self.tree.insert(aabb, bucket);
            bucket
        })
    }
}
