//! Puzzles as people type them: in frames, on one line, with their goal, and with other names for things.

use slidebox_core::{BoardTexts, Format, ParseError, Puzzle, ReadOption, Reading};

const TILES: &str = "metric: steps\nstart:\n3 1 2\n4 . 5\n6 7 8\ngoal:\n1 2 3\n4 5 6\n7 8 .";
const TILES_WITH_GOAL: &str = "metric: steps\nstart:\n3 1 2\n4 . 5\n6 7 8\ngoal:\n. 1 2\n3 4 5\n6 7 8";
const OBLONG: &str = "metric: steps\nstart:\n1 2 3 4\n5 . 6 7\ngoal:\n1 2 3 4\n5 6 7 .";
const BLOCKS: &str = "start:\naab\nc#b\n...\ngoal:\n...\n...\n.aa";

pub fn texts(text: &str) -> BoardTexts<&[u8]> {
    BoardTexts::new(text.as_bytes())
}

pub fn all(texts: BoardTexts<&[u8]>) -> Result<Vec<Reading>, ParseError> {
    texts.map(|board| board.read()).collect()
}

pub fn only(texts: BoardTexts<&[u8]>) -> Reading {
    let [reading] = all(texts).unwrap().try_into().unwrap();
    reading
}

fn unnamed(reading: &Reading) -> Puzzle {
    reading.puzzle.to_builder().name("").build().unwrap()
}

pub fn offers(reading: &Reading, option: ReadOption) -> bool {
    reading.notes.iter().any(|note| note.options().any(|it| it == option))
}

/// Each text means that board, also as Windows saves it, indented, and with non-breaking spaces.
pub fn assert_mean(meaning: &str, typed: &[&str]) {
    let expected = Puzzle::parse(meaning).unwrap();
    for text in typed {
        let saved = format!("\u{feff}{text}\n").replace('\n', "\r\n");
        let indented = format!("  {}", text.replace('\n', "\n  "));
        for text in [text, &*saved, &indented, &text.replace(' ', "\u{a0}")] {
            let read = all(texts(text)).map(|readings| readings.iter().map(unnamed).collect::<Vec<_>>());
            assert_eq!(read, Ok(vec![expected.clone()]), "{text}");
        }
    }
}

/// A card on which `B` stands in the way of `red`, and `other` lies across the top row.
pub fn card(red: &str, other: &str) -> String {
    let text = "metric: slides\nhorizontal: ? !\nvertical: B\nstart:\n!!....\n...B..\n.??B..\n......\n......\n......\n\
        goal:\n......\n......\n....??\n......\n......\n......";
    text.replace('?', red).replace('!', other)
}

#[test]
fn tiles_are_read_in_each_dialect() {
    assert_mean(
        TILES,
        &[
            "3 1 2 / 4 0 5 / 6 7 8",
            "312/405/678",
            "3x3:3,1,2,4,0,5,6,7,8",
            "3, 1, 2\n4, __, 5\n6, 7, 8",
            "3 1 2\n4 -1 5\n6 7 8",
            "3,1,2\n4,,5\n6,7,8",
            "3\t1\t2\n4\t\t5\n6\t7\t8",
            "3; 1; 2;\n4; ; 5;\n6; 7; 8;",
            "3\n1\n2\n4\n0\n5\n6\n7\n8",
            "3\n3\n1\n2\n4\n0\n5\n6\n7\n8",
            "1\n3 1 2\n4 0 5\n6 7 8",
            "+---+---+---+\n| 3 | 1 | 2 |\n+---+---+---+\n| 4 |   | 5 |\n+---+---+---+\n| 6 | 7 | 8 |\n+---+---+---+",
            "|  3  1  2 |\n|  4     5 |\n|  6  7  8 |",
        ],
    );
    assert_mean(
        OBLONG,
        &["4x2:1,2,3,4,5,0,6,7", "4x2:\n1 2 3 4 5 0 6 7", "2x4\n1 2 3 4\n5 0 6 7", "1 2 3 4/5 0 6 7"],
    );
    assert_mean("metric: steps\nstart:\n0 .\n2 1\ngoal:\n0 1\n2 .", &["{0, -1, 2, 1}"]);
    let column = (0..16).map(|tile| tile.to_string()).collect::<Vec<_>>().join("\n");
    assert_eq!(only(texts(&column)).puzzle.rows(), 4);
}

#[test]
fn a_size_is_never_passed_over() {
    let tiles = (0..16).map(|tile| tile.to_string()).collect::<Vec<_>>().join(",");
    for (size, is_noted) in [("8x2:", false), ("8x2 ", true), ("An 8x2 puzzle\n", true)] {
        let reading = only(texts(&format!("{size}{tiles}")).blank_first());
        assert_eq!((reading.puzzle.cols(), !reading.notes.is_empty()), (8, is_noted), "{size}");
    }
    let list = all(texts(&format!("8x2:{tiles}\n2x8:{tiles}\n4x4:{tiles}"))).unwrap();
    assert!(list.iter().map(|reading| reading.puzzle.cols()).eq([8, 2, 4]));
    assert!(Puzzle::parse(&format!("5x3:{tiles}")).unwrap_err().cause().contains("calls for 15"));
}

