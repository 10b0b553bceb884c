//! Writes a graph of positions, as it comes, in the notations that graph tools read.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::path::Path;

use slidebox_core::{Position, Puzzle, Terrain};
use slidebox_draw::{escaped, grid};
use slidebox_search::GraphItem;

#[derive(Clone, Copy)]
pub enum Dialect {
    GraphMl,
    Dot,
    Csv,
}

impl Dialect {
    pub fn of(path: &Path) -> Option<Self> {
        match &*path.extension()?.to_str()?.to_lowercase() {
            "graphml" => Some(Self::GraphMl),
            "dot" | "gv" => Some(Self::Dot),
            "csv" => Some(Self::Csv),
            _ => None,
        }
    }
}

pub struct GraphFile<'a, W> {
    out: W,
    dialect: Dialect,
    puzzle: &'a Puzzle,
    /// An edge list repeats its nodes' facts, so it keeps the id, depth and fields of the last two layers'.
    recent: VecDeque<(u64, usize, String)>,
}

impl<'a, W: Write> GraphFile<'a, W> {
    pub fn begin(mut out: W, dialect: Dialect, name: &str, puzzle: &'a Puzzle) -> io::Result<Self> {
        match dialect {
            Dialect::GraphMl => {
                writeln!(
                    out,
                    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">"
                )?;
                for (key, owner, kind) in [
                    ("name", "graph", "string"),
                    ("board", "node", "string"),
                    ("depth", "node", "int"),
                    ("solved", "node", "boolean"),
                ] {
                    writeln!(
                        out,
                        "<key id=\"{key}\" for=\"{owner}\" attr.name=\"{key}\" attr.type=\"{kind}\"/>"
                    )?;
                }
                writeln!(
                    out,
                    "<graph edgedefault=\"undirected\">\n<data key=\"name\">{}</data>",
                    escaped(name)
                )?;
            }
            Dialect::Dot => writeln!(out, "graph {} {{", dot_string(name))?,
            Dialect::Csv => writeln!(
                out,
                "source,target,source_board,source_depth,source_solved,target_board,target_depth,target_solved"
            )?,
        }
        Ok(Self { out, dialect, puzzle, recent: VecDeque::new() })
    }

    pub fn add(&mut self, item: &GraphItem) -> io::Result<()> {
        match *item {
            GraphItem::Node { id, depth, is_solved, ref position, .. } => {
                self.node(id, depth, is_solved, &one_line(self.puzzle, position))
            }
            GraphItem::Edge(source, target) => self.edge(source, target),
        }
    }

    pub fn end(mut self) -> io::Result<W> {
        match self.dialect {
            Dialect::GraphMl => writeln!(self.out, "</graph>\n</graphml>")?,
            Dialect::Dot => writeln!(self.out, "}}")?,
            Dialect::Csv => {}
        }
        Ok(self.out)
    }

    fn node(&mut self, id: u64, depth: usize, is_solved: bool, board: &str) -> io::Result<()> {
        match self.dialect {
            Dialect::GraphMl => writeln!(
                self.out,
                "<node id=\"{id}\"><data key=\"board\">{}</data><data key=\"depth\">{depth}</data><data key=\"solved\">{is_solved}</data></node>",
                escaped(board)
            ),
            Dialect::Dot => {
                writeln!(self.out, "{id} [board={}, depth={depth}, solved={is_solved}];", dot_string(board))
            }
            Dialect::Csv => {
                self.recent.drain(..self.recent.partition_point(|(_, earlier, _)| earlier + 1 < depth));
                self.recent.push_back((
                    id,
                    depth,
                    format!("\"{}\",{depth},{is_solved}", board.replace('"', "\"\"")),
                ));
                Ok(())
            }
        }
    }

    fn edge(&mut self, source: u64, target: u64) -> io::Result<()> {
        match self.dialect {
            Dialect::GraphMl => writeln!(self.out, "<edge source=\"{source}\" target=\"{target}\"/>"),
            Dialect::Dot => writeln!(self.out, "{source} -- {target};"),
            Dialect::Csv => {
                let fields = |id: u64| &self.recent[(id - self.recent[0].0) as usize].2;
                writeln!(self.out, "{source},{target},{},{}", fields(source), fields(target))
            }
        }
    }
}

/// The rows of the grid, with `:` between them, which no label holds.
fn one_line(puzzle: &Puzzle, position: &Position) -> String {
    let rows = grid(puzzle, position, Terrain::symbol);
    let gap = if rows.iter().flatten().all(|cell| cell.len() == 1) { "" } else { " " };
    rows.iter().map(|row| row.join(gap)).collect::<Vec<_>>().join(":")
}

fn dot_string(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
