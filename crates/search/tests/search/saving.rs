//! Searches that go to disk, are saved and meet faults give the right answer or none.

use std::collections::BTreeMap;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use slidebox_core::Metric;
use slidebox_search::tuning::Tuning;
use slidebox_search::{Algorithm, Cancel, Error, Layers, Limit, Outcome, Search, Solution};
use tempfile::{TempDir, tempdir};

use crate::board;

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

fn length_and_count(search: &Search) -> (usize, String) {
    match search.solve_all().unwrap().outcome {
        Outcome::Optimal(all) => (all.length(), all.count().to_string()),
        outcome => panic!("{outcome:?}"),
    }
}

#[test]
fn layers_larger_than_memory_go_to_disk() {
    let puzzle = board("moveit-2").with_metric(Metric::Slides);
    let expected = Search::new(&puzzle).count(Some(14)).unwrap().layers;
    let budget = 1_000_000;
    let count = Search::new(&puzzle).memory(budget).count(Some(14)).unwrap();
    assert_eq!((&count.layers, count.stopped), (&expected, Some(Limit::Depth)));
    assert!(8 * expected[14] > budget && count.stats.peak_memory <= budget && count.stats.peak_disk > 0);
    for algorithm in [Algorithm::Bfs, Algorithm::Auto] {
        let search = Search::new(&puzzle).memory(2 * budget).algorithm(algorithm);
        assert_eq!(length_and_count(&search), (15, "12".to_owned()));
    }
}

#[test]
fn dense_layers_that_outgrow_memory_turn_sharded() {
    let puzzle = board("tiles-2x5").with_metric(Metric::Steps);
    let has_outgrown = [15, 17, 19].into_iter().any(|megabytes| {
        let report = Search::new(&puzzle).layers(Layers::Dense).memory(megabytes * 1_000_000).solve_all().unwrap();
        assert!(matches!(report.outcome, Outcome::Optimal(all) if (all.length(), all.count()) == (55, 52_u8.into())));
        report.stats.notes.iter().any(|note| note.contains("outgrew"))
    });
    assert!(has_outgrown);
}

#[test]
fn the_disk_limit_holds() {
    let puzzle = board("moveit-2");
    let count = Search::new(&puzzle).memory(1_000_000).disk(500_000).count(None).unwrap();
    assert_eq!(count.stopped, Some(Limit::Disk));
    assert!(count.stats.peak_disk <= 500_000 && count.stats.fault.unwrap().contains("500000"));
}

#[test]
fn a_count_is_extended_at_any_thread_count_and_budget() {
    let (puzzle, folder) = (board("moveit-1"), tempdir().unwrap());
    let expected = Search::new(&puzzle).count(None).unwrap().layers;
    let search = Search::new(&puzzle).work_dir(folder.path());
    for (depth, threads, memory) in
        [(9, 3, 90_000_000), (14, 1, 2_000_000), (5, 2, 90_000_000), (20, 2, 9_000_000)]
    {
        let search = search.clone().threads(NonZeroUsize::new(threads).unwrap()).memory(memory);
        assert_eq!(search.count(Some(depth)).unwrap().layers, expected[..=depth]);
    }
    let count = search.count(None).unwrap();
    assert!(count.stats.notes.contains(&"resumed at depth 20".to_owned()));
    assert_eq!((count.layers, count.stopped), (expected, None));
}

#[test]
fn a_failed_write_at_any_step_loses_only_what_was_not_saved() {
    let puzzle = board("motor-car").with_metric(Metric::Moves);
    let expected = Search::new(&puzzle).count(Some(6)).unwrap().layers;
    for failing in 0.. {
        let folder = tempdir().unwrap();
        let search = Search::new(&puzzle).work_dir(folder.path());
        // One layer a run, so that the number of saves does not depend on the clock.
        let runs = [1, 2].map(|depth| search.clone().failing_write(failing).count(Some(depth)).unwrap());
        assert_eq!(search.count(Some(6)).unwrap().layers, expected);
        if runs.iter().all(|run| run.stopped == Some(Limit::Depth)) {
            return assert!(failing > 15);
        }
        assert!(runs.iter().any(|run| run.stopped == Some(Limit::Disk) && run.stats.fault.is_some()));
    }
}

#[test]
fn a_search_with_an_f_limit_resumes_from_wherever_a_write_fails() {
    let puzzle = board("ma").with_metric(Metric::Moves);
    for failing in [10, 30, 60, 90, 140, 200] {
        for algorithm in [Algorithm::Auto, Algorithm::Bfs] {
            let folder = tempdir().unwrap();
            let search = Search::new(&puzzle)
                .work_dir(folder.path())
                .tuning(Tuning::scaled_down().using_every_table());
            let stopped = search.clone().failing_write(failing);
            assert!(!matches!(stopped.solve().unwrap().outcome, Outcome::Unsolvable));
            assert_eq!(length_and_count(&search.algorithm(algorithm)), (23, "48".to_owned()));
        }
    }
}

