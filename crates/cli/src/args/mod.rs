//! The commands and their own arguments. Doc comments here are the `--help` text.

mod cluster;
mod examples;
mod flags;
mod goal;
mod units;

use std::ffi::OsString;
use std::net::IpAddr;
use std::num::{NonZeroU64, NonZeroUsize};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum};
use clap_complete::Shell;
use slidebox_search::{default_memory, within_process_limits};
use slidebox_web::MOST_SEARCHES;

pub use self::flags::{AlgorithmFlags, EngineFlags, OutputFlags, ProgressForm, ResourceFlags, RuleFlags};

/// The headings of the flags that `-h` leaves out.
const READING: &str = "Reading the board";
const ADVANCED: &str = "Advanced";

/// A fast, exact solver for sliding-block puzzles.
#[derive(Parser)]
#[command(version, after_help = examples::OVERVIEW)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub flags: OutputFlags,
}

#[derive(Subcommand)]
pub enum Command {
    /// Find a shortest solution, or all of them
    #[command(after_help = examples::SOLVE_IN_BRIEF, after_long_help = examples::SOLVE)]
    Solve(SolveArgs),
    /// Count the positions that can be reached, and how far each is from the start
    #[command(after_help = examples::COUNT)]
    Count(CountArgs),
    /// Replay moves, and give their length or the first illegal one
    #[command(after_help = examples::VERIFY)]
    Verify(VerifyArgs),
    /// Show a half-played game, and its best next move
    #[command(after_help = examples::HINT)]
    Hint(HintArgs),
    /// Print a board as it was understood
    #[command(after_help = examples::SHOW)]
    Show(ShowArgs),
    /// Print the reachable position that is farthest from being solved
    #[command(after_help = examples::HARDEST)]
    Hardest(HardestArgs),
    /// Try every way to place a board's pieces, and print the hardest
    #[command(after_help = examples::SURVEY)]
    Survey(SurveyArgs),
    /// Make new levels with a board's walls and goal, each with a proven length
    #[command(after_help = examples::GENERATE)]
    Generate(GenerateArgs),
    /// Draw reachable positions at random, each with its length and its best moves
    #[command(after_help = examples::SAMPLE)]
    Sample(SampleArgs),
    /// Write the graph of positions, for graph tools
    #[command(after_help = examples::GRAPH)]
    Graph(GraphArgs),
    /// Draw, play and solve boards in a browser
    Serve(ServeArgs),
    /// Stand in for movit.py, with its flags and its output
    Movit(MovitArgs),
    /// List the built-in boards
    Boards,
    /// Print a script that completes commands and flags in a shell
    Completions {
        /// The shell
        shell: Shell,
    },
    /// Print the man page
    Man,
}

impl Command {
    /// Whether this process only helps another, which prints the result.
    pub fn is_follower(&self) -> bool {
        match self {
            Self::Solve(SolveArgs { engine, .. }) | Self::Count(CountArgs { engine, .. }) => {
                engine.cluster.is_follower()
            }
            _ => false,
        }
    }

    /// The fields of its JSON that make the columns of its CSV, if it has any.
    pub fn columns(&self) -> Option<&'static str> {
        Some(match self {
            Self::Solve(SolveArgs { directions: Some(_), .. }) => {
                "name,status,metric,length,lower_bound,solutions,index,moves,visited,seconds,reason,message,note,directions"
            }
            Self::Solve(_) => {
                "name,status,metric,length,lower_bound,solutions,index,moves,visited,seconds,reason,message,note"
            }
            Self::Count(_) => {
                "name,status,metric,states,depth,arrangements,visited,seconds,reason,message,note"
            }
            Self::Verify(_) => "name,status,metric,solved,length,illegal_move,message,note",
            Self::Hardest(_) => "name,status,metric,length,ties,board,visited,seconds,reason,message,note",
            Self::Survey(_) => {
                "name,status,metric,arrangements,components,solvable,length,ties,board,seconds,reason,message,note"
            }
            Self::Generate(_) => {
                "name,status,metric,length,solutions,positions,pieces,board,reason,message,note,idle_moves,distinct,moves"
            }
            Self::Sample(_) => "name,status,metric,index,length,best_moves,grid,board,reason,message,note",
            Self::Hint(_) => {
                "name,status,metric,played,move,moves_left,best_moves,lower_bound,visited,seconds,reason,message,note"
            }
            Self::Show(_) => "name,status,format,metric,rows,cols,pieces,objective,board,message,note",
            Self::Boards => "id,name,rows,cols,pieces,source",
            _ => return None,
        })
    }

    /// The budget that it was given to search in, if any, and its threads.
    pub fn memory_limit(&self) -> Option<(u64, usize)> {
        match self {
            Self::Solve(SolveArgs { engine: EngineFlags { resources, .. }, .. })
            | Self::Count(CountArgs { engine: EngineFlags { resources, .. }, .. })
            | Self::Hardest(HardestArgs { resources, .. })
            | Self::Hint(HintArgs { resources, .. })
            | Self::Survey(SurveyArgs { resources, .. })
            | Self::Generate(GenerateArgs { resources, .. })
            | Self::Sample(SampleArgs { resources, .. })
            | Self::Graph(GraphArgs { resources, .. }) => {
                Some((resources.memory?, EngineFlags::from(*resources).thread_count()))
            }
            Self::Serve(args) => Some((args.memory(), EngineFlags::default().thread_count())),
            _ => None,
        }
    }
}

