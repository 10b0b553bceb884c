//! A level as data: the `level` in the results of `generate`, `show` and `hint`, alone or within its result.

use serde_json::{Map, Value};

use crate::format::ParseErrorKind;
use crate::format::json::Json;
use crate::format::token::Fault;
use crate::level::VERSION;
use crate::{Axis, Builder, Cell, Puzzle, Terrain};

const TERRAINS: [(&str, Terrain); 3] =
    [("walls", Terrain::Wall), ("gates", Terrain::Gate), ("exits", Terrain::Exit)];
const KEYS: [&str; 16] = [
    "version",
    "name",
    "source",
    "metric",
    "max_slide",
    "rows",
    "cols",
    "pieces",
    "walls",
    "gates",
    "exits",
    "doors",
    "goals",
    "hero",
    "match",
    "alike",
];

/// A result may have the level as data, as a board file, or both.
pub(super) fn read(value: Json) -> Result<Puzzle, Fault> {
    let keys = value.get::<Map<String, Value>>("an object")?;
    if keys.get("pieces").is_some_and(Value::is_array) {
        return read_level(value);
    }
    let [level, board] = value.fields(["level", "board"])?;
    let text = |board: Json| {
        Puzzle::parse(&board.get::<String>("a string")?)
            .map_err(|error| board.0.malformed(format!("in `board`, {error}")))
    };
    match (level.map(read_level).transpose()?, board.map(text).transpose()?) {
        (Some(level), Some(board)) if level != board => Err(value
            .0
            .malformed("`level` and `board` are different puzzles; remove the one that is out of date")),
        (level, board) => {
            level.or(board).ok_or_else(|| value.0.malformed("this has no `level` and no `board`"))
        }
    }
}

fn read_level(level: Json) -> Result<Puzzle, Fault> {
    let values = level.fields(KEYS)?;
    let given = || KEYS.into_iter().zip(values).filter_map(|(key, value)| Some((key, value?)));
    let number = |wanted: &str| {
        let value = given().find(|&(key, _)| key == wanted);
        value.map(|(_, value)| value.positive()).transpose()
    };
    if let Some(found) =
        number("version")?.map(|version| version.get() as u64).filter(|&found| found > VERSION)
    {
        return Err(level.0.fault(ParseErrorKind::NewerVersion { found, known: VERSION }));
    }
    let (Some(rows), Some(cols)) = (number("rows")?, number("cols")?) else {
        return Err(level.0.malformed("a level needs `rows` and `cols`"));
    };
    let mut builder = Puzzle::builder(rows.get(), cols.get());
    for (key, value) in given().filter(|(_, value)| value.0.text != "null") {
        builder = apply(builder, key, value)?;
    }
    builder.build().map_err(|error| level.0.fault(error))
}

fn apply(builder: Builder, key: &str, value: Json) -> Result<Builder, Fault> {
    let text = || value.get::<String>("a string");
    let items = || value.items("a list").map(Vec::into_iter);
    if let Some(&(_, terrain)) = TERRAINS.iter().find(|(name, _)| *name == key) {
        return Ok(cells(value)?.into_iter().fold(builder, |builder, cell| builder.terrain(cell, terrain)));
    }
    Ok(match key {
        "name" => builder.name(text()?),
        "source" => builder.source(text()?),
        "hero" => builder.hero(text()?),
        "metric" => builder.metric(text()?.parse().map_err(|error| value.0.malformed(format!("{error}")))?),
        "max_slide" => builder.max_slide(value.positive()?),
        "match" => match &*text()? {
            "label" => builder,
            "shape" => builder.match_shape(),
            _ => return Err(value.0.malformed("this should be \"label\" or \"shape\"")),
        },
        "alike" => {
            value.get::<Vec<Vec<String>>>("lists of labels")?.into_iter().fold(builder, Builder::alike)
        }
        "pieces" => items()?.try_fold(builder, add_piece)?,
        "doors" => items()?.try_fold(builder, add_door)?,
        "goals" => items()?.try_fold(builder, add_goal)?,
        _ => builder,
    })
}

fn add_piece(builder: Builder, piece: Json) -> Result<Builder, Fault> {
    let (label, cells) = labelled(piece)?;
    let [axis] = piece.fields(["axis"])?;
    let named = |axis: Json| {
        let name = axis.get::<Option<String>>("a string")?.unwrap_or_else(|| Axis::Free.to_string());
        let known =
            [Axis::Free, Axis::Horizontal, Axis::Vertical].into_iter().find(|it| it.to_string() == name);
        known.ok_or_else(|| axis.0.malformed("this should be \"horizontal\" or \"vertical\""))
    };
    Ok(builder.piece_on(&label, cells).lock(label, axis.map_or(Ok(Axis::Free), named)?))
}

fn add_door(builder: Builder, door: Json) -> Result<Builder, Fault> {
    let [Some(mark), Some(own), Some(pieces)] = door.fields(["mark", "cells", "pieces"])? else {
        return Err(door.0.malformed("a door needs a `mark`, `cells` and `pieces`"));
    };
    Ok(builder.door(
        mark.get::<String>("a string")?,
        cells(own)?,
        pieces.get::<Vec<String>>("a list of labels")?,
    ))
}

fn add_goal(builder: Builder, goal: Json) -> Result<Builder, Fault> {
    let targets = goal.items("a list of pieces")?;
    if targets.is_empty() {
        return Err(goal.0.fault(ParseErrorKind::EmptyGoal));
    }
    targets.into_iter().try_fold(builder.or(), |builder, target| {
        let (label, cells) = labelled(target)?;
        Ok(builder.goal_on(label, cells))
    })
}

fn labelled(piece: Json) -> Result<(String, Vec<Cell>), Fault> {
    let [Some(label), Some(own)] = piece.fields(["label", "cells"])? else {
        return Err(piece.0.malformed("a piece needs a `label` and `cells`"));
    };
    Ok((label.get("a string")?, cells(own)?))
}

fn cells(list: Json) -> Result<Vec<Cell>, Fault> {
    let cell = |item: Json| item.pair().map(|(row, col)| Cell::new(row, col));
    list.items("a list of cells")?.into_iter().map(cell).collect()
}
