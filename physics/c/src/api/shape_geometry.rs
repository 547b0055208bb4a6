//! Making shapes, and reading, changing and probing their geometry.

use std::sync::Arc;

use physics::{BodyId, Geometry, ShapeDef, ShapeId};

use super::collision::casts::cast_ray;
use crate::error::{Error, Result};
use crate::pointers::{Def, required};
use crate::state::{Form, Records, ShapeRecord, World, mass};
use crate::types::*;

pub(crate) fn engine_def(def: &b2ShapeDef, form: &Form, world: &World) -> ShapeDef {
    ShapeDef::default()
        .user_data(form.rank(def.isSensor))
        .material(def.material.into())
        .density(def.density)
        .filter(def.filter.into())
        .sensor(def.isSensor)
        .sees_sensors(def.isSensor)
        .sensor_events(def.enableSensorEvents)
        .contact_events(def.enableContactEvents)
        .hit_events(def.enableHitEvents)
        .pre_solve(def.enablePreSolveEvents)
        .custom_filter(world.callbacks.filter.0.is_some())
}

/// Records a shape that the engine has just made from `def`.
pub(crate) fn adopt(
    records: &mut Records,
    (body, shape): (BodyId, ShapeId),
    def: &b2ShapeDef,
    form: Form,
) {
    note_weight(records, body, &form, def.isSensor);
    records.lists_points |= !def.isSensor && (def.enableContactEvents || def.enableHitEvents);
    let (user_data, material) = (def.userData.into(), def.material);
    records.shapes.insert(shape, ShapeRecord { form, user_data, material });
}

fn note_weight(records: &mut Records, body: BodyId, form: &Form, is_sensor: bool) {
    if mass::weighs_differently(form, is_sensor) {
        records.bodies[body].may_weigh_differently = true;
    }
}

fn create(id: b2BodyId, def: Def<b2ShapeDef>, form: Form) -> Result<b2ShapeId> {
    let (def, geometry) = (def.get()?, form.to_geometry()?);
    id.edit(|world, body| {
        let (shape_def, World { engine, records, .. }) =
            (engine_def(def, &form, world), &mut *world);
        let key = engine.keep_asleep(|engine| {
            mass::edit_shapes((engine, records), body, def.updateBodyMass, |engine, records| {
                let key = engine.create_shape(body, &shape_def, geometry)?;
                adopt(records, (body, key), def, form);
                Ok(key)
            })
        })?;
        Ok(world.shape_id(key))
    })
}

fn replace(id: b2ShapeId, form: Form) -> Result {
    let geometry = form.to_geometry()?;
    id.edit(|world, key| {
        let World { engine, records, .. } = world;
        let body = engine.shape(key)?.body();
        mass::edit_shapes((engine, records), body, false, |engine, records| {
            let mut shape = engine.shape_mut(key)?;
            shape.set_geometry(geometry)?;
            shape.set_user_data(form.rank(shape.is_sensor()));
            note_weight(records, body, &form, shape.is_sensor());
            records.shapes[key].form = form;
            Ok(())
        })?;
        world.restart_contacts(key);
        Ok(())
    })
}

/// Reads a shape's geometry, if it is of the type that `pick` looks for.
fn form<T>(id: b2ShapeId, name: &str, pick: impl FnOnce(&Form) -> Option<T>) -> Result<T> {
    let found = id.read(|world, shape| Ok(pick(&world.records.shapes[shape.id()].form)))?;
    found.ok_or_else(|| Error::new(format_args!("the shape is not a {name}")))
}

