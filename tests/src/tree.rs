//! The AABB tree against brute force.

use fastrand::Rng;
use physics::{Aabb, AabbTree, CastControl, ProxyId, Vec2};

/// A tree, and the plain list that says what it should answer.
#[derive(Clone, Default)]
struct CheckedTree {
    tree: AabbTree<u32>,
    leaves: Vec<Leaf>,
    next_item: u32,
}

#[derive(Clone, Copy)]
struct Leaf {
    proxy: ProxyId,
    item: u32,
    aabb: Aabb,
    moved: bool,
}

/// A point on a lattice, so that exact ties and touching edges are common.
fn lattice_point(rng: &mut Rng, reach: i32) -> Vec2 {
    0.25 * Vec2::new(rng.i32(-reach..=reach) as f32, rng.i32(-reach..=reach) as f32)
}

fn random_box(rng: &mut Rng) -> Aabb {
    let corner = lattice_point(rng, 60);
    match rng.u8(..50) {
        0 => Aabb::new([-1e12, -1e12], [1e12, corner.y]),
        1 => Aabb::new(corner, lattice_point(rng, 60)),
        2..6 => Aabb::around([1.0, 1.0], 0.5),
        _ => Aabb::new(corner, corner + lattice_point(rng, 8)),
    }
}

fn sorted<T: Ord>(values: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut values: Vec<T> = values.into_iter().collect();
    values.sort();
    values
}

impl CheckedTree {
    fn insert(&mut self, aabb: Aabb) {
        let item = self.next_item;
        self.next_item += 1;
        self.leaves.push(Leaf { proxy: self.tree.insert(aabb, item), item, aabb, moved: true });
    }

    fn edit(&mut self, rng: &mut Rng) {
        let choice = rng.u8(..40);
        if choice < 10 || self.leaves.is_empty() {
            return self.insert(random_box(rng));
        }
        let index = rng.usize(..self.leaves.len());
        let leaf = &mut self.leaves[index];
        match choice {
            ..17 => {
                assert_eq!(self.tree.remove(leaf.proxy), Some(leaf.item));
                self.leaves.swap_remove(index);
            }
            17..21 => {
                (leaf.aabb, leaf.moved) = (random_box(rng), true);
                self.tree.relocate(leaf.proxy, leaf.aabb);
            }
            21..33 => {
                let mut nudged = |corner| corner + lattice_point(rng, 2);
                leaf.aabb = Aabb::new(nudged(leaf.aabb.min), nudged(leaf.aabb.max));
                leaf.moved = true;
                self.tree.update(leaf.proxy, leaf.aabb);
            }
            33..35 => {
                leaf.moved = true;
                self.tree.mark(leaf.proxy);
            }
            35..38 => self.tree.rebuild(),
            38 if rng.u8(..8) == 0 => self.tree.rebuild_all(),
            _ => {
                self.tree.clear_moved();
                self.leaves.iter_mut().for_each(|leaf| leaf.moved = false);
            }
        }
    }

    fn items_where(&self, accept: impl Fn(Aabb) -> bool) -> Vec<u32> {
        sorted(self.leaves.iter().filter(|leaf| accept(leaf.aabb)).map(|leaf| leaf.item))
    }

    fn moved_pairs_with(&self, other: &Self) -> Vec<(u32, u32)> {
        let all = self.leaves.iter().flat_map(|a| other.leaves.iter().map(move |b| (a, b)));
        let wanted = all.filter(|(a, b)| (a.moved || b.moved) && a.aabb.overlaps(b.aabb));
        sorted(wanted.map(|(a, b)| (a.item, b.item)))
    }
}

/// Calls `check` on many trees, between bursts of random edits.
fn under_random_edits(mut check: impl FnMut(&CheckedTree, &mut Rng)) {
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let mut checked = CheckedTree::default();
        for burst in 0..100 {
            check(&checked, &mut rng);
            (0..=burst / 2).for_each(|_| checked.edit(&mut rng));
        }
    }
}

#[test]
fn leaves_keep_their_boxes() {
    under_random_edits(|CheckedTree { tree, leaves, .. }, _| {
        assert_eq!((tree.len(), tree.is_empty()), (leaves.len(), leaves.is_empty()));
        assert!(leaves.iter().all(|leaf| tree.aabb(leaf.proxy) == leaf.aabb));

        let tight = leaves.iter().fold(Aabb::EMPTY, |all, leaf| all.union(leaf.aabb));
        assert!(tree.bounds().contains(tight));
        let mut rebuilt = tree.clone();
        rebuilt.rebuild();
        assert_eq!(rebuilt.bounds(), tight);
    });
}

