//! Which tables are to be built, and which a heuristic has, as plain data.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a database is of.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pattern {
    /// The classes that stay on the board, the largest pieces first.
    pub classes: Vec<usize>,
    /// The most positions that it may hold.
    pub capacity: u64,
}

/// The tables to build. Where it names none, those that there are stay.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    /// The positions that pay for its pattern databases.
    pub work: u64,
    pub databases: Option<Databases>,
    /// Whether complete databases are also to be looked up for the reflections that keep the goal.
    pub images: bool,
    pub perimeter: Option<Pattern>,
    pub routes: bool,
    pub occupancy: Option<Pattern>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Databases {
    /// Disjoint patterns, each with all its arrangements.
    Complete(Vec<Pattern>),
    /// The last of these ever larger patterns of which the start reaches at most about `capacity` positions.
    Component { chain: Vec<Vec<usize>>, capacity: u64 },
}

/// The identity of a heuristic: two of one puzzle that have the same contents give the same values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contents {
    /// Each with the positions that it holds as its capacity.
    pub databases: Vec<Pattern>,
    pub images: bool,
    pub perimeter: Option<Pattern>,
    pub routes: bool,
    pub occupancy: Option<Pattern>,
}

/// What the parts of a heuristic say of the start.
#[derive(Clone, Copy)]
pub struct Strengths {
    /// The depth of the perimeter.
    pub perimeter: u16,
    pub occupancy: u16,
    pub others: u16,
}

/// Which parts of a heuristic are read.
#[derive(Clone, Copy)]
pub struct Parts {
    /// The sum of pattern databases, with the routes.
    pub others: bool,
    pub perimeter: bool,
    pub occupancy: bool,
}

impl fmt::Display for Contents {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sizes: Vec<_> = self.databases.iter().map(|pattern| pattern.capacity).collect();
        let sizes = sizes.chunk_by(u64::eq).map(|alike| match alike {
            [size] => size.to_string(),
            _ => format!("{} × {}", alike.len(), alike[0]),
        });
        let sizes = sizes.collect::<Vec<_>>().join(" + ");
        let parts = [
            self.routes.then(|| "routes".to_owned()),
            (!sizes.is_empty()).then(|| format!("pattern databases of {sizes}")),
            self.images.then(|| "their mirror image".to_owned()),
            self.perimeter.as_ref().map(|pattern| format!("a perimeter of {}", pattern.capacity)),
            self.occupancy.as_ref().map(|pattern| format!("an occupancy database of {}", pattern.capacity)),
        ];
        formatter.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}
