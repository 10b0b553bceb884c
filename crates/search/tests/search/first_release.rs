//! A program written against the first release, which uses every item that it documented.
//!
//! It changes only by the upgrade steps in `CHANGELOG.md`. Later items belong in other tests.

use std::collections::BTreeSet;
use std::error::Error as StdError;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use slidebox_core::{
    Axis, BoardText, BoardTexts, BuildError, Builder, Cell, Direction, Format, IllegalMove, MAX_BOARD_BYTES,
    MAX_CELLS, MAX_PIECES, Metric, Move, Objective, ParseError, ParseFormatError, ParseMetricError,
    ParseMoveError, Piece, Position, Puzzle, Replay, Target, Terrain, VerifyError,
};
use slidebox_search::{
    Activity, Algorithm, BigUint, Cancel, Count, Error, GraphItem, GraphScope, Hardest, Hint, Hints, Limit,
    Outcome, Progress, Report, Search, Solution, Solutions, Stats, Survey,
};

/// Compiles only if each type has all the traits.
macro_rules! implement {
    ($bounds:tt: $($type:ty),*) => { $(implement!(@one $bounds $type);)* };
    (@one [$($bounds:tt)*] $type:ty) => {
        const _: () = {
            const fn check<T: $($bounds)* + Debug + Send + Sync>() {}
            check::<$type>();
        };
    };
}