#[test]
fn queries_and_traversals_match_brute_force() {
    under_random_edits(|checked, rng| {
        let region = random_box(rng);
        let expected = checked.items_where(|aabb| aabb.overlaps(region));
        assert_eq!(sorted(checked.tree.query(region)), expected);

        let mut visited = Vec::new();
        checked.tree.traverse(|aabb| aabb.overlaps(region), |_, item| visited.push(item));
        assert_eq!(sorted(visited), expected);
    });
}

#[test]
fn moved_pairs_match_brute_force() {
    let mut other = CheckedTree::default();
    under_random_edits(|checked, rng| {
        let mut within = Vec::new();
        checked.tree.moved_pairs(|a, b| within.push((a.min(b), a.max(b))));
        let mut expected = checked.moved_pairs_with(checked);
        expected.retain(|(a, b)| a < b);
        assert_eq!(sorted(within), expected);

        other.edit(rng);
        let mut across = Vec::new();
        checked.tree.moved_pairs_with(&other.tree, |a, b| across.push((a, b)));
        assert_eq!(sorted(across), checked.moved_pairs_with(&other));
    });
}

/// Whether a box swept from `from` to `to` meets `aabb`, by separating axes. Exact on the lattice.
fn sweep_meets(from: Vec2, to: Vec2, half_extent: Vec2, aabb: Aabb) -> bool {
    let near = Aabb::around(Vec2::ZERO, 100.0);
    let (min, max) = (aabb.min.max(near.min) - half_extent, aabb.max.min(near.max) + half_extent);
    let corners = [min, max, Vec2::new(min.x, max.y), Vec2::new(max.x, min.y)];
    let sides = corners.map(|corner| (to - from).perp_dot(corner - from));
    Aabb::new(from, to).overlaps(Aabb { min, max })
        && sides.iter().any(|&side| side <= 0.0)
        && sides.iter().any(|&side| side >= 0.0)
}

#[test]
fn casts_match_brute_force() {
    under_random_edits(|checked, rng| {
        let origin = lattice_point(rng, 60);
        let axes = [Vec2::ONE, Vec2::ONE, Vec2::X, Vec2::Y, Vec2::ZERO][rng.usize(..5)];
        let translation = lattice_point(rng, 100) * axes;
        let half_extent = if rng.bool() { Vec2::ZERO } else { lattice_point(rng, 4).abs() };
        let fraction = [0.5, 1.0][rng.usize(..2)];

        let mut visited = Vec::new();
        checked.tree.cast(origin, translation, half_extent, fraction, |item, _| {
            visited.push(item);
            CastControl::Continue
        });
        let end = origin + fraction * translation;
        let expected = checked.items_where(|aabb| sweep_meets(origin, end, half_extent, aabb));
        assert_eq!(sorted(visited), expected);
    });
}

fn row(len: u32) -> AabbTree<u32> {
    let mut tree = AabbTree::default();
    for index in 0..len {
        tree.insert(Aabb::around([index as f32, 0.0], 0.25), index);
    }
    tree
}

#[test]
fn a_cast_goes_from_near_to_far_and_can_be_clipped_or_stopped() {
    let mut tree = row(100);
    tree.rebuild();
    let visits = |reply: CastControl| {
        let mut visited = Vec::new();
        tree.cast([100.0, 0.0], [-100.0, 0.0], Vec2::ZERO, 1.0, |item, fraction| {
            assert!((fraction - (99.75 - item as f32) / 100.0).abs() < 1e-6);
            visited.push(item);
            reply
        });
        visited
    };
    for reply in [CastControl::Continue, CastControl::ClipTo(2.0), CastControl::ClipTo(f32::NAN)] {
        assert_eq!(visits(reply), Vec::from_iter((0..100).rev()));
    }
    assert_eq!(visits(CastControl::ClipTo(0.03)), [99, 98, 97]);
    for reply in [CastControl::Clip, CastControl::ClipTo(-1.0), CastControl::Stop] {
        assert_eq!(visits(reply), [99]);
    }
}

