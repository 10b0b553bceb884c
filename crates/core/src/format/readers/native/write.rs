//! Writing a puzzle so that it reads back equal.

use std::fmt::{self, Display, Formatter};
use std::iter::repeat_n;

use unicode_width::UnicodeWidthStr;

use crate::{Axis, Cell, Piece, Puzzle, Terrain};

impl Display for Puzzle {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_key(f, "name", self.name())?;
        write_key(f, "source", self.source())?;
        write_key(f, "metric", [self.metric])?;
        write_key(f, "max-slide", self.max_slide)?;
        write_key(f, "hero", self.hero().map(|hero| self.pieces[hero].label()))?;
        for door in self.doors.iter().filter(|_| self.has_doors()) {
            let labels = door.pieces.iter().map(|&piece| self.pieces[piece].label());
            write_key(f, "door", [door.mark.as_str()].into_iter().chain(labels))?;
        }
        for axis in [Axis::Horizontal, Axis::Vertical] {
            write_key(f, axis, self.pieces.iter().filter(|piece| piece.axis == axis).map(Piece::label))?;
        }
        write_key(f, "match", self.match_shape.then_some("shape"))?;
        self.alike.iter().try_for_each(|group| write_key(f, "alike", group))?;
        let covered = self.pieces.iter().flat_map(Piece::cells);
        write_key(f, "covered-gates", covered.filter(|&&cell| self.terrain(cell) == Terrain::Gate))?;

        let start = self.pieces.iter().map(Piece::anchor).enumerate();
        let symbol = |cell| self.door_at(cell).map_or(self.terrain(cell).symbol(), |door| &door.mark);
        self.write_grid(f, "start", symbol, start)?;
        let walls_only =
            |cell| if self.terrain(cell) == Terrain::Wall { Terrain::Wall } else { Terrain::Floor }.symbol();
        self.goals().iter().try_for_each(|targets| {
            self.write_grid(f, "goal", walls_only, targets.iter().map(|it| (it.piece, it.anchor)))
        })
    }
}

/// Writes nothing if there are no values.
fn write_key(
    f: &mut Formatter<'_>,
    key: impl Display,
    values: impl IntoIterator<Item: Display>,
) -> fmt::Result {
    let mut values = values.into_iter();
    let Some(first) = values.next() else { return Ok(()) };
    write!(f, "{key}: {first}")?;
    values.try_for_each(|value| write!(f, " {value}"))?;
    writeln!(f)
}

impl Puzzle {
    fn write_grid<'a>(
        &'a self,
        f: &mut Formatter<'_>,
        key: &str,
        background: impl Fn(Cell) -> &'a str,
        anchors: impl Iterator<Item = (usize, Cell)>,
    ) -> fmt::Result {
        let mut symbols: Vec<&str> = self.cells().map(background).collect();
        for (piece, anchor) in anchors {
            for index in self.footprint(piece, anchor).filter_map(|cell| self.index(cell)) {
                symbols[index] = self.pieces[piece].label();
            }
        }
        // Other labels, set side by side, could fuse into one character, a comment or a separator.
        let labels =
            || self.pieces.iter().map(Piece::label).chain(self.doors.iter().map(|door| &door.mark[..]));
        let compact = labels().all(|label| label.len() == 1 && !matches!(label, "/" | "-" | "`" | "," | ";"));
        let width = if compact { 1 } else { labels().map(str::width).fold(1, usize::max) };

        let mut text = String::with_capacity((width + 1) * symbols.len());
        for row in symbols.chunks(self.cols) {
            for (col, symbol) in row.iter().enumerate() {
                if !compact {
                    text.extend(repeat_n(' ', usize::from(col > 0) + width.saturating_sub(symbol.width())));
                }
                text += symbol;
            }
            text.push('\n');
        }
        write!(f, "\n{key}:\n{text}")
    }
}
