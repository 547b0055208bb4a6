//! Draws a scene: its shapes in the colours of their teams and kinds, or the engine's debug drawing.

use macroquad::shapes::draw_triangle;
use physics::{
    BodyRef, BodyType, DebugDraw, DrawOptions, DrawRole, Geometry, Levels, ShapeRef, Stance, Vec2,
};
use throng_demo::Team;
use throng_scenes::{Mark, Show};

use super::player::ScenePlayer;
use super::view::Projection;
use crate::draw::palette::{self, Rgba, mix, with_opacity};
use crate::draw::sprites::{Sprite, SpritePainter, Style};

/// In pixels.
const LINE_WIDTH: f32 = 1.6;
const MARK: Rgba = with_opacity(palette::SELECTED, 200);
/// The number of line segments in a rounded corner.
const ARC_SEGMENTS: u8 = 6;

pub fn paint(painter: &SpritePainter, player: &ScenePlayer) {
    let (projection, is_debug) = (player.view.projection(), player.shows_debug);
    let (show, mut canvas) = (&player.show, Canvas { sprites: Vec::new(), projection });
    if !is_debug {
        // A query would miss the shapes that its filter does not match.
        let (visible, mut layers) = (projection.visible(), <[Vec<_>; 4]>::default());
        for body in show.world().bodies().filter(|body| body.is_enabled()) {
            for shape in body.shapes().filter(|shape| shape.aabb().overlaps(visible)) {
                let is_upper = shape.levels().intersects(Levels::UPPER);
                layers[2 * usize::from(is_upper) + usize::from(!shape.is_sensor())]
                    .push((shape, body));
            }
        }
        layers.into_iter().flatten().for_each(|(shape, body)| canvas.shape(show, shape, body));
    }
    let options = DrawOptions::default().bounds(projection.visible());
    show.world().draw(&mut canvas, &options.shapes(is_debug).contacts(is_debug).aabbs(is_debug));

    let ring = |pixel, radius: f32, color| {
        Sprite::circle(pixel, radius * projection.zoom, palette::CLEAR).rim(LINE_WIDTH, color)
    };
    canvas.sprites.extend(show.marks().iter().filter_map(|&mark| match mark {
        Mark::Line(a, b) => {
            Some(Sprite::capsule(projection.pixel_of(a), projection.pixel_of(b), 0.6, MARK))
        }
        Mark::Dot(at) => Some(Sprite::circle(projection.pixel_of(at), 3.5, MARK)),
        Mark::Ring(center, radius) => Some(ring(projection.pixel_of(center), radius, MARK)),
        _ => None,
    }));
    let reach =
        player.tools.reach().filter(|_| player.view.viewport.contains_point(player.pointer));
    canvas.sprites.extend(reach.map(|radius| ring(player.pointer, radius, palette::TEXT)));
    canvas.sprites.extend(player.tools.flash().map(|(center, radius, faded)| {
        let fill = with_opacity(palette::FIRE, (150.0 * (1.0 - faded)) as u8);
        Sprite::circle(projection.pixel_of(center), radius * projection.zoom, fill)
    }));
    painter.paint(&canvas.sprites);
}

#[derive(Clone, Copy)]
struct Colors {
    fill: Rgba,
    rim: Rgba,
}

impl Colors {
    fn of_shape(shape: ShapeRef, body: BodyRef, team: Option<u8>) -> Self {
        if shape.is_sensor() {
            // A sensor on the upper level stands for a bridge's deck or ramp.
            let is_deck = shape.levels().intersects(Levels::UPPER);
            let (rim, opacity) =
                if is_deck { (palette::PLANKS[0], 130) } else { (palette::SENSOR, 24) };
            return Self { fill: with_opacity(rim, opacity), rim };
        }
        let color = match (body.body_type(), team, shape.geometry()) {
            (BodyType::Static, ..) => palette::WALL,
            (BodyType::Kinematic, ..) => palette::KINEMATIC,
            (_, Some(team), _) => palette::team(Team::ALL[usize::from(team % 2)]),
            (.., Geometry::Polygon(_)) => palette::CARGO,
            _ => palette::BALL,
        };
        let color = match body.body_type() {
            BodyType::Dynamic if !body.is_awake() => mix(color, palette::BACKDROP, 0.4),
            _ => color,
        };
        let shade = if team.is_some() || body.body_type() == BodyType::Static { 0.0 } else { 0.45 };
        Self { fill: mix(color, palette::BACKDROP, shade), rim: color }
    }

