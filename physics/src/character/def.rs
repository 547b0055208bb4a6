//! How users describe a character.

use glam::Vec2;

use crate::error::{Error, Result, check};
use crate::geometry::Capsule;
use crate::id::BodyId;
use crate::math::Rot;
use crate::model::{Settings, definition};
use crate::query::QueryFilter;

definition! {
    /// The form and abilities of a [`Character`](crate::Character). They may change from one move to
    /// the next, as when it crouches.
    ///
    /// Where a field is `None`, its default is multiplied by the world's length scale.
    #[derive(Copy)]
    pub struct CharacterDef {
        /// Its shape, about its position. By default it is 1.8 m tall along `up` and 0.6 m wide, with
        /// the origin at its feet.
        capsule: Option<Capsule> as Capsule = None,
        /// The direction that is up for it, by default +y. It does not turn a capsule of yours.
        up: Vec2 as impl Into<Vec2> = Vec2::Y,
        /// The steepest slope that it stands and walks on, from 0 to 1.5 radians. By default 45°.
        max_slope: f32 = std::f32::consts::FRAC_PI_4,
        /// The highest step that it walks up, by default 0.3 m.
        step_height: Option<f32> as f32 = None,
        /// The deepest step that it walks down without leaving the ground, by default 0.3 m.
        snap_distance: Option<f32> as f32 = None,
        /// The greatest force with which it pushes a dynamic body, by default 500 N. With zero, such
        /// bodies are only obstacles.
        push_force: Option<f32> as f32 = None,
        /// The shapes that it collides with. Sensors are never among them.
        filter: QueryFilter = QueryFilter::default(),
        /// The categories of one-way platforms, which stop it only from above. By default none. To
        /// drop through one, leave its category out of the filter's mask until the feet are below it.
        one_way: u64 = 0,
        /// A kinematic body of yours that follows it, so that sensors see it and dynamic bodies
        /// bounce off it. The character ignores that body's shapes. By default it has none.
        ///
        /// A kinematic body has unlimited strength. So that it does not drag what the character walks
        /// on, let its solid shapes begin a step's height above the feet.
        body: Option<BodyId> as BodyId = None,
    }
}

/// A [`CharacterDef`], checked and with the defaults filled in.
#[derive(Clone, Copy)]
pub(super) struct Abilities {
    pub capsule: Capsule,
    /// A unit vector.
    pub up: Vec2,
    /// The least component along `up` of the ground's normal.
    pub min_ground_cos: f32,
    /// The rise of the steepest ground, per unit across.
    pub max_gradient: f32,
    pub step_height: f32,
    pub snap_distance: f32,
    pub push_force: f32,
    pub one_way: u64,
    pub body: Option<BodyId>,
}

impl Abilities {
    pub fn new(def: &CharacterDef, settings: &Settings) -> Result<Self> {
        let scale = settings.length_scale;
        let up = check::vector("up", def.up)?.try_normalize();
        let up = up.ok_or_else(|| Error::invalid("up", def.up, "longer than zero"))?;
        let upright = || Capsule::new(0.3 * scale * up, 1.5 * scale * up, 0.3 * scale);
        let slope = Rot::from_angle(check::range("max_slope", def.max_slope, 0.0, 1.5)?);
        let length = |name, it: Option<f32>| {
            check::range(name, it.unwrap_or(0.3 * scale), 0.0, settings.bound())
        };
        let push_force = def.push_force.unwrap_or(500.0 * scale);
        Ok(Self {
            capsule: def.capsule.map_or_else(upright, Ok)?,
            up,
            // A slope of exactly the limit counts as ground, however its normal rounds.
            min_ground_cos: slope.cos - 1e-4,
            max_gradient: slope.sin / slope.cos,
            step_height: length("step_height", def.step_height)?,
            snap_distance: length("snap_distance", def.snap_distance)?,
            push_force: check::non_negative("push_force", push_force)?,
            one_way: def.one_way,
            body: def.body,
        })
    }

    /// The unit vector across `up`: +x, if that is +y.
    pub fn across(&self) -> Vec2 {
        -self.up.perp()
    }

    pub fn can_stand_on(&self, normal: Vec2) -> bool {
        normal.dot(self.up) >= self.min_ground_cos
    }

    /// How far the capsule's lowest point is above its position.
    pub fn foot_height(&self) -> f32 {
        let convex = self.capsule.convex();
        -convex.support_distance(-self.up) - convex.radius
    }
}
