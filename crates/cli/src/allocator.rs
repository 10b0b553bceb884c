//! The memory allocator, held to the search's budget.

use std::sync::{LazyLock, Once};

use mimalloc::{MiMalloc, option_set, sys};
use slidebox_search::default_memory;

#[global_allocator]
static ALLOCATOR: MiMalloc = MiMalloc;

/// Each thread holds a few huge pages, so those are used only where it has this much of the budget.
const BUDGET_FOR_HUGE_PAGES: u64 = 128 << 20;

/// Past this, freed memory that is held for reuse comes to a hundred megabytes and saves no time.
const LARGE_SEARCH: u64 = 512 << 20;

/// Stops glibc from mapping a heap for each thread. Next to nothing is allocated there.
pub fn install() {
    // SAFETY: It takes no pointers, and no other thread has started. It gains 64 MB of `ulimit -v` for each thread.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code)]
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1)
    };
}

/// Keeps to a budget that was asked for.
pub fn confine(budget: u64, threads: usize) {
    // Holding freed memory for reuse is a little faster, but can take the process well past the budget.
    option_set(sys::mi_option_purge_delay, 0);
    if budget < BUDGET_FOR_HUGE_PAGES * threads as u64 {
        // SAFETY: It sets a flag of the process, and takes no pointers. It gains about 6 MB for each thread, which
        // the allocator's own option cannot do once it has begun.
        #[cfg(target_os = "linux")]
        #[expect(unsafe_code)]
        unsafe {
            libc::prctl(libc::PR_SET_THP_DISABLE, 1_usize, 0_usize, 0_usize, 0_usize)
        };
    }
}

/// Keeps to the default budget, once a search has taken enough of it for that to matter.
pub fn observe(used: u64, threads: impl FnOnce() -> usize) {
    static BUDGET: LazyLock<u64> = LazyLock::new(default_memory);
    static CONFINED: Once = Once::new();
    if used >= (*BUDGET / 4).saturating_sub(128 << 20).min(LARGE_SEARCH) {
        CONFINED.call_once(|| confine(*BUDGET, threads()));
    }
}