functions!(
    /// Attaches a circle to a body. A dynamic body whose only solid shape is a centred circle takes
    /// the fast path for crowds.
    fn b2CreateCircleShape(
        bodyId: b2BodyId,
        def: Def<b2ShapeDef>,
        circle: Option<&b2Circle>,
    ) -> b2ShapeId {
        create(bodyId, def, Form::Circle(*required("circle", circle)?))
    }

    /// Attaches a segment to a body.
    fn b2CreateSegmentShape(
        bodyId: b2BodyId,
        def: Def<b2ShapeDef>,
        segment: Option<&b2Segment>,
    ) -> b2ShapeId {
        create(bodyId, def, Form::Segment(*required("segment", segment)?))
    }

    /// Attaches a capsule to a body. One whose centres are within 5 mm becomes a circle.
    fn b2CreateCapsuleShape(
        bodyId: b2BodyId,
        def: Def<b2ShapeDef>,
        capsule: Option<&b2Capsule>,
    ) -> b2ShapeId {
        let capsule = *required("capsule", capsule)?;
        let [a, b] = [capsule.center1, capsule.center2].map(physics::Vec2::from);
        let circle = b2Circle { center: a.midpoint(b).into(), radius: capsule.radius };
        let is_round = a.distance(b) <= tolerance().slop();
        create(bodyId, def, if is_round { Form::Circle(circle) } else { Form::Capsule(capsule) })
    }

    /// Attaches a polygon to a body.
    fn b2CreatePolygonShape(
        bodyId: b2BodyId,
        def: Def<b2ShapeDef>,
        polygon: Option<&b2Polygon>,
    ) -> b2ShapeId {
        create(bodyId, def, Form::Polygon(Arc::new(*required("polygon", polygon)?)))
    }

    /// Removes a shape that is not part of a chain, and wakes what it touched. The body's mass
    /// follows only if `updateBodyMass` is set.
    fn b2DestroyShape(shapeId: b2ShapeId, updateBodyMass: bool) {
        shapeId.edit(|world, key| {
            // The engine refuses a segment of a chain.
            if world.engine.shape(key)?.parent_chain().is_none() {
                world.note_destruction(key)?;
            }
            let World { engine, records, .. } = world;
            let body = engine.shape(key)?.body();
            mass::edit_shapes((engine, records), body, updateBodyMass, |engine, _| {
                Ok(engine.destroy_shape(key)?)
            })
        })
    }

    /// Returns which kind of shape it is.
    fn b2Shape_GetType(shapeId: b2ShapeId) -> b2ShapeType {
        form(shapeId, "shape", |it| Some(it.shape_type()))
    }

    /// Returns the circle that the shape must be.
    fn b2Shape_GetCircle(shapeId: b2ShapeId) -> b2Circle {
        form(shapeId, "circle", |it| if let Form::Circle(it) = it { Some(*it) } else { None })
    }

    /// Returns the segment that the shape must be, alone or in a chain.
    fn b2Shape_GetSegment(shapeId: b2ShapeId) -> b2Segment {
        form(shapeId, "segment", |it| match it {
            Form::Segment(segment) | Form::ChainSegment(b2ChainSegment { segment, .. }) => {
                Some(*segment)
            }
            _ => None,
        })
    }

    /// Returns the chain segment that the shape must be.
    fn b2Shape_GetChainSegment(shapeId: b2ShapeId) -> b2ChainSegment {
        form(shapeId, "chain segment", |it| {
            if let Form::ChainSegment(it) = it { Some(*it) } else { None }
        })
    }

    /// Returns the capsule that the shape must be.
    fn b2Shape_GetCapsule(shapeId: b2ShapeId) -> b2Capsule {
        form(shapeId, "capsule", |it| if let Form::Capsule(it) = it { Some(*it) } else { None })
    }

    /// Returns the polygon that the shape must be.
    fn b2Shape_GetPolygon(shapeId: b2ShapeId) -> b2Polygon {
        form(shapeId, "polygon", |it| if let Form::Polygon(it) = it { Some(**it) } else { None })
    }

    /// Makes the shape a circle, and wakes what it touches. The body's mass stays as it is.
    fn b2Shape_SetCircle(shapeId: b2ShapeId, circle: Option<&b2Circle>) {
        replace(shapeId, Form::Circle(*required("circle", circle)?))
    }

    /// Makes the shape a capsule, and wakes what it touches. The body's mass stays as it is.
    fn b2Shape_SetCapsule(shapeId: b2ShapeId, capsule: Option<&b2Capsule>) {
        replace(shapeId, Form::Capsule(*required("capsule", capsule)?))
    }

    /// Makes the shape a segment, and wakes what it touches. The body's mass stays as it is.
    fn b2Shape_SetSegment(shapeId: b2ShapeId, segment: Option<&b2Segment>) {
        replace(shapeId, Form::Segment(*required("segment", segment)?))
    }

    /// Makes the shape a polygon, and wakes what it touches. The body's mass stays as it is.
    fn b2Shape_SetPolygon(shapeId: b2ShapeId, polygon: Option<&b2Polygon>) {
        replace(shapeId, Form::Polygon(Arc::new(*required("polygon", polygon)?)))
    }

    /// Returns whether a point in the world lies in the shape.
    fn b2Shape_TestPoint(shapeId: b2ShapeId, point: b2Vec2) -> bool {
        shapeId.try_get(|shape| Ok(shape.contains_point(point.checked("point")?)))
    }

    /// Returns where a ray in the world enters the shape.
    fn b2Shape_RayCast(shapeId: b2ShapeId, input: Option<&b2RayCastInput>) -> b2CastOutput {
        let (geometry, pose): (Geometry, _) =
            shapeId.read(|_, it| Ok((it.geometry(), it.transform())))?;
        cast_ray(input, &geometry, pose)
    }

    /// Returns the shape's point that is nearest to `target`, in the world.
    fn b2Shape_GetClosestPoint(shapeId: b2ShapeId, target: b2Vec2) -> b2Vec2 {
        shapeId.try_get(|shape| Ok(shape.closest_point(target.checked("target")?)))
    }
);
