//! Makes new levels from a puzzle's walls, pieces and goal, each with a proven length.
//!
//! Where the pieces are fixed and their arrangements few, it draws from a survey of them all. Otherwise it climbs.
//! Either way the work is a list of numbered jobs, which each depend on the seed alone and are taken in order.

mod climb;
mod drawing;
mod jobs;
mod mutation;
mod pack;
mod prover;
mod schedules;
mod selection;

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::ops::{ControlFlow, RangeInclusive};
use std::time::Duration;

use num_bigint::BigUint;
use slidebox_bfs::store::Resources;
use slidebox_bfs::{Halt, Halting, catch_limit};
use slidebox_core::Puzzle;
use slidebox_core::engine::mix;

use self::climb::Climber;
use self::drawing::{Draw, Drawn};
use self::jobs::run_jobs;
use self::pack::{Admission, Pack};
use self::prover::Prover;
use self::schedules::{Numbered, PackClimb, PackClimbs};
use self::selection::{Receiver, Selection};
use crate::search::running::compile;
use crate::{Activity, Error, Limit, Search, Solution, Survey};

/// The time for finding the hardest levels, if no other is set.
const DEFAULT_TIME: Duration = Duration::from_secs(55);
/// With no time limit, this many climbs in a row that add nothing end the search.
const PATIENCE: usize = 64;
/// The arrangements that are drawn for each level. Eight may be one level, turned and reflected.
const DRAWS: usize = 16;
/// The same for each length of a pack, where most are twins of others.
const DRAWS_FOR_A_PACK: usize = 256;

/// The levels that [`Search::generate`] is to make. The default is the hardest that it finds with the same pieces.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LevelRequest {
    /// How many.
    pub count: NonZeroUsize,
    /// The lengths of their shortest solutions, or `None` for the hardest. With doors, those have the most
    /// [idle moves](Level::idle_moves).
    pub lengths: Option<RangeInclusive<usize>>,
    /// The same seed gives the same levels on any number of threads, unless a limit cuts the search short.
    pub seed: u64,
    /// Lets the pieces other than goal pieces change, among the shapes and locks that they have, turned as well.
    /// With doors all may change, and take the doors of any other.
    pub vary: bool,
    /// Keeps only levels in which taking away any piece but a goal piece would shorten the solution, or with doors
    /// would spare an idle move.
    pub minimal: bool,
    /// Makes a pack: the levels come at the end, in rising order and spread evenly over `lengths`, and no two are twins.
    /// That is, mirrored or not, the one with more pieces has a third of them where the other has no such piece.
    pub pack: bool,
}

impl Default for LevelRequest {
    fn default() -> Self {
        Self { count: NonZeroUsize::MIN, lengths: None, seed: 0, vary: false, minimal: false, pack: false }
    }
}

/// A generated puzzle, with figures that tell how hard it is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Level {
    /// The puzzle.
    pub puzzle: Puzzle,
    /// The length of its shortest solution, which is proven.
    pub length: usize,
    /// One such solution.
    pub solution: Solution,
    /// How many of them are [distinct](crate::Solutions::distinct), where that is cheap to find.
    pub distinct: Option<u64>,
    /// With doors, how many moves of that solution let no piece out.
    pub idle_moves: Option<usize>,
    /// How many shortest solutions it has. With doors they are counted only if its positions are.
    pub solutions: Option<BigUint>,
    /// How many positions its start can reach, unless they were too many to count.
    pub positions: Option<u64>,
}

/// What makes a level hard: its length, less the move that each piece needs to leave by a door.
fn hardness(puzzle: &Puzzle, length: usize) -> usize {
    if puzzle.has_doors() { length - puzzle.leavers().count() } else { length }
}

