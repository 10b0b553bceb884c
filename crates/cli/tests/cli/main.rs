//! Tests that run the real binary.

mod answers;
mod batches;
#[cfg(feature = "cluster")]
mod cluster;
mod errors;
mod formats;
mod help;
mod limits;
mod pictures;
mod results;
mod resuming;
mod server;
mod support;
