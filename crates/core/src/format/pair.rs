//! Finds a goal that is written in the same text as its start: under a heading, or as a second grid.

use super::grid::{Grid, numbers};
use super::readers::{native, tiles};
use super::title::{is_prose, without_title};
use super::token::{Fault, Token};
use super::wrapping::list::OPENING;
use crate::{MAX_CELLS, Terrain};

const START_WORDS: [&str; 10] =
    ["starting", "start", "initial", "init", "begin", "current", "input", "puzzle", "board", "from"];
const GOAL_WORDS: [&str; 6] = ["goal", "target", "final", "solved", "end", "to"];
/// What may follow either.
const NOUNS: [&str; 9] =
    ["", "state", "board", "position", "configuration", "grid", "puzzle", "node", "matrix"];

#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub start: Token<'a>,
    pub goal: Token<'a>,
}

/// A line such as `Goal state:`, `% Start` or `goal = [1, 2, 3, 0]`.
#[derive(Clone, Copy)]
struct Heading<'a> {
    is_goal: bool,
    line: Token<'a>,
    /// What follows it on its line.
    value: Option<Token<'a>>,
}

impl<'a> Heading<'a> {
    fn of(line: Token<'a>) -> Option<Self> {
        let parts = line.text.split_once([':', '：', '=']);
        let name = parts.map_or(line.text, |(name, _)| name);
        let value = parts.map(|(_, value)| line.part(value.trim())).filter(|value| !value.is_blank());
        let is_comment = name.starts_with(['#', '%']) && value.is_some();
        // A declaration may have a type before its name, and sizes after it.
        let is_declaration = value.is_some_and(|value| value.text.starts_with(OPENING));
        let declared = name.split('[').next().and_then(|name| name.split_whitespace().last());
        let name =
            declared.filter(|name| is_declaration && !NOUNS.contains(&&*name.to_lowercase())).unwrap_or(name);
        if is_comment || name.contains(|mark: char| mark == '.' || mark.is_ascii_digit()) {
            return None;
        }
        let name = name.to_lowercase();
        let is_filler = |mark: char| !mark.is_alphabetic();
        let name = name.trim_matches(is_filler);
        let is_one_of = |words: &[&str]| {
            let mut nouns = words.iter().filter_map(|word| name.strip_prefix(word));
            nouns.any(|noun| NOUNS.contains(&noun.trim_start_matches(is_filler)))
        };
        let is_goal = is_one_of(&GOAL_WORDS);
        (is_goal || is_one_of(&START_WORDS)).then_some(Self { is_goal, line, value })
    }

    /// What stands under it in `text`, which ends with that.
    fn body(self, text: Token<'a>) -> Token<'a> {
        self.value.map_or_else(|| text.after_line(self.line), |value| text.from(value))
    }

    /// A row of a grid may spell a word, but has no capital at its head, no colon and no space.
    fn could_be_row(self) -> bool {
        !self.line.text.contains(|mark: char| mark == ':' || mark.is_whitespace())
            && !self.line.text.starts_with(char::is_uppercase)
            && self.value.is_none_or(|value| !tiles::is_whole(value.text))
    }
}

/// Whether the line is a goal with its name.
pub(super) fn is_named_goal(line: Token) -> bool {
    Heading::of(line).is_some_and(|heading| heading.is_goal && heading.value.is_some())
}

/// The two parts of a text in which the goal has a heading.
pub(super) fn under_headings(text: Token<'_>) -> Result<Option<Pair<'_>>, Fault> {
    let (goals, starts): (Vec<_>, Vec<_>) = text.lines().filter_map(Heading::of).partition(|it| it.is_goal);
    let Some(&goal) = goals.first().filter(|_| !native::has_other_keys(text)) else { return Ok(None) };
    let pair = match starts.last() {
        Some(&start) => between(text, start, goal).map(Some),
        None => Ok(around(text, goal)),
    };
    // Under our own `start:`, tiles whose blank is not `.` would have no floor.
    let are_tiles = |pair: &Pair| {
        tiles::is_puzzle(pair.start) && pair.start.lines().all(|row| !row.text.contains(['.', '=']))
    };
    let pair = if native::has_own_keys(text) { pair.ok().flatten().filter(are_tiles) } else { pair? };
    match goals.get(1) {
        Some(second) if pair.is_some() => {
            Err(second.line.malformed("a second goal starts here; put `---` between two boards"))
        }
        _ => Ok(pair),
    }
}

fn between<'a>(text: Token<'a>, start: Heading<'a>, goal: Heading<'a>) -> Result<Pair<'a>, Fault> {
    let is_goal_last = start.line.is_before(goal.line);
    let (first, second) = if is_goal_last { (start, goal) } else { (goal, start) };
    let is_passed_over = |line: &Token| is_words(*line) || numbers::<1>(*line).is_some();
    if let Some(line) = text.before(first.line).lines().find(|line| !is_passed_over(line)) {
        return Err(
            line.malformed("this line belongs to neither the start nor the goal; put `//` before a comment")
        );
    }
    let upper = first.body(text.before(second.line));
    let lower = second.body(text);
    Ok(if is_goal_last { Pair { start: upper, goal: lower } } else { Pair { start: lower, goal: upper } })
}

