//! Generated boards, written in each family's ways and read back.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use slidebox_core::{Axis, BoardTexts, Cell, Format, Puzzle};

#[derive(Clone, Copy, Debug)]
struct Block {
    top: usize,
    left: usize,
    height: usize,
    width: usize,
}

impl Block {
    fn cells(self) -> Vec<Cell> {
        let Self { top, left, height, width } = self;
        (top..top + height).flat_map(|row| (left..left + width).map(move |col| Cell::new(row, col))).collect()
    }
}

/// `first`, and then those of some random blocks that fit. The last cell is always floor.
fn blocks(
    (rows, cols): (usize, usize),
    first: Block,
    shapes: &'static [(usize, usize)],
) -> impl Strategy<Value = Vec<Block>> {
    vec((0..rows, 0..cols, prop::sample::select(shapes)), 2..20).prop_map(move |tries| {
        let mut blocks = vec![first];
        let mut taken = BTreeSet::from_iter(first.cells());
        taken.insert(Cell::new(rows - 1, cols - 1));
        for (top, left, (height, width)) in tries {
            let block = Block { top, left, height, width };
            if block.cells().iter().all(|cell| cell.row < rows && cell.col < cols && !taken.contains(cell)) {
                taken.extend(block.cells());
                blocks.push(block);
            }
        }
        blocks
    })
}

/// Rows of marks: `floor`, or the mark for a block's index and one of its cells.
fn drawn(
    (rows, cols): (usize, usize),
    blocks: &[Block],
    floor: &str,
    mark: impl Fn(usize, Cell) -> String,
) -> Vec<Vec<String>> {
    let at = |cell| {
        let index = blocks.iter().position(|block| block.cells().contains(&cell));
        index.map_or_else(|| floor.to_owned(), |index| mark(index, cell))
    };
    (0..rows).map(|row| (0..cols).map(|col| at(Cell::new(row, col))).collect()).collect()
}

fn joined(rows: &[Vec<String>], gap: &str, row_gap: &str) -> String {
    rows.iter().map(|row| row.join(gap)).collect::<Vec<_>>().join(row_gap)
}

fn listed(blocks: &[Block], line: impl Fn(usize, Block) -> String) -> String {
    blocks.iter().enumerate().map(|(index, &block)| line(index, block) + "\n").collect()
}

fn nth(marks: &str, index: usize) -> String {
    marks.chars().nth(index).unwrap().into()
}

fn footprints(puzzle: &Puzzle) -> BTreeSet<Vec<Cell>> {
    puzzle.pieces().iter().map(|piece| piece.cells().to_vec()).collect()
}

/// Whether a goal is that the piece which starts on `from` has its first cell on `to`.
fn aims(puzzle: &Puzzle, from: Cell, to: Cell) -> bool {
    let mut targets = puzzle.goals().iter().flatten();
    targets.any(|target| puzzle.pieces()[target.piece].cells()[0] == from && target.anchor == to)
}

fn check(puzzle: &Puzzle, blocks: &[Block], goal: Cell, text: &str) {
    assert_eq!(footprints(puzzle), blocks.iter().map(|block| block.cells()).collect(), "{text}");
    assert!(aims(puzzle, blocks[0].cells()[0], goal), "{text}");
}

fn parse(text: &str) -> Puzzle {
    Puzzle::parse(text).unwrap_or_else(|error| panic!("{text}\n{error}"))
}

const CARS: &[(usize, usize)] = &[(1, 2), (2, 1), (1, 3), (3, 1)];
const SOLDIERS: &[(usize, usize)] = &[(1, 1), (1, 2), (2, 1)];
const BRICKS: &[(usize, usize)] = &[(1, 1), (1, 2), (2, 1), (2, 2), (3, 2)];
const SQUARE: Block = Block { top: 0, left: 1, height: 2, width: 2 };

