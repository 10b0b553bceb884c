//! Surveys of all arrangements, generated levels, and what a game asks of a position, held to brute force.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::num::NonZeroUsize;
use std::ops::{ControlFlow, RangeInclusive};

use proptest::prelude::*;
use slidebox_core::{Metric, Puzzle};
use slidebox_search::tuning::Tuning;
use slidebox_search::{Algorithm, GraphItem, GraphScope, Level, LevelRequest, Limit, Outcome, Search};

use crate::generate::{puzzles, wide_puzzles};
use crate::naive::{State, Truth, arrangements, is_at_goal, neighbours, state_of};
use crate::{board, seeded};

/// The number of components, and the length of each arrangement that can be solved.
fn brute_force(puzzle: &Puzzle, states: &BTreeSet<State>) -> (u64, BTreeMap<State, usize>) {
    let graph: BTreeMap<_, _> = states.iter().map(|state| (state, neighbours(puzzle, state))).collect();
    let spread = |mut pending: VecDeque<(State, usize)>, reached: &mut BTreeMap<State, usize>| {
        while let Some((state, distance)) = pending.pop_front() {
            if let Entry::Vacant(entry) = reached.entry(state) {
                pending.extend(graph[entry.key()].0.iter().map(|next| (next.clone(), distance + 1)));
                entry.insert(distance);
            }
        }
    };
    let (mut components, mut seen, mut lengths) = (0, BTreeMap::new(), BTreeMap::new());
    for state in states {
        components += u64::from(!seen.contains_key(state));
        spread([(state.clone(), 0)].into(), &mut seen);
    }
    let finished = graph.iter().filter(|(state, (_, can_leave))| *can_leave || is_at_goal(puzzle, state));
    spread(
        finished.map(|(&state, (_, can_leave))| (state.clone(), usize::from(*can_leave))).collect(),
        &mut lengths,
    );
    (components, lengths)
}

fn check_survey(puzzle: &Puzzle) {
    let Some(states) = arrangements(puzzle) else { return };
    let (components, lengths) = brute_force(puzzle, &states);
    let search = Search::new(puzzle).tuning(Tuning::scaled_down());
    let (census, longest) = (search.survey().unwrap(), lengths.values().max().copied());
    assert_eq!(
        (&census.arrangements, census.components, census.solvable, census.stopped),
        (&Some(states.len().into()), Some(components), Some(lengths.len() as u64), None),
        "{puzzle}"
    );
    let ties = lengths.values().filter(|&&length| Some(length) == longest).count() as u64;
    let hardest = census.hardest.map(|it| (it.length, it.ties, lengths[&state_of(puzzle, &it.position)]));
    assert_eq!(hardest, longest.map(|length| (length, ties, length)), "{puzzle}");
    assert_eq!(search.count(Some(0)).unwrap().arrangements, census.arrangements);
}

fn request(count: usize, lengths: Option<RangeInclusive<usize>>, vary: bool, minimal: bool) -> LevelRequest {
    let mut request = LevelRequest::default();
    (request.count, request.lengths) = (count.try_into().unwrap(), lengths);
    (request.vary, request.minimal, request.seed) = (vary, minimal, 7);
    request
}

fn levels(search: &Search, request: &LevelRequest) -> (Vec<Level>, Result<usize, Limit>) {
    let mut levels = Vec::new();
    let survey = search.generate(request, |level| {
        levels.push(level);
        ControlFlow::Continue(())
    });
    (levels, survey.unwrap().answer)
}

fn plain_length(puzzle: &Puzzle) -> Option<usize> {
    let outcome = Search::new(puzzle).algorithm(Algorithm::Bfs).solve().unwrap().outcome;
    outcome.solution().map(slidebox_search::Solution::length)
}

fn check_levels(model: &Puzzle, request: &LevelRequest, levels: &[Level]) {
    for level in levels {
        check_level(model, request, level);
    }
}

