//! The panels of text.

use macroquad::text::{Font, TextParams, draw_text_ex, load_ttf_font_from_bytes, measure_text};
use physics::{Aabb, Vec2};
use throng_demo::Game;
use throng_demo::actor::DT;
use throng_demo::actors::{Cargo, Unit};

use super::palette::{self, Rgba};
use super::sprites::{Sprite, SpritePainter};
use crate::Result;
use crate::controls::{Controls, HELP};
use crate::report::{Stopwatch, Timings};

// In pixels.
const FONT_SIZE: u16 = 13;
const LINE_HEIGHT: f32 = 19.0;
const PADDING: Vec2 = Vec2::new(13.0, 9.0);
const COLUMN_GAP: f32 = 20.0;
const MARGIN: f32 = 13.0;

pub struct Hud {
    font: Font,
}

impl Hud {
    pub fn new() -> Result<Self> {
        Ok(Self { font: load_ttf_font_from_bytes(epaint_default_fonts::HACK_REGULAR)? })
    }

    pub fn paint(
        &self,
        painter: &SpritePainter,
        game: &Game,
        controls: &Controls,
        timings: &Timings,
    ) {
        let area = controls.camera.viewport.expanded(-MARGIN);
        self.panel(painter, area, Vec2::ZERO, &statistics(game, timings));
        self.panel(painter, area, Vec2::X, &status(game, controls));
        if controls.show_help {
            self.panel(painter, area, Vec2::splat(0.5), &HELP);
        } else {
            let hints = [
                ("Drag", "select"),
                ("Right click", "move"),
                ("Tab", "gallery"),
                ("H", "all keys"),
            ];
            self.panel(painter, area, Vec2::ONE, &hints);
        }
    }

    /// Draws labels and values. `anchor` runs from 0 at the upper left of `area` to 1 opposite.
    pub fn panel(
        &self,
        painter: &SpritePainter,
        area: Aabb,
        anchor: Vec2,
        rows: &[(&str, impl AsRef<str>)],
    ) {
        let labels = rows.iter().map(|(label, _)| self.width(label)).fold(0.0, f32::max);
        let values = rows.iter().map(|(_, value)| self.width(value.as_ref())).fold(0.0, f32::max);
        let content = Vec2::new(labels + COLUMN_GAP + values, rows.len() as f32 * LINE_HEIGHT);
        let size = content + 2.0 * PADDING;
        let corner = (area.min + anchor * (area.size() - size)).round();
        let backing = Sprite::rectangle(Aabb::new(corner, corner + size), palette::PANEL);
        painter.paint(&[backing.rounded(7.0)]);

        let mut baseline = corner + PADDING + Vec2::new(0.0, FONT_SIZE.into());
        for (label, value) in rows {
            self.text(label, baseline, palette::FAINT_TEXT);
            self.text(value.as_ref(), baseline + Vec2::X * (labels + COLUMN_GAP), palette::TEXT);
            baseline.y += LINE_HEIGHT;
        }
    }

    pub fn width(&self, text: &str) -> f32 {
        measure_text(text, Some(&self.font), FONT_SIZE, 1.0).width.ceil()
    }

    pub fn text(&self, text: &str, at: Vec2, color: Rgba) {
        let (font, color) = (Some(&self.font), color.into());
        let params = TextParams { font, font_size: FONT_SIZE, color, ..Default::default() };
        draw_text_ex(text, at.x, at.y, params);
    }
}

fn statistics(game: &Game, timings: &Timings) -> [(&'static str, String); 9] {
    let (entities, world) = (game.stage().entities(), game.stage().physics());
    let counters = world.counters();
    // A fixed width keeps the panel from twitching.
    let count = |count: usize| format!("{count:>9}");
    let time = |watch: &Stopwatch| format!("{:>6.2} ms", watch.recent_ms());
    [
        ("Units", count(entities.query::<&Unit>().iter().len())),
        ("Boxes", count(entities.query::<&Cargo>().iter().len())),
        ("Awake bodies", count(counters.awake_bodies)),
        ("Busy actors", count(game.stage().busy_actors())),
        ("Contacts", count(counters.contacts + counters.disc_pairs)),
        ("Physics step", time(&timings.physics)),
        ("Game update", time(&timings.update)),
        ("Frame set-up", time(&timings.frame)),
        ("SIMD", format!("{:>9}", world.simd_level().to_string())),
    ]
}

fn status(game: &Game, controls: &Controls) -> [(&'static str, String); 3] {
    let clock = &controls.clock;
    let seconds = (game.stage().steps() as f32 * DT) as u32;
    [
        ("Time", format!("{}:{:02}", seconds / 60, seconds % 60)),
        ("Speed", if clock.paused { "paused".into() } else { format!("{}×", clock.speed()) }),
        ("Selected", controls.selection.units().len().to_string()),
    ]
    .map(|(label, value)| (label, format!("{value:>6}")))
}
