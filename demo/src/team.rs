/// A side in the battle. As a number it indexes arrays that follow [`Team::ALL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Team {
    /// Starts in the west, on a symmetric map.
    Blue,
    /// Starts in the east, on a symmetric map.
    Red,
}

impl Team {
    /// Both teams.
    pub const ALL: [Self; 2] = [Self::Blue, Self::Red];

    /// The other team.
    pub fn enemy(self) -> Self {
        Self::ALL[1 - self as usize]
    }

    /// The sign of x on this team's side of the battlefield, relative to the centre.
    pub(crate) fn side(self) -> f32 {
        match self {
            Self::Blue => -1.0,
            Self::Red => 1.0,
        }
    }
}
