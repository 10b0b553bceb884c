//! How many positions a breadth-first search has yet to find, and how long they will take.
//!
//! Layers grow by a factor that falls steadily, so their sizes follow a bell curve. That says little about a distant
//! peak, so until the peak is near a sampled total counts for more.

use slidebox_bfs::{TimedLayer, Trace};

/// Fewer layers than this show no trend.
const LEAST_LAYERS: usize = 5;
/// Growth is measured over one part in this many of the layers.
const WINDOW_PARTS: usize = 10;
/// The pace is that of the layers in this last share of the time.
const RECENT_SHARE: f64 = 0.25;

#[derive(Clone, Copy)]
pub struct Forecast {
    pub positions: f64,
    pub seconds_left: f64,
}

/// For a search that is in the last of the layers of `trace`.
pub fn forecast(trace: &Trace, max_depth: Option<usize>, now: f64) -> Option<Forecast> {
    let (current, earlier) = trace.layers.split_last().filter(|_| trace.layers.len() >= LEAST_LAYERS)?;
    let pace = seconds_per_position(earlier, current.began)?;
    let sizes: Vec<_> = trace.layers.iter().map(|layer| layer.size).collect();
    let positions = total_positions(&sizes, max_depth, trace.sampled_total);
    // The layer at the last depth is made, but not expanded.
    let to_expand =
        max_depth.map_or(positions, |last| total_positions(&sizes, Some(last.saturating_sub(1)), None));
    let later = (to_expand - sizes.iter().sum::<u64>() as f64).max(0.0) * pace;
    let expected = current.size as f64 * pace;
    let spent = now - trace.table_time - current.began;
    Some(Forecast { positions, seconds_left: later + (expected - spent).max(expected / 10.0) })
}

/// Among the latest of `layers`, the last of which `ended` then.
fn seconds_per_position(layers: &[TimedLayer], ended: f64) -> Option<f64> {
    let since = ended - RECENT_SHARE * (ended - layers.first()?.began);
    let recent = &layers[layers.partition_point(|layer| layer.began < since).saturating_sub(1)..];
    let positions: u64 = recent.iter().map(|layer| layer.size).sum();
    Some((ended - recent[0].began) / positions as f64).filter(|&pace| pace > 0.0)
}

/// About how many positions there are up to `max_depth`, where the first layers have these `sizes`.
pub fn total_positions(sizes: &[u64], max_depth: Option<usize>, sampled: Option<f64>) -> f64 {
    let found = sizes.iter().sum::<u64>() as f64;
    let sampled_rest = sampled.filter(|&sampled| sampled > found).map(|sampled| sampled - found);
    let Some(curve) = Curve::fit(sizes) else { return found + sampled_rest.unwrap_or(0.0) };
    let rest = curve.rest(max_depth.map(|last| (last + 1).saturating_sub(sizes.len())));
    found
        + match sampled_rest {
            Some(sampled) if max_depth.is_none() && sampled > rest => {
                rest * (sampled / rest).powf(curve.youth)
            }
            Some(sampled) => sampled.min(rest),
            None => rest,
        }
}

/// The trend of the logarithm of the layers' sizes.
struct Curve {
    size: f64,
    depth: f64,
    /// By how much it grows from one layer to the next, and by how much that falls.
    growth: f64,
    slowing: f64,
    /// From 1 while growth is over half its mean so far, to 0 once it is a quarter, when the curve can be trusted.
    youth: f64,
}

impl Curve {
    fn fit(sizes: &[u64]) -> Option<Self> {
        let depth = sizes.len().checked_sub(1).filter(|_| sizes.len() >= LEAST_LAYERS)?;
        // An even window, since odd and even layers may follow curves of their own.
        let window = (depth / WINDOW_PARTS).max(1).next_multiple_of(2);
        let growth_at = |end: usize| (sizes[end] as f64 / sizes[end - window] as f64).ln() / window as f64;
        let [earlier, latest] = [depth - window, depth].map(growth_at);
        let least_slowing = latest.abs() / depth as f64 / 2.0;
        let slowing = ((earlier - latest) / window as f64).max(least_slowing);
        let mean_growth = (sizes[depth] as f64).ln() / depth as f64;
        Some(Self {
            size: sizes[depth] as f64,
            depth: depth as f64,
            growth: latest - slowing * window as f64 / 2.0,
            slowing,
            youth: (4.0 * latest / mean_growth.max(1e-9) - 1.0).clamp(0.0, 1.0),
        })
    }

    /// The positions in so many more layers, or in all of them.
    fn rest(&self, layers: Option<usize>) -> f64 {
        let mut growth = self.growth;
        let mut size = self.size;
        let mut rest = 0.0;
        for _ in 0..layers.unwrap_or(usize::MAX).min(8 * self.depth as usize) {
            growth -= self.slowing;
            size *= growth.exp();
            rest += size;
        }
        rest.max(1.0)
    }
}
