//! Every colour on the screen: muted land, so that the armies and the boxes stand out.

use throng_demo::Team;
use throng_demo::actors::UnitKind;
use throng_demo::map::Terrain;

/// Red, green, blue and opacity.
pub type Rgba = [u8; 4];

pub const CLEAR: Rgba = [0; 4];
pub const BACKDROP: Rgba = rgb(0x23272f);
pub const PANEL: Rgba = with_opacity(rgb(0x171b22), 238);
pub const TEXT: Rgba = rgb(0xf4f1e8);
pub const FAINT_TEXT: Rgba = rgb(0xa3adba);
pub const SELECTED: Rgba = rgb(0x5dfc8e);
pub const ORDER: Rgba = rgb(0x0f9d58);
pub const ATTACK: Rgba = rgb(0xc2185b);
pub const CARRY: Rgba = rgb(0x7b3fe4);
pub const HOLD: Rgba = rgb(0x171b22);
pub const CARGO: Rgba = rgb(0xf2b441);
pub const CARGO_RIM: Rgba = rgb(0x6b4519);
pub const GATE: Rgba = rgb(0x8b93a3);
pub const GATE_RIM: Rgba = rgb(0x2b303b);
pub const WALL: Rgba = rgb(0x727a89);
pub const BALL: Rgba = rgb(0x7fd6b5);
pub const KINEMATIC: Rgba = rgb(0xb592f0);
pub const SENSOR: Rgba = rgb(0x5adcdc);
pub const SHADOW: Rgba = with_opacity(rgb(0x1d1a24), 70);
pub const SPARK: Rgba = rgb(0xfffbe6);
pub const FIRE: Rgba = rgb(0xffb238);
pub const RAMP_FOOT: Rgba = rgb(0xa39d8e);
pub const RAMP_HEAD: Rgba = rgb(0xd9d4c7);
pub const PLANKS: [Rgba; 3] = [rgb(0xb98d5c), rgb(0xc29866), rgb(0xb08454)];
pub const RAIL: Rgba = rgb(0x85603a);
pub const RAIL_RIM: Rgba = rgb(0x43301d);

const fn rgb(hex: u32) -> Rgba {
    (hex << 8 | 0xff).to_be_bytes()
}

pub const fn with_opacity([r, g, b, _]: Rgba, opacity: u8) -> Rgba {
    [r, g, b, opacity]
}

/// Interpolates linearly between two colours.
pub fn mix(from: Rgba, to: Rgba, fraction: f32) -> Rgba {
    std::array::from_fn(|i| {
        (f32::from(from[i]) * (1.0 - fraction) + f32::from(to[i]) * fraction) as u8
    })
}

/// The colour of the health bar of a unit that has this fraction of its health.
pub fn health(fraction: f32) -> Rgba {
    match fraction {
        0.6.. => rgb(0x7be07a),
        0.3.. => rgb(0xffd84d),
        _ => rgb(0xff8a5c),
    }
}

pub fn team(team: Team) -> Rgba {
    unit(team, UnitKind::Soldier)
}

pub fn terrain(terrain: Terrain) -> Rgba {
    match terrain {
        Terrain::Swamp => rgb(0xbcc59a),
        Terrain::Water => rgb(0x6fb0b8),
        Terrain::Trees => rgb(0x5f9165),
        _ if terrain.is_open() => rgb(0xddd3b4),
        _ => rgb(0x6a6f7b),
    }
}

#[inline]
pub fn unit(team: Team, kind: UnitKind) -> Rgba {
    match (team, kind) {
        (Team::Blue, UnitKind::Scout) => rgb(0x55a8f5),
        (Team::Blue, UnitKind::Brute) => rgb(0x2248ac),
        (Team::Blue, _) => rgb(0x2f78e0),
        (Team::Red, UnitKind::Scout) => rgb(0xf8835f),
        (Team::Red, UnitKind::Brute) => rgb(0xa52236),
        (Team::Red, _) => rgb(0xe0483c),
    }
}

/// The outline of a team's units, and of the boxes that it carries.
pub fn team_rim(team: Team) -> Rgba {
    match team {
        Team::Blue => rgb(0x173a82),
        Team::Red => rgb(0x7f1c25),
    }
}
