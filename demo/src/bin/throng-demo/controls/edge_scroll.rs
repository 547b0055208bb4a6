//! Scrolling while the pointer is at an edge of the window.

use physics::{Aabb, Vec2};

/// The width of the strip along each edge, in pixels.
const STRIP: f32 = 10.0;
/// How long the pointer is in the strip before the view moves, so that crossing it does nothing.
const DELAY: f32 = 0.12;
/// Macroquad does not say when the pointer leaves the window, so a pointer that is last seen in the
/// strip scrolls for only this many seconds.
const TIMEOUT: f32 = 2.5;

#[derive(Default)]
pub struct EdgeScroll {
    /// −1, 0 or 1 on each axis.
    direction: Vec2,
    seconds_in_strip: f32,
    seconds_still: f32,
}

impl EdgeScroll {
    pub fn move_pointer(&mut self, from: Vec2, to: Vec2, window: Aabb) {
        let (outward, outermost) = (sides(to, window.expanded(-STRIP)), window.expanded(-1.5));
        // A pointer that the display's edge has stopped is on the outermost pixel. Any other that
        // was moving fast enough has left the window.
        let is_leaving = outermost.contains_point(to) && !window.contains_point(2.0 * to - from);
        let is_inside = window.contains_point(to) && !is_leaving;
        self.direction = if is_inside { outward } else { Vec2::ZERO };
        self.seconds_still = 0.0;
    }

    /// The direction in which to scroll during a frame of `seconds`.
    pub fn advance(&mut self, seconds: f32) -> Vec2 {
        let is_in_strip = self.direction != Vec2::ZERO;
        self.seconds_in_strip = if is_in_strip { self.seconds_in_strip + seconds } else { 0.0 };
        self.seconds_still += seconds;
        self.direction * f32::from(self.seconds_in_strip > DELAY && self.seconds_still < TIMEOUT)
    }
}

/// Which side of `bounds` a point is on, for each axis.
fn sides(point: Vec2, bounds: Aabb) -> Vec2 {
    Vec2::from(point.cmpgt(bounds.max)) - Vec2::from(point.cmplt(bounds.min))
}

#[test]
fn it_scrolls_at_an_edge_but_not_once_the_pointer_has_left() {
    let scroll_after = |from: [f32; 2], to: [f32; 2], seconds| {
        let mut scroll = EdgeScroll::default();
        scroll.move_pointer(from.into(), to.into(), Aabb::new(Vec2::ZERO, [640.0, 480.0]));
        scroll.advance(seconds)
    };
    assert_eq!(scroll_after([8.0, 200.0], [6.0, 200.0], 0.5), Vec2::NEG_X);
    assert_eq!(scroll_after([600.0, 400.0], [639.0, 479.0], 0.5), Vec2::ONE);
    assert_eq!(scroll_after([8.0, 200.0], [6.0, 200.0], 0.05), Vec2::ZERO);
    assert_eq!(scroll_after([8.0, 200.0], [6.0, 200.0], 5.0), Vec2::ZERO);
    assert_eq!(scroll_after([40.0, 200.0], [6.0, 200.0], 0.5), Vec2::ZERO);
    assert_eq!(scroll_after([40.0, 200.0], [30.0, 200.0], 0.5), Vec2::ZERO);
}
