//! Each kind of dynamic shape, dropped on each kind of static shape.

use physics::*;

use crate::samples::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "shape_pairs",
    summary: "Each kind of shape lands on each other kind",
    view: [[-10.0, -1.0], [10.0, 13.0]],
    parameters: &[RESTITUTION],
    build: Build::Fixed(build),
};

const RESTITUTION: Parameter = Parameter::new("Restitution", 0.0, [0.0, 0.9], 0.1);

fn build(world: &mut World) -> Result<Script, Error> {
    let hexagon = [[-0.6, 0.0], [-0.3, -0.4], [0.3, -0.4], [0.6, 0.0], [0.3, 0.4], [-0.3, 0.4]];
    let solids: [Geometry; 4] = [
        circle(0.4)?.into(),
        Capsule::new([-0.4, 0.0], [0.4, 0.0], 0.4)?.into(),
        rectangle(1.0, 0.8)?.into(),
        Polygon::from_points(&hexagon.map(Vec2::from))?.into(),
    ];
    let place =
        |column: usize, row: usize| Vec2::new(3.0 * column as f32 - 7.5, 3.4 + 2.5 * row as f32);
    for (column, name) in
        ["circle", "capsule", "box", "polygon", "segment", "chain"].iter().enumerate()
    {
        add_label(world, place(column, 0) - 0.9 * Vec2::Y, name)?;
    }
    add_label(world, [0.0, -0.5], "half-plane")?;
    add(world, fixed([0.0, 0.0]), HalfPlane::below(0.0)?)?;

    for (row, falling) in solids.into_iter().enumerate() {
        add(world, dynamic([3.0 * row as f32 - 4.5, 1.0]), falling)?;
        for (column, base) in solids.into_iter().enumerate() {
            add(world, fixed(place(column, row)), base)?;
        }
        let [left, right] = [[-0.8, 0.4], [0.8, 0.4]];
        add(world, fixed(place(4, row)), Segment::new(left, right)?)?;
        let chain = world.create_body(&fixed(place(5, row)))?;
        world.create_chain(chain, &ChainDef::open([[1.2, 0.8], right, left, [-1.2, 0.8]]))?;
        for column in 0..6 {
            add(world, dynamic(place(column, row) + 1.4 * Vec2::Y), falling)?;
        }
    }

    let start = Start::of(world);
    let falling = world.bodies().filter(|body| body.body_type() == BodyType::Dynamic);
    let shapes: Vec<_> = falling.flat_map(|body| body.shapes()).map(|shape| shape.id()).collect();
    Ok(Box::new(move |world, context| {
        let Some(restitution) = context.new_value(RESTITUTION) else { return Ok(()) };
        shapes.iter().try_for_each(|&it| world.shape_mut(it)?.set_restitution(restitution))?;
        start.restore(world)
    }))
}
