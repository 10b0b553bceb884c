//! The rules of doors, and how they are written.

use slidebox_core::{BuildError, Cell, IllegalMove, Metric, Objective, Puzzle, Replay};

const LEVEL: &str = "door: 1 a b d\ndoor: 2 c e\nstart:\n#######\n#cc.d.#\n#.aadb2\n#ee.bb2\n#11####\n";
const ROW: &str = "door: 1 a b\ndoor: 2 b c\nstart:\n1abc.x2\n####..#";

fn play(puzzle: &Puzzle, moves: &str) -> Result<Replay, IllegalMove> {
    puzzle.verify(&puzzle.parse_moves(moves).unwrap()).map_err(|error| error.reason)
}

#[test]
fn a_level_is_read_and_written_whole() {
    let puzzle = Puzzle::parse(LEVEL).unwrap();
    assert_eq!(puzzle.objective(), Some(&Objective::Doors));
    assert_eq!(puzzle.doors()[1].cells, [Cell::new(2, 6), Cell::new(3, 6)]);
    assert_eq!(puzzle.pieces().len(), 5);
    assert_eq!(Puzzle::parse(&puzzle.to_string()).unwrap(), puzzle);
    assert_eq!(puzzle.to_builder().build().unwrap(), puzzle);
    let split = LEVEL.replace("door: 1 a b d", "Door: 1, a, b\ndoor: 1 d");
    assert_eq!(Puzzle::parse(&split).unwrap(), puzzle);
}

#[test]
fn an_exit_is_the_one_door_of_the_hero() {
    let puzzle = Puzzle::parse("hero: b\nstart:\nab@").unwrap();
    assert_eq!((&puzzle.doors()[0].mark[..], &puzzle.doors()[0].pieces[..]), ("@", &[1][..]));
}

#[test]
fn pieces_leave_by_their_own_doors_and_are_then_gone() {
    let puzzle = Puzzle::parse(ROW).unwrap();
    assert_eq!(play(&puzzle, "a:L b:LL c:LLL").unwrap_err(), IllegalMove::WrongDoor("1".into()));
    assert_eq!(play(&puzzle, "x:R").unwrap_err(), IllegalMove::WrongDoor("2".into()));
    assert_eq!(play(&puzzle, "a:L a:R").unwrap_err(), IllegalMove::HasLeft("a".into()));
    assert!(!play(&puzzle, "a:L b:LL").unwrap().is_solved());
    for moves in ["a:L b:LL x:D c:RRR", "x:D c:RRR b:RRRR a:L"] {
        let replay = play(&puzzle, moves).unwrap();
        assert_eq!((replay.is_solved(), replay.length(Metric::Moves)), (true, 4));
        assert_eq!(puzzle.starting_from(replay.position()).pieces().len(), 2, "the last is put back");
    }
}

#[test]
fn a_position_does_not_depend_on_how_a_piece_left() {
    let puzzle = Puzzle::parse("door: 1 a b\nstart:\n1a.1\n#b##").unwrap();
    assert_eq!(play(&puzzle, "a:L").unwrap().position(), play(&puzzle, "a:RR").unwrap().position());
}

#[test]
fn pieces_are_interchangeable_only_with_the_same_doors() {
    let puzzle = Puzzle::parse("door: 1 a b c\ndoor: 2 c\nstart:\n1abcde2").unwrap();
    assert_eq!(puzzle.pieces().iter().map(slidebox_core::Piece::class).collect::<Vec<_>>(), [0, 0, 1, 2, 2]);
}

#[test]
fn mistakes_are_named_where_they_are() {
    for (text, line, column, cause) in [
        ("door: 1 a z\nstart:\na.1", 1, 11, "no piece `z`"),
        ("door: 1 a\ndoor: 2 a\nstart:\na.1", 2, 7, "door `2` is not drawn"),
        ("door: 1 a\nstart:\na.1\ngoal:\n.a.", 1, 1, "also a goal"),
        ("hero: a\ndoor: 1 a\nstart:\n@a1", 2, 1, "an exit"),
        ("door: 1\nstart:\na.1", 1, 1, "no door is for any piece"),
        ("door: # a\nstart:\na.#", 1, 7, "another meaning"),
        ("door:\nstart:\na.1", 1, 1, "a mark and then labels"),
        ("alike: a b\ndoor: 1 a\nstart:\nab1", 1, 10, "doors"),
    ] {
        let error = Puzzle::parse(text).unwrap_err();
        assert_eq!((error.line(), error.column()), (line, column), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
    let builder =
        Puzzle::builder(1, 3).piece("a", Cell::new(0, 0), &["x"]).door("1", [Cell::new(0, 2)], ["a"]);
    let with_door = |mark, col| builder.clone().door(mark, [Cell::new(0, col)], ["a"]).build().unwrap_err();
    assert!(matches!(with_door("a", 1), BuildError::MarkIsLabel(_)));
    assert!(matches!(with_door("2", 2), BuildError::DoorOverlap { .. }));
    assert!(matches!(with_door("2", 0), BuildError::StartOnTerrain { .. }));
}
