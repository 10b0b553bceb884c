//! The readers' advice, in terms of the command's flags.

use slidebox_core::{Note, ParseError, ReadOption, TileGoal};

/// The notes as one text, if there are any.
pub fn notes(notes: &[Note]) -> Option<String> {
    let sentences: Vec<_> = notes.iter().map(|note| note.worded(flag)).collect();
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// What follows an error's cause to name the flag that it asks for.
pub fn with_flag(error: &ParseError) -> String {
    error.option().map(|option| format!(" with `{}`", flag(option))).unwrap_or_default()
}

pub fn other_goal(goal: TileGoal, is_reachable: bool) -> String {
    let can = if is_reachable { "can" } else { "cannot" };
    format!("The goal {} {can} be reached.", described(goal))
}

/// For a list in which no board can reach its goal, and every board can reach each of `goals`.
pub fn goals_of_list(goals: &[TileGoal]) -> String {
    let goals: Vec<_> = goals.iter().map(|&goal| described(goal)).collect();
    format!("None of these boards can reach its goal, and all can reach the goal {}.", goals.join(" or "))
}

fn described(goal: TileGoal) -> &'static str {
    match goal {
        TileGoal::BlankLast => "with the blank last (the default)",
        TileGoal::BlankFirst => "with the blank first (--blank-first)",
        TileGoal::Snail => "in a spiral (--snail)",
    }
}

pub fn flag(option: ReadOption) -> String {
    match option {
        ReadOption::Format(format) => format!("--format {format}"),
        ReadOption::AnyFormat => "--format".to_owned(),
        ReadOption::BlankFirst => "--blank-first".to_owned(),
        ReadOption::Snail => "--snail".to_owned(),
        ReadOption::GoalText => "--goal-file".to_owned(),
        ReadOption::Goal => "--goal".to_owned(),
        ReadOption::Red => "--red".to_owned(),
        ReadOption::Pair => "--pair".to_owned(),
        ReadOption::Floor => "--floor".to_owned(),
        _ => option.to_string(),
    }
}
