//! Layer sizes as a bar chart.
//!
//! ```text
//! 726 ┤   ▄█▂
//!     │ ▂▆███▅▁
//!     └────────
//!      0      7
//! ```

use anstyle::AnsiColor;
use slidebox_search::text::grouped;

use super::painted;

const HEIGHT: u64 = 8;
const EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// Where there are more layers than columns, each bar shows the largest of its layers.
pub fn chart(layers: &[u64], width: usize) -> String {
    let peak = layers.iter().copied().fold(1, u64::max);
    let scale = grouped(peak);
    let margin = " ".repeat(scale.len());
    let room = width.saturating_sub(scale.len() + 2).max(1);
    let bar_width = (room / layers.len().max(1)).clamp(1, 3);
    let bars: Vec<u64> = layers
        .chunks(layers.len().div_ceil(room).max(1))
        .map(|layers| (layers.iter().copied().fold(0, u64::max) * HEIGHT * 8).div_ceil(peak))
        .flat_map(|eighths| std::iter::repeat_n(eighths, bar_width))
        .collect();

    let mut lines = Vec::new();
    for row in (0..HEIGHT).rev() {
        let axis = if row == HEIGHT - 1 { format!("{scale} ┤") } else { format!("{margin} │") };
        let blocks: String =
            bars.iter().map(|bar| EIGHTHS[bar.saturating_sub(row * 8).min(8) as usize]).collect();
        lines.push(axis + &painted(blocks.trim_end(), AnsiColor::Cyan.on_default()));
    }
    lines.push(format!("{margin} └{}", "─".repeat(bars.len())));
    lines.push(format!("{margin}  0 {:>1$}", layers.len().saturating_sub(1), bars.len().saturating_sub(2)));
    lines.join("\n") + "\n"
}
