//! The boards of `boards/`, compiled in so that they work from any folder. It is not part of the stable API.

macro_rules! boards {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../boards/", $name, ".board")))),*]
    };
}

/// Each board's name and text.
pub const BOARDS: &[(&str, &str)] = boards![
    "climb-12",
    "climb-15",
    "climb-24",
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

/// The text of the board with this name.
pub fn text(name: &str) -> Option<&'static str> {
    BOARDS.iter().find(|(known, _)| *known == name).map(|&(_, text)| text)
}
