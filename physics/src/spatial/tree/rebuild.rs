//! Restoring quality: refitting branches, or building them anew over leaves and intact subtrees.
//!
//! A box is treated as a point in four dimensions, one for each side, and a set is split at the
//! middle of its widest dimension. For boxes of one size that is a split between their centres, but
//! it also separates huge boxes from small ones at once, wherever their centres are.
//!
//! A *piece* is a leaf or an intact subtree, which a rebuild treats as one box.

use glam::Vec4;

use super::bounds::{greatest, least};
use super::nodes::{Flags, MAX_HEIGHT, Node, Nodes, Slot};

/// From this depth on, sets are split into balanced halves instead of by position. That leaves
/// enough height for 2³¹ leaves.
const MAX_SPATIAL_DEPTH: u8 = MAX_HEIGHT - 31;

/// How far a branch's [cost ratio](Nodes::cost_ratio) may change before the branch is rebuilt
/// instead of refitted.
const MAX_COST_RATIO_CHANGE: f32 = 0.1;

/// Which branches a rebuild replaces.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    Stale,
    All,
}

impl Nodes {
    /// Refits the stale branches from `slot` down, and rebuilds those whose cost ratio has changed
    /// too much. Bodies mostly move with their neighbours, so most splits stay good for many steps.
    pub fn refit_or_rebuild(&mut self, slot: Slot, pieces: &mut Vec<Node>) {
        let node = self[slot];
        if node.is_leaf() {
            self[slot].flags.remove(Flags::STALE);
        } else if (self.cost_ratio(&node) - node.built_cost_ratio).abs() <= MAX_COST_RATIO_CHANGE {
            let [a, b] = self.siblings_mut(node.link).each_mut().map(|child| {
                let is_stale_branch = child.is_stale() & !child.is_leaf();
                child.flags.set(Flags::STALE, is_stale_branch);
                is_stale_branch
            });
            if a {
                self.refit_or_rebuild(node.link, pieces);
            }
            if b {
                self.refit_or_rebuild(node.link + 1, pieces);
            }
            self[slot] =
                Node { built_cost_ratio: node.built_cost_ratio, ..self.branch_over(node.link) };
        } else {
            self.rebuild(slot, Scope::Stale, pieces);
        }
    }

    /// Replaces the branches in `scope` from `slot` down. `pieces` is scratch space, left empty.
    pub fn rebuild(&mut self, slot: Slot, scope: Scope, pieces: &mut Vec<Node>) {
        self.collect_pieces(slot, scope, pieces);
        self.build(slot, pieces, 0);
        pieces.clear();
    }

    /// Frees the branches in `scope` from `slot` down, and collects the leaves and subtrees below
    /// them.
    fn collect_pieces(&mut self, slot: Slot, scope: Scope, pieces: &mut Vec<Node>) {
        let node = self[slot];
        if node.is_leaf() || (scope == Scope::Stale && !node.is_stale()) {
            pieces.push(Node { flags: node.flags - Flags::STALE, ..node });
        } else {
            // Freed in the reverse of the order in which `build` takes them back.
            self.collect_pieces(node.link + 1, scope, pieces);
            self.collect_pieces(node.link, scope, pieces);
            self.free_pair(node.link);
        }
    }

    fn build(&mut self, slot: Slot, pieces: &mut [Node], depth: u8) {
        if let [piece] = *pieces {
            return self.set_node(slot, piece);
        }
        let cut = if pieces.len() == 2 { 1 } else { split(pieces, depth) };
        let (left, right) = pieces.split_at_mut(cut);
        let first = self.allocate_pair();
        self.build(first, left, depth + 1);
        self.build(first + 1, right, depth + 1);
        let branch = self.branch_over(first);
        self.set_node(slot, Node { built_cost_ratio: self.cost_ratio(&branch), ..branch });
    }
}

/// Reorders `pieces` into two groups, neither empty, and returns the size of the first.
fn split(pieces: &mut [Node], depth: u8) -> usize {
    let (low, high) = pieces.iter().fold((Vec4::INFINITY, Vec4::NEG_INFINITY), |range, piece| {
        (least(range.0, piece.bounds.0), greatest(range.1, piece.bounds.0))
    });
    let side = (high - low).max_position();
    if depth < MAX_SPATIAL_DEPTH {
        let cut = partition(pieces, side, 0.5 * low[side] + 0.5 * high[side]);
        if 0 < cut && cut < pieces.len() {
            return cut;
        }
    }
    pieces.sort_unstable_by(|a, b| {
        // A total order, so that the result does not depend on the sorting algorithm.
        let by_side = a.bounds.0[side].total_cmp(&b.bounds.0[side]);
        by_side.then((a.height, a.link).cmp(&(b.height, b.link)))
    });
    balanced_cut(pieces)
}

/// Moves the pieces whose `side` is below `middle` to the front, without a branch to mispredict.
fn partition(pieces: &mut [Node], side: usize, middle: f32) -> usize {
    let mut cut = 0;
    for index in 0..pieces.len() {
        let is_below = pieces[index].bounds.0[side] < middle;
        pieces.swap(cut, index);
        cut += usize::from(is_below);
    }
    cut
}

/// The split index that keeps the tree lowest. It balances the weights of the two sides, where a
/// piece of height `h` weighs 2ʰ, the leaves of a full tree of that height.
fn balanced_cut(pieces: &[Node]) -> usize {
    let weight = |piece: &Node| 1u128 << piece.height;
    let total: u128 = pieces.iter().map(weight).sum();
    let mut before = 0;
    let cut = pieces.iter().take_while(|piece| {
        before += weight(piece);
        2 * before - weight(piece) < total
    });
    cut.count().clamp(1, pieces.len() - 1)
}
