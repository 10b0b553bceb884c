//! The memory allocator.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Gives freed memory back to the system at once. Holding it for reuse is a little faster, but can take the
/// process well past a budget that the search itself keeps to.
pub fn release_promptly() {
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
}
