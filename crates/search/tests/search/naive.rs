//! A solver too plain to be wrong. It shares nothing with the engine but the validated puzzle.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use num_bigint::BigUint;
use slidebox_core::{Cell, Direction, Metric, Position, Puzzle, Target, Terrain};

/// Spaces larger than this are left out, to keep the tests quick.
const MOST_POSITIONS: usize = 2500;

/// The class and the anchor of each piece that has not left, sorted.
pub type State = Vec<(usize, Cell)>;

pub struct Truth {
    pub layers: Vec<u64>,
    /// The neighbours of each position.
    pub graph: BTreeMap<State, BTreeSet<State>>,
    /// Each last position, with the length and number of the shortest solutions that end there.
    pub endings: BTreeMap<State, (usize, BigUint)>,
}

impl Truth {
    pub fn of(puzzle: &Puzzle) -> Option<Self> {
        let mut truth = Self { layers: Vec::new(), graph: BTreeMap::new(), endings: BTreeMap::new() };
        let mut layer = BTreeMap::from([(state_of(puzzle, &puzzle.start()), BigUint::from(1_u8))]);
        let mut seen = BTreeSet::new();
        while !layer.is_empty() {
            seen.extend(layer.keys().cloned());
            if seen.len() > MOST_POSITIONS {
                return None;
            }
            let mut next = BTreeMap::<State, BigUint>::new();
            for (state, ways) in &layer {
                let (neighbours, can_leave) = neighbours(puzzle, state);
                if can_leave || is_at_goal(puzzle, state) {
                    truth
                        .endings
                        .insert(state.clone(), (truth.layers.len() + usize::from(can_leave), ways.clone()));
                }
                truth.graph.insert(state.clone(), neighbours.clone());
                for neighbour in neighbours.into_iter().filter(|neighbour| !seen.contains(neighbour)) {
                    *next.entry(neighbour).or_default() += ways;
                }
            }
            truth.layers.push(layer.len() as u64);
            layer = next;
        }
        Some(truth)
    }

    pub fn length(&self) -> Option<usize> {
        self.endings.values().map(|(length, _)| *length).min()
    }

    /// The moves from each position to the nearest ending, where it can reach one.
    pub fn distances(&self) -> BTreeMap<&State, usize> {
        let mut predecessors = BTreeMap::<_, Vec<_>>::new();
        for (state, neighbours) in &self.graph {
            for next in neighbours {
                predecessors.entry(next).or_default().push(state);
            }
        }
        let mut distances = BTreeMap::new();
        let mut pending: VecDeque<_> = self.endings.keys().map(|state| (state, 0)).collect();
        while let Some((state, distance)) = pending.pop_front() {
            if !distances.contains_key(state) {
                distances.insert(state, distance);
                pending.extend(
                    predecessors.get(state).into_iter().flatten().map(|&before| (before, distance + 1)),
                );
            }
        }
        distances
    }

    pub fn solutions(&self) -> BigUint {
        let shortest = self.length();
        self.endings.values().filter(|(length, _)| Some(*length) == shortest).map(|(_, ways)| ways).sum()
    }
}

pub fn state_of(puzzle: &Puzzle, position: &Position) -> State {
    let mut state: State = (puzzle.pieces().iter().zip(0..))
        .filter(|&(_, index)| !position.has_left(index))
        .map(|(piece, index)| (piece.class(), position.anchor(index)))
        .collect();
    state.sort();
    state
}

pub fn is_at_goal(puzzle: &Puzzle, state: &State) -> bool {
    let is_met = |target: &Target| state.contains(&(puzzle.pieces()[target.piece].class(), target.anchor));
    puzzle.goals().iter().any(|targets| targets.iter().all(is_met))
}

