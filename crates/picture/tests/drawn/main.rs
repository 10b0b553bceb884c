//! Screenshots of random boards in random themes. `--ignored --nocapture` reads a thousand, and says how many were right.

mod boards;
mod painter;
mod themes;

use std::ops::Range;

use fastrand::Rng;
use slidebox_picture::{Refusal, decode, read, read_file};

use self::boards::Board;
use self::themes::screenshot;

/// How many were right, refused and misread.
fn tally(seeds: Range<u64>, has_other_themes: bool) -> [usize; 3] {
    let mut counts = [0; 3];
    for seed in seeds {
        let rng = &mut Rng::with_seed(seed);
        let board = Board::random(rng);
        let (file, _) = screenshot(&board, has_other_themes, rng);
        let reading = read_file(&file[..]);
        let verdict =
            reading.as_ref().map_or(1, |reading| if board.is_read_as(&reading.puzzle) { 0 } else { 2 });
        if verdict > 0 {
            println!(
                "{seed}: {}",
                reading.map_or_else(|refusal| refusal.to_string(), |it| format!("misread\n{}", it.puzzle))
            );
            std::fs::write(format!("{}/screenshot-{seed}", env!("CARGO_TARGET_TMPDIR")), file).unwrap();
        }
        counts[verdict] += 1;
    }
    println!("{counts:?}");
    counts
}

#[test]
fn nearly_all_are_read_and_none_is_misread() {
    let [right, _, misread] = tally(0..40, false);
    assert!(right >= 37 && misread == 0);
}

#[test]
#[ignore = "it takes minutes"]
fn a_thousand_in_themes_that_set_no_constant() {
    let [right, _, misread] = tally(10_000..11_000, true);
    assert!(right >= 950 && misread <= 2);
}

#[test]
fn corners_that_are_marked_roughly_are_enough() {
    for seed in 0..4 {
        let rng = &mut Rng::with_seed(seed);
        let board = Board::random(rng);
        let (file, corners) = screenshot(&board, false, rng);
        let rough = corners.map(|span| span.start - 0.008..span.end + 0.004);
        assert!(board.is_read_as(&read(&decode(&file[..]).unwrap(), Some(&rough)).unwrap().puzzle));
    }
}

#[test]
fn other_games_are_refused() {
    for (seed, side) in (0..6).zip([3, 4, 4, 5, 6, 8]) {
        let (file, _) = screenshot(&Board::tiles(side), false, &mut Rng::with_seed(seed));
        assert!(read_file(&file[..]).is_err(), "tiles of side {side}");
    }
}

#[test]
fn a_picture_that_is_too_large_or_damaged_is_refused_and_a_tiny_one_has_no_board() {
    let (mut file, _) = screenshot(&Board::tiles(3), false, &mut Rng::with_seed(0));
    file.truncate(40);
    assert!(matches!(decode(&file[..]), Err(Refusal::Damaged(_))));

    let png = |width, height| {
        let mut file = std::io::Cursor::new(Vec::new());
        image::GrayImage::new(width, height).write_to(&mut file, image::ImageFormat::Png).unwrap();
        file.into_inner()
    };
    // Only its head is there to decode.
    assert!(matches!(decode(&png(8000, 5001)[..200]), Err(Refusal::TooLarge)));
    for (width, height) in [(1, 1), (3000, 2), (90, 90)] {
        assert!(matches!(read_file(&png(width, height)[..]), Err(Refusal::NoBoard)));
    }
}
