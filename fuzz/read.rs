//! No input may panic, and whatever is read must be written so that it reads back the same.
//!
//! `FORMAT` names the reader to fuzz, `red`, `floor` or `pair` for those options, or `moves` for the notation of moves. Without it,
//! formats are detected. What follows a `~` is a goal's text.
#![no_main]

use std::sync::LazyLock;

use slidebox_core::engine::Board;
use slidebox_core::{BoardTexts, Move, Puzzle};

static FORMAT: LazyLock<Option<String>> = LazyLock::new(|| std::env::var("FORMAT").ok());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(2, |&byte| byte == b'~');
    let boards = BoardTexts::new(parts.next().unwrap_or_default());
    let boards = parts.fold(boards, BoardTexts::goal);
    match FORMAT.as_deref() {
        Some("moves") => read_moves(&String::from_utf8_lossy(bytes)),
        Some("red") => read_boards(boards.red("R")),
        Some("floor") => read_boards(boards.floor("x")),
        Some("pair") => read_boards(boards.pair()),
        Some(name) => read_boards(boards.format(name.parse().expect("FORMAT names a format"))),
        None => read_boards(boards),
    }
});

fn read_boards(boards: BoardTexts<&[u8]>) {
    for board in boards {
        match board.parse() {
            Ok(puzzle) => {
                assert_eq!(Puzzle::parse(&puzzle.to_string()).as_ref(), Ok(&puzzle));
                assert_eq!(Board::new(&puzzle).start.len(), puzzle.pieces().len());
            }
            Err(error) => {
                assert!(!(error.to_string() + &error.excerpt().concat()).contains(char::is_control))
            }
        }
    }
}

fn read_moves(text: &str) {
    let puzzle = Puzzle::parse("hero: b\nvertical: c\nstart:\nab.\n.b=\nc@#").expect("the board is valid");
    let moves: Vec<Move> = text.split_whitespace().filter_map(|word| puzzle.parse_move(word).ok()).collect();
    assert!(moves.iter().all(|played| played.to_string().parse().as_ref() == Ok(played)));
    puzzle.verify(&moves).ok();

    let tiles = Puzzle::parse("1 2 3 / 4 0 5 / 6 7 8").expect("the board is valid");
    if let Ok(moves) = tiles.parse_moves(text) {
        assert!(tiles.verify(&moves).is_ok() || text.contains([':', 'U', 'D', 'L', 'R']));
    }
}
