//! How wide a beam can be for the work that it is given, going by the last one of its kind.

/// No beam is more than this many times as wide as the one that it is judged by.
const MOST_GROWTH: usize = 6;
/// A beam with this many moves in each layer seldom loses its way on a tight board.
const WIDE_LAYER: usize = 20_000;

/// A beam that is too narrow wanders for so long that one of this width costs little more.
pub fn wide_enough(branching: usize) -> usize {
    WIDE_LAYER.div_ceil(branching)
}

#[derive(Clone, Copy)]
pub struct Pace {
    width: usize,
    /// Its beams are at least this wide, whatever their work.
    pub least_width: usize,
    /// The work for each unit of width and of length, once that has been measured.
    rate: Option<f64>,
    beams: u64,
}

impl Pace {
    pub fn new(first_width: usize) -> Self {
        Self { width: first_width, least_width: 1, rate: None, beams: 0 }
    }

    /// `length` is in proportion to the beam's layers.
    pub fn width_for(self, work: u64, length: usize) -> usize {
        let Some(rate) = self.rate else { return self.width };
        let width = work as f64 / (rate * length.max(1) as f64);
        (width as usize).min(self.width.saturating_mul(MOST_GROWTH)).max(self.least_width)
    }

    /// A beam that ends early says little, so the rate falls by no more than half.
    pub fn observe(&mut self, width: usize, length: usize, work: u64) {
        let rate = work as f64 / (width * length.max(1)) as f64;
        self.rate = Some(self.rate.map_or(rate, |earlier| rate.max(earlier / 2.0)));
        self.width = self.width.max(width);
        self.beams += 1;
    }

    /// Of two that have a past in common, the one that has seen more.
    pub fn or_later(self, other: Self) -> Self {
        if other.beams > self.beams { other } else { self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn width_follows_the_work_and_the_length_within_a_cap() {
        let mut pace = Pace::new(64);
        assert_eq!(pace.width_for(1 << 40, 10), 64);
        pace.observe(64, 10, 6400);
        assert_eq!(pace.width_for(12_800, 10), 128);
        assert_eq!(pace.width_for(12_800, 5), 256);
        assert_eq!(pace.width_for(1 << 40, 10), 64 * MOST_GROWTH);
        assert_eq!(pace.width_for(0, 10), 1);
        pace.least_width = wide_enough(10);
        assert_eq!(pace.width_for(0, 10), 2000);
    }
}
