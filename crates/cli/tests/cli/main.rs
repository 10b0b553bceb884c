//! Tests that run the real binary.

mod answers;
mod batches;
mod errors;
mod limits;
mod pictures;
mod results;
mod resuming;
mod server;
mod support;
