//! Checking and measuring a list of moves.

use crate::{IllegalMove, Metric, Move, Position, Puzzle};

/// What came of a list of legal moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replay {
    steps: usize,
    slides: usize,
    moves: usize,
    solved: bool,
    position: Position,
}

impl Replay {
    /// The length in `metric`, however the moves were written: `a:L a:L` is one slide, and `a:LD` is two.
    pub fn length(&self, metric: Metric) -> usize {
        match metric {
            Metric::Steps => self.steps,
            Metric::Slides => self.slides,
            Metric::Moves => self.moves,
        }
    }

    /// Whether the last position is solved.
    pub fn is_solved(&self) -> bool {
        self.solved
    }

    /// The last position.
    pub fn position(&self) -> &Position {
        &self.position
    }
}

/// The first illegal move of a list.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {}, `{played}`, is illegal: {reason}", index + 1)]
#[non_exhaustive]
pub struct VerifyError {
    /// Its place in the list, from 0.
    pub index: usize,
    /// The move itself.
    pub played: Move,
    /// The rule that it breaks.
    pub reason: IllegalMove,
}

impl Puzzle {
    /// Plays `moves` from the start. Legal moves that fall short of the objective are not an error: see
    /// [`Replay::is_solved`].
    ///
    /// ```
    /// use slidebox_core::Puzzle;
    ///
    /// let puzzle = Puzzle::parse("1 2 3\n4 0 6\n7 5 8")?;
    /// assert!(puzzle.verify(&["5:U".parse()?, "8:L".parse()?])?.is_solved());
    /// assert_eq!(puzzle.verify(&["5:U".parse()?, "8:U".parse()?]).unwrap_err().index, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// At the first illegal move.
    pub fn verify(&self, moves: &[Move]) -> Result<Replay, VerifyError> {
        let mut position = self.start();
        for (index, played) in moves.iter().enumerate() {
            position.try_play(self, played).map_err(|reason| VerifyError {
                index,
                played: played.clone(),
                reason,
            })?;
        }
        let steps: Vec<_> =
            moves.iter().flat_map(|it| it.path.iter().map(|direction| (&it.piece, direction))).collect();
        let max_slide = self.max_slide().unwrap_or(usize::MAX);
        Ok(Replay {
            steps: steps.len(),
            slides: steps.chunk_by(|a, b| a == b).map(|line| line.len().div_ceil(max_slide)).sum(),
            moves: moves.chunk_by(|a, b| a.piece == b.piece).count(),
            solved: position.is_solved(self),
            position,
        })
    }
}
