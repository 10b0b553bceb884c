//! The engine as a WebAssembly module: for the static site, or for the JavaScript package in `package/`. Results cross as JSON.

#[cfg(feature = "package")]
mod playing;
#[cfg(not(feature = "package"))]
mod routes;
mod running;
#[cfg(feature = "package")]
mod searching;
