//! The keywords of every search, and running one while Python goes on.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use bytesize::ByteSize;
use crossbeam::channel::{self, RecvTimeoutError};
use pyo3::exceptions::{PyOSError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use slidebox_core::{Metric, Puzzle};
use slidebox_search::{Algorithm, Cancel, Error, HeuristicCache, Search};

use crate::game::Game;
use crate::wording::invalid;

pub const POLL: Duration = Duration::from_millis(50);
const MOST_THREADS: NonZeroUsize = NonZeroUsize::new(1024).unwrap();

/// Makes a search with the caller's settings.
pub type Searcher<'a> = &'a dyn for<'b> Fn(&'b Puzzle) -> Search<'b>;

/// Tables that searches share. Puzzles with the same pieces, walls and goal then build them once.
#[pyclass(frozen, module = "slidebox")]
pub struct Cache(HeuristicCache);

#[pymethods]
impl Cache {
    #[new]
    fn new() -> Self {
        Self(HeuristicCache::new())
    }

    /// The memory that it holds.
    #[getter]
    fn bytes(&self) -> u64 {
        self.0.bytes()
    }
}

/// A snapshot of a running search.
#[pyclass(frozen, get_all, module = "slidebox")]
pub struct Progress {
    /// What it is doing, in words.
    activity: String,
    /// The depth of the layer in hand.
    depth: usize,
    /// The positions found so far.
    positions: u64,
    /// The bytes in use.
    memory: u64,
    /// The time since it began.
    seconds: f64,
    /// No solution is shorter than this.
    lower_bound: Option<usize>,
    /// The length of the best solution so far.
    best_length: Option<usize>,
    /// An estimate of the share of the whole time that has passed, from 0 to 1. It never falls.
    fraction: Option<f64>,
    /// An estimate of the time until it ends.
    seconds_left: Option<f64>,
    /// An estimate of the positions that a count will have found at its end.
    estimated_positions: Option<f64>,
}

#[derive(Default)]
pub struct Options {
    metric: Option<Metric>,
    pub timeout: Option<Duration>,
    memory: Option<u64>,
    disk: Option<u64>,
    threads: Option<NonZeroUsize>,
    progress: Option<Py<PyAny>>,
    cache: Option<HeuristicCache>,
    algorithm: Algorithm,
    width: Option<NonZeroUsize>,
}

impl Options {
    pub fn new(keywords: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let mut options = Self::default();
        for (name, value) in keywords.into_iter().flatten() {
            let name = name.to_string();
            options.set(&name, &value).map_err(|error| {
                let py = value.py();
                PyErr::from_type(error.get_type(py), format!("{name}: {}", error.value(py)))
            })?;
        }
        Ok(options)
    }

    fn set(&mut self, name: &str, value: &Bound<PyAny>) -> PyResult<()> {
        let given = Some(value).filter(|value| !value.is_none());
        match name {
            "metric" => {
                self.metric = given.map(|it| it.extract::<String>()?.parse().map_err(invalid)).transpose()?;
            }
            "timeout" => {
                let seconds = |it: &Bound<PyAny>| Duration::try_from_secs_f64(it.extract()?).map_err(invalid);
                self.timeout = given.map(seconds).transpose()?;
            }
            "memory" => self.memory = given.map(size).transpose()?,
            "disk" => self.disk = given.map(size).transpose()?,
            "threads" => {
                self.threads = value.extract::<Option<NonZeroUsize>>()?.map(|it| it.min(MOST_THREADS));
            }
            "width" => self.width = value.extract()?,
            "progress" if given.is_some_and(|it| !it.is_callable()) => {
                return Err(PyTypeError::new_err("give a function"));
            }
            "progress" => self.progress = given.map(|it| it.clone().unbind()),
            "cache" => {
                self.cache = value.extract::<Option<PyRef<Cache>>>()?.map(|it| it.0.clone());
            }
            "algorithm" => {
                let named = given.map(|it| it.extract::<String>()?.parse().map_err(invalid)).transpose()?;
                self.algorithm = named.unwrap_or_default();
            }
            _ => return Err(PyTypeError::new_err("no search takes this keyword; see help(slidebox)")),
        }
        Ok(())
    }

