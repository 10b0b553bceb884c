//! The packed form of a puzzle that searches run on.
//!
//! An [`Atlas`] numbers every place where a class of piece can stand. A position is then a sorted
//! list of those numbers, which a [`Space`] packs into an exact [`Key`] and finds the neighbours of.
//!
//! This module serves `slidebox-search` alone and is not part of the stable API.

#![expect(clippy::inline_always, reason = "only inlined code is compiled for the CPU chosen at run time")]

mod atlas;
mod batch;
mod cell_set;
mod expander;
mod key;
mod layout;
mod mirror;
mod movegen;
mod packing;
mod pile;
mod route;
mod space;
mod wide;

pub use atlas::{Atlas, Class, Finish, Placement, PlacementId, Reach};
pub use expander::Expander;
pub use key::Key;
pub use pile::Pile;
pub use route::Shift;
pub use space::{Space, SpaceUser, with_space};
