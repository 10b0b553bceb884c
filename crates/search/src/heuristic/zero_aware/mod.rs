//! The abstraction for boards of single cells with one hole: zero-aware patterns (Clausecker and Reinefeld, 2019).
//!
//! A pattern's pieces cut the rest of the floor into *regions*. The other pieces move for free, so the hole is
//! anywhere in its region, but only a piece beside that region can move. Knowing the region spares nine tenths of a
//! 15-puzzle's search, for less than twice the entries.
//!
//! An abstract position is a region, which implies the set of cells that the pieces cover, and the order in which
//! they cover them. The regions and their moves are tabulated once, and serve every order.

mod graph;

use std::sync::Arc;

use slidebox_bfs::Halting;
use slidebox_bfs::runtime::Workers;
use slidebox_core::Axis;
use slidebox_core::engine::{Batch, Board, Finish, LANES, Simd, Space, binomial};

use self::graph::Graph;

const MOST_PIECES: usize = 8;
const SETS_PER_TASK: usize = 512;
/// A move has its region above the places in reading order that its piece leaves and takes.
const PLACE_BITS: u32 = 6;

/// The regions that some number of pieces can make.
pub struct Regions {
    cells: usize,
    orders: u64,
    /// By the colexicographic rank of the covered cells, the number of their first region.
    first: Vec<u32>,
    /// By that rank and the hole's cell, the number of the hole's region among those.
    region_of: Vec<u8>,
    len: u64,
    /// By the places of a move and by order, the order after it.
    reordered: Vec<u16>,
}

/// The cells that a pattern's pieces cover, and the order in which they do.
#[derive(Clone, Copy, Default)]
pub struct Arrangement {
    covered: u64,
    order: u16,
}

impl Arrangement {
    /// With the pieces on these cells.
    pub fn of(cells: &[usize]) -> Self {
        let covered = cells.iter().map(|cell| 1 << cell).sum();
        let places: Vec<_> = cells.iter().map(|&cell| place(covered, cell)).collect();
        Self { covered, order: order(&places) as u16 }
    }
}

/// Gives a set's colexicographic rank a byte at a time: by the byte's index, the members before it, and its value.
pub struct SetRanks(Vec<[[u32; 256]; MOST_PIECES + 1]>);

impl SetRanks {
    pub fn new(cells: usize) -> Self {
        let terms = binomials(cells);
        let term =
            |cell: usize, place: usize| terms.get(cell).and_then(|terms| terms.get(place)).unwrap_or(&0);
        let of_byte = |first: usize, before: usize, byte: usize| {
            let terms = each_cell(byte as u64).zip(before..).map(|(bit, place)| term(first + bit, place));
            terms.fold(0_u32, |sum, &term| sum.wrapping_add(term))
        };
        let table =
            |first| std::array::from_fn(|before| std::array::from_fn(|byte| of_byte(first, before, byte)));
        Self((0..cells.next_multiple_of(16)).step_by(8).map(table).collect())
    }

    #[inline(always)]
    fn of(&self, set: u64) -> u32 {
        let mut rank = 0;
        let mut before = 0;
        let mut rest = set;
        // A pair of bytes serves the fifteen-puzzle in one turn of the loop.
        for tables in self.0.as_chunks::<2>().0 {
            for table in tables {
                rank += table[before][usize::from(rest as u8)];
                before += (rest as u8).count_ones() as usize;
                rest >>= 8;
            }
        }
        rank
    }
}

/// Numbers the abstract positions of one pattern.
pub struct ZeroAwareRanking {
    pub regions: Arc<Regions>,
    /// The slot of each piece of the pattern, and the placement that puts it in cell 0.
    pieces: Vec<(usize, u32)>,
    /// The hole's cell is this less the sum of all placements.
    hole_offset: u32,
    slots: usize,
    /// By cell and by place in reading order, a term of the colexicographic rank.
    binomials: Vec<[u32; MOST_PIECES]>,
}

/// About how many bytes it takes to build the database of these classes, or `None` if the abstraction does not apply.
pub fn cost(board: &Board, classes: &[usize]) -> Option<u64> {
    let cells = board.floor.len();
    let pieces = classes.len();
    let sets = binomial(cells, pieces);
    let targets = || board.puzzle.goals().iter().flatten();
    let is_aimed = |class| targets().any(|it| board.puzzle.pieces()[it.piece].class() == class);
    let applies = board.puzzle.goals().len() == 1
        && matches!(board.finish, Finish::Goal(_))
        && cells <= 64
        && board.start.len() + 1 == cells
        && board.classes.iter().all(|class| class.placements().len() == cells)
        && board.puzzle.pieces().iter().all(|piece| piece.axis() == Axis::Free)
        && classes.iter().all(|&class| board.classes[class].pieces == 1 && is_aimed(class))
        && pieces < board.classes.len()
        && pieces <= MOST_PIECES
        && sets < 1 << 22;
    applies.then(|| sets * (factorial(pieces) + (cells + 16 * pieces) as u64) * 3 / 2)
}

