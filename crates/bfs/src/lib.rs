//! The parallel engine under `slidebox-search`: breadth-first search over packed positions, a whole layer at a time.
//!
//! It knows nothing of heuristics, proofs or beams. Programs use `slidebox-search`, which exports the few types of
//! this crate that they meet. Nothing else here is stable.
//!
//! | Module | Holds |
//! |---|---|
//! | [`runtime`] | the thread pool, the memory budget, the stop condition, and the other processes of a cluster |
//! | [`arrangements`] | the ways to place a board's pieces, whether or not the start reaches them |
//! | [`store`] | where layers live: in hash shards, in dense tables or on disk |
//! | [`Bfs`] | the level loop, its checkpoints, and tracing paths back through its layers |
#![expect(missing_docs, reason = "it serves one crate, and says only what names and types do not")]
#![allow(
    clippy::missing_errors_doc,
    clippy::missing_panics_doc,
    clippy::return_self_not_must_use,
    reason = "as for `missing_docs`; every error here is a `Halt`"
)]

pub mod arrangements;
#[cfg(feature = "cluster")]
mod cluster;
mod error;
mod key_bytes;
mod key_index;
mod level_loop;
mod progress;
pub mod runtime;
mod settings;
pub mod store;
mod trace;

#[cfg(feature = "cluster")]
pub use cluster::Cluster;
pub use error::{Error, Halt, Halting, Limit, catch_limit};
pub use key_index::KeyIndex;
pub use level_loop::{Backtrace, Bfs, Checkpoints, Paths, Resumed};
pub use progress::{Activity, Progress, Stats};
pub use settings::{Layers, Settings};
pub use trace::{Course, TimedLayer, Trace};