#[derive(Args)]
pub struct BoardArgs {
    /// A file, a screenshot, a folder, `-` for standard input, a name from `slidebox boards`, or a board on one line
    #[arg(required = true, value_name = "BOARD")]
    pub boards: Vec<OsString>,
    #[command(flatten)]
    pub rules: RuleFlags,
}

#[derive(Args)]
#[command(group = ArgGroup::new("several").args(["all", "first", "count_solutions"]).multiple(true))]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub struct SolveArgs {
    /// List every shortest solution
    #[arg(long, group = "listing")]
    pub all: bool,
    /// List the first N shortest solutions
    #[arg(short = 'n', value_name = "N", group = "listing")]
    pub first: Option<NonZeroU64>,
    /// Also say how many shortest solutions there are
    #[arg(long, hide_short_help = true)]
    pub count_solutions: bool,
    /// With --all, -n or --count-solutions: take solutions that are the same moves in another order as one
    #[arg(long, requires = "several", conflicts_with = "endings", hide_short_help = true)]
    pub distinct: bool,
    /// With --all or -n: list a shortest way to each solved position, the shortest first
    #[arg(long, requires = "listing", conflicts_with_all = ["count_solutions", "work_dir", "hosts"])]
    #[arg(hide_short_help = true)]
    pub endings: bool,
    /// Also write an animation (.svg) or a player (.html)
    #[arg(short, long, value_name = "FILE", conflicts_with = "listing")]
    #[arg(value_parser = |path: &str| ending_in(path, &["svg", "html"]))]
    pub output: Option<PathBuf>,
    /// Make that file pages of numbered frames, to print; with .html and several boards, a booklet of them all
    #[arg(long, requires = "output", hide_short_help = true)]
    pub sheet: bool,
    /// On a terminal, draw the board after every move, and not only as many as fit the screen
    #[arg(long, conflicts_with = "listing", hide_short_help = true)]
    pub frames: bool,
    /// For tiles with one blank: write a solution as the directions of the blank, or of the tiles
    #[arg(long, value_enum, value_name = "WHOSE", hide_short_help = true)]
    pub directions: Option<Directions>,
    #[command(flatten)]
    pub input: BoardArgs,
    #[command(flatten)]
    pub method: AlgorithmFlags,
    #[command(flatten)]
    pub engine: EngineFlags,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Directions {
    Blank,
    Tiles,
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
pub struct ShowArgs {
    /// Also draw the board (.svg)
    #[arg(short, long, value_name = "FILE", value_parser = |path: &str| ending_in(path, &["svg"]))]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub input: BoardArgs,
}

#[derive(Args)]
pub struct VerifyArgs {
    /// A file, a screenshot, a folder, `-` for standard input, a name from `slidebox boards`, or a board on one line
    pub board: OsString,
    /// Moves such as `j:L g:DL`, `A+2` or for tiles `urdd`, or a file or `-` that holds them or the output of `solve --json`, which
    /// may follow more boards. Without any, BOARD is the output of `generate --json`, which has its own
    pub moves: Vec<OsString>,
    #[command(flatten)]
    pub rules: RuleFlags,
}

#[derive(Args)]
pub struct HintArgs {
    /// A file, a screenshot, `-` for standard input, a name from `slidebox boards`, or a board on one line. Without moves it may hold many boards
    pub board: OsString,
    /// The moves that have been played, such as `j:L g:DL`, or a file or `-` that holds them
    pub moves: Vec<OsString>,
    #[command(flatten)]
    pub rules: RuleFlags,
    #[command(flatten)]
    pub resources: ResourceFlags,
}

fn ending_in(path: &str, extensions: &[&str]) -> Result<PathBuf, String> {
    let path = PathBuf::from(path);
    let is_known =
        path.extension().is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)));
    is_known.then_some(path).ok_or_else(|| format!("the name should end in .{}", extensions.join(" or .")))
}

