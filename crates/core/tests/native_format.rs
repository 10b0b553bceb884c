//! Reading and writing the native format.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use slidebox_core::{
    Axis, BoardTexts, Cell, Direction, MAX_BOARD_BYTES, Metric, Move, Piece, Puzzle, Terrain,
};

#[test]
fn version_1_stays_readable() {
    let puzzle = Puzzle::parse(include_str!("fixtures/version-1.board")).unwrap();
    let pieces: Vec<_> =
        puzzle.pieces().iter().map(|it| (it.label(), it.axis(), it.class(), it.passes_gates())).collect();
    assert_eq!(
        pieces,
        [
            ("car", Axis::Horizontal, 0, true),
            ("up", Axis::Vertical, 1, false),
            ("x", Axis::Free, 2, true),
            ("y", Axis::Free, 2, true),
            ("z", Axis::Free, 3, false),
        ]
    );
    assert_eq!(
        (puzzle.name(), puzzle.metric(), puzzle.max_slide()),
        (Some("Toll road"), Metric::Slides, Some(2))
    );
    assert_eq!(puzzle.terrain(Cell::new(0, 0)), Terrain::Gate);
    assert_eq!(
        puzzle.goals()[0].iter().map(|it| it.anchor).collect::<Vec<_>>(),
        [Cell::new(0, 2), Cell::new(2, 3)]
    );
}

#[test]
fn errors_name_the_place_and_the_cause() {
    // `/` ends a line.
    let cases = [
        ("", "1, column 1: there is no board"),
        ("ab/name: x", "1, column 1: this line is outside any grid"),
        ("start:", "1, column 1: the grid has no rows"),
        ("start: ab", "1, column 8: `start` takes its rows"),
        ("start:/ab./ab", "3, column 1: this row's width is 2 but the first row's is 3"),
        ("start:/ab./a b", "3, column 1: this row has spaces"),
        ("start:/a./---/start:/b.", "4, column 1: a second board"),
        ("start:/..", "1, column 1: the board has 0 pieces"),
        ("start:/.\x1b", "2, column 2: `�` cannot be a label"),
        ("name: a\x1b[2J/start:/a.", "1, column 7: the name holds a control character"),
        ("  metirc: steps", "1, column 3: unknown key `metirc`; did you mean `metric`?"),
        ("zzz: 1\nstart:", "1, column 1: unknown key `zzz`; the keys are"),
        ("name: a/name: b", "2, column 1: `name` is given twice"),
        ("portals: 2/version: 2", "2, column 10: the board is in version 2"),
        ("version: one", "1, column 10: `version` takes a whole number"),
        ("metric: hops/start:/a.", "1, column 9: `metric` takes"),
        ("max-slide: 0/start:/a.", "1, column 12: `max-slide` takes"),
        ("match: colour/start:/a.", "1, column 8: `match` takes"),
        ("hero: a b/start:/ab@", "1, column 7: `hero` takes one label"),
        ("covered-gates: 0,1/start:/a.", "1, column 16: `covered-gates` takes"),
        ("covered-gates: 0,0/start:/a.", "3, column 1: piece `a` may not start on the gate"),
        ("start:/a./goal:/.a.", "3, column 1: the goal is 1 by 3 but the start is 1 by 2"),
        ("start:/a./goal:/..", "3, column 1: the goal shows no piece"),
        ("start:/a./goal:/.A", "4, column 2: there is no piece `A`"),
        ("start:/aa./goal:/..a", "4, column 3: piece `a` has another shape"),
        ("start:/甲.#/goal:/..甲", "4, column 3: the goal puts piece `甲` on the wall"),
        ("start:/a.@", "2, column 3: the board has an exit but no hero"),
        ("hero: a/start:/a.", "1, column 7: hero `a` has no exit"),
        ("hero: b/start:/a@", "1, column 7: there is no piece `b`"),
        ("hero: a/start:/a.@/goal:/.a.", "4, column 1: the board has both a goal and an exit"),
        ("horizontal: a q/start:/a.", "1, column 15: there is no piece `q`"),
        ("horizontal: a/vertical: a/start:/a.", "2, column 11: piece `a` is locked to two axes"),
        ("alike: a b/start:/abb", "1, column 10: `a` and `b` cannot be alike"),
        ("alike: a b/alike: c b/start:/abc", "2, column 10: piece `b` is listed as alike twice"),
        ("hero: a/alike: a b/start:/ab@", "2, column 8: hero `a` cannot be alike"),
    ];
    for (text, expected) in cases {
        let message = Puzzle::parse(&text.replace('/', "\n")).unwrap_err().to_string();
        assert!(message.starts_with(&format!("line {expected}")), "{text:?} gave: {message}");
    }
}

