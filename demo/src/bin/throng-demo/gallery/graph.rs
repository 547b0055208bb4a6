//! A graph of the time that recent ticks spent in each phase of the step.

use std::collections::VecDeque;
use std::time::Duration;

use egui::{Align2, Color32, FontId, Mesh, Rect, Sense, Ui, pos2, vec2};
use physics::Profile;

use super::gui::color;
use crate::draw::palette;

const TICKS: usize = 120;
/// In pixels.
const HEIGHT: f32 = 90.0;
const ROW_HEIGHT: f32 = 15.0;

/// A colour for each phase and for the script, each with a name of its own.
const TINTS: [[u8; 3]; 14] = [
    [230, 35, 55],   // red
    [255, 230, 30],  // yellow
    [0, 125, 130],   // teal
    [255, 140, 30],  // orange
    [60, 235, 245],  // cyan
    [240, 50, 225],  // magenta
    [40, 180, 50],   // green
    [55, 105, 255],  // blue
    [255, 255, 255], // white
    [135, 80, 25],   // brown
    [255, 160, 180], // pink
    [180, 255, 140], // lime
    [120, 30, 170],  // purple
    [140, 140, 140], // grey
];

#[derive(Default)]
pub struct Graph {
    /// For each tick, oldest first, each phase's name and milliseconds.
    ticks: VecDeque<Vec<(&'static str, f32)>>,
}

impl Graph {
    /// `tick` is the time of the scene's script and the step together.
    pub fn push(&mut self, profile: Profile, tick: Duration) {
        let phases = profile.phases().chain([("script", tick.saturating_sub(profile.step))]);
        if self.ticks.len() == TICKS {
            self.ticks.pop_front();
        }
        self.ticks.push_back(phases.map(|(name, time)| (name, 1e3 * time.as_secs_f32())).collect());
    }

    /// Stacked bars, one for each tick, over a legend of the phases' means.
    pub fn show(&self, ui: &mut Ui) {
        let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
        ui.painter().rect_filled(area, 3.0, color(palette::BACKDROP));
        let Some(latest) = self.ticks.back() else { return };

        let mut totals: Vec<f32> =
            self.ticks.iter().map(|tick| tick.iter().map(|it| it.1).sum()).collect();
        totals.sort_by(f32::total_cmp);
        // The slowest tenth may go off the top, so that one hitch does not flatten the rest.
        let top = round_up(1.2 * totals[totals.len() * 9 / 10]);
        let (mut bars, width) = (Mesh::default(), area.width() / TICKS as f32);
        for (age, tick) in self.ticks.iter().rev().enumerate() {
            let (right, mut bottom) = (area.right() - age as f32 * width, area.bottom());
            for (phase, &(_, ms)) in tick.iter().enumerate() {
                let y = (bottom - HEIGHT * ms / top).max(area.top());
                bars.add_colored_rect(
                    Rect::from_x_y_ranges(right - width..=right, y..=bottom),
                    tint(phase),
                );
                bottom = y;
            }
        }
        ui.painter().add(bars);
        let (font, text) = (FontId::proportional(11.5), color(palette::TEXT));
        ui.painter().text(
            area.min + vec2(4.0, 2.0),
            Align2::LEFT_TOP,
            format!("{top} ms"),
            font.clone(),
            text,
        );

        let count = self.ticks.len() as f32;
        ui.label(format!("{:.3} ms a tick, on average", totals.iter().sum::<f32>() / count));
        let rows = latest.len().div_ceil(2);
        let (legend, _) =
            ui.allocate_exact_size(vec2(area.width(), rows as f32 * ROW_HEIGHT), Sense::hover());
        for (phase, (name, _)) in latest.iter().enumerate() {
            let mean = self.ticks.iter().map(|tick| tick[phase].1).sum::<f32>() / count;
            let left = legend.left() + (phase / rows) as f32 * (0.5 * legend.width() + 3.0);
            let y = legend.top() + ((phase % rows) as f32 + 0.5) * ROW_HEIGHT;
            let (painter, right) = (ui.painter(), left + 0.5 * legend.width() - 3.0);
            painter.circle_filled(pos2(left + 4.0, y), 4.0, tint(phase));
            painter.text(
                pos2(left + 11.0, y),
                Align2::LEFT_CENTER,
                name,
                font.clone(),
                color(palette::FAINT_TEXT),
            );
            painter.text(
                pos2(right, y),
                Align2::RIGHT_CENTER,
                format!("{mean:.3}"),
                font.clone(),
                text,
            );
        }
    }
}

/// The least of 0.01, 0.02, 0.05, 0.1 and so on that is not below `ms`.
fn round_up(ms: f32) -> f32 {
    let steps = (0..7).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u32.pow(power)));
    steps.map(|hundredths| hundredths as f32 / 100.0).find(|&it| it >= ms).unwrap_or(ms)
}

fn tint(phase: usize) -> Color32 {
    let [red, green, blue] = TINTS[phase % TINTS.len()];
    Color32::from_rgb(red, green, blue)
}

#[test]
fn no_two_phases_have_like_colours() {
    for a in 0..=Profile::default().phases().count() {
        for b in 0..a {
            let gaps = (0..3).map(|channel| tint(a)[channel].abs_diff(tint(b)[channel]));
            assert!(gaps.max() >= Some(75), "phases {a} and {b}");
        }
    }
}
