//! The trees that hold every solid shape but the discs'.

use crate::id::{BodyId, ShapeId};
use crate::math::{Aabb, min};
use crate::model::{Model, Shapes};
use crate::spatial::{AabbTree, ProxyId, TreePart};
use crate::storage::{Column, Scratch, Versioned, fieldwise_clone};
use crate::tasks::Workers;

/// Whether a wall has no neighbour, and so no seam. It only spares work, and changes no result.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Isolation {
    as_of: u64,
    is_alone: bool,
}

/// A shape's leaf in one of the trees.
#[derive(Clone, Copy, Debug)]
struct Leaf {
    /// The shape's box, padded so that small moves need no update.
    fat: Aabb,
    margin: f32,
    proxy: ProxyId,
    moves: bool,
}

#[derive(Debug, Default)]
pub(crate) struct ShapeTrees {
    /// The shapes of static bodies.
    pub fixed: AabbTree<ShapeId>,
    /// The shapes of dynamic and kinematic bodies, awake or not.
    pub moving: AabbTree<ShapeId>,
    leaves: Versioned<Column<ShapeId, Option<Leaf>>>,
    /// How many shapes have ever entered `fixed`, to date what is known of it.
    fixed_arrivals: u64,
    /// Shapes that have left their padding, with their new padded boxes.
    escaped: Scratch<Vec<(ShapeId, Aabb)>>,
}

fieldwise_clone!(ShapeTrees: fixed_arrivals, fixed, moving, leaves, escaped);

impl ShapeTrees {
    pub fn insert(&mut self, shape: ShapeId, model: &Model) {
        let body = model.shapes.info[shape].body;
        let geometry = &model.shapes.geometry[shape];
        let moves = model.bodies.motion[body].can_move();
        let margin = if moves {
            min(model.settings.max_aabb_margin(), geometry.extent(geometry.centroid()).max / 8.0)
        } else {
            0.0
        };
        let aabb = geometry.aabb(model.bodies.transform(body));
        let fat = aabb.expanded(model.settings.speculative_distance() + margin);
        let proxy = self.tree_mut(moves).insert(fat, shape);
        self.fixed_arrivals += u64::from(!moves);
        self.leaves.grow_to(shape, None);
        self.leaves[shape] = Some(Leaf { fat, margin, proxy, moves });
    }

    /// Takes a shape out of its tree, if it is in one.
    pub fn remove(&mut self, shape: ShapeId) {
        if let Some(leaf) = self.leaf(shape) {
            self.tree_mut(leaf.moves).remove(leaf.proxy);
            self.leaves[shape] = None;
        }
    }

    /// The padded box of a shape that is in a tree; an empty one otherwise.
    #[inline]
    pub fn fat_aabb(&self, shape: ShapeId) -> Aabb {
        self.leaf(shape).map_or(Aabb::EMPTY, |leaf| leaf.fat)
    }

    /// For a snapshot: the padded box of a shape that is in a tree, and whether it has moved.
    pub fn saved_leaf(&self, shape: ShapeId) -> Option<(Aabb, bool)> {
        let Leaf { fat, proxy, moves, .. } = self.leaf(shape)?;
        Some((fat, if moves { &self.moving } else { &self.fixed }.is_marked(proxy)))
    }

    /// Undoes [`Self::saved_leaf`], for every shape that is in a tree.
    pub fn restore_leaves(&mut self, saved: &[(ShapeId, Aabb, bool)]) {
        for &(shape, fat, _) in saved {
            let Some(leaf) = self.leaf(shape) else { continue };
            self.leaves[shape] = Some(Leaf { fat, ..leaf });
            self.tree_mut(leaf.moves).update(leaf.proxy, fat);
        }
        for tree in [&mut self.fixed, &mut self.moving] {
            tree.rebuild_all();
            tree.clear_moved();
        }
        for &(shape, _, has_moved) in saved {
            if let Some(leaf) = self.leaf(shape).filter(|_| has_moved) {
                self.tree_mut(leaf.moves).mark(leaf.proxy);
            }
        }
    }

