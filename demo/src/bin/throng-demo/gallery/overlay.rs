//! The text over a scene: the names of bodies, the keys, and errors.

use egui::{Align2, Context, FontId, LayerId};
use physics::Vec2;

use super::gui::{color, position, rectangle};
use super::player::{HELP, ScenePlayer};
use crate::draw::palette;

/// A jointed body's label is raised by this many pixels, to uncover the anchor.
const RISE: f32 = 17.0;

pub fn show(context: &Context, player: &mut ScenePlayer) {
    labels(context, player);
    let window = egui::Window::new("Keys").collapsible(false).resizable(false);
    window.anchor(Align2::CENTER_CENTER, [0.0, 0.0]).open(&mut player.shows_help).show(
        context,
        |ui| {
            egui::Grid::new("keys").show(ui, |ui| {
                for (input, effect) in HELP {
                    ui.weak(input);
                    ui.label(effect);
                    ui.end_row();
                }
            });
        },
    );
    if let Some(error) = &player.error {
        let area = egui::Area::new("error".into()).anchor(Align2::RIGHT_BOTTOM, [-12.0, -12.0]);
        area.interactable(false).show(context, |ui| {
            egui::Frame::popup(ui.style()).show(ui, |ui| {
                ui.set_width(320.0);
                ui.colored_label(color(palette::FIRE), format!("Refused: {error}"));
            });
        });
    }
}

fn labels(context: &Context, player: &ScenePlayer) {
    let viewport = rectangle(player.view.viewport);
    let painter = context.layer_painter(LayerId::background()).with_clip_rect(viewport);
    let projection = player.view.projection();
    for body in player.show.world().bodies().filter(|body| !body.name().is_empty()) {
        let has_shape = body.shapes().next().is_some();
        let center = if has_shape { body.aabb().center() } else { body.position() };
        let rise = if body.joints().len() > 0 { RISE } else { 0.0 };
        let pixel = position(projection.pixel_of(center) - rise * Vec2::Y);
        let text = painter.layout_no_wrap(
            body.name().into(),
            FontId::monospace(13.0),
            color(palette::TEXT),
        );
        let bounds = Align2::CENTER_CENTER.anchor_size(pixel, text.size());
        let backing = color(palette::with_opacity(palette::PANEL, 190));
        painter.rect_filled(bounds.expand2([4.0, 1.0].into()), 4.0, backing);
        painter.galley(bounds.min, text, color(palette::TEXT));
    }
}
