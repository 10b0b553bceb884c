//! Other tools' formats.

mod goals;
mod round_trips;
mod samples;
