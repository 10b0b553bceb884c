//! Work that is stopped before its end.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::support::{finish, run, spawn};

pub const ENDLESS_LIST: &str = "solve klotski --metric steps --all --json";

#[test]
fn a_limit_is_reported_with_its_reason() {
    for (arguments, reason, code) in [
        ("count klotski --max-depth 2", "depth", 0),
        ("count climb-24 --timeout 50ms", "time", 3),
        ("solve climb-24 --algorithm bfs --timeout 50ms", "time", 3),
        ("solve climb-24 --endings --all --timeout 50ms", "time", 3),
        ("solve klotski --metric steps --all --timeout 200ms", "time", 3),
        ("count climb-24 --memory 20MB --disk 0", "memory", 3),
        ("solve no-way-out --algorithm beam --width 3", "width", 3),
    ] {
        let stopped = run(&format!("{arguments} --json"));
        let last: Value = serde_json::from_str(stopped.stdout.lines().next_back().unwrap()).unwrap();
        assert_eq!((&last["status"], &last["reason"], stopped.code), (&json!("limit"), &json!(reason), code));
    }
}

#[test]
fn a_closed_pipe_ends_an_endless_list_quietly() {
    let mut child = spawn(ENDLESS_LIST);
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(serde_json::from_str::<Value>(&first).unwrap()["index"], 1);
    let closed = finish(child);
    assert_eq!(closed.code, 0);
    assert!(closed.stderr.starts_with("Listing ") && closed.stderr.ends_with(" as one solution.\n"));
}

#[test]
fn a_budget_too_small_for_any_search_suggests_a_unit() {
    for command in ["solve klotski", "count klotski", "hardest klotski", "serve"] {
        let refused = run(&format!("{command} --memory 3"));
        assert!(refused.code == 2 && refused.stderr.contains("try 3MB or 3GB"), "{}", refused.stderr);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_the_address_space_is_a_result_and_no_abort() {
    for limit in ["-v 250000", "-d 150000"] {
        let script = format!("ulimit {limit}; exec $S count climb-24 --disk 0 --threads 2 --json");
        let stopped = finish(crate::support::shell(&script));
        assert_eq!((stopped.code, &stopped.json()["reason"]), (3, &json!("memory")));
    }
}
