//! What one cycle finds in each cell of the lattice: the movers, and whether anybody stands there.

use std::f32::consts::PI;

use glam::{IVec2, Vec2, Vec4};

use super::agent::{Agent, AgentKind, is_at};
use super::lattice::{Lattice, quadrant};
use super::{CYCLE, obstacles};
use crate::broad_phase::ShapeSet;
use crate::contact::Context;
use crate::id::BodyId;
use crate::math::{max, min};
use crate::model::{Activity, BodyFlags, Standing};
use crate::storage::{Lookup, NONE, fieldwise_clone};

/// A mover is counted where it will be in this many seconds. The survey is read a cycle later, and what
/// is decided from it holds for one more.
pub(super) const PREDICTION: f32 = 1.75 * CYCLE;

/// The movers of one kind in one cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Patch {
    pub cell: IVec2,
    pub kind: AgentKind,
    /// What they give to each corner: their coverage of the ground, and their headings and speeds
    /// weighted by it.
    pub corners: [Vec4; 4],
    /// The position of one of them for each [`quadrant`] of headings.
    pub examples: [Option<Vec2>; 4],
    /// Where they may find obstacles, apart from the awake discs.
    pub obstacles: ShapeSet,
}

/// What stands in a cell.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mark {
    /// Whether there is an awake disc that is not a mover.
    pub has_disc: bool,
    /// The greatest [`Standing::traffic_speed`] of the agents that are away from home.
    pub traffic_speed: f32,
    /// Their greatest [`Standing::patience`].
    pub patience: f32,
}

impl Mark {
    /// The mark of an agent that traffic has taken away from its home.
    #[inline]
    pub(super) fn if_away(agent: &Agent, standing: &Standing) -> Option<Self> {
        let Standing { home, traffic_speed, patience } = *standing;
        let is_away = traffic_speed > 0.0 && !is_at(home?, agent.position, agent.radius);
        is_away.then_some(Self { has_disc: false, traffic_speed, patience })
    }

    #[inline]
    pub fn merge(&mut self, other: Self) {
        self.has_disc |= other.has_disc;
        self.traffic_speed = max(self.traffic_speed, other.traffic_speed);
        self.patience = max(self.patience, other.patience);
    }
}

/// Values in the order of their insertion, of which a cell may have several.
#[derive(Debug)]
pub(crate) struct CellList<T> {
    pub values: Vec<T>,
    /// For each value, the index of the cell's next, or [`NONE`].
    next: Vec<u32>,
    first_of_cell: Lookup<IVec2, u32>,
}

fieldwise_clone!(CellList<T>: values, next, first_of_cell);

impl<T> Default for CellList<T> {
    fn default() -> Self {
        Self { values: Vec::new(), next: Vec::new(), first_of_cell: Lookup::default() }
    }
}

impl<T> CellList<T> {
    pub fn clear(&mut self) {
        self.values.clear();
        self.next.clear();
        self.first_of_cell.clear();
    }

    #[inline]
    pub fn of_cell(&self, cell: IVec2) -> impl Iterator<Item = &T> {
        let mut index = self.first_of_cell.get(&cell).copied().unwrap_or(NONE) as usize;
        std::iter::from_fn(move || {
            let value = self.values.get(index)?;
            index = self.next[index] as usize;
            Some(value)
        })
    }

    /// The value of `cell` for which `matches` holds, or else a `new` one.
    #[inline]
    pub fn entry(
        &mut self,
        cell: IVec2,
        matches: impl Fn(&T) -> bool,
        new: impl FnOnce() -> T,
    ) -> &mut T {
        let first = self.first_of_cell.entry(cell).or_insert(NONE);
        let mut index = *first;
        while self.values.get(index as usize).is_some_and(|it| !matches(it)) {
            index = self.next[index as usize];
        }
        if index == NONE {
            index = self.values.len() as u32;
            self.next.push(std::mem::replace(first, index));
            self.values.push(new());
        }
        &mut self.values[index as usize]
    }
}

#[derive(Debug, Default)]
pub(crate) struct Survey {
    pub lattice: Lattice,
    pub patches: CellList<Patch>,
    pub marks: CellList<(IVec2, Mark)>,
    /// Of the agents that move or are away from home.
    pub radius_sum: f32,
    pub radius_count: u32,
}

fieldwise_clone!(Survey: lattice, patches, marks, radius_sum, radius_count);

impl Survey {
    pub fn clear(&mut self) {
        self.patches.clear();
        self.marks.clear();
        (self.radius_sum, self.radius_count) = (0.0, 0);
    }

    /// The lattice that suits the agents of this survey.
    pub(super) fn fitted_lattice(&self) -> Lattice {
        if self.radius_count == 0 {
            self.lattice
        } else {
            Lattice::for_radius(self.radius_sum / self.radius_count as f32)
        }
    }

    /// `agents` are those of `bodies`, in the same order. Each mover learns its [`Agent::obstacles`].
    pub(super) fn add_bodies(
        &mut self,
        bodies: &[BodyId],
        agents: &mut [Agent],
        context: Context<'_>,
    ) {
        let mut movers = agents.iter_mut().filter(|it| it.is_moving()).peekable();
        for &body in bodies {
            let motion = &context.model.bodies.motion[body];
            if let Some(mover) = movers.next_if(|it| it.body == body) {
                self.add_mover(mover, context);
            } else if motion.is(BodyFlags::DISC) {
                self.add_mark(
                    self.lattice.cell_of(motion.center),
                    Mark { has_disc: true, ..Mark::default() },
                );
            }
        }
    }

    /// Adds what an agent has decided to do.
    #[inline]
    pub(super) fn add_outcome(&mut self, agent: &Agent, activity: &Activity) {
        if let Activity::Standing(standing) = activity {
            let Some(mark) = Mark::if_away(agent, standing) else { return };
            self.add_mark(self.lattice.cell_of(agent.position), mark);
        }
        self.radius_sum += agent.radius;
        self.radius_count = self.radius_count.saturating_add(1);
    }

    pub fn add_mark(&mut self, cell: IVec2, mark: Mark) {
        self.marks.entry(cell, |_| true, || (cell, Mark::default())).1.merge(mark);
    }

    #[inline]
    fn add_mover(&mut self, mover: &mut Agent, context: Context<'_>) {
        let (cell, weights) = self.lattice.locate(mover.position + PREDICTION * mover.velocity);
        let new = || Patch {
            cell,
            kind: mover.kind,
            corners: [Vec4::ZERO; 4],
            examples: [None; 4],
            obstacles: obstacles::sets_near(cell, self.lattice, context),
        };
        let patch = self.patches.entry(cell, |it| it.kind.is_like(&mover.kind), new);
        patch.kind.merge(&mover.kind);
        let size = min(mover.radius / self.lattice.spacing, 1.0);
        let value =
            PI * size * size * Vec4::new(1.0, mover.heading.x, mover.heading.y, mover.speed);
        for (corner, weight) in patch.corners.iter_mut().zip(weights) {
            *corner += weight * value;
        }
        patch.examples[quadrant(mover.heading)] = Some(mover.position);
        mover.obstacles = patch.obstacles;
    }
}