/// The positions one move away, and whether the last piece that has a door can leave in one move.
pub fn neighbours(puzzle: &Puzzle, state: &State) -> (BTreeSet<State>, bool) {
    let piece_of = |class| puzzle.pieces().iter().find(|piece| piece.class() == class).unwrap();
    let footprints: Vec<_> =
        state.iter().map(|&(class, anchor)| piece_of(class).cells_at(anchor).unwrap()).collect();
    let mut owners = vec![None; puzzle.rows() * puzzle.cols()];
    for (index, cells) in footprints.iter().enumerate() {
        for cell in cells {
            owners[cell.row * puzzle.cols() + cell.col] = Some(index);
        }
    }
    let longest = match puzzle.metric() {
        Metric::Steps => 1,
        Metric::Slides => puzzle.max_slide().unwrap_or(usize::MAX),
        _ => usize::MAX,
    };
    let doors_of = |class| -> Vec<Cell> {
        let doors = puzzle.doors().iter();
        let own =
            doors.filter(|door| door.pieces.iter().any(|&piece| puzzle.pieces()[piece].class() == class));
        own.flat_map(|door| door.cells.clone()).collect()
    };
    let leavers = state.iter().filter(|&&(class, _)| !doors_of(class).is_empty()).count();
    let (mut found, mut can_leave) = (BTreeSet::new(), false);
    for (index, &(class, origin)) in state.iter().enumerate() {
        let piece = piece_of(class);
        let doors = doors_of(class);
        let is_free = |cell: &Cell| {
            let terrain = puzzle.terrain(*cell);
            owners[cell.row * puzzle.cols() + cell.col].is_none_or(|owner| owner == index)
                && (terrain == Terrain::Floor || terrain == Terrain::Gate && piece.passes_gates())
        };
        let mut visited = BTreeSet::from([origin]);
        let mut pending = vec![(footprints[index].clone(), None, 0)];
        while let Some((cells, heading, steps)) = pending.pop() {
            for way in Direction::ALL.into_iter().filter(|&way| piece.axis().allows(way)) {
                if steps == longest
                    || puzzle.metric() != Metric::Moves && heading.is_some_and(|heading| heading != way)
                {
                    continue;
                }
                let ahead = |cell: &Cell| puzzle.neighbour(*cell, way);
                let is_exit = |cell: Option<Cell>| cell.is_some_and(|cell| doors.contains(&cell));
                let runs_out =
                    |cell| is_exit(std::iter::successors(ahead(cell), ahead).find(|cell| !is_free(cell)));
                if cells.iter().any(|cell| is_exit(ahead(cell))) && cells.iter().all(runs_out) {
                    can_leave |= leavers == 1;
                    found.extend((leavers > 1).then(|| [&state[..index], &state[index + 1..]].concat()));
                }
                let moved: Option<Vec<_>> = cells.iter().map(|cell| ahead(cell).filter(is_free)).collect();
                if let Some(moved) = moved.filter(|moved| visited.insert(moved[0])) {
                    let mut neighbour = state.clone();
                    neighbour[index].1 = moved[0];
                    neighbour.sort();
                    found.insert(neighbour);
                    pending.push((moved, Some(way), steps + 1));
                }
            }
        }
    }
    (found, can_leave)
}

/// Every way to put the pieces where each could get to alone, unless there are many.
pub fn arrangements(puzzle: &Puzzle) -> Option<BTreeSet<State>> {
    let mut partial = BTreeSet::from([(State::new(), BTreeSet::new())]);
    for piece in puzzle.pieces() {
        let (mut places, mut pending) = (BTreeSet::new(), vec![vec![(piece.class(), piece.anchor())]]);
        while let Some(alone) = pending.pop() {
            if places.insert(alone[0]) {
                pending.extend(neighbours(puzzle, &alone).0);
            }
        }
        let extended = partial.iter().flat_map(|(state, covered)| {
            places.iter().filter_map(move |&place| {
                let (mut state, mut covered) = (state.clone(), covered.clone());
                state.push(place);
                state.sort();
                piece
                    .cells_at(place.1)?
                    .into_iter()
                    .all(|cell| covered.insert(cell))
                    .then_some((state, covered))
            })
        });
        partial = Some(extended.collect::<BTreeSet<_>>()).filter(|states| states.len() <= MOST_POSITIONS)?;
    }
    Some(partial.into_iter().map(|(state, _)| state).collect())
}
