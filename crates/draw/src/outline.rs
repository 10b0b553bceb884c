//! The outline of a set of cells, as one path with rounded corners, notches and holes included.

use std::collections::BTreeSet;
use std::fmt::Write;

use slidebox_core::Cell;

/// The side of a cell, in the units of a picture.
pub const CELL: i64 = 48;

/// Right, down, left and up. Edges run clockwise, so a turn to the right goes round a convex corner.
const WAYS: [(i64, i64); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];

/// Path data for `cells`, drawn `inset` inside their edges.
pub fn outline(cells: &[Cell], inset: i64, radius: i64) -> String {
    let filled: BTreeSet<_> = cells.iter().map(|cell| (cell.col as i64, cell.row as i64)).collect();
    let mut edges = BTreeSet::new();
    for &(x, y) in &filled {
        for (way, corner) in [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)].into_iter().enumerate() {
            let (out_x, out_y) = WAYS[(way + 3) % 4];
            edges.extend((!filled.contains(&(x + out_x, y + out_y))).then_some((corner, way)));
        }
    }
    let mut path = String::new();
    let mut untraced = edges.clone();
    while let Some(&first) = untraced.first() {
        let mut edge = first;
        let mut command = 'M';
        while untraced.remove(&edge) {
            let ((x, y), way) = edge;
            let end = (x + WAYS[way].0, y + WAYS[way].1);
            // Turning right first keeps apart two cells that meet only at a corner.
            let onward =
                [1, 0, 3].map(|turn| (end, (way + turn) % 4)).into_iter().find(|next| edges.contains(next));
            edge = onward.unwrap_or(first);
            if edge.1 != way {
                let before = WAYS[way];
                let after = WAYS[edge.1];
                let inward = (-before.1 - after.1, before.0 + after.0);
                let (x, y) = (end.0 * CELL + inward.0 * inset, end.1 * CELL + inward.1 * inset);
                let from = (x - before.0 * radius, y - before.1 * radius);
                let to = (x + after.0 * radius, y + after.1 * radius);
                write!(path, "{command}{} {}Q{x} {y} {} {}", from.0, from.1, to.0, to.1).ok();
                command = 'L';
            }
        }
        path.push('Z');
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holes_and_parts_that_touch_at_a_corner_get_loops_of_their_own() {
        let ring: Vec<_> =
            (0..9).filter(|&index| index != 4).map(|index| Cell::new(index / 3, index % 3)).collect();
        for cells in [&ring[..], &[Cell::new(0, 0), Cell::new(1, 1)]] {
            let path = outline(cells, 2, 6);
            assert_eq!((path.matches('Z').count(), path.matches('Q').count()), (2, 8));
        }
        assert!(outline(&[Cell::new(0, 0)], 2, 6).starts_with("M40 2Q46 2 46 8L"));
    }
}
