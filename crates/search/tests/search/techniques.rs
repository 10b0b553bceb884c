//! Each heuristic and each anytime method has a board on which the search does worse without it.
//!
//! Work is counted and not timed, so these repeat exactly.

use slidebox_core::{Cell, Metric, Puzzle};
use slidebox_search::tuning::{Technique, Tuning};
use slidebox_search::{Algorithm, Outcome, Search, Solution};

use crate::anytime::assert_solves;
use crate::board;

fn bench_board(name: &str) -> Puzzle {
    let path = format!("{}/tests/boards/{name}.board", env!("CARGO_MANIFEST_DIR"));
    Puzzle::parse(&std::fs::read_to_string(path).unwrap()).unwrap()
}

/// What beams find with this many millions of units of work, with the technique and without it.
fn outcomes(puzzle: &Puzzle, technique: Technique, millions: u64) -> [Outcome<Solution>; 2] {
    [Tuning::default(), Tuning::default().without(technique)].map(|tuning| {
        let search = Search::new(puzzle).algorithm(Algorithm::Beam).effort(millions * 1_000_000);
        search.tuning(tuning).solve().unwrap().outcome
    })
}

/// Checks that the solution is a tenth longer without the technique, if there is one.
fn assert_shortens(puzzle: &Puzzle, technique: Technique, millions: u64) {
    let [with, without] = outcomes(puzzle, technique, millions);
    let with = with.solution().unwrap_or_else(|| panic!("{technique:?} finds nothing"));
    assert_solves(puzzle, with);
    let without = without.solution().map_or(usize::MAX, Solution::length);
    assert!(with.length() + with.length() / 10 < without, "{technique:?}: {} and {without}", with.length());
}

#[test]
fn direct_beams_win_on_tiles() {
    assert_shortens(&bench_board("tiles-10x10"), Technique::Direct, 15);
}

#[test]
fn novelty_wins_among_many_cars() {
    assert_shortens(&bench_board("cars"), Technique::Novelty, 40);
}

#[test]
fn branching_wins_on_long_solutions() {
    assert_shortens(&bench_board("blocks"), Technique::Branching, 100);
}

#[test]
fn shortening_wins_where_the_goal_fixes_every_piece() {
    assert_shortens(&bench_board("rearrange"), Technique::Shortening, 60);
}

#[test]
fn placing_wins_before_any_beam_has_run() {
    assert_shortens(&bench_board("tiles-10x10"), Technique::Placing, 0);
}

#[test]
fn homing_wins_on_a_loose_board() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut cells: Vec<_> = (0..256).map(|index| Cell::new(index / 16, index % 16)).collect();
    let mut builder = Puzzle::builder(16, 16).metric(Metric::Moves);
    rng.shuffle(&mut cells);
    for (piece, &cell) in cells[..120].iter().enumerate() {
        builder = builder.piece_on(piece.to_string(), [cell]);
    }
    rng.shuffle(&mut cells);
    for (piece, &cell) in cells[..120].iter().enumerate() {
        builder = builder.goal_on(piece.to_string(), [cell]);
    }
    assert_shortens(&builder.build().unwrap(), Technique::Homing, 1);
}

#[test]
fn permuting_wins_in_corridors() {
    assert_shortens(&bench_board("corridors"), Technique::Permuting, 20);
}

#[test]
fn counting_holes_wins_at_a_doorway_that_is_too_tight() {
    let [with, without] = outcomes(&bench_board("doorway"), Technique::Counting, 40);
    assert!(matches!(with, Outcome::Unsolvable));
    assert!(matches!(without, Outcome::Stopped { .. }));
}

/// Checks that a proof, its tables included, visits a tenth more positions without the heuristic.
fn assert_spares(puzzle: &Puzzle, technique: Technique) {
    let without_beams = Tuning::default().without_beams();
    let [with, without] = [without_beams, without_beams.without(technique)].map(|tuning| {
        let report = Search::new(puzzle).tuning(tuning).solve().unwrap();
        assert!(matches!(report.outcome, Outcome::Optimal(_)));
        report.stats.visited
    });
    assert!(with + with / 10 < without, "{technique:?}: {with} and {without}");
}

#[test]
fn pattern_databases_and_their_components_win_where_large_pieces_jam() {
    assert_spares(&bench_board("jammed"), Technique::Patterns);
    assert_spares(&bench_board("jammed"), Technique::Components);
}

#[test]
fn mirror_images_win_on_tiles() {
    assert_spares(&board("fifteen"), Technique::Images);
}

#[test]
fn a_perimeter_wins_where_the_goal_fixes_every_piece() {
    assert_spares(&bench_board("whole-goal"), Technique::Perimeter);
}

#[test]
fn routes_win_on_an_open_board() {
    assert_spares(&board("moveit-2").with_metric(Metric::Steps), Technique::Routes);
}

#[test]
fn occupancy_wins_on_a_tight_board() {
    assert_spares(&bench_board("tight"), Technique::Occupancy);
}