/// The regions of `pieces` pieces, and the moves between them.
pub fn tabulate(board: &Board, pieces: usize, workers: &Workers) -> Halting<(Regions, Graph)> {
    let cells = board.floor.len();
    let around: Vec<u64> = (0..cells).map(|cell| neighbours(board, cell).map(|it| 1 << it).sum()).collect();
    let floor = u64::MAX >> (64 - cells);
    let sets = std::iter::successors(Some((1 << pieces) - 1), |&set| next_set(set).filter(|&it| it <= floor));
    let sets: Vec<u64> = sets.collect();
    let cut_up = |sets: &[u64]| {
        let cut =
            |&covered: &u64| each_region(floor & !covered, &around).map(move |region| (covered, region));
        Ok(sets.iter().flat_map(cut).collect::<Vec<_>>())
    };
    let parts = workers.map(sets.chunks(SETS_PER_TASK), sets.len() as u64, cut_up)?;
    let regions = Regions::new(cells, pieces, &parts.concat());

    let terms = binomials(cells);
    let graphs = workers.map(&parts, regions.len, |members| {
        let mut graph = Graph { starts: vec![0], moves: Vec::new() };
        for &(covered, region) in members {
            for from in each_cell(covered) {
                graph.moves.extend(each_cell(around[from] & region).map(|to| {
                    let after = covered ^ 1 << from ^ 1 << to;
                    let set = each_cell(after).enumerate().map(|(place, cell)| terms[cell][place]).sum();
                    let places = place(covered, from) << 3 | place(after, to);
                    regions.number(set, from as u32) << PLACE_BITS | places as u32
                }));
            }
            graph.starts.push(graph.moves.len() as u32);
        }
        Ok(graph)
    })?;
    let mut whole = Graph { starts: vec![0], moves: Vec::new() };
    for Graph { starts, moves } in graphs {
        let first = whole.moves.len() as u32;
        whole.starts.extend(starts[1..].iter().map(|start| first + start));
        whole.moves.extend(moves);
    }
    Ok((regions, whole))
}

/// The connected parts of `free`, given the cells that are `around` each.
fn each_region(mut free: u64, around: &[u64]) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let mut region = 0;
        let mut open = free & free.wrapping_neg();
        while open != 0 {
            region |= open;
            open = each_cell(open).fold(0, |all, cell| all | around[cell]) & free & !region;
        }
        free &= !region;
        (region != 0).then_some(region)
    })
}

impl Regions {
    /// `members` has the covered cells and the own cells of each region, in order of rank.
    fn new(cells: usize, pieces: usize, members: &[(u64, u64)]) -> Self {
        let mut first = Vec::new();
        let mut region_of = Vec::new();
        let mut len = 0;
        for regions in members.chunk_by(|one, next| one.0 == next.0) {
            let row = region_of.len();
            first.push(len as u32);
            region_of.resize(row + cells, 0);
            for (number, &(_, region)) in (0..).zip(regions).skip(1) {
                each_cell(region).for_each(|cell| region_of[row + cell] = number);
            }
            len += regions.len() as u64;
        }
        Self { cells, orders: factorial(pieces), first, region_of, len, reordered: reorderings(pieces) }
    }

    /// Every rank is below this.
    pub fn range(&self) -> u64 {
        self.len * self.orders
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.first[..]) + self.region_of.len() + size_of_val(&self.reordered[..])
    }

    /// The ranks that have the pieces on these cells, and the hole in any of `holes`.
    pub fn ranks(&self, cells: &[usize], holes: impl Iterator<Item = usize>) -> Vec<u64> {
        let Arrangement { covered, order } = Arrangement::of(cells);
        let set = each_cell(covered).zip(1..).map(|(cell, size)| binomial(cell, size) as u32).sum();
        holes.map(|hole| u64::from(self.number(set, hole as u32)) * self.orders + u64::from(order)).collect()
    }

    /// By order, the order after a move with these places.
    fn reordered(&self, places: usize) -> &[u16] {
        &self.reordered[places * self.orders as usize..][..self.orders as usize]
    }

    #[inline(always)]
    pub fn moved(&self, before: Arrangement, from: usize, to: usize) -> Arrangement {
        let covered = before.covered ^ 1 << from ^ 1 << to;
        let places = place(before.covered, from) << 3 | place(covered, to);
        Arrangement {
            covered,
            order: self.reordered[places * self.orders as usize + usize::from(before.order)],
        }
    }

    #[inline(always)]
    pub fn rank(&self, set_ranks: &SetRanks, arrangement: Arrangement, hole: usize) -> u64 {
        let region = self.number(set_ranks.of(arrangement.covered), hole as u32);
        u64::from(region) * self.orders + u64::from(arrangement.order)
    }

    #[inline(always)]
    fn number(&self, set: u32, hole: u32) -> u32 {
        self.first[set as usize] + u32::from(self.region_of[set as usize * self.cells + hole as usize])
    }
}

