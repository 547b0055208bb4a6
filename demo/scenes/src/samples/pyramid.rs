//! A stack stands still, and sleeps as one island.

use physics::*;

use crate::samples::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "pyramid",
    summary: "A pyramid of boxes stands, and falls asleep",
    view: [[-17.0, -1.0], [17.0, 22.0]],
    parameters: &[ROWS],
    build: Build::Fixed(build),
};

const ROWS: Parameter = Parameter::new("Rows", 20.0, [1.0, 22.0], 1.0);

fn build(world: &mut World) -> Result<Script, Error> {
    add_floor(world, 16.0)?;
    let mut boxes = stack(world, ROWS.default as u8)?;
    Ok(Box::new(move |world, context| {
        if let Some(rows) = context.new_value(ROWS) {
            boxes.iter().try_for_each(|&body| world.destroy_body(body))?;
            boxes = stack(world, rows as u8)?;
        }
        Ok(())
    }))
}

fn stack(world: &mut World, rows: u8) -> Result<Vec<BodyId>, Error> {
    let mut boxes = Vec::new();
    for row in 0..rows {
        for column in 0..rows - row {
            let x = f32::from(column) - 0.5 * f32::from(rows - row - 1);
            boxes.push(add(
                world,
                dynamic([1.05 * x, 0.5 + f32::from(row)]),
                rectangle(1.0, 1.0)?,
            )?);
        }
    }
    Ok(boxes)
}