fn check_level(
    model: &Puzzle,
    request: &LevelRequest,
    Level { puzzle, length, solutions, positions, .. }: &Level,
) {
    assert_eq!(Puzzle::parse(&puzzle.to_string()).as_ref(), Ok(puzzle));
    assert!(model.cells().all(|cell| model.terrain(cell) == puzzle.terrain(cell)));
    assert!(request.lengths.as_ref().is_none_or(|lengths| lengths.contains(length)));
    assert!(request.vary || puzzle.pieces().len() == model.pieces().len());
    assert_eq!(plain_length(puzzle), Some(*length), "{puzzle}");
    if let Some(truth) = Truth::of(puzzle) {
        let expected = (Some(*length), solutions.as_ref(), Some(truth.graph.len() as u64));
        assert_eq!((truth.length(), Some(&truth.solutions()), *positions), expected, "{puzzle}");
    }
    let named: Vec<_> =
        puzzle.goals().iter().flatten().map(|target| target.piece).chain(puzzle.hero()).collect();
    for gone in (0..puzzle.pieces().len()).filter(|piece| request.minimal && !named.contains(piece)) {
        let others = puzzle.pieces().iter().enumerate().filter(|&(index, _)| index != gone);
        let others = others.map(|(_, it)| (it.label().to_owned(), it.cells().to_vec(), it.axis()));
        let fewer = puzzle.to_builder().with_pieces(others).build().unwrap();
        assert!(plain_length(&fewer).is_some_and(|other| other < *length), "{puzzle}");
    }
}

