//! Takes the frame off a drawing, and finds its exit.
//!
//! ```text
//! +------+
//! |  B CC|     ..B.CC     Inside a frame a space is floor, unless the floor is drawn.
//! |XXB         XXB...>    The exit is a gap or an arrow, which needs no frame.
//! +------+
//! ```
//!
//! Every line and column keeps its place, so that an error still points at what was typed.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::format::grid::Grid;
use crate::format::title::without_title;
use crate::format::token::{Token, has_content, trim};
use crate::{Direction, MAX_CELLS};

const BARS: [char; 3] = ['|', '│', '║'];
/// What the top and the bottom of a frame, and any rules between its rows, are drawn with.
const RULES: &str = "+-=_─═┌┐└┘┬┴├┤┼╔╗╚╝╦╩╠╣╬";
const GAPS: [char; 3] = [' ', 'v', '^'];
const ARROWS: [&str; 10] = [">", "<", "→", "←", "->", "<-", "=>", "<=", "-->", "<--"];

#[derive(Clone)]
pub struct Exit {
    pub direction: Direction,
    /// The rows, or for an exit above or below the columns, that lead to it.
    pub lanes: Range<usize>,
}

pub(super) struct Unframed {
    pub text: String,
    pub exit: Option<Exit>,
}

/// `None` if the text has neither a frame nor an arrow.
pub(super) fn take_off(text: &str) -> Option<Unframed> {
    if text.lines().nth(4 * MAX_CELLS).is_some() || text.lines().any(|line| line.len() > 16 * MAX_CELLS) {
        return None;
    }
    Frame::find(text).and_then(Frame::take_off).or_else(|| without_arrow(text))
}

type Line = Vec<char>;

struct Frame {
    lines: Vec<Line>,
    /// Which lines are rows of the board, and which are rules.
    rows: Vec<usize>,
    rules: Vec<usize>,
    /// The columns of the bars in a row that has them all.
    bars: Vec<usize>,
}

impl Frame {
    fn find(text: &str) -> Option<Self> {
        let plain = |mark: char| if mark.is_whitespace() { ' ' } else { mark };
        let lines: Vec<Line> = text.lines().map(|line| line.chars().map(plain).collect()).collect();
        let drawn = text.lines().enumerate().filter(|(_, line)| has_content(trim(line)));
        let (mut rules, mut rows): (Vec<_>, Vec<_>) =
            drawn.map(|(index, _)| index).partition(|&index| could_be_rule(&lines[index]));
        rows.retain(|&index| !bars(&lines[index]).is_empty());
        // Between bars, `-` and `_` may be the floor of an empty row.
        let is_floor =
            |mark: &char| RULES.contains(*mark) && rows.iter().any(|&row| lines[row].contains(mark));
        let is_row = |&index: &usize| starts_with_bar(&lines[index]) && lines[index].iter().any(is_floor);
        let empty_rows: Vec<_> = rules.extract_if(.., |index| is_row(index)).collect();
        rows.extend(empty_rows);
        rows.sort_unstable();

        let most = rows.iter().rev().map(|&row| bars(&lines[row])).max_by_key(Vec::len)?;
        let is_closed =
            |row: &&usize| starts_with_bar(&lines[**row]) && bars(&lines[**row]).len() == most.len();
        let closed = rows.iter().filter(is_closed).count();
        (most.len() > 1 && rows.len() > 1 && 2 * closed >= rows.len()).then_some(Self {
            lines,
            rows,
            rules,
            bars: most,
        })
    }

    fn take_off(mut self) -> Option<Unframed> {
        let mut exits = Vec::new();
        let mut is_aligned = true;
        for (lane, &row) in self.rows.iter().enumerate() {
            let line = &mut self.lines[row];
            let edges = edges(line, &self.bars)?;
            is_aligned &= edges == self.bars;
            for direction in clear_sides(line, &edges)? {
                add_exit(&mut exits, direction, lane);
            }
            if edges.len() > 2 {
                fill_empty_cells(line, &edges)?;
            }
        }
        if let ([left, right], true) = (&self.bars[..], is_aligned) {
            self.fill_floor(left + 1..*right);
        }
        exits
            .extend([Direction::Up, Direction::Down].into_iter().filter_map(|direction| self.gap(direction)));
        for &rule in &self.rules {
            self.lines[rule].clear();
        }
        let lines: Vec<_> = self.lines.iter().map(String::from_iter).collect();
        (exits.len() < 2).then(|| Unframed { text: lines.join("\n"), exit: exits.pop() })
    }

