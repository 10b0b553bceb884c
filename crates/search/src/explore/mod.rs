//! Searches that follow one position at a time: the textbook algorithms, and the hunt for any solution.
//!
//! They take a space that is not folded. A *path* is a list of neighbouring keys from the start to a
//! finished position.

mod agenda;
mod distances;
mod focus;
mod guide;
mod hunter;
mod merge;
mod nodes;
mod novelty;
mod outlook;
mod polish;
mod scout;
mod shortcut;
#[cfg(test)]
mod tests;
mod textbook;

pub use hunter::Hunter;
pub use textbook::{astar, dfs, greedy};
