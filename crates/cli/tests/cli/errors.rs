//! Bad input and bad usage.

use crate::support::{pipe, run};

#[test]
fn a_fault_in_a_board_is_pointed_at() {
    let failed = pipe("start:\na.\n---\nstart:\na.#\ngoal:\n..a\n", "show -");
    assert_eq!(failed.code, 2);
    for part in ["on the wall", "<stdin>:7:3", "7 | ..a\n  |   ^"] {
        assert!(failed.stderr.contains(part), "{}", failed.stderr);
    }
}

#[test]
fn every_failure_is_a_json_line_too() {
    for (stdin, arguments, cause) in [
        ("", "solve klotsky", "did you mean `klotski`?"),
        ("", "solve -", "there is no board"),
        ("name: x", "solve -", "there is no board"),
        ("start:\na.", "solve -", "goal"),
        ("", "solve klotski --metric hops", "unknown metric"),
        ("", "solve klotski --threads 0", "--threads"),
        ("", "solve klotski --memory lots", "500MB"),
        ("", "solve klotski --endings", "--all"),
        ("", "verify klotski j:X", "move 1: `j:X` is not a move"),
        ("", "verify - -", "both"),
        ("start:\na.\n---\nstart:\na.", "verify - a:R", "several boards"),
        (r#"{"status":"limit"}"#, "verify klotski -", "no `moves`"),
        (r#"{"moves":[1"#, "verify klotski -", "not `solve --json` output"),
    ] {
        let failed = pipe(stdin, &format!("{arguments} --json"));
        let line = failed.json();
        assert_eq!((line["status"].as_str(), failed.code), (Some("error"), 2), "{arguments}");
        assert!(line["message"].as_str().unwrap().contains(cause), "{arguments}: {line}");
    }
}

#[test]
fn each_board_gets_a_result_and_the_worst_sets_the_exit_code() {
    let batch = run("solve no-way-out missing pennant --json");
    let statuses: Vec<_> = batch.lines().iter().map(|line| line["status"].clone()).collect();
    assert_eq!(statuses, ["unsolvable", "error", "optimal"]);
    assert_eq!(batch.code, 2);
}

#[test]
fn control_characters_are_never_echoed() {
    for (stdin, arguments) in [
        ("name: \x07\u{9b}2J\nstart:\na.", "show -"),
        ("start:\na\x07", "show -"),
        ("\x07: 1", "show -"),
        ("", "show \x07"),
        ("\x07:L", "verify klotski -"),
    ] {
        let failed = pipe(stdin, arguments);
        let said = failed.stdout + &failed.stderr;
        assert!(said.contains('�') && !said.contains(|c: char| c.is_control() && c != '\n'), "{said:?}");
    }
}

#[test]
fn moves_that_stop_short_are_not_said_to_prove_anything() {
    let verdict = run("verify klotski j:L --json").json();
    assert_eq!(verdict["status"], "unsolvable");
    assert!(verdict["message"].as_str().unwrap().contains("other moves may solve it"));
}

#[test]
fn the_hardest_position_of_an_unsolvable_board_is_still_a_board() {
    assert_eq!(pipe(&run("hardest no-way-out").stdout, "solve - --json").json()["status"], "unsolvable");
}

#[test]
fn a_goal_over_the_edge_says_that_the_piece_would_stick_out() {
    let refused = run("solve klotski --goal b@4,3").stderr;
    assert!(refused.contains("stick out") && !refused.contains("4,4"), "{refused}");
}
