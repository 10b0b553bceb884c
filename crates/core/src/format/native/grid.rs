//! Rows of text cut into a rectangle of cells.

use super::document::Entry;
use crate::{
    Cell, Terrain,
    builder::check_size,
    format::{
        ParseErrorKind,
        token::{Fault, Token},
    },
};

/// A rectangle within the size limit.
pub(super) struct Grid<'a> {
    pub key: Token<'a>,
    rows: Vec<Vec<Token<'a>>>,
}

impl<'a> Grid<'a> {
    pub fn new(entry: &Entry<'a>) -> Result<Self, Fault> {
        let Entry { key, rows: lines, .. } = entry;
        let has_spaces = |line: &Token<'_>| line.text.contains(char::is_whitespace);
        let spaced = lines.iter().find(|line| has_spaces(line));
        if let Some(line) = spaced
            && !lines.iter().all(has_spaces)
        {
            return Err(line.fault(ParseErrorKind::MixedSpacing));
        }
        let cut = |line: &Token<'a>| -> Vec<_> {
            if spaced.is_some() { line.words().collect() } else { line.characters().collect() }
        };
        let expected = cut(lines.first().ok_or_else(|| key.fault(ParseErrorKind::EmptyGrid))?).len();
        check_size(lines.len(), expected).map_err(|error| key.fault(error))?;
        let rows = lines.iter().map(|line| match cut(line) {
            row if row.len() == expected => Ok(row),
            row => Err(line.fault(ParseErrorKind::RaggedRow { expected, found: row.len() })),
        });
        Ok(Self { key: *key, rows: rows.collect::<Result<_, _>>()? })
    }

    pub fn size(&self) -> (usize, usize) {
        (self.rows.len(), self.rows[0].len())
    }

    pub fn at(&self, cell: Cell) -> Option<Token<'a>> {
        self.rows.get(cell.row)?.get(cell.col).copied()
    }

    pub fn find(&self, label: &str) -> Option<Token<'a>> {
        self.rows.iter().flatten().copied().find(|token| token.text == label)
    }

    pub fn terrain(&self) -> impl Iterator<Item = (Cell, Terrain)> {
        self.cells().filter_map(|(cell, symbol)| Some((cell, Terrain::from_symbol(symbol)?)))
    }

    /// Each label and its cells, in order of first appearance.
    pub fn pieces(&self) -> Vec<(&'a str, Vec<Cell>)> {
        let mut pieces = Vec::<(&str, Vec<Cell>)>::new();
        for (cell, label) in self.cells().filter(|(_, symbol)| Terrain::from_symbol(symbol).is_none()) {
            match pieces.iter_mut().find(|(known, _)| *known == label) {
                Some((_, cells)) => cells.push(cell),
                None => pieces.push((label, vec![cell])),
            }
        }
        pieces
    }

    fn cells(&self) -> impl Iterator<Item = (Cell, &'a str)> {
        self.rows.iter().enumerate().flat_map(|(row, tokens)| {
            tokens.iter().enumerate().map(move |(col, token)| (Cell::new(row, col), token.text))
        })
    }
}
