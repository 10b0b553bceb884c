//! Goals that a board's text leaves open: what is assumed, and how to say otherwise.

use slidebox_core::{BoardTexts, Format, ParseError, Puzzle, ReadOption, Reading};

fn first(mut texts: BoardTexts<&[u8]>) -> Result<Reading, ParseError> {
    texts.next().unwrap().read()
}

fn texts(text: &str) -> BoardTexts<&[u8]> {
    BoardTexts::new(text.as_bytes())
}

fn is_solved(texts: BoardTexts<&[u8]>) -> bool {
    let Reading { puzzle, .. } = first(texts).unwrap();
    puzzle.start().is_solved(&puzzle)
}

#[test]
fn tiles_can_aim_at_each_usual_goal() {
    assert!(is_solved(texts("1 2\n3 0")));
    assert!(is_solved(texts("0 1\n2 3").blank_first()));
    assert!(is_solved(texts("1 2 3\n8 0 4\n7 6 5").snail()));
    assert!(is_solved(texts("1 2 3 4\n10 11 0 5\n9 8 7 6").snail()));
    assert!(is_solved(texts("# This puzzle is solvable\n3\n1 2 3\n8 0 4\n7 6 5")));
    assert!(is_solved(texts("2 0\n1 3").goal(&b"2 0\n1 3"[..])));
}

#[test]
fn a_note_names_the_option_for_another_reading() {
    for (text, option) in [
        ("1 1 0 2 3 4 5 6 7 8 9 10 11 12 13 14 15", ReadOption::BlankFirst),
        ("3\n1 2 3\n8 0 4\n7 6 5", ReadOption::Snail),
        ("AA....\n...O..\n.XXO..\n...O..\n......\n......", ReadOption::Format(Format::Board)),
        ("AA.\n..B\n..B", ReadOption::Format(Format::RushHour)),
        ("2 3\n0 0 1 0", ReadOption::GoalText),
    ] {
        let Reading { notes, .. } = first(texts(text)).unwrap();
        assert!(notes.iter().any(|note| note.options().any(|it| it == option)), "{text}: {notes:?}");
        let words: String = notes.iter().map(ToString::to_string).collect();
        assert!(words.contains(&option.to_string()) && !words.contains("--"));
    }
    for plain in [texts("1A9BF0C00"), texts("start:\na."), texts("1 0 2\n3 4 5\n6 7 8").blank_first()] {
        assert!(first(plain).unwrap().notes.is_empty());
    }
}

#[test]
fn an_error_names_the_option_that_would_help() {
    for (text, option) in [
        ("ab\nab", Some(ReadOption::Floor)),
        ("###\n#*#\n#.#", Some(ReadOption::AnyFormat)),
        ("start:\nab.\nab", None),
    ] {
        let error = Puzzle::parse(text).unwrap_err();
        assert_eq!(error.option(), option, "{error}");
        assert!(!error.cause().contains("--"));
    }
}

#[test]
fn a_second_text_gives_the_goal() {
    for (start, goal, meaning) in [
        (
            "2 3\n0 0 1 0\n0 1 1 1",
            "0 2 1 2",
            "metric: steps\nmatch: shape\nstart:\nab.\nab.\ngoal:\n..a\n..a",
        ),
        ("##\naa=.\n  ..", "..\n....\n  ##", "start:\n＃＃##\naa＝.\n##..\ngoal:\n....\n....\n..＃＃"),
        ("ab.\n#..", "..a\n#..", "start:\nab.\n#..\ngoal:\n..a\n..."),
        ("start:\nab.", "goal:\n.a.\ngoal:\n..b", "start:\nab.\ngoal:\n.a.\ngoal:\n..b"),
    ] {
        let reading = first(texts(start).goal(goal.as_bytes())).unwrap();
        assert_eq!(reading.puzzle, Puzzle::parse(meaning).unwrap(), "{start}");
    }
}

#[test]
fn a_fault_in_the_second_text_is_placed_there() {
    let error = first(texts("2 3\n0 0 1 0").goal(&b"0 2 1 2\n0 1 1 1"[..])).unwrap_err();
    assert_eq!((error.is_in_goal(), error.line()), (true, 2));
}

#[test]
fn a_master_that_can_cover_the_gate_in_several_ways_has_a_goal_for_each() {
    let puzzle = Puzzle::parse("5,3,\n1,1,1,1,1,\n1,0,-1,0,1,\n1,2,2,0,1,").unwrap();
    assert_eq!(puzzle.goals().len(), 2);
}
