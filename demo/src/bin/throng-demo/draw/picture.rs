//! Builds a frame's lists of sprites, interpolated between the last two ticks. This is all of a
//! frame's work that grows with the armies, and it needs no window.

use physics::{Aabb, Transform, Vec2};
use throng_demo::actors::{Cargo, Dart, Duty, Gate, Home, Pose, Shell, ShellPhase, Unit, UnitKind};
use throng_demo::{Game, Team};

use super::palette::{self, Rgba, with_opacity};
use super::sprites::{Sprite, Style};
use super::{bridges, minimap};
use crate::camera::Camera;
use crate::controls::Selection;

/// Things this far out of view may still reach into it, in metres.
const CULL_MARGIN: f32 = 3.0;

/// Health bars and weapons are drawn from this zoom on, in pixels per metre.
const DETAIL_ZOOM: f32 = 11.0;
/// Below this zoom, a selected unit's rim is white.
const SMALL_UNIT_ZOOM: f32 = 16.0;

/// The camera, the interpolation factor and the selection for one frame.
pub struct View<'a> {
    pub camera: &'a Camera,
    /// 0 draws the previous tick, and 1 the latest.
    pub alpha: f32,
    pub selection: &'a Selection,
}

/// Lines of text to be centred on a pixel.
pub struct Label {
    pub lines: Vec<(String, Rgba)>,
    pub at: Vec2,
    /// The width available to the text, in pixels.
    pub max_width: f32,
}

/// The sprites of the things on one level.
#[derive(Default)]
pub struct Layer {
    pub bodies: Vec<Sprite>,
    /// Drawn over `bodies`, so that no unit hides them: boxes, weapons and health bars.
    pub foreground: Vec<Sprite>,
}

/// The draw lists of one frame, and the unit counts that the HUD shows.
#[derive(Default)]
pub struct Picture {
    pub ground: Layer,
    pub labels: Vec<Label>,
    pub upper: Layer,
    pub minimap: Vec<Sprite>,
    /// The living units of each team, and the selected ones.
    pub armies: [usize; 2],
    pub selected: usize,
}

impl Picture {
    pub fn compose(&mut self, game: &Game, view: &View) {
        for Layer { bodies, foreground } in [&mut self.ground, &mut self.upper] {
            bodies.clear();
            foreground.clear();
        }
        self.labels.clear();
        self.minimap.clear();
        (self.armies, self.selected) = Default::default();

        let visible = view.camera.visible().expanded(CULL_MARGIN);
        let mut builder = PictureBuilder { picture: self, game, view, visible };
        builder.homes();
        for bridge in game.map().bridges() {
            bridges::ramps_and_shadow(
                &mut builder.picture.ground.bodies,
                bridge.bounds(),
                view.camera,
            );
            bridges::walkway(&mut builder.picture.upper.bodies, bridge.bounds(), view.camera);
        }
        builder.cargo();
        builder.units();
        builder.gates();
        builder.projectiles();
        minimap::minimap(&mut self.minimap, game, view.camera);
    }
}

/// Adds the sprites of each kind of actor to a [`Picture`].
struct PictureBuilder<'a> {
    picture: &'a mut Picture,
    game: &'a Game,
    view: &'a View<'a>,
    visible: Aabb,
}

