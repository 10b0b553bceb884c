//! `slidebox show`. Its text is itself a board file, with what was inferred as comments.

use std::io;
use std::path::Path;

use serde::Serialize;
use slidebox_core::{Format, Objective, Piece, Puzzle};
use slidebox_search::text::counted;

use super::{comments, emit_and_save};
use crate::args::ShowArgs;
use crate::input::Board;
use crate::output::status::Status;
use crate::output::{Output, Page, Record, file};

#[derive(Serialize)]
struct Shown<'a> {
    name: &'a str,
    #[serde(flatten)]
    status: Status,
    format: &'a str,
    metric: &'a str,
    rows: usize,
    cols: usize,
    pieces: usize,
    objective: Option<&'a str>,
    classes: Vec<Vec<&'a str>>,
    board: String,
    level: slidebox_core::LevelData<'a>,
}

pub fn run(
    args: &ShowArgs,
    Board { name, format, puzzle, .. }: &Board,
    output: &mut Output,
) -> io::Result<Status> {
    let shown = Shown {
        name,
        status: Status::Complete,
        format: format.map_or("picture", Format::name),
        metric: puzzle.metric().name(),
        rows: puzzle.rows(),
        cols: puzzle.cols(),
        pieces: puzzle.pieces().len(),
        objective: puzzle.objective().map(|objective| match objective {
            Objective::Exit { .. } => "exit",
            Objective::Doors => "doors",
            _ => "goal",
        }),
        classes: classes(puzzle),
        board: puzzle.to_string(),
        level: puzzle.to_level(),
    };
    // This is the board as it was read.
    output.pictured = None;
    let save =
        |path: &Path| file::write(path, [slidebox_draw::still(name, &shown.size(), puzzle)]).map(|()| 1);
    emit_and_save(&shown, shown.status, args.output.as_deref(), save, output)
}

fn classes(puzzle: &Puzzle) -> Vec<Vec<&str>> {
    let members =
        |class| puzzle.pieces().iter().filter(move |piece| piece.class() == class).map(Piece::label);
    (0..puzzle.pieces().len())
        .map(|class| members(class).collect::<Vec<_>>())
        .take_while(|labels| !labels.is_empty())
        .collect()
}

impl Shown<'_> {
    fn size(&self) -> String {
        [counted(self.rows, "row"), counted(self.cols, "column"), counted(self.pieces, "piece")].join(", ")
    }
}

impl Record for Shown<'_> {
    fn text(&self, _: Page) -> String {
        let mut facts = vec![format!("read as `{}`: {}", self.format, self.size())];
        let shared = self.classes.iter().filter(|labels| labels.len() > 1);
        facts.extend(shared.map(|labels| format!("interchangeable: {}", labels.join(" "))));
        if self.objective.is_none() {
            facts.push("no goal and no exit: it can be counted but not solved".to_owned());
        }
        comments(&facts.join("\n")) + &self.board
    }
}
