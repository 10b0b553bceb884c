//! Positions by depth, as a bar chart.

use std::fmt::Write;

use slidebox_core::text::grouped;

use super::document::document;

const SIZE: (usize, usize) = (760, 356);
const LEFT: f64 = 96.0;
const RIGHT: f64 = 752.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = 312.0;

/// The least of 1, 2, 5, 10, 20 and so on that reaches `most` in this many ticks.
fn tick_step(most: u64, ticks: u64) -> u64 {
    let steps = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    steps.into_iter().find(|&step| step >= most.div_ceil(ticks)).unwrap_or(most)
}

pub fn plot(name: &str, summary: &str, metric: &str, layers: &[u64]) -> String {
    let peak = layers.iter().copied().fold(1, u64::max);
    let step = tick_step(peak, 8);
    let ceiling = peak.next_multiple_of(step);
    let bar = (RIGHT - LEFT) / layers.len() as f64;
    let level = |count: u64| BOTTOM - (BOTTOM - TOP) * count as f64 / ceiling as f64;
    let mut body = "<g font-size=\"13\">\n".to_owned();
    for count in (0..=ceiling / step).map(|tick| tick * step) {
        let y = level(count);
        let text = grouped(count);
        writeln!(body, "<path d=\"M{LEFT} {y:.1}H{RIGHT}\" stroke=\"#dcd9d0\"/><text x=\"{}\" y=\"{y:.1}\" dy=\".35em\" text-anchor=\"end\">{text}</text>", LEFT - 8.0).ok();
    }
    for (depth, &count) in layers.iter().enumerate() {
        let x = LEFT + depth as f64 * bar;
        let y = level(count);
        let width = if bar > 4.0 { bar - 1.0 } else { bar + 0.3 };
        let height = BOTTOM - y;
        let text = grouped(count);
        writeln!(body, "<rect x=\"{x:.2}\" y=\"{y:.2}\" width=\"{width:.2}\" height=\"{height:.2}\" fill=\"#4477aa\"><title>{depth}: {text}</title></rect>").ok();
        if (depth as u64).is_multiple_of(tick_step(layers.len() as u64, 10)) {
            writeln!(
                body,
                "<text x=\"{:.1}\" y=\"{}\" text-anchor=\"middle\">{depth}</text>",
                x + bar / 2.0,
                BOTTOM + 18.0
            )
            .ok();
        }
    }
    writeln!(
        body,
        "<text x=\"{}\" y=\"{}\" text-anchor=\"middle\">{metric} from the start</text></g>",
        f64::midpoint(LEFT, RIGHT),
        BOTTOM + 40.0
    )
    .ok();
    document(name, summary, SIZE, &body)
}
