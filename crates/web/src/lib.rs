//! The page in `page/`, the protocol that it speaks, and the server behind `slidebox serve`.
//!
//! The routes under `/api/` are stable. This crate's own items serve the `slidebox` command, and are not.
#![doc(hidden)]

mod player;
mod protocol;
mod server;

pub use player::{booklet, player};
pub use protocol::Solver;
pub use server::serve;
