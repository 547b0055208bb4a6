//! The choice of instruction set, made at run time.

use std::fmt;

/// Whether the scalar kernels are compiled. They take three times as long to compile as all the others,
/// so a target that always has vector instructions gets them only with the `scalar` feature.
pub(crate) const HAS_SCALAR: bool = cfg!(any(
    feature = "scalar",
    not(any(
        target_arch = "x86_64",
        all(target_arch = "aarch64", target_feature = "neon"),
        all(target_arch = "wasm32", target_feature = "simd128"),
    ))
));

/// An instruction set that the solver can run on. Every one gives the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SimdLevel {
    /// Plain arithmetic, for processors that have none of the others. The `scalar` feature adds it
    /// to the rest, to compare them with.
    Scalar,
    /// 128-bit vectors on x86.
    Sse2,
    /// 256-bit vectors on x86.
    Avx2,
    /// 128-bit vectors on AArch64.
    Neon,
    /// 128-bit vectors in WebAssembly, when built with `+simd128`.
    Wasm128,
}

impl SimdLevel {
    /// The fastest level that this processor has.
    pub fn detect() -> Self {
        Self::available().next().unwrap_or(Self::Scalar)
    }

    /// The levels that this processor has, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let all = [Self::Avx2, Self::Sse2, Self::Neon, Self::Wasm128, Self::Scalar];
        all.into_iter().filter(|level| level.is_available())
    }

    pub(crate) fn is_available(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => fearless_simd::Level::new().as_avx2().is_some(),
            Self::Sse2 => cfg!(target_arch = "x86_64"),
            Self::Neon => cfg!(all(target_arch = "aarch64", target_feature = "neon")),
            Self::Wasm128 => cfg!(all(target_arch = "wasm32", target_feature = "simd128")),
            _ => self == Self::Scalar && HAS_SCALAR,
        }
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Scalar => "scalar",
            Self::Sse2 => "SSE2",
            Self::Avx2 => "AVX2",
            Self::Neon => "NEON",
            Self::Wasm128 => "wasm SIMD",
        })
    }
}

/// Runs `kernel` in a function that is never inlined, with the instructions of `simd` enabled.
/// Splitting a large kernel this way shortens the build, because the optimiser's time grows faster
/// than a function's size.
#[inline(never)]
pub(crate) fn outlined<S: fearless_simd::Simd, R>(simd: S, kernel: impl FnOnce() -> R) -> R {
    simd.vectorize(kernel)
}

/// Compiles `$kernel` once per level, and runs the copy for `$level`.
macro_rules! dispatch {
    ($level:expr, $simd:ident => $kernel:expr) => {
        'run: {
            let level: $crate::simd::SimdLevel = $level;
            #[cfg(target_arch = "x86_64")]
            dispatch!(@try 'run, level, Avx2, as_avx2, $simd => $kernel);
            #[cfg(target_arch = "x86_64")]
            dispatch!(@try 'run, level, Sse2, as_sse2, $simd => $kernel);
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            dispatch!(@try 'run, level, Neon, as_neon, $simd => $kernel);
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            dispatch!(@try 'run, level, Wasm128, as_wasm_simd128, $simd => $kernel);
            if $crate::simd::HAS_SCALAR {
                let $simd = fearless_simd::Fallback::new();
                break 'run $crate::simd::outlined($simd, #[inline(always)] || $kernel);
            }
            unreachable!("{level} is not available, which the settings check")
        }
    };
    (@try $run:lifetime, $level:ident, $variant:ident, $token:ident, $simd:ident => $kernel:expr) => {
        if $level == $crate::simd::SimdLevel::$variant
            && let Some($simd) = fearless_simd::Level::new().$token()
        {
            break $run $crate::simd::outlined($simd, #[inline(always)] || $kernel);
        }
    };
}
pub(crate) use dispatch;
