//! Two and three processes on loopback, against one.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::process::Child;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use std::{fs, thread};

use tempfile::TempDir;

use crate::support::{Run, finish, run, spawn};

struct Hosts {
    folder: TempDir,
    addresses: Vec<String>,
}

impl Hosts {
    /// The ports lie below those that the system hands to outgoing connections.
    fn new(count: usize) -> Self {
        static TAKEN: AtomicU32 = AtomicU32::new(0);
        let next =
            || format!("127.0.0.1:{}", 20_000 + std::process::id() % 50 * 100 + TAKEN.fetch_add(1, Relaxed));
        let addresses: Vec<_> = std::iter::repeat_with(next)
            .filter(|address| TcpListener::bind(address).is_ok())
            .take(count)
            .collect();
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        fs::write(folder.path().join("hosts"), addresses.join("\n")).unwrap();
        Self { folder, addresses }
    }

    fn name(&self) -> String {
        self.folder.path().file_name().unwrap().display().to_string()
    }

    fn spawn(&self, command: &str, rank: usize) -> Child {
        spawn(&format!("{command} --json --hosts {}/hosts --rank {rank}", self.name()))
    }

    fn spawn_all(&self, command: &str) -> Vec<Child> {
        (0..self.addresses.len()).map(|rank| self.spawn(command, rank)).collect()
    }

    /// Rank 0's run, once the others have ended as it did and in silence.
    fn run(&self, command: &str) -> Run {
        let mut runs = self.spawn_all(command).into_iter().map(finish);
        let first = runs.next().unwrap();
        for other in runs {
            assert_eq!((other.code, &other.stdout[..], &other.stderr[..]), (first.code, "", ""), "{command}");
        }
        first
    }

    /// Starts all the processes, and waits until they have met and written an index.
    fn spawn_saving(&self, command: &str) -> Vec<Child> {
        let index = || fs::read(self.folder.path().join("rank-0/slidebox.index")).ok();
        let before = index();
        let mut children = self.spawn_all(command);
        while index() == before && children[0].try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_millis(5));
        }
        children
    }
}

fn assert_same_answer(shared: &Run, command: &str) {
    let alone = run(&format!("{command} --json"));
    assert_eq!((shared.code, shared.lines().len()), (alone.code, alone.lines().len()), "{}", shared.stderr);
    for (shared, alone) in shared.lines().iter().zip(alone.lines()) {
        for field in ["status", "layers", "length", "moves", "solutions"] {
            assert_eq!(shared[field], alone[field], "{command}");
        }
    }
}

#[test]
fn several_processes_give_the_answers_of_one() {
    for processes in [2, 3] {
        for command in [
            "count klotski --metric steps",
            "count climb-24 --max-depth 36 --threads 2",
            "count moveit-2 --max-depth 8 --memory 2MB --quiet",
            "solve klotski --count-solutions",
            "solve rush-hour-51 -n 3",
            "solve moveit-2 --metric slides --count-solutions",
            "solve no-way-out",
        ] {
            assert_same_answer(&Hosts::new(processes).run(command), command);
        }
    }
}

#[test]
fn a_death_stops_the_others_and_the_search_resumes() {
    let mut rng = fastrand::Rng::with_seed(4);
    for (processes, command) in
        [(3, "count climb-24 --max-depth 56"), (2, "solve climb-12 --count-solutions")]
    {
        let hosts = Hosts::new(processes);
        let saving = format!("{command} --work-dir {}", hosts.name());
        let mut deaths = 0;
        for victim in (0..processes).cycle().take(4) {
            let mut children = hosts.spawn_saving(&saving);
            thread::sleep(Duration::from_millis(rng.u64(100..250)));
            let mut killed = children.remove(victim);
            killed.kill().unwrap();
            killed.wait().unwrap();
            for survivor in children.into_iter().map(finish).filter(|survivor| survivor.code != 0) {
                let said = survivor.stdout + &survivor.stderr;
                assert!(said.contains(&format!("rank {victim} ")) && !said.contains("panic"), "{said}");
                assert!(!said.contains("complete") && !said.contains("optimal"), "{said}");
                deaths += usize::from(survivor.code == 3);
            }
        }
        assert!(deaths > 0);
        let resumed = hosts.run(&format!("{saving} --stats"));
        assert!(resumed.stdout.contains("resumed at depth"));
        assert_same_answer(&resumed, command);
    }
}

