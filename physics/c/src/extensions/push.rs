//! Who pushes whom.

use physics::{Push, PushClass, PushRule, PushRules, Stance};

use super::check_reserved;
use super::drives::order;
use crate::error::{Error, Result};
use crate::types::{b2BodyId, b2WorldId};

enums!(
    /// What a unit is doing, for `thWorld_SetTeamPushRules`.
    enum thStance {
        /// On its way somewhere.
        th_moving = 0,
        /// Standing, and willing to step aside for allies.
        th_idle = 1,
        /// Holding its position against every other unit.
        th_holding = 2,
    }

    /// What happens when a body of one class meets a body of another.
    enum thPush {
        /// Each moves the other, according to their masses.
        th_pushByMass = 0,
        /// The first is moved, and the second feels nothing.
        th_pushYield = 1,
        /// The second is moved, and the first feels nothing.
        th_pushShove = 2,
        /// Each is an obstacle to the other, and neither is moved by it.
        th_pushBlock = 3,
        /// They do not touch.
        th_pushPassThrough = 4,
    }
);

structs!(
    /// A dynamic body's row and column in its world's table of rules. All zeros is neutral, which
    /// every body starts as. Two classes are the same if their codes are.
    struct thPushClass {
        code: i32,
    }

    /// An entry of the table. Start from `thDefaultPushRule`.
    struct thPushRule {
        push: thPush,
        /// With `th_pushByMass`, the factor on the first body's mass: 0.001 to 1,000, by default 1.
        weight: f32,
        /// How much of a head-on push is turned sideways: from 0, the default, to 1.
        slip: f32,
        reserved: [u32; 3],
    }
);

/// In the order of `thStance`.
const STANCES: [Stance; 3] = [Stance::Moving, Stance::Idle, Stance::Holding];

/// In the order of `thPush`.
const PUSHES: [Push; 5] = [Push::ByMass, Push::Yield, Push::Shove, Push::Block, Push::PassThrough];

fn byte(name: &str, value: i32) -> Result<u8> {
    u8::try_from(value).map_err(|_| Error::invalid(name, value, "from 0 to 255"))
}

fn case<T: Copy>(name: &str, cases: &[T], value: i32) -> Result<T> {
    let found = usize::try_from(value).ok().and_then(|it| cases.get(it).copied());
    found.ok_or_else(|| Error::invalid(name, value, "one of its enum's values"))
}

fn index_of<T: PartialEq>(cases: &[T], value: T) -> i32 {
    cases.iter().position(|it| *it == value).unwrap_or(0) as i32
}

/// The caller's own classes count down from 0, and the teams' count up.
impl From<PushClass> for thPushClass {
    fn from(class: PushClass) -> Self {
        let of_team = |(team, stance)| 1 + 3 * i32::from(team) + index_of(&STANCES, stance);
        Self { code: class.team().map_or(-i32::from(class.number().unwrap_or(0)), of_team) }
    }
}

impl thPushClass {
    fn checked(self) -> Result<PushClass> {
        match self.code {
            code @ -255..=0 => Ok(PushClass::new(-code as u8)),
            code @ 1..=768 => {
                Ok(PushClass::of_team(((code - 1) / 3) as u8, STANCES[(code as usize - 1) % 3]))
            }
            code => Err(Error::invalid(
                "the class",
                code,
                "from thMakePushClass or thMakeTeamPushClass",
            )),
        }
    }
}

impl From<PushRule> for thPushRule {
    fn from(rule: PushRule) -> Self {
        let push = thPush(index_of(&PUSHES, rule.push));
        Self { push, weight: rule.weight, slip: rule.slip, ..Self::default() }
    }
}

functions!(
    /// Returns a class of your own, numbered from 1 to 255. Keep the numbers low, as the table
    /// grows with the square of the greatest. 0 gives the neutral class.
    fn thMakePushClass(number: i32) -> thPushClass {
        Ok(PushClass::new(byte("number", number)?).into())
    }

    /// Returns the class of a team's units in a stance.
    fn thMakeTeamPushClass(team: i32, stance: thStance) -> thPushClass {
        Ok(PushClass::of_team(byte("team", team)?, case("stance", &STANCES, stance.0)?).into())
    }

    /// Returns the rule that holds wherever none is set: by mass.
    fn thDefaultPushRule() -> thPushRule {
        Ok(PushRule::default().into())
    }

    /// Sets the body's class. This is cheap, and keeps its contacts.
    fn thBody_SetPushClass(bodyId: b2BodyId, pushClass: thPushClass) -> bool {
        let class = pushClass.checked()?;
        order(bodyId, |mut body| body.set_push_class(class))
    }

    /// Returns the body's class.
    fn thBody_GetPushClass(bodyId: b2BodyId) -> thPushClass {
        bodyId.get(|body| body.push_class())
    }

    /// Replaces all rules with those of a strategy game, for the teams from 0 to `teamCount - 1`:
    /// enemies block each other, idle units make way for allies, and holding ones do not. It wakes
    /// every body.
    fn thWorld_SetTeamPushRules(worldId: b2WorldId, teamCount: i32) -> bool {
        let rules = PushRules::for_teams(byte("teamCount", teamCount)?);
        worldId.edit(|world| {
            world.engine.set_push_rules(rules);
            Ok(true)
        })
    }

    /// Sets the rule for `first` meeting `second`, and with it the reverse. It wakes every body.
    fn thWorld_SetPushRule(
        worldId: b2WorldId,
        first: thPushClass,
        second: thPushClass,
        rule: thPushRule,
    ) -> bool {
        check_reserved("rule", &rule.reserved)?;
        let rule =
            PushRule::from(case("push", &PUSHES, rule.push.0)?).weight(rule.weight).slip(rule.slip);
        worldId.edit(|world| {
            let mut rules = world.engine.push_rules().clone();
            rules.set(first.checked()?, second.checked()?, rule)?;
            world.engine.set_push_rules(rules);
            Ok(true)
        })
    }

    /// Returns the rule for `first` meeting `second`.
    fn thWorld_GetPushRule(
        worldId: b2WorldId,
        first: thPushClass,
        second: thPushClass,
    ) -> thPushRule {
        worldId.try_get(|engine| Ok(engine.push_rules().get(first.checked()?, second.checked()?)))
    }
);