#[test]
fn a_flipped_or_missing_byte_is_named_or_harmless() {
    let (puzzle, folder) = (board("klotski"), tempdir().unwrap());
    let search = Search::new(&puzzle).work_dir(folder.path());
    let expected = Search::new(&puzzle).count(Some(12)).unwrap().layers;
    search.count(Some(9)).unwrap();
    let (saved, mut rng, mut refusals) = (contents(folder.path()), fastrand::Rng::with_seed(3), 0);
    for (path, bytes) in saved.iter().cycle().take(200) {
        let mut damaged = bytes.clone();
        let at = rng.usize(..bytes.len());
        if rng.bool() {
            damaged[at] ^= 1 << rng.u8(..8);
        } else {
            damaged.truncate(at);
        }
        for stale in contents(folder.path()).keys() {
            fs::remove_file(stale).unwrap();
        }
        for (other, whole) in &saved {
            fs::write(other, if other == path { &damaged } else { whole }).unwrap();
        }
        let before = contents(folder.path());
        match search.count(Some(12)) {
            Ok(count) => assert_eq!(count.layers, expected),
            Err(Error::Damaged { file, .. }) => {
                assert_eq!((&file, contents(folder.path())), (path, before));
                refusals += 1;
            }
            Err(error) => panic!("{error}"),
        }
    }
    assert!(refusals > 100);
}

#[test]
fn another_search_is_refused_and_nothing_is_touched() {
    let (puzzle, folder) = (board("klotski"), tempdir().unwrap());
    fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    let search = Search::new(&puzzle).work_dir(folder.path());
    search.count(Some(5)).unwrap();
    fs::write(folder.path().join("slidebox.000777.keys"), "also mine").unwrap();
    let before = contents(folder.path());
    let (other_board, other_metric) = (board("pennant"), board("klotski").with_metric(Metric::Steps));
    for (error, difference) in [
        (Search::new(&other_board).work_dir(folder.path()).count(None).err(), "board"),
        (Search::new(&board("tiles-3x3")).work_dir(folder.path()).count(None).err(), "board"),
        (Search::new(&other_metric).work_dir(folder.path()).count(None).err(), "metric"),
        (search.clone().symmetry(false).count(None).err(), "symmetry"),
        (search.solve().err(), "command"),
    ] {
        assert!(error.unwrap().to_string().ends_with(difference));
        assert_eq!(contents(folder.path()), before);
    }
    search.count(None).unwrap();
    assert_eq!(fs::read_to_string(folder.path().join("notes.txt")).unwrap(), "mine");
    assert_eq!(fs::read_to_string(folder.path().join("slidebox.000777.keys")).unwrap(), "also mine");
}

#[test]
fn a_folder_in_use_is_refused() {
    let (puzzle, folder) = (board("climb-24"), tempdir().unwrap());
    let cancel = Cancel::new();
    let search = Search::new(&puzzle).work_dir(folder.path());
    let first = search.clone().cancel(cancel.clone()).on_progress(|_| {
        assert!(search.count(Some(1)).unwrap_err().to_string().contains("another search is using it"));
        cancel.cancel();
    });
    assert_eq!(first.count(None).unwrap().stopped, Some(Limit::Interrupt));
}

/// A copy of a fixture.
fn resumed(name: &str) -> TempDir {
    let folder = tempdir().unwrap();
    for (path, bytes) in contents(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)) {
        fs::write(folder.path().join(path.file_name().unwrap()), bytes).unwrap();
    }
    folder
}

/// The length of the solution that a search has before it does any work.
fn length_at_once(search: &Search) -> Result<Option<usize>, Error> {
    Ok(search.clone().timeout(Duration::ZERO).solve()?.outcome.solution().map(Solution::length))
}

#[test]
fn the_best_solution_survives_a_stop() {
    let (puzzle, folder, cancel) = (board("fifteen"), tempdir().unwrap(), Cancel::new());
    let search = Search::new(&puzzle).work_dir(folder.path());
    let first = search.clone().cancel(cancel.clone()).on_progress(|progress| {
        if progress.best_length.is_some() {
            cancel.cancel();
        }
    });
    let length = first.solve().unwrap().outcome.solution().unwrap().length();
    assert_eq!(length_at_once(&search).unwrap(), Some(length));
    assert_eq!(length_at_once(&search.algorithm(Algorithm::Bfs)).unwrap(), Some(length));
}

#[test]
fn a_best_solution_saved_in_format_version_1_is_taken_up_or_named_as_damaged() {
    let (puzzle, folder) = (board("fifteen"), resumed("version-1-best"));
    let search = Search::new(&puzzle).work_dir(folder.path());
    assert_eq!(length_at_once(&search).unwrap(), Some(121));

    let best = folder.path().join("slidebox.best");
    fs::write(&best, &fs::read(&best).unwrap()[..100]).unwrap();
    assert!(matches!(length_at_once(&search), Err(Error::Damaged { file, .. }) if file == best));
}

#[test]
fn searches_saved_in_format_version_1_resume() {
    let is_resumed = |notes: &[String]| notes.iter().any(|note| note.starts_with("resumed at depth"));

    let (puzzle, folder) = (board("climb-24"), resumed("version-1-count"));
    let count = Search::new(&puzzle).work_dir(folder.path()).count(Some(24)).unwrap();
    assert!(is_resumed(&count.stats.notes));
    assert_eq!(count.layers, Search::new(&puzzle).count(Some(24)).unwrap().layers);

    let (puzzle, folder) = (board("klotski"), resumed("version-1-solve"));
    let report = Search::new(&puzzle).work_dir(folder.path()).solve_all().unwrap();
    assert!(is_resumed(&report.stats.notes));
    assert!(
        matches!(report.outcome, Outcome::Optimal(all) if (all.length(), all.count()) == (81, 256_u16.into()))
    );
}