impl Search<'_> {
    /// Gives `receive` new levels with the puzzle's walls, rules and goal, until it breaks. No two are the same,
    /// even turned or mirrored. Those of given lengths come as they are found, and the hardest at the end.
    ///
    /// The answer is how many it gave, which is fewer than were asked for only if there are no more. If a limit
    /// comes first, it has given what it found. The hardest are sought until the time limit, or else for at most a
    /// minute.
    ///
    /// ```
    /// # use std::ops::ControlFlow;
    /// # use slidebox_core::Puzzle;
    /// # use slidebox_search::{LevelRequest, Search};
    /// let mut request = LevelRequest::default();
    /// (request.count, request.lengths) = (3.try_into()?, Some(20..=30));
    /// let made = Search::new(&Puzzle::parse("1A9BF0C00")?).generate(&request, |level| {
    ///     assert!((20..=30).contains(&level.length));
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(made.answer, Ok(3));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::PackWithoutRange`], or as for [`Self::solve`].
    pub fn generate(
        &self,
        request: &LevelRequest,
        mut receive: impl FnMut(Level) -> ControlFlow<()> + Send,
    ) -> Result<Survey<usize>, Error> {
        generate(self, request, &mut receive)
    }
}

fn generate(search: &Search, request: &LevelRequest, receive: Receiver) -> Result<Survey<usize>, Error> {
    search.check_has_objective()?;
    if request.pack && request.lengths.as_ref().is_none_or(|lengths| *lengths.end() == usize::MAX) {
        return Err(Error::PackWithoutRange);
    }
    let patience = if search.has_timeout() { usize::MAX } else { PATIENCE };
    let default_time = (!search.has_timeout() && request.lengths.is_none()).then_some(DEFAULT_TIME);
    default_time.into_iter().fold(search.clone(), Search::timeout).answer(|resources, _| {
        let selection = &mut Selection::new(search.puzzle, request, resources.memory, receive);
        let ended = survey(search, resources, request, request.seed).and_then(|drawn| {
            resources.monitor.switch_to(Activity::Hunting);
            let prover = &Prover::new(resources, search.shared_cache());
            if request.pack {
                let bytes = request.count.get().saturating_mul(Pack::bytes_per_level(search.puzzle));
                let _lease = resources.memory.reserve(bytes)?;
                let mut pack = Pack::new(request);
                let ended = match drawn {
                    Some(drawn) => draw_pack(search, request, drawn, prover, &mut pack),
                    None => climb_for_pack(search.puzzle, request, patience, prover, &mut pack),
                };
                selection.hold(pack.into_levels());
                return ended;
            }
            match drawn {
                Some(drawn) => draw(search.puzzle, request, &drawn, prover, selection),
                None => climb(search.puzzle, request, patience, prover, selection),
            }
        });
        let is_met = selection.finish();
        match ended {
            Err(Halt::Limit(limit)) if is_met && limit != Limit::Interrupt => Ok(selection.given),
            ended => ended.map(|()| selection.given),
        }
    })
}

/// Enough arrangements to meet the request, if they can all be surveyed.
fn survey(
    search: &Search,
    resources: Resources,
    request: &LevelRequest,
    seed: u64,
) -> Halting<Option<Drawn>> {
    if request.vary || search.puzzle.has_doors() {
        return Ok(None);
    }
    let most = most_drawn(request);
    let draw = match request.lengths {
        _ if request.pack => Draw::EachLength(most),
        Some(_) => Draw::AtRandom(most),
        None => Draw::Hardest(most),
    };
    let drawn = compile(search.puzzle, resources.runtime()).and_then(|(space, _tables)| {
        drawing::arrangements(resources, &space, request.lengths.as_ref(), draw, seed)
    });
    match catch_limit(drawn)? {
        Err(Limit::Memory) => Ok(None),
        drawn => Ok(Some(drawn?)),
    }
}

fn most_drawn(request: &LevelRequest) -> usize {
    let for_twins = if request.pack { DRAWS_FOR_A_PACK } else { 0 };
    if request.minimal {
        usize::MAX
    } else {
        request.count.get().saturating_mul(DRAWS).saturating_add(for_twins)
    }
}

/// Fills a pack from a draw. With a time limit it draws again, for as long as some arrangement has a length that
/// is lacking.
fn draw_pack(
    search: &Search,
    request: &LevelRequest,
    mut drawn: Drawn,
    prover: &Prover,
    pack: &mut Pack,
) -> Halting<()> {
    let resources = prover.resources;
    for round in 1.. {
        // The levels at hand may be what keeps the lacking ones out.
        let admission = if round == 1 { Admission::NoTwin } else { Admission::DisplacingOne };
        let lengths = offer_drawn(search.puzzle, request, &drawn, admission, prover, pack)?;
        if pack.open.iter().all(|slot| lengths.range(slot.clone()).next().is_none()) {
            break;
        }
        if !search.has_timeout() {
            return Err(Limit::Effort.into());
        }
        drop(drawn);
        drawn = survey(search, resources, request, request.seed ^ mix(round))?.ok_or(Limit::Memory)?;
        resources.monitor.switch_to(Activity::Hunting);
    }
    Ok(())
}

/// Offers the longest first, since they are the fewest to choose from. It returns all the lengths that were drawn.
fn offer_drawn(
    puzzle: &Puzzle,
    request: &LevelRequest,
    drawn: &Drawn,
    admission: Admission,
    prover: &Prover,
    pack: &mut Pack,
) -> Halting<BTreeSet<usize>> {
    let mut lengths = BTreeSet::new();
    for (position, length) in (0..drawn.len()).map(|place| drawn.at(place)) {
        prover.poll()?;
        lengths.insert(length);
        if !pack.open.iter().any(|slot| slot.contains(&length)) {
            continue;
        }
        let level = puzzle.starting_from(&position);
        if pack.wants(&level, length, admission) && (!request.minimal || prover.is_minimal(&level, length)?) {
            pack.offer(prover.measure(level, Some(u64::MAX))?, admission);
        }
    }
    Ok(lengths)
}

fn climb_for_pack(
    puzzle: &Puzzle,
    request: &LevelRequest,
    patience: usize,
    prover: &Prover,
    pack: &mut Pack,
) -> Halting<()> {
    let climber = Climber::new(puzzle, request, prover.resources.memory)?;
    run_jobs(
        &mut PackClimbs::new(pack, patience),
        prover,
        &|PackClimb { number, aim, open }, prover, levels| {
            let is_wanted = |length: usize| open.iter().any(|slot| slot.contains(&length));
            climber.climb(*number, Some(aim), &is_wanted, prover, levels)
        },
    )
}

fn draw(
    puzzle: &Puzzle,
    request: &LevelRequest,
    drawn: &Drawn,
    prover: &Prover,
    selection: &mut Selection,
) -> Halting<()> {
    run_jobs(&mut Numbered::new(selection, drawn.len(), usize::MAX), prover, &|&number, prover, levels| {
        let (position, length) = drawn.at(number);
        let level = puzzle.starting_from(&position);
        if !request.minimal || prover.is_minimal(&level, length)? {
            levels.push(prover.measure(level, Some(u64::MAX))?);
        }
        Ok(())
    })?;
    // Only a list that was not cut short shows that there are no more.
    let may_lack_some = !selection.is_over && drawn.len() >= most_drawn(request);
    if may_lack_some { Err(Limit::Effort.into()) } else { Ok(()) }
}

fn climb(
    puzzle: &Puzzle,
    request: &LevelRequest,
    patience: usize,
    prover: &Prover,
    selection: &mut Selection,
) -> Halting<()> {
    let climber = Climber::new(puzzle, request, prover.resources.memory)?;
    selection.gives_at_once = request.lengths.is_some();
    run_jobs(&mut Numbered::new(selection, usize::MAX, patience), prover, &|&number, prover, levels| {
        climber.climb(number, request.lengths.as_ref(), &|_| false, prover, levels)
    })
}