impl PictureBuilder<'_> {
    /// A pose interpolated for this frame, with its position in pixels.
    fn screen_transform(&self, pose: &Pose) -> Transform {
        let (from, to) = pose.across(self.game.ticks());
        let mut at = from.lerp(to, self.view.alpha);
        at.position = self.view.camera.pixel_of(at.position);
        at
    }

    fn layer(&mut self, is_aloft: bool) -> &mut Layer {
        if is_aloft { &mut self.picture.upper } else { &mut self.picture.ground }
    }

    fn units(&mut self) {
        let (game, &View { camera, alpha, selection }) = (self.game, self.view);
        let (tick, zoom) = (game.ticks(), camera.zoom);
        for (unit, pose) in &mut game.entities().query::<(&Unit, &Pose)>() {
            let is_selected = selection.contains(unit.id());
            self.picture.armies[unit.team() as usize] += 1;
            self.picture.selected += usize::from(is_selected);
            let (from, to) = pose.across(tick);
            let position = from.position.lerp(to.position, alpha);
            if !self.visible.contains_point(position) {
                continue;
            }
            let (center, radius) = (camera.pixel_of(position), unit.kind().radius() * zoom);
            // A unit turns so little in a tick that the interpolated vector needs no normalising.
            let facing = from.rotation.x_axis().lerp(to.rotation.x_axis(), alpha);
            let (rim_width, rim) = match is_selected {
                // On a small unit, green would blend with the team's colour and hide it.
                true if zoom < SMALL_UNIT_ZOOM => (0.3 * radius, palette::SPARK),
                true => (0.1 * zoom, palette::SELECTED),
                false => (0.07 * zoom, palette::team_rim(unit.team())),
            };
            let body = Sprite::circle(center, radius, palette::unit(unit.team(), unit.kind()));
            let layer = self.layer(unit.is_aloft());
            if unit.duty() == Duty::Hold {
                let square = Sprite::new(center, Vec2::splat(1.05 * radius), palette::HOLD);
                layer.bodies.push(square);
            }
            layer.bodies.push(body.along(facing).style(Style::Facing).rim(rim_width, rim));
            if zoom >= DETAIL_ZOOM {
                unit_details(&mut layer.foreground, unit, center, facing, zoom);
            }
        }
    }

    fn homes(&mut self) {
        let (game, zoom) = (self.game, self.view.camera.zoom);
        for (home, pose) in &mut game.entities().query::<(&Home, &Pose)>() {
            let (center, color) =
                (self.screen_transform(pose).position, palette::team(home.team()));
            for (fraction, rim_width) in [(1.0, 0.35), (0.68, 0.12), (0.36, 0.12)] {
                let disc = Sprite::circle(
                    center,
                    fraction * home.radius() * zoom,
                    with_opacity(color, 44),
                );
                let rim = with_opacity(color, 200);
                self.picture.ground.bodies.push(disc.rim((rim_width * zoom).max(1.0), rim));
            }
        }
    }

    /// Each box, the ropes of its carriers, and the strength that it has and needs.
    fn cargo(&mut self) {
        let (entities, zoom) = (self.game.entities(), self.view.camera.zoom);
        for (cargo, pose) in &mut entities.query::<(&Cargo, &Pose)>() {
            let (at, half_side) = (self.screen_transform(pose), cargo.weight().half_side() * zoom);
            for carrier in cargo.carriers().filter_map(|unit| entities.get::<&Pose>(unit).ok()) {
                let (rope_end, width) =
                    (self.screen_transform(&carrier).position, (0.06 * zoom).max(0.5));
                let rope = Sprite::capsule(at.position, rope_end, width, palette::CARGO_RIM);
                self.picture.ground.bodies.push(rope);
            }
            let crews = Team::ALL.map(|team| cargo.crew_strength(team));
            let rim = cargo_rim(crews);
            let braced_box = braced_box(at, Vec2::splat(half_side), zoom, palette::CARGO, rim);
            self.picture.ground.foreground.push(braced_box);

            if self.visible.contains_point(pose.current().position) {
                let lines = cargo_lines(crews, cargo.weight().soldiers());
                self.picture.labels.push(Label {
                    lines,
                    at: at.position,
                    max_width: 2.0 * half_side,
                });
            }
        }
    }

    fn gates(&mut self) {
        let (game, zoom) = (self.game, self.view.camera.zoom);
        for (gate, pose) in &mut game.entities().query::<(&Gate, &Pose)>() {
            let (at, half_size) = (self.screen_transform(pose), gate.half_size() * zoom);
            let pivot = Sprite::circle(at.position, half_size.x, palette::TEXT);
            self.picture.ground.bodies.extend([
                braced_box(at, half_size, zoom, palette::GATE, palette::GATE_RIM),
                pivot.rim(0.55 * half_size.x, palette::GATE_RIM),
            ]);
        }
    }

    fn projectiles(&mut self) {
        let (game, zoom) = (self.game, self.view.camera.zoom);
        for (dart, pose) in &mut game.entities().query::<(&Dart, &Pose)>() {
            let at = self.screen_transform(pose);
            let tail = at.position - at.rotation.x_axis() * 0.7 * zoom;
            let streak = Sprite::capsule(tail, at.position, (0.1 * zoom).max(0.6), palette::SPARK);
            let streak = streak.rim(0.035 * zoom, palette::team_rim(dart.team()));
            self.layer(dart.is_aloft()).foreground.push(streak);
        }
        for (shell, pose) in &mut game.entities().query::<(&Shell, &Pose)>() {
            let below = self.screen_transform(pose).position;
            self.picture.upper.foreground.extend(match shell.phase() {
                ShellPhase::Flying(t) => {
                    let height = 4.0 * t * (1.0 - t);
                    let (center, radius) =
                        (below - Vec2::Y * 2.5 * height * zoom, 0.3 + 0.2 * height);
                    let ball = Sprite::circle(center, radius * zoom, palette::SPARK);
                    let shadow = Sprite::circle(below, 0.3 * zoom, palette::SHADOW);
                    [shadow, ball.rim(0.14 * zoom, palette::GATE_RIM)]
                }
                ShellPhase::Burst(t) => {
                    let fade = |color, most: f32| with_opacity(color, (most * (1.0 - t)) as u8);
                    let radius = Shell::BLAST_RADIUS * zoom;
                    let wave = radius * (0.6 + 0.6 * t.sqrt());
                    let wave = Sprite::circle(below, wave, fade(palette::FIRE, 210.0));
                    let core = Sprite::circle(below, 0.6 * radius * (1.0 - t), palette::SPARK);
                    [wave.rim(0.1 * radius, fade(palette::SPARK, 255.0)), core]
                }
                _ => continue,
            });
        }
    }
}

