//! Tests that run the real binary.

mod answers;
mod errors;
mod limits;
mod results;
mod resuming;
mod support;
