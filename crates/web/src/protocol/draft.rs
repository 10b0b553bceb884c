//! A board as the editor holds it, which need not obey the rules, and its faults in a player's words.

use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use slidebox_core::{Axis, BuildError, Cell, MAX_CELLS, MAX_GOALS, MAX_PIECES, Puzzle, Terrain};

use slidebox_draw::doors;

use super::request::parse;

const TERRAINS: [Terrain; 3] = [Terrain::Wall, Terrain::Gate, Terrain::Exit];
const AXES: [Axis; 3] = [Axis::Free, Axis::Horizontal, Axis::Vertical];

/// The terrain of a door is called this, and then its mark.
const DOOR: &str = "door ";

/// A row and a column.
type Place = (u16, u16);

#[derive(Serialize, Deserialize)]
pub struct Draft {
    name: String,
    source: String,
    metric: String,
    max_slide: Option<NonZeroUsize>,
    rows: usize,
    cols: usize,
    /// All but the floor.
    terrain: Vec<(Place, String)>,
    pieces: Vec<Piece>,
    /// How many goals there are to choose from.
    goals: usize,
    hero: Option<String>,
    match_shape: bool,
    alike: Vec<Vec<String>>,
    /// The marks that doors may be drawn with, each with its colour.
    #[serde(skip_deserializing)]
    marks: Vec<(String, &'static str)>,
}

#[derive(Serialize, Deserialize)]
struct Piece {
    label: String,
    cells: Vec<Place>,
    axis: String,
    /// For each goal that has the piece, the rows and columns that it must travel.
    goals: Vec<Option<(i16, i16)>>,
    /// The marks of its doors.
    #[serde(default)]
    doors: Vec<String>,
}

/// The text of the board, or else its fault and the cells where that lies.
pub fn build(body: &[u8]) -> Result<Value, String> {
    Ok(match parse::<Draft>(body)?.build() {
        Ok(puzzle) => json!({"text": puzzle.to_string(), "solvable": puzzle.objective().is_some()}),
        Err((fault, cells)) => json!({"fault": fault, "cells": cells}),
    })
}

impl Draft {
    pub fn of(puzzle: &Puzzle) -> Self {
        let pieces = puzzle.pieces().iter().enumerate().map(|(index, piece)| {
            let from = piece.anchor();
            let goals = puzzle.goals().iter().map(|targets| {
                let to = targets.iter().find(|target| target.piece == index)?.anchor;
                Some((to.row as i16 - from.row as i16, to.col as i16 - from.col as i16))
            });
            let cells = piece.cells().iter().copied().map(place).collect();
            Piece {
                label: piece.label().to_owned(),
                cells,
                axis: piece.axis().to_string(),
                goals: goals.collect(),
                doors: doors::of(puzzle, index).map(|door| door.mark.clone()).collect(),
            }
        });
        let terrain = puzzle.cells().filter(|&cell| puzzle.terrain(cell) != Terrain::Floor);
        let name = |cell| match doors::at(puzzle, cell) {
            Some(door) => [DOOR, &door.mark].concat(),
            None => puzzle.terrain(cell).to_string(),
        };
        let (match_shape, alike) = puzzle.likeness();
        Self {
            name: puzzle.name().unwrap_or_default().to_owned(),
            source: puzzle.source().unwrap_or_default().to_owned(),
            metric: puzzle.metric().to_string(),
            max_slide: puzzle.max_slide().and_then(NonZeroUsize::new),
            rows: puzzle.rows(),
            cols: puzzle.cols(),
            terrain: terrain.map(|cell| (place(cell), name(cell))).collect(),
            pieces: pieces.collect(),
            goals: puzzle.goals().len().max(1),
            hero: puzzle.hero().map(|hero| puzzle.pieces()[hero].label().to_owned()),
            match_shape,
            alike: alike.to_vec(),
            marks: doors::palette(puzzle).into_iter().map(|(mark, colour)| (mark, colour.css)).collect(),
        }
    }