    fn of_role(role: DrawRole) -> Self {
        let [r, g, b] = role.rgb();
        // A bounding box is translucent, so that it does not hide the shape's outline under it.
        Self {
            fill: palette::CLEAR,
            rim: [r, g, b, if role == DrawRole::Aabb { 70 } else { u8::MAX }],
        }
    }
}

/// Turns shapes into sprites. Its arguments are in metres.
struct Canvas {
    sprites: Vec<Sprite>,
    projection: Projection,
}

impl Canvas {
    fn shape(&mut self, show: &Show, shape: ShapeRef, body: BodyRef) {
        let (transform, team) = (body.transform(), show.team(body));
        let (place, colors) =
            (|point: Vec2| transform.world_point(point), Colors::of_shape(shape, body, team));
        match shape.geometry() {
            Geometry::Circle(circle) => {
                let (center, x_axis) = (place(circle.center()), transform.rotation.x_axis());
                let mut sprite =
                    self.rounded_box(center, x_axis, Vec2::ZERO, circle.radius(), colors);
                if body.drive().is_some_and(|drive| drive.turn_rate.is_some()) {
                    sprite = sprite.style(Style::Facing);
                }
                if matches!(body.push_class().team(), Some((_, Stance::Holding))) {
                    sprite = sprite.rim(0.12 * self.projection.zoom, palette::TEXT);
                }
                self.sprites.push(sprite);
                let is_large = circle.radius() * self.projection.zoom > 3.0;
                if is_large && body.body_type() != BodyType::Static && !body.motion_locks().angular
                {
                    self.line(center, center + circle.radius() * x_axis, colors.rim);
                }
            }
            Geometry::Capsule(it) => self.convex(&it.centers().map(place), it.radius(), colors),
            Geometry::Polygon(it) => {
                let vertices: Vec<_> = it.vertices().iter().copied().map(place).collect();
                self.convex(&vertices, it.radius(), colors);
            }
            Geometry::Segment(it) => self.convex(&it.points().map(place), 0.0, colors),
            Geometry::ChainSegment(it) => {
                self.convex(&it.segment().points().map(place), 0.0, colors)
            }
            Geometry::HalfPlane(it) => {
                let view = self.projection.visible();
                let middle = transform.local_point(view.center());
                let foot = middle - it.normal() * it.signed_distance(middle);
                let along = it.normal().perp() * view.size().length();
                self.line(place(foot - along), place(foot + along), colors.rim);
            }
            _ => {}
        }
    }

    /// Most shapes are rounded boxes, which take one sprite.
    fn rounded_box(
        &self,
        center: Vec2,
        x_axis: Vec2,
        half_size: Vec2,
        radius: f32,
        colors: Colors,
    ) -> Sprite {
        let (half_size, radius) =
            ((half_size + radius) * self.projection.zoom, radius * self.projection.zoom);
        // Keep a shape about a pixel wide when zoomed out, so that it stays visible.
        let half_size = half_size.max(Vec2::splat(0.6));
        let rim_width = LINE_WIDTH.min(0.4 * half_size.min_element());
        let sprite = Sprite::new(self.projection.pixel_of(center), half_size, colors.fill);
        sprite.along(Vec2::new(x_axis.x, -x_axis.y)).rounded(radius).rim(rim_width, colors.rim)
    }

