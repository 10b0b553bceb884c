//! Well-known boards, compiled in so that they work from any folder. A later release may add more.
//!
//! ```
//! use slidebox_core::builtin;
//!
//! assert_eq!(builtin::puzzle("klotski").expect("it is built in").pieces().len(), 10);
//! assert!(builtin::names().all(|name| builtin::puzzle(name).is_some()));
//! assert_eq!(builtin::puzzle("chess"), None);
//! ```

use crate::Puzzle;

macro_rules! boards {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../boards/", $name, ".board")))),*]
    };
}

/// Each board's name and text.
const BOARDS: &[(&str, &str)] = boards![
    "climb-12",
    "climb-15",
    "climb-24",
    "doors-1",
    "doors-2",
    "fifteen",
    "hardest-4x4",
    "klotski",
    "ma",
    "maxi-ma",
    "motor-car",
    "moveit-1",
    "moveit-2",
    "movit",
    "no-way-out",
    "pennant",
    "quzzle",
    "rush-hour-51",
    "rush-hour-60",
    "super-century",
    "tiles-2x5",
    "tiles-2x7",
    "tiles-3x3",
    "tiles-3x4",
    "traffic-jam",
];

/// The name of each board, in alphabetical order.
pub fn names() -> impl Iterator<Item = &'static str> {
    BOARDS.iter().map(|&(name, _)| name)
}

/// The board with this name, if there is one.
pub fn puzzle(name: &str) -> Option<Puzzle> {
    Puzzle::parse(text(name)?).ok()
}

/// The board file with this name, if there is one.
pub fn text(name: &str) -> Option<&'static str> {
    BOARDS.iter().find(|(known, _)| *known == name).map(|&(_, text)| text)
}
