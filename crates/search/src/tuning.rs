//! The constants that decide what a search does, and a switch for each of its methods.
//!
//! Tests and benchmarks change them. They are not part of the stable API.

use std::str::FromStr;

use slidebox_bfs::Settings;

/// A heuristic, a way to spare a proof some work, or a way to find some solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`docs/algorithms.md` and `docs/architecture.md` describe each")]
pub enum Technique {
    Patterns,
    Components,
    Images,
    Perimeter,
    Routes,
    Occupancy,
    Pruning,
    Deepening,
    Eagerness,
    Direct,
    Branching,
    Novelty,
    Shortening,
    Placing,
    Homing,
    Permuting,
    Counting,
    Clearing,
    Tabulating,
}

impl Technique {
    /// Every one.
    pub const ALL: [Self; 19] = [
        Self::Patterns,
        Self::Components,
        Self::Images,
        Self::Perimeter,
        Self::Routes,
        Self::Occupancy,
        Self::Pruning,
        Self::Deepening,
        Self::Eagerness,
        Self::Direct,
        Self::Branching,
        Self::Novelty,
        Self::Shortening,
        Self::Placing,
        Self::Homing,
        Self::Permuting,
        Self::Counting,
        Self::Clearing,
        Self::Tabulating,
    ];
}

impl FromStr for Technique {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let is_named = |technique: &Self| format!("{technique:?}").eq_ignore_ascii_case(name);
        Self::ALL.into_iter().find(is_named).ok_or_else(|| format!("it is none of {:?}", Self::ALL))
    }
}

/// Work is counted in what the level loop spends on one word of one neighbour's key, of the order of ten nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuning {
    /// A bit for each [`Technique`] that is switched off.
    switched_off: u32,

    /// Those of the level loop.
    pub engine: Settings,

    /// Distinct tiles are solved depth-first if the board has at least this many rows and columns.
    pub least_deepening_side: usize,
    /// A search that ends within this many positions builds no table by itself.
    pub first_tables: u64,
    /// One that shares a cache looks there, and adds to the work there, from this size on.
    pub first_cache_look: u64,
    /// Tables may have this many of the cheapest entries for each position searched.
    pub entries_per_position: u64,
    /// The share of the search so far that a heuristic must have been able to spare.
    pub least_spared: f64,
    /// A perimeter is read if its depth is over this share of what the other heuristics give the start.
    pub perimeter_share: f64,
    /// An occupancy database is read if it gives the start over this share of what the others do.
    pub occupancy_share: f64,
    /// Over this share, pattern databases and routes are no longer read.
    pub dominant_share: f64,

    /// A proof that ends within this much work pays for no beam.
    pub head_start: u64,
    /// The work for each of the first turns of the methods that look for some solution.
    pub first_turn: u64,
    /// Those methods are not taken to have stalled until they have done this much.
    pub least_widening: u64,
    /// The width of the first beams, which are narrower on the largest boards.
    pub first_width: usize,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            switched_off: 0,
            engine: Settings::default(),
            least_deepening_side: 3,
            first_tables: 16_000,
            first_cache_look: 2000,
            entries_per_position: 4,
            least_spared: 0.7,
            perimeter_share: 0.75,
            occupancy_share: 1.0,
            dominant_share: 2.0,
            head_start: 1 << 24,
            first_turn: 1 << 18,
            least_widening: 1 << 27,
            first_width: 64,
        }
    }
}

impl Tuning {
    /// The shipped policy with every size so small that small boards reach the code for large searches.
    pub fn scaled_down() -> Self {
        Self {
            engine: Settings::scaled_down(),
            least_deepening_side: 2,
            first_tables: 8,
            first_cache_look: 8,
            entries_per_position: 400,
            head_start: 0,
            first_turn: 1,
            first_width: 1,
            ..Self::default()
        }
    }

    /// Uses every table that is built, whether or not it pays.
    #[must_use]
    pub fn using_every_table(self) -> Self {
        Self {
            least_spared: 0.0,
            perimeter_share: 0.0,
            occupancy_share: 0.0,
            dominant_share: f64::INFINITY,
            ..self
        }
    }

    /// Lets a proof run alone to its end.
    #[must_use]
    pub fn without_beams(self) -> Self {
        Self { head_start: u64::MAX, ..self }
    }

    /// Switches a technique off.
    #[must_use]
    pub fn without(self, technique: Technique) -> Self {
        Self { switched_off: self.switched_off | 1 << technique as u32, ..self }
    }

    /// The shipped tuning without the techniques in a list with commas.
    ///
    /// # Errors
    /// If a name is none of theirs.
    pub fn without_named(names: &str) -> Result<Self, String> {
        names.split(',').try_fold(Self::default(), |tuning, name| Ok(tuning.without(name.parse()?)))
    }

    /// Whether a technique is switched on.
    pub fn uses(&self, technique: Technique) -> bool {
        self.switched_off & 1 << technique as u32 == 0
    }
}
