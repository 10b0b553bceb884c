//! A heuristic from the routes that a goal piece could take, and the pieces in the way of each.
//!
//! ```text
//!   R R a .     Whichever way `R` goes, every piece on its route must move. For one route, the moves that each piece
//!   R R a b     needs can be looked up and added. The heuristic is the least sum over all routes, with the moves of
//!   c d d b     `R` itself. Routes lie side by side in vector lanes, so it takes one addition for each piece.
//! ```
//!
//! Only routes with no shortcut are listed. Any other passes through all the places of one of those, in the same
//! order, and so costs at least as much. Where there are too many, the longer ones are cut to their last steps,
//! which then count wherever the piece stands.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use slidebox_core::engine::{Batch, Board, CellSet, LANES, Placement, PlacementId, Reach, Simd, Space};

use super::distances::distances_from;

/// The costs of this many routes.
const GROUP: usize = 64;
type Costs = [u8; GROUP];
/// The most routes that are listed, and the most that one position is held against.
const MOST_ROUTES: usize = 3000;
const MOST_PER_POSITION: usize = 256;
const MOST_BYTES: usize = 8 << 20;
/// With more holes than this, they hardly limit how far one move goes.
const FEW_HOLES: u32 = 7;

pub struct Routes {
    /// The goal piece's slot, and the first placement of its class.
    slot: usize,
    first: PlacementId,
    /// By its placement.
    tables: Vec<Vec<Group>>,
}

/// Some of the routes from one placement.
struct Group {
    /// The goal piece's own moves.
    own: Costs,
    /// 0, or the highest cost where there is no route.
    padding: Costs,
    /// By placement, the moves that a piece there needs to let the goal piece by.
    blockers: Vec<Costs>,
}

/// A route, which is built from its end.
struct Route {
    places: Vec<PlacementId>,
    /// The directions of its steps, from its end, with any step out by an exit.
    ways: Vec<usize>,
    blockers: Vec<u8>,
}

impl Routes {
    /// For the largest piece that is in every goal and alone in its class, unless the board is too large.
    pub fn new(space: &Space) -> Option<Self> {
        let board = &**space.board();
        let aimed = board.targets().into_iter().map(|id| board[id].class);
        let goals = board.goals();
        let is_in_all = |class| goals.iter().all(|goal| goal.iter().any(|&id| board[id].class == class));
        let lone = aimed.filter(|&class| {
            board.classes[class].pieces == 1 && space.partner(class) == class && is_in_all(class)
        });
        let class = lone.min_by_key(|&class| Reverse(board.classes[class].area))?;
        let places = &board.classes[class];
        let placements = board.placements.len();
        if board.floor.len() > 128 || places.placements().len() * placements * size_of::<Costs>() > MOST_BYTES
        {
            return None;
        }
        let cells: Vec<CellSet<2>> = board.each().map(|(id, _)| board.covered(&[id])).collect();
        let levels = list(board, &cells, class);
        let least_moves = least_moves(board, &cells, class);
        let tables = (0..levels.len()).rev().find_map(|cut| {
            let routes = |from: PlacementId| {
                let whole =
                    levels[..cut].iter().flatten().filter(move |route| route.places.last() == Some(&from));
                whole.chain(&levels[cut]).collect::<Vec<_>>()
            };
            let lists: Vec<_> = places.placements().map(routes).collect();
            let groups: usize = lists.iter().map(|routes| routes.len().div_ceil(GROUP)).sum();
            let fits = lists.iter().all(|routes| routes.len() <= MOST_PER_POSITION)
                && groups * placements * size_of::<Costs>() <= MOST_BYTES;
            let tabulate = |(from, routes): (PlacementId, Vec<&Route>)| {
                routes.chunks(GROUP).map(|routes| Group::new(board, routes, least_moves[from])).collect()
            };
            fits.then(|| places.placements().zip(lists).map(tabulate).collect())
        })?;
        Some(Self { slot: space.slots(class).start, first: places.first(), tables })
    }

