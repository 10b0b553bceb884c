//! Finds how much memory this process may really use.

use std::fs;
use std::path::Path;

use sysinfo::{MemoryRefreshKind, System};

/// Used where the system will not say.
const ASSUMED_MEMORY: u64 = 1 << 30;

/// Three quarters of what is free, which leaves room for the allocator and for other programs.
pub fn safe_memory() -> u64 {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let free = Some(system.available_memory()).filter(|&bytes| bytes > 0).unwrap_or(ASSUMED_MEMORY);
    let membership = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let limits = fs::read_to_string("/proc/self/limits").unwrap_or_default();
    let caps = [cgroup_headroom(&membership, Path::new("/sys/fs/cgroup")), address_space_share(&limits)];
    caps.into_iter().flatten().fold(free, u64::min) / 4 * 3
}

/// The least room left in the process's own cgroup and in those above it, in either version of cgroups.
fn cgroup_headroom(membership: &str, root: &Path) -> Option<u64> {
    let hierarchies = membership.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (mount, limit, resident) = if controllers.is_empty() {
            (root.to_owned(), "memory.max", "anon ")
        } else if controllers.split(',').any(|controller| controller == "memory") {
            (root.join("memory"), "memory.limit_in_bytes", "total_rss ")
        } else {
            return None;
        };
        let headroom = |group: &Path| {
            let read = |file| fs::read_to_string(mount.join(group).join(file)).ok();
            let limit: u64 = read(limit)?.trim().parse().ok()?;
            // Cached files count as used too, but the kernel gives those back on demand.
            let used = read("memory.stat").and_then(|stat| number_after(&stat, resident));
            Some(limit.saturating_sub(used.unwrap_or(0)))
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(headroom).min()
    });
    hierarchies.min()
}

/// Half of any `ulimit -v`, because allocators and thread stacks reserve more than they use.
fn address_space_share(limits: &str) -> Option<u64> {
    number_after(limits, "Max address space").map(|bytes| bytes / 2)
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
    fn an_address_space_limit_counts() {
        assert_eq!(address_space_share("Max address space  4096  unlimited  bytes"), Some(2048));
        assert_eq!(address_space_share("Max address space  unlimited  unlimited  bytes"), None);
    }
}
