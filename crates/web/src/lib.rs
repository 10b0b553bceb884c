//! The page in `page/`, the protocol that it speaks, and the two ways to reach the engine: the server behind
//! `slidebox serve`, and WebAssembly in the JavaScript package.
//!
//! The routes under `/api/` are stable. This crate's own items serve the `slidebox` command, and are not.
#![doc(hidden)]

mod player;
#[cfg_attr(target_family = "wasm", expect(unused, reason = "the site and the package each use a part"))]
mod protocol;
#[cfg(not(target_family = "wasm"))]
mod server;
#[cfg(target_family = "wasm")]
mod wasm;

pub use player::{booklet, player};
pub use protocol::Solver;
#[cfg(not(target_family = "wasm"))]
pub use server::{MOST_SEARCHES, serve};
