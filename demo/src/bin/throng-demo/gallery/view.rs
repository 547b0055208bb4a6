//! Maps a scene's metres, where y points up, to the window's pixels, where it points down.

use physics::{Aabb, Vec2};

use crate::screen::screen;

/// The minimum zoom, relative to the zoom that frames the scene.
const MIN_MAGNIFICATION: f32 = 0.25;
/// The maximum zoom, in pixels per metre.
const MAX_ZOOM: f32 = 1000.0;
const FLIP: Vec2 = Vec2::new(1.0, -1.0);

/// The gallery's camera: a pan and a zoom that do not depend on the window's size.
#[derive(Clone, Copy)]
pub struct View {
    /// The part of the window that it fills.
    pub viewport: Aabb,
    scene_bounds: Aabb,
    magnification: f32,
    /// From the middle of the scene to the middle of the view, in metres.
    offset: Vec2,
}

impl View {
    /// Frames `scene_bounds`, whatever the window's size.
    pub fn new(scene_bounds: Aabb) -> Self {
        Self { viewport: screen(), scene_bounds, magnification: 1.0, offset: Vec2::ZERO }
    }

    /// Keeps the pan and the zoom, relative to a scene that has moved or grown.
    pub fn follow(&mut self, scene_bounds: Aabb) {
        self.scene_bounds = scene_bounds;
    }

    /// Undoes the pan and the zoom.
    pub fn reset(&mut self) {
        (self.magnification, self.offset) = (1.0, Vec2::ZERO);
    }

    /// The mapping for the window as it is now.
    pub fn projection(&self) -> Projection {
        let fit = (self.viewport.size().max(Vec2::ONE) / self.scene_bounds.size()).min_element();
        let (zoom, target) =
            (0.96 * self.magnification * fit, self.scene_bounds.center() + self.offset);
        Projection { viewport: self.viewport, zoom, target }
    }

    /// Pans the view. Its centre stays within the scene's bounds, expanded by their longer side.
    pub fn pan(&mut self, pixels: Vec2) {
        let limit = 0.5 * self.scene_bounds.size() + self.scene_bounds.size().max_element();
        self.offset = (self.offset - FLIP * pixels / self.projection().zoom).clamp(-limit, limit);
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
    viewport: Aabb,
    /// Pixels per metre.
    pub zoom: f32,
    target: Vec2,
}

impl Projection {
    #[inline]
    pub fn pixel_of(&self, point: Vec2) -> Vec2 {
        self.viewport.center() + FLIP * (point - self.target) * self.zoom
    }

    pub fn point_at(&self, pixel: Vec2) -> Vec2 {
        self.target + FLIP * (pixel - self.viewport.center()) / self.zoom
    }

    /// The part of the world in view.
    pub fn visible(&self) -> Aabb {
        Aabb::new(self.point_at(self.viewport.min), self.point_at(self.viewport.max))
    }
}
