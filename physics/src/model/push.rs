//! Who pushes whom: classes of bodies, and a table of rules by pair of classes.

use std::fmt;

use super::definition::definition;
use crate::error::{Error, Result, check};
use crate::simd::Quad;
use crate::storage::fieldwise_clone;

/// A dynamic body's row and column in the world's [`PushRules`].
///
/// It is [neutral](Self::NEUTRAL), one of [your own](Self::new), or that of a
/// [team's stance](Self::of_team). None of your own is ever a team's.
// Team classes count up from neutral (0) and the user's classes count down, so that any mix of a
// few of each is one short range of numbers, and the table stays small.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PushClass(i16);

/// What a unit is doing, for [`PushRules::for_teams`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stance {
    /// On its way somewhere.
    Moving,
    /// Standing, and willing to step aside for allies.
    Idle,
    /// Holding its position against every other unit.
    Holding,
}

const STANCES: [Stance; 3] = [Stance::Moving, Stance::Idle, Stance::Holding];

impl PushClass {
    /// The class that every body has by default.
    pub const NEUTRAL: Self = Self(0);

    const LAST_OF_TEAMS: Self = Self::of_team(u8::MAX, Stance::Holding);

    /// A class of your own, numbered from 1; 0 gives [`Self::NEUTRAL`]. Keep the numbers low, as a
    /// table grows with the square of the greatest that has a rule.
    pub const fn new(number: u8) -> Self {
        Self(-(number as i16))
    }

    /// The class of a team's units in a stance, for [`PushRules::for_teams`].
    pub const fn of_team(team: u8, stance: Stance) -> Self {
        Self(1 + team as i16 * STANCES.len() as i16 + stance as i16)
    }

    /// The team and stance that [`Self::of_team`] was given, if it made this class.
    pub const fn team(self) -> Option<(u8, Stance)> {
        if self.0 <= 0 {
            return None;
        }
        let index = self.0 as usize - 1;
        Some(((index / STANCES.len()) as u8, STANCES[index % STANCES.len()]))
    }

    /// The number that [`Self::new`] was given, unless this is a team's class.
    pub const fn number(self) -> Option<u8> {
        if self.0 <= 0 { Some(-self.0 as u8) } else { None }
    }

    /// The number in a snapshot, where the user's own classes follow the teams'.
    pub(crate) fn code(self) -> u16 {
        (if self.0 < 0 { Self::LAST_OF_TEAMS.0 - self.0 } else { self.0 }) as u16
    }

    pub(crate) fn from_code(code: u16) -> Option<Self> {
        match code.checked_sub(Self::LAST_OF_TEAMS.code() + 1) {
            None => Some(Self(code as i16)),
            Some(beyond) => u8::try_from(beyond + 1).ok().map(Self::new),
        }
    }
}

impl fmt::Debug for PushClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.team() {
            Some((team, stance)) => write!(f, "PushClass::of_team({team}, {stance:?})"),
            None if *self == Self::NEUTRAL => f.write_str("PushClass::NEUTRAL"),
            None => write!(f, "PushClass::new({})", -self.0),
        }
    }
}

/// The contiguous range of classes that a table has entries for. Unless it is empty, it includes
/// neutral.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ClassSpan {
    /// How many of them are user classes, from [`PushClass::new`]. They come first.
    user_count: u16,
    len: u16,
}

impl ClassSpan {
    /// A snapshot stores a span as one number: `user_count` times this, plus the count of the other
    /// classes.
    const USER_COUNT_FACTOR: u32 = 1024;

    pub fn classes(self) -> impl ExactSizeIterator<Item = PushClass> + Clone {
        (0..self.len).map(move |line| self.class_at(line))
    }

    pub fn code(self) -> u32 {
        u32::from(self.len - self.user_count) + Self::USER_COUNT_FACTOR * u32::from(self.user_count)
    }

    pub fn from_code(code: u32) -> Option<Self> {
        let user_count = u16::from(u8::try_from(code / Self::USER_COUNT_FACTOR).ok()?);
        let others = (code % Self::USER_COUNT_FACTOR) as u16;
        let allowed = u16::from(user_count > 0)..=PushClass::LAST_OF_TEAMS.code() + 1;
        allowed.contains(&others).then_some(Self { user_count, len: user_count + others })
    }

    fn class_at(self, line: u16) -> PushClass {
        PushClass(line as i16 - self.user_count as i16)
    }

    fn including(self, class: PushClass) -> Self {
        let user_count = (self.user_count as i16).max(-class.0);
        let others = ((self.len - self.user_count) as i16).max(class.0 + 1).max(1);
        Self { user_count: user_count as u16, len: (user_count + others) as u16 }
    }
}

