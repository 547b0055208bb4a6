//! Debug drawing.

use std::collections::BTreeSet;
use std::ffi::CString;
use std::fmt::Display;

use physics::{
    Aabb, BodyRef, BodyType, JointRef, JointType, Levels, QueryFilter, ShapeRef, Transform, Vec2,
};

use super::shape::padded_aabb;
use crate::error::Result;
use crate::pointers::InOut;
use crate::state::{Form, Servo, World, registry};
use crate::types::*;

/// Calls one of a canvas's functions, unless it is null.
macro_rules! draw {
    ($canvas:expr, $function:ident($($argument:expr),*)) => {
        if let Some(function) = $canvas.draw.$function {
            function($($argument,)* $canvas.draw.context);
        }
    };
}

struct Canvas<'w> {
    world: &'w World,
    draw: b2DebugDraw,
}

impl Canvas<'_> {
    fn all(&self) -> Result {
        let (engine, options) = (&self.world.engine, &self.draw);
        let mut shapes: Vec<_> = if options.useDrawingBounds {
            let all = QueryFilter::default().category(u64::MAX).levels(Levels::ALL).sensors(true);
            engine.overlap_aabb(options.drawingBounds.clamped("drawingBounds")?, &all)?.collect()
        } else {
            engine.shapes().collect()
        };
        shapes.sort_unstable_by_key(|shape| shape.id());
        let bodies: BTreeSet<_> = if options.useDrawingBounds {
            shapes.iter().map(|shape| shape.body()).collect()
        } else {
            engine.bodies().map(|body| body.id()).collect()
        };

        for &shape in &shapes {
            if options.drawShapes {
                self.shape(shape, engine.body(shape.body())?);
            }
            if options.drawBounds {
                self.outline(padded_aabb(self.world, shape), b2_colorGold);
            }
        }
        let in_view =
            |it: &JointRef| bodies.contains(&it.body_a()) || bodies.contains(&it.body_b());
        if options.drawJoints {
            engine.joints().filter(in_view).try_for_each(|joint| self.joint(joint))?;
        }
        let mut in_drawn_island = BTreeSet::new();
        for &key in &bodies {
            let body = engine.body(key)?;
            self.labels(body);
            if options.drawIslands && body.is_awake() && !in_drawn_island.contains(&key) {
                let island = self.world.awake_island(key)?;
                let boxes =
                    island.iter().filter_map(|&it| engine.body(it).ok()).map(|it| it.aabb());
                self.outline(boxes.fold(Aabb::EMPTY, Aabb::union), b2_colorOrangeRed);
                in_drawn_island.extend(island);
            }
        }
        if options.drawContacts {
            for &shape in &shapes {
                // Both shapes list a contact, so it is drawn for B unless that is out of view.
                let index = self.world.shape_id(shape.id()).index1;
                let is_in_view = |id: b2ShapeId| {
                    shapes
                        .binary_search_by_key(&id.index1, |it| self.world.shape_id(it.id()).index1)
                        .is_ok()
                };
                let is_own =
                    |it: &b2ContactData| it.shapeIdB.index1 == index || !is_in_view(it.shapeIdB);
                self.world.contacts(shape).filter(is_own).for_each(|it| self.contact(&it.manifold));
            }
        }
        Ok(())
    }

    fn shape(&self, shape: ShapeRef, body: BodyRef) {
        let (record, pose) = (&self.world.records.shapes[shape.id()], body.transform());
        let color = match body.body_type() {
            _ if record.material.customColor != 0 => {
                b2HexColor(record.material.customColor.cast_signed())
            }
            BodyType::Dynamic if body.mass() == 0.0 => b2_colorRed,
            _ if !body.is_enabled() => b2_colorSlateGray,
            _ if shape.is_sensor() => b2_colorWheat,
            _ if body.is_bullet() && body.is_awake() => b2_colorTurquoise,
            BodyType::Static => b2_colorPaleGreen,
            BodyType::Kinematic => b2_colorRoyalBlue,
            BodyType::Dynamic if body.is_awake() => b2_colorPink,
            BodyType::Dynamic => b2_colorGray,
        };
        let place = |point: b2Vec2| pose.world_point(point);
        match &record.form {
            Form::Circle(it) => {
                let center = Transform { position: place(it.center), ..pose };
                draw!(self, DrawSolidCircleFcn(center.into(), it.radius, color));
            }
            Form::Capsule(it) => {
                let [a, b] = [it.center1, it.center2].map(|it| place(it).into());
                draw!(self, DrawSolidCapsuleFcn(a, b, it.radius, color));
            }
            Form::Polygon(it) => {
                let (corners, count) = (it.vertices.as_ptr(), it.count.clamp(0, 8));
                draw!(self, DrawSolidPolygonFcn(pose.into(), corners, count, it.radius, color));
            }
            Form::Segment(it) => self.line(place(it.point1), place(it.point2), color),
            Form::ChainSegment(b2ChainSegment { segment, .. }) => {
                let [start, end] = [segment.point1, segment.point2].map(place);
                self.line(start, end, color);
                self.dot(end, color);
            }
        }
    }

    fn joint(&self, joint: JointRef) -> Result {
        let (engine, record) = (&self.world.engine, &self.world.records.joints[joint.id()]);
        let [body_a, body_b] = [engine.body(joint.body_a())?, engine.body(joint.body_b())?];
        if !(body_a.is_enabled() && body_b.is_enabled()) {
            return Ok(());
        }
        let [a, b] = joint.world_frames().map(|frame| frame.position);
        self.line(a, b, b2_colorWhite);
        self.dot(a, b2_colorGray);
        self.dot(b, b2_colorWhite);
        let is_mouse = matches!(record.servo, Some(Servo::Mouse { .. }));
        if !is_mouse && joint.joint_type() != JointType::Distance {
            self.line(body_a.position(), a, b2_colorLightSeaGreen);
            self.line(body_b.position(), b, b2_colorLightSeaGreen);
        }
        if joint.joint_type() == JointType::Revolute {
            draw!(self, DrawCircleFcn(b.into(), record.draw_size, b2_colorGray));
            self.line(
                b,
                b + record.draw_size * joint.world_frames()[1].rotation.x_axis(),
                b2_colorGray,
            );
        }
        if self.draw.drawJointExtras {
            let (force, torque) = (joint.constraint_force().length(), joint.constraint_torque());
            self.text(b, format_args!("force {force:.1}, torque {torque:.1}"));
        }
        Ok(())
    }

    fn labels(&self, body: BodyRef) {
        let (name, position) = (self.world.records.bodies[body.id()].name(), body.world_center());
        if self.draw.drawBodyNames && !name.is_empty() {
            draw!(self, DrawStringFcn(position.into(), name.as_ptr(), b2_colorBlueViolet));
        }
        if self.draw.drawMass && body.body_type() == BodyType::Dynamic {
            draw!(self, DrawTransformFcn(Transform { position, rotation: body.rotation() }.into()));
            self.text(position, format_args!("  {:.2}", body.mass()));
        }
    }

    fn contact(&self, manifold: &b2Manifold) {
        let (normal, metre) = (Vec2::from(manifold.normal), self.world.engine.length_scale());
        for point in manifold.points.iter().take(manifold.pointCount as usize) {
            let at = Vec2::from(point.point);
            let is_apart = point.separation > self.world.engine.tolerance().slop();
            self.dot(at, if is_apart { b2_colorGainsboro } else { b2_colorBlue });
            if self.draw.drawContactNormals {
                self.line(at, at + 0.3 * metre * normal, b2_colorDimGray);
            }
            if self.draw.drawContactImpulses {
                self.line(at, at + point.normalImpulse * normal, b2_colorMagenta);
            }
            if self.draw.drawFrictionImpulses {
                self.line(at, at - point.tangentImpulse * normal.perp(), b2_colorYellow);
            }
            if self.draw.drawContactFeatures {
                self.text(at, point.id);
            }
        }
    }

    fn outline(&self, Aabb { min, max }: Aabb, color: b2HexColor) {
        let corners = [min, min.with_x(max.x), max, min.with_y(max.y)].map(b2Vec2::from);
        if min.cmple(max).all() {
            draw!(self, DrawPolygonFcn(corners.as_ptr(), 4, color));
        }
    }

    fn line(&self, from: Vec2, to: Vec2, color: b2HexColor) {
        draw!(self, DrawSegmentFcn(from.into(), to.into(), color));
    }

    fn dot(&self, at: Vec2, color: b2HexColor) {
        draw!(self, DrawPointFcn(at.into(), 4.0, color));
    }

    fn text(&self, at: Vec2, text: impl Display) {
        let text = CString::new(text.to_string()).unwrap_or_default();
        draw!(self, DrawStringFcn(at.into(), text.as_ptr(), b2_colorWhite));
    }
}

functions!(
    /// Draws the world through the functions of `draw`, which may read it but not change it.
    fn b2World_Draw(worldId: b2WorldId, draw: InOut<b2DebugDraw>) {
        let draw = draw.into_slice("draw", 1)?[0];
        registry::lend(worldId.read(|world| Ok(world.index()))?, |world| {
            Canvas { world, draw }.all()
        })
    }
);
