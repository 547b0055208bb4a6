//! Plays a chaotic scene on every available instruction set, and reports one number for it all.
//! `.ci/platforms` compares that between targets and between builds.

#[allow(dead_code)]
#[path = "../../src/melee.rs"]
mod melee;

use melee::Melee;
use physics::{Error, SimdLevel, World, WorldDef};

/// A digest of the hashes, the events and the snapshots of a game that is saved and opened on the way.
fn play(level: SimdLevel) -> Result<u64, Error> {
    let melee = Melee::new(200);
    let mut world = melee.build(WorldDef::default().simd_level(level))?;
    world.set_hooks(Melee::hooks());
    let mut digest = 0;
    for start in (0..180).step_by(30) {
        melee.play(&mut world, start..start + 30)?;
        digest = fold(digest, &world.state_hash().to_le_bytes());
        digest = fold(digest, format!("{:?}", melee::events(&world)).as_bytes());
        let bytes = world.snapshot();
        digest = fold(digest, &bytes);
        world.restore(&bytes)?;
    }
    let saved = World::from_snapshot(include_bytes!("../../fixtures/format-1.snapshot"))?;
    Ok(fold(digest, &saved.state_hash().to_le_bytes()))
}

/// FNV-1a.
fn fold(digest: u64, bytes: &[u8]) -> u64 {
    bytes.iter().fold(digest, |it, &byte| (it ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

/// WebAssembly cannot print, so node calls this.
#[allow(unsafe_code)]
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
extern "C" fn digest() -> u64 {
    let digests: Vec<_> = SimdLevel::available().map(|level| play(level).unwrap()).collect();
    assert!(
        digests.iter().all(|&it| it == digests[0]),
        "the instruction sets differ: {digests:x?}"
    );
    digests[0]
}

fn main() {
    let levels: Vec<_> = SimdLevel::available().map(|level| level.to_string()).collect();
    println!("{:x} {}", digest(), levels.join(", "));
}
