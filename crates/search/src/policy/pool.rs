//! Chooses the solution to improve next.
//!
//! The incumbent is often in a local minimum that a somewhat longer solution would get past. So a few are kept, and
//! each counts as longer for every turn that has been spent on it in vain.

const SIZE: usize = 6;
/// What a turn in vain adds to a solution's length, as a share of it.
const FATIGUE: f64 = 0.03;

struct Entry<T> {
    path: Vec<T>,
    turns_in_vain: u32,
}

impl<T> Entry<T> {
    fn rating(&self) -> f64 {
        self.path.len() as f64 * (1.0 + FATIGUE * f64::from(self.turns_in_vain))
    }
}

pub struct Pool<T> {
    entries: Vec<Entry<T>>,
}

impl<T: PartialEq> Pool<T> {
    pub fn new() -> Self {
        Self { entries: Vec::new() }
    }

    /// The index of the solution that gets a turn. It stays valid until [`Self::trim`].
    pub fn choose(&mut self) -> Option<usize> {
        let rating = |&index: &usize| self.entries[index].rating();
        let index = (0..self.entries.len()).min_by(|a, b| rating(a).total_cmp(&rating(b)))?;
        self.entries[index].turns_in_vain += 1;
        Some(index)
    }

    pub fn path(&self, index: usize) -> &[T] {
        &self.entries[index].path
    }

    /// Takes a solution that was made from the one at `origin`, or afresh.
    pub fn add(&mut self, path: Vec<T>, origin: Option<usize>) {
        match origin.map(|index| &mut self.entries[index]) {
            Some(entry) if path.len() < entry.path.len() => *entry = Entry { path, turns_in_vain: 0 },
            Some(entry) if path.len() == entry.path.len() => entry.path = path,
            Some(_) => {}
            None => {
                if self.entries.iter().all(|entry| entry.path != path) {
                    self.entries.push(Entry { path, turns_in_vain: 0 });
                }
            }
        }
    }

    /// Takes the best solution that is known, if it has none as short.
    pub fn offer_best(&mut self, best: Option<Vec<T>>) {
        let is_new = |path: &Vec<T>| self.entries.iter().all(|entry| entry.path.len() > path.len());
        if let Some(path) = best.filter(is_new) {
            self.add(path, None);
        }
    }

    /// Drops the longest.
    pub fn trim(&mut self) {
        self.entries.sort_by_key(|entry| entry.path.len());
        self.entries.truncate(SIZE);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pool_of(lengths: &[usize]) -> Pool<u8> {
        let mut pool = Pool::new();
        for &length in lengths {
            pool.add(vec![0; length], None);
        }
        pool
    }

    #[test]
    fn a_longer_solution_gets_its_turn_once_the_shortest_has_failed_often_enough() {
        let mut pool = pool_of(&[110, 100, 300]);
        let chosen: Vec<_> = (0..10).filter_map(|_| pool.choose()).collect();
        assert_eq!(chosen[..2], [1, 1]);
        assert!(chosen.contains(&0) && !chosen.contains(&2));
    }

    #[test]
    fn an_improvement_replaces_its_origin_and_a_setback_is_dropped() {
        let mut pool = pool_of(&[100]);
        pool.add(vec![0; 90], Some(0));
        pool.add(vec![0; 95], Some(0));
        assert_eq!(pool.entries.len(), 1);
        assert_eq!(pool.path(0).len(), 90);
    }
}