    /// Has the shapes of a ring look for pairs again, as if they had moved.
    pub fn mark(&mut self, shapes: &Shapes, first: Option<ShapeId>) {
        for shape in shapes.ring(first) {
            if let Some(leaf) = self.leaf(shape) {
                self.tree_mut(leaf.moves).mark(leaf.proxy);
            }
        }
    }

    /// Updates the leaves of the awake bodies' shapes that have left their padding.
    pub fn follow_bodies(&mut self, workers: &Workers, model: &Model) {
        let (awake, leaves) = (&model.bodies.awake, &self.leaves);
        workers.collect(
            awake.chunks(workers.part_len(awake.len(), 256)),
            &mut self.escaped,
            |bodies, escaped| {
                bodies.iter().for_each(|&body| find_escaped(body, leaves, model, escaped));
            },
        );
        self.move_escaped();
    }

    pub fn follow_body(&mut self, body: BodyId, model: &Model) {
        find_escaped(body, &self.leaves, model, &mut self.escaped);
        self.move_escaped();
    }

    fn move_escaped(&mut self) {
        for (shape, fat) in self.escaped.drain(..) {
            if let Some(leaf) = &mut self.leaves[shape] {
                leaf.fat = fat;
                self.moving.update(leaf.proxy, fat);
            }
        }
    }

    /// Offers to `wanted` the overlapping leaves of which one has moved since the last call, and adds
    /// the pairs that it returns to `found`.
    pub fn take_new_pairs(
        &mut self,
        workers: &Workers,
        found: &mut Vec<[ShapeId; 2]>,
        wanted: impl Fn(ShapeId, ShapeId) -> Option<[ShapeId; 2]> + Sync,
    ) {
        workers.each(
            [&mut self.fixed, &mut self.moving].into_iter().filter(|tree| tree.is_stale()),
            AabbTree::rebuild,
        );
        let (fixed, moving) = (&self.fixed, &self.moving);
        let is_busy = fixed.has_moved() || moving.has_moved();
        workers.collect(
            TreePart::all(if is_busy { workers.part_count() } else { 0 }),
            found,
            |part, found| {
                let mut visit = |a, b| found.extend(wanted(a, b));
                moving.moved_pairs_in(part, &mut visit);
                moving.moved_pairs_across(part, fixed, &mut visit);
            },
        );
        self.moving.clear_moved();
        self.fixed.clear_moved();
    }

    /// Whether no other static shape is near `wall`. `known` keeps the answer while it is good.
    #[inline]
    pub fn stands_alone(&self, wall: ShapeId, known: &mut Isolation) -> bool {
        if known.as_of != self.fixed_arrivals {
            let is_alone = self.fixed.query(self.fat_aabb(wall)).all(|shape| shape == wall);
            *known = Isolation { as_of: self.fixed_arrivals, is_alone };
        }
        known.is_alone
    }

    #[inline]
    fn leaf(&self, shape: ShapeId) -> Option<Leaf> {
        *self.leaves.get(shape)?
    }

    fn tree_mut(&mut self, moves: bool) -> &mut AabbTree<ShapeId> {
        if moves { &mut self.moving } else { &mut self.fixed }
    }
}

#[inline]
fn find_escaped(
    body: BodyId,
    leaves: &Column<ShapeId, Option<Leaf>>,
    model: &Model,
    escaped: &mut Vec<(ShapeId, Aabb)>,
) {
    let (frame, reach) = (&model.bodies.frame[body], model.settings.speculative_distance());
    for shape in model.shapes.ring(frame.first_shape) {
        let Some(Some(leaf)) = leaves.get(shape) else { continue };
        let aabb = model.shapes.geometry[shape].aabb(frame.transform).expanded(reach);
        if !leaf.fat.contains(aabb) {
            escaped.push((shape, aabb.expanded(leaf.margin)));
        }
    }
}
