//! The panel beside a scene.

use egui::{CollapsingHeader, Context, Ui};
use physics::Aabb;

use super::player::ScenePlayer;
use super::settings::SettingsForm;
use crate::platform::IS_BROWSER;

/// In pixels.
const WIDTH: f32 = 280.0;

#[derive(Default)]
pub struct Panel {
    pub is_hidden: bool,
    form: SettingsForm,
}

impl Panel {
    /// Leaves the rest of the window to the player's view. Returns whether the menu was asked for.
    pub fn show(&mut self, context: &Context, player: &mut ScenePlayer) -> bool {
        let mut wants_menu = false;
        let panel = egui::SidePanel::left("panel").exact_width(WIDTH).resizable(false);
        panel.show_animated(context, !self.is_hidden, |ui| {
            ui.add_space(6.0);
            ui.horizontal(|ui| {
                wants_menu = ui.button("Scenes").on_hover_text("Tab").clicked();
                ui.heading(player.show.exhibit().name);
            });
            ui.label(player.show.exhibit().summary());
            transport(ui, player);
            ui.separator();
            egui::ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| self.sections(ui, player));
        });
        let free = context.available_rect();
        player.view.viewport = Aabb::new([free.min.x, free.min.y], [free.max.x, free.max.y]);
        wants_menu
    }

    fn sections(&mut self, ui: &mut Ui, player: &mut ScenePlayer) {
        ui.visuals_mut().indent_has_left_vline = false;
        (ui.spacing_mut().indent, ui.spacing_mut().slider_width) = (14.0, 76.0);
        let section = |title| CollapsingHeader::new(title).default_open(true);
        section("Tools").show_unindented(ui, |ui| player.tools.show(ui));
        section("Settings").show_unindented(ui, |ui| {
            if let Some(settings) = self.form.show(ui, &player.show) {
                player.set_settings(settings);
            }
        });
        section("The step").show_unindented(ui, |ui| {
            let counters = player.show.world().counters();
            let contacts = counters.contacts + counters.disc_pairs;
            ui.weak(format!("Tick {}, {contacts} contacts", player.show.ticks()));
            let (bodies, awake, discs) = (counters.bodies, counters.awake_bodies, counters.discs);
            ui.weak(format!("{bodies} bodies, {awake} awake, {discs} discs"));
            player.graph.show(ui);
            if IS_BROWSER {
                ui.weak("A browser's clock is coarse, so trust the means over the bars.");
            }
        });
    }
}

fn transport(ui: &mut Ui, player: &mut ScenePlayer) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.toggle_value(&mut player.clock.paused, "Pause").on_hover_text("Space");
        if ui.button("Step").on_hover_text("Full stop").clicked() {
            player.clock.single_step();
        }
        if ui.button("Restart").on_hover_text("R").clicked() {
            player.restart();
        }
        for (text, factor) in [("−", 0.5), ("+", 2.0)] {
            if ui.button(text).on_hover_text("Speed").clicked() {
                player.clock.scale_speed(factor);
            }
        }
        ui.weak(format!("{}×", player.clock.speed()));
        ui.toggle_value(&mut player.shows_help, "Keys").on_hover_text("F1");
    });
}
