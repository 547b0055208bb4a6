//! The panels of text.

use macroquad::text::{Font, TextParams, draw_text_ex, load_ttf_font_from_bytes, measure_text};
use physics::{Aabb, Vec2};
use throng_demo::actors::Cargo;
use throng_demo::{MATCH_TICKS, TIME_STEP, Team};

use super::palette::{self, Rgba};
use super::picture::{Label, Picture};
use super::sprites::{Sprite, SpritePainter};
use crate::Result;
use crate::controls::{Controls, HELP};
use crate::report::{Stopwatch, outcome_text};
use crate::session::Session;

// In pixels.
const FONT_SIZE: u16 = 13;
const LINE_HEIGHT: f32 = 19.0;
const PADDING: Vec2 = Vec2::new(13.0, 9.0);
const COLUMN_GAP: f32 = 20.0;
const MARGIN: f32 = 13.0;
const SCORE_BAR: Vec2 = Vec2::new(300.0, 10.0);
const BANNER_FONT_SIZE: u16 = 40;

/// The sizes of the labels on boxes. Each size in use takes room in the font's atlas.
const LABEL_FONT_SIZES: [u16; 6] = [48, 32, 22, 16, 13, 10];
/// The width of a character, as a fraction of the font's size.
const CHARACTER_WIDTH: f32 = 0.6;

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
        session: &Session,
        controls: &Controls,
        picture: &Picture,
    ) {
        let area = controls.camera.viewport.expanded(-MARGIN);
        self.panel(painter, area, Vec2::ZERO, &statistics(session, picture));
        self.panel(painter, area, Vec2::X, &status(session, controls, picture));
        self.scoreboard(painter, area, session);
        if controls.show_help {
            self.panel(painter, area, Vec2::splat(0.5), &HELP);
        } else {
            let hints = [
                ("Drag", "select"),
                ("Right click", "move or carry"),
                ("A, click", "attack"),
                ("Tab", "gallery"),
                ("F1", "all keys"),
            ];
            self.panel(painter, area, Vec2::ONE, &hints);
        }
    }

    /// Draws each label in the largest font size that fits its width, or not at all if none does.
    pub fn paint_labels(&self, labels: &[Label]) {
        for Label { text, at, max_width, color } in labels {
            let ems = CHARACTER_WIDTH * (text.len() as f32 + 0.4).max(1.8);
            if let Some(&size) =
                LABEL_FONT_SIZES.iter().find(|&&it| f32::from(it) * ems < 1.1 * max_width)
            {
                // Drawing the text twice with a small offset makes it bold.
                for shift in [-0.025, 0.025] {
                    self.centered(text, *at + Vec2::X * shift * f32::from(size), size, *color);
                }
            }
        }
    }

    /// A bar that each team fills from its end. The first past the middle wins.
    fn scoreboard(&self, painter: &SpritePainter, area: Aabb, Session { game, .. }: &Session) {
        let half_panel = Vec2::new(0.5 * SCORE_BAR.x + 56.0, 27.0);
        let top = Vec2::new(area.center().x, area.min.y).round();
        let (middle, half) = (top + Vec2::Y * 37.0, 0.5 * SCORE_BAR);
        let mut sprites = vec![
            Sprite::new(top + half_panel.with_x(0.0), half_panel, palette::PANEL).rounded(7.0),
            Sprite::new(middle, half, palette::with_opacity(palette::TEXT, 40)),
        ];
        let sides = || Team::ALL.into_iter().zip([-1.0, 1.0]).zip(game.scores());
        for ((team, side), score) in sides() {
            let half_length = half.x * score as f32 / game.total_cargo().max(1) as f32;
            let center = middle + Vec2::X * side * (half.x - half_length);
            sprites.push(Sprite::new(center, half.with_x(half_length), palette::team(team)));
            let badge = top + Vec2::new(side * (half.x + 28.0), half_panel.y);
            sprites
                .push(Sprite::new(badge, Vec2::new(21.0, 19.0), palette::team(team)).rounded(5.0));
        }
        sprites.push(Sprite::new(middle, Vec2::new(1.0, half.y + 3.0), palette::TEXT));
        let banner = top + Vec2::Y * 110.0;
        if game.outcome().is_some() {
            sprites.push(Sprite::new(banner, Vec2::new(150.0, 38.0), palette::PANEL).rounded(7.0));
        }
        painter.paint(&sprites);

        self.centered(
            "Bring more cargo home",
            top + Vec2::Y * 17.0,
            FONT_SIZE,
            palette::FAINT_TEXT,
        );
        for ((_, side), score) in sides() {
            let badge = top + Vec2::new(side * (half.x + 28.0), half_panel.y);
            self.centered(&score.to_string(), badge, 16, palette::TEXT);
        }
        if let Some(outcome) = game.outcome() {
            self.centered(outcome_text(outcome), banner, BANNER_FONT_SIZE, palette::TEXT);
        }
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

    fn centered(&self, text: &str, middle: Vec2, size: u16, color: Rgba) {
        // Digits and capitals are 0.72 of the font's size high.
        let to_baseline = Vec2::new(-0.5 * CHARACTER_WIDTH * text.len() as f32, 0.36);
        self.sized_text(text, middle + to_baseline * f32::from(size), size, color);
    }

    pub fn text(&self, text: &str, at: Vec2, color: Rgba) {
        self.sized_text(text, at, FONT_SIZE, color);
    }

    fn sized_text(&self, text: &str, at: Vec2, font_size: u16, color: Rgba) {
        let (font, color) = (Some(&self.font), color.into());
        let params = TextParams { font, font_size, color, ..Default::default() };
        draw_text_ex(text, at.x, at.y, params);
    }
}

fn statistics(session: &Session, picture: &Picture) -> [(&'static str, String); 10] {
    let Session { game, timings, .. } = session;
    let (entities, world) = (game.entities(), game.physics());
    let counters = world.counters();
    // A fixed width keeps the panel from resizing as the numbers change.
    let count = |count: usize| format!("{count:>9}");
    let time = |watch: &Stopwatch| format!("{:>6.2} ms", watch.recent_ms());
    [
        ("Units", count(picture.armies.iter().sum())),
        ("Boxes", count(entities.query::<&Cargo>().iter().len())),
        ("Awake bodies", count(counters.awake_bodies)),
        ("Busy actors", count(game.busy_actor_count())),
        ("Contacts", count(counters.contacts + counters.disc_pairs)),
        ("Physics step", time(&timings.physics)),
        ("Game update", time(&timings.update)),
        ("Frame set-up", time(&timings.frame)),
        ("Workers", count(world.workers())),
        ("SIMD", format!("{:>9}", world.simd_level().to_string())),
    ]
}

fn status(
    session: &Session,
    controls: &Controls,
    picture: &Picture,
) -> [(&'static str, String); 5] {
    let (clock, [blue, red]) = (&controls.clock, picture.armies);
    let seconds =
        (MATCH_TICKS.saturating_sub(session.game.ticks()) as f32 * TIME_STEP).round() as u32;
    [
        ("Mode", session.mode()),
        ("Time left", format!("{}:{:02}", seconds / 60, seconds % 60)),
        ("Speed", if clock.paused { "paused".into() } else { format!("{}×", clock.speed()) }),
        ("Armies", format!("{blue} : {red}")),
        ("Selected", picture.selected.to_string()),
    ]
    .map(|(label, value)| (label, format!("{value:>13}")))
}
