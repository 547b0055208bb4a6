//! The widgets that change a scene's settings.

use std::ops::RangeInclusive;

use egui::emath::Numeric;
use egui::{Slider, SliderClamping, Ui};
use physics::Vec2;
use throng_scenes::{Parameter, Settings, Show};

use crate::platform::IS_BROWSER;

/// The end of the slider for a benchmark. `--units` goes further.
const MAX_UNITS: usize = 200_000;

#[derive(Default)]
pub struct SettingsForm {
    /// The units while their slider is held. A new size builds the scene again, which can be slow.
    units: Option<usize>,
}

impl SettingsForm {
    /// Returns the new settings, if any has changed.
    pub fn show(&mut self, ui: &mut Ui, show: &Show) -> Option<Settings> {
        let (exhibit, world, mut new) = (show.exhibit(), show.world(), show.settings().clone());
        if let Some(standard) = exhibit.standard_units() {
            let current =
                new.units.unwrap_or(standard).min(exhibit.max_units().unwrap_or(usize::MAX));
            let mut units = self.units.unwrap_or(current);
            let range = 1..=exhibit.max_units().unwrap_or(MAX_UNITS);
            let is_wide = exhibit.max_units().is_none();
            ui.add(slider(&mut units, range, "Units").logarithmic(is_wide));
            self.units = ui.input(|input| input.pointer.any_down()).then_some(units);
            if self.units.is_none() && units != current {
                new.units = Some(units);
            }
        }
        if exhibit.group == "Benchmarks" {
            ui.horizontal(|ui| {
                ui.label(format!("Seed {}", new.seed));
                if ui.button("Next").clicked() {
                    new.seed = new.seed.wrapping_add(1);
                }
            });
        }
        for &Parameter { name, default, range: [min, max], step, .. } in exhibit.parameters() {
            let decimals = (-step.log10()).ceil() as usize;
            let mut value = new.parameters.get(name).copied().unwrap_or(default);
            if ui
                .add(
                    slider(&mut value, min..=max, name)
                        .step_by(step.into())
                        .fixed_decimals(decimals),
                )
                .changed()
            {
                new.parameters.insert(name, value);
            }
        }
        ui.add(
            slider(&mut new.tick_rate, 10.0..=240.0, "Tick rate, Hz")
                .logarithmic(true)
                .fixed_decimals(0),
        );
        ui.add(slider(&mut new.sub_steps, 1..=32, "Sub-steps").logarithmic(true));
        ui.add_enabled(!IS_BROWSER, slider(&mut new.workers, 1..=16, "Workers"))
            .on_disabled_hover_text("The page has one thread");
        let mut gravity = 0.0 - world.gravity().y;
        if ui.add(slider(&mut gravity, 0.0..=30.0, "Gravity, m/s²").max_decimals(1)).changed() {
            new.gravity = Some(Vec2::new(0.0, -gravity));
        }

        ui.horizontal(|ui| {
            let mut sleep = world.is_sleep_enabled();
            if ui.checkbox(&mut sleep, "Sleep").changed() {
                new.sleep = Some(sleep);
            }
            ui.checkbox(&mut new.disc_path, "Disc path").on_hover_text("The fast path for circles");
            if ui.button("Reset").on_hover_text("Every setting but the seed").clicked() {
                let seed = new.seed;
                new = Settings::default();
                new.seed = seed;
            }
        });
        ui.horizontal(|ui| {
            ui.label("Avoidance");
            for (value, text) in [(None, "As built"), (Some(true), "On"), (Some(false), "Off")] {
                ui.selectable_value(&mut new.avoidance, value, text);
            }
        });
        (new != *show.settings()).then_some(new)
    }
}

/// A value from the command line may be outside `range`, and stays until it is edited.
pub fn slider<'a, T: Numeric>(
    value: &'a mut T,
    range: RangeInclusive<T>,
    text: &str,
) -> Slider<'a> {
    Slider::new(value, range).text(text).clamping(SliderClamping::Edits).update_while_editing(false)
}
