//! Other tools' formats.

mod goals;
mod levels;
mod round_trips;
mod samples;
mod typed;