#[test]
fn a_goal_may_follow_its_start() {
    assert_mean(
        TILES_WITH_GOAL,
        &[
            "start = [[3, 1, 2], [4, 0, 5], [6, 7, 8]]\ngoal = [[0, 1, 2], [3, 4, 5], [6, 7, 8]]",
            "goalState=(0,1,2,3,4,5,6,7,8)\ninitial_state=(3,1,2,4,0,5,6,7,8)",
            "int start[3][3] = {{3,1,2},{4,0,5},{6,7,8}};\nint goal[3][3] = {{0,1,2},{3,4,5},{6,7,8}};",
            "start:\n3 1 2\n4 _ 5\n6 7 8\ngoal:\n_ 1 2\n3 4 5\n6 7 8",
            "Start: 312405678\nGoal: 012345678",
            "Target: 0 1 2 3 4 5 6 7 8\n3 1 2\n4 0 5\n6 7 8",
            "Initial state:\n3 1 2\n4 0 5\n6 7 8\nGoal:\n0 1 2\n3 4 5\n6 7 8",
            "3 1 2\n4 0 5\n6 7 8\n\n0 1 2\n3 4 5\n6 7 8",
            "3\n3 1 2\n4 0 5\n6 7 8\n0 1 2\n3 4 5\n6 7 8",
        ],
    );
    assert_mean(
        BLOCKS,
        &[
            "aab\nc#b\n...\n\n...\n...\n.aa",
            "aab\nc#b\n...\ngoal:\n...\n...\n.aa",
            "# Start\naab\nc#b\n...\n# Goal\n...\n...\n.aa",
        ],
    );
}

#[test]
fn two_lines_stay_two_boards_unless_they_are_a_pair() {
    let lines = "312405678\n012345678\n";
    let two = all(texts(lines)).unwrap();
    assert!(two.len() == 2 && offers(&two[0], ReadOption::Pair));
    assert_eq!(only(texts(lines).pair()).puzzle, Puzzle::parse(TILES_WITH_GOAL).unwrap());
    assert_eq!(all(texts(&lines.repeat(3)).pair()).unwrap().len(), 3);
    assert!(all(texts(&format!("{lines}312405678")).pair()).unwrap_err().cause().contains("no second half"));

    // The lower rows cannot be a goal, since `a` has another shape there.
    let halves = "aa.\n...\n\na..\nb..";
    assert_eq!(all(texts(halves)).unwrap_err().option(), Some(ReadOption::Pair));
    assert!(offers(&only(texts("aa.\n...\n\nc..\nb..")), ReadOption::Pair));
    assert_eq!(only(texts("aa.\n...\n...\n.aa").pair()).puzzle.goals().len(), 1);
}

#[test]
fn grids_of_tiles_follow_their_count_or_one_another() {
    let grid = "3 1 2\n4 0 5\n6 7 8\n";
    for (text, boards) in [
        (format!("2\n{grid}{grid}"), 2),
        (format!("3\n{}", grid.repeat(3)), 3),
        (format!("40\n{}", grid.repeat(40)), 40),
        (format!("{grid}\n{grid}\n{grid}---\n{grid}"), 4),
        ("2\n3 1 2 4 0 5 6 7 8\n3 1 2 4 0 5 6 7 8".to_owned(), 2),
    ] {
        let read: Vec<_> = all(texts(&text)).unwrap().iter().map(unnamed).collect();
        assert_eq!(read, vec![Puzzle::parse(TILES).unwrap(); boards], "{text}");
    }
}

#[test]
fn cars_are_read_in_frames_beside_arrows_and_as_numbers() {
    assert_mean(
        &card("R", "A"),
        &[
            "AA....\n...B..\n.RRB..\n......\n......\n......",
            "AA..../...B../.RRB../....../....../......",
            "AA.......B...RRB....................",
            "A, A, ., ., ., .\n., ., ., B, ., .\n., R, R, B, ., .\n., ., ., ., ., .\n., ., ., ., ., .\n., ., ., ., ., .",
            "AA....\n...B..\n.RRB..>\n......\n......\n......",
            "AA----\n---B--\n-RRB-- <- exit\n------\n------\n------",
            "+------+\n|AA    |\n|   B  |\n| RRB\n|      |\n|      |\n|      |\n+------+",
            "|AA----|\n|---B--|\n|-RRB-->\n|------|\n|------|\n|------|",
            "| A A         |\n|       B     |\n|   R R B     | exit\n|             |\n|             |\n|             |",
            "\"AA    \"\n\"   B  \"\n\" RRB  \"\n\"      \"\n\"      \"\n\"      \"",
        ],
    );
    assert_mean(&card("A", "C"), &["CC....\n...B..\n.AAB..\n......\n......\n......"]);
    assert_mean(
        "metric: slides\nhorizontal: 1\nvertical: 12\nstart:\n. . 12\n1 1 12\n. . .\ngoal:\n. . .\n. 1 1\n. . .",
        &["0 0 12\n1 1 12\n0 0 0", "[[0, 0, 12], [1, 1, 12], [0, 0, 0]]"],
    );
}

