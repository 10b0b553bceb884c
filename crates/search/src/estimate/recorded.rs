//! The estimates, held to runs that were recorded on one thread.

use slidebox_bfs::TimedLayer;

use super::*;

/// The layers of `count moveit-2 --metric steps`.
const MOVEIT: &[u64] = &[
    1, 8, 29, 67, 114, 155, 174, 166, 150, 164, 264, 561, 1218, 2492, 4763, 8413, 13_865, 21_779, 32_923,
    48_177, 68_887, 97_216, 136_526, 192_647, 277_493, 412_701, 631_006, 974_171, 1_487_802, 2_215_722,
    3_197_183, 4_464_825, 6_047_601, 7_979_154, 10_310_673, 13_118_182, 16_498_955, 20_543_800, 25_282_604,
    30_649_657, 36_490_428, 42_600_560, 48_741_927, 54_631_027, 59_913_694, 64_172_647, 66_976_957,
    67_892_503, 66_547_350, 62_814_741, 56_888_201, 49_301_731, 40_897_277, 32_552_460, 24_905_879,
    18_296_754, 12_877_986, 8_675_015, 5_570_087, 3_373_558, 1_912_293, 1_016_104, 503_907, 228_793, 91_096,
    29_339, 7009, 1144, 114, 3,
];

/// The layers of `count climb-24 --max-depth 70`.
const CLIMB: &[u64] = &[
    1, 7, 9, 13, 30, 49, 70, 96, 155, 245, 318, 457, 640, 770, 778, 923, 1030, 1108, 1298, 1617, 1947, 2399,
    2887, 3395, 3934, 4448, 5146, 6067, 6992, 8109, 9419, 10_678, 12_012, 13_708, 16_175, 18_804, 21_820,
    25_666, 30_167, 34_700, 40_510, 48_338, 56_953, 67_017, 78_885, 92_991, 109_501, 128_273, 149_041,
    174_026, 202_317, 231_855, 267_151, 307_722, 351_530, 403_235, 460_478, 522_942, 595_326, 678_065,
    769_965, 876_068, 998_760, 1_140_794, 1_300_744, 1_481_464, 1_683_255, 1_919_044, 2_185_439, 2_494_173,
    2_845_418,
];

/// The lower bounds of GNOME Klotski's Shark in slides, which had 58 from the eighth second and was proven after 104.
const SHARK: &[(f64, usize)] = &[
    (0.3, 33),
    (0.4, 35),
    (0.8, 37),
    (1.2, 39),
    (2.2, 41),
    (3.2, 43),
    (8.5, 45),
    (11.6, 47),
    (21.5, 49),
    (27.8, 51),
];

/// Those of Climb Pro 24, which had 385 moves after 8 seconds.
const CLIMB_BOUNDS: &[(f64, usize)] = &[(0.3, 57), (0.4, 60), (0.9, 63), (3.2, 66), (5.6, 69)];

fn assert_within(factor: f64, estimate: f64, truth: f64) {
    assert!((1.0 / factor..factor).contains(&(estimate / truth)), "{estimate} for {truth}");
}

fn total(sizes: &[u64]) -> f64 {
    sizes.iter().sum::<u64>() as f64
}

fn foreseen(trace: &Trace, now: f64, best_length: Option<usize>, timeout: Option<u64>) -> Progress {
    let mut progress = Progress::default();
    progress.elapsed = Duration::from_secs_f64(now);
    progress.lower_bound = trace.lower_bounds.last().map(|&(_, bound)| bound);
    progress.best_length = best_length;
    progress.memory = 1 << 29;
    foresee(&mut progress, trace, timeout.map(Duration::from_secs), 1 << 40);
    progress
}

#[test]
fn layers_correct_a_sample_that_is_far_too_high() {
    let sampled = Some(10.0 * total(MOVEIT));
    for (depth, factor) in [(20, 11.0), (44, 3.0), (50, 1.1), (60, 1.01)] {
        assert_within(factor, total_positions(&MOVEIT[..=depth], None, sampled), total(MOVEIT));
    }
}

#[test]
fn a_count_to_a_depth_foresees_its_time() {
    let pace = 1e-7;
    for depth in [58, 62, 66, 69] {
        let timed = |depth| TimedLayer { size: CLIMB[depth], began: pace * total(&CLIMB[..depth]) };
        let course = Course::Layers { max_depth: Some(70), passes_after: 0 };
        let trace = Trace { course, layers: (0..=depth).map(timed).collect(), ..Trace::default() };
        let progress = foreseen(&trace, timed(depth).began, None, None);
        assert_within(1.3, progress.time_left.unwrap().as_secs_f64(), pace * total(&CLIMB[depth..70]));
        assert!(!progress.outgrows_limits);
    }
}

#[test]
fn a_proof_foresees_its_end_once_its_solution_has_settled() {
    for now in [12.0, 22.0, 28.0] {
        let lower_bounds = SHARK.iter().copied().filter(|&(time, _)| time <= now).collect();
        let trace = Trace { course: Course::Bounds, lower_bounds, ..Trace::default() };
        let progress = foreseen(&trace, now, Some(58), None);
        assert_within(2.0, progress.time_to_answer.unwrap().as_secs_f64(), 104.0 - now);
        assert!(progress.time_left <= progress.time_to_answer);
    }
}

#[test]
fn a_hopeless_proof_is_seen_early_and_a_timeout_counts_down() {
    let trace = Trace { course: Course::Bounds, lower_bounds: CLIMB_BOUNDS.to_vec(), ..Trace::default() };
    let progress = foreseen(&trace, 8.0, Some(385), None);
    assert!(progress.time_to_answer.unwrap().as_secs() > 100 * 365 * 86_400);
    assert_eq!(foreseen(&trace, 8.0, Some(385), Some(30)).time_left, Some(Duration::from_secs(22)));
    assert!(foreseen(&trace, 8.0, Some(385), Some(10_000_000)).outgrows_limits);
}

#[test]
fn the_fraction_rises_whatever_the_estimates() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut fraction = Fraction::default();
    assert_eq!(fraction.advance(Duration::from_millis(50), None), None);
    let mut shown = fraction.advance(Duration::from_millis(100), Some(Duration::from_secs(1))).unwrap();
    for tick in 2..500 {
        let left = rng.bool().then(|| Duration::from_secs(rng.u64(1..1000)));
        let next = fraction.advance(Duration::from_millis(100 * tick), left).unwrap();
        assert!(shown < next && next < 1.0);
        shown = next;
    }
}
