//! How well an engine has kept bodies apart and joints together, measured from their positions alone.

mod convex;

use std::collections::{BTreeMap, BTreeSet};

use physics::{AabbTree, JointKind, Transform};
use serde::{Deserialize, Serialize};
use throng_scenes::{Body, BodyKind, Scene};

use convex::Convex;

/// The errors of a simulation. Lower is better.
///
/// Overlap is counted for each pair of shapes that overlap, walls included, in radii of the
/// smaller dynamic one. A polygon's radius is half its least width. A chain is one shape, and only
/// its deepest segment counts, so that an overlap at a vertex is not counted twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Quality {
    /// The mean overlap, in radii.
    pub mean_overlap: f32,
    /// The greatest overlap, in radii.
    pub max_overlap: f32,
    /// How many dynamic bodies are outside the walls, or at no finite position.
    pub escaped: usize,
    /// How far the top has sunk, in metres, if the scene is a stack.
    pub sink: Option<f32>,
    /// The mean distance between the two anchors of a hinge, in metres, if there are hinges.
    pub joint_gap: Option<f32>,
}

impl Quality {
    /// The quality at one tick, given the transform of each body that has appeared.
    pub fn measure(scene: &Scene, transforms: &[Transform]) -> Self {
        let overlaps = overlaps(scene, transforms);
        let has_escaped = |(_, now): &(&Body, &Transform)| !scene.encloses(now.position);
        Self {
            mean_overlap: mean(overlaps.iter().copied()).unwrap_or(0.0),
            max_overlap: overlaps.into_iter().max_by(f32::total_cmp).unwrap_or(0.0),
            escaped: dynamic_bodies(scene, transforms).filter(has_escaped).count(),
            sink: if scene.is_stack { sink(scene, transforms) } else { None },
            joint_gap: joint_gap(scene, transforms),
        }
    }

    /// The mean of several ticks, with the most escapes of any.
    pub fn average(samples: &[Self]) -> Self {
        Self {
            mean_overlap: mean(samples.iter().map(|sample| sample.mean_overlap)).unwrap_or(0.0),
            max_overlap: mean(samples.iter().map(|sample| sample.max_overlap)).unwrap_or(0.0),
            escaped: samples.iter().map(|sample| sample.escaped).max().unwrap_or(0),
            sink: mean(samples.iter().filter_map(|sample| sample.sink)),
            joint_gap: mean(samples.iter().filter_map(|sample| sample.joint_gap)),
        }
    }

    /// The ways in which this is worse than `reference`. Speed counts only if there are none.
    ///
    /// Nothing may escape. Mean overlap may be 1.25 times the reference's, or under 0.005; the
    /// greatest may be twice the reference's, or under 0.1. A stack is judged by its sinking
    /// instead, which may be 1.25 times the reference's. So may the gap in joints, or else under
    /// 0.5 mm: a tenth of the slop that contacts get.
    pub fn shortfalls(&self, reference: &Self) -> Vec<&'static str> {
        let mut checks = vec![("escapes", self.escaped == 0)];
        if let (Some(sink), Some(allowed)) = (self.sink, reference.sink) {
            checks.push(("sink", sink.abs() <= 1.25 * allowed.abs()));
        } else {
            let (mean, max) = (self.mean_overlap, self.max_overlap);
            checks.push(("mean overlap", mean <= 1.25 * reference.mean_overlap || mean < 0.005));
            checks.push(("max overlap", max <= 2.0 * reference.max_overlap || max < 0.1));
        }
        if let (Some(gap), Some(allowed)) = (self.joint_gap, reference.joint_gap) {
            checks.push(("joint gap", gap <= 1.25 * allowed || gap < 5e-4));
        }
        checks.into_iter().filter(|&(_, passed)| !passed).map(|(name, _)| name).collect()
    }
}

/// The depth of every overlap that the engine should resolve, in radii.
fn overlaps(scene: &Scene, transforms: &[Transform]) -> Vec<f32> {
    let mut tree = AabbTree::default();
    let mut shapes = Vec::new();
    let mut parts = Vec::new();
    for (index, (body, &transform)) in scene.bodies.iter().zip(transforms).enumerate() {
        for shape in &body.shapes {
            for convex in Convex::parts(&shape.outline, transform) {
                let radius = (body.kind == BodyKind::Dynamic).then(|| convex.radius());
                tree.insert(convex.aabb(), parts.len());
                parts.push((shapes.len(), convex, radius));
            }
            shapes.push((index, shape.filter));
        }
    }
    let joints = scene.joints.iter().filter(|joint| !joint.collide_connected);
    let joined: BTreeSet<_> =
        joints.map(|it| it.bodies).flat_map(|[a, b]| [(a, b), (b, a)]).collect();

    let mut deepest = BTreeMap::new();
    tree.moved_pairs(|a, b| {
        let (&(shape_a, ref a, radius_a), &(shape_b, ref b, radius_b)) = (&parts[a], &parts[b]);
        let ((body_a, filter_a), (body_b, filter_b)) = (&shapes[shape_a], &shapes[shape_b]);
        let collide =
            body_a != body_b && filter_a.allows(filter_b) && !joined.contains(&(*body_a, *body_b));
        let radius = radius_a.into_iter().chain(radius_b).min_by(f32::total_cmp);
        let depth = radius.filter(|_| collide).map(|radius| a.overlap(b) / radius);
        if let Some(depth) = depth.filter(|&depth| depth > 0.0) {
            let entry =
                deepest.entry((shape_a.min(shape_b), shape_a.max(shape_b))).or_insert(depth);
            *entry = std::cmp::max_by(*entry, depth, f32::total_cmp);
        }
    });
    deepest.into_values().collect()
}

fn joint_gap(scene: &Scene, transforms: &[Transform]) -> Option<f32> {
    let hinges = scene.joints.iter().filter(|joint| matches!(joint.kind, JointKind::Revolute(_)));
    mean(hinges.filter_map(|hinge| {
        let [a, b] = [0, 1].map(|end| {
            transforms.get(hinge.bodies[end]).map(|now| now.world_point(hinge.frames[end].position))
        });
        Some(a?.distance(b?))
    }))
}

/// The mean drop of the bodies that started highest.
fn sink(scene: &Scene, transforms: &[Transform]) -> Option<f32> {
    let heights =
        || dynamic_bodies(scene, transforms).map(|(body, now)| (body.position.y, now.position.y));
    let top = heights().map(|(start, _)| start).max_by(f32::total_cmp)?;
    mean(heights().filter(|&(start, _)| start == top).map(|(start, now)| start - now))
}

fn dynamic_bodies<'a>(
    scene: &'a Scene,
    transforms: &'a [Transform],
) -> impl Iterator<Item = (&'a Body, &'a Transform)> {
    scene.bodies.iter().zip(transforms).filter(|(body, _)| body.kind == BodyKind::Dynamic)
}

fn mean(values: impl Iterator<Item = f32>) -> Option<f32> {
    let (sum, count) = values.fold((0.0, 0), |(sum, n), value| (sum + f64::from(value), n + 1));
    (count > 0).then(|| (sum / f64::from(count)) as f32)
}

#[cfg(test)]
mod tests;