/// The colour of the stronger of a box's crews, if one is.
fn cargo_rim([blue, red]: [f32; 2]) -> Rgba {
    let stronger = if blue > red { Team::Blue } else { Team::Red };
    if blue == red { palette::CARGO_RIM } else { palette::team_rim(stronger) }
}

/// Each crew's strength over the box's need, or the need alone if it has no crew.
fn cargo_lines(crews: [f32; 2], needed: u32) -> Vec<(String, Rgba)> {
    if crews == [0.0; 2] {
        return vec![(needed.to_string(), palette::CARGO_RIM)];
    }
    let crews = Team::ALL.into_iter().zip(crews).filter(|&(_, strength)| strength > 0.0);
    crews
        .map(|(team, strength)| (format!("{}/{needed}", strength.floor()), palette::team_rim(team)))
        .collect()
}

/// A box or the gate, in pixels.
fn braced_box(at: Transform, half_size: Vec2, zoom: f32, fill: Rgba, rim: Rgba) -> Sprite {
    Sprite::new(at.position, half_size, fill)
        .along(at.rotation.x_axis())
        .rounded(0.1 * zoom)
        .rim(0.07 * zoom + 0.05 * half_size.min_element(), rim)
        .style(Style::Braced)
}

/// A soldier's melee attack, and a bar over a unit that is hurt.
fn unit_details(foreground: &mut Vec<Sprite>, unit: &Unit, center: Vec2, facing: Vec2, zoom: f32) {
    let radius = unit.kind().radius() * zoom;
    if unit.kind() == UnitKind::Soldier && unit.is_striking() {
        let (hilt, tip) = (center + facing * 0.6 * radius, center + facing * 1.8 * radius);
        foreground.push(Sprite::capsule(hilt, tip, 0.09 * zoom, palette::SPARK));
    }
    let health = unit.health();
    if health < 1.0 {
        let (middle, half) =
            (center - Vec2::Y * 0.8 * radius, Vec2::new(0.8 * radius, 0.07 * zoom));
        let filled = middle - Vec2::X * half.x * (1.0 - health);
        foreground.push(Sprite::new(middle, half + 0.8, palette::PANEL).rounded(half.y));
        foreground.push(Sprite::new(filled, half.with_x(half.x * health), palette::health(health)));
    }
}

#[test]
fn a_box_shows_each_crew_and_has_the_colour_of_the_stronger() {
    let ([blue, red], plain) = (Team::ALL.map(palette::team_rim), palette::CARGO_RIM);
    for (crews, rim, lines) in [
        ([0.0, 0.0], plain, &[("10", plain)][..]),
        ([9.5, 0.0], blue, &[("9/10", blue)]),
        ([4.0, 6.0], red, &[("4/10", blue), ("6/10", red)]),
        ([5.0, 5.0], plain, &[("5/10", blue), ("5/10", red)]),
    ] {
        let lines: Vec<_> = lines.iter().map(|&(text, color)| (text.to_string(), color)).collect();
        assert_eq!((cargo_rim(crews), cargo_lines(crews, 10)), (rim, lines));
    }
}
