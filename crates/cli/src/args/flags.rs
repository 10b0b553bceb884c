//! The groups of flags that several commands share. Doc comments here are the `--help` text.

use std::io::Read;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use slidebox_core::{BoardTexts, Format, Metric, Puzzle};
use slidebox_search::tuning::Tuning;
use slidebox_search::{Algorithm, HeuristicCache, Layers, Search, default_memory, within_process_limits};

use super::cluster::ClusterFlags;
use super::goal::{GoalFile, GoalFlag, with_goal};
use super::{ADVANCED, READING, units};

#[derive(Args, Clone, Default)]
pub struct RuleFlags {
    /// board, rush-hour, tiles, huarongdao, arrows, gnome, movit, blocks-json, drexel, corners, sizes, jimslide, level or
    /// lumi [default: told by the content]
    #[arg(long, help_heading = READING, hide_short_help = true)]
    pub format: Option<Format>,
    /// Give a piece a goal, in place of the board's
    ///
    /// The piece's top left corner must reach this cell. Rows and columns count from 0, and * stands for any. Repeat
    /// the flag for more pieces.
    #[arg(long, value_name = "LABEL@ROW,COL", allow_hyphen_values = true)]
    goal: Vec<GoalFlag>,
    /// Take the goal from this file, written as the board is
    #[arg(long, value_name = "FILE", value_parser = GoalFile::read, group = "other_goal", conflicts_with = "goal")]
    #[arg(help_heading = READING, hide_short_help = true)]
    pub goal_file: Option<GoalFile>,
    /// In the tiles format, put the blank first in the goal rather than last
    #[arg(long, group = "other_goal", help_heading = READING, hide_short_help = true)]
    blank_first: bool,
    /// In the tiles format, make the goal a clockwise spiral
    #[arg(long, group = "other_goal", help_heading = READING, hide_short_help = true)]
    snail: bool,
    /// Take the second of two grids or lines as the goal of the first
    #[arg(long, group = "other_goal", help_heading = READING, hide_short_help = true)]
    pair: bool,
    /// Read a grid as Rush Hour, in which this car must reach the exit
    #[arg(long, value_name = "LABEL", help_heading = READING, hide_short_help = true)]
    red: Option<String>,
    /// Read this symbol as the floor of a grid, or as the blank among tiles
    #[arg(long, value_name = "SYMBOL", allow_negative_numbers = true, help_heading = READING, hide_short_help = true)]
    floor: Option<String>,
    /// What counts as one move: steps, slides or moves
    ///
    /// A step is one cell, a slide a straight line, and a move any path [default: the board's]
    #[arg(long)]
    metric: Option<Metric>,
    /// The most cells that one slide may cover [default: the board's]
    #[arg(long, value_name = "N", help_heading = READING, hide_short_help = true)]
    max_slide: Option<NonZeroUsize>,
}

impl RuleFlags {
    pub fn reading<R: Read>(&self, texts: BoardTexts<R>) -> BoardTexts<R> {
        let texts = self.floor.as_deref().into_iter().fold(texts, BoardTexts::floor);
        self.reading_built_in(self.format.into_iter().fold(texts, BoardTexts::format))
    }

    /// A built-in board is in our own format, whatever others on the command line are in.
    pub fn reading_built_in<R: Read>(&self, mut texts: BoardTexts<R>) -> BoardTexts<R> {
        if let Some(label) = &self.red {
            texts = texts.red(label);
        }
        match &self.goal_file {
            Some(file) => texts.goal(&*file.bytes),
            None if self.blank_first => texts.blank_first(),
            None if self.snail => texts.snail(),
            None if self.pair => texts.pair(),
            None => texts,
        }
    }

    /// Whether any says how to read a text.
    pub fn are_for_text(&self) -> bool {
        let has_value =
            [self.format.is_some(), self.goal_file.is_some(), self.red.is_some(), self.floor.is_some()];
        has_value.contains(&true) || self.blank_first || self.snail || self.pair
    }

    pub fn replaces_goal(&self) -> bool {
        !self.goal.is_empty()
    }

    pub fn apply(&self, mut puzzle: Puzzle) -> Result<Puzzle, String> {
        if self.replaces_goal() {
            puzzle = with_goal(&puzzle, &self.goal)?;
        }
        if let Some(metric) = self.metric {
            puzzle = puzzle.with_metric(metric);
        }
        if self.max_slide.is_some() {
            puzzle = puzzle.with_max_slide(self.max_slide);
        }
        Ok(puzzle)
    }
}

// How `solve` searches.
#[derive(Args)]
pub struct AlgorithmFlags {
    /// How to solve
    #[arg(long, value_parser = algorithm_parser(), default_value_t)]
    #[arg(help_heading = ADVANCED, hide_short_help = true)]
    algorithm: Algorithm,
    /// With --algorithm beam: keep this many positions at each depth [default: try wider beams while they find
    /// shorter solutions]
    #[arg(long, value_name = "N", help_heading = ADVANCED, hide_short_help = true)]
    width: Option<NonZeroUsize>,
}

impl AlgorithmFlags {
    pub fn apply<'a>(&self, search: Search<'a>) -> Search<'a> {
        let search = search.algorithm(self.algorithm);
        match self.width {
            Some(width) => search.width(width),
            None => search,
        }
    }
}

