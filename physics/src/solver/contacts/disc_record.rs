//! A disc's contact with another shape, for the two-body solver.

use glam::Vec2;

use super::batch::{ContactBatch, PointLanes};
use super::record::ContactRecord;
use crate::contact::{Context, DiscContact, DiscContactFlags, ordered};
use crate::id::BodyId;
use crate::math::max;
use crate::model::{BodyFlags, Mix, SurfaceMaterial};
use crate::simd::*;
use crate::solver::hits::ContactSite;
use crate::solver::immovable::{ImmovableContact, Source};

impl ContactRecord for DiscContact {
    #[inline(always)]
    fn prefetch(&self, line: usize) {
        if line == 0 {
            prefetch(self);
        }
    }

    #[inline(always)]
    fn fill<S: Simd>(
        simd: S,
        records: &[&Self; LANES],
        context: Context<'_>,
        batch: &mut ContactBatch,
        points: &mut [PointLanes; 2],
    ) {
        let [x, y, separation, normal_impulse] = columns(
            simd,
            #[inline(always)]
            |lane| {
                let it = records[lane];
                Quad([it.normal.x, it.normal.y, it.separation, it.impulses.normal])
            },
        );
        let [center_x, center_y, tangent_impulse, rolling_impulse] = columns(
            simd,
            #[inline(always)]
            |lane| {
                let Self { body, impulses, .. } = *records[lane];
                let Vec2 { x, y } = context.model.bodies.motion[body].center;
                Quad([x, y, impulses.tangent, impulses.rolling])
            },
        );
        let discs = map_lanes(*records, |it| it.disc);
        let [disc_x, disc_y, radius] = context.broad_phase.discs.grid.gather_circles(simd, &discs);
        let normal = Vec2x8 { x, y };
        let on_disc = normal * -(radius + separation * 0.5);
        let on_shape = Vec2x8 { x: disc_x - center_x, y: disc_y - center_y } + on_disc;

        let mixes = map_lanes(*records, |it| mix(it, context));
        batch.fill(
            normal,
            rolling_impulse,
            #[inline(always)]
            |lane| mixes[lane],
        );
        let shape_radii = map_lanes(*records, |it| {
            let is_circle = it.flags.contains(DiscContactFlags::CIRCLE);
            if is_circle {
                context.model.shapes.geometry[it.shapes[0]].circle_radius()
            } else {
                0.0
            }
        });
        batch.set_radii([shape_radii.simd_into(simd), radius], separation);
        batch.point_count = 1;
        let impulses = [normal_impulse, tangent_impulse];
        points[0].fill(f32x8::splat(simd, 1.0), [on_shape, on_disc], separation, impulses);
    }

    #[inline(always)]
    fn store(&mut self, batch: &ContactBatch, lane: usize) {
        [self.impulses.normal, self.impulses.tangent] = batch.impulses(0, lane);
        self.impulses.rolling = batch.rolling_impulse(lane);
    }

    #[inline(always)]
    fn bodies(&self, context: Context<'_>) -> [BodyId; 2] {
        [self.body, context.broad_phase.discs.grid.items()[self.disc as usize].body]
    }

    #[inline(always)]
    fn separation(&self) -> f32 {
        self.separation
    }

    fn gaps(&self) -> impl Iterator<Item = (u16, f32)> {
        std::iter::once((0, self.separation))
    }

    fn site(&self, _: usize, context: Context<'_>) -> ContactSite {
        let (grid, disc) = (&context.broad_phase.discs.grid, self.disc as usize);
        let point = grid.center(disc) - self.normal * (grid.radius(disc) + 0.5 * self.separation);
        ContactSite { shapes: self.shapes, point, normal: self.normal }
    }

    fn to_immovable(&self, index: u32, context: Context<'_>) -> ImmovableContact {
        ImmovableContact {
            source: Source::DiscShape(index),
            site: self.site(0, context),
            separation: self.separation,
            impulses: self.impulses.immovable,
        }
    }
}

/// The contact's mixed material.
#[inline]
fn mix(contact: &DiscContact, Context { model, broad_phase }: Context<'_>) -> Mix {
    let ([shape, disc], index) = (contact.shapes, contact.disc as usize);
    let (discs, material) = (&broad_phase.discs, |shape| &model.shapes.info[shape].material);
    // Most discs have no friction or restitution, and most shapes no rolling resistance. The disc's
    // material and the shape's geometry are then not read.
    let has_surface =
        discs.states[index].flags.intersects(BodyFlags::HAS_FRICTION | BodyFlags::HAS_RESTITUTION);
    let mut radius = discs.grid.radius(index);
    if material(shape).rolling_resistance > 0.0 {
        radius = max(model.shapes.geometry[shape].form().radius(), radius);
    }
    if model.hooks.mixers() != [false; 2] {
        let [a, b] = ordered(shape, disc).map(material);
        return model.hooks.mix(a, b, radius);
    }
    let smooth = SurfaceMaterial::default().friction(0.0);
    Mix::new(material(shape), if has_surface { material(disc) } else { &smooth }, radius)
}
