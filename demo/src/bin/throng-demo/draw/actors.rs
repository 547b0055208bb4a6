//! Sprites for the actors and their orders, between the last two ticks.

use hecs::Entity;
use physics::Vec2;
use throng_demo::actor::Pose;
use throng_demo::actors::{Cargo, Gate, Unit};
use throng_demo::{Game, Team};

use super::palette;
use super::sprites::{Look, Sprite};
use crate::controls::Controls;

/// Units this far out of view may still reach into it, in metres.
const CULL_MARGIN: f32 = 2.0;

pub fn units(sprites: &mut Vec<Sprite>, game: &Game, controls: &Controls) {
    let Controls { camera, clock, selection, .. } = controls;
    let (step, alpha) = (game.stage().steps(), clock.alpha());
    let visible = camera.visible().expanded(CULL_MARGIN);
    let rim_width = 0.07 * camera.zoom;
    let selected_rim_width = (0.13 * camera.zoom).max(1.0);

    let mut units = game.stage().entities().query::<(Entity, &Unit, &Team, &Pose)>();
    for (entity, unit, &team, pose) in &mut units {
        let (from, to) = pose.across(step);
        let position = from.position.lerp(to.position, alpha);
        if !visible.contains_point(position) {
            continue;
        }
        let (radius, fill) = (unit.kind().radius() * camera.zoom, palette::unit(team, unit.kind()));
        let sprite = Sprite::circle(camera.pixel_of(position), radius, fill);
        let sprite = sprite.along(unit.facing()).look(Look::Facing);
        sprites.push(if selection.contains(entity) {
            sprite.rim(selected_rim_width, palette::SELECTED)
        } else {
            sprite.rim(rim_width, palette::team_rim(team))
        });
    }
}

/// The boxes and the gate.
pub fn props(sprites: &mut Vec<Sprite>, game: &Game, controls: &Controls) {
    let Controls { camera, clock, .. } = controls;
    let slab = |pose: &Pose, half_size: Vec2, fill, rim| {
        let (from, to) = pose.across(game.stage().steps());
        let at = from.lerp(to, clock.alpha());
        Sprite::new(camera.pixel_of(at.position), half_size * camera.zoom, fill)
            .along(at.rotation.x_axis())
            .rounded(0.1 * camera.zoom)
            .rim((0.07 + 0.05 * half_size.min_element()) * camera.zoom, rim)
            .look(Look::Braced)
    };
    let entities = game.stage().entities();
    for (cargo, pose) in &mut entities.query::<(&Cargo, &Pose)>() {
        let rim = cargo.holder().map_or(palette::CARGO_RIM, palette::team_rim);
        sprites.push(slab(pose, cargo.half_size(), palette::CARGO, rim));
    }
    for (gate, pose) in &mut entities.query::<(&Gate, &Pose)>() {
        sprites.push(slab(pose, gate.half_size(), palette::GATE, palette::GATE_RIM));
        let pivot = camera.pixel_of(pose.current().position);
        let radius = gate.half_size().x * camera.zoom;
        sprites.push(
            Sprite::circle(pivot, radius, palette::CARGO).rim(0.55 * radius, palette::GATE_RIM),
        );
    }
}

/// A mark wherever a selected unit is bound.
pub fn goals(sprites: &mut Vec<Sprite>, game: &Game, controls: &Controls) {
    let units = game.stage().entities().view::<&Unit>();
    let mut routes = Vec::new();
    for unit in controls.selection.units().iter().filter_map(|unit| units.get(unit.entity())) {
        for route in unit.routes() {
            if !routes.contains(&route) {
                routes.push(route);
            }
        }
    }
    for route in routes.into_iter().filter_map(|id| game.navigator().route(id)) {
        let pixel = controls.camera.pixel_of(route.goal());
        let halo = palette::with_opacity(palette::TEXT, 200);
        sprites.push(Sprite::circle(pixel, 11.0, halo).rim(2.5, palette::ORDER));
        sprites.push(Sprite::circle(pixel, 3.5, palette::ORDER));
    }
}
