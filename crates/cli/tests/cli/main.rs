//! Tests that run the real binary.

mod answers;
mod batches;
mod errors;
mod limits;
mod results;
mod resuming;
mod support;
