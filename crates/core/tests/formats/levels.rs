//! Levels as JSON.

use serde_json::Value;
use slidebox_core::{Puzzle, builtin};

const STORED: &str = include_str!("../fixtures/level-version-1.jsonl");

#[test]
fn levels_of_version_1_open_whole() {
    let boards = [
        "name: A goal\nsource: the Slidebox authors\nmetric: slides\nmax-slide: 2\nhorizontal: c\nmatch: shape\nalike: a b\n\
         start:\nab=.\ncc.#\ngoal:\n...a\n....\ngoal:\n....\n..a.",
        "hero: a\nstart:\na.@",
        "door: 1 a b\nstart:\nab1",
    ];
    assert_eq!(STORED.lines().count(), boards.len());
    for (line, board) in STORED.lines().zip(boards) {
        let puzzle = Puzzle::parse(board).unwrap();
        assert_eq!(Puzzle::parse(line).unwrap(), puzzle);
        assert_eq!(
            serde_json::to_value(puzzle.to_level()).unwrap(),
            serde_json::from_str::<Value>(line).unwrap()
        );
    }
}

#[test]
fn every_built_in_board_reads_back_alone_and_within_a_result() {
    for puzzle in builtin::names().filter_map(builtin::puzzle) {
        let level = serde_json::to_value(puzzle.to_level()).unwrap();
        for text in [format!("{level:#}"), format!(r#"{{"pieces": 3, "level": {level}}}"#)] {
            assert_eq!(Puzzle::parse(&text).unwrap(), puzzle);
        }
    }
}

#[test]
fn faults_are_named() {
    let level = STORED.lines().next().unwrap();
    for (from, to, cause) in [
        (r#""version":1"#, r#""version":2"#, "upgrade"),
        (r#""rows":2,"#, "", "needs `rows`"),
        (r#""walls""#, r#""wall""#, "did you mean `walls`"),
        ("[[1,3]]", "[[1,9]]", "off the board"),
        ("[[1,3]]", "[1,3]", "two whole numbers"),
        ("horizontal", "sideways", "\"horizontal\""),
    ] {
        let error = Puzzle::parse(&level.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn whole_numbers_may_have_a_point() {
    let level = STORED.lines().next().unwrap();
    assert_eq!(Puzzle::parse(&level.replace(r#""rows":2"#, r#""rows":2.0"#)), Puzzle::parse(level));
}
