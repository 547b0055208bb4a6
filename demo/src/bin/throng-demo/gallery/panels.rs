//! The text over a scene.

use physics::Vec2;

use super::player::{HELP, ScenePlayer};
use crate::camera::screen;
use crate::draw::hud::Hud;
use crate::draw::palette;
use crate::draw::sprites::{Sprite, SpritePainter};

/// In pixels.
const MARGIN: f32 = 13.0;
/// The height of a label. A jointed body's label is raised by as much, to uncover the anchor.
const LABEL_HEIGHT: f32 = 17.0;

pub fn paint(painter: &SpritePainter, hud: &Hud, player: &ScenePlayer) {
    let ScenePlayer { exhibit, show, clock, .. } = player;
    for body in show.world().bodies().filter(|body| !body.name().is_empty()) {
        let center =
            if body.shapes().next().is_some() { body.aabb().center() } else { body.position() };
        let rise = if body.joints().len() > 0 { LABEL_HEIGHT } else { 0.0 };
        label(
            painter,
            hud,
            body.name(),
            player.view.projection().pixel_of(center) - rise * Vec2::Y,
        );
    }

    let counters = show.world().counters();
    let status = [
        ("Tick", show.ticks().to_string()),
        ("Speed", if clock.paused { "paused".into() } else { format!("{}×", clock.speed()) }),
        ("Awake", counters.awake_bodies.to_string()),
        ("Contacts", (counters.contacts + counters.disc_pairs).to_string()),
        ("Step", format!("{:.2} ms", player.stopwatch.recent_ms())),
    ];
    let area = screen().expanded(-MARGIN);
    hud.panel(painter, area, Vec2::ZERO, &[(exhibit.name, exhibit.summary())]);
    hud.panel(painter, area, Vec2::X, &status.map(|(label, value)| (label, format!("{value:>9}"))));
    if player.shows_help {
        hud.panel(painter, area, Vec2::splat(0.5), &HELP);
    } else {
        hud.panel(painter, area, Vec2::ONE, &[("Tab", "menu"), ("F1", "all keys")]);
    }
}

fn label(painter: &SpritePainter, hud: &Hud, text: &str, center: Vec2) {
    let half_size = 0.5 * Vec2::new(hud.width(text), LABEL_HEIGHT);
    let backing = palette::with_opacity(palette::PANEL, 170);
    painter.paint(&[Sprite::new(center, half_size + 4.0 * Vec2::X, backing).rounded(4.0)]);
    hud.text(text, (center + half_size * Vec2::new(-1.0, 0.5)).round(), palette::TEXT);
}
