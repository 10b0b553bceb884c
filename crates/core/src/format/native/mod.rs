//! The native format: `key: value` lines, a start grid and perhaps a goal grid.

mod document;
mod grid;
mod write;

use self::{document::Document, grid::Grid};
use super::{
    ParseErrorKind,
    token::{Fault, Token},
};
use crate::{Axis, BuildError, Builder, Cell, MAX_PIECES, Puzzle, Terrain};

pub(super) fn read(text: &str) -> Result<Puzzle, Fault> {
    let document = Document::scan(text)?;
    let start = Grid::new(document.entry("start").ok_or(Token::START.fault(ParseErrorKind::MissingStart))?)?;
    let goal = document.entry("goal").map(Grid::new).transpose()?;
    let board = Board { document: &document, start, goal };
    board.describe()?.build().map_err(|error| board.blame(&error).unwrap_or(board.start.key).fault(error))
}

struct Board<'a> {
    document: &'a Document<'a>,
    start: Grid<'a>,
    goal: Option<Grid<'a>>,
}

impl<'a> Board<'a> {
    fn describe(&self) -> Result<Builder, Fault> {
        let (rows, cols) = self.start.size();
        let mut builder = Puzzle::builder(rows, cols);
        builder = self.start.terrain().fold(builder, |it, (cell, terrain)| it.terrain(cell, terrain));
        builder =
            self.start.pieces().into_iter().fold(builder, |it, (label, cells)| it.piece_on(label, cells));
        if let Some(goal) = &self.goal {
            if goal.size() != (rows, cols) {
                return Err(goal
                    .key
                    .fault(ParseErrorKind::GoalSize { start: (rows, cols), goal: goal.size() }));
            }
            let pieces = goal.pieces();
            if pieces.is_empty() {
                return Err(goal.key.fault(ParseErrorKind::EmptyGoal));
            }
            builder = pieces.into_iter().fold(builder, |it, (label, cells)| it.goal_on(label, cells));
        }
        self.document.entries().try_fold(builder, |builder, entry| self.apply(builder, entry))
    }

    fn apply(&self, builder: Builder, entry: &document::Entry<'_>) -> Result<Builder, Fault> {
        let value = entry.value.text;
        let labels = value.split_whitespace();
        Ok(match entry.key.text {
            "name" => builder.name(value),
            "source" => builder.source(value),
            "metric" => builder.metric(entry.parse("`steps`, `slides` or `moves`")?),
            "max-slide" => builder.max_slide(entry.parse("a whole number from 1 up")?),
            "hero" if labels.clone().count() == 1 => builder.hero(value),
            "hero" => return Err(entry.expected("one label")),
            "horizontal" => labels.fold(builder, |it, label| it.lock(label, Axis::Horizontal)),
            "vertical" => labels.fold(builder, |it, label| it.lock(label, Axis::Vertical)),
            "alike" => builder.alike(labels),
            "match" => match value {
                "label" => builder,
                "shape" => builder.match_shape(),
                _ => return Err(entry.expected("`label` or `shape`")),
            },
            "covered-gates" => value.split_whitespace().try_fold(builder, |it, place| {
                let expected = || entry.expected("cells under pieces, each as `row,column` counted from 0");
                Ok(it.terrain(self.covered_cell(place).ok_or_else(expected)?, Terrain::Gate))
            })?,
            _ => builder,
        })
    }

    fn covered_cell(&self, place: &str) -> Option<Cell> {
        let (row, col) = place.split_once(',')?;
        let cell = Cell::new(row.parse().ok()?, col.parse().ok()?);
        Terrain::from_symbol(self.start.at(cell)?.text).is_none().then_some(cell)
    }

    /// The text that best explains a fault that the builder found.
    fn blame(&self, error: &BuildError) -> Option<Token<'a>> {
        let goal = self.goal.as_ref();
        let last_mention = |keys: &[&str], label: &str| {
            let entries = self.document.entries().filter(|entry| keys.contains(&entry.key.text));
            entries.flat_map(|entry| entry.value.words()).filter(|word| word.text == label).last()
        };
        match error {
            BuildError::PieceCount(_) => self.start.find(self.start.pieces().get(MAX_PIECES)?.0),
            BuildError::UnprintableText { field } => Some(self.document.entry(field)?.value),
            BuildError::BadLabel { label, .. } => self.start.find(label),
            BuildError::StartOnTerrain { cell, .. } | BuildError::ExitWithoutHero(cell) => {
                self.start.at(*cell)
            }
            BuildError::UnknownPiece(label) => (goal.and_then(|goal| goal.find(label)))
                .or_else(|| last_mention(&["hero", "horizontal", "vertical", "alike"], label)),
            BuildError::ConflictingLocks(label) => last_mention(&["horizontal", "vertical"], label),
            BuildError::GoalShape(label) => goal?.find(label),
            BuildError::GoalOnWall { cell, .. } => goal?.at(*cell),
            BuildError::GoalAndExit => Some(goal?.key),
            BuildError::HeroWithoutExit(label) => last_mention(&["hero"], label),
            BuildError::NotAlike { other: label, .. }
            | BuildError::AlikeTwice(label)
            | BuildError::AlikeHero(label) => last_mention(&["alike"], label),
            _ => None,
        }
    }
}
