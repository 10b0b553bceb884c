//! The output of every command that searches is the same on any number of threads.

use crate::support::{file, run};

/// Enough for 64 threads to be started.
const MEMORY: &str = "--memory 1GB";

fn same_on_any_threads(arguments: &str) {
    let output = |threads: usize| {
        let run = run(&format!("{arguments} --json --threads {threads}"));
        assert_eq!(run.code, 0, "{arguments} on {threads} threads: {}", run.stderr);
        let mut lines = run.lines();
        for line in lines.iter_mut().filter_map(|line| line.as_object_mut()) {
            line.retain(|key, _| !["seconds", "stats"].contains(&key.as_str()));
        }
        (run.code, lines)
    };
    let alone = output(1);
    for threads in [3, 16, 64] {
        assert!(output(threads) == alone, "{arguments} differs on {threads} threads");
    }
}

/// As [`same_on_any_threads`], for a search that must be large enough to use several.
fn same_in_parallel(arguments: &str) {
    same_on_any_threads(arguments);
    let lines = run(&format!("{arguments} --json --stats --threads 3")).lines();
    assert_eq!(lines.last().unwrap()["stats"]["threads"], 3, "{arguments}");
}

#[test]
fn counts() {
    same_in_parallel(&format!("count moveit-1 --metric steps {MEMORY}"));
    same_in_parallel(&format!("count moveit-1 --metric steps --layers dense {MEMORY}"));
    same_in_parallel(&format!("count climb-24 --max-depth 40 {MEMORY}"));
    same_in_parallel("count climb-12 --max-depth 50 --memory 16MB");
}

#[test]
fn proofs_and_their_solutions() {
    same_in_parallel(&format!("solve climb-12 {MEMORY}"));
    same_in_parallel(&format!("solve moveit-1 --metric steps -n 50 --count-solutions {MEMORY}"));
    same_in_parallel(&format!("solve fifteen {MEMORY}"));
}

#[test]
fn a_beam() {
    same_in_parallel(&format!("solve climb-12 --algorithm beam --width 5000 {MEMORY}"));
}

#[test]
fn surveys_and_tables_of_distances() {
    same_in_parallel(&format!("survey klotski {MEMORY}"));
    same_in_parallel(&format!("hardest moveit-1 {MEMORY}"));
    same_in_parallel(&format!("hint moveit-1 {MEMORY}"));
}

#[test]
fn new_levels_and_a_batch_of_them() {
    same_on_any_threads(&format!("generate klotski -n 4 --vary --length 20..40 --seed 3 {MEMORY}"));
    let pack =
        format!("generate rush-hour-51 --vary --minimal --pack -n 12 --length 5..16 --seed 1 {MEMORY}");
    same_on_any_threads(&pack);
    let levels = file("threads-pack.jsonl", &run(&format!("{pack} --json")).stdout);
    same_on_any_threads(&format!("solve {levels} {MEMORY}"));
}
