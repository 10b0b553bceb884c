//! Searches that follow one position at a time: the textbook algorithms, and the hunt for any solution.
//!
//! They take a space that is not folded. A *path* is a list of neighbouring keys from the start to a
//! finished position.

mod agenda;
mod cells;
mod distances;
mod errand;
mod focus;
mod guide;
mod hunter;
mod merge;
mod milestones;
mod nodes;
mod novelty;
mod outlook;
mod planner;
mod polish;
mod pools;
mod puddles;
mod scout;
mod shortcut;
mod site;
mod sketch;
#[cfg(test)]
mod tests;
mod textbook;

pub use hunter::Hunter;
pub use textbook::{astar, dfs, greedy};