    /// The puzzle, in the metric that was asked for.
    pub fn game(&self, game: &Arc<Game>) -> Arc<Game> {
        match self.metric.filter(|&metric| metric != game.metric()) {
            Some(metric) => Game::new(Puzzle::clone(game).with_metric(metric)),
            None => Arc::clone(game),
        }
    }

    pub fn puzzle(&self, puzzle: &crate::puzzle::Puzzle) -> Arc<Game> {
        self.game(&puzzle.inner)
    }

    /// With this cache, unless the caller has given one.
    pub fn sharing(mut self, cache: &HeuristicCache) -> Self {
        self.cache.get_or_insert_with(|| cache.clone());
        self
    }

    pub fn budget(&self) -> u64 {
        self.memory.unwrap_or_else(slidebox_search::default_memory)
    }

    /// Runs `work` on another thread. This one waits without the GIL, and wakes for signals and progress.
    pub fn run<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(Searcher) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let cancel = &Cancel::new();
        let (sender, reports) = channel::bounded(1);
        let outcome = py.detach(move || {
            thread::scope(|scope| {
                // The end of the search drops every sender.
                let search = thread::Builder::new().spawn_scoped(scope, move || {
                    work(&|puzzle| {
                        let sender = sender.clone();
                        let search = self.search(puzzle).cancel(cancel.clone());
                        search.on_progress(move |progress| drop(sender.try_send(Progress::from(progress))))
                    })
                })?;
                loop {
                    match reports.recv_timeout(POLL) {
                        Err(RecvTimeoutError::Disconnected) => break PyResult::Ok(search.join()),
                        report => Python::attach(|py| self.wake(py, report.ok()))
                            .inspect_err(|_| cancel.cancel())?,
                    }
                }
            })
        });
        outcome?.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map_err(|error| match error {
            Error::Threads(_) | Error::WorkDir { .. } | Error::Damaged { .. } => {
                PyOSError::new_err(error.to_string())
            }
            _ => invalid(error),
        })
    }

    fn wake(&self, py: Python, report: Option<Progress>) -> PyResult<()> {
        py.check_signals()?;
        self.progress
            .iter()
            .zip(report)
            .try_for_each(|(callback, report)| callback.call1(py, (report,)).map(drop))
    }

    fn search<'a>(&self, puzzle: &'a Puzzle) -> Search<'a> {
        let mut search = Search::new(puzzle).algorithm(self.algorithm);
        search = self.cache.clone().into_iter().fold(search, Search::cache);
        search = self.timeout.into_iter().fold(search, Search::timeout);
        search = self.memory.into_iter().fold(search, Search::memory);
        search = self.disk.into_iter().fold(search, Search::disk);
        search = self.threads.into_iter().fold(search, Search::threads);
        self.width.into_iter().fold(search, Search::width)
    }
}

impl From<&slidebox_search::Progress> for Progress {
    fn from(progress: &slidebox_search::Progress) -> Self {
        Self {
            activity: progress.activity.to_string(),
            depth: progress.depth,
            positions: progress.positions,
            memory: progress.memory,
            seconds: progress.elapsed.as_secs_f64(),
            lower_bound: progress.lower_bound,
            best_length: progress.best_length,
            fraction: progress.fraction,
            seconds_left: progress.time_left.map(|left| left.as_secs_f64()),
            estimated_positions: progress.estimated_positions,
        }
    }
}

fn size(value: &Bound<PyAny>) -> PyResult<u64> {
    if !value.is_instance_of::<PyString>() {
        return value.extract();
    }
    value
        .to_string()
        .parse()
        .map(|size: ByteSize| size.as_u64())
        .map_err(|_| invalid("give a size, as in 500MB or 2GiB"))
}