    /// Draws the floor in these columns, where that is left blank.
    fn fill_floor(&mut self, inside: Range<usize>) {
        let rows: Vec<_> = self.rows.iter().map(|&row| &self.lines[row][inside.clone()]).collect();
        let cells = cell_columns(&rows);
        for &row in &self.rows {
            let line = &mut self.lines[row][inside.clone()];
            for cell in &cells {
                if line[cell.clone()].iter().all(|&mark| mark == ' ') {
                    line[cell.end - 1] = '.';
                }
            }
        }
    }

    /// The exit in the rule above the rows, or in the one below.
    fn gap(&self, direction: Direction) -> Option<Exit> {
        let first = self.rows[0];
        let rule = if direction == Direction::Up {
            self.rules.iter().rfind(|&&rule| rule < first)?
        } else {
            self.rules.iter().find(|&rule| Some(rule) > self.rows.last())?
        };
        // A rule in more than two parts is dashed.
        let [before, after] = &runs(self.lines[*rule].iter().map(|mark| !GAPS.contains(mark)))[..] else {
            return None;
        };
        let columns: Vec<_> = match &words(&self.lines[first])[..] {
            [unspaced] => unspaced.clone().collect(),
            cells => cells.iter().map(|cell| cell.end - 1).collect(),
        };
        let lane = |column: usize| columns.partition_point(|&own| own < column);
        Some(Exit { direction, lanes: lane(before.end)..lane(after.start) })
    }
}

fn bars(line: &[char]) -> Vec<usize> {
    (0..line.len()).filter(|&column| BARS.contains(&line[column])).collect()
}

fn starts_with_bar(line: &[char]) -> bool {
    line.iter().find(|&&mark| mark != ' ').is_some_and(|mark| BARS.contains(mark))
}

fn could_be_rule(line: &[char]) -> bool {
    let is_rule = |mark: &&char| RULES.contains(**mark);
    line.iter().filter(is_rule).count() > 1
        && line.iter().all(|mark| is_rule(&mark) || BARS.contains(mark) || GAPS.contains(mark))
}

/// Each stretch of columns that are drawn.
fn runs(are_drawn: impl Iterator<Item = bool>) -> Vec<Range<usize>> {
    let mut runs = Vec::<Range<usize>>::new();
    for (column, _) in are_drawn.enumerate().filter(|&(_, is_drawn)| is_drawn) {
        match runs.last_mut().filter(|run| run.end == column) {
            Some(run) => run.end += 1,
            None => runs.push(column..column + 1),
        }
    }
    runs
}

fn words(line: &[char]) -> Vec<Range<usize>> {
    runs(line.iter().map(|&mark| mark != ' '))
}

/// Where a row's bars are or, if an outer one is left out, where they would be.
fn edges(line: &[char], usual: &[usize]) -> Option<Vec<usize>> {
    let own = bars(line);
    if own.len() == usual.len() {
        Some(own)
    } else {
        (own == usual[1..] || own == usual[..usual.len() - 1]).then(|| usual.to_vec())
    }
}

/// Blanks a row's bars and all outside them, and gives the sides that are open. `None` if anything else is there.
fn clear_sides(line: &mut Line, edges: &[usize]) -> Option<Vec<Direction>> {
    let left = edges[0];
    let right = edges[edges.len() - 1];
    line.resize(line.len().max(right + 1), ' ');
    let mut open = Vec::new();
    for (direction, side) in [(Direction::Left, 0..left + 1), (Direction::Right, right..line.len())] {
        let drawn = String::from_iter(&line[side.clone()]).to_lowercase();
        let sign = drawn.replace(BARS, "");
        let arrow = sign.replace("exit", "");
        if !arrow.trim().is_empty() && !ARROWS.contains(&arrow.trim()) {
            return None;
        }
        if !drawn.contains(BARS) || !sign.trim().is_empty() {
            open.push(direction);
        }
        line[side].fill(' ');
    }
    for &edge in edges {
        line[edge] = ' ';
    }
    Some(open)
}