fn huarongdao_code(blocks: &[Block]) -> String {
    let kinds = (0..20).map(|index| Cell::new(index / 4, index % 4)).filter_map(|cell| {
        match blocks.iter().find(|block| block.cells().contains(&cell)) {
            None => Some(0),
            Some(block) if block.cells()[0] != cell => None,
            Some(block) => [(1, 2), (2, 1), (1, 1)]
                .iter()
                .zip(1..)
                .find_map(|(&shape, kind)| (shape == (block.height, block.width)).then_some(kind)),
        }
    });
    format!("1{:08X}", kinds.zip(1..).fold(0_u32, |code, (kind, place)| code | kind << (32 - 2 * place)))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn rush_hour(cars in blocks((6, 6), Block { top: 2, left: 0, height: 1, width: 2 }, CARS)) {
        let rows = |labels, floor| drawn((6, 6), &cars, floor, |index, _| nth(labels, index));
        // Beside `XX` in the row of the exit, `AA` could be the red car too.
        let has_rival = cars.get(1).is_some_and(|car| (car.top, car.height, car.width) == (2, 1, 2));
        let card = rows(if has_rival { "XTBCDEFGHIJLMNOQRS" } else { "XABCDEFGHIJLMNOQRS" }, ".");
        let mut bordered = rows("PABCDEFGHIJLMNOQRS", ".");
        bordered[2].push("K".to_owned());
        let database = joined(&rows("ABCDEFGHIJKLMNOPQR", "o"), "", "");
        let table = listed(&cars, |index, car| {
let label = nth("XABCDEFGHIJLMNOQRS", index);
let way = if car.height == 1 { "H" } else { "V" };
            format!("{label},{way},{},{},{}", car.left + 1, car.top + 1, car.cells().len())
        });
        let is_full_size = cars.iter().any(|car| car.top + car.height == 6 || car.left + car.width == 6);
        let texts = [
            joined(&card, "", ""),
            joined(&card, "", "\n"),
            joined(&card, " ", "\n"),
            format!("12 {database} 345"),
            format!("https://example.org/rush/#{database}/12"),
            format!("6 6\n{}\n{}", cars.len(), joined(&bordered, "", "\n")),
        ];
        for text in texts.into_iter().chain(is_full_size.then(|| format!("car,orientation,col,row,length\n{table}"))) {
            let puzzle = parse(&text);
            check(&puzzle, &cars, Cell::new(2, 4), &text);
            for car in puzzle.pieces() {
                prop_assert_eq!(car.axis() == Axis::Horizontal, car.cells()[0].row == car.cells()[1].row);
                prop_assert_ne!(car.axis(), Axis::Free);
            }
        }
    }

    #[test]
    fn huarongdao(pieces in blocks((5, 4), SQUARE, SOLDIERS)) {
        let long = |index: usize| pieces[..index].iter().filter(|piece| piece.cells().len() > 1).count();
        let rows = |marks, single: &str, floor| {
            let is_single = |index: usize| pieces[index].cells().len() == 1;
            drawn((5, 4), &pieces, floor, |index, _| if is_single(index) { single.into() } else { nth(marks, long(index)) })
        };
        let arrows = drawn((5, 4), &pieces, ".", |index, cell| {
            let place = pieces[index].cells().iter().position(|&own| own == cell).unwrap();
            nth([["2", "<>"], ["^v", "1111"]][pieces[index].height - 1][pieces[index].width - 1], place)
        });
        let digits = (long(pieces.len()) <= 6).then(|| joined(&rows("123456", "7", "0"), "", "\n"));
        let texts = [
            huarongdao_code(&pieces),
            format!("0x{}", huarongdao_code(&pieces)),
            joined(&arrows, "", "\n"),
            joined(&rows("曹关张赵马黄魏姜", "卒", "一"), "", "\n"),
        ];
        for text in texts.into_iter().chain(digits) {
            check(&parse(&text), &pieces, Cell::new(3, 1), &text);
        }
    }

    #[test]
    fn tiles(tiles in (3..6_usize).prop_flat_map(|side| Just((0..side * side).collect::<Vec<_>>()).prop_shuffle())) {
        let side = tiles.len().isqrt();
        let rows: Vec<Vec<_>> = tiles.chunks(side).map(|row| row.iter().map(usize::to_string).collect()).collect();
        let texts = [
            joined(&rows, " ", "\n"),
            joined(&rows, ",", ","),
            format!("{side}\n{}", joined(&rows, " ", "\n")),
            format!("[[{}]]", joined(&rows, ", ", "], [")),
            format!("[({})]", joined(&rows, ",", "),\n (")),
            format!("101 {} 57", joined(&rows, " ", " ")),
        ];
        for text in texts.into_iter().chain((side == 3).then(|| joined(&rows, "", ""))) {
let puzzle = parse(&text);
let cell = |index| Cell::new(index / side, index % side);
            let mut numbered = tiles.iter().enumerate().filter(|&(_, &tile)| tile > 0);
            prop_assert!(numbered.all(|(index, tile)| aims(&puzzle, cell(index), cell(tile - 1))), "{}", text);
        }
    }

    #[test]
    fn lists_of_rectangles(pieces in blocks((5, 6), SQUARE, BRICKS)) {
        let corners = listed(&pieces, |_, it| format!("{} {} {} {}", it.top, it.left, it.top + it.height - 1, it.left + it.width - 1));
        let sizes = listed(&pieces, |_, it| format!("{} {} {} {}", it.height, it.width, it.top, it.left));
        for (format, list, goal) in [(Format::Corners, corners, "3 0 4 1"), (Format::Sizes, sizes, "2 2 3 0")] {
            let text = format!("5 6\n{list}");
            let board = BoardTexts::new(text.as_bytes()).goal(goal.as_bytes()).next().unwrap();
            prop_assert_eq!(board.format(), Some(format), "{}", text);
            check(&board.parse().unwrap(), &pieces, Cell::new(3, 0), &text);
        }
    }

    #[test]
    fn jimslide(pieces in blocks((5, 6), SQUARE, BRICKS)) {
        // Offsets are from the last cell, so that they are negative.
        let commands = listed(&pieces, |index, block| {
let cells = block.cells();
let kind = index + 1;
            let last = cells[cells.len() - 1];
            let offsets = cells.iter().map(|cell| format!("(-{},-{})", last.col - cell.col, last.row - cell.row));
            format!("piece: {kind} {}\nput: {kind} ({},{})", offsets.collect::<Vec<_>>().join(" "), last.col, last.row)
        });
        let text = format!("xsize: 6\nysize: 5\n{commands}win: 1 (1,4)");
        check(&parse(&text), &pieces, Cell::new(3, 0), &text);
    }
}
