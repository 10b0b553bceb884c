//! Other formats and many boards, through the real binary.

use std::fs;
use std::io::{BufRead, BufReader, Write};

use serde_json::json;

use crate::support::{finish, pipe, run, spawn};

#[test]
fn a_one_line_board_works_as_the_argument() {
    assert_eq!(run("solve 1A9BF0C00 --json").json()["length"], 81);
    assert_eq!(run("solve ooBoAABoxooooCCo --json").json()["length"], 3);
    assert!(run("solve cafe").stderr.contains("no such file"));
}

#[test]
fn show_names_the_format_and_writes_a_board_that_solves_the_same() {
    let shown = pipe("^11^\nv11v\n^<>^\nv22v\n2..2", "show -").stdout;
    assert!(shown.starts_with("// read as `arrows`"));
    assert_eq!(pipe(&shown, "solve - --json").json()["length"], 81);
}

#[test]
fn flags_settle_a_format_and_give_a_goal() {
    assert!(pipe("123\n4.5\n786", "solve -").stderr.contains("--format"));
    assert_eq!(pipe("123\n4.5\n786", "show - --format board --json").json()["objective"], json!(null));
    assert_eq!(pipe("1 0\n2 3", "solve - --blank-first --json").json()["length"], 1);
    assert_eq!(pipe("abbc\nabbc\ndeef\ndghf\ni..j", "solve - --goal b@3,1 --json").json()["length"], 81);
    assert_eq!(run("solve klotski --goal i@4,1 --json").json()["length"], 1);
    assert!(run("solve klotski --goal b@4,1").stderr.contains("--goal"));
}

#[test]
fn a_batch_keeps_its_order_past_bad_slow_and_stopped_boards() {
    let batch = run("count pennant missing climb-24 quzzle --timeout 1 --json --threads 3");
    let results: Vec<_> = batch.lines().iter().map(|line| json!([line["status"], line["reason"]])).collect();
    let expected = json!([["complete", null], ["error", null], ["limit", "time"], ["complete", null]]);
    assert_eq!((json!(results), batch.code), (expected, 3));
    assert!(batch.stderr.ends_with("2 complete, 1 error, 1 limit\n"), "{}", batch.stderr);
}

#[test]
fn a_board_too_large_for_its_trial_gets_the_whole_budget() {
    let batch = run("count moveit-1 moveit-1 --memory 1MB --json -q");
    assert!(batch.lines().iter().map(|line| &line["states"]).eq([629_784, 629_784].iter()));
}

#[test]
fn a_folder_gives_a_table_with_a_row_a_board() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    for (name, text) in [("b.txt", "1A9BF0C00\n4FEA134"), ("a.txt", "1 2\n0 3"), (".hidden", "?")] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let table = run(&format!("solve {}", folder.path().file_name().unwrap().display())).stdout;
    let rows: Vec<_> =
        table.lines().map(|row| row.split_whitespace().take(3).collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(rows, ["status result visited", "optimal 1 step", "optimal 81 moves", "optimal 138 moves"]);
}

#[test]
fn each_line_is_answered_before_the_next_is_sent() {
    let mut child = spawn("solve - --json");
    let mut input = child.stdin.take().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
    for _ in 0..2 {
        writeln!(input, "ooBoAABoxooooCCo").unwrap();
        assert!(output.next().unwrap().unwrap().contains("\"length\":3"));
    }
    drop(input);
    assert_eq!(finish(child).code, 0);
}

#[test]
fn movit_has_its_keys_its_pictures_and_its_exit_code() {
    let lines = run("movit --find-n 10 --json-output movit").lines();
    let boards = lines[0]["board_states"][0].as_array().unwrap();
    assert_eq!((lines.len(), boards.len(), &lines[9]["solution_nunber"]), (10, 91, &json!(10)));
    assert!(boards[89].to_string().contains('b') && !boards[90].to_string().contains('b'));

    let solved = pipe("XXXX\nXb X\nXXZX", "movit -").stdout;
    assert!(solved.ends_with("XXXX  XXXX\nX bX  X  X\nXXZX  XXZX\n\nFound 1 solution.\n"), "{solved}");
    let stuck = pipe("XXXX\nXbaX\nXXZX", "movit -");
    assert_eq!((stuck.stdout.as_str(), stuck.code), ("There is no solution.\n", 0));
}

#[test]
fn a_batch_can_be_had_as_csv() {
    let table = run("solve klotski no-such-board pennant --csv").stdout;
    let rows: Vec<Vec<_>> = table.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(rows[0][..4], ["name", "status", "metric", "length"]);
    assert_eq!(rows[1][..4], ["\"Klotski\"", "\"optimal\"", "\"moves\"", "81"]);
    assert_eq!((rows[2][1], rows[3][3], rows.len()), ("\"error\"", "59", 4));
}

#[test]
fn verify_takes_each_solution_to_its_own_board() {
    let solutions = run("solve klotski pennant --json").stdout;
    let verified = pipe(&solutions, "verify klotski pennant - --json");
    let lengths: Vec<_> = verified.lines().iter().map(|line| line["length"].as_u64()).collect();
    assert_eq!((verified.code, lengths), (0, vec![Some(81), Some(59)]));
    assert_eq!(pipe(&solutions, "verify klotski pennant ma -").code, 2);
}

#[test]
fn a_sample_is_a_file_of_boards_whose_hints_agree_with_it() {
    let drawn = run("sample klotski -n 70 --seed 3 --json").lines();
    let hints = pipe(&run("sample klotski -n 70 --seed 3").stdout, "hint - --json").lines();
    assert_eq!((drawn.len(), hints.len()), (70, 70));
    for (drawn, hint) in drawn.iter().zip(hints) {
        assert_eq!([&drawn["length"], &drawn["level"]], [&hint["moves_left"], &hint["level"]]);
        let is_best = |played| drawn["best_moves"].as_array().unwrap().contains(played);
        assert!(drawn["length"] == 0 || is_best(&hint["move"]));
    }
    assert_eq!(run("sample klotski -n 2 --csv").stdout.matches("optimal").count(), 2);
    let stopped = run("sample fifteen --memory 5MB --json");
    assert_eq!((stopped.code, &stopped.json()["reason"]), (3, &json!("memory")));
}