/// What happens when a body of one class meets a body of another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Push {
    /// Each moves the other, according to their masses.
    #[default]
    ByMass,
    /// The first is moved, and the second feels nothing.
    Yield,
    /// The second is moved, and the first feels nothing, unless it presses on a second that cannot
    /// give way.
    Shove,
    /// Each is an obstacle to the other, and neither is moved by it. They slide along each other
    /// with no friction, bounce or torque.
    Block,
    /// They do not touch, and report nothing.
    PassThrough,
}

definition! {
    /// An entry of [`PushRules`]. A bare [`Push`] converts into one.
    #[derive(Copy)]
    pub struct PushRule {
        /// Who is moved.
        push: Push = Push::ByMass,
        /// With [`Push::ByMass`], the factor on the first body's mass: from 0.001 to 1,000, by
        /// default 1.
        weight: f32 = 1.0,
        /// How much of a head-on push is turned sideways, so that the bodies get past each other:
        /// from 0 (the default) to 1, which is 45°. It only steers, and adds no speed.
        slip: f32 = 0.0,
    }
}

impl From<Push> for PushRule {
    fn from(push: Push) -> Self {
        Self::default().push(push)
    }
}

impl PushRule {
    fn validate(self, [first, second]: [PushClass; 2]) -> Result<()> {
        check::range("weight", self.weight, 1e-3, 1e3)?;
        check::range("slip", self.slip, 0.0, 1.0)?;
        if first == second && self != self.reversed() {
            let allowed = "the same both ways, between a class and itself";
            return Err(Error::invalid("rule", format_args!("{self:?}"), allowed));
        }
        Ok(())
    }

    /// The same rule, as seen from the other body.
    fn reversed(self) -> Self {
        let push = match self.push {
            Push::Yield => Push::Shove,
            Push::Shove => Push::Yield,
            mutual => mutual,
        };
        Self { push, weight: 1.0 / self.weight, ..self }
    }

    /// The factor on each body's inverse mass in a contact. Zero means that the contact does not
    /// move it.
    pub(crate) fn scales(self) -> [f32; 2] {
        match self.push {
            Push::ByMass => [1.0 / self.weight, 1.0],
            Push::Yield => [1.0, 0.0],
            Push::Shove => [0.0, 1.0],
            Push::Block | Push::PassThrough => [0.0, 0.0],
        }
    }

    /// The rule in the form of [`PushRules::quads`].
    fn quad(self) -> Quad {
        let [first, second] = self.scales();
        Quad([first, second, self.slip, f32::from(self.push == Push::PassThrough)])
    }
}

/// A rule for each pair of classes; by mass wherever none is set.
///
/// Rules hold between dynamic bodies. Static and kinematic ones stop everything, in any class.
#[derive(Debug, Default)]
pub struct PushRules {
    /// The classes with entries of their own. The table has one more entry on each axis, which all
    /// other classes share.
    span: ClassSpan,
    rules: Vec<PushRule>,
    /// `rules`, packed for the solver.
    quads: Vec<Quad>,
    any_pass_through: bool,
}

fieldwise_clone!(PushRules: span, rules, quads, any_pass_through);

/// Tables are equal if they give the same rule for every pair of classes.
impl PartialEq for PushRules {
    fn eq(&self, other: &Self) -> bool {
        [self.span, other.span].into_iter().all(|span| {
            span.classes().all(|a| span.classes().all(|b| self.get(a, b) == other.get(a, b)))
        })
    }
}

impl PushRules {
    /// Rules in the manner of StarCraft 2, for the teams `0..teams` of [`PushClass::of_team`].
    /// The units of any other team push by mass, whatever their stance.
    ///
    /// | Meeting | Result |
    /// |---|---|
    /// | A mover and an idle ally | The idle unit steps aside |
    /// | Two moving allies | They push by mass, and slip past each other |
    /// | Two idle allies | They push by mass |
    /// | Enemies, in any stance | They block each other |
    /// | A holding unit and an ally that is not | Only the ally is moved |
    /// | Two holding allies | They push by mass, so they come apart if they overlap |
    /// | Any unit and a neutral body, such as a box | They push by mass |
    pub fn for_teams(teams: u8) -> Self {
        use Stance::{Holding, Idle, Moving};
        let units = || (0..teams).rev().flat_map(|team| STANCES.map(|stance| (team, stance)));
        let mut table = Self::default();
        for ((team_a, a), (team_b, b)) in units().flat_map(|a| units().map(move |b| (a, b))) {
            let allied = team_a == team_b;
            let push = match (a, b) {
                _ if !allied => Push::Block,
                (Holding, Holding) => Push::ByMass,
                (_, Holding) => Push::Yield,
                (Holding, _) => Push::Shove,
                (Idle, Moving) => Push::Yield,
                (Moving, Idle) => Push::Shove,
                _ => Push::ByMass,
            };
            let slip = if allied && (a == Moving || b == Moving) { 0.5 } else { 0.0 };
            let classes = [PushClass::of_team(team_a, a), PushClass::of_team(team_b, b)];
            table.insert(classes, PushRule::from(push).slip(slip));
        }
        table
    }

