//! Work that is stopped before its end.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::support::{finish, run, spawn};

const ENDLESS_LIST: &str = "solve klotski --metric steps --all --json";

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
        let last = stopped.lines().pop().unwrap();
        assert_eq!((&last["status"], &last["reason"], stopped.code), (&json!("limit"), &json!(reason), code));
    }
}

#[test]
fn a_closed_pipe_ends_an_endless_list_quietly() {
    let mut child = spawn(ENDLESS_LIST);
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(serde_json::from_str::<Value>(&first).unwrap()["index"], 1);
    let closed = finish(child);
    assert_eq!((closed.code, closed.stderr.as_str()), (0, ""));
}

#[cfg(unix)]
#[test]
fn ctrl_c_reports_what_is_known_and_skips_the_other_boards() {
    let mut child = spawn(&format!("{ENDLESS_LIST} pennant"));
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    // Once a line is out, the handler is in place.
    lines.next().unwrap();
    let signal = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &signal]).status().unwrap().success());

    let last: Value = serde_json::from_str(&lines.last().unwrap()).unwrap();
    assert_eq!((&last["name"], &last["reason"]), (&json!("Klotski"), &json!("interrupt")));
    assert_eq!(finish(child).code, 130);
}
