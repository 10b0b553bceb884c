//! The positions of a board on which pieces of one shape are not told apart.

use hashbrown::hash_map::Entry;
use hashbrown::{HashMap, HashSet};
use slidebox_bfs::Halting;
use slidebox_bfs::runtime::Stop;
use slidebox_core::engine::{Board, Class, PlacementId, Shift, Space};

const MOST_CYCLES: usize = 256;
const WORK_PER_POSITION: u64 = 100;

/// Classes whose pieces can stand on the same cells and make the same steps have one *shape*. A *place* is a placement
/// of the first class of its shape.
pub struct Shapes<'a> {
    board: &'a Board,
    /// By class, the first of its shape.
    firsts: Vec<&'a Class>,
}

impl<'a> Shapes<'a> {
    pub fn new(board: &'a Board) -> Self {
        let geometry = |class: &Class| {
            class.placements().map(|id| (&board[id].cells, board[id].steps.map(|step| step.is_some())))
        };
        let first =
            |class| board.classes.iter().find(|other| geometry(other).eq(geometry(class))).unwrap_or(class);
        Self { board, firsts: board.classes.iter().map(first).collect() }
    }

    /// The place of the piece at `id`.
    pub fn unlabelled(&self, id: PlacementId) -> PlacementId {
        let class = self.board[id].class;
        PlacementId(id.0 - self.board.classes[class].first().0 + self.firsts[class].first().0)
    }

    /// The one among `position` that stands at `place`.
    pub fn piece_at(&self, place: PlacementId, position: &[PlacementId]) -> PlacementId {
        position.iter().copied().find(|&id| self.unlabelled(id) == place).unwrap_or(place)
    }

    /// Makes moves from place to place in `position`, and gives them as moves of its pieces.
    pub fn play(&self, path: &[Shift], position: &mut [PlacementId]) -> Vec<Shift> {
        let play = |shift: &Shift| {
            let from = self.piece_at(shift.from, position);
            let labelled = Shift { from, to: PlacementId(from.0 - shift.from.0 + shift.to.0) };
            labelled.apply(position);
            labelled
        };
        path.iter().map(play).collect()
    }
}

struct Node {
    /// The first position with these places that was met, piece by piece.
    position: Vec<PlacementId>,
    parent: usize,
    /// From place to place.
    shift: Shift,
}

/// A breadth-first tree of the positions around one.
pub struct Tree<'a> {
    shapes: &'a Shapes<'a>,
    nodes: Vec<Node>,
    /// Moves between two nodes that leave the pieces in another order than the tree has.
    chords: Vec<(usize, Shift, usize)>,
}

impl<'a> Tree<'a> {
    pub fn bytes_per_position(pieces: usize) -> usize {
        2 * (size_of::<Node>() + pieces * size_of::<PlacementId>())
    }

    pub fn grow(
        space: &Space,
        shapes: &'a Shapes,
        root: &[PlacementId],
        most_positions: usize,
        stop: &Stop,
        work: &mut u64,
    ) -> Halting<Self> {
        let places = |position: &[PlacementId]| {
            let mut places: Vec<_> = position.iter().map(|&id| shapes.unlabelled(id)).collect();
            places.sort_unstable();
            places
        };
        let mut nodes = vec![Node { position: root.to_vec(), parent: 0, shift: Shift::default() }];
        let mut chords = Vec::new();
        let mut indices: HashMap<_, _> = HashMap::from([(places(root), 0)]);
        let mut mover = space.mover();
        let mut parent = 0;
        while parent < nodes.len() && nodes.len() < most_positions {
            stop.poll()?;
            *work += WORK_PER_POSITION;
            mover.load(&nodes[parent].position);
            for (_, labelled) in mover.moves() {
                *work += root.len() as u64;
                let position: Vec<_> = labelled.applied_to(&nodes[parent].position).collect();
                let shift =
                    Shift { from: shapes.unlabelled(labelled.from), to: shapes.unlabelled(labelled.to) };
                match indices.entry(places(&position)) {
                    Entry::Vacant(entry) => {
                        entry.insert(nodes.len());
                        nodes.push(Node { position, parent, shift });
                    }
                    Entry::Occupied(entry) => {
                        if nodes[*entry.get()].position != position && chords.len() < most_positions {
                            chords.push((parent, shift, *entry.get()));
                        }
                    }
                }
            }
            parent += 1;
        }
        Ok(Self { shapes, nodes, chords })
    }

    /// A shortest path to a position that has a piece at each of `places`.
    pub fn path_to(&self, places: &[PlacementId]) -> Option<Vec<Shift>> {
        let covers = |node: &Node| {
            places.iter().all(|&place| node.position.iter().any(|&id| self.shapes.unlabelled(id) == place))
        };
        self.nodes.iter().position(covers).map(|index| self.path(index))
    }

    /// Short paths that lead back to the root's places. Each displaces another set of pieces, so that those near the
    /// root do not crowd out the others.
    pub fn cycles(&self) -> Vec<Vec<Shift>> {
        let root = &self.nodes[0].position;
        let mut cycles = Vec::new();
        let mut supports = HashSet::new();
        for &(from, shift, to) in &self.chords {
            let cycle = [self.path(from), vec![shift], Shift::reversed_path(&self.path(to))].concat();
            let mut end = root.clone();
            self.shapes.play(&cycle, &mut end);
            let support: Vec<_> = root.iter().zip(end).map(|(&before, after)| before != after).collect();
            if support.contains(&true) && supports.insert(support) {
                cycles.push(cycle);
            }
            if cycles.len() == MOST_CYCLES {
                break;
            }
        }
        cycles
    }

    fn path(&self, index: usize) -> Vec<Shift> {
        let ancestors = std::iter::successors(Some(index), |&index| Some(self.nodes[index].parent));
        let mut path: Vec<_> =
            ancestors.take_while(|&index| index > 0).map(|index| self.nodes[index].shift).collect();
        path.reverse();
        path
    }
}
