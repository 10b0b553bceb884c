//! Solves a board on which many pieces of one shape have goals of their own, as a puzzle of permutations.
//!
//! Where such pieces must pass one another in corridors, an exchange of two displaces all the others for a hundred
//! moves, and no beam sees through that. But without labels the board has few positions. A cycle among those permutes the
//! pieces, the cycles generate a group, and the goal is one of its elements.

mod chain;
mod unlabelled;

use fastrand::Rng;
use slidebox_bfs::Halting;
use slidebox_bfs::runtime::Runtime;
use slidebox_core::engine::{Board, PlacementId, Shift, Space};

use self::chain::{Chain, Letter, Permutation};
use self::unlabelled::{Shapes, Tree};

/// With fewer goal pieces of one shape a beam does better, and with more pieces than this the solutions are too long.
const LEAST_AIMED: usize = 6;
const MOST_PIECES: usize = 64;
/// The positions without labels among which cycles are sought.
const MOST_POSITIONS: usize = 1 << 14;

/// Whether enough pieces of one shape have goals that tell them apart.
pub fn is_permutation_puzzle(board: &Board) -> bool {
    if !board.is_reversible() || board.start.len() > MOST_PIECES {
        return false;
    }
    let shapes = Shapes::new(board);
    let is_second_of_its_shape = |&&id: &&PlacementId| shapes.unlabelled(id) != id;
    board.goals().iter().any(|goal| goal.iter().filter(is_second_of_its_shape).count() + 1 >= LEAST_AIMED)
}

/// A solution for one of the goals, if one is found with about `allowance` of work.
pub fn permute(
    runtime: Runtime,
    space: &Space,
    allowance: u64,
    rng: &mut Rng,
    work: &mut u64,
) -> Halting<Option<Vec<Shift>>> {
    let board = space.board();
    let Some(goal) = rng.choice(board.goals()) else { return Ok(None) };
    let most_work = *work + allowance;
    let shapes = Shapes::new(board);
    let mut position = board.sorted_start();
    let _lease = runtime.memory.reserve(MOST_POSITIONS * Tree::bytes_per_position(position.len()))?;
    let mut grow =
        |root: &[PlacementId]| Tree::grow(space, &shapes, root, MOST_POSITIONS, runtime.stop, work);

    let targets: Vec<_> = goal.iter().map(|&id| shapes.unlabelled(id)).collect();
    let Some(approach) = grow(&position)?.path_to(&targets) else { return Ok(None) };
    let mut path = shapes.play(&approach, &mut position);

    // From here on the same places are always occupied after a cycle. The targets come first.
    let cycles = grow(&position)?.cycles();
    let others = position.iter().map(|&id| shapes.unlabelled(id)).filter(|place| !targets.contains(place));
    let places: Vec<_> = targets.iter().copied().chain(others).collect();
    let generators: Vec<_> = cycles.iter().map(|cycle| (permutation(cycle, &places), cycle.len())).collect();
    let classes: Vec<_> =
        places.iter().map(|&place| board[shapes.piece_at(place, &position)].class).collect();
    let mut chain = Chain::new(&generators, targets.len());
    let mut product = None;
    while *work < most_work && !generators.is_empty() {
        runtime.stop.poll()?;
        *work += chain.improve(rng);
        product = chain.factorise(|from, to| classes[from] == board[goal[to]].class).or(product);
    }

    let Some(letters) = product else { return Ok(None) };
    for Letter { generator, is_inverse } in letters {
        let cycle = &cycles[usize::from(generator)];
        let shifts = if is_inverse { &Shift::reversed_path(cycle) } else { cycle };
        path.extend(shapes.play(shifts, &mut position));
    }
    Ok(Some(path))
}

/// Where `cycle` takes the piece at each of `places`.
fn permutation(cycle: &[Shift], places: &[PlacementId]) -> Permutation {
    let image = |&place: &PlacementId| {
        let end = cycle.iter().fold(place, |at, shift| if shift.from == at { shift.to } else { at });
        places.iter().position(|&other| other == end).unwrap_or_default() as u8
    };
    places.iter().map(image).collect()
}