#[derive(Args)]
pub struct HardestArgs {
    /// Print every position that is as far
    #[arg(long)]
    pub all: bool,
    #[command(flatten)]
    pub input: BoardArgs,
    #[command(flatten)]
    pub resources: ResourceFlags,
}

#[derive(Args)]
pub struct SurveyArgs {
    #[command(flatten)]
    pub input: BoardArgs,
    #[command(flatten)]
    pub resources: ResourceFlags,
}

#[derive(Args)]
pub struct GenerateArgs {
    /// A file, a screenshot, `-` for standard input, a name from `slidebox boards`, or a board on one line
    pub board: OsString,
    /// How many levels
    #[arg(short = 'n', value_name = "N", default_value = "1")]
    pub count: NonZeroUsize,
    /// The length of their shortest solutions, as in 20..30, 20.., ..30 or 25 [default: the hardest found]
    #[arg(long, value_name = "MIN..MAX", value_parser = units::parse_lengths)]
    pub length: Option<RangeInclusive<usize>>,
    /// Another seed gives other levels
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    /// Add, remove, turn and exchange pieces other than those with a goal, using the board's own shapes
    #[arg(long)]
    pub vary: bool,
    /// Keep only levels where taking away any piece but a goal piece would shorten the solution
    #[arg(long)]
    pub minimal: bool,
    /// Make a pack of levels that rise evenly over --length, which it needs, with no two nearly the same
    #[arg(long, requires = "length")]
    pub pack: bool,
    #[command(flatten)]
    pub rules: RuleFlags,
    #[command(flatten)]
    pub resources: ResourceFlags,
}

#[derive(Args)]
pub struct SampleArgs {
    /// A file, a screenshot, `-` for standard input, a name from `slidebox boards`, or a board on one line
    pub board: OsString,
    /// How many positions. Each is drawn afresh, so one may come twice
    #[arg(short = 'n', value_name = "N", default_value = "1")]
    pub count: NonZeroUsize,
    /// Another seed gives other positions
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    pub rules: RuleFlags,
    #[command(flatten)]
    pub resources: ResourceFlags,
}

#[derive(Args)]
pub struct GraphArgs {
    /// A file, a screenshot, `-` for standard input, a name from `slidebox boards`, or a board on one line
    pub board: OsString,
    /// The file to write: .graphml, .dot, or .csv for a list of edges
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Keep only the positions and moves of shortest solutions
    #[arg(long)]
    pub shortest: bool,
    #[command(flatten)]
    pub rules: RuleFlags,
    #[command(flatten)]
    pub resources: ResourceFlags,
}

#[derive(Args)]
pub struct ServeArgs {
    /// The address to listen on; any other than loopback lets other machines in
    #[arg(long, default_value = "127.0.0.1")]
    pub host: IpAddr,
    /// The port to listen on; 0 for any that is free
    #[arg(long, default_value_t = 7543)]
    pub port: u16,
    /// The most memory for each of the two searches that may run at once [default: 1GB, or less if memory is short]
    #[arg(long, value_name = "SIZE", value_parser = units::parse_memory)]
    memory: Option<u64>,
    /// The most time for each search
    #[arg(long, value_name = "TIME", default_value = "60", value_parser = units::parse_duration)]
    pub timeout: Duration,
}

impl ServeArgs {
    /// The memory for each search. Together they keep to the budget that another command has for its one.
    pub fn memory(&self) -> u64 {
        const USUAL: u64 = 1_000_000_000;
        /// One for each search, and one for the tables that are kept between searches.
        const SHARES: u64 = MOST_SEARCHES as u64 + 1;
        match self.memory {
            Some(bytes) => within_process_limits(bytes.saturating_mul(SHARES)) / SHARES,
            None => USUAL.min(default_memory() / SHARES),
        }
    }
}

#[derive(Args)]
pub struct MovitArgs {
    /// Find a solution for each position that `b` can leave from
    #[arg(long)]
    pub find_all: bool,
    /// Find the first N of those, or all if N is 0 or less
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub find_n: Option<i128>,
    /// Write a line of JSON for each solution
    #[arg(long)]
    pub json_output: bool,
    /// A board, as JSON or as a picture
    pub file: OsString,
}