proptest! {
    #![proptest_config(seeded(160))]

    #[test]
    fn a_survey_agrees_with_brute_force(puzzle in puzzles()) {
        check_survey(&puzzle);
    }

    #[test]
    fn levels_of_the_same_pieces_are_the_hardest_there_are(puzzle in puzzles(), minimal: bool) {
        let Some(states) = arrangements(&puzzle) else { return Ok(()) };
        let request = request(3, None, false, minimal);
        let (levels, answer) = levels(&Search::new(&puzzle), &request);
        check_levels(&puzzle, &request, &levels);
        prop_assert_eq!(answer, Ok(levels.len()));
        let longest = brute_force(&puzzle, &states).1.into_values().max().filter(|&length| length > 0);
        prop_assert!(minimal || levels.first().map(|level| level.length) == longest);
    }

    #[test]
    fn legal_moves_lead_to_each_neighbour_once(puzzle in puzzles()) {
        let (mut reached, mut exits) = (Vec::new(), 0);
        for played in puzzle.start().legal_moves(&puzzle) {
            let replay = puzzle.verify(&[played]).unwrap();
            prop_assert_eq!(replay.length(puzzle.metric()), 1);
            let position = replay.position().canonical(&puzzle);
            prop_assert_eq!(state_of(&puzzle, &position), state_of(&puzzle, replay.position()));
            if puzzle.hero().is_some_and(|hero| position.has_left(hero)) { exits += 1 } else { reached.push(state_of(&puzzle, &position)) }
        }
        reached.sort();
        let (expected, can_leave) = neighbours(&puzzle, &state_of(&puzzle, &puzzle.start()));
        prop_assert_eq!((reached, exits), (Vec::from_iter(expected), usize::from(can_leave)));
    }

    #[test]
    fn nodes_know_their_distance_and_the_farthest_can_be_listed(puzzle in puzzles()) {
        let Some(truth) = Truth::of(&puzzle) else { return Ok(()) };
        let (distances, closing) = (truth.distances(), usize::from(puzzle.hero().is_some()));
        for scope in [GraphScope::Reachable, GraphScope::Shortest] {
            Search::new(&puzzle).graph(scope, |item| {
                if let GraphItem::Node { position, to_goal, .. } = item {
                    assert_eq!(to_goal, distances.get(&state_of(&puzzle, &position)).map(|moves| moves + closing));
                }
                ControlFlow::Continue(())
            }).unwrap();
        }
        let (mut listed, most) = (Vec::new(), distances.values().max());
        Search::new(&puzzle).all_hardest(|hardest| {
            listed.push(state_of(&puzzle, &hardest.position));
            ControlFlow::Continue(())
        }).unwrap();
        listed.sort();
        prop_assert!(listed.iter().eq(distances.iter().filter(|(_, own)| Some(*own) == most).map(|(state, _)| *state)));
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_survey_of_a_wide_board_agrees_with_brute_force(puzzle in wide_puzzles()) {
        check_survey(&puzzle);
    }

    #[test]
    fn varied_levels_have_their_lengths(puzzle in puzzles(), minimal: bool) {
        // Only where a level of two moves exists, so that it need not try for long.
        if Truth::of(&puzzle).and_then(|truth| truth.length()) >= Some(2) {
            let request = request(2, Some(1..=4), true, minimal);
            let (levels, _) = levels(&Search::new(&puzzle), &request);
            prop_assert!(!levels.is_empty(), "{}", puzzle);
            check_levels(&puzzle, &request, &levels);
        }
    }
}

#[test]
fn a_flat_domino_makes_klotski_harder() {
    let puzzle =
        Puzzle::parse("start:\nabbc\nabbc\ndeef\ndghi\njj..\ngoal:\n....\n....\n....\n.bb.\n.bb.").unwrap();
    let census = Search::new(&puzzle).survey().unwrap();
    let hardest = census.hardest.unwrap().length;
    assert_eq!(
        (census.arrangements, census.components, hardest),
        (Some(109_260_u32.into()), Some(2653), 138)
    );
}

#[test]
fn too_many_arrangements_are_refused_with_their_number() {
    let census = Search::new(&board("fifteen")).survey().unwrap();
    assert_eq!(
        (census.arrangements, census.stopped),
        (Some((1..=16_u64).product::<u64>().into()), Some(Limit::Memory))
    );
    let open =
        Puzzle::parse(&format!("start:\na{}{}", ".".repeat(31), format!("\n{}", ".".repeat(32)).repeat(31)));
    let census = Search::new(&open.unwrap().with_metric(Metric::Steps)).survey().unwrap();
    assert_eq!((census.arrangements, census.components), (Some(1024_u32.into()), Some(1)));
}

#[test]
fn mirror_images_are_one_level() {
    let puzzle = Puzzle::parse("metric: steps\nstart:\na....\ngoal:\n..a..").unwrap();
    let (levels, answer) = levels(&Search::new(&puzzle), &request(9, None, false, false));
    assert_eq!((levels.iter().map(|level| level.length).collect(), answer), (vec![2, 1], Ok(2)));
}

#[test]
fn a_seed_gives_the_same_levels_on_any_number_of_threads() {
    for (name, request) in [
        ("klotski", request(4, Some(30..=60), false, false)),
        ("rush-hour-51", request(4, Some(10..=usize::MAX), true, true)),
        ("fifteen", request(2, Some(20..=24), false, false)),
    ] {
        let puzzle = board(name);
        let [one, three] = [1, 3].map(|threads| {
            let (levels, answer) =
                levels(&Search::new(&puzzle).threads(NonZeroUsize::new(threads).unwrap()), &request);
            assert_eq!(answer, Ok(request.count.get()));
            levels
        });
        assert!(one.iter().map(|level| &level.puzzle).eq(three.iter().map(|level| &level.puzzle)), "{name}");
        // Plain search would take too long on fifteen tiles.
        check_levels(&puzzle, &request, if name == "fifteen" { &[] } else { &one });
    }
}

#[test]
fn solutions_can_be_listed_by_an_iterator_that_owns_them() {
    let Outcome::Optimal(all) = Search::new(&board("klotski")).solve_all().unwrap().outcome else { panic!() };
    assert!(all.iter().eq(all.clone()));
}
