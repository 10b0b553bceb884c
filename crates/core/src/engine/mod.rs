//! The packed form of a puzzle that searches run on.
//!
//! A [`Board`] numbers every place where a class of piece can stand. A position is then a sorted
//! list of those numbers, which a [`Space`] packs into an exact [`KeyWords`] and finds the neighbours of.
//!
//! This module serves `slidebox-search` alone and is not part of the stable API.

#![expect(clippy::inline_always, reason = "only inlined code is compiled for the CPU chosen at run time")]
#![expect(clippy::needless_bitwise_bool, reason = "`&&` and `||` may be compiled as branches")]

mod batch;
mod board;
mod branchless;
mod cell_set;
mod expander;
mod image;
mod key;
mod keys;
mod layout;
mod leaving;
mod mirror;
mod movegen;
mod mover;
mod nodes;
mod packing;
mod placement;
mod pruning;
mod route;
mod simd;
mod space;

pub use batch::{Batch, LANES};
pub use board::{Board, Doorway, Finish, Reach};
pub use branchless::BranchlessVec;
pub use cell_set::CellSet;
pub use expander::Expander;
pub use image::Image;
pub use key::{Key, KeyBuf, KeyWords, Words, mix};
pub use keys::{KeySlice, Keys};
pub use mover::Mover;
pub use nodes::{NodeSlice, Nodes};
pub use packing::binomial;
pub use placement::{Class, Placement, PlacementId};
pub use pruning::LastMove;
pub use route::Shift;
pub use simd::Simd;
pub use space::Space;