    /// A convex polygon that is grown by `radius`. It may have only two vertices.
    fn convex(&mut self, vertices: &[Vec2], radius: f32, colors: Colors) {
        let (center, sides) = match *vertices {
            [a, b] if radius == 0.0 => return self.line(a, b, colors.rim),
            [a, b] => (a.midpoint(b), [b - a, Vec2::ZERO]),
            [a, b, c, d] if is_rectangle([a, b, c, d]) => (a.midpoint(c), [b - a, d - a]),
            _ if radius == 0.0 => return self.outline(vertices, colors),
            _ => return self.outline(&rounded(vertices, radius), colors),
        };
        let half_size = 0.5 * Vec2::from(sides.map(Vec2::length));
        let x_axis = sides[0].normalize_or(Vec2::X);
        self.sprites.push(self.rounded_box(center, x_axis, half_size, radius, colors));
    }

    fn outline(&mut self, vertices: &[Vec2], Colors { fill, rim }: Colors) {
        let projection = self.projection;
        let corner = |point| projection.pixel_of(point).to_array().into();
        for (index, &a) in vertices.iter().enumerate() {
            let b = vertices[(index + 1) % vertices.len()];
            if fill != palette::CLEAR && (1..vertices.len() - 1).contains(&index) {
                draw_triangle(corner(vertices[0]), corner(a), corner(b), fill.into());
            }
            self.line(a, b, rim);
        }
    }

    fn line(&mut self, a: Vec2, b: Vec2, color: Rgba) {
        // Lines get thinner when zoomed out, where the full width would hide the shapes.
        let width = (0.06 * self.projection.zoom).clamp(0.7, LINE_WIDTH);
        let (a, b) = (self.projection.pixel_of(a), self.projection.pixel_of(b));
        self.sprites.push(Sprite::capsule(a, b, 0.5 * width, color));
    }
}

impl DebugDraw for Canvas {
    fn circle(&mut self, center: Vec2, radius: f32, role: DrawRole) {
        let colors = Colors::of_role(role);
        self.sprites.push(self.rounded_box(center, Vec2::X, Vec2::ZERO, radius, colors));
    }

    fn polygon(&mut self, vertices: &[Vec2], radius: f32, role: DrawRole) {
        self.convex(vertices, radius, Colors::of_role(role));
    }

    fn segment(&mut self, a: Vec2, b: Vec2, role: DrawRole) {
        self.line(a, b, Colors::of_role(role).rim);
    }

    fn point(&mut self, at: Vec2, role: DrawRole) {
        let (radius, color) =
            ((0.06 * self.projection.zoom).clamp(0.7, 3.5), Colors::of_role(role).rim);
        self.sprites.push(Sprite::circle(self.projection.pixel_of(at), radius, color));
    }
}

/// Whether the diagonals are equal and halve each other.
fn is_rectangle([a, b, c, d]: [Vec2; 4]) -> bool {
    let tolerance = 1e-3 * a.distance(c);
    (a.distance(c) - b.distance(d)).abs() < tolerance && (a + c).distance(b + d) < tolerance
}

/// The outline of a polygon that is grown by `radius`.
fn rounded(vertices: &[Vec2], radius: f32) -> Vec<Vec2> {
    let vertex = |index: usize| vertices[index % vertices.len()];
    let normal = |edge: usize| (vertex(edge) - vertex(edge + 1)).perp().normalize_or_zero();
    let arc = |edge: usize| {
        let (from, corner) = (normal(edge), vertex(edge + 1));
        let turn = from.angle_to(normal(edge + 1)) / f32::from(ARC_SEGMENTS);
        (0..=ARC_SEGMENTS).map(move |piece| {
            corner + radius * Vec2::from_angle(turn * f32::from(piece)).rotate(from)
        })
    };
    (0..vertices.len()).flat_map(arc).collect()
}
