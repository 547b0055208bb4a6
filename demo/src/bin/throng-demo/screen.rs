//! The window's size and scale.
//!
//! All drawing and input is in *pixels* of the interface, each [`scale`] pixels of the display wide.

use macroquad::camera::{Camera2D, set_camera};
use macroquad::miniquad::window::{dpi_scale, screen_size};
use physics::{Aabb, Vec2};

/// The layout fits any window of at least this size, in pixels.
const SMALLEST: Vec2 = Vec2::new(640.0, 480.0);
/// In a window that is larger on both axes, text would be too small to read.
const LARGEST: Vec2 = Vec2::new(1920.0, 1080.0);

/// The size that the window opens with, where there is room.
const PREFERRED: Vec2 = Vec2::new(1440.0, 810.0);
/// A small laptop's display, which is assumed if the system does not tell.
const SMALL_DISPLAY: Vec2 = Vec2::new(1366.0, 768.0);
/// The share of the display that the window may fill. The rest is for its frame and the task bar.
const DISPLAY_SHARE: f32 = 0.9;

/// The size to open the window with, on a display of this size.
pub fn first_size(display: Option<Vec2>) -> Vec2 {
    let display = display.unwrap_or(SMALL_DISPLAY);
    PREFERRED.min(DISPLAY_SHARE * display).max(SMALLEST.min(display)).round()
}

/// The display's pixels per pixel of the interface.
pub fn scale() -> f32 {
    scale_for(screen_size().into(), dpi_scale())
}

/// The whole window, in pixels.
pub fn screen() -> Aabb {
    Aabb::new(Vec2::ZERO, (Vec2::from(screen_size()) / scale()).max(Vec2::ONE))
}

/// Makes macroquad's own drawing use the interface's pixels.
pub fn apply_scale() {
    let (target, zoom) = (screen().center().to_array(), (2.0 / screen().size()).to_array());
    set_camera(&Camera2D { target: target.into(), zoom: zoom.into(), ..Camera2D::default() });
}

/// The system's scale, unless that would make the window too large or too small. It changes in
/// eighths, as each size of a font takes room in an atlas.
fn scale_for(display_size: Vec2, system_scale: f32) -> f32 {
    let filling = |size: Vec2| (8.0 * (display_size / size).min_element()).floor() / 8.0;
    system_scale.max(filling(LARGEST)).min(filling(SMALLEST)).max(0.25)
}

#[test]
fn the_window_opens_within_the_display() {
    for (display, expected) in [
        ([640.0, 480.0], [640.0, 480.0]),
        ([1280.0, 720.0], [1152.0, 648.0]),
        ([1280.0, 1024.0], [1152.0, 810.0]),
        ([3840.0, 2160.0], [1440.0, 810.0]),
    ] {
        assert_eq!(first_size(Some(display.into())), Vec2::from(expected));
    }
}

#[test]
fn the_scale_follows_the_system_while_the_layout_fits() {
    for (size, system_scale, expected) in [
        ([640.0, 480.0], 1.0, 1.0),
        ([1440.0, 810.0], 1.0, 1.0),
        ([2880.0, 1620.0], 2.0, 2.0),
        ([3840.0, 2160.0], 1.0, 2.0),
        ([3840.0, 2160.0], 3.0, 3.0),
        ([960.0, 720.0], 2.0, 1.5),
        ([0.0, 0.0], 1.0, 0.25),
    ] {
        assert_eq!(scale_for(size.into(), system_scale), expected, "{size:?}");
    }
}