#[test]
fn limits_are_exact() {
    let row = |cells: usize| format!("start:\na{}", ".".repeat(cells - 1));
    let numbered = |pieces: usize| (0..pieces).fold("start:\n".to_owned(), |text, n| format!("{text} {n}"));
    let padded = |bytes: usize| row(2) + &"\n".repeat(bytes - row(2).len());
    for (fits, too_big, cause) in [
        (row(1024), row(1025), "1024 cells"),
        (numbered(255), numbered(256), "256 pieces"),
        (padded(MAX_BOARD_BYTES), padded(MAX_BOARD_BYTES + 1), "1 MiB"),
    ] {
        assert!(Puzzle::parse(&fits).is_ok(), "{cause}");
        assert!(Puzzle::parse(&too_big).unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn editors_habits_change_nothing() {
    assert_eq!(
        Puzzle::parse("\u{feff}start: \r\n\r\n  a\t. \r\n---\r\n").unwrap(),
        Puzzle::parse("start:\na.").unwrap()
    );
}

#[test]
fn a_stream_goes_on_after_a_bad_board() {
    let oversized = "abcdefg\n".repeat(MAX_BOARD_BYTES / 8 + 1);
    let file = [b"// Header\n---\nstart:\na.\nb\n---\n\xff\n---\n", oversized.as_bytes(), b"---\nstart:\nz."]
        .concat();
    let boards: Vec<_> = BoardTexts::new(&file[..]).map(|board| board.parse()).collect();
    let [Err(ragged), Err(not_text), Err(too_long), Ok(last)] = &boards[..] else { panic!("{boards:?}") };
    assert_eq!([ragged, not_text, too_long].map(slidebox_core::ParseError::line), [5, 7, 9]);
    assert!(not_text.cause().contains("not UTF-8") && too_long.cause().contains("longer than 1 MiB"));
    assert_eq!(last.pieces()[0].label(), "z");
}

#[test]
fn an_endless_line_ends_the_stream() {
    let boards: Vec<_> = BoardTexts::new(std::io::BufReader::new(std::io::repeat(b'a'))).collect();
    assert!(matches!(&boards[..], [only] if only.parse().unwrap_err().cause().contains("longer than 1 MiB")));
}

/// Small puzzles with awkward labels, shuffled by a random walk so that goal pieces come to cover gates.
fn puzzles() -> impl Strategy<Value = Puzzle> {
    let labels = select(vec![
        ["a", "b", "c"],
        ["-", "/", "c"],
        ["10", "曹", "e\u{301}"],
        ["🇫", "🇷", "---"],
        [",", ";", "`"],
        ["，", "[", "\""],
    ]);
    let walk = vec((0..3usize, select(Direction::ALL.to_vec())), 0..20);
    (labels, 1..5usize, vec(0..9usize, 12), any::<[bool; 5]>(), select(Metric::ALL.to_vec()), walk)
        .prop_filter_map(
            "the parts do not make a puzzle",
            |(labels, cols, marks, [exit, goal, lock, alike, by_shape], metric, walk)| {
                let cells = |mark| {
                    (0..12)
                        .filter(|&i| marks[i] == mark)
                        .map(|i| Cell::new(i / cols, i % cols))
                        .collect::<Vec<_>>()
                };
                let mut builder = Puzzle::builder(12 / cols, cols).name(" A: b\n// c").metric(metric);
                for (mark, label) in
                    labels.into_iter().enumerate().filter(|&(mark, _)| !cells(mark).is_empty())
                {
                    builder = builder.piece_on(label, cells(mark));
                }
                for (mark, terrain) in [
                    (3, Terrain::Wall),
                    (4, Terrain::Gate),
                    (5, if exit { Terrain::Exit } else { Terrain::Gate }),
                ] {
                    builder = cells(mark).into_iter().fold(builder, |it, cell| it.terrain(cell, terrain));
                }
                builder = if exit { builder.hero(labels[0]) } else { builder };
                builder = if goal { builder.goal_on(labels[0], cells(0)) } else { builder };
                builder = if lock { builder.lock(labels[0], Axis::Vertical) } else { builder };
                builder = if alike { builder.alike(labels[1..].to_vec()) } else { builder };
                let puzzle = if by_shape { builder.match_shape() } else { builder }.build().ok()?;
                let mut position = puzzle.start();
                for (piece, direction) in walk {
                    position
                        .try_play(&puzzle, &Move { piece: labels[piece].into(), path: vec![direction] })
                        .ok();
                }
                Some(puzzle.starting_from(&position))
            },
        )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_is_written_reads_back_equal(puzzle in puzzles()) {
        prop_assert!(puzzle.pieces().is_sorted_by_key(Piece::anchor));
        prop_assert_eq!(Puzzle::parse(&puzzle.to_string()), Ok(puzzle));
    }

    #[test]
    fn damaged_text_is_a_puzzle_or_a_placed_error(
        puzzle in puzzles(),
        edits in vec((any::<prop::sample::Index>(), select(vec!['\n', '\r', ' ', ':', '.', '@', 'a', '曹', '\x1b'])), 1..4),
    ) {
        let mut characters: Vec<char> = puzzle.to_string().chars().collect();
        for (place, character) in edits {
            *place.get_mut(&mut characters) = character;
        }
        let text = String::from_iter(characters);
        match Puzzle::parse(&text) {
            Ok(puzzle) => prop_assert_eq!(Puzzle::parse(&puzzle.to_string()), Ok(puzzle)),
            Err(error) => {
                prop_assert!(error.line() <= text.len() && error.column() <= text.len());
                prop_assert!(!error.to_string().contains(char::is_control));
            }
        }
    }
}

#[test]
fn every_board_file_is_built_in() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/boards")).unwrap();
    let mut names: Vec<_> = files.map(|file| file.unwrap().path().file_stem().unwrap().to_owned()).collect();
    names.sort();
    assert_eq!(names, slidebox_core::builtin::names().collect::<Vec<_>>());
}
