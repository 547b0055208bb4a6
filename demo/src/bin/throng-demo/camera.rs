//! Maps the world's metres to the window's pixels. In both, y points down.

use physics::{Aabb, Vec2};

/// The closest zoom, in pixels per metre.
const MAX_ZOOM: f32 = 120.0;

/// The longer side of the minimap where there is room, and its distance from the window's edges, in pixels.
const MINIMAP_SIDE: f32 = 230.0;
const MINIMAP_MARGIN: f32 = 18.0;

/// A view of the game's map, in the window or in the minimap.
#[derive(Clone, Copy)]
pub struct Camera {
    /// The part of the window that it fills.
    pub viewport: Aabb,
    /// Pixels per metre.
    pub zoom: f32,
    /// The point of the world in the middle of the viewport.
    pub target: Vec2,
    map_size: Vec2,
}

impl Camera {
    /// Shows the whole map in `viewport`.
    pub fn overview(map_size: Vec2, viewport: Aabb) -> Self {
        let zoom = (viewport.size() / map_size).min_element();
        Self { viewport, zoom, target: 0.5 * map_size, map_size }
    }

    /// Shows the whole map in the lower left corner of this camera's viewport.
    pub fn minimap(&self) -> Self {
        let side = MINIMAP_SIDE.min(0.29 * self.viewport.size().min_element());
        let size = self.map_size * (side / self.map_size.max_element());
        let corner = Vec2::new(MINIMAP_MARGIN, self.viewport.max.y - MINIMAP_MARGIN - size.y);
        Self::overview(self.map_size, Aabb::new(corner, corner + size))
    }

    #[inline]
    pub fn pixel_of(&self, point: Vec2) -> Vec2 {
        self.viewport.center() + (point - self.target) * self.zoom
    }

    pub fn point_at(&self, pixel: Vec2) -> Vec2 {
        self.target + (pixel - self.viewport.center()) / self.zoom
    }

    /// The part of the world in view.
    pub fn visible(&self) -> Aabb {
        Aabb::new(self.point_at(self.viewport.min), self.point_at(self.viewport.max))
    }

    /// Centres the view on `point`, or on the nearest point of the map.
    pub fn look_at(&mut self, point: Vec2) {
        self.target = point.clamp(Vec2::ZERO, self.map_size);
    }

    pub fn pan(&mut self, pixels: Vec2) {
        self.look_at(self.target + pixels / self.zoom);
    }

    /// Zooms by `factor`, keeping what is under `pixel` in place.
    pub fn zoom_about(&mut self, pixel: Vec2, factor: f32) {
        let anchor = self.point_at(pixel);
        let farthest = 0.5 * Self::overview(self.map_size, self.viewport).zoom;
        self.zoom = (self.zoom * factor).max(farthest).min(MAX_ZOOM);
        self.look_at(self.target + anchor - self.point_at(pixel));
    }
}
