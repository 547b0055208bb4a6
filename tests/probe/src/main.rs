//! Plays a chaotic scene on every available instruction set, and reports one number for it all.
//! `.ci/platforms` compares that between targets and between builds.

#[allow(dead_code)]
#[path = "../../src/melee.rs"]
mod melee;
#[allow(dead_code)]
#[path = "../../../physics/nav/tests/nav/support.rs"]
mod navigation;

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

/// A digest of the navigator's snapshots, as a crowd and a wide unit find their ways among hills.
fn navigate() -> u64 {
    use navigation::{Battle, Settings, hills};
    let hills = hills(1, 12.0);
    let mut battle = Battle::new(Settings::USUAL, [96, 64], |x, y| x > 20.0 && hills(x, y));
    let mut units = battle.army([10.0, 10.0], 30);
    units.push(battle.unit([10.0, 40.0], 0.9));
    battle.send(&units, [90.0, 60.0]);
    (0..4).fold(0, |digest, second| {
        battle.play(1.0);
        battle.build(30..32, 8 * second..8 * second + 6);
        let digest = fold(digest, &battle.navigator.state_hash().to_le_bytes());
        fold(digest, &battle.navigator.snapshot())
    })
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
    fold(digests[0], &navigate().to_le_bytes())
}

fn main() {
    let levels: Vec<_> = SimdLevel::available().map(|level| level.to_string()).collect();
    println!("{:x} {}", digest(), levels.join(", "));
}
