//! Why a picture was not read.

use slidebox_core::Puzzle;

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("the picture is too large: it may have up to 40 million pixels and 64 MiB")]
    TooLarge,
    #[error("the picture cannot be decoded: {0}")]
    Damaged(String),
    #[error(
        "no board was found in the picture, which must be a screenshot of cars on a square grid of 5 to 8 cells, or of Klotski's five rows of four"
    )]
    NoBoard,
    /// Each of these has the likeliest board, for a person to correct.
    #[error("the picture's pieces can be read in more than one way")]
    Ambiguous(Box<Puzzle>),
    #[error("no piece in the picture stands out as the one that must get out")]
    NoGoalPiece(Box<Puzzle>),
}

impl Refusal {
    /// The cause, and where to turn, for a front end that cannot show the picture.
    pub fn with_advice(&self) -> String {
        match self {
            Self::TooLarge | Self::Damaged(_) => self.to_string(),
            _ => format!(
                "{self}; open it on the page of `slidebox serve`, where you can mark the board and correct it"
            ),
        }
    }

    pub fn guess(&self) -> Option<&Puzzle> {
        match self {
            Self::Ambiguous(puzzle) | Self::NoGoalPiece(puzzle) => Some(puzzle),
            _ => None,
        }
    }
}
