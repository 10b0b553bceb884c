//! The identity of a search: everything that decides which keys its layers hold. Names and labels play no part.

use std::fmt::Display;

use slidebox_core::engine::{Board, Finish, PlacementId, Reach};

use crate::runtime::Facts;
use crate::store::Positions;

/// In a cluster, each process's save adds the facts `rank` and `number of processes`.
pub fn identity(Positions { space, tests_goal, .. }: &Positions) -> Facts {
    let board = space.board();
    let fields = (0..board.classes.len()).map(|class| space.class_bits(class));
    let fields = fields.map(|bits| format!("{}+{}", bits.start, bits.len()));
    let metric = match board.reach {
        Reach::Line(limit) => format!("line {limit}"),
        Reach::Anywhere => "anywhere".to_owned(),
    };
    let facts = Facts::default()
        .with("command", if *tests_goal { "solve" } else { "count" })
        .with("metric", metric)
        .with("board", describe(board))
        .with("use of symmetry", space.uses_symmetry())
        .with("key layout", format!("{} {}", 64 * space.width(), list(fields, " ")));
    if space.is_eager() { facts.with("number of solutions wanted", "one") } else { facts }
}

fn describe(board: &Board) -> String {
    let ids = |ids: &[PlacementId]| list(ids.iter().map(|id| id.0), " ");
    let placements = board.placements.iter().map(|placement| {
        let steps = placement.steps.map(|step| step.map_or(-1, |to| i64::from(to.0)));
        format!("{}:{}:{}", placement.class, list(&placement.cells, ","), list(steps, ","))
    });
    let doorways = board.doorways().iter();
    let doorways =
        doorways.map(|door| format!("{}:{}:{}", door.from.0, door.direction, list(&door.clear, ",")));
    let finish = match &board.finish {
        Finish::Never if board.doorways().is_empty() => "never".to_owned(),
        Finish::Goal(goals) => format!("goal {}", list(goals.iter().map(|goal| ids(goal)), " or ")),
        Finish::Never | Finish::Exit => format!("exit {}", list(doorways, " ")),
    };
    format!("placements {}; start {}; {finish}", list(placements, " "), ids(&board.sorted_start()))
}

fn list(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
