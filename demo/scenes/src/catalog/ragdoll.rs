//! A figure 1.7 m tall, seen from the side: eleven bones and ten hinges.

use physics::{Filter, RevoluteJoint, Transform, Vec2};

use crate::body::{Body, BodyKind, Outline, Shape};
use crate::scene::Scene;

/// The bodies in a ragdoll.
pub const BONES: usize = 11;

/// An upright capsule. Heights are in metres above the soles.
struct Bone {
    /// The heights of the capsule's centres. The hinge to the parent is at the first.
    span: [f32; 2],
    radius: f32,
    /// How far it may turn against its parent, in degrees anticlockwise. The figure faces right.
    limits: [f32; 2],
}

const PELVIS: Bone = Bone { span: [0.92, 1.02], radius: 0.1, limits: [0.0, 0.0] };
const CHEST: Bone = Bone { span: [1.1, 1.36], radius: 0.11, limits: [-50.0, 15.0] };
const HEAD: Bone = Bone { span: [1.52, 1.61], radius: 0.09, limits: [-45.0, 30.0] };
const THIGH: Bone = Bone { span: [0.9, 0.52], radius: 0.07, limits: [-20.0, 100.0] };
const SHIN: Bone = Bone { span: [0.5, 0.1], radius: 0.05, limits: [-120.0, 0.0] };
const UPPER_ARM: Bone = Bone { span: [1.38, 1.12], radius: 0.045, limits: [-45.0, 150.0] };
const FOREARM: Bone = Bone { span: [1.1, 0.8], radius: 0.04, limits: [0.0, 130.0] };

/// Adds a ragdoll whose soles have the given pose. Its limbs overlap, so they are filtered from each
/// other, and from any other ragdoll of the same `layer`, which is from 1 to 31.
pub fn add_ragdoll(scene: &mut Scene, soles: Transform, layer: usize) {
    let filter = Filter::default().category(1 << layer).mask(!(1 << layer));
    let mut figure = Figure { scene, soles, filter };
    let pelvis = figure.add(&PELVIS);
    let chest = figure.attach(pelvis, &CHEST);
    figure.attach(chest, &HEAD);
    for _side in 0..2 {
        let thigh = figure.attach(pelvis, &THIGH);
        let shin = figure.attach(thigh, &SHIN);
        figure.add_foot(shin);
        let upper_arm = figure.attach(chest, &UPPER_ARM);
        figure.attach(upper_arm, &FOREARM);
    }
}

struct Figure<'a> {
    scene: &'a mut Scene,
    soles: Transform,
    filter: Filter,
}

impl Figure<'_> {
    fn add(&mut self, &Bone { span: [from, to], radius, .. }: &Bone) -> usize {
        let half = 0.5 * (to - from) * Vec2::Y;
        let shape = Shape { filter: self.filter, ..Shape::capsule(-half, half, radius) };
        let body =
            Body::new(BodyKind::Dynamic, self.soles.world_point(from * Vec2::Y + half), [shape]);
        self.scene.add(Body { angle: self.soles.rotation.angle(), ..body })
    }

    fn attach(&mut self, parent: usize, bone: &Bone) -> usize {
        let body = self.add(bone);
        let [lower, upper] = bone.limits.map(f32::to_radians);
        // A motor with a target speed of zero acts as joint friction.
        let hinge = RevoluteJoint::default().limits(lower, upper).spring(5.0, 0.5).motor(0.0, 0.05);
        self.scene.join([parent, body], self.soles.world_point([0.0, bone.span[0]]), hinge);
        body
    }

    fn add_foot(&mut self, shin: usize) {
        let shin = &mut self.scene.bodies[shin];
        let corners = [[-0.04, 0.02], [0.17, 0.02], [0.17, 0.04], [-0.04, 0.08]];
        let corners =
            corners.map(|corner| shin.transform().local_point(self.soles.world_point(corner)));
        let foot = Outline::RoundedPolygon { corners: corners.into(), radius: 0.02 };
        shin.shapes.push(Shape { filter: self.filter, ..Shape::new(foot) });
    }
}
