//! Writes a graph of positions, as it comes, in the notations that graph tools read.

use std::io::{self, Write};
use std::path::Path;

use slidebox_core::Puzzle;
use slidebox_draw::{escaped, one_line};
use slidebox_search::GraphItem;

use super::csv;
use super::file::{NewFile, folder};
use super::numbered_texts::NumberedTexts;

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

pub struct GraphFile<'a> {
    out: NewFile,
    dialect: Dialect,
    puzzle: &'a Puzzle,
    is_directed: bool,
    /// An edge list repeats the fields of its nodes.
    nodes: NumberedTexts,
}

impl<'a> GraphFile<'a> {
    pub fn begin(path: &Path, dialect: Dialect, name: &str, puzzle: &'a Puzzle) -> io::Result<Self> {
        let mut out = NewFile::create(path)?;
        let is_directed = GraphItem::are_directed(puzzle);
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
                    ("to_goal", "node", "int"),
                ] {
                    writeln!(
                        out,
                        "<key id=\"{key}\" for=\"{owner}\" attr.name=\"{key}\" attr.type=\"{kind}\"/>"
                    )?;
                }
                let edges = if is_directed { "directed" } else { "undirected" };
                writeln!(
                    out,
                    "<graph edgedefault=\"{edges}\">\n<data key=\"name\">{}</data>",
                    escaped(name)
                )?;
            }
            Dialect::Dot if is_directed => writeln!(out, "digraph {} {{", dot_string(name))?,
            Dialect::Dot => writeln!(out, "graph {} {{", dot_string(name))?,
            Dialect::Csv => writeln!(
                out,
                "source,target,source_board,source_depth,source_solved,target_board,target_depth,target_solved,\
                 source_to_goal,target_to_goal"
            )?,
        }
        // Every position's board is as long as the start's, and the other fields are short.
        let width = csv::text(&one_line(puzzle, &puzzle.start())).len() + 48;
        Ok(Self { out, dialect, puzzle, is_directed, nodes: NumberedTexts::new(width, folder(path)) })
    }

    pub fn bytes_on_disk(&self) -> u64 {
        self.out.bytes_on_disk() + self.nodes.bytes_on_disk()
    }

    pub fn add(&mut self, item: &GraphItem) -> io::Result<()> {
        match *item {
            GraphItem::Node { id, depth, to_goal, is_solved, ref position, .. } => {
                self.node(id, (depth, to_goal), is_solved, &one_line(self.puzzle, position))
            }
            GraphItem::Edge(source, target) => self.edge(source, target),
        }
    }

    pub fn end(mut self) -> io::Result<()> {
        match self.dialect {
            Dialect::GraphMl => writeln!(self.out, "</graph>\n</graphml>")?,
            Dialect::Dot => writeln!(self.out, "}}")?,
            Dialect::Csv => {}
        }
        self.out.commit()
    }

    fn node(
        &mut self,
        id: u64,
        (depth, to_goal): (usize, Option<usize>),
        is_solved: bool,
        board: &str,
    ) -> io::Result<()> {
        let to_goal = |before: &str, after: &str| {
            to_goal.map_or(String::new(), |moves| format!("{before}{moves}{after}"))
        };
        match self.dialect {
            Dialect::GraphMl => writeln!(
                self.out,
                "<node id=\"{id}\"><data key=\"board\">{}</data><data key=\"depth\">{depth}</data><data key=\"solved\">{is_solved}</data>{}</node>",
                escaped(board),
                to_goal("<data key=\"to_goal\">", "</data>")
            ),
            Dialect::Dot => {
                let board = dot_string(board);
                let to_goal = to_goal(", to_goal=", "");
                writeln!(self.out, "{id} [board={board}, depth={depth}, solved={is_solved}{to_goal}];")
            }
            Dialect::Csv => {
                self.nodes.push(&format!("{},{depth},{is_solved},{}", csv::text(board), to_goal("", "")))
            }
        }
    }

    fn edge(&mut self, source: u64, target: u64) -> io::Result<()> {
        match self.dialect {
            Dialect::GraphMl => writeln!(self.out, "<edge source=\"{source}\" target=\"{target}\"/>"),
            Dialect::Dot if self.is_directed => writeln!(self.out, "{source} -> {target};"),
            Dialect::Dot => writeln!(self.out, "{source} -- {target};"),
            Dialect::Csv => {
                let ends = [self.nodes.get(source)?, self.nodes.get(target)?];
                let [one, other] = ends.each_ref().map(|node| node.rsplit_once(',').unwrap_or_default());
                writeln!(self.out, "{source},{target},{},{},{},{}", one.0, other.0, one.1, other.1)
            }
        }
    }
}

/// DOT escapes nothing but a quote, so no quoted string can have a backslash before a quote or at its end. Such text
/// goes in angle brackets, or if it has those too, its backslash is written as the full-width one.
fn dot_string(text: &str) -> String {
    let is_quotable = !text.ends_with('\\') && !text.contains("\\\"");
    if is_quotable {
        format!("\"{}\"", text.replace('"', "\\\""))
    } else if text.contains(['<', '>']) {
        dot_string(&text.replace('\\', "＼"))
    } else {
        format!("<{text}>")
    }
}