    fn build(&self) -> Result<Puzzle, (String, Vec<Place>)> {
        let unknown = |kind: &str, name: &str| (format!("No {kind} is called “{name}”."), Vec::new());
        let mut builder = Puzzle::builder(self.rows, self.cols).name(&self.name).source(&self.source);
        builder = builder.metric(self.metric.parse().map_err(|_| unknown("metric", &self.metric))?);
        builder = self.max_slide.into_iter().fold(builder, slidebox_core::Builder::max_slide);
        builder = self.hero.iter().fold(builder, slidebox_core::Builder::hero);
        builder = self.alike.iter().fold(builder, slidebox_core::Builder::alike);
        builder = if self.match_shape { builder.match_shape() } else { builder };
        for (at, name) in &self.terrain {
            if let Some(mark) = name.strip_prefix(DOOR) {
                builder = builder.door(mark, [cell(*at)], None::<String>);
                continue;
            }
            let terrain = TERRAINS.into_iter().find(|terrain| terrain.to_string() == *name);
            builder = builder.terrain(cell(*at), terrain.ok_or_else(|| unknown("terrain", name))?);
        }
        for Piece { label, cells, axis, doors, .. } in &self.pieces {
            builder = doors.iter().fold(builder, |builder, mark| builder.door(mark, [], [label]));
            let axis = AXES
                .into_iter()
                .find(|known| known.to_string() == *axis)
                .ok_or_else(|| unknown("axis", axis))?;
            builder = builder.piece_on(label, cells.iter().copied().map(cell)).lock(label, axis);
        }
        for goal in 0..self.goals.min(MAX_GOALS + 1) {
            builder = builder.or();
            for Piece { label, cells, goals, .. } in &self.pieces {
                let Some(&Some((down, across))) = goals.get(goal) else { continue };
                let moved = |&(row, col): &Place| {
                    Some(cell((row.checked_add_signed(down)?, col.checked_add_signed(across)?)))
                };
                let inside = cells
                    .iter()
                    .filter_map(moved)
                    .filter(|cell| cell.row < self.rows && cell.col < self.cols);
                let inside: Vec<_> = inside.collect();
                if inside.len() < cells.len() {
                    let fault = format!(
                        "The goal of piece {label} sticks out of the board. Undo, or drag it again with Goal."
                    );
                    return Err((
                        fault,
                        inside.into_iter().map(place).chain(cells.iter().copied()).collect(),
                    ));
                }
                builder = builder.goal_on(label, inside);
            }
        }
        builder.build().map_err(|error| self.explain(&error))
    }

    fn explain(&self, error: &BuildError) -> (String, Vec<Place>) {
        let cells_of = |labels: &[&String]| {
            let pieces = self.pieces.iter().filter(|piece| labels.contains(&&piece.label));
            pieces.flat_map(|piece| piece.cells.clone()).collect()
        };
        let exits = || self.terrain.iter().filter(|(_, name)| name == "exit").map(|&(at, _)| at).collect();
        let (fault, cells) = match error {
            BuildError::Size { .. } => (format!("A board can have at most {MAX_CELLS} cells."), Vec::new()),
            BuildError::PieceCount(0) => ("Draw at least one piece.".to_owned(), Vec::new()),
            BuildError::PieceCount(_) => {
                (format!("A board can have at most {MAX_PIECES} pieces."), Vec::new())
            }
            BuildError::BadLabel { label, .. }
            | BuildError::DuplicateLabel(label)
            | BuildError::MarkIsLabel(label)
            | BuildError::AlikeTwice(label)
            | BuildError::AlikeHero(label) => (format!("{error}."), cells_of(&[label])),
            BuildError::StartOnTerrain { label, terrain: Terrain::Gate, cell } => (
                format!("Piece {label} is on a gate, where only a piece with a goal may go."),
                vec![place(*cell)],
            ),
            BuildError::StartOnTerrain { label, terrain, cell } => {
                (format!("Piece {label} is on the {terrain}. Move it off."), vec![place(*cell)])
            }
            BuildError::GoalOnWall { label, cell } => {
                (format!("The goal of piece {label} is on a wall."), vec![place(*cell)])
            }
            BuildError::GoalOverlap { first, second, cell } => {
                (format!("Pieces {first} and {second} cannot both end on this cell."), vec![place(*cell)])
            }
            BuildError::GoalAndExit => {
                ("A board has a goal or an exit, and this has both. Take one away.".to_owned(), exits())
            }
            BuildError::ExitWithoutHero(_) => {
                ("Which piece must leave by the exit? Tap it with Hero.".to_owned(), exits())
            }
            BuildError::HeroWithoutExit(label) => {
                (format!("Piece {label} must leave, so draw an exit for it."), cells_of(&[label]))
            }
            BuildError::NotAlike { first, other } => (
                format!("Pieces {first} and {other} differ in shape, lock or doors, so they are not alike."),
                cells_of(&[first, other]),
            ),
            BuildError::DoorsAndObjective => {
                ("A board with doors has no goal, exit or hero. Take one kind away.".to_owned(), exits())
            }
            BuildError::DoorsWithoutPieces => {
                ("Which pieces must leave? Tap each with Door.".to_owned(), Vec::new())
            }
            BuildError::DoorNotDrawn(mark) => {
                let waiting = self.pieces.iter().filter(|piece| piece.doors.contains(mark));
                let cells = waiting.flat_map(|piece| piece.cells.clone()).collect();
                (format!("Draw door {mark} for these pieces to leave by."), cells)
            }
            _ => (format!("{error}."), Vec::new()),
        };
        (fault.replace('`', ""), cells)
    }
}

fn place(cell: Cell) -> Place {
    (cell.row as u16, cell.col as u16)
}

fn cell((row, col): Place) -> Cell {
    Cell::new(row.into(), col.into())
}
