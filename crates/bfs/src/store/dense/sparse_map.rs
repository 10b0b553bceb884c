//! A map from some of a group's columns to those of another, at two bits for each column left out.

/// Keeps a bit for each source. The rank of that bit indexes the targets.
#[derive(Default)]
pub struct SparseMap {
    /// 32 bits of sources, and the number of sources before them.
    words: Vec<(u32, u32)>,
    targets: Vec<u32>,
}

impl SparseMap {
    /// `pairs` must ascend by source, and each source be below `sources`.
    pub fn new(sources: usize, pairs: impl Iterator<Item = (u32, u32)>) -> Self {
        let mut words = vec![(0, 0); sources.div_ceil(32)];
        let targets = (0..).zip(pairs).map(|(rank, (source, target))| {
            let (bits, before) = &mut words[source as usize / 32];
            *before = rank - u32::count_ones(*bits);
            *bits |= 1 << (source % 32);
            target
        });
        Self { targets: targets.collect(), words }
    }

    #[inline(always)]
    pub fn contains(&self, source: u32) -> bool {
        self.words[source as usize / 32].0 >> (source % 32) & 1 == 1
    }

    /// The target of a source that the map contains.
    #[inline(always)]
    pub fn get(&self, source: u32) -> u32 {
        let (bits, before) = self.words[source as usize / 32];
        self.targets[(before + (bits & ((1 << (source % 32)) - 1)).count_ones()) as usize]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..]) + size_of_val(&self.targets[..])
    }
}
