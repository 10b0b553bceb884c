//! The native format: `key: value` lines, a start grid and perhaps a goal grid.

mod document;
mod write;

use self::document::Document;
pub use self::document::is_entry;
use crate::format::ParseErrorKind;
use crate::format::grid::{Grid, Mark};
use crate::format::title::without_title;
use crate::format::token::{Fault, Token};
use crate::{Axis, BuildError, Builder, Cell, MAX_PIECES, Puzzle, Terrain};

fn meaning(text: &str) -> Mark<'_> {
    Terrain::from_symbol(text).map_or(Mark::Piece(text), Mark::Terrain)
}

pub(super) fn read(text: Token) -> Result<Puzzle, Fault> {
    let document = Document::scan(text)?;
    let grid = |key| document.entry(key).map(|entry| Grid::new(entry.place, &entry.rows)).transpose();
    let start = grid("start")?.ok_or_else(|| text.first_line().fault(ParseErrorKind::MissingStart))?;
    let board = Board { document: &document, start, goal: grid("goal")? };
    board.describe()?.build().map_err(|error| board.blame(&error).unwrap_or(board.start.place).fault(error))
}

/// Reads only the rows of a start grid, perhaps under a title.
pub(super) fn read_bare(text: Token) -> Result<Puzzle, Fault> {
    let cut = |text: Token<'_>| {
        Grid::new(text.first_line(), &text.lines().collect::<Vec<_>>()).map(|grid| grid.size())
    };
    let (title, rest) = without_title(text);
    let is_set_off = rest.raw_lines().next().is_some_and(Token::is_blank);
    if let Some(title) = title.filter(|title| !is_set_off && !title.text.contains(':') && cut(text).is_ok()) {
        return Err(title.malformed(
            "this line could be a title or a row; put a blank line under a title, or `start:` above a row",
        ));
    }
    let grid = Grid::new(rest.first_line(), &rest.lines().collect::<Vec<_>>())?;
    if grid.find(".").or(grid.find("=")).is_none() {
        return Err(grid.place.malformed("this is no known format, and as a bare grid it has no floor; write floor as `.`, or name a `--format`"));
    }
    let puzzle = grid.build(grid.builder(meaning))?;
    super::entitle(puzzle, title)
}

struct Board<'a> {
    document: &'a Document<'a>,
    start: Grid<'a>,
    goal: Option<Grid<'a>>,
}

impl<'a> Board<'a> {
    fn describe(&self) -> Result<Builder, Fault> {
        let (rows, cols) = self.start.size();
        let mut builder = self.start.builder(meaning);
        if let Some(goal) = &self.goal {
            if goal.size() != (rows, cols) {
                return Err(goal
                    .place
                    .fault(ParseErrorKind::GoalSize { start: (rows, cols), goal: goal.size() }));
            }
            let pieces = goal.pieces(meaning);
            if pieces.is_empty() {
                return Err(goal.place.fault(ParseErrorKind::EmptyGoal));
            }
            builder = pieces.into_iter().fold(builder, |it, (label, cells)| it.goal_on(label, cells));
        }
        self.document.entries().try_fold(builder, |builder, entry| self.apply(builder, entry))
    }

    fn apply(&self, builder: Builder, entry: &document::Entry<'_>) -> Result<Builder, Fault> {
        let value = entry.value.text;
        let labels = entry.labels().map(|label| label.text);
        Ok(match entry.key {
            "name" => builder.name(value),
            "source" => builder.source(value),
            "metric" => builder.metric(entry.parse("`steps`, `slides` or `moves`")?),
            "max-slide" => builder.max_slide(entry.parse("a whole number from 1 up")?),
            "hero" if entry.value.words().count() == 1 => builder.hero(value),
            "hero" => return Err(entry.expected("one label")),
            "horizontal" => labels.fold(builder, |it, label| it.lock(label, Axis::Horizontal)),
            "vertical" => labels.fold(builder, |it, label| it.lock(label, Axis::Vertical)),
            "alike" => builder.alike(labels),
            "match" => match &*value.to_lowercase() {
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
            let entries = self.document.entries().filter(|entry| keys.contains(&entry.key));
            entries.flat_map(document::Entry::labels).filter(|word| word.text == label).last()
        };
        match error {
            BuildError::PieceCount(_) => self.start.find(self.start.pieces(meaning).get(MAX_PIECES)?.0),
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
            BuildError::GoalAndExit => Some(goal?.place),
            BuildError::HeroWithoutExit(label) => last_mention(&["hero"], label),
            BuildError::NotAlike { other: label, .. }
            | BuildError::AlikeTwice(label)
            | BuildError::AlikeHero(label) => last_mention(&["alike"], label),
            _ => None,
        }
    }
}
