//! The built-in boards against their known answers.

use crate::support::{pipe, run};

fn check_quick_rows(job: &str) {
    let rows: Vec<Vec<&str>> = include_str!("../fixtures/answers.tsv")
        .lines()
        .filter(|line| !line.starts_with('#'))
        .map(|line| line.split('\t').collect::<Vec<_>>())
        .filter(|row| row[1] == job && row[5] == "quick")
        .collect();
    assert!(!rows.is_empty());
    for row in rows {
        let [board, _, metric, answer, detail, _, _] = row[..] else { panic!("malformed row {row:?}") };
        let setting =
            format!("{board} --json --metric {}", metric.replace("slides2", "slides --max-slide 2"));
        if job == "count" {
            check_count(&setting, answer, detail);
        } else {
            check_solve(&setting, answer, detail);
        }
    }
}

fn check_count(setting: &str, positions: &str, depth: &str) {
    let count = run(&format!("count {setting}")).json();
    assert_eq!(count["status"], "complete", "{setting}");
    assert_eq!([count["states"].to_string(), count["depth"].to_string()], [positions, depth], "{setting}");
}

fn check_solve(setting: &str, length: &str, solutions: &str) {
    let solved = run(&format!("solve {setting} --count-solutions"));
    let answer = solved.json();
    if length == "none" {
        return assert_eq!((answer["status"].as_str(), solved.code), (Some("unsolvable"), 1), "{setting}");
    }
    assert_eq!(answer["status"], "optimal", "{setting}");
    assert_eq!(answer["length"].to_string(), length, "{setting}");
    assert_eq!(answer["solutions"], solutions, "{setting}");

    let replay = pipe(&solved.stdout, &format!("verify {setting} -")).json();
    assert_eq!(replay["solved"], true, "{setting}: {replay}");
    assert_eq!(replay["length"], answer["length"], "{setting}");
}

#[test]
fn quick_solutions_are_right_and_replay() {
    check_quick_rows("solve");
}

#[test]
fn quick_counts_are_right() {
    check_quick_rows("count");
}
