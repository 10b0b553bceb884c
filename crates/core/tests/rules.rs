//! The builder's checks, and the rules of movement.

use slidebox_core::{
    Axis, BuildError, Cell, IllegalMove, Metric, Move, Piece, Puzzle, Replay, Terrain, VerifyError,
};

/// `/` ends a line.
fn puzzle(text: &str) -> Puzzle {
    Puzzle::parse(&text.replace('/', "\n")).unwrap()
}

fn replay(board: &str, moves: &str) -> Result<Replay, VerifyError> {
    puzzle(board).verify(&moves.split_whitespace().map(|it| it.parse().unwrap()).collect::<Vec<_>>())
}

#[test]
fn the_builder_refuses_what_no_grid_of_text_could_say() {
    let origin = Cell::new(0, 0);
    let free = Cell::new(1, 1);
    let far = Cell::new(usize::MAX, 0);
    let base = || Puzzle::builder(2, 2).piece("a", origin, &["x"]);
    let a = || "a".to_owned();
    let b = || "b".to_owned();
    let cases = [
        (Puzzle::builder(usize::MAX, 2), BuildError::Size { rows: usize::MAX, cols: 2 }),
        (base().piece("a", free, &["x"]), BuildError::DuplicateLabel(a())),
        (base().piece("b", free, &["."]), BuildError::EmptyPiece(b())),
        (base().piece("b", far, &["x", "x"]), BuildError::OffGrid(far)),
        (base().terrain(far, Terrain::Wall), BuildError::OffGrid(far)),
        (base().goal("a", far), BuildError::OffGrid(far)),
        (base().piece("b", origin, &["xx"]), BuildError::Overlap { first: a(), second: b(), cell: origin }),
        (base().goal("a", free).goal("a", origin), BuildError::DuplicateGoal(a())),
        (base().goal_on("a", []), BuildError::GoalShape(a())),
        (
            base().terrain(origin, Terrain::Wall),
            BuildError::StartOnTerrain { label: a(), terrain: Terrain::Wall, cell: origin },
        ),
        (
            base().piece("b", free, &["x"]).goal("a", free).goal("b", free),
            BuildError::GoalOverlap { first: a(), second: b(), cell: free },
        ),
    ];
    for (builder, expected) in cases {
        assert_eq!(builder.build(), Err(expected));
    }
    for label in ["", "a b", "a:b", "#", "//x", "\u{202e}", "long"] {
        let built = Puzzle::builder(2, 1).piece(label, origin, &["x"]).build();
        assert!(matches!(built, Err(BuildError::BadLabel { .. })), "{label:?}");
    }
}

#[test]
fn classes_follow_shape_axis_and_goal() {
    for (keys, expected) in [
        ("", [0, 1, 1, 2]),
        ("match: shape", [0, 0, 0, 1]),
        ("alike: a c", [0, 1, 0, 2]),
        ("vertical: b", [0, 1, 2, 3]),
    ] {
        let puzzle = puzzle(&format!("{keys}/start:/abcdd./goal:/.....a"));
        assert_eq!(puzzle.pieces().iter().map(Piece::class).collect::<Vec<_>>(), expected, "{keys}");
    }
}

#[test]
fn illegal_moves_say_why() {
    let closed = |terrain, row, col| IllegalMove::Closed { terrain, cell: Cell::new(row, col) };
    for (board, moves, reason) in [
        ("start:/a.", "b:R", IllegalMove::UnknownPiece("b".into())),
        ("start:/a.", "a:RR", IllegalMove::OffGrid),
        ("start:/ab", "a:R", IllegalMove::Blocked("b".into())),
        ("start:/a#", "a:R", closed(Terrain::Wall, 0, 1)),
        ("start:/a=", "a:R", closed(Terrain::Gate, 0, 1)),
        ("vertical: a/start:/a.", "a:R", IllegalMove::OffAxis(Axis::Vertical)),
        ("hero: h/start:/ha@", "a:R", closed(Terrain::Exit, 0, 2)),
        ("hero: h/start:/h@/a.", "h:R a:R", IllegalMove::AfterExit),
        ("hero: h/start:/hh/h./@#", "h:D", closed(Terrain::Wall, 2, 1)),
        ("hero: h/start:/hh/h./@.", "h:D", IllegalMove::OffGrid),
        ("hero: h/start:/hh/h./hx/@@", "h:D", IllegalMove::Blocked("x".into())),
    ] {
        let error = replay(board, moves).unwrap_err();
        assert_eq!((error.index, error.reason), (moves.matches(' ').count(), reason), "{board}");
    }
}

#[test]
fn a_refused_move_changes_nothing() {
    let puzzle = puzzle("start:/a.");
    let mut position = puzzle.start();
    assert!(position.try_play(&puzzle, &"a:RR".parse().unwrap()).is_err());
    assert_eq!(
        position.try_play(&puzzle, &Move { piece: "a".into(), path: vec![] }),
        Err(IllegalMove::EmptyPath)
    );
    assert_eq!(position, puzzle.start());
}

#[test]
fn solved_means_the_objective_is_met() {
    for (board, moves, solved) in [
        ("start:/a./goal:/a.", "", true),
        ("start:/a.", "a:R", false),
        ("start:/ab./goal:/..a", "b:R", false),
        ("match: shape/start:/ab=./goal:/...a", "b:RR", true),
        ("hero: h/start:/hh/h./==/@@", "h:D", false),
        ("hero: h/start:/hh/h./==/@@", "h:DD", true),
    ] {
        assert_eq!(replay(board, moves).unwrap().is_solved(), solved, "{board} after {moves}");
    }
}

#[test]
fn lengths_do_not_depend_on_how_moves_are_grouped() {
    for (keys, expected) in [("", [5, 3, 2]), ("max-slide: 2", [5, 4, 2])] {
        for moves in ["a:RRRD b:U", "a:R a:RR a:D b:U"] {
            let replay = replay(&format!("{keys}/start:/a.../b..."), moves).unwrap();
            assert_eq!(
                [Metric::Steps, Metric::Slides, Metric::Moves].map(|metric| replay.length(metric)),
                expected
            );
        }
    }
}

#[test]
fn malformed_moves_are_refused() {
    for text in ["a", "a:", ":L", "a:LX", "a:L:R"] {
        assert!(text.parse::<Move>().is_err(), "{text}");
    }
}

#[test]
fn a_move_with_a_control_character_is_refused() {
    assert!("\x07:L".parse::<slidebox_core::Move>().is_err());
}