/// For a start that has no heading.
fn around<'a>(text: Token<'a>, goal: Heading<'a>) -> Option<Pair<'a>> {
    let above = text.before(goal.line);
    // Beside our own `goal:`, another key is one of ours, misspelt.
    let has_key = native::is_entry(goal.line.text) && above.lines().any(|line| line.text.contains(':'));
    if has_key || goal.could_be_row() {
        return None;
    }
    if !above.lines().all(is_words) {
        return Some(Pair { start: above, goal: goal.body(text) });
    }
    let below = text.after_line(goal.line);
    let value = goal.value.filter(|value| tiles::is_whole(value.text) && below.lines().next().is_some())?;
    Some(Pair { start: below, goal: value })
}

fn is_words(line: Token) -> bool {
    is_prose(line.text, ".") && !tiles::is_whole(line.text)
}

/// A text cut at its middle row. A title and a size go with the first half.
pub(super) struct Halves<'a> {
    pub pair: Pair<'a>,
    rows: usize,
    /// Whether there are more blank lines between the halves than between some other rows.
    pub is_set_off: bool,
}

impl<'a> Halves<'a> {
    pub fn of(text: Token<'a>) -> Option<Self> {
        if native::has_own_keys(text) || text.lines().filter_map(Heading::of).any(|it| it.is_goal) {
            return None;
        }
        let lines: Vec<_> = without_title(text).1.lines().take(4 * MAX_CELLS).collect();
        let rows = lines.len() / 2;
        let middle = lines.len() - rows;
        let is_size = |line: Token| numbers::<1>(line).is_some() || numbers::<2>(line).is_some();
        if middle > rows && !is_size(lines[0]) {
            return None;
        }
        let pair = Pair { start: text.before(*lines.get(middle)?), goal: text.from(lines[middle]) };
        let gap = |below: usize| text.before(lines[below]).from(lines[below - 1]).text.matches('\n').count();
        let is_set_off = middle == rows && rows > 1 && (1..lines.len()).any(|below| gap(below) < gap(middle));
        Some(Self { pair, rows, is_set_off })
    }

    pub fn are_tiles(&self) -> bool {
        self.rows > 1 && tiles::is_puzzle(self.pair.start) && tiles::is_puzzle(self.pair.goal)
    }

    /// Whether the second is a grid that shows only pieces of the first, in their shapes.
    pub fn are_start_and_goal(&self, floor: Option<&str>) -> bool {
        let start = Grid::unwrapped(without_title(self.pair.start).1);
        let (Ok(start), Ok(goal), true) = (start, Grid::unwrapped(self.pair.goal), self.is_set_off) else {
            return false;
        };
        let goal = goal.with_any_floor(floor);
        let marks = goal.cells().map(|(_, mark)| mark.text);
        let labels: Vec<_> = marks.filter(|mark| Terrain::from_symbol(mark).is_none()).collect();
        start.size() == goal.size()
            && !labels.is_empty()
            && labels.iter().all(|label| start.shape(label) == goal.shape(label))
    }
}