/// How many boxes a query for `region` tests.
fn work(tree: &AabbTree<u32>, region: Aabb) -> usize {
    let mut tests = 0;
    let enter = |aabb: Aabb| {
        tests += 1;
        aabb.overlaps(region)
    };
    tree.traverse(enter, |_, _| {});
    tests
}

#[test]
fn no_insertion_order_makes_the_tree_tall() {
    let layouts: [fn(f32) -> Aabb; 4] = [
        |i| Aabb::around([i, 0.0], 0.25),
        |_| Aabb::around([0.0, 0.0], 1.0),
        |i| Aabb::around([0.0, 0.0], i),
        |i| Aabb::around([libm::exp2f(i % 120.0), 0.0], 0.25),
    ];
    for layout in layouts {
        let mut tree = AabbTree::default();
        for index in 0..100_000 {
            tree.insert(layout(index as f32), index);
            assert!(tree.height() <= 62);
        }
        tree.rebuild();
        assert!(tree.height() <= 62);
        assert_eq!(tree.query(tree.bounds()).count(), 100_000);
    }
}

#[test]
fn half_planes_do_not_slow_queries_down() {
    let mut tree = row(4096);
    tree.insert(Aabb::new([-1e12, -1e12], [1e12, -5.0]), 0);
    tree.insert(Aabb::around([0.0, 0.0], 1e12), 0);
    tree.rebuild();
    // Two tests for each of twelve levels, two for each half-plane, and the root.
    for x in [0.0, 1000.0, 4095.0] {
        assert!(work(&tree, Aabb::around([x, 0.0], 0.1)) <= 2 * 12 + 2 * 2 + 1);
    }
}

#[test]
fn rebuilds_keep_up_with_leaves_that_mix() {
    let mut rng = Rng::with_seed(1);
    let mut tree = AabbTree::default();
    let mut walkers = Vec::from_iter((0..2000).map(|item| {
        let position = lattice_point(&mut rng, 200);
        (tree.insert(Aabb::around(position, 0.5), item), position, 0.2 * lattice_point(&mut rng, 4))
    }));
    for _ in 0..200 {
        for (proxy, position, velocity) in &mut walkers {
            *position += *velocity;
            tree.update(*proxy, Aabb::around(*position, 0.5));
        }
        tree.rebuild();
    }
    let total_work = |tree: &AabbTree<u32>| -> usize {
        walkers.iter().map(|&(proxy, ..)| work(tree, tree.aabb(proxy))).sum()
    };
    let kept_up = total_work(&tree);
    tree.rebuild_all();
    assert!(2 * kept_up <= 3 * total_work(&tree));
}

#[test]
fn removed_proxies_are_ignored() {
    let mut tree = row(3);
    let far = Aabb::around([50.0, 0.0], 1.0);
    let removed = tree.insert(far, 3);
    tree.remove(removed);
    let foreign = row(50).insert(far, 50);
    for proxy in [removed, foreign] {
        tree.update(proxy, far);
        tree.relocate(proxy, far);
        tree.mark(proxy);
        assert_eq!(tree.remove(proxy), None);
        assert_eq!(tree.aabb(proxy), Aabb::EMPTY);
    }
    assert_eq!((tree.len(), tree.query(far).count()), (3, 0));
}

#[test]
fn boxes_with_a_nan_overlap_nothing() {
    let broken = Aabb::new([f32::NAN, 0.0], [1.0, 1.0]);
    let everything = Aabb::new(Vec2::NEG_INFINITY, Vec2::INFINITY);
    let mut tree = row(10);
    for _ in 0..10 {
        tree.insert(broken, 99);
    }
    tree.insert(everything, 10);
    for _ in 0..2 {
        assert_eq!(sorted(tree.query(everything)), Vec::from_iter(0..=10));
        assert_eq!(tree.query(broken).count(), 0);
        let mut pairs = 0;
        tree.moved_pairs(|_, _| pairs += 1);
        assert_eq!(pairs, 10);
        tree.cast([f32::NAN, 0.0], Vec2::X, Vec2::ZERO, 1.0, |item, _| panic!("hit {item}"));
        tree.rebuild();
    }
}

#[test]
fn a_copy_answers_in_the_same_order() {
    let mut copy = row(500);
    under_random_edits(|checked, _| {
        copy.clone_from(&checked.tree);
        assert!(copy.query(copy.bounds()).eq(checked.tree.query(checked.tree.bounds())));
    });
}
