//! Saves the window as a PNG. Macroquad's own export panics on a path that it cannot write.

use std::fs::File;
use std::path::Path;

use macroquad::texture::{Image, get_screen_data};

use crate::Result;

pub fn save(path: &Path) -> Result {
    write_png(path, &get_screen_data())
        .map_err(|error| format!("cannot save {}: {error}", path.display()).into())
}

fn write_png(path: &Path, image: &Image) -> Result {
    // OpenGL's rows run from the bottom up.
    let rows = image.get_image_data().chunks_exact(image.width().max(1)).rev();
    let pixels: Vec<u8> = rows.flatten().flat_map(|&[r, g, b, _]| [r, g, b]).collect();

    let mut encoder =
        png::Encoder::new(File::create(path)?, image.width.into(), image.height.into());
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    Ok(writer.finish()?)
}