    pub fn bytes(&self) -> usize {
        self.tables.iter().flatten().map(|group| size_of_val(&group.blockers[..])).sum()
    }

    /// Raises the h-values in `sums`, which count moves of the goal piece and of those in `counted` and no others.
    /// The moves of the pieces in the `other` slots can be added to them.
    pub fn raise(&self, batch: &Batch, [counted, other]: &[Vec<usize>; 2], sums: &mut [u16; LANES]) {
        Simd::best().run(
            #[inline(always)]
            || {
                let ids_in =
                    |slots: &[usize]| -> Vec<_> { slots.iter().map(|&slot| &batch.slots[slot]).collect() };
                let counted = ids_in(counted);
                let other = ids_in(other);
                for (lane, sum) in sums.iter_mut().enumerate().take(batch.lanes) {
                    let mut least_other = [u8::MAX; GROUP];
                    let mut least_all = [u8::MAX; GROUP];
                    for group in &self.tables[(batch.slots[self.slot][lane].0 - self.first.0) as usize] {
                        let mut costs = group.padding;
                        for ids in &other {
                            combine(&mut costs, &group.blockers[ids[lane]], u8::saturating_add);
                        }
                        combine(&mut least_other, &costs, u8::min);
                        combine(&mut costs, &group.own, u8::saturating_add);
                        for ids in &counted {
                            combine(&mut costs, &group.blockers[ids[lane]], u8::saturating_add);
                        }
                        combine(&mut least_all, &costs, u8::min);
                    }
                    *sum = sum.saturating_add(least(&least_other).into()).max(least(&least_all).into());
                }
            },
        );
    }

    /// The slots of the other pieces: those of `classes`, and the rest.
    pub fn split(&self, space: &Space, classes: &[usize]) -> [Vec<usize>; 2] {
        let slots = (1..=space.board().start.len()).filter(|&slot| slot != self.slot);
        slots.partition(|slot| classes.iter().any(|&class| space.slots(class).contains(slot))).into()
    }
}

#[inline(always)]
fn combine(costs: &mut Costs, others: &Costs, how: impl Fn(u8, u8) -> u8) {
    (0..costs.len()).for_each(|route| costs[route] = how(costs[route], others[route]));
}

#[inline(always)]
fn least(costs: &Costs) -> u8 {
    costs.iter().fold(u8::MAX, |least, &cost| least.min(cost))
}

impl Group {
    fn new(board: &Board, routes: &[&Route], least_moves: u16) -> Self {
        let mut group = Self {
            own: [0; GROUP],
            padding: [u8::MAX; GROUP],
            blockers: vec![[0; GROUP]; board.placements.len()],
        };
        for (lane, route) in routes.iter().enumerate() {
            let slides = match board.reach {
                Reach::Line(limit) => {
                    route.ways.chunk_by(usize::eq).map(|line| line.len().div_ceil(limit)).sum()
                }
                Reach::Anywhere => 0_usize,
            };
            let least = least_moves.saturating_sub(board.leaves_in_passing().into());
            group.own[lane] = slides.saturating_sub(board.closing_moves()).max(least.into()).min(255) as u8;
            group.padding[lane] = 0;
            group.blockers.iter_mut().zip(&route.blockers).for_each(|(costs, &cost)| costs[lane] = cost);
        }
        group
    }
}

