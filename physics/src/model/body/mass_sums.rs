//! Running sums of the masses of a body's shapes.
//!
//! They are exact, so they depend only on which shapes the body has. No error builds up as shapes come
//! and go, and a world that has been restored between two edits gets the same bits.

use glam::DVec2;

use crate::geometry::MassData;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct MassSums {
    mass: ExactSum,
    /// Σ m·c, along x and y, where c is a shape's centre in the body's frame.
    first_moment: [ExactSum; 2],
    /// Σ m·|c|².
    second_moment: ExactSum,
    /// The sum of the shapes' inertias about their own centres.
    inertia: ExactSum,
}

impl MassSums {
    /// Adds a shape, or takes one out.
    pub fn count(&mut self, part: MassData, is_added: bool) {
        let sign = if is_added { 1.0 } else { -1.0 };
        let (mass, center) = (sign * f64::from(part.mass), part.center.as_dvec2());
        self.mass.add(mass);
        self.first_moment[0].add(mass * center.x);
        self.first_moment[1].add(mass * center.y);
        self.second_moment.add(mass * center.length_squared());
        self.inertia.add(sign * f64::from(part.rotational_inertia));
    }

    pub fn total(&self) -> MassData {
        let (mass, moment) =
            (self.mass.value(), DVec2::from(self.first_moment.map(|it| it.value())));
        let center = if mass > 0.0 { moment / mass } else { DVec2::ZERO };
        // The parallel axis theorem. Rounding may leave the difference just below zero.
        let spread = self.second_moment.value() - moment.dot(center);
        let inertia = self.inertia.value() + if spread > 0.0 { spread } else { 0.0 };
        MassData { mass: mass as f32, center: center.as_vec2(), rotational_inertia: inertia as f32 }
    }
}

impl FromIterator<MassData> for MassSums {
    fn from_iter<I: IntoIterator<Item = MassData>>(parts: I) -> Self {
        let mut sums = Self::default();
        parts.into_iter().for_each(|part| sums.count(part, true));
        sums
    }
}

/// A sum without rounding. Each term is added as an integer to the bin for its exponent.
#[derive(Clone, Copy, Debug, Default)]
struct ExactSum([i128; Self::BINS]);

impl ExactSum {
    const BINS: usize = 12;
    /// How many exponents share a bin. With a mantissa's 53 bits, that leaves room for 2³⁴ terms.
    const BIN_WIDTH: i32 = 40;
    /// The first bin starts at this exponent, and the last ends at 2²⁴⁰. A smaller term is too small
    /// to show in an `f32`, and no shape has a greater one.
    const MIN_EXPONENT: i32 = -240;

    fn add(&mut self, term: f64) {
        let exponent = (term.abs().to_bits() >> 52) as i32 - 1023;
        let bin = (exponent - Self::MIN_EXPONENT).div_euclid(Self::BIN_WIDTH);
        if let Some(sum) = self.0.get_mut(bin as usize) {
            *sum += (term / Self::unit(bin)) as i128;
        }
    }

    fn value(&self) -> f64 {
        let used = (0..).zip(self.0).filter(|&(_, sum)| sum != 0);
        used.fold(0.0, |value, (bin, sum)| value + sum as f64 * Self::unit(bin))
    }

    /// The power of two that every term of a bin is a multiple of.
    fn unit(bin: i32) -> f64 {
        let exponent = Self::MIN_EXPONENT + Self::BIN_WIDTH * bin - 52;
        f64::from_bits(((exponent + 1023) as u64) << 52)
    }
}