implement!([Copy + Ord + Hash]: Cell, Direction);
implement!([Copy + Eq + Hash]: Axis, Metric, Target, Terrain);
implement!([Copy + Eq]: Activity, Algorithm, Format, GraphScope, Limit);
implement!([Clone + Eq + Hash]: Move, Position);
implement!([Clone + Eq]: Hint, Objective, Piece, Puzzle, Replay, Solution);
implement!([Clone + Eq + StdError]: BuildError, IllegalMove, ParseError, ParseFormatError, VerifyError);
implement!([Clone + Eq + StdError]: ParseMetricError, ParseMoveError);
implement!([Clone]: BoardText, Builder, Cancel, Count, GraphItem, Hardest, Hints, Progress, Solutions, Stats);
implement!([Clone]: Outcome<Solution>, Report<Solutions>, Search<'static>, Survey<()>);
implement!([Default]: Activity, Algorithm, Cancel, Metric, Progress, Stats);
implement!([Display]: Activity, Axis, Cell, Format, Limit, Metric, Move, Puzzle, Terrain);
implement!([StdError]: Error);

/// `a` must go round `b`, which cannot leave its column.
fn corner() -> Puzzle {
    Puzzle::builder(2, 3)
        .name("Corner")
        .source("A test")
        .metric(Metric::Moves)
        .max_slide(NonZeroUsize::MAX)
        .terrain(Cell::new(1, 2), Terrain::Gate)
        .piece("a", Cell::new(0, 0), &["#"])
        .piece_on("b", [Cell { row: 0, col: 1 }])
        .lock("b", Axis::Vertical)
        .goal("a", Cell::new(0, 2))
        .build()
        .unwrap()
}

#[test]
fn puzzles_are_built_and_described() {
    let puzzle = corner();
    assert_eq!((puzzle.name(), puzzle.source(), puzzle.hero()), (Some("Corner"), Some("A test"), None));
    assert_eq!((puzzle.rows(), puzzle.cols(), puzzle.cells().count()), (2, 3, 6));
    assert_eq!(puzzle.terrain(puzzle.neighbour(Cell::new(0, 2), Direction::Down).unwrap()).symbol(), "=");
    let Some(Objective::AnyGoal(goals)) = puzzle.objective() else { panic!("it has a goal") };
    let [Target { piece, anchor, .. }] = &goals[0][..] else { panic!("{goals:?}") };
    assert_eq!((Some(*piece), *anchor), (puzzle.piece_index("a"), Cell::new(0, 2)));

    let b: &Piece = &puzzle.pieces()[1];
    assert_eq!((b.label(), b.axis(), b.class(), b.passes_gates()), ("b", Axis::Vertical, 1, false));
    assert_eq!(b.cells_at(b.anchor()).as_deref(), Some(b.cells()));
    let changed = puzzle.clone().with_metric(Metric::Slides).with_max_slide(NonZeroUsize::new(2));
    assert_eq!((changed.metric(), changed.max_slide()), (Metric::Slides, Some(2)));

    let aimless: Builder = puzzle.to_builder().without_objective();
    let exit = aimless.clone().terrain(Cell::new(0, 2), Terrain::Exit).hero("a").build().unwrap();
    assert_eq!(exit.objective(), Some(&Objective::Exit { hero: 0 }));
    let by_shape = aimless.clone().goal_on("a", [Cell::new(1, 0)]).match_shape().build().unwrap();
    assert_eq!(
        (by_shape.goals()[0][0].anchor, by_shape.to_string().contains("match: shape")),
        (Cell::new(1, 0), true)
    );
    assert!(matches!(aimless.alike(["a", "b"]).build(), Err(BuildError::NotAlike { .. })));

    let row = |cols, pieces| {
        let add = |builder: Builder, col: usize| builder.piece_on(col.to_string(), [Cell::new(0, col)]);
        (0..pieces).fold(Puzzle::builder(1, cols), add).build()
    };
    assert_eq!(row(1024, 255).unwrap().pieces().len(), 255);
    assert!(matches!(row(MAX_CELLS + 1, 1), Err(BuildError::Size { rows: 1, .. })));
    assert_eq!(row(MAX_CELLS, MAX_PIECES + 1), Err(BuildError::PieceCount(MAX_PIECES + 1)));
    let padded = |bytes: usize| Puzzle::parse(&format!("start:\na.\n//{}", "-".repeat(bytes - 12)));
    assert_eq!([1 << 20, MAX_BOARD_BYTES + 1].map(|bytes| padded(bytes).is_ok()), [true, false]);
    assert_eq!([Terrain::Floor, Terrain::Wall].map(Terrain::symbol), [".", "#"]);
    assert_eq!(Direction::ALL, [Direction::Up, Direction::Down, Direction::Left, Direction::Right]);
    assert_eq!([Axis::Free, Axis::Horizontal].map(|axis| axis.allows(Direction::Up)), [true, false]);
    assert_eq!((Direction::Left.letter(), Metric::ALL[0].name()), ('L', "steps"));
    assert_eq!("steps".parse(), Ok::<_, ParseMetricError>(Metric::Steps));
}

#[test]
fn boards_are_read() {
    assert_eq!(Puzzle::parse(&corner().to_string()), Ok(corner()));
    let text: BoardText =
        BoardTexts::new(&b"1 0\n2 3"[..]).format(Format::Tiles).blank_first().next().unwrap();
    assert_eq!((text.line(), text.end_offset(), text.format()), (1, 7, Some(Format::Tiles)));
    assert_eq!(text.parse().unwrap().goals()[0][0].anchor, Cell::new(0, 1));

    let error: ParseError = Puzzle::parse("metric: leaps\nstart:\na.").unwrap_err();
    assert_eq!((error.line(), error.column(), error.excerpt()[1]), (1, 9, "leaps"));
    assert!(error.cause().contains("metric") && error.guessed_format().is_none());
    for (format, name) in [
        (Format::Board, "board"),
        (Format::Movit, "movit"),
        (Format::RushHour, "rush-hour"),
        (Format::Huarongdao, "huarongdao"),
        (Format::BlocksJson, "blocks-json"),
        (Format::Tiles, "tiles"),
        (Format::Gnome, "gnome"),
        (Format::Arrows, "arrows"),
    ] {
        assert!(Format::ALL.contains(&format));
        assert_eq!((format.name(), name.parse()), (name, Ok::<_, ParseFormatError>(format)));
    }
}

#[test]
fn moves_are_played() {
    let (puzzle, down) = (corner(), Move { piece: "a".to_owned(), path: vec![Direction::Down] });
    assert_eq!(("a:D".parse(), down.letters()), (Ok::<_, ParseMoveError>(down.clone()), "D".to_owned()));
    let mut position: Position = puzzle.start();
    position.try_play(&puzzle, &down).unwrap();
    assert_eq!((position.anchor(0), position.occupants(&puzzle)[3]), (Cell::new(1, 0), Some(0)));
    assert!(!position.is_solved(&puzzle) && !position.has_left(0));
    assert_eq!(puzzle.starting_from(&position).pieces()[1].label(), "a");

    let replay: Replay = puzzle.verify(std::slice::from_ref(&down)).unwrap();
    assert_eq!((replay.length(Metric::Steps), replay.is_solved(), replay.position()), (1, false, &position));
    let VerifyError { index, played, reason, .. } = puzzle.verify(&[down.clone(), down.clone()]).unwrap_err();
    assert_eq!((index, played, reason), (1, down, IllegalMove::OffGrid));
}

#[test]
fn errors_keep_their_shapes() {
    let (text, cell, terrain) = (|| "LABEL".to_owned(), Cell::new(0, 0), Terrain::Wall);
    let errors: [&dyn StdError; 33] = [
        &BuildError::Size { rows: 0, cols: 0 },
        &BuildError::PieceCount(0),
        &BuildError::UnprintableText { field: "name" },
        &BuildError::BadLabel { label: text(), why: "" },
        &BuildError::DuplicateLabel(text()),
        &BuildError::EmptyPiece(text()),
        &BuildError::OffGrid(cell),
        &BuildError::Overlap { first: text(), second: text(), cell },
        &BuildError::StartOnTerrain { label: text(), terrain, cell },
        &BuildError::UnknownPiece(text()),
        &BuildError::ConflictingLocks(text()),
        &BuildError::GoalShape(text()),
        &BuildError::GoalOnWall { label: text(), cell },
        &BuildError::GoalOverlap { first: text(), second: text(), cell },
        &BuildError::DuplicateGoal(text()),
        &BuildError::GoalAndExit,
        &BuildError::ExitWithoutHero(cell),
        &BuildError::HeroWithoutExit(text()),
        &BuildError::NotAlike { first: text(), other: text() },
        &BuildError::AlikeTwice(text()),
        &BuildError::AlikeHero(text()),
        &IllegalMove::UnknownPiece(text()),
        &IllegalMove::EmptyPath,
        &IllegalMove::OffAxis(Axis::Vertical),
        &IllegalMove::OffGrid,
        &IllegalMove::Closed { terrain, cell },
        &IllegalMove::Blocked(text()),
        &IllegalMove::AfterExit,
        &Error::NoObjective,
        &Error::CannotList,
        &Error::CannotSaveOrShare,
        &Error::Cluster("a cause".to_owned()),
        &Error::Threads(text()),
    ];
    // Each has words of its own, and names any label that it holds.
    assert_eq!(errors.iter().map(ToString::to_string).collect::<BTreeSet<_>>().len(), errors.len());
    for error in errors {
        assert_eq!(error.to_string().contains("LABEL"), format!("{error:?}").contains("LABEL"), "{error}");
    }

    let (puzzle, folder) = (corner(), tempfile::tempdir().unwrap());
    let search = Search::new(&puzzle).work_dir(folder.path());
    std::fs::write(folder.path().join("slidebox.index"), "no index").unwrap();
    let places = [search.clone().disk(0), search].map(|search| match search.count(None).unwrap_err() {
        Error::WorkDir { folder: path, cause, .. } | Error::Damaged { file: path, cause, .. } => {
            (path, cause)
        }
        error => panic!("{error}"),
    });
    assert_eq!(places.map(|(path, _)| path), [folder.path().into(), folder.path().join("slidebox.index")]);
}

#[test]
fn searches_answer() {
    let puzzle = corner();
    let search = Search::new(&puzzle).symmetry(false).threads(NonZeroUsize::MIN).memory(1 << 30).disk(0);
    let count: Count = search.count(Some(1)).unwrap();
    assert_eq!((&count.layers[..], count.positions(), count.depth()), (&[1, 5][..], 6, 1));
    assert_eq!((count.stopped, count.stats.visited), (Some(Limit::Depth), 6));

    for algorithm in [Algorithm::Auto, Algorithm::Bfs, Algorithm::AStar, Algorithm::Greedy, Algorithm::Dfs] {
        let Report { outcome, stats, .. } = search.clone().algorithm(algorithm).solve().unwrap();
        match &outcome {
            Outcome::Optimal(solution) => assert_eq!(solution.moves()[0].to_string(), "a:DRRU"),
            Outcome::Feasible { solution, lower_bound, stopped, .. } => {
                assert!(puzzle.verify(solution.moves()).unwrap().is_solved());
                assert_eq!((*lower_bound, *stopped), (1, None));
            }
            Outcome::Unsolvable | Outcome::Stopped { limit: _, lower_bound: _, .. } => panic!("{outcome:?}"),
        }
        let proves = !matches!(algorithm, Algorithm::Greedy | Algorithm::Dfs);
        assert!(!proves || matches!(outcome, Outcome::Optimal(_)), "{algorithm:?}");
        assert!(stats.visited > outcome.solution().unwrap().length() as u64);
    }
    let Outcome::Optimal(all) = search.solve_all().unwrap().outcome else { panic!("no limit was reached") };
    assert_eq!((all.length(), all.count(), all.iter().next()), (1, BigUint::from(1_u8), Some(all.first())));
}

#[test]
fn surveys_answer() {
    let puzzle = corner();
    let (search, mut lengths, mut items) = (Search::new(&puzzle), Vec::new(), Vec::new());
    let Survey { answer, stats, .. } = search
        .endings(|solution: Solution, _: &Stats| {
            lengths.push(solution.length());
            ControlFlow::Continue(())
        })
        .unwrap();
    assert_eq!((answer, stats.visited, lengths), (Ok(()), 10, vec![1, 2]));

    let hints: Hints = search.hints().unwrap().answer.unwrap();
    match hints.at(&puzzle.start()) {
        Hint::Play { next, moves_left, .. } => assert_eq!((next.piece, moves_left), ("a".to_owned(), 1)),
        hint @ (Hint::Solved | Hint::Unsolvable) => panic!("{hint:?}"),
    }
    let Hardest { position, length, ties, .. } = search.hardest().unwrap().answer.unwrap().unwrap();
    assert_eq!((position.is_solved(&puzzle), length, ties), (false, 1, 8));

    for scope in [GraphScope::Shortest, GraphScope::Reachable] {
        let graph = search.graph(scope, |item| {
            items.push(match item {
                GraphItem::Node { id, depth, is_solved, position, .. } => {
                    assert_eq!(position.is_solved(&puzzle), is_solved);
                    (id, depth as u64)
                }
                GraphItem::Edge(source, target) => (source, target),
            });
            ControlFlow::Continue(())
        });
        assert_eq!(graph.unwrap().answer, Ok(()));
    }
    assert_eq!(items[..4], [(0, 0), (1, 1), (0, 1), (0, 0)]);
}

#[test]
fn a_search_is_watched_until_the_watcher_stops_it() {
    let (puzzle, cancel) = (crate::board("climb-24"), Cancel::new());
    let (seen, watcher) = (Arc::new(Mutex::new(None)), cancel.clone());
    let report = Arc::clone(&seen);
    let search = Search::new(&puzzle).cancel(cancel).on_progress(move |progress: &Progress| {
        if progress.depth > 0 {
            *report.lock().unwrap() = Some(progress.clone());
            watcher.cancel();
        }
    });
    let count = search.count(None).unwrap();
    let progress = seen.lock().unwrap().take().unwrap();
    let Progress { activity, depth, positions, layer_done, layer_size, memory, disk, .. } = progress;
    let Progress { folder, elapsed, lower_bound, best_length, .. } = progress;
    let _: (Activity, [u64; 2]) = (activity, [layer_done, layer_size]);
    assert_eq!(count.stopped, Some(Limit::Interrupt));
    assert!(depth <= count.depth() + 1 && positions > depth as u64 && elapsed <= count.stats.elapsed);
    assert!((1..=count.stats.peak_memory).contains(&memory));
    assert_eq!(
        (disk, folder, lower_bound, best_length),
        (0_u64, None::<PathBuf>, None::<usize>, None::<usize>)
    );
}

#[test]
fn searches_are_stopped() {
    let (puzzle, cancel) = (corner(), Cancel::new());
    cancel.cancel();
    assert!(cancel.is_cancelled() && !Cancel::from(Arc::new(AtomicBool::new(false))).is_cancelled());
    let search = Search::new(&puzzle);
    assert_eq!(search.clone().cancel(cancel).count(None).unwrap().stopped, Some(Limit::Interrupt));
    let Count { stopped, stats, .. } = search.timeout(Duration::ZERO).count(None).unwrap();
    assert_eq!(stopped, Some(Limit::Time));

    let Stats { visited, elapsed, peak_memory, peak_disk, folder, fault, threads, times, notes, .. } = stats;
    let _: (Duration, u64, Vec<(Activity, Duration)>, Vec<String>) = (elapsed, peak_memory, times, notes);
    assert_eq!(
        (visited, peak_disk, folder, fault, threads),
        (1_u64, 0_u64, None::<PathBuf>, None::<String>, 1)
    );
    assert_eq!(
        [Limit::Memory, Limit::Disk, Limit::Peer].map(|it| it.to_string()),
        ["memory", "disk", "peer"]
    );
    let activities = [
        Activity::Preparing,
        Activity::Expanding,
        Activity::Sifting,
        Activity::Exchanging,
        Activity::Storing,
        Activity::Hunting,
        Activity::Tracing,
    ];
    assert_eq!(activities[0], Activity::default());
    assert_eq!(activities.iter().map(ToString::to_string).collect::<BTreeSet<_>>().len(), activities.len());
}

#[cfg(feature = "cluster")]
#[test]
fn a_cluster_is_described() {
    use slidebox_search::Cluster;
    implement!([Clone]: Cluster);
    let (puzzle, cluster) = (corner(), Cluster::new(["127.0.0.1:1"], 1).timeout(Duration::ZERO));
    assert!(matches!(Search::new(&puzzle).cluster(cluster).count(None), Err(Error::Cluster(_))));
}
