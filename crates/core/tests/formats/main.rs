//! Other tools' formats.

mod goals;
mod grids;
mod levels;
mod round_trips;
mod samples;
mod typed;