/// The routes of each length, for as long as they are few. The last list is empty if there are no more.
fn list(board: &Board, cells: &[CellSet<2>], class: usize) -> Vec<Vec<Route>> {
    let moves: Vec<Vec<PlacementId>> = board
        .each()
        .map(|(from, _)| {
            let mut destinations = Vec::new();
            let _ = board.each_destination(
                from,
                |_| true,
                |step, _| {
                    destinations.push(step.to);
                    ControlFlow::<()>::Continue(())
                },
            );
            destinations
        })
        .collect();
    // The costs once a piece must first be clear of these cells, as if nothing else were in its way.
    let clear_of = |costs: &[u8], taken: CellSet<2>| {
        let is_blocker = |&(id, placement): &(PlacementId, &Placement)| {
            placement.class != class && !cells[id].is_disjoint(taken)
        };
        let (blockers, mut costs): (Vec<_>, _) =
            (board.each().filter(is_blocker).map(|(id, _)| id).collect(), costs.to_vec());
        for &id in &blockers {
            costs[id] = u8::MAX;
        }
        let mut relax = |id: PlacementId| {
            let cost = moves[id].iter().map(|&to| costs[to]).min().unwrap_or(u8::MAX).saturating_add(1);
            std::mem::replace(&mut costs[id], cost) != cost
        };
        while blockers.iter().fold(false, |has_changed, &id| relax(id) | has_changed) {}
        costs
    };
    let none = vec![0; cells.len()];
    let end = |at: PlacementId, ways, costs: &[u8]| Route {
        places: vec![at],
        ways,
        blockers: clear_of(costs, cells[at]),
    };
    let ends = if board.doorways().is_empty() {
        board
            .targets()
            .into_iter()
            .filter(|&id| board[id].class == class)
            .map(|id| end(id, Vec::new(), &none))
            .collect()
    } else {
        board
            .doorways()
            .iter()
            .map(|door| end(door.from, vec![door.direction], &clear_of(&none, CellSet::of(&door.clear))))
            .collect()
    };
    let mut levels: Vec<Vec<Route>> = vec![ends];
    while let Some(last) = levels
        .last()
        .filter(|last| !last.is_empty() && levels.iter().map(Vec::len).sum::<usize>() < MOST_ROUTES)
    {
        let longer = last.iter().flat_map(|route| {
            extensions(board, &route.places).map(|(way, from)| Route {
                places: [&route.places[..], &[from]].concat(),
                // Directions come in opposite pairs.
                ways: [&route.ways[..], &[way ^ 1]].concat(),
                blockers: clear_of(&route.blockers, cells[from]),
            })
        });
        levels.push(longer.collect());
    }
    levels
}

/// The steps on from the last of `places` that leave no shortcut.
fn extensions(board: &Board, places: &[PlacementId]) -> impl Iterator<Item = (usize, PlacementId)> {
    let (&last, earlier) = places.split_last().expect("a route has a place");
    let steps = (0..4).filter_map(move |way| Some((way, board[last].steps[way]?)));
    steps.filter(|&(_, to)| {
        !earlier.contains(&to) && !board[to].steps.iter().flatten().any(|beside| earlier.contains(beside))
    })
}

/// By placement, the moves to a target, given that one move can only cross as many cells as there are holes.
fn least_moves(board: &Board, cells: &[CellSet<2>], class: usize) -> Vec<u16> {
    fn explore(
        board: &Board,
        cells: &[CellSet<2>],
        places: &[PlacementId],
        room: u32,
        found: &mut Vec<usize>,
    ) {
        let crossed = places.iter().fold(CellSet::EMPTY, |all, &id| all | cells[id]);
        for (_, to) in extensions(board, places).filter(|&(_, to)| (crossed | cells[to]).count() <= room) {
            found.push(to.0 as usize);
            explore(board, cells, &[places, &[to]].concat(), room, found);
        }
    }
    let holes = board.floor.len() as u32 - board.covered::<2>(&board.start).count();
    let targets = board.targets().into_iter().filter(|&id| board[id].class == class).map(|id| id.0 as usize);
    distances_from(cells.len(), targets.collect(), |from| {
        let mut found = Vec::new();
        if holes <= FEW_HOLES {
            explore(board, cells, &[PlacementId(from as u32)], holes + cells[from].count(), &mut found);
        } else {
            found.extend(board.classes[class].placements().map(|id| id.0 as usize));
        }
        found.into_iter()
    })
}
