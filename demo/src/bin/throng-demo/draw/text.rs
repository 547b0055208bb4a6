//! Text in a font of fixed width, and panels of it.

use macroquad::miniquad::window::dpi_scale;
use macroquad::text::{Font, TextParams, draw_text_ex, load_ttf_font_from_bytes};
use physics::{Aabb, Vec2};

use super::palette::{self, Rgba};
use super::sprites::{Sprite, SpritePainter};
use crate::Result;
use crate::screen::scale;

// In pixels.
pub const FONT_SIZE: f32 = 13.0;
const LINE_HEIGHT: f32 = 19.0;
const PADDING: Vec2 = Vec2::new(13.0, 9.0);
const COLUMN_GAP: f32 = 20.0;

/// The width of a character, and the height of a digit or a capital, over the font's size.
const CHARACTER: Vec2 = Vec2::new(0.602, 0.72);

pub struct TextPainter {
    font: Font,
}

/// The box round a line of digits or capitals.
pub fn size_of(text: &str, font_size: f32) -> Vec2 {
    font_size * CHARACTER * Vec2::new(text.chars().count() as f32, 1.0)
}

impl TextPainter {
    pub fn new() -> Result<Self> {
        Ok(Self { font: load_ttf_font_from_bytes(epaint_default_fonts::HACK_REGULAR)? })
    }

    /// Draws a panel of labels and values. `anchor` places it in `area`, from (0, 0) at the upper
    /// left to (1, 1) at the lower right.
    pub fn panel(
        &self,
        painter: &SpritePainter,
        area: Aabb,
        anchor: Vec2,
        rows: &[(&str, impl AsRef<str>)],
    ) {
        let width = |text: &str| size_of(text, FONT_SIZE).x.ceil();
        let labels = rows.iter().map(|(label, _)| width(label)).fold(0.0, f32::max);
        let values = rows.iter().map(|(_, value)| width(value.as_ref())).fold(0.0, f32::max);
        let indent = if labels > 0.0 { labels + COLUMN_GAP } else { 0.0 };
        let size = Vec2::new(indent + values, rows.len() as f32 * LINE_HEIGHT) + 2.0 * PADDING;
        let corner = (area.min + anchor * (area.size() - size)).round();
        let backing = Sprite::rectangle(Aabb::new(corner, corner + size), palette::PANEL);
        painter.paint(&[backing.rounded(7.0)]);

        let mut baseline = corner + PADDING + FONT_SIZE * Vec2::Y;
        for (label, value) in rows {
            self.line(label, baseline, FONT_SIZE, palette::FAINT_TEXT);
            self.line(value.as_ref(), baseline + indent * Vec2::X, FONT_SIZE, palette::TEXT);
            baseline.y += LINE_HEIGHT;
        }
    }

    pub fn centered(&self, text: &str, middle: Vec2, font_size: f32, color: Rgba) {
        self.line(text, middle + Vec2::new(-0.5, 0.5) * size_of(text, font_size), font_size, color);
    }

    fn line(&self, text: &str, baseline: Vec2, size: f32, color: Rgba) {
        // Macroquad renders glyphs for the system's scale, which may not be the interface's.
        let font_size = (size * scale() / dpi_scale()).round().max(1.0);
        let font_scale = size * dpi_scale() / (font_size * dpi_scale()).ceil();
        let (font, font_size, color) = (Some(&self.font), font_size as u16, color.into());
        let params = TextParams { font, font_size, font_scale, color, ..Default::default() };
        draw_text_ex(text, baseline.x, baseline.y, params);
    }
}
