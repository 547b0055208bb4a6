//! Mass as Box2D counts it: sensors have some, a rounded polygon's is an estimate, and a body's
//! follows its shapes only when it is told to.

use physics::{BodyId, BodyType, MassData, Vec2};

use super::{Form, Records, World};
use crate::error::{Result, non_negative};
use crate::types::{ToGeometry, b2MassData, b2Polygon};

/// The mass of a shape, with its inertia about its own centre.
fn of_shape(form: &Form, density: f32) -> Result<MassData> {
    match form {
        Form::Polygon(polygon) if polygon.radius > 0.0 => estimate(polygon, density),
        _ => Ok(form.to_geometry()?.mass_data(density)),
    }
}

/// The mass of a shape, with its inertia about its body's origin.
pub(crate) fn about_origin(form: &Form, density: f32) -> Result<b2MassData> {
    let mut data = of_shape(form, non_negative("density", density)?)?;
    data.rotational_inertia += data.mass * data.center.length_squared();
    Ok(data.into())
}

/// Box2D weighs a rounded polygon as the sharp one whose corners are moved out along their
/// bisectors by about √2 radii, which for a box is its bounding box.
fn estimate(polygon: &b2Polygon, density: f32) -> Result<MassData> {
    let mut corners = polygon.corners()?;
    let (count, reach) = (corners.len(), 1.412 * non_negative("radius", polygon.radius)?);
    for (index, corner) in corners.iter_mut().enumerate() {
        let [before, after] = [index + count - 1, index].map(|it| polygon.normals[it % count]);
        *corner += reach * (Vec2::from(before) + Vec2::from(after)).normalize_or_zero();
    }
    let triangles = corners[1..].windows(2).map(|edge| {
        let [a, b, c] = [corners[0], edge[0], edge[1]];
        let mass = 0.5 * density * (b - a).perp_dot(c - a);
        let sides = a.distance_squared(b) + b.distance_squared(c) + c.distance_squared(a);
        MassData { mass, center: (a + b + c) / 3.0, rotational_inertia: mass * sides / 36.0 }
    });
    Ok(sum(&triangles.collect::<Vec<_>>()))
}

fn sum(parts: &[MassData]) -> MassData {
    let mass: f32 = parts.iter().map(|part| part.mass).sum();
    let moment: Vec2 = parts.iter().map(|part| part.mass * part.center).sum();
    let center = if mass > 0.0 { moment / mass } else { Vec2::ZERO };
    // The parallel axis theorem.
    let inertia =
        |it: &MassData| it.rotational_inertia + it.mass * it.center.distance_squared(center);
    MassData { mass, center, rotational_inertia: parts.iter().map(inertia).sum() }
}

pub(crate) fn weighs_differently(form: &Form, is_sensor: bool) -> bool {
    is_sensor || matches!(form, Form::Polygon(polygon) if polygon.radius > 0.0)
}

/// Puts Box2D's sum in place of the one that the engine has just taken, if they would differ.
pub(crate) fn correct(engine: &mut physics::World, records: &mut Records, key: BodyId) -> Result {
    if records.bodies[key].given_mass.is_some() {
        records.bodies[key].given_mass = None;
    }
    let body = engine.body(key)?;
    let form = |shape| &records.shapes[shape].form;
    if records.bodies[key].may_weigh_differently
        && body.body_type() == BodyType::Dynamic
        && body
            .shapes()
            .any(|it| it.density() > 0.0 && weighs_differently(form(it.id()), it.is_sensor()))
    {
        let parts = body.shapes().map(|it| of_shape(form(it.id()), it.density()));
        let total = sum(&parts.collect::<Result<Vec<_>>>()?);
        engine.body_mut(key)?.set_mass_data(total)?;
    }
    Ok(())
}

/// Takes a body's mass from its shapes.
pub(crate) fn update(engine: &mut physics::World, records: &mut Records, key: BodyId) -> Result {
    engine.body_mut(key)?.apply_mass_from_shapes();
    correct(engine, records, key)
}

/// Runs a change to a body's shapes, after which its mass follows them or stays as it was.
pub(crate) fn edit_shapes<T>(
    (engine, records): (&mut physics::World, &mut Records),
    key: BodyId,
    mass_follows: bool,
    change: impl FnOnce(&mut physics::World, &mut Records) -> Result<T>,
) -> Result<T> {
    let before = engine.body(key)?.mass_data();
    let output = change(engine, records)?;
    // The engine leaves the mass alone when a sensor changes, so it may be out of date.
    let record = &records.bodies[key];
    if mass_follows && record.may_weigh_differently {
        update(engine, records, key)?;
    } else if mass_follows {
        correct(engine, records, key)?;
    } else if engine.body(key)?.mass_data() != before {
        engine.body_mut(key)?.set_mass_data(before)?;
    }
    Ok(output)
}

impl World {
    /// A body's mass, as C reads it.
    pub fn mass_data(&self, body: physics::BodyRef) -> b2MassData {
        self.records.bodies[body.id()].given_mass.unwrap_or_else(|| {
            let data = b2MassData::from(body.mass_data());
            let turns = !body.motion_locks().angular;
            b2MassData {
                rotationalInertia: if turns { data.rotationalInertia } else { 0.0 },
                ..data
            }
        })
    }
}
