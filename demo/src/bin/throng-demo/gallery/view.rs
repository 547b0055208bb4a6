//! Maps a scene's metres, where y points up, to the window's pixels, where it points down.

use physics::{Aabb, Vec2};

use crate::camera::screen;

/// The minimum zoom, relative to the zoom that frames the scene.
const MIN_MAGNIFICATION: f32 = 0.25;
/// The maximum zoom, in pixels per metre.
const MAX_ZOOM: f32 = 1000.0;
const FLIP: Vec2 = Vec2::new(1.0, -1.0);

/// The gallery's camera: a pan and a zoom that do not depend on the window's size.
#[derive(Clone, Copy)]
pub struct View {
    scene_bounds: Aabb,
    magnification: f32,
    /// The point of the world in the middle of the window.
    target: Vec2,
}

impl View {
    /// Frames `scene_bounds`, whatever the window's size.
    pub fn new(scene_bounds: Aabb) -> Self {
        Self { scene_bounds, magnification: 1.0, target: scene_bounds.center() }
    }

    /// The mapping for the window as it is now.
    pub fn projection(&self) -> Projection {
        let screen = screen();
        // The margin keeps the panels off most of the scene.
        let zoom =
            0.9 * self.magnification * (screen.size() / self.scene_bounds.size()).min_element();
        Projection { screen, zoom, target: self.target }
    }

    /// Pans the view. Its centre stays within the scene's bounds, expanded by their longer side.
    pub fn pan(&mut self, pixels: Vec2) {
        let Aabb { min, max } = self.scene_bounds.expanded(self.scene_bounds.size().max_element());
        self.target = (self.target - FLIP * pixels / self.projection().zoom).clamp(min, max);
    }

    /// Zooms by `factor`, keeping what is under `pixel` in place.
    pub fn zoom_about(&mut self, pixel: Vec2, factor: f32) {
        let (anchor, max_factor) =
            (self.projection().point_at(pixel), MAX_ZOOM / self.projection().zoom);
        self.magnification = (self.magnification * factor.min(max_factor)).max(MIN_MAGNIFICATION);
        self.pan(pixel - self.projection().pixel_of(anchor));
    }
}

/// The mapping between metres and pixels for one [`View`] and one window size.
#[derive(Clone, Copy)]
pub struct Projection {
    screen: Aabb,
    /// Pixels per metre.
    pub zoom: f32,
    target: Vec2,
}

impl Projection {
    #[inline]
    pub fn pixel_of(&self, point: Vec2) -> Vec2 {
        self.screen.center() + FLIP * (point - self.target) * self.zoom
    }

    pub fn point_at(&self, pixel: Vec2) -> Vec2 {
        self.target + FLIP * (pixel - self.screen.center()) / self.zoom
    }

    /// The part of the world in view.
    pub fn visible(&self) -> Aabb {
        Aabb::new(self.point_at(self.screen.min), self.point_at(self.screen.max))
    }
}
