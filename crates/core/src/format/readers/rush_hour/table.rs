//! CSV with a car a row, under the header `car,orientation,col,row,length`. Cells count from 1, and the red car is `X`.

use csv::{ReaderBuilder, StringRecord, Trim};

use super::cars::{self, Car};
use super::red::{is_in_line, usual_exit};
use super::rows::CARD;
use crate::builder::check_size;
use crate::format::Reading;
use crate::format::grid::{is_separator, rectangle};
use crate::format::token::{Fault, Token};
use crate::{Axis, BuildError, Cell, Direction, MAX_PIECES, Puzzle};

const COLUMNS: [&str; 5] = ["car", "orientation", "col", "row", "length"];

fn is_header(line: &Token) -> bool {
    let names = || line.split(|mark| is_separator(mark) || mark == '"');
    COLUMNS[..2].iter().all(|column| names().any(|name| name.text.eq_ignore_ascii_case(column)))
}

pub(super) fn looks_like(text: Token) -> bool {
    text.lines().any(|line| is_header(&line))
}

pub(super) fn read(text: Token, red: Option<&str>) -> Result<Reading, Fault> {
    let mut headers = text.lines().filter(is_header);
    let header = headers.next().unwrap_or(text);
    if let Some(second) = headers.next() {
        return Err(second.malformed("a second table starts here; put `---` above it"));
    }
    let delimiter =
        b",;\t".iter().copied().find(|byte| header.text.as_bytes().contains(byte)).unwrap_or(b' ');
    let record = |line: Token| {
        let mut builder = ReaderBuilder::new();
        builder.has_headers(false).delimiter(delimiter).trim(Trim::All);
        let record = builder.from_reader(line.text.as_bytes()).into_records().next().transpose();
        let record = record.map_err(|error| line.malformed(error.to_string()))?.unwrap_or_default();
        // After a space, the library takes quotes for part of the field.
        Ok::<StringRecord, Fault>(record.iter().map(|field| field.trim_matches('"')).collect())
    };
    let names = record(header)?;
    let mut columns = [0; COLUMNS.len()];
    for (column, wanted) in columns.iter_mut().zip(COLUMNS) {
        let found = names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
        *column = found.ok_or_else(|| header.malformed(format!("the table has no column `{wanted}`")))?;
    }
    let is_car = |line: &Token| {
        !line.text.starts_with('#') && !line.text.chars().all(|mark| is_separator(mark) || mark == '"')
    };
    let lines = text.after_line(header).lines().filter(is_car).take(MAX_PIECES + 1);
    let records = lines.map(|line| Ok((line, record(line)?))).collect::<Result<Vec<_>, _>>()?;
    let cars =
        records.iter().map(|(line, record)| car(*line, record, columns)).collect::<Result<Vec<_>, _>>()?;

    let is_in_lower_case =
        cars.iter().all(|car| car.label.text != "X") && cars.iter().any(|car| car.label.text == "x");
    let red = cars::named(&cars, red.unwrap_or(if is_in_lower_case { "x" } else { "X" }), header)?;
    let stated = text.before(header).sizes().find(|(_, width, height)| width == height);
    let side = stated.map(|(_, side, _)| side).or_else(|| guess_side(&cars, red)).ok_or_else(|| {
        header.malformed("the cars do not show the board's size; put it above the table, as in `# 6x6`")
    })?;
    check_size(side, side).map_err(|error| header.fault(error))?;
    if let Some(car) = cars.iter().find(|car| car.cells.iter().any(|cell| cell.row.max(cell.col) >= side)) {
        return Err(car.label.malformed(format!("this car is outside a board of size {side}x{side}")));
    }
    let builder = cars.iter().fold(Puzzle::builder(side, side), |builder, car| {
        builder.piece_on(car.label.text, car.cells.clone())
    });
    let puzzle = cars::with_rules(builder, (side, side), &cars, (red, Direction::Right))?.build().map_err(
        |error| {
            let culprit = match &error {
                BuildError::Overlap { second: label, .. }
                | BuildError::DuplicateLabel(label)
                | BuildError::BadLabel { label, .. } => cars.iter().rfind(|car| car.label.text == label),
                _ => None,
            };
            culprit.map_or(header, |car| car.label).fault(error)
        },
    )?;
    let assumption =
        format!("The board was taken to be {side}x{side}; a size above the table would say otherwise");
    Ok(Reading::of(puzzle).noting_if(stated.is_none() && extent(&cars) != (side, side), &assumption, &[]))
}

/// The rows and the columns that the cars reach.
fn extent(cars: &[Car]) -> (usize, usize) {
    let cells = cars.iter().flat_map(|car| &car.cells);
    cells.fold((0, 0), |(rows, cols), cell| (rows.max(cell.row + 1), cols.max(cell.col + 1)))
}

/// The smallest square that holds the cars or, if that is smaller, the usual card. The red car's row must agree.
fn guess_side(cars: &[Car], red: &Car) -> Option<usize> {
    let (rows, cols) = extent(cars);
    let span = rows.max(cols);
    let fits = |side| is_in_line(red, &usual_exit(side));
    if span >= CARD {
        let is_below_exit = red.cells[0].row >= usual_exit(span).lanes.end;
        return (rows == cols || !is_below_exit).then_some(span);
    }
    match (fits(span), fits(CARD)) {
        (true, true) if rows == cols => None,
        (_, true) => Some(CARD),
        (true, false) => Some(span),
        (false, false) => None,
    }
}

fn car<'a>(line: Token, record: &'a StringRecord, columns: [usize; 5]) -> Result<Car<'a>, Fault> {
    let [label, orientation, col, row, length] =
        columns.map(|column| line.standing_for(record.get(column).unwrap_or_default()));
    let numbers =
        [col, row, length].map(|field| field.number::<u16>().filter(|&number| number > 0).map(usize::from));
    let [Some(col), Some(row), Some(length)] = numbers else {
        return Err(line.malformed("`col`, `row` and `length` should be whole numbers from 1 up"));
    };
    let (axis, height, width) = match &*orientation.text.to_lowercase() {
        "h" | "horizontal" => (Axis::Horizontal, 1, length),
        "v" | "vertical" => (Axis::Vertical, length, 1),
        _ => return Err(line.malformed("`orientation` should be `H` or `V`")),
    };
    let side = (row + height).max(col + width) - 1;
    check_size(side, side).map_err(|error| line.fault(error))?;
    Ok(Car { label, cells: rectangle(Cell::new(row - 1, col - 1), height, width), axis })
}
