//! The bouncing points as a graph, whose nodes are their bodies.

use super::point::BouncePoint;
use crate::solver::bodies::SolverBodies;
use crate::storage::NONE;

#[derive(Clone, Copy, Debug)]
struct Node {
    /// Its index in [`SolverBodies`].
    body: u32,
    /// The first of the points on it, or [`NONE`].
    first: u32,
    /// The last search that reached it.
    search: u32,
}

#[derive(Clone, Copy, Debug)]
struct Edge {
    nodes: [u32; 2],
    /// The next point on each of the two nodes, or [`NONE`].
    next: [u32; 2],
    /// The last search that took it.
    search: u32,
}

/// A static or kinematic body passes nothing on, so it has a node for each of its points.
#[derive(Debug, Default)]
pub(super) struct Graph {
    nodes: Vec<Node>,
    /// One for each point.
    edges: Vec<Edge>,
    /// Each solver body's node while the graph is built, and otherwise [`NONE`].
    node_of: Vec<u32>,
    search: u32,
    /// The nodes that the last search started from or reached.
    pub reached: Vec<u32>,
    /// The points that it took.
    pub taken: Vec<u32>,
}

impl Graph {
    pub fn build(&mut self, points: &[BouncePoint], bodies: &SolverBodies) {
        let Self { nodes, edges, node_of, .. } = self;
        nodes.clear();
        edges.clear();
        node_of.resize(bodies.linear.len(), NONE);
        for (index, point) in (0..).zip(points) {
            let ends = point.bodies.map(|body| {
                if node_of[body as usize] == NONE || bodies.masses().is_fixed(body) {
                    node_of[body as usize] = nodes.len() as u32;
                    nodes.push(Node { body, first: NONE, search: 0 });
                }
                node_of[body as usize]
            });
            let next = ends.map(|node| std::mem::replace(&mut nodes[node as usize].first, index));
            edges.push(Edge { nodes: ends, next, search: 0 });
        }
        nodes.iter().for_each(|node| node_of[node.body as usize] = NONE);
        self.search = 0;
    }

    /// Each node's index in [`SolverBodies`].
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = usize> {
        self.nodes.iter().map(|node| node.body as usize)
    }

    #[inline]
    pub fn body(&self, node: usize) -> usize {
        self.nodes[node].body as usize
    }

    #[inline]
    pub fn nodes_of(&self, point: usize) -> [usize; 2] {
        self.edges[point].nodes.map(|node| node as usize)
    }

    /// Makes the next search start from the bodies of `point`.
    pub fn start_at(&mut self, point: usize) {
        self.reached.clear();
        self.reached.extend(self.edges[point].nodes);
    }

    /// Makes the next search start from the bodies of the points that the last one took.
    pub fn start_at_taken(&mut self) {
        self.reached.clear();
        self.reached.extend(self.taken.iter().flat_map(|&point| self.edges[point as usize].nodes));
    }

    /// Spreads through the points that `takes` accepts. It is given a point and its two nodes.
    pub fn spread(&mut self, takes: impl Fn(usize, [usize; 2]) -> bool) {
        self.search += 1;
        let Self { nodes, edges, search, reached, taken, .. } = self;
        let is_new = |mark: &mut u32| std::mem::replace(mark, *search) != *search;
        reached.retain(|&node| is_new(&mut nodes[node as usize].search));
        taken.clear();
        let mut done = 0;
        while let Some(&node) = reached.get(done) {
            let mut point = nodes[node as usize].first;
            while point != NONE {
                let edge = &mut edges[point as usize];
                if is_new(&mut edge.search)
                    && takes(point as usize, edge.nodes.map(|it| it as usize))
                {
                    taken.push(point);
                    let ends = edge.nodes.into_iter();
                    reached.extend(ends.filter(|&end| is_new(&mut nodes[end as usize].search)));
                }
                point = edge.next[usize::from(edge.nodes[1] == node)];
            }
            done += 1;
        }
    }
}
