//! The command line. Doc comments here are the `--help` text.

use std::{
    ffi::OsString,
    io::Read,
    net::IpAddr,
    num::{NonZeroU64, NonZeroUsize},
    path::PathBuf,
    time::Duration,
};

use clap::{Args, Parser, Subcommand, ValueEnum};
use slidebox_core::{BoardTexts, BuildError, Cell, Format, Metric, Puzzle};
use slidebox_search::{Algorithm, Layers, Search};

use crate::units;

const EXAMPLES: &str = "\
Examples:
  slidebox solve klotski
  slidebox count my.board --metric steps
  slidebox solve klotski --json | slidebox verify klotski -";

/// A fast, exact solver for sliding-block puzzles.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub flags: OutputFlags,
}

#[derive(Subcommand)]
pub enum Command {
    /// Find a shortest solution, or all of them
    Solve(SolveArgs),
    /// Count the reachable positions, layer by layer
    Count(CountArgs),
    /// Replay moves, and give their length or the first illegal one
    Verify(VerifyArgs),
    /// Print a board as it was understood
    Show(BoardArgs),
    /// Print the reachable position that is farthest from being solved
    Hardest(HardestArgs),
    /// Write the graph of positions, for graph tools
    Graph(GraphArgs),
    /// Draw, play and solve boards in a browser
    Serve(ServeArgs),
    /// Stand in for movit.py, with its flags and its output
    Movit(MovitArgs),
    /// List the built-in boards
    Boards,
}

#[derive(Args)]
pub struct BoardArgs {
    /// A file, a folder, `-` for standard input, the name of a built-in board, or a one-line board
    #[arg(required = true, value_name = "BOARD")]
    pub boards: Vec<OsString>,
    #[command(flatten)]
    pub rules: RuleFlags,
}

#[derive(Args)]
pub struct SolveArgs {
    /// List every shortest solution
    #[arg(long, group = "listing")]
    pub all: bool,
    /// List the first N shortest solutions
    #[arg(short = 'n', value_name = "N", group = "listing")]
    pub first: Option<NonZeroU64>,
    /// Also say how many shortest solutions there are
    #[arg(long)]
    pub count_solutions: bool,
    /// With --all or -n: list a shortest solution for each last position, shortest first
    #[arg(long, requires = "listing", conflicts_with = "count_solutions")]
    pub endings: bool,
    /// Also write the solution as an animated picture (.svg) or a page that plays it (.html)
    #[arg(short, long, value_name = "FILE", conflicts_with = "listing", value_parser = |path: &str| ending_in(path, &["svg", "html"]))]
    pub output: Option<PathBuf>,
    /// Make the .svg a sheet of numbered frames, to print
    #[arg(long, requires = "output")]
    pub sheet: bool,
    #[command(flatten)]
    pub input: BoardArgs,
    #[command(flatten)]
    pub engine: EngineFlags,
}

#[derive(Args)]
pub struct CountArgs {
    /// Stop at positions this far from the start
    #[arg(long, value_name = "D")]
    pub max_depth: Option<usize>,
    /// Also write the plot of positions by depth (.svg)
    #[arg(short, long, value_name = "FILE", value_parser = |path: &str| ending_in(path, &["svg"]))]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub input: BoardArgs,
    #[command(flatten)]
    pub engine: EngineFlags,
}

#[derive(Args)]
pub struct VerifyArgs {
    /// A file, `-` for standard input, or the name of a built-in board
    pub board: OsString,
    /// Moves such as `j:L g:DL`, or a file or `-` that holds them or the output of `solve --json`
    #[arg(required = true)]
    pub moves: Vec<OsString>,
    #[command(flatten)]
    pub rules: RuleFlags,
}

fn ending_in(path: &str, extensions: &[&str]) -> Result<PathBuf, String> {
    let path = PathBuf::from(path);
    let is_known =
        path.extension().is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)));
    is_known.then_some(path).ok_or_else(|| format!("the name should end in .{}", extensions.join(" or .")))
}

#[derive(Args)]
pub struct HardestArgs {
    #[command(flatten)]
    pub input: BoardArgs,
    #[command(flatten)]
    pub engine: EngineFlags,
}

#[derive(Args)]
pub struct GraphArgs {
    /// A file, `-` for standard input, or the name of a built-in board
    pub board: OsString,
    /// The file to write: GraphML (.graphml), DOT (.dot) or a list of edges (.csv)
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Keep only the positions and moves of shortest solutions
    #[arg(long)]
    pub shortest: bool,
    #[command(flatten)]
    pub rules: RuleFlags,
    #[command(flatten)]
    pub engine: EngineFlags,
}

#[derive(Args)]
pub struct ServeArgs {
    /// The address to listen on; any other than loopback lets other machines in
    #[arg(long, default_value = "127.0.0.1")]
    pub host: IpAddr,
    /// The port to listen on; 0 for any that is free
    #[arg(long, default_value_t = 7543)]
    pub port: u16,
    /// The most memory for each of the two searches that may run at once
    #[arg(long, value_name = "SIZE", default_value = "1GB", value_parser = units::parse_size)]
    pub memory: u64,
    /// The most time for each search
    #[arg(long, value_name = "TIME", default_value = "60", value_parser = units::parse_duration)]
    pub timeout: Duration,
}