#[test]
fn the_exit_of_a_frame_may_be_on_any_side() {
    let meaning =
        |goal| format!("metric: slides\nhorizontal: p\nvertical: q\nstart:\n...q\n.ppq\n....\ngoal:\n{goal}");
    assert_mean(&meaning("....\npp..\n...."), &["|...q|\n .ppq|\n|....|", " ...q\n<.ppq\n ...."]);
    assert_mean(&meaning("....\n...q\n...q"), &["+----+\n|...q|\n|.ppq|\n|....|\n+--- +"]);
    let blocks = only(texts("+---+\n|aa |\n|aab|\n+-  +"));
    assert!(blocks.puzzle.pieces().len() == 2 && offers(&blocks, ReadOption::Goal));
}

#[test]
fn a_red_car_that_is_in_doubt_can_be_named() {
    let rows = "AA....\n...B..\n.ZZB..\n......\n......\n......";
    assert!(offers(&only(texts(rows)), ReadOption::Red));
    assert!(offers(&only(texts(&rows.replace('A', "C")).format(Format::RushHour)), ReadOption::Red));
    assert!(offers(&only(texts(&rows.replace('Z', "R").replace('\n', ""))), ReadOption::Red));
    for text in [rows, &rows.replace('\n', "")] {
        let reading = only(texts(text).red("Z"));
        assert_eq!((unnamed(&reading), reading.notes), (Puzzle::parse(&card("Z", "A")).unwrap(), vec![]));
    }
    assert_eq!(only(texts("zz.b.\n...b.").red("z")).puzzle.goals()[0][0].anchor.col, 3);
    for (text, cause) in [(rows, "no red car `Y`"), ("start:\nYY.", "not a plain grid")] {
        assert!(all(texts(text).red("Y")).unwrap_err().cause().contains(cause));
    }
}

#[test]
fn nothing_that_could_change_the_answer_is_passed_over_in_silence() {
    let fifteen = "1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15";
    assert!(only(texts(fifteen)).notes.is_empty());
    for text in [
        format!("# The goal is as in the book\n{fifteen}"),
        format!("Put the blank in its place\n{fifteen}\n{fifteen}\n{fifteen}"),
        "Drive to the exit\nooBo\nAABo\nxooo\noCCo".to_owned(),
        "start:\naa\n0b\ngoal:\n..\naa".to_owned(),
        format!("{fifteen} 8 2"),
    ] {
        assert!(!all(texts(&text)).unwrap()[0].notes.is_empty(), "{text}");
    }
    assert!(!only(texts("start:\na.").snail()).notes.is_empty());
    let spiral = only(texts("#\u{a0}This\u{a0}puzzle\u{a0}is\u{a0}solvable\n3\n1 2 3\n8 0 4\n7 6 5")).puzzle;
    assert!(spiral.start().is_solved(&spiral));
    for text in [
        format!("{}goal = [{fifteen}]", format!("{fifteen}\n").repeat(20)),
        "start=1230\ngoal=1203\n".repeat(2),
    ] {
        assert!(all(texts(&text)).unwrap_err().cause().contains("goal"), "{text}");
    }
}

#[test]
fn a_dialect_that_fits_nothing_is_called_that() {
    for text in [
        "6\n0 2 h 2\n3 4 v 2",
        "6 6\n3 1 2 1 h\n1 5 1 2 v",
        "8\n4\n1 5 4\n6 0 3\n2 7 8",
        "1 2 3\n  4 5\n6 7 8",
        "a = [1, 2]\nb = [1, 1]",
        "cars: 2\nsize: 6\nX: 1 2\nY: 2",
        "{\"cars\": []}",
    ] {
        let error = Puzzle::parse(text).unwrap_err();
        assert!(error.cause().contains("no known format"), "{text}: {error}");
    }
}

#[test]
fn moves_may_be_directions_or_tiles_alone() {
    let puzzle = Puzzle::parse("0 1 2 / 4 5 3 / 7 8 6").unwrap();
    let named = puzzle.parse_moves("1:L 2:L 3:U 6:U");
    for text in [
        "rrdd",
        "RIGHT\nRIGHT\nDOWN\nDOWN",
        "L2U2",
        "['L', 'L', 'U', 'U']",
        "1, 2, 3, 6",
        "1. 1:L 2:L\n3. 3:U 6:U",
    ] {
        assert_eq!(puzzle.parse_moves(text), named, "{text}");
    }
    assert_eq!(puzzle.parse_moves("r"), puzzle.parse_moves("1:L"));
    let fault = |puzzle: &Puzzle, text| puzzle.parse_moves(text).unwrap_err().to_string();
    assert!(fault(&puzzle, "rrr").contains("the directions of the blank, move 3 is illegal"));
    assert!(fault(&puzzle, "1 3").contains("move 2 is illegal"));
    assert!(fault(&Puzzle::parse(TILES).unwrap(), "u").contains("neither way"));
    assert!(fault(&Puzzle::parse(BLOCKS).unwrap(), "d").contains("is not a move"));
}