    /// Sets the rule for `first` meeting `second`, and with it the reverse.
    ///
    /// # Errors
    /// The weight or slip is out of range, or the classes are the same and the rule favours one.
    pub fn set(
        &mut self,
        first: PushClass,
        second: PushClass,
        rule: impl Into<PushRule>,
    ) -> Result<()> {
        let rule = rule.into();
        rule.validate([first, second])?;
        self.insert([first, second], rule);
        self.any_pass_through = self.rules.iter().any(|rule| rule.push == Push::PassThrough);
        Ok(())
    }

    /// The rule for `first` meeting `second`.
    #[inline]
    pub fn get(&self, first: PushClass, second: PushClass) -> PushRule {
        self.rules.get(self.index(first, second) as usize).copied().unwrap_or_default()
    }

    pub(crate) fn span(&self) -> ClassSpan {
        self.span
    }

    /// Rebuilds a table from `rules`, a square matrix over the classes of `span`, ordered by first
    /// class and then by second.
    pub(crate) fn from_table(span: ClassSpan, rules: &[PushRule]) -> Result<Self> {
        let mut table = Self::default();
        table.widen(span);
        let classes = usize::from(span.len);
        for (a, b) in (0..classes).flat_map(|a| (0..=a).map(move |b| (a, b))) {
            // Reversing a rule inverts its weight, which rounds. So find which of the two the user
            // set, and derive the other from it.
            let (rule, mirror) = (rules[a * classes + b], rules[b * classes + a]);
            let [a, b] = [a, b].map(|line| span.class_at(line as u16));
            let is_original = rule.reversed() == mirror && rule.validate([a, b]).is_ok();
            let (pair, rule, mirror) =
                if is_original { ([a, b], rule, mirror) } else { ([b, a], mirror, rule) };
            rule.validate(pair)?;
            if rule.reversed() != mirror {
                let allowed = format_args!("the reverse of {rule:?}");
                return Err(Error::invalid("rule", format_args!("{mirror:?}"), allowed));
            }
            table.insert(pair, rule);
        }
        table.any_pass_through = rules.iter().any(|rule| rule.push == Push::PassThrough);
        Ok(table)
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.span.len == 0
    }

    #[inline]
    pub(crate) fn any_pass_through(&self) -> bool {
        self.any_pass_through
    }

    /// Per pair of classes, the factor on each body's inverse mass, the slip, and 1 for passing
    /// through. Both factors are zero for [`Push::Block`].
    #[inline]
    pub(crate) fn quads(&self) -> &[Quad] {
        const BY_MASS: &[Quad] = &[Quad([1.0, 1.0, 0.0, 0.0])];
        if self.is_empty() { BY_MASS } else { &self.quads }
    }

    #[inline]
    pub(crate) fn index(&self, first: PushClass, second: PushClass) -> u32 {
        self.class_index(first) * self.stride() + self.class_index(second)
    }

    /// A class's index on either axis of the table.
    #[inline]
    pub(crate) fn class_index(&self, class: PushClass) -> u32 {
        // A class below the span wraps to a large number, and so shares the last index with the
        // classes above the span.
        (class.0 as u16).wrapping_add(self.span.user_count).min(self.span.len).into()
    }

    #[inline]
    pub(crate) fn stride(&self) -> u32 {
        u32::from(self.span.len) + 1
    }

    fn widen(&mut self, span: ClassSpan) {
        if span != self.span {
            let lines = || (0..=span.len).map(|line| span.class_at(line));
            let pairs = lines().flat_map(|a| lines().map(move |b| (a, b)));
            self.rules = pairs.map(|(a, b)| self.get(a, b)).collect();
            self.quads = self.rules.iter().map(|rule| rule.quad()).collect();
            self.span = span;
        }
    }

    fn insert(&mut self, [first, second]: [PushClass; 2], rule: PushRule) {
        self.widen(self.span.including(first).including(second));
        for (index, rule) in
            [(self.index(second, first), rule.reversed()), (self.index(first, second), rule)]
        {
            self.rules[index as usize] = rule;
            self.quads[index as usize] = rule.quad();
        }
    }
}
