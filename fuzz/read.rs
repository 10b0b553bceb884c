//! No input may panic, and whatever is read must be written so that it reads back the same.
//!
//! `FORMAT` names the reader to fuzz, or `moves` for the notation of moves. Without it, formats are detected.
#![no_main]

use std::sync::LazyLock;

use slidebox_core::engine::Board;
use slidebox_core::{BoardTexts, Move, Puzzle};

static FORMAT: LazyLock<Option<String>> = LazyLock::new(|| std::env::var("FORMAT").ok());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match FORMAT.as_deref() {
    Some("moves") => read_moves(&String::from_utf8_lossy(bytes)),
    Some(name) => read_boards(BoardTexts::new(bytes).format(name.parse().expect("FORMAT names a format"))),
    None => read_boards(BoardTexts::new(bytes)),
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
    let moves: Vec<Move> = text.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    assert!(moves.iter().all(|played| played.to_string().parse().as_ref() == Ok(played)));
    let puzzle = Puzzle::parse("hero: b\nstart:\nab.\n.b=\nc@#").expect("the board is valid");
    puzzle.verify(&moves).ok();
}