// The flags of `solve` and `count`.
#[derive(Args, Default)]
pub struct EngineFlags {
    /// Save the search in this folder as it goes, and carry on from what is there
    #[arg(long, value_name = "DIR", help_heading = ADVANCED, hide_short_help = true)]
    pub work_dir: Option<PathBuf>,
    #[command(flatten)]
    pub resources: ResourceFlags,
    #[command(flatten)]
    pub cluster: ClusterFlags,
    /// What the boards of a batch share. A single board has none, and so may take a beam's solution once it is proven.
    #[arg(skip)]
    pub cache: OnceLock<HeuristicCache>,
}

// Those of them that any search can use.
#[derive(Args, Clone, Copy, Default)]
pub struct ResourceFlags {
    /// Threads to search on [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    #[arg(hide_short_help = true)]
    threads: Option<u16>,
    /// Use at most this much memory, as in 500MB or 2GiB; a larger search goes on from disk [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = units::parse_memory, hide_short_help = true)]
    pub memory: Option<u64>,
    /// Stop rather than use more disk space than this; 0 for none [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = units::parse_size)]
    #[arg(help_heading = ADVANCED, hide_short_help = true)]
    pub disk: Option<u64>,
    /// Stop the search of each board after this long, as in 30 (seconds), 500ms, 5m or 2h
    #[arg(long, value_name = "TIME", value_parser = units::parse_duration)]
    pub timeout: Option<Duration>,
    /// How to store the positions of each depth; the answers are the same
    #[arg(long, value_enum, default_value_t, help_heading = ADVANCED, hide_short_help = true)]
    layers: LayersFlag,
    /// Search a position and its mirror image separately; the answers are the same
    #[arg(long, help_heading = ADVANCED, hide_short_help = true)]
    no_symmetry: bool,
    /// Switch a heuristic or an anytime method off, for benchmarks
    #[arg(long, hide = true, value_name = "TECHNIQUES", value_parser = Tuning::without_named)]
    without: Option<Tuning>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum LayersFlag {
    /// Begin sharded, and switch to dense when that would be faster
    #[default]
    Auto,
    /// In hash sets, which suit every board
    Sharded,
    /// Numbered positions, where that applies: steps or slides, on at most 64 cells
    Dense,
}

/// Lists the algorithms for `--help` and for completion.
fn algorithm_parser() -> impl TypedValueParser<Value = Algorithm> {
    let values = Algorithm::ALL.iter().map(|algorithm| {
        PossibleValue::new(algorithm.name()).help(match algorithm {
            Algorithm::Auto => "Choose for the board; proves the length shortest",
            Algorithm::Bfs => "Breadth-first search; proves the length shortest",
            Algorithm::AStar => "A* on the goal pieces' distances; proves the length shortest",
            Algorithm::Beam => "Keep only the most promising positions of each layer; proves nothing",
            Algorithm::Greedy => "Best-first on the goal pieces' Manhattan distance; proves nothing",
            Algorithm::Dfs => "Depth-first search; proves nothing",
            _ => "",
        })
    });
    PossibleValuesParser::new(values).try_map(|name| name.parse::<Algorithm>())
}

impl From<ResourceFlags> for EngineFlags {
    fn from(resources: ResourceFlags) -> Self {
        Self { resources, ..Self::default() }
    }
}

impl EngineFlags {
    /// The most threads, if that is not one for each core.
    pub fn threads(&self) -> Option<NonZeroUsize> {
        self.resources.threads.and_then(|count| NonZeroUsize::new(count.into()))
    }

    pub fn thread_count(&self) -> usize {
        self.threads().or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }

    /// The memory that all the boards of one command may take at once.
    pub fn budget(&self) -> u64 {
        self.resources.memory.map_or_else(default_memory, within_process_limits)
    }

    pub fn search<'a>(&self, puzzle: &'a Puzzle) -> Search<'a> {
        let mut search = Search::new(puzzle);
        search = search.symmetry(!self.resources.no_symmetry).layers(match self.resources.layers {
            LayersFlag::Auto => Layers::Auto,
            LayersFlag::Sharded => Layers::Sharded,
            LayersFlag::Dense => Layers::Dense,
        });
        let ResourceFlags { memory, disk, timeout, without, .. } = self.resources;
        search = search.tuning(without.unwrap_or_default());
        search = self.threads().into_iter().fold(search, Search::threads);
        search = memory.into_iter().fold(search, Search::memory);
        search = disk.into_iter().fold(search, Search::disk);
        search = timeout.into_iter().fold(search, Search::timeout);
        search = self.work_dir.iter().fold(search, Search::work_dir);
        search = self.cache.get().cloned().into_iter().fold(search, Search::cache);
        self.cluster.apply(search)
    }
}

#[derive(Args, Clone, Copy, Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub struct OutputFlags {
    /// Write JSON Lines: one object a line
    #[arg(long, global = true)]
    pub json: bool,
    /// Write a table for a spreadsheet: one row a result
    #[arg(long, global = true, conflicts_with = "json", hide_short_help = true)]
    pub csv: bool,
    /// Leave out pictures, charts and progress
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// How to show progress on standard error [default: bar on a terminal, and otherwise none]
    #[arg(long, global = true, value_name = "FORM", help_heading = ADVANCED, hide_short_help = true)]
    pub progress: Option<ProgressForm>,
    /// Say where the search's time and memory went
    #[arg(long, global = true, help_heading = ADVANCED, hide_short_help = true)]
    pub stats: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum ProgressForm {
    Bar,
    /// A line of JSON about ten times a second
    Json,
    None,
}
