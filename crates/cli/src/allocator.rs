//! The memory allocator, held to the search's budget.

use std::sync::LazyLock;

use mimalloc::{MiMalloc, option_set, sys};
use slidebox_search::default_memory;

#[global_allocator]
static ALLOCATOR: MiMalloc = MiMalloc;

/// Gives freed memory back to the system at once. Holding it for reuse is a little faster, but can take the
/// process well past a budget that the search itself keeps to.
pub fn release_promptly() {
    option_set(sys::mi_option_purge_delay, 0);
}

/// Does that once a search has taken enough of the default budget for it to matter.
pub fn observe(used: u64) {
    static THRESHOLD: LazyLock<u64> = LazyLock::new(|| (default_memory() / 4).saturating_sub(128 << 20));
    if used >= *THRESHOLD {
        release_promptly();
    }
}
