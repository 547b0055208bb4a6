//! Maps a scene's metres, where y points up, to the window's pixels, where it points down.

use physics::{Aabb, Vec2};

use crate::camera::screen;

/// The least zoom, against that which frames the scene.
const FARTHEST: f32 = 0.25;
/// The greatest, in pixels per metre.
const NEAREST: f32 = 1000.0;
const FLIP: Vec2 = Vec2::new(1.0, -1.0);

#[derive(Clone, Copy)]
pub struct View {
    subject: Aabb,
    magnification: f32,
    /// The point of the world in the middle of the window.
    target: Vec2,
}

impl View {
    /// Frames `subject`, at any size of the window.
    pub fn new(subject: Aabb) -> Self {
        Self { subject, magnification: 1.0, target: subject.center() }
    }

    /// The mapping for the window as it is now.
    pub fn lens(&self) -> Lens {
        let screen = screen();
        // The margin keeps the panels off most of the scene.
        let zoom = 0.9 * self.magnification * (screen.size() / self.subject.size()).min_element();
        Lens { screen, zoom, target: self.target }
    }

    /// Moves the picture, but not out of sight of the subject.
    pub fn pan(&mut self, pixels: Vec2) {
        let Aabb { min, max } = self.subject.expanded(self.subject.size().max_element());
        self.target = (self.target - FLIP * pixels / self.lens().zoom).clamp(min, max);
    }

    /// Zooms by `factor`, keeping what is under `pixel` in place.
    pub fn zoom_about(&mut self, pixel: Vec2, factor: f32) {
        let (anchor, room) = (self.lens().point_at(pixel), NEAREST / self.lens().zoom);
        self.magnification = (self.magnification * factor.min(room)).max(FARTHEST);
        self.pan(pixel - self.lens().pixel_of(anchor));
    }
}

#[derive(Clone, Copy)]
pub struct Lens {
    screen: Aabb,
    /// Pixels per metre.
    pub zoom: f32,
    target: Vec2,
}

impl Lens {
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
