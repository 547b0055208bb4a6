//! Semi-implicit Euler integration of velocities and positions, eight bodies at a time.

use super::bodies::BodyRange;
use super::forcing::AngularForcing;
use crate::simd::*;

impl BodyRange<'_> {
    /// Applies gravity, forces and damping. With `warm_start`, it also adds the change of velocity
    /// that each body got from its constraints in the last sub-step.
    #[inline(always)]
    pub fn integrate_velocities<S: Simd>(&mut self, simd: S, warm_start: bool) {
        let unforced = self.unforced_chunks();
        let chunks = self.linear.as_chunks_mut().0.iter_mut().zip(&mut *self.unconstrained);
        for (chunk, (states, unconstrained)) in chunks.enumerate() {
            let forcing =
                self.linear_forcing.get(chunk.wrapping_sub(unforced)).filter(|it| it.is_forced);
            let pairs = load_quad_pairs(simd, states);
            let mut velocities = packed_xy(pairs);
            for (half, velocity) in velocities.iter_mut().enumerate() {
                let free = match forcing {
                    Some(it) => {
                        *velocity * it.damping[half].load(simd) + it.change[half].load(simd)
                    }
                    None => *velocity,
                };
                *velocity = if warm_start {
                    free + (*velocity - unconstrained[half].load(simd))
                } else {
                    free
                };
                unconstrained[half].store(free);
            }
            if warm_start || forcing.is_some() {
                store_quad_pairs(with_packed_xy(pairs, velocities), states);
            }
        }
        for (states, forcing) in self.turning_chunks() {
            let [old, cos, sin, overflow_mark] = load_quads(simd, states);
            let free = old * forcing.damping.load(simd) + forcing.change.load(simd);
            let new =
                if warm_start { free + (old - forcing.unconstrained.load(simd)) } else { free };
            forcing.unconstrained.store(free);
            store_quads([new, cos, sin, overflow_mark], states);
        }
    }

    /// Moves and turns the bodies for `h` seconds, no faster than their limits.
    #[inline(always)]
    pub fn integrate_positions<S: Simd>(&mut self, simd: S, h: f32, speed_limit: f32) {
        for states in self.linear.as_chunks_mut().0 {
            prefetch_next_page(states);
            // If each component is below 1/√2 of the speed limit, no speed can reach the limit, and
            // the states can be integrated without transposing them.
            let (mut pairs, zero) = (load_quad_pairs(simd, states), f32x8::splat(simd, 0.0));
            let mut greatest = zero;
            for pair in &mut pairs {
                let velocities = zero.slide_within_blocks::<2>(*pair);
                greatest = max(velocities.abs(), greatest);
                *pair += velocities * h;
            }
            if greatest.simd_lt(0.7 * speed_limit).all_true() {
                store_quad_pairs(pairs, states);
                continue;
            }
            let [x, y, dx, dy] = load_quads(simd, states);
            let speed_squared = x * x + y * y;
            let too_fast = speed_squared.simd_gt(speed_limit * speed_limit);
            let time = too_fast.select(h * speed_limit / speed_squared.sqrt(), zero + h);
            store_quads([x, y, dx + x * time, dy + y * time], states);
        }
        for (states, forcing) in self.turning_chunks() {
            let [spin, cos, sin, overflow_mark] = load_quads(simd, states);
            let limit = forcing.max_spin.load(simd);
            let angle = min(max(spin, -limit), limit) * h;
            // A step of tan(θ) along the tangent, projected back to the unit circle, turns by θ.
            // Here tan(θ) is taken as θ + θ³/3.
            let clamped = min(max(angle, -1.5), 1.5);
            let tangent = angle + clamped * clamped * clamped * (1.0 / 3.0);
            let (cos, sin) = (cos - tangent * sin, sin + tangent * cos);
            let inverse_length = 1.0 / (cos * cos + sin * sin).sqrt();
            store_quads([spin, cos * inverse_length, sin * inverse_length, overflow_mark], states);
        }
    }

    /// The chunks of angular states in which some body can turn.
    #[inline(always)]
    fn turning_chunks(
        &mut self,
    ) -> impl Iterator<Item = (&mut [Quad; LANES], &mut AngularForcing)> {
        let skipped = self.unturning_chunks();
        let states = &mut self.angular.as_chunks_mut().0[skipped..];
        let chunks = states.iter_mut().zip(&mut *self.angular_forcing);
        chunks.filter(|(_, forcing)| forcing.turns)
    }
}
