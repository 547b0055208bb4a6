//! Draws any world through the engine's debug drawing, filled or in outline.

use macroquad::shapes::draw_triangle;
use physics::{DebugDraw, DrawOptions, DrawRole, Vec2};
use throng_scenes::Mark;

use super::player::ScenePlayer;
use super::view::Projection;
use crate::draw::palette::{self, Rgba};
use crate::draw::sprites::{Sprite, SpritePainter};

/// In pixels.
const LINE_WIDTH: f32 = 1.6;
const MARK: Rgba = palette::with_opacity(palette::CARGO, 200);
/// The number of line segments in a rounded corner.
const ARC_SEGMENTS: u8 = 6;

pub fn paint(painter: &SpritePainter, player: &ScenePlayer) {
    let (projection, is_debug) = (player.view.projection(), player.shows_debug);
    let mut canvas = Canvas { sprites: Vec::new(), projection, is_filled: !is_debug };
    let options =
        DrawOptions::default().bounds(projection.visible()).contacts(is_debug).aabbs(is_debug);
    player.show.world().draw(&mut canvas, &options);
    for &mark in player.show.marks() {
        let sprite = match mark {
            Mark::Line(a, b) => {
                Sprite::capsule(projection.pixel_of(a), projection.pixel_of(b), 0.5, MARK)
            }
            Mark::Dot(at) => Sprite::circle(projection.pixel_of(at), 3.5, MARK),
            Mark::Ring(center, radius) => Sprite::circle(
                projection.pixel_of(center),
                radius * projection.zoom,
                palette::CLEAR,
            )
            .rim(LINE_WIDTH, MARK),
            _ => continue,
        };
        canvas.sprites.push(sprite);
    }
    painter.paint(&canvas.sprites);
}

/// Turns the engine's debug drawing into sprites.
struct Canvas {
    sprites: Vec<Sprite>,
    projection: Projection,
    is_filled: bool,
}

impl Canvas {
    /// Translucent, so that overlaps show.
    fn fill(&self, role: DrawRole) -> Rgba {
        let opacity = if role == DrawRole::Sensor { 24 } else { 80 };
        palette::with_opacity(color(role), if self.is_filled { opacity } else { 0 })
    }

    /// Most shapes are rounded boxes, which take one sprite. Sizes are in metres.
    fn rounded_box(
        &mut self,
        center: Vec2,
        x_axis: Vec2,
        half_size: Vec2,
        radius: f32,
        role: DrawRole,
    ) {
        let (half_size, radius) =
            ((half_size + radius) * self.projection.zoom, radius * self.projection.zoom);
        // Keep a shape about a pixel wide when zoomed out, so that it stays visible.
        let half_size = half_size.max(Vec2::splat(0.6));
        let rim_width = LINE_WIDTH.min(0.4 * half_size.min_element());
        let sprite = Sprite::new(self.projection.pixel_of(center), half_size, self.fill(role));
        let x_axis = Vec2::new(x_axis.x, -x_axis.y);
        self.sprites.push(sprite.along(x_axis).rounded(radius).rim(rim_width, color(role)));
    }

    fn outline(&mut self, vertices: &[Vec2], role: DrawRole) {
        let (projection, fill) = (self.projection, self.fill(role).into());
        let corner = |point| projection.pixel_of(point).to_array().into();
        for (index, &a) in vertices.iter().enumerate() {
            let b = vertices[(index + 1) % vertices.len()];
            if self.is_filled && (1..vertices.len() - 1).contains(&index) {
                draw_triangle(corner(vertices[0]), corner(a), corner(b), fill);
            }
            self.segment(a, b, role);
        }
    }
}

impl DebugDraw for Canvas {
    fn circle(&mut self, center: Vec2, radius: f32, role: DrawRole) {
        self.rounded_box(center, Vec2::X, Vec2::ZERO, radius, role);
    }

    fn polygon(&mut self, vertices: &[Vec2], radius: f32, role: DrawRole) {
        let (center, sides) = match *vertices {
            [a, b] => (a.midpoint(b), [b - a, Vec2::ZERO]),
            [a, b, c, d] if is_rectangle([a, b, c, d]) => (a.midpoint(c), [b - a, d - a]),
            _ if radius == 0.0 => return self.outline(vertices, role),
            _ => return self.outline(&rounded(vertices, radius), role),
        };
        let half_size = 0.5 * Vec2::from(sides.map(Vec2::length));
        self.rounded_box(center, sides[0].normalize_or(Vec2::X), half_size, radius, role);
    }

    fn segment(&mut self, a: Vec2, b: Vec2, role: DrawRole) {
        // Lines get thinner when zoomed out, where the full width would hide the shapes.
        let width = (0.06 * self.projection.zoom).clamp(0.7, LINE_WIDTH);
        let (a, b) = (self.projection.pixel_of(a), self.projection.pixel_of(b));
        self.sprites.push(Sprite::capsule(a, b, 0.5 * width, color(role)));
    }

    fn point(&mut self, at: Vec2, role: DrawRole) {
        let radius = (0.06 * self.projection.zoom).clamp(0.7, 3.5);
        self.sprites.push(Sprite::circle(self.projection.pixel_of(at), radius, color(role)));
    }
}

/// Whether the diagonals are equal and halve each other.
fn is_rectangle([a, b, c, d]: [Vec2; 4]) -> bool {
    let tolerance = 1e-3 * a.distance(c);
    (a.distance(c) - b.distance(d)).abs() < tolerance && (a + c).distance(b + d) < tolerance
}

/// The outline of a polygon that is grown by `radius`.
fn rounded(vertices: &[Vec2], radius: f32) -> Vec<Vec2> {
    let vertex = |index: usize| vertices[index % vertices.len()];
    let normal = |edge: usize| (vertex(edge) - vertex(edge + 1)).perp().normalize_or_zero();
    let arc = |edge: usize| {
        let (from, corner) = (normal(edge), vertex(edge + 1));
        let turn = from.angle_to(normal(edge + 1)) / f32::from(ARC_SEGMENTS);
        (0..=ARC_SEGMENTS).map(move |piece| {
            corner + radius * Vec2::from_angle(turn * f32::from(piece)).rotate(from)
        })
    };
    (0..vertices.len()).flat_map(arc).collect()
}

fn color(role: DrawRole) -> Rgba {
    let [r, g, b] = role.rgb();
    // A bounding box is translucent, so that it does not hide the shape's outline under it.
    [r, g, b, if role == DrawRole::Aabb { 70 } else { u8::MAX }]
}
