//! Finds how much memory this process may really use.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use parking_lot::Mutex;
use sysinfo::{MemoryRefreshKind, System};
use web_time::Instant;

/// Used where the system will not say.
const ASSUMED_MEMORY: u64 = 1 << 30;

/// What the program and its allocator take beside a small budget.
const OVERHEAD: u64 = 32 << 20;

/// An answer is kept for this long, since asking takes longer than a small search.
const FRESH: Duration = Duration::from_millis(100);

/// Three quarters of what is free, which leaves room for the allocator and for other programs.
pub fn default_memory() -> u64 {
    static LAST: Mutex<Option<(Instant, u64)>> = Mutex::new(None);
    let mut last = LAST.lock();
    last.take_if(|(asked, _)| asked.elapsed() > FRESH);
    last.get_or_insert_with(|| (Instant::now(), ask_system())).1
}

fn ask_system() -> u64 {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let free = unused(system.total_memory(), system.used_memory(), system.available_memory());
    let membership = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let free = cgroup_headroom(&membership, Path::new("/sys/fs/cgroup")).map_or(free, |room| room.min(free));
    within_process_limits(safe_share(free))
}

/// What macOS calls available includes the active pages of other programs, which it would have to compress or swap.
fn unused(total: u64, used: u64, available: u64) -> u64 {
    if available == 0 { ASSUMED_MEMORY } else { available.min(total.saturating_sub(used)) }
}

fn safe_share(free: u64) -> u64 {
    (free.saturating_sub(OVERHEAD) / 4 * 3).max(free / 8)
}

/// `budget`, or less if an allocation would fail before it was reached.
pub fn within_process_limits(budget: u64) -> u64 {
    static CAP: OnceLock<Option<u64>> = OnceLock::new();
    let cap = CAP.get_or_init(|| mapping_share(&fs::read_to_string("/proc/self/limits").ok()?));
    cap.map_or(budget, |cap| cap.min(budget))
}

/// The least room left in the process's own cgroup and in those above it, in either version of cgroups.
fn cgroup_headroom(membership: &str, root: &Path) -> Option<u64> {
    let hierarchies = membership.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (mount, limits, resident) = if controllers.is_empty() {
            (root.to_owned(), ["memory.max", "memory.high"], "anon ")
        } else if controllers.split(',').any(|controller| controller == "memory") {
            (root.join("memory"), ["memory.limit_in_bytes"; 2], "total_rss ")
        } else {
            return None;
        };
        let headroom = |group: &Path| {
            let read = |file| fs::read_to_string(mount.join(group).join(file)).ok();
            let limit: u64 = limits.into_iter().filter_map(|file| read(file)?.trim().parse().ok()).min()?;
            // Cached files count as used too, but the kernel gives those back on demand.
            let used = read("memory.stat").and_then(|stat| number_after(&stat, resident));
            Some(limit.saturating_sub(used.unwrap_or(0)))
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(headroom).min()
    });
    hierarchies.min()
}

/// A third of any `ulimit -v` or `ulimit -d`, because allocators and thread stacks map more than they use.
fn mapping_share(limits: &str) -> Option<u64> {
    let least =
        ["Max address space", "Max data size"].iter().filter_map(|name| number_after(limits, name)).min()?;
    Some((least.saturating_sub(2 * OVERHEAD) / 3).max(least / 16))
}

fn number_after(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next()?.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tree(files: &[(&str, &str)]) -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        root
    }

    #[test]
    fn the_pages_of_other_programs_are_not_free() {
        assert_eq!(unused(16, 11, 13), 5);
        assert_eq!(unused(16, 11, 4), 4);
        assert_eq!(unused(0, 0, 0), ASSUMED_MEMORY);
    }

    #[test]
    fn the_tightest_enclosing_cgroup_counts() {
        let root = tree(&[
            ("jobs/memory.max", "1000\n"),
            ("jobs/memory.stat", "anon 300\nfile 600\n"),
            ("jobs/mine/memory.max", "max\n"),
            ("other/memory.max", "5\n"),
        ]);
        assert_eq!(cgroup_headroom("0::/jobs/mine\n", root.path()), Some(700));
        assert_eq!(cgroup_headroom("0::/\n", root.path()), None);
    }

    #[test]
    fn version_one_cgroups_count() {
        let root = tree(&[
            ("memory/memory.limit_in_bytes", "9000\n"),
            ("memory/mine/memory.limit_in_bytes", "4000\n"),
        ]);
        assert_eq!(cgroup_headroom("5:cpu:/\n4:memory:/mine\n", root.path()), Some(4000));
    }

    #[test]
    fn the_level_at_which_a_cgroup_is_throttled_counts() {
        let root = tree(&[("memory.max", "max\n"), ("memory.high", "500\n")]);
        assert_eq!(cgroup_headroom("0::/\n", root.path()), Some(500));
    }

    #[test]
    fn a_small_cgroup_has_room_for_the_program_too() {
        for free in [48_u64, 64, 128, 24_000].map(|megabytes| megabytes << 20) {
            assert!(safe_share(free) * 11 / 10 + OVERHEAD <= free);
        }
    }

    #[test]
    fn the_tighter_limit_on_mappings_counts() {
        assert_eq!(
            mapping_share("Max data size  1600  unlimited\nMax address space  4096  unlimited"),
            Some(100)
        );
        assert_eq!(mapping_share("Max address space  unlimited  unlimited  bytes"), None);
    }
}
