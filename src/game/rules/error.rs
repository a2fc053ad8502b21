//! The errors that a program can get from the library.

use crate::map::{BrokenMap, Code, Problem};

/// Why something that a program asked for was not done. Both `Display` and `Debug` print a sentence for the programmer.
#[derive(Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no kind, material, sector, trigger or sound of some name. The text suggests a similar one.
    #[error("{0}")]
    UnknownName(String),
    /// The thing that a handle stood for is gone.
    #[error("this thing is gone, or belongs to an earlier start of the map")]
    StaleHandle,
    /// A position is outside the level.
    #[error(transparent)]
    Place(#[from] PlaceError),
    /// The doors, lifts or sectors that were to move are still moving. Trying again later may work.
    #[error("what this would move is still moving")]
    Busy,
    /// A trigger did not fire: its `once` is used up, its `if` does not hold, the player lacks its key, or it had no effect.
    #[error("{0}")]
    Refused(String),
    /// An argument or a file is not valid.
    #[error("{0}")]
    Invalid(String),
    /// A map has errors.
    #[error(transparent)]
    BrokenMap(#[from] BrokenMap),
    /// The window could not be opened, or was lost.
    #[error("{0}")]
    Window(String),
}

/// `unwrap` and a failed `main` show errors through `Debug`.
impl std::fmt::Debug for Error {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        std::fmt::Display::fmt(self, out)
    }
}

impl Error {
    pub(crate) fn of(problem: impl std::borrow::Borrow<Problem>) -> Self {
        let problem = problem.borrow();
        let text = format!("{}; {}", problem.message(), problem.help());
        if problem.code == Code::UnknownName { Self::UnknownName(text) } else { Self::Invalid(text) }
    }
}

/// Why the player cannot be put somewhere.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PlaceError {
    /// The pose's `sector` is not in the map.
    #[error("there is no sector {id:?}")]
    #[non_exhaustive]
    UnknownSector {
        /// The id that the pose gave.
        id: String,
    },
    /// The requested position is in no sector, or not in the sector that the pose named.
    #[error("[{}, {}] is outside {}", at[0], at[1], sector.as_ref().map_or("every sector".into(), |id| format!("{id:?}")))]
    #[non_exhaustive]
    Outside {
        /// The x and y of the requested position.
        at: [f64; 2],
        /// The sector that the pose named, if any.
        sector: Option<String>,
    },
}