#[derive(Args)]
pub struct MovitArgs {
    /// Find a solution for each position that `b` can leave from
    #[arg(long)]
    pub find_all: bool,
    /// Find the first N of those
    #[arg(long, value_name = "N")]
    pub find_n: Option<NonZeroU64>,
    /// Write a line of JSON for each solution
    #[arg(long)]
    pub json_output: bool,
    /// A board, as JSON or as a picture
    pub file: OsString,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Board")]
pub struct RuleFlags {
    /// board, movit, rush-hour, huarongdao, blocks-json, tiles, gnome or arrows [default: told by the content]
    #[arg(long)]
    pub format: Option<Format>,
    /// Replace the goal: the piece's bounding box must reach this cell, counted from 0; may repeat
    #[arg(long, value_name = "LABEL@ROW,COL", value_parser = parse_goal, allow_hyphen_values = true)]
    goal: Vec<(String, Cell)>,
    /// In the tiles format, put the blank first in the goal rather than last
    #[arg(long)]
    blank_first: bool,
    /// What costs 1: steps (one cell), slides (a straight line) or moves (any path) [default: the board's]
    #[arg(long)]
    metric: Option<Metric>,
    /// The most cells that one slide may cover [default: the board's]
    #[arg(long, value_name = "N")]
    max_slide: Option<NonZeroUsize>,
}

impl RuleFlags {
    pub fn reading<R: Read>(&self, texts: BoardTexts<R>) -> BoardTexts<R> {
        let texts = self.format.into_iter().fold(texts, BoardTexts::format);
        if self.blank_first { texts.blank_first() } else { texts }
    }

    pub fn apply(&self, mut puzzle: Puzzle) -> Result<Puzzle, BuildError> {
        if !self.goal.is_empty() {
            let builder = puzzle.to_builder().without_objective();
            puzzle = self
                .goal
                .iter()
                .fold(builder, |builder, (label, cell)| builder.goal(label, *cell))
                .build()?;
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

fn parse_goal(text: &str) -> Result<(String, Cell), &'static str> {
    let parse = || {
        let (label, place) = text.rsplit_once('@')?;
        let (row, col) = place.split_once(',')?;
        Some((label.to_owned(), Cell::new(row.trim().parse().ok()?, col.trim().parse().ok()?)))
    };
    parse().ok_or("give a label, a row and a column, as in b@3,1")
}

#[derive(Args, Default)]
#[command(next_help_heading = "Search")]
pub struct EngineFlags {
    /// How to search
    #[arg(long, value_enum, default_value_t)]
    algorithm: AlgorithmFlag,
    /// Threads to search on [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Put layers on disk rather than use more memory than this, as in 500MB or 2GiB [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = units::parse_size)]
    pub memory: Option<u64>,
    /// Stop rather than use more disk space than this; 0 for none [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = units::parse_size)]
    disk: Option<u64>,
    /// Save the search in this folder as it goes, and carry on from what is there
    #[arg(long, value_name = "DIR")]
    pub work_dir: Option<PathBuf>,
    /// Stop each board after this long, as in 30, 500ms, 5m or 2h
    #[arg(long, value_name = "TIME", value_parser = units::parse_duration)]
    pub timeout: Option<Duration>,
    /// How to store layers; the answers are the same
    #[arg(long, value_enum, default_value_t)]
    layers: LayersFlag,
    /// Search a position and its mirror image separately; the answers are the same
    #[arg(long)]
    no_symmetry: bool,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum LayersFlag {
    /// Turn dense once the search is large enough to pay for the tables
    #[default]
    Auto,
    /// Packed positions, split by hash
    Sharded,
    /// Numbered positions, where that applies: steps or slides, on at most 64 cells
    Dense,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum AlgorithmFlag {
    /// Choose for the board; proves the length shortest
    #[default]
    Auto,
    /// Breadth-first search; proves the length shortest
    Bfs,
    /// A* on the goal pieces' distances; proves the length shortest
    Astar,
    /// Best-first on the goal pieces' Manhattan distance; proves nothing
    Greedy,
    /// Depth-first search; proves nothing
    Dfs,
}

impl EngineFlags {
    pub fn thread_count(&self) -> usize {
        self.threads
            .map_or_else(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get), usize::from)
    }

    pub fn search<'a>(&self, puzzle: &'a Puzzle) -> Search<'a> {
        let mut search = Search::new(puzzle).algorithm(match self.algorithm {
            AlgorithmFlag::Auto => Algorithm::Auto,
            AlgorithmFlag::Bfs => Algorithm::Bfs,
            AlgorithmFlag::Astar => Algorithm::AStar,
            AlgorithmFlag::Greedy => Algorithm::Greedy,
            AlgorithmFlag::Dfs => Algorithm::Dfs,
        });
        search = search.symmetry(!self.no_symmetry).layers(match self.layers {
            LayersFlag::Auto => Layers::Auto,
            LayersFlag::Sharded => Layers::Sharded,
            LayersFlag::Dense => Layers::Dense,
        });
        if let Some(threads) = self.threads.map(usize::from).and_then(NonZeroUsize::new) {
            search = search.threads(threads);
        }
        if let Some(bytes) = self.memory {
            search = search.memory(bytes);
        }
        if let Some(bytes) = self.disk {
            search = search.disk(bytes);
        }
        if let Some(folder) = &self.work_dir {
            search = search.work_dir(folder);
        }
        if let Some(timeout) = self.timeout {
            search = search.timeout(timeout);
        }
        search
    }
}

#[derive(Args, Clone, Copy, Default)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// Write JSON Lines: one object a line
    #[arg(long, global = true)]
    pub json: bool,
    /// Leave out pictures, charts and progress
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// Say where the search's time and memory went
    #[arg(long, global = true)]
    pub stats: bool,
}