fn add_exit(exits: &mut Vec<Exit>, direction: Direction, lane: usize) {
    match exits.last_mut().filter(|exit| exit.direction == direction && exit.lanes.end == lane) {
        Some(exit) => exit.lanes.end += 1,
        None => exits.push(Exit { direction, lanes: lane..lane + 1 }),
    }
}

/// For a row with a bar between each two cells.
fn fill_empty_cells(line: &mut [char], edges: &[usize]) -> Option<()> {
    for pair in edges.windows(2) {
        let cell = &mut line[pair[0] + 1..pair[1]];
        if cell.iter().all(|&mark| mark == ' ') {
            *cell.get_mut(cell.len() / 2)? = '.';
        }
    }
    Some(())
}

/// The columns of each cell, in rows of one width whose floor is blank. There are none if the floor is drawn.
fn cell_columns(rows: &[&[char]]) -> Vec<Range<usize>> {
    let width = rows[0].len();
    let is_gap = |column: usize| rows.iter().all(|row| row[column] == ' ');
    let ends = |row: &[char]| words(row).into_iter().map(|word| word.end).collect::<Vec<_>>();
    if rows.iter().any(|row| row.contains(&'.')) || rows.iter().all(|row| ends(row) == ends(rows[0])) {
        return Vec::new();
    }
    let all_words: Vec<_> =
        rows.iter().flat_map(|row| words(row).into_iter().map(|word| &row[word])).collect();
    let columns = runs((0..width).map(|column| !is_gap(column)));
    let is_number = |word: &&[char]| word.iter().all(char::is_ascii_digit);
    let are_tiles = all_words.iter().all(is_number)
        && BTreeSet::from_iter(&all_words).len() + 1 == rows.len() * columns.len();
    if are_tiles {
        return columns;
    }
    let is_spaced_from = |first: usize| (first..width).step_by(2).all(is_gap);
    let cells = if is_spaced_from(0) {
        (1..width).step_by(2)
    } else if is_spaced_from(1) {
        (0..width).step_by(2)
    } else if width == rows.len() + 2 && is_gap(0) && is_gap(width - 1) {
        // A square with a margin.
        (1..width - 1).step_by(1)
    } else {
        (0..width).step_by(1)
    };
    cells.map(|column| column..column + 1).collect()
}

/// For a grid that one arrow, at either end of a row, keeps from being a rectangle.
fn without_arrow(text: &str) -> Option<Unframed> {
    let has_arrow = |text: &str| text.contains(['<', '>', '←', '→']);
    let body = without_title(Token::whole(text)).1;
    let (index, line) = body.lines().enumerate().find(|(_, line)| has_arrow(line.text))?;
    if Grid::unwrapped(body).is_ok() {
        return None;
    }
    let ends = ARROWS.into_iter().flat_map(|arrow| {
        let blank = " ".repeat(arrow.chars().count());
        let unworded = ["exit", "Exit", "EXIT"].into_iter().find_map(|word| line.text.strip_suffix(word));
        let right = unworded
            .map_or(line.text, str::trim_end)
            .strip_suffix(arrow)
            .map(|row| (Direction::Right, row.to_owned()));
        let left = line.text.strip_prefix(arrow).map(|row| (Direction::Left, blank + row));
        right.into_iter().chain(left)
    });
    let mut readings = ends.map(|(direction, row)| Unframed {
        text: text.replacen(line.text, &row, 1),
        exit: Some(Exit { direction, lanes: index..index + 1 }),
    });
    readings.find(|unframed| {
        let body = without_title(Token::whole(&unframed.text)).1;
        !has_arrow(body.text) && Grid::unwrapped(body).is_ok_and(|grid| grid.rows.len() > 2)
    })
}
