//! Vector code from one source: plain array code, compiled for each instruction set and chosen at run time.

use std::sync::LazyLock;

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug)]
pub struct Simd(Level);

#[derive(Clone, Copy, Debug)]
enum Level {
    Baseline,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Simd {
    /// All that this CPU has, the best last.
    pub fn supported() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        {
            macro_rules! has {
                ($($feature:tt),*) => { $(is_x86_feature_detected!($feature))&&* };
            }
            let has_avx2 = has!("avx2", "bmi1", "bmi2", "lzcnt", "popcnt");
            let has_avx512 = has_avx2 && has!("avx512f", "avx512bw", "avx512dq", "avx512vl", "fma", "f16c");
            let levels = [(Level::Baseline, true), (Level::Avx2, has_avx2), (Level::Avx512, has_avx512)];
            levels.into_iter().filter_map(|(level, is_there)| is_there.then_some(Self(level))).collect()
        }
        #[cfg(not(target_arch = "x86_64"))]
        vec![Self(Level::Baseline)]
    }

    /// The best that this CPU has.
    pub fn best() -> Self {
        static BEST: LazyLock<Simd> =
            LazyLock::new(|| Simd::supported().pop().unwrap_or(Simd(Level::Baseline)));
        *BEST
    }

    /// Runs `work`, and whatever is inlined into it, with these instructions. Mark it `#[inline(always)]`.
    #[inline(always)]
    #[cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "see below"))]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        match self.0 {
            Level::Baseline => baseline(work),
            // SAFETY: only `supported` makes these two, and it has detected each feature that they enable. The gain
            // is what `cargo bench -p slidebox-benches generate_moves` shows between the instruction sets.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { avx2(work) },
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { avx512(work) },
        }
    }
}

#[inline(never)]
fn baseline<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl")]
fn avx512<T>(work: impl FnOnce() -> T) -> T {
    work()
}
