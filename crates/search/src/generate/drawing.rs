//! Draws positions with known distances to the goal.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use slidebox_bfs::arrangements::Arrangements;
use slidebox_bfs::runtime::Lease;
use slidebox_bfs::store::Resources;
use slidebox_bfs::{Bfs, Halting, arrangements};
use slidebox_core::Position;
use slidebox_core::engine::{KeyBuf, KeyWords, Space};

use crate::Limit;
use crate::retrograde::{Forward, first_keys, from_all_finished, shuffled, trim};

/// More arrangements than this take longer to survey than to sample.
const MOST_ARRANGEMENTS: usize = 1 << 24;

/// What a search of the start's component found.
pub enum Component {
    /// It has no finished position, or none among those that were looked at.
    Unsolved,
    /// It has too many positions. This one is among the farthest from the start that were looked at.
    Large {
        far: Position,
    },
    Whole {
        positions: u64,
        finished: Position,
        drawn: Position,
        length: usize,
    },
}

/// How far to search a component.
#[derive(Clone, Copy)]
pub struct Reach {
    /// About the most positions to look at.
    pub most: u64,
    /// Whether it is known to have a finished position, though perhaps none of those.
    pub is_solvable: bool,
}

/// Searches the start's component, and draws one with `length`, or else as near below it as there is.
pub fn component(
    resources: Resources,
    space: &Space,
    Reach { most, is_solvable }: Reach,
    length: usize,
    seed: u64,
) -> Halting<Component> {
    let board = space.board();
    let forward = Forward::run(resources, space, &|positions| positions <= most)?;
    let position = |key: &KeyWords| board.position(&space.decode(key));
    let draw = |bfs: &Bfs| Halting::Ok(position(&first_keys(bfs, 1, Some(seed), resources.memory)?[0]));
    let finished = forward.finished.iter().min_by_key(|&key| shuffled(key, seed));
    if !forward.is_whole && (is_solvable || finished.is_some()) {
        return Ok(Component::Large { far: draw(&forward.bfs)? });
    }
    let Some(finished) = finished.map(position) else { return Ok(Component::Unsolved) };
    let positions = forward.bfs.visited();
    let mut bfs = forward.reversed(resources, space)?;
    while bfs.depth() + board.closing_moves() < length && bfs.advance(None)?.is_continue() {}
    let drawn = draw(&bfs)?;
    Ok(Component::Whole { positions, finished, drawn, length: bfs.depth() + board.closing_moves() })
}

/// The size of the start's component, unless it is over `most`.
pub fn component_size(resources: Resources, space: &Space, most: u64) -> Halting<Option<u64>> {
    let forward = Forward::run(resources, space, &|positions| positions <= most)?;
    Ok(forward.is_whole.then(|| forward.bfs.visited()))
}

/// Positions with their lengths.
pub struct Drawn {
    space: Space,
    /// Each after what it is sorted by.
    entries: Vec<(Reverse<u32>, u64, KeyBuf, u32)>,
    _lease: Lease,
}

impl Drawn {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn at(&self, place: usize) -> (Position, usize) {
        let (.., key, length) = &self.entries[place];
        (self.space.board().position(&self.space.decode(key)), *length as usize)
    }
}

/// Which arrangements are drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Draw {
    /// So many at random.
    AtRandom(usize),
    /// So many, the hardest first.
    Hardest(usize),
    /// So many of each length, the hardest first.
    EachLength(usize),
}

/// Some of all the arrangements, or of those with these `lengths`. Too many arrangements count as the memory limit.
pub fn arrangements(
    resources: Resources,
    space: &Space,
    lengths: Option<&RangeInclusive<usize>>,
    draw: Draw,
    seed: u64,
) -> Halting<Drawn> {
    let (Draw::AtRandom(most) | Draw::Hardest(most) | Draw::EachLength(most)) = draw;
    let most_in_all = if draw == Draw::EachLength(most) { usize::MAX } else { most };
    let Resources { memory, stop, .. } = resources;
    let report = &mut |_, shown| {
        if shown > MOST_ARRANGEMENTS as u64 { Err(Limit::Memory.into()) } else { stop.poll() }
    };
    let count = usize::try_from(Arrangements::new(space.board(), memory, report)?.count()).ok();
    let count = count.filter(|&count| count <= MOST_ARRANGEMENTS).ok_or(Limit::Memory)?;
    let mut bfs =
        from_all_finished(resources, space, arrangements::list(space, count, resources.runtime())?)?;
    let mut drawn = Vec::new();
    let mut lease = memory.charge(0);
    loop {
        let length = bfs.depth() + space.board().closing_moves();
        if length > 0 && lengths.is_none_or(|lengths| lengths.contains(&length)) {
            let keys = first_keys(&bfs, most, Some(seed), memory)?;
            let rank = if draw == Draw::AtRandom(most) { 0 } else { length };
            lease.resize(3 * (drawn.len() + keys.len()) * (size_of::<KeyBuf>() + 8 * space.width() + 16))?;
            drawn.extend(keys.iter().map(|key| {
                (Reverse(rank as u32), shuffled(key, seed), KeyBuf::from_slice(key), length as u32)
            }));
            trim(&mut drawn, most_in_all);
        }
        if lengths.is_some_and(|lengths| length >= *lengths.end()) || bfs.advance(None)?.is_break() {
            break;
        }
    }
    drawn.sort_unstable();
    drawn.truncate(most_in_all);
    Ok(Drawn { space: space.clone(), entries: drawn, _lease: lease })
}
