//! Writes a permutation as a short product of generators, by a stabiliser chain.
//!
//! This is Minkwitz's method (Journal of Symbolic Computation 26, 1998): sift many short products through the chain,
//! and keep the shortest for each entry.

use fastrand::Rng;

/// The products that are sifted at a time.
const ROUND: usize = 256;
/// After each such round, words may be longer by one part in this many.
const GROWTH: usize = 8;

/// The image of each point.
pub type Permutation = Vec<u8>;

#[derive(Clone, Copy, PartialEq)]
pub struct Letter {
    pub generator: u16,
    pub is_inverse: bool,
}

#[derive(Clone)]
struct Element {
    images: Permutation,
    word: Vec<Letter>,
    /// In moves.
    length: usize,
}

impl Element {
    fn identity(points: usize) -> Self {
        Self { images: (0..points as u8).collect(), word: Vec::new(), length: 0 }
    }

    /// This, and after it `other`.
    fn then(&self, other: &Self) -> Self {
        Self {
            images: self.images.iter().map(|&image| other.images[usize::from(image)]).collect(),
            word: [&self.word[..], &other.word].concat(),
            length: self.length + other.length,
        }
    }

    fn inverse(&self) -> Self {
        let mut images = self.images.clone();
        for (point, &image) in (0..).zip(&self.images) {
            images[usize::from(image)] = point;
        }
        let word = self.word.iter().rev().map(|&letter| Letter { is_inverse: !letter.is_inverse, ..letter });
        Self { images, word: word.collect(), length: self.length }
    }
}

pub struct Chain {
    generators: Vec<Element>,
    /// Entry `j` of level `i` takes point `j` to point `i`, and fixes the points before `i`.
    levels: Vec<Vec<Option<Element>>>,
    /// Longer elements are not sifted further.
    most_length: usize,
}

impl Chain {
    /// Each generator comes with its length in moves. Only the first `base` points are to be filled.
    pub fn new(generators: &[(Permutation, usize)], base: usize) -> Self {
        let element = |(generator, (images, length)): (u16, &(Permutation, usize))| Element {
            images: images.clone(),
            word: vec![Letter { generator, is_inverse: false }],
            length: *length,
        };
        let points = generators.first().map_or(0, |(images, _)| images.len());
        let level =
            |own| (0..points).map(|point| (point == own).then(|| Element::identity(points))).collect();
        Self {
            generators: (0..).zip(generators).map(element).collect(),
            levels: (0..base).map(level).collect(),
            most_length: generators.iter().map(|&(_, length)| 2 * length).max().unwrap_or(0),
        }
    }

    /// Sifts some more products, and says how much work that was.
    pub fn improve(&mut self, rng: &mut Rng) -> u64 {
        let mut work = 0;
        for _ in 0..ROUND {
            let level = rng.usize(..self.levels.len());
            let [first, second] =
                [level, rng.usize(level..self.levels.len())].map(|level| self.draw(level, rng));
            work += self.sift(first.then(&second));
        }
        let longest = self.levels.iter().flatten().flatten().map(|entry| entry.length).max().unwrap_or(0);
        self.most_length =
            (self.most_length + self.most_length / GROWTH + 1).min(self.most_length.max(3 * longest));
        work
    }

    /// A word that brings to each point of the base a piece that `fits` there, given where it comes from.
    pub fn factorise(&self, fits: impl Fn(usize, usize) -> bool) -> Option<Vec<Letter>> {
        let mut product = Element::identity(self.levels.first()?.len());
        for (point, level) in self.levels.iter().enumerate() {
            let fitting = product.images.iter().enumerate().filter(|&(from, _)| fits(from, point));
            let entries = fitting.filter_map(|(_, &now)| level[usize::from(now)].as_ref());
            product = product.then(entries.min_by_key(|entry| entry.length)?);
        }
        Some(product.word)
    }

    /// An entry of this level, or else a generator, or the inverse of one of those.
    fn draw(&self, level: usize, rng: &mut Rng) -> Element {
        let entries = &self.levels[level];
        let entry = entries[rng.usize(..entries.len())].as_ref().filter(|entry| entry.length > 0);
        let element = entry.unwrap_or_else(|| &self.generators[rng.usize(..self.generators.len())]);
        if rng.bool() { element.inverse() } else { element.clone() }
    }

    fn sift(&mut self, mut element: Element) -> u64 {
        let mut work = 30;
        for (point, level) in (0..).zip(&mut self.levels) {
            let from = element.images.iter().position(|&image| image == point).unwrap_or_default();
            if from == usize::from(point) {
                continue;
            }
            let Some(entry) = &mut level[from] else {
                level[from] = Some(element);
                break;
            };
            if element.length < entry.length {
                std::mem::swap(entry, &mut element);
            }
            if element.length + entry.length > self.most_length {
                break;
            }
            element = entry.inverse().then(&element);
            work += 20 + element.word.len() as u64 / 8;
        }
        work
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_sorts_the_points_exactly_if_the_group_can() {
        let rotation = vec![1, 2, 3, 4, 5, 6, 0];
        let three_cycle = vec![1, 2, 0, 3, 4, 5, 6];
        let mut chain = Chain::new(&[(rotation, 1), (three_cycle, 1)], 7);
        let mut rng = Rng::with_seed(1);
        for _ in 0..40 {
            chain.improve(&mut rng);
        }
        let even = [3, 0, 6, 5, 1, 2, 4];
        let word = chain.factorise(|from, to| even[from] == to).unwrap();
        let product = word.iter().fold(Element::identity(7), |product, letter| {
            let generator = &chain.generators[usize::from(letter.generator)];
            product.then(&if letter.is_inverse { generator.inverse() } else { generator.clone() })
        });
        assert_eq!(product.images, even.map(|point| point as u8));
        let odd = [1, 0, 2, 3, 4, 5, 6];
        assert!(chain.factorise(|from, to| odd[from] == to).is_none());
    }
}