impl ZeroAwareRanking {
    pub fn new(space: &Space, classes: &[usize], regions: Arc<Regions>) -> Self {
        let board = space.board();
        let cells = regions.cells;
        let firsts = board.classes.iter().map(|class| class.first().0 * class.pieces as u32);
        Self {
            regions,
            pieces: classes.iter().map(|&it| (space.slots(it).start, board.classes[it].first().0)).collect(),
            hole_offset: firsts.sum::<u32>() + (0..cells as u32).sum::<u32>(),
            slots: board.start.len(),
            binomials: binomials(cells),
        }
    }

    /// The rank of each position. Lanes past the last have no meaning.
    pub fn ranks(&self, batch: &Batch) -> [u64; LANES] {
        Simd::best().run(
            #[inline(always)]
            || {
                let mut holes = [self.hole_offset; LANES];
                let mut cells = [[0; LANES]; MOST_PIECES];
                for ids in &batch.slots[1..=self.slots] {
                    (0..LANES).for_each(|lane| holes[lane] = holes[lane].wrapping_sub(ids[lane].0));
                }
                for (cells, &(slot, first)) in cells.iter_mut().zip(&self.pieces) {
                    (0..LANES).for_each(|lane| cells[lane] = batch.slots[slot][lane].0.wrapping_sub(first));
                }
                let cells = &cells[..self.pieces.len()];
                let mut sets = [0; LANES];
                let mut orders = [0_u32; LANES];
                for (piece, own) in cells.iter().enumerate() {
                    let count_earlier = |others: &[[u32; LANES]], counts: &mut [u32; LANES]| {
                        for other in others {
                            (0..LANES).for_each(|lane| counts[lane] += u32::from(other[lane] < own[lane]));
                        }
                    };
                    let mut places = [0; LANES];
                    let radix = (cells.len() - piece) as u32;
                    count_earlier(&cells[piece + 1..], &mut places);
                    (0..LANES).for_each(|lane| orders[lane] = orders[lane] * radix + places[lane]);
                    count_earlier(&cells[..piece], &mut places);
                    for lane in 0..batch.lanes.min(LANES) {
                        sets[lane] += self.binomials[own[lane] as usize][places[lane] as usize % MOST_PIECES];
                    }
                }
                let mut ranks = [0; LANES];
                for lane in 0..batch.lanes.min(LANES) {
                    let region = self.regions.number(sets[lane], holes[lane]);
                    ranks[lane] = u64::from(region) * self.regions.orders + u64::from(orders[lane]);
                }
                ranks
            },
        )
    }
}

fn neighbours(board: &Board, cell: usize) -> impl Iterator<Item = usize> {
    let at = board.floor[cell];
    let distance = move |other: &usize| {
        at.row.abs_diff(board.floor[*other].row) + at.col.abs_diff(board.floor[*other].col)
    };
    (0..board.floor.len()).filter(move |other| distance(other) == 1)
}

/// How many of `set` come before `cell`.
#[inline(always)]
fn place(set: u64, cell: usize) -> usize {
    (set & ((1 << cell) - 1)).count_ones() as usize
}

fn each_cell(set: u64) -> impl Iterator<Item = usize> {
    let sets = std::iter::successors(Some(set), |&rest| Some(rest & rest.wrapping_sub(1)));
    sets.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

/// The next greater set of the same size: Gosper's hack.
fn next_set(set: u64) -> Option<u64> {
    let carried = set.checked_add(set & set.wrapping_neg())?;
    Some(carried | (set ^ carried) >> 2 >> set.trailing_zeros())
}

fn binomials(cells: usize) -> Vec<[u32; MOST_PIECES]> {
    (0..cells).map(|cell| std::array::from_fn(|place| binomial(cell, place + 1) as u32)).collect()
}

fn factorial(number: usize) -> u64 {
    (1..=number as u64).product()
}

/// The rank of a permutation, by its Lehmer code.
fn order(places: &[usize]) -> u64 {
    (0..places.len()).fold(0, |rank, piece| {
        let digit = places[piece..].iter().filter(|&&later| later < places[piece]).count();
        rank * (places.len() - piece) as u64 + digit as u64
    })
}

fn reorderings(pieces: usize) -> Vec<u16> {
    let orders = factorial(pieces) as usize;
    let mut reordered = vec![0; orders * (pieces << 3)];
    for rank in 0..orders {
        let mut unused: Vec<_> = (0..pieces).collect();
        let places: Vec<_> = (0..pieces)
            .rev()
            .map(|rest| unused.remove(rank / factorial(rest) as usize % (rest + 1)))
            .collect();
        for (from, to) in (0..pieces).flat_map(|from| (0..pieces).map(move |to| (from, to))) {
            let mut after = [0; MOST_PIECES];
            for (after, &place) in after.iter_mut().zip(&places) {
                let without = place - usize::from(place > from);
                *after = if place == from { to } else { without + usize::from(without >= to) };
            }
            reordered[(from << 3 | to) * orders + rank] = order(&after[..pieces]) as u16;
        }
    }
    reordered
}
