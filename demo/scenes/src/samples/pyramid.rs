//! A stack stands still, and sleeps as one island.

use physics::*;

use crate::samples::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "pyramid",
    summary: "Twenty rows of boxes stand and fall asleep",
    view: [[-17.0, -1.0], [17.0, 22.0]],
    parameters: &[],
    build: Build::Fixed(build),
};

const ROWS: u8 = 20;

fn build(world: &mut World) -> Result<Script, Error> {
    add_floor(world, 16.0)?;
    for row in 0..ROWS {
        for column in 0..ROWS - row {
            let x = f32::from(column) - 0.5 * f32::from(ROWS - row - 1);
            add(world, dynamic([1.05 * x, 0.5 + f32::from(row)]), rectangle(1.0, 1.0)?)?;
        }
    }
    no_script()
}