#[test]
fn a_save_that_only_some_committed_is_finished_and_a_lost_one_is_refused() {
    let hosts = Hosts::new(2);
    let count = |depth| format!("count klotski --max-depth {depth} --work-dir {}", hosts.name());
    let index = hosts.folder.path().join("rank-1/slidebox.index");
    hosts.run(&count(4));
    let earlier = fs::read(&index).unwrap();
    hosts.run(&count(9));
    fs::rename(&index, index.with_extension("index.next")).unwrap();
    fs::write(&index, earlier).unwrap();
    let resumed = hosts.run(&format!("{} --stats", count(30)));
    assert!(resumed.stdout.contains("resumed at depth 9"));
    assert_same_answer(&resumed, "count klotski --max-depth 30");

    fs::remove_dir_all(index.parent().unwrap()).unwrap();
    for refused in hosts.spawn_all(&count(40)).into_iter().map(finish) {
        assert!(refused.code == 2 && (refused.stdout + &refused.stderr).contains("no save in common"));
    }
}

#[test]
fn every_process_names_the_one_that_differs() {
    for (odd, difference) in [
        ("count pennant", "board"),
        ("count klotski --metric steps", "metric"),
        ("count klotski --max-depth 3", "maximum depth"),
        ("solve klotski", "command"),
        // Parity shows at once that this one has no solution.
        ("solve 2,1,3,4,5,6,7,8,0", "command"),
    ] {
        let hosts = Hosts::new(3);
        let children =
            [hosts.spawn("count klotski", 0), hosts.spawn(odd, 1), hosts.spawn("count klotski", 2)];
        let expected = format!("rank 1 ({}) differs from rank 0 in its {difference}", hosts.addresses[1]);
        for refused in children.map(finish) {
            assert!(refused.code == 2 && refused.stderr.contains(&expected), "{}", refused.stderr);
        }
    }
}

#[test]
fn a_peer_that_is_absent_silent_or_of_another_version_is_named() {
    let version = env!("CARGO_PKG_VERSION");
    for (version, code, expected) in [
        (None, 2, "did not arrive within 1s"),
        (Some(version), 3, "silent for 1s"),
        (Some("0.0.1"), 2, "version 0.0.1"),
    ] {
        let hosts = Hosts::new(2);
        let listener = version.map(|_| TcpListener::bind(&hosts.addresses[0]).unwrap());
        let child = hosts.spawn("count klotski --peer-timeout 1", 1);
        if let (Some(listener), Some(version)) = (listener, version) {
            let (mut socket, _) = listener.accept().unwrap();
            socket.write_all(format!("slidebox {version} rank 0 of 2\n").as_bytes()).unwrap();
            socket.read_to_end(&mut Vec::new()).ok();
        }
        let stopped = finish(child);
        assert!(
            stopped.stderr.contains("rank 0 (") && stopped.stderr.contains(expected),
            "{}",
            stopped.stderr
        );
        assert_eq!((stopped.code, &stopped.stdout[..]), (code, ""));
    }
}

#[test]
fn a_time_limit_does_not_hide_who_is_missing() {
    let alone = finish(Hosts::new(3).spawn("count klotski --timeout 200ms", 0));
    assert!(alone.code == 2 && alone.stderr.contains(") and rank 2 ("), "{}", alone.stderr);
}

#[test]
fn a_damaged_save_is_an_error_for_every_process() {
    let hosts = Hosts::new(2);
    let command = format!("count klotski --max-depth 4 --work-dir {}", hosts.name());
    hosts.run(&command);
    fs::write(hosts.folder.path().join("rank-1/slidebox.index"), "cut").unwrap();
    for refused in hosts.spawn_all(&command).into_iter().map(finish) {
        assert!(refused.code == 2 && refused.stderr.contains("is damaged"), "{}", refused.stderr);
    }
}

#[test]
fn one_process_at_its_limit_stops_them_all() {
    let hosts = Hosts::new(2);
    let children = [hosts.spawn("count climb-24", 0), hosts.spawn("count climb-24 --memory 2MB --disk 0", 1)];
    let [first, second] = children.map(finish);
    assert_eq!((first.code, second.code, first.json()["reason"].as_str()), (3, 3, Some("memory")));
    assert!(first.json()["message"].as_str().unwrap().contains("rank 1 "));
    assert!(second.stderr.contains("memory limit"), "{}", second.stderr);
}

#[test]
fn a_bad_list_of_hosts_is_refused_with_its_line() {
    let hosts = Hosts::new(1);
    assert!(finish(hosts.spawn("count klotski", 1)).stderr.contains("no rank 1 among 1"));
    for (text, expected) in [
        ("a:1\n\nb\n", "line 3 is not"),
        ("a:1\r\na:1", "line 2 repeats"),
        ("\u{feff}a:1\ra:1", "line 2 repeats"),
        ("a:1 # one\na:1", "line 2 repeats"),
        ("# none", "no hosts"),
    ] {
        fs::write(hosts.folder.path().join("hosts"), text).unwrap();
        let refused = finish(hosts.spawn("count klotski", 0));
        assert!(refused.code == 2 && refused.stderr.contains(expected), "{}", refused.stderr);
    }
}
