//! The map, baked into two textures of a texel per cell. A shader keeps its edges sharp at any
//! zoom.

use macroquad::color::WHITE;
use macroquad::material::{
    Material, MaterialParams, gl_use_default_material, gl_use_material, load_material,
};
use macroquad::miniquad::{ShaderSource, UniformDesc, UniformType};
use macroquad::texture::{DrawTextureParams, Texture2D, draw_texture_ex};
use physics::Vec2;
use physics::glam::{U8Vec4, Vec3, Vec4};
use throng_demo::map::{Cell, Grid, Map, Terrain};

use super::palette;
use crate::Result;
use crate::camera::Camera;

/// Obstacles darken in terraces down to this depth, in cells.
const FULL_DEPTH: f32 = 15.0;

pub struct TerrainPainter {
    material: Material,
    /// RGB is the open ground's colour, and alpha the depth into an obstacle.
    ground: Texture2D,
    /// RGB is the obstacles' colour, and alpha their blurred mask.
    obstacles: Texture2D,
    map_size: Vec2,
}

impl TerrainPainter {
    pub fn new(map: &Map) -> Result<Self> {
        let map = map.terrain();
        let (vertex, fragment) = (include_str!("terrain.vert"), include_str!("terrain.frag"));
        let uniforms = vec![
            UniformDesc::new("map_size", UniformType::Float2),
            UniformDesc::new("zoom", UniformType::Float1),
        ];
        let params =
            MaterialParams { uniforms, textures: vec!["obstacles".into()], ..Default::default() };
        let material = load_material(ShaderSource::Glsl { vertex, fragment }, params)?;

        let depths = map.depths(|terrain| !terrain.is_open());
        let ground = bake(map, |cell| {
            let depth: f32 =
                blur_kernel(map, cell).map(|(near, weight)| weight * f32::from(depths[near])).sum();
            let color = blend(map, cell, true).truncate() * tint_variation(cell.as_vec2());
            color.extend(depth / FULL_DEPTH)
        });
        let map_size = map.size().as_vec2();
        material.set_uniform("map_size", map_size.to_array());
        Ok(Self {
            material,
            ground,
            obstacles: bake(map, |cell| blend(map, cell, false)),
            map_size,
        })
    }

    pub fn paint(&self, camera: &Camera) {
        let corner = camera.pixel_of(Vec2::ZERO);
        let dest_size = Some((self.map_size * camera.zoom).to_array().into());
        let params = DrawTextureParams { dest_size, ..Default::default() };
        gl_use_material(&self.material);
        self.material.set_texture("obstacles", self.obstacles.clone());
        self.material.set_uniform("zoom", camera.zoom);
        draw_texture_ex(&self.ground, corner.x, corner.y, WHITE, params);
        gl_use_default_material();
    }
}

fn bake(map: &Grid<Terrain>, texel: impl Fn(Cell) -> Vec4) -> Texture2D {
    let bytes = map.cells().flat_map(|cell| (255.0 * texel(cell)).as_u8vec4().to_array());
    Texture2D::from_rgba8(map.size().x as u16, map.size().y as u16, &bytes.collect::<Vec<_>>())
}

/// A cell and its neighbours, with their weights in a 3×3 blur. The centre's weight is high enough
/// for a wall one cell thick to show.
fn blur_kernel(map: &Grid<Terrain>, cell: Cell) -> impl Iterator<Item = (Cell, f32)> {
    let weight = |offset: i32| if offset == 0 { 0.6 } else { 0.2 };
    (0..9).map(|index| Cell::new(index % 3, index / 3) - 1).map(move |step| {
        ((cell + step).clamp(Cell::ZERO, map.size() - 1), weight(step.x) * weight(step.y))
    })
}

/// The blurred colour of the terrain round `cell`, counting only open cells if `open`, and only
/// impassable ones otherwise. Alpha is the total weight of those cells.
fn blend(map: &Grid<Terrain>, cell: Cell, open: bool) -> Vec4 {
    let color = |terrain| U8Vec4::from(palette::terrain(terrain)).as_vec4() / 255.0;
    let matching = blur_kernel(map, cell).filter(|&(near, _)| map[near].is_open() == open);
    let sum: Vec4 = matching.map(|(near, weight)| weight * color(map[near])).sum();
    let fallback = color(if open { Terrain::Ground } else { Terrain::Rock });
    if sum.w > 0.0 { sum / sum.w } else { fallback }.with_w(sum.w)
}

/// A gentle change of tint over the ground.
fn tint_variation(Vec2 { x, y }: Vec2) -> Vec3 {
    let wave =
        (0.07 * x + 2.0 * (0.05 * y).sin()).sin() * (0.09 * y + 2.0 * (0.04 * x).sin()).sin();
    1.0 + wave * Vec3::new(0.025, 0.015, 0.025)
}
