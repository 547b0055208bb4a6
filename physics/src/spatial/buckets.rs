//! Circles that do not move, in a tree whose leaves are square tiles.
//!
//! A tile holds some sixteen circles of a crowd, so adding or removing one seldom touches the tree.
//! Circles with different tags have different buckets, so a search never passes one that it masks out.

use glam::{I64Vec2, Vec2};

use super::grid::octave;
use super::{AabbTree, BandedAabb, ProxyId, SearchRegion, SweptBounds, Tags};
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
    tags: Tags,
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

    /// A box that holds the circles which match `wanted`.
    pub fn bounds(&self, wanted: Tags) -> Aabb {
        self.tree.bounds_matching(wanted)
    }

    /// Returns the circle's handle.
    pub fn insert(&mut self, center: Vec2, radius: f32, item: T, tags: Tags) -> u32 {
        let member = Member { center, radius, item, previous: NONE, next: NONE, bucket: NONE };
        let handle = self.members.insert(member);
        self.link(handle, tags);
        handle
    }

    pub fn remove(&mut self, handle: u32) -> Member<T> {
        self.unlink(handle);
        self.members.remove(handle);
        self.members[handle]
    }

    pub fn set_tags(&mut self, handle: u32, tags: Tags) {
        self.unlink(handle);
        self.link(handle, tags);
    }

    fn link(&mut self, handle: u32, tags: Tags) {
        let member = self.members[handle];
        let bucket = self.bucket_for(member.center, member.radius, tags);
        let next = std::mem::replace(&mut self.buckets[bucket].first, handle);
        self.members[handle] = Member { previous: NONE, next, bucket, ..member };
        if next != NONE {
            self.members[next].previous = handle;
        }
    }

    fn unlink(&mut self, handle: u32) {
        let member = self.members[handle];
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
    }

    /// The circles whose bounding squares overlap `region`.
    pub fn query(&self, region: BandedAabb) -> impl Iterator<Item = &Member<T>> {
        self.query_tagged(region, Tags::ALL)
    }

    /// Those of [`Self::query`] that match `wanted`.
    #[inline]
    pub fn query_tagged(
        &self,
        region: BandedAabb,
        wanted: Tags,
    ) -> impl Iterator<Item = &Member<T>> {
        let near = self.tree.query_tagged(region, wanted).flat_map(|it| self.members_of(it));
        near.filter(move |member| region.overlaps(member.aabb()))
    }

    /// Visits the circles of every tile whose box, and whose ancestors' boxes, `enter` accepts.
    pub fn traverse(&self, enter: impl FnMut(Aabb) -> bool, mut visit: impl FnMut(&Member<T>)) {
        self.tree.traverse(enter, |_, bucket| self.members_of(bucket).for_each(&mut visit));
    }

    /// Visits the circles that match `wanted` and that a cast may meet by the fraction `limit`, which
    /// `visit` may lower.
    pub fn cast(
        &self,
        swept: &SweptBounds,
        wanted: Tags,
        limit: &mut f32,
        mut visit: impl FnMut(T, &mut f32),
    ) {
        let mut test = None;
        self.tree.cast_tagged(swept, wanted, limit, |bucket, _, limit| {
            let may_meet = test.get_or_insert_with(|| swept.circle_test());
            for member in self.members_of(bucket) {
                if may_meet(member.center, member.radius, *limit) {
                    visit(member.item, limit);
                }
            }
        });
    }

    /// Visits the circles that match `wanted` and are in `region`, which `visit` may shrink.
    #[inline]
    pub fn search(
        &self,
        wanted: Tags,
        region: &mut SearchRegion<'_>,
        mut visit: impl FnMut(&Member<T>, &mut SearchRegion<'_>),
    ) {
        self.tree.search(wanted, region, |bucket, region| {
            for member in self.members_of(bucket) {
                if region.reaches(member.center.distance_squared(region.center), member.radius) {
                    visit(member, region);
                }
            }
        });
    }

    fn members_of(&self, bucket: u32) -> impl Iterator<Item = &Member<T>> {
        let member = |handle| (handle != NONE).then(|| &self.members[handle]);
        std::iter::successors(member(self.buckets[bucket].first), move |last| member(last.next))
    }

    fn bucket_for(&mut self, center: Vec2, radius: f32, tags: Tags) -> u32 {
        // Powers of two, so that the tile's corners are exact.
        let octave = octave(radius);
        let largest = f32::from_bits((u32::from(octave) + 1) << 23);
        let side = TILE_RADII * largest;
        let cell = (center / side).floor();
        let tile = Tile { octave, cell: cell.as_i64vec2(), tags };
        *self.by_tile.entry(tile).or_insert_with(|| {
            let bucket = self.buckets.insert(Bucket { tile, proxy: ProxyId::NONE, first: NONE });
            let aabb = Aabb::new(cell * side, cell * side + side).expanded(largest);
            self.buckets[bucket].proxy = self.tree.insert_tagged(aabb, bucket, tags);
            bucket
        })
    }
}
