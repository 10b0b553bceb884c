//! Move pruning changes the successors that are generated, and nothing else.

use proptest::prelude::*;
use slidebox_core::{Axis, Cell, Metric, Puzzle, Terrain};
use slidebox_search::tuning::{Technique, Tuning};
use slidebox_search::{Layers, Outcome, Search};

use crate::generate::{puzzles, wide_puzzles};
use crate::naive::Truth;
use crate::{board, seeded};

fn with_and_without<'a>(search: &Search<'a>, tuning: Tuning) -> [Search<'a>; 2] {
    [tuning, tuning.without(Technique::Pruning)].map(|tuning| search.clone().tuning(tuning))
}

fn assert_same_layers(puzzle: &Puzzle) {
    let search = Search::new(puzzle).layers(Layers::Sharded);
    let depth = (2..12).find(|&depth| search.count(Some(depth)).unwrap().positions() > 2000).unwrap_or(12);
    let [with, without] =
        with_and_without(&search, Tuning::default()).map(|it| it.count(Some(depth)).unwrap().layers);
    assert_eq!(with, without, "{puzzle}");
}

/// The board with rows for columns and no goal, so that any mirror is from top to bottom. A `margin` of wall with a
/// sealed piece in each far corner takes the grid past one word.
fn transposed(puzzle: &Puzzle, margin: usize) -> Puzzle {
    let turn = |cell: &Cell| Cell::new(cell.col, cell.row);
    let rows = puzzle.cols();
    let cols = puzzle.rows() + margin;
    let mut builder = Puzzle::builder(rows, cols).metric(puzzle.metric());
    for cell in (0..rows * cols).map(|index| Cell::new(index / cols, index % cols)) {
        if margin > 0 && cell.col == cols - 1 && (cell.row == 0 || cell.row == rows - 1) {
            builder = builder.piece_on(format!("corner{}", cell.row), [cell]);
        } else if puzzle.terrain(turn(&cell)) != Terrain::Floor {
            builder = builder.terrain(cell, Terrain::Wall);
        }
    }
    for piece in puzzle.pieces() {
        let axis = match piece.axis() {
            Axis::Horizontal => Axis::Vertical,
            Axis::Vertical => Axis::Horizontal,
            other => other,
        };
        builder = builder.piece_on(piece.label(), piece.cells().iter().map(turn)).lock(piece.label(), axis);
    }
    let max_slide = puzzle.max_slide().and_then(|cells| cells.try_into().ok());
    builder.build().unwrap().with_max_slide(max_slide)
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn layers_are_the_same_under_either_mirror_and_on_any_grid(puzzle in prop_oneof![9 => puzzles(), 1 => wide_puzzles()]) {
        assert_same_layers(&puzzle);
        if puzzle.cells().count() <= 25 && puzzle.rows() > 1 {
            assert_same_layers(&transposed(&puzzle, 0));
            assert_same_layers(&transposed(&puzzle, 33));
        }
    }

    #[test]
    fn solutions_are_the_same_under_an_f_limit(puzzle in puzzles()) {
        let Some(_) = Truth::of(&puzzle) else { return Ok(()) };
        let searches = with_and_without(&Search::new(&puzzle), Tuning::scaled_down().using_every_table().without_beams());
        let [with, without] = searches.map(|search| match search.solve_all().unwrap().outcome {
            Outcome::Optimal(all) => Some((all.count(), all.iter().take(5).collect::<Vec<_>>())),
            _ => None,
        });
        prop_assert_eq!(with, without, "{}", puzzle);
    }
}

#[test]
fn it_spares_a_third_of_the_successors_in_every_metric_and_store() {
    for (metric, layers) in [
        (Metric::Steps, Layers::Sharded),
        (Metric::Slides, Layers::Sharded),
        (Metric::Moves, Layers::Sharded),
        (Metric::Steps, Layers::Dense),
    ] {
        let puzzle = board("ma").with_metric(metric);
        let searches = with_and_without(&Search::new(&puzzle).layers(layers), Tuning::default());
        let [with, without] = searches.map(|search| search.count(None).unwrap().stats);
        assert_eq!(with.expanded, without.expanded);
        assert!(3 * with.generated < 2 * without.generated, "{metric}: {with:?} and {without:?}");
    }
}
