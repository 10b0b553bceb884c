//! Tests that run the real binary.

mod answers;
mod batches;
#[cfg(feature = "cluster")]
mod cluster;
mod designers;
mod doors;
mod errors;
#[cfg(unix)]
mod files;
mod formats;
mod help;
mod limits;
mod packs;
mod pictures;
mod progress;
mod results;
mod resuming;
mod screenshots;
mod server;
#[cfg(unix)]
mod signals;
mod support;
#[cfg(unix)]
mod terminal;
mod threads;
mod verifying;
