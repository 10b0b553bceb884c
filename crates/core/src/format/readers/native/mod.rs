//! The native format: `key: value` lines, a start grid and any goal grids.

mod document;
mod write;

use std::collections::HashSet;

use self::document::Document;
pub use self::document::{has_misspelt_key, has_other_keys, has_own_keys, is_entry};
use crate::format::ParseErrorKind;
use crate::format::grid::{Grid, Mark};
use crate::format::title::without_title;
use crate::format::token::{Fault, Token};
use crate::{Axis, BuildError, Builder, Cell, MAX_GOALS, MAX_PIECES, Puzzle, Terrain};

pub(super) fn meaning(text: &str) -> Mark<'_> {
    Terrain::from_symbol(text).map_or(Mark::Piece(text), Mark::Terrain)
}

pub(super) fn read(text: Token, floor: Option<&str>) -> Result<Puzzle, Fault> {
    let document = Document::scan(text)?;
    let start =
        document.entry("start").ok_or_else(|| text.first_line().fault(ParseErrorKind::MissingStart))?;
    let board =
        Board { document: &document, start: grid(start, floor)?, goals: goal_grids(&document, floor)? };
    board.describe()?.build().map_err(|error| board.blame(&error).unwrap_or(board.start.place).fault(error))
}

/// Under our own keys a floor is never guessed, since any other symbol may be a label.
fn grid<'a>(entry: &document::Entry<'a>, floor: Option<&str>) -> Result<Grid<'a>, Fault> {
    let grid = Grid::new(entry.place, &entry.rows)?;
    Ok(if floor.is_some() { grid.with_any_floor(floor) } else { grid })
}

/// Gives `puzzle` the goals of a second text: a bare grid, or grids under `goal:`.
pub(super) fn read_goals(puzzle: &Puzzle, text: Token, floor: Option<&str>) -> Result<Puzzle, Fault> {
    let has_keys = text.lines().any(|line| is_entry(line.text));
    let grids = if has_keys {
        goal_grids(&Document::scan(text)?, floor)?
    } else {
        vec![Grid::unwrapped(without_title(text).1)?.with_any_floor(floor)]
    };
    if grids.is_empty() {
        return Err(text.first_line().fault(ParseErrorKind::EmptyGoal));
    }
    let builder = add_goals(puzzle.to_builder().without_objective(), (puzzle.rows, puzzle.cols), &grids)?;
    builder.build().map_err(|error| text.first_line().fault(error))
}

fn goal_grids<'a>(document: &Document<'a>, floor: Option<&str>) -> Result<Vec<Grid<'a>>, Fault> {
    let goals = || document.entries().filter(|entry| entry.key == "goal");
    match goals().nth(MAX_GOALS) {
        Some(entry) => Err(entry.place.fault(BuildError::GoalCount)),
        None => goals().map(|entry| grid(entry, floor)).collect(),
    }
}

fn add_goals(builder: Builder, start: (usize, usize), goals: &[Grid]) -> Result<Builder, Fault> {
    goals.iter().try_fold(builder, |builder, goal| {
        let pieces = goal.pieces(meaning);
        if goal.size() != start {
            Err(goal.place.fault(ParseErrorKind::GoalSize { start, goal: goal.size() }))
        } else if pieces.is_empty() {
            Err(goal.place.fault(ParseErrorKind::EmptyGoal))
        } else {
            Ok(pieces.into_iter().fold(builder.or(), |it, (label, cells)| it.goal_on(label, cells)))
        }
    })
}

struct Board<'a> {
    document: &'a Document<'a>,
    start: Grid<'a>,
    goals: Vec<Grid<'a>>,
}

impl<'a> Board<'a> {
    fn describe(&self) -> Result<Builder, Fault> {
        let builder = add_goals(self.start.builder(self.meaning()), self.start.size(), &self.goals)?;
        self.document.entries().try_fold(builder, |builder, entry| self.apply(builder, entry))
    }

    /// What the cells of the start are, before the doors are put in.
    fn meaning(&self) -> impl Fn(&'a str) -> Mark<'a> {
        let doors = self.document.entries().filter(|entry| entry.key == "door");
        let marks: HashSet<_> = doors.filter_map(|entry| Some(entry.labels().next()?.text)).collect();
        move |text| if marks.contains(text) { Mark::Terrain(Terrain::Wall) } else { meaning(text) }
    }

    fn apply(&self, builder: Builder, entry: &document::Entry<'_>) -> Result<Builder, Fault> {
        let value = entry.value.text;
        let mut labels = entry.labels().map(|label| label.text);
        Ok(match entry.key {
            "name" => builder.name(value),
            "source" => builder.source(value),
            "metric" => builder.metric(entry.parse("`steps`, `slides` or `moves`")?),
            "max-slide" => builder.max_slide(entry.parse("a whole number from 1 up")?),
            "hero" if entry.value.words().count() == 1 => builder.hero(value),
            "hero" => return Err(entry.expected("one label")),
            "door" => {
                let mark =
                    labels.next().ok_or_else(|| entry.expected("a mark and then labels, as in `1 a b`"))?;
                builder.door(mark, self.start.marked(mark), labels)
            }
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
        let mut goals = self.goals.iter();
        let last_mention = |keys: &[&str], label: &str| {
            let entries = self.document.entries().filter(|entry| keys.contains(&entry.key));
            entries.flat_map(document::Entry::labels).filter(|word| word.text == label).last()
        };
        match error {
            BuildError::PieceCount(_) => {
                self.start.find(self.start.pieces(self.meaning()).get(MAX_PIECES)?.0)
            }
            BuildError::UnprintableText { field } => Some(self.document.entry(field)?.value),
            BuildError::BadLabel { label, .. } => last_mention(&["door"], label).or(self.start.find(label)),
            BuildError::DoorNotDrawn(mark) => last_mention(&["door"], mark),
            BuildError::DoorsAndObjective | BuildError::DoorsWithoutPieces => {
                Some(self.document.entry("door")?.place)
            }
            BuildError::StartOnTerrain { cell, .. } | BuildError::ExitWithoutHero(cell) => {
                self.start.at(*cell)
            }
            BuildError::UnknownPiece(label) => (goals.find_map(|goal| goal.find(label)))
                .or_else(|| last_mention(&["hero", "door", "horizontal", "vertical", "alike"], label)),
            BuildError::ConflictingLocks(label) => last_mention(&["horizontal", "vertical"], label),
            BuildError::GoalShape(label) => goals
                .filter(|goal| goal.shape(label) != self.start.shape(label))
                .find_map(|goal| goal.find(label)),
            BuildError::GoalOnWall { label, cell } => {
                goals.filter_map(|goal| goal.at(*cell)).find(|it| it.text == label)
            }
            BuildError::GoalAndExit => Some(goals.next()?.place),
            BuildError::HeroWithoutExit(label) => last_mention(&["hero"], label),
            BuildError::NotAlike { other: label, .. }
            | BuildError::AlikeTwice(label)
            | BuildError::AlikeHero(label) => last_mention(&["alike"], label),
            _ => None,
        }
    }
}
